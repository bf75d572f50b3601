#include "render/tile.h"

#include "base/memory.h"
#include "base/seed.h"

#include <stdlib.h>

enum { PLACES = TILE_CELLS * TILE_CELLS };

/* What is summed for each pixel. All but the first three come from first hits. */
enum { SUM_COLOR = 0, SUM_NORMAL = 3, SUM_ALBEDO = 6, SUM_MATTE = 9, SUMS = SUM_MATTE + RAYLANE_MATTE_CHANNELS };

/* Cell (x, y) has the tile's pixel (x - 1, y - 1) at its top left. */
typedef struct Cell {
    uint8_t x, y;
} Cell;

struct Easel {
    Wave wave;
    unsigned left, top, width, height; /* of the tile, in pixels */
    Cell cells[PLACES];                /* those in the wave, each with a run of slots */
    unsigned cell_count;
    double sums[SUMS][TILE_CELLS + 1][TILE_CELLS + 1]; /* at the cells' corners */
};

Easel *rl_easel_create(const Setting *setting)
{
    Easel *easel = calloc(1, sizeof *easel);
    Queue *shadows = calloc(setting->source_count + 1, sizeof *shadows);
    if (!easel || !shadows) {
        free(easel);
        free(shadows);
        return NULL;
    }
    easel->wave.setting = setting;
    easel->wave.shadows = shadows;
    return easel;
}

size_t rl_easel_destroy(Easel *easel)
{
    if (!easel)
        return 0;
    const size_t stalled_rays = easel->wave.stalled_rays;
    free(easel->wave.shadows);
    free(easel);
    return stalled_rays;
}

/* Bits 0, 2, 4, 6 and 8, packed. */
static uint8_t even_bits(unsigned bits)
{
    return (bits & 1) | (bits >> 1 & 2) | (bits >> 2 & 4) | (bits >> 3 & 8) | (bits >> 4 & 16);
}

/* Gives slots to as many cells as fit, in Z order from `place` on. Returns the next place. */
static unsigned fill_wave(Easel *easel, unsigned place, const Pass *pass, bool is_independent)
{
    Wave *wave = &easel->wave;
    const unsigned length = pass->count;
    size_t count = 0;
    for (easel->cell_count = 0; place < PLACES && count + length <= WAVE_SIZE; place++) {
        const Cell cell = {even_bits(place), even_bits(place >> 1)};
        if (cell.x > easel->width || cell.y > easel->height || (is_independent && (cell.x == 0 || cell.y == 0)))
            continue;
        easel->cells[easel->cell_count++] = cell;
        /* With millions of samples this wraps, and only cells that lie far apart share their numbers. */
        const uint32_t first = (place << wave->setting->stride_bits) + pass->first;
        for (unsigned i = 0; i < length; i++, count++) {
            wave->indices[count] = first + i;
            wave->x[count] = (float)cell.x + pass->offsets[i].x;
            wave->y[count] = (float)cell.y + pass->offsets[i].y;
        }
    }
    wave->count = count;
    return place;
}

static inline void read_slot(const Wave *wave, size_t slot, int channels, double values[SUMS])
{
    for (int i = 0; i < 3; i++)
        values[SUM_COLOR + i] = wave->radiance[i][slot];
    if (channels < SUMS)
        return;
    const FirstHit *hit = &wave->first_hits[slot];
    const bool is_ground = hit->kind == SEES_GROUND;
    values[SUM_MATTE + RAYLANE_MATTE_SUBJECT] = hit->kind == SEES_SUBJECT;
    values[SUM_MATTE + RAYLANE_MATTE_GROUND] = is_ground;
    values[SUM_MATTE + RAYLANE_MATTE_LIT] = is_ground * (values[0] + values[1] + values[2]) / 3;
    values[SUM_MATTE + RAYLANE_MATTE_UNSHADED] = lesser(hit->unshaded, FLT_MAX);
    for (int i = 0; i < 3; i++) {
        values[SUM_COLOR + i] *= !is_ground;
        values[SUM_NORMAL + i] = is_ground ? 0 : hit->normal[i];
        values[SUM_ALBEDO + i] = is_ground ? 0 : hit->albedo[i];
    }
}

static inline __attribute__((always_inline)) void sum_wave(Easel *easel, const Pass *pass, int channels)
{
    size_t slot = 0;
    for (const Cell *cell = easel->cells; cell < easel->cells + easel->cell_count; cell++) {
        Pair sums[SUMS][2];
        for (int i = 0; i < channels; i++)
            sums[i][0] = sums[i][1] = (Pair){0};
        for (const Offset *offset = pass->offsets; offset < pass->offsets + pass->count; offset++) {
            double values[SUMS];
            read_slot(&easel->wave, slot++, channels, values);
#pragma GCC unroll 3
            for (int i = 0; i < channels; i++)
                for (int row = 0; row < 2; row++)
                    sums[i][row] += offset->weights[row] * values[i];
        }
#pragma GCC unroll 3
        for (int i = 0; i < channels; i++)
            for (int corner = 0; corner < 4; corner++)
                easel->sums[i][cell->y + corner / 2][cell->x + corner % 2] += sums[i][corner / 2][corner % 2];
    }
}

