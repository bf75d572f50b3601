/* A film gathers a picture's samples, so that it can be looked at, stored, continued or joined with others. */
#ifndef RAYLANE_FILM_H
#define RAYLANE_FILM_H

#include "look.h"

/* The caller's pixels, in rows from the top, each from the left. */
typedef struct RaylaneImage {
    unsigned width, height; /* from 1 to RAYLANE_MAX_IMAGE_SIDE */
    float *pixels;          /* red, green and blue for each */
} RaylaneImage;

/* With any but the first, the camera sees neither the sky nor unbounded objects, only the shadows on those. */
typedef enum RaylaneBackground {
    RAYLANE_BACKGROUND_SKY,
    RAYLANE_BACKGROUND_TRANSPARENT,
    RAYLANE_BACKGROUND_WHITE
} RaylaneBackground;

typedef enum RaylaneLayer {
    RAYLANE_LAYER_DEPTH = 1,
    RAYLANE_LAYER_RANGE = 2,
    RAYLANE_LAYER_NORMAL = 4,
    RAYLANE_LAYER_ALBEDO = 8,
    RAYLANE_LAYER_ID = 16
} RaylaneLayer;

/* What a matte holds for each pixel. */
enum {
    RAYLANE_MATTE_SUBJECT,  /* the share that shows bounded objects */
    RAYLANE_MATTE_GROUND,   /* the share that shows unbounded ones */
    RAYLANE_MATTE_LIT,      /* the light on those */
    RAYLANE_MATTE_UNSHADED, /* the light that they would get alone */
    RAYLANE_MATTE_CHANNELS
};

/* The caller sets the first four fields. The arrays are in rows from the top, and null where those do not ask for them.
 */
typedef struct RaylaneFilm {
    unsigned width, height;
    RaylaneBackground background;
    unsigned layers; /* RaylaneLayer bits */

    uint32_t *samples; /* how many each pixel has had */

    /* Means over those samples. */
    float *color;  /* red, green, blue: radiance; where there is a matte, the background counts as black */
    float *matte;  /* RAYLANE_MATTE_CHANNELS; for a transparent or white background */
    float *normal; /* x, y, z in the world: the shading normal, toward the camera; zero for the background */
    float *albedo; /* red, green, blue */

    /* From the one ray through the pixel's centre, so never a blend. A miss has infinity and -1. */
    float *depth; /* along the camera's axis */
    float *range; /* along the ray */
    int32_t *id;  /* object, primitive */
} RaylaneFilm;

/* Allocates the arrays of a blank film. On failure they are null. */
RAYLANE_API RaylaneStatus raylane_film_create(RaylaneFilm *film, RaylaneError *error);

/* Releases the arrays and sets them to null. */
RAYLANE_API void raylane_film_free(RaylaneFilm *film);

/* Adds the samples of `other`, whose first four fields must be the same. */
RAYLANE_API RaylaneStatus raylane_film_merge(RaylaneFilm *film, const RaylaneFilm *other, RaylaneError *error);

/* The alpha of a pixel, by which `color` is already multiplied: the subject, and its shadow as a black veil. Shadows
 * fade out at the picture's edges, so that it can be laid on any page. 1 if the film has no matte. */
RAYLANE_API float raylane_film_alpha(const RaylaneFilm *film, unsigned x, unsigned y);

#endif
