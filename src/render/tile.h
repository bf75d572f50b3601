/* From a square of pixels to waves, and from those to the film. What a pixel gets depends only on the seed and its
 * place, never on which thread took its tile. */
#pragma once

#include "render/wave.h"

static inline unsigned tiles_along(unsigned pixels)
{
    return (pixels + TILE_SIDE - 1) / TILE_SIDE;
}

/* The samples of each pixel that a film is to get. */
typedef struct Share {
    unsigned first, count;
} Share;

/* Null if there is no memory. */
Wave *rl_wave_create(const Setting *setting);
void rl_wave_destroy(Wave *wave);

/* Brings a tile's pixels up to `goal` of the share's samples, which is at most WAVE_SIZE more than they have. */
RaylaneStatus rl_expose_tile(Wave *wave, const RaylaneFilm *film, size_t tile, Share share, unsigned goal,
                             RaylaneError *error);