static size_t pixel_at(const Easel *easel, const RaylaneFilm *film, unsigned x, unsigned y)
{
    return (size_t)(easel->top + y) * film->width + easel->left + x;
}

static bool is_due(const RaylaneFilm *film, size_t pixel, const Pass *pass)
{
    return film->samples[pixel] < pass->done + pass->count;
}

static void record_pass(const Easel *easel, const RaylaneFilm *film, const Pass *pass)
{
    const struct {
        float *means;
        int first, count;
    } layers[] = {{film->color, SUM_COLOR, 3},
                  {film->normal, SUM_NORMAL, 3},
                  {film->albedo, SUM_ALBEDO, 3},
                  {film->matte, SUM_MATTE, RAYLANE_MATTE_CHANNELS}};
    for (unsigned y = 0; y < easel->height; y++)
        for (unsigned x = 0; x < easel->width; x++) {
            const size_t pixel = pixel_at(easel, film, x, y);
            if (!is_due(film, pixel, pass))
                continue;
            const double before = film->samples[pixel], share = 1 / (before + pass->count);
            film->samples[pixel] += pass->count;
#pragma GCC unroll 4
            for (int layer = 0; layer < 4; layer++)
                for (int i = 0; layers[layer].means && i < layers[layer].count; i++) {
                    float *mean = &layers[layer].means[pixel * layers[layer].count + i];
                    *mean = (float)((*mean * before + easel->sums[layers[layer].first + i][y + 1][x + 1]) * share);
                }
        }
}

static RaylaneStatus trace(Easel *easel, bool is_survey, RaylaneError *error)
{
    easel->wave.is_survey = is_survey;
    return SIMD_VARIANT(rl_trace_wave, easel->wave.setting->scene->isa)(&easel->wave, error);
}

static RaylaneStatus survey(Easel *easel, const RaylaneFilm *film, RaylaneError *error)
{
    fill_wave(easel, 0, &(Pass){.count = 1}, true);
    RL_TRY(trace(easel, true, error));
    for (size_t slot = 0; slot < easel->cell_count; slot++) {
        const FirstHit *hit = &easel->wave.first_hits[slot];
        const size_t pixel = pixel_at(easel, film, easel->cells[slot].x - 1U, easel->cells[slot].y - 1U);
        if (hit->kind != SEES_SUBJECT)
            continue;
        if (film->depth)
            film->depth[pixel] = hit->depth;
        if (film->range)
            film->range[pixel] = hit->range;
        if (film->id)
            memcpy(&film->id[2 * pixel], (int32_t[]){hit->object, hit->primitive}, sizeof(int32_t[2]));
    }
    return RAYLANE_OK;
}

/* Returns whether any of its pixels is due. */
static bool set_tile(Easel *easel, const RaylaneFilm *film, size_t tile, const Pass *pass)
{
    easel->left = (unsigned)(tile % tiles_along(film->width)) * TILE_SIDE;
    easel->top = (unsigned)(tile / tiles_along(film->width)) * TILE_SIDE;
    easel->width = (unsigned)smaller_size(TILE_SIDE, film->width - easel->left);
    easel->height = (unsigned)smaller_size(TILE_SIDE, film->height - easel->top);
    easel->wave.left = (int)easel->left - 1;
    easel->wave.top = (int)easel->top - 1;
    easel->wave.seed = split_seed(easel->wave.setting->options.seed, tile);
    for (unsigned y = 0; y < easel->height; y++)
        for (unsigned x = 0; x < easel->width; x++)
            if (is_due(film, pixel_at(easel, film, x, y), pass))
                return true;
    return false;
}

RaylaneStatus rl_expose_tile(Easel *easel, const RaylaneFilm *film, size_t tile, const Pass *pass, RaylaneError *error)
{
    const Setting *setting = easel->wave.setting;
    if (!set_tile(easel, film, tile, pass))
        return RAYLANE_OK;
    if (pass->done == 0 && (film->depth || film->range || film->id))
        RL_TRY(survey(easel, film, error));
    memset(easel->sums, 0, (setting->notes_first_hits ? SUMS : 3) * sizeof *easel->sums);
    for (unsigned place = 0; place < PLACES;) {
        place = fill_wave(easel, place, pass, setting->options.independent_pixels);
        RL_TRY(trace(easel, false, error));
        if (setting->notes_first_hits)
            sum_wave(easel, pass, SUMS);
        else
            sum_wave(easel, pass, 3);
    }
    record_pass(easel, film, pass);
    return RAYLANE_OK;
}
