#include "render/tile.h"

#include "render/seed.h"

#include <stdlib.h>

_Static_assert((uint64_t)TILE_PIXELS *(uint64_t)RAYLANE_MAX_SAMPLES - 1 <= UINT32_MAX, "sample indices have 32 bits");

Wave *rl_wave_create(const Setting *setting)
{
    Wave *wave = calloc(1, sizeof *wave);
    Queue *shadows = calloc(setting->source_count + 1, sizeof *shadows);
    if (!wave || !shadows) {
        free(wave);
        free(shadows);
        return NULL;
    }
    wave->setting = setting;
    wave->shadows = shadows;
    return wave;
}

void rl_wave_destroy(Wave *wave)
{
    if (wave)
        free(wave->shadows);
    free(wave);
}

/* Some of a tile's pixels, each with a run of slots. */
typedef struct Runs {
    size_t pixels[TILE_PIXELS];
    unsigned lengths[TILE_PIXELS];
    unsigned count;
} Runs;

static size_t find_pixel(const Wave *wave, const RaylaneFilm *film, unsigned place, bool *exists)
{
    const unsigned x = wave->left + EVEN_BITS(place), y = wave->top + EVEN_BITS(place >> 1);
    *exists = x < film->width && y < film->height;
    return (size_t)y * film->width + x;
}

/* Gives slots to as many pixels as fit, from `place` on. Returns the next place. */
static unsigned fill_wave(Wave *wave, const RaylaneFilm *film, unsigned place, Share share, unsigned goal, Runs *runs)
{
    size_t count = 0;
    for (runs->count = 0; place < TILE_PIXELS; place++) {
        bool exists;
        const size_t pixel = find_pixel(wave, film, place, &exists);
        if (!exists || film->samples[pixel] >= goal)
            continue;
        const unsigned length = goal - film->samples[pixel];
        if (count + length > WAVE_SIZE)
            break;
        const uint32_t first = (place << wave->setting->stride_bits) + share.first + film->samples[pixel];
        for (unsigned i = 0; i < length; i++)
            wave->indices[count + i] = first + i;
        count += length;
        runs->pixels[runs->count] = pixel;
        runs->lengths[runs->count++] = length;
    }
    wave->count = count;
    return place;
}

typedef struct Sums {
    double color[3], matte[RAYLANE_MATTE_CHANNELS], normal[3], albedo[3];
} Sums;

/* A NaN, which only a degenerate surface can give, counts as black. */
static inline double usable(float radiance)
{
    return radiance > 0 ? radiance : 0;
}

static void sum_with_first_hits(const Wave *wave, size_t slot, Sums *sums)
{
    const FirstHit *hit = &wave->first_hits[slot];
    const Vec3 radiance =
        vec3(usable(wave->radiance[0][slot]), usable(wave->radiance[1][slot]), usable(wave->radiance[2][slot]));
    if (hit->kind == SEES_GROUND) {
        sums->matte[RAYLANE_MATTE_GROUND]++;
        sums->matte[RAYLANE_MATTE_LIT] += brightness(quad_from_vec3(radiance));
        sums->matte[RAYLANE_MATTE_UNSHADED] += hit->unshaded;
        return;
    }
    sums->matte[RAYLANE_MATTE_SUBJECT] += hit->kind == SEES_SUBJECT;
    for (int i = 0; i < 3; i++) {
        sums->color[i] += radiance.at[i];
        sums->normal[i] += hit->normal[i];
        sums->albedo[i] += hit->albedo[i];
    }
}

static inline void add_to_means(float *means, size_t pixel, int channels, const double *sums, double before,
                                double scale)
{
    for (int i = 0; means && i < channels; i++) {
        float *mean = &means[pixel * channels + i];
        *mean = (float)lesser((*mean * before + sums[i]) / scale, FLT_MAX);
    }
}

static void record_samples(const Wave *wave, const RaylaneFilm *film, const Runs *runs)
{
    for (size_t run = 0, slot = 0; run < runs->count; run++) {
        Sums sums = {0};
        for (const size_t end = slot + runs->lengths[run]; slot < end; slot++)
            if (wave->setting->notes_first_hits)
                sum_with_first_hits(wave, slot, &sums);
            else
                for (int i = 0; i < 3; i++)
                    sums.color[i] += usable(wave->radiance[i][slot]);
        const size_t pixel = runs->pixels[run];
        const double before = film->samples[pixel], after = film->samples[pixel] += runs->lengths[run];
        add_to_means(film->color, pixel, 3, sums.color, before, after);
        add_to_means(film->matte, pixel, RAYLANE_MATTE_CHANNELS, sums.matte, before, after);
        add_to_means(film->normal, pixel, 3, sums.normal, before, after);
        add_to_means(film->albedo, pixel, 3, sums.albedo, before, after);
    }
}

static void record_survey(const Wave *wave, const RaylaneFilm *film, const Runs *runs)
{
    for (size_t slot = 0; slot < runs->count; slot++) {
        const FirstHit *hit = &wave->first_hits[slot];
        const size_t pixel = runs->pixels[slot];
        if (hit->kind != SEES_SUBJECT)
            continue;
        if (film->depth)
            film->depth[pixel] = hit->depth;
        if (film->range)
            film->range[pixel] = hit->range;
        if (film->id)
            memcpy(&film->id[2 * pixel], (int32_t[]){hit->object, hit->primitive}, sizeof(int32_t[2]));
    }
}

RaylaneStatus rl_expose_tile(Wave *wave, const RaylaneFilm *film, size_t tile, Share share, unsigned goal,
                             RaylaneError *error)
{
    TraceWave *trace = SIMD_VARIANT(rl_trace_wave, wave->setting->scene->isa);
    wave->left = (unsigned)(tile % tiles_along(film->width)) * TILE_SIDE;
    wave->top = (unsigned)(tile / tiles_along(film->width)) * TILE_SIDE;
    wave->seed = split_seed(wave->setting->options.seed, tile);
    Runs runs;
    wave->is_survey = true;
    if (film->depth || film->range || film->id) {
        /* It takes the pixels that have had no sample yet. */
        fill_wave(wave, film, 0, share, 1, &runs);
        RL_TRY(trace(wave, error));
        record_survey(wave, film, &runs);
    }
    wave->is_survey = false;
    for (unsigned place = 0; place < TILE_PIXELS;) {
        place = fill_wave(wave, film, place, share, goal, &runs);
        RL_TRY(trace(wave, error));
        record_samples(wave, film, &runs);
    }
    return RAYLANE_OK;
}
