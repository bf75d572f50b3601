/* A film's arrays, and what is done to them without a scene. */
#include "base/error.h"
#include "base/vec3.h"

#include <raylane/film.h>

#include <stdlib.h>
#include <string.h>

enum { EVERY_LAYER = 2 * RAYLANE_LAYER_ID - 1 };

/* A shadow this faint is dropped, since a dome darkens the ground a little at any distance. */
static const double faintest_shadow = 0.03;

/* The share of the picture's shorter side over which shadows fade toward its edges. */
static const double fading_margin = 0.08;

RaylaneStatus raylane_check_image_size(unsigned width, unsigned height, RaylaneError *error)
{
    if (width == 0 || width > RAYLANE_MAX_IMAGE_SIDE || height == 0 || height > RAYLANE_MAX_IMAGE_SIDE)
        return rl_bad_input(error, "an image's width and height must be from 1 to %d", RAYLANE_MAX_IMAGE_SIDE);
    return RAYLANE_OK;
}

static size_t pixel_count(const RaylaneFilm *film)
{
    return (size_t)film->width * film->height;
}

/* Every channel has four bytes. */
static void *allocate_if(bool is_wanted, const RaylaneFilm *film, size_t channels, bool *failed)
{
    void *array = is_wanted ? calloc(pixel_count(film), 4 * channels) : NULL;
    *failed |= is_wanted && !array;
    return array;
}

static void fill_with_misses(float *distances, size_t count)
{
    for (size_t i = 0; distances && i < count; i++)
        distances[i] = INFINITY;
}

RaylaneStatus raylane_film_create(RaylaneFilm *film, RaylaneError *error)
{
    *film = (RaylaneFilm){film->width, film->height, film->background, film->layers};
    RL_TRY(raylane_check_image_size(film->width, film->height, error));
    if ((unsigned)film->background > RAYLANE_BACKGROUND_WHITE || film->layers > EVERY_LAYER)
        return rl_bad_input(error, "the film has an unknown background or layer");
    bool failed = false;
    film->samples = allocate_if(true, film, 1, &failed);
    film->color = allocate_if(true, film, 3, &failed);
    film->matte = allocate_if(film->background != RAYLANE_BACKGROUND_SKY, film, RAYLANE_MATTE_CHANNELS, &failed);
    film->normal = allocate_if(film->layers & RAYLANE_LAYER_NORMAL, film, 3, &failed);
    film->albedo = allocate_if(film->layers & RAYLANE_LAYER_ALBEDO, film, 3, &failed);
    film->depth = allocate_if(film->layers & RAYLANE_LAYER_DEPTH, film, 1, &failed);
    film->range = allocate_if(film->layers & RAYLANE_LAYER_RANGE, film, 1, &failed);
    film->id = allocate_if(film->layers & RAYLANE_LAYER_ID, film, 2, &failed);
    if (failed) {
        raylane_film_free(film);
        return rl_fail(error, RAYLANE_NO_MEMORY, "out of memory for a picture of that size");
    }
    fill_with_misses(film->depth, pixel_count(film));
    fill_with_misses(film->range, pixel_count(film));
    if (film->id)
        memset(film->id, 0xff, pixel_count(film) * sizeof(int32_t[2]));
    return RAYLANE_OK;
}

void raylane_film_free(RaylaneFilm *film)
{
    void *arrays[] = {film->samples, film->color, film->matte, film->normal,
                      film->albedo,  film->depth, film->range, film->id};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    *film = (RaylaneFilm){film->width, film->height, film->background, film->layers};
}

static void blend(float *means, const float *others, size_t pixel, size_t channels, double share)
{
    for (size_t i = pixel * channels; means && i < (pixel + 1) * channels; i++)
        means[i] = (float)(means[i] + ((double)others[i] - means[i]) * share);
}

static void copy(void *to, const void *from, size_t pixel, size_t size)
{
    if (to)
        memcpy((char *)to + pixel * size, (const char *)from + pixel * size, size);
}

RaylaneStatus raylane_film_merge(RaylaneFilm *film, const RaylaneFilm *other, RaylaneError *error)
{
    if (film->width != other->width || film->height != other->height || film->background != other->background ||
        film->layers != other->layers)
        return rl_bad_input(error, "films can be merged only if they have the same size, background and layers");
    for (size_t pixel = 0; pixel < pixel_count(film); pixel++) {
        if (other->samples[pixel] == 0)
            continue;
        film->samples[pixel] += other->samples[pixel];
        const double share = (double)other->samples[pixel] / film->samples[pixel];
        blend(film->color, other->color, pixel, 3, share);
        blend(film->matte, other->matte, pixel, RAYLANE_MATTE_CHANNELS, share);
        blend(film->normal, other->normal, pixel, 3, share);
        blend(film->albedo, other->albedo, pixel, 3, share);
        copy(film->depth, other->depth, pixel, sizeof(float));
        copy(film->range, other->range, pixel, sizeof(float));
        copy(film->id, other->id, pixel, sizeof(int32_t[2]));
    }
    return RAYLANE_OK;
}

static double fade_at_edges(unsigned place, unsigned size, double margin)
{
    const double inside = lesser(lesser(place, size - 1 - place) / margin, 1);
    return inside * inside * (3 - 2 * inside);
}

float raylane_film_alpha(const RaylaneFilm *film, unsigned x, unsigned y)
{
    if (!film->matte)
        return 1;
    const float *matte = &film->matte[RAYLANE_MATTE_CHANNELS * ((size_t)y * film->width + x)];
    const double unshaded = matte[RAYLANE_MATTE_UNSHADED], margin = fading_margin * lesser(film->width, film->height);
    const double shadow = unshaded > 0 ? 1 - matte[RAYLANE_MATTE_LIT] / unshaded : 0;
    const double veil = greater(shadow - faintest_shadow, 0) / (1 - faintest_shadow) *
                        fade_at_edges(x, film->width, margin) * fade_at_edges(y, film->height, margin);
    return (float)lesser(matte[RAYLANE_MATTE_SUBJECT] + matte[RAYLANE_MATTE_GROUND] * veil, 1);
}
