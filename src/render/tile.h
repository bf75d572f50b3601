/* From a square of pixels to waves, and from those to the film. What a pixel gets depends only on the seed and its
 * place, never on which thread took its tile. */
#pragma once

#include "render/filter.h"
#include "render/wave.h"

/* A tile traces the cells all round its pixels itself, so that it shares nothing with its neighbours. */
enum { TILE_CELLS = 32, TILE_SIDE = TILE_CELLS - 1 };

static inline unsigned tiles_along(unsigned pixels)
{
    return (pixels + TILE_SIDE - 1) / TILE_SIDE;
}

/* Some consecutive samples for every pixel that has had `done`. */
typedef struct Pass {
    unsigned done, count;
    uint32_t first; /* among all the picture's samples */
    Offset offsets[MOST_IN_A_PASS];
} Pass;

/* What one thread works in. */
typedef struct Easel Easel;

/* Null if there is no memory. */
Easel *rl_easel_create(const Setting *setting);

/* Returns how many of its rays stalled in fields. `easel` may be null. */
size_t rl_easel_destroy(Easel *easel);

RaylaneStatus rl_expose_tile(Easel *easel, const RaylaneFilm *film, size_t tile, const Pass *pass, RaylaneError *error);
