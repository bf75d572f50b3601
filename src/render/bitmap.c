#include "render/bitmap.h"

#include "base/memory.h"
#include "base/srgb.h"

#include <stdlib.h>

/* Finer than the closest two sRGB codes. */
enum { ENCODING_CELLS = 8192 };

static size_t level_bytes(const Bitmap *bitmap, const MipLevel *level)
{
    return (size_t)level->width * level->height * (bitmap->encoding == RAYLANE_ENCODING_FLOAT ? sizeof(Quad) : 4);
}

static void fill_decoding(Bitmap *bitmap)
{
    for (int code = 0; code < 256; code++)
        bitmap->decoded[code] =
            (float)(bitmap->encoding == RAYLANE_ENCODING_SRGB ? linear_from_srgb(code / 255.0) : code / 255.0);
}

static void fill_encoding(const Bitmap *bitmap, uint8_t codes[ENCODING_CELLS + 1])
{
    for (int cell = 0, code = 0; cell <= ENCODING_CELLS; cell++) {
        code += code < 255 && (float)(2 * cell) / ENCODING_CELLS > bitmap->decoded[code] + bitmap->decoded[code + 1];
        codes[cell] = (uint8_t)code;
    }
}

static inline Quad bitmap_texel(const Bitmap *bitmap, const MipLevel *level, int x, int y)
{
    const size_t index = (size_t)y * level->width + x;
    if (bitmap->encoding == RAYLANE_ENCODING_FLOAT) {
        Quad texel;
        memcpy(&texel, (const float *)level->texels + 4 * index, sizeof texel);
        return (Quad)((QuadInts)texel & (texel > 0) & (texel <= FLT_MAX));
    }
    const uint8_t *bytes = (const uint8_t *)level->texels + 4 * index;
    return (Quad){bitmap->decoded[bytes[0]], bitmap->decoded[bytes[1]], bitmap->decoded[bytes[2]],
                  (float)bytes[3] / 255};
}

/* Averages in linear light. */
static void halve(const Bitmap *bitmap, const MipLevel *from, const MipLevel *to, const uint8_t *codes)
{
    for (int y = 0; y < to->height; y++)
        for (int x = 0; x < to->width; x++) {
            const int right = 2 * x + (2 * x + 1 < from->width), below = 2 * y + (2 * y + 1 < from->height);
            const Quad mean = quad_bilinear(
                bitmap_texel(bitmap, from, 2 * x, 2 * y), bitmap_texel(bitmap, from, right, 2 * y),
                bitmap_texel(bitmap, from, 2 * x, below), bitmap_texel(bitmap, from, right, below), 0.5F, 0.5F);
            const size_t index = (size_t)y * to->width + x;
            if (bitmap->encoding == RAYLANE_ENCODING_FLOAT) {
                ((Quad *)to->texels)[index] = mean;
                continue;
            }
            const QuadInts cells = __builtin_convertvector(
                mean * (Quad){ENCODING_CELLS, ENCODING_CELLS, ENCODING_CELLS, 255} + 0.5F, QuadInts);
            memcpy((uint8_t *)to->texels + 4 * index,
                   (uint8_t[]){codes[cells[0]], codes[cells[1]], codes[cells[2]], (uint8_t)cells[3]}, 4);
        }
}

/* Sets the levels' sizes, and returns the bytes of their texels. */
static size_t plan_levels(const RaylaneBitmap *source, Bitmap *plan)
{
    size_t bytes = 0;
    for (MipLevel level = {(int)source->width, (int)source->height};;
         level = (MipLevel){(level.width + 1) / 2, (level.height + 1) / 2}) {
        plan->levels[plan->level_count++] = level;
        bytes += level_bytes(plan, &level);
        if (level.width == 1 && level.height == 1)
            return bytes;
    }
}

static RaylaneStatus check_bitmap(const RaylaneBitmap *source, RaylaneError *error)
{
    if (!source->pixels || (unsigned)source->encoding > RAYLANE_ENCODING_FLOAT)
        return rl_bad_input(error, "a bitmap needs pixels in a known encoding");
    return raylane_check_image_size(source->width, source->height, error);
}

RaylaneStatus rl_bitmap_to_floats(const RaylaneBitmap *source, Quad **texels, RaylaneError *error)
{
    RL_TRY(check_bitmap(source, error));
    Bitmap view = {source->encoding, .levels = {{(int)source->width, (int)source->height, source->pixels}}};
    fill_decoding(&view);
    Quad *texel = *texels = rl_allocate((size_t)source->width * source->height, sizeof(Quad));
    if (!texel)
        return rl_no_memory(error);
    for (int y = 0; y < view.levels->height; y++)
        for (int x = 0; x < view.levels->width; x++)
            *texel++ = bitmap_texel(&view, view.levels, x, y);
    return RAYLANE_OK;
}

RaylaneStatus rl_bitmap_create(const RaylaneBitmap *source, Bitmap **bitmap, RaylaneError *error)
{
    RL_TRY(check_bitmap(source, error));
    Bitmap plan = {source->encoding};
    const size_t header = round_up(sizeof plan, CACHE_LINE);
    char *block = rl_allocate(1, header + plan_levels(source, &plan));
    if (!block)
        return rl_no_memory(error);

    uint8_t codes[ENCODING_CELLS + 1];
    fill_decoding(&plan);
    fill_encoding(&plan, codes);
    plan.levels->texels = block + header;
    memcpy(plan.levels->texels, source->pixels, level_bytes(&plan, plan.levels));
    for (MipLevel *level = plan.levels + 1; level < plan.levels + plan.level_count; level++) {
        level->texels = (char *)level[-1].texels + level_bytes(&plan, level - 1);
        halve(&plan, level - 1, level, codes);
    }
    *bitmap = memcpy(block, &plan, sizeof plan);
    return RAYLANE_OK;
}

/* Into the range from 0 to 1. A NaN gives 0. */
static inline float wrap_coordinate(double value, RaylaneWrap wrap)
{
    if (!(value >= 0 && value <= 1) && wrap == RAYLANE_WRAP_REPEAT)
        value -= floor(value);
    else if (wrap == RAYLANE_WRAP_MIRROR)
        value = 1 - fabs(value - 2 * floor(value / 2) - 1);
    return (float)lesser(greater(value, 0), 1);
}

/* The two texels either side of a place, and how far it is toward the second. */
typedef struct Between {
    int first, second;
    float share;
} Between;

static inline Between find_between(float place, int size, RaylaneWrap wrap, bool nearest)
{
    const float shifted = place * (float)size + 0.5F;
    const int second = (int)shifted;
    const bool repeats = wrap == RAYLANE_WRAP_REPEAT;
    const float share = shifted - (float)second;
    return (Between){second > 0 ? second - 1
                     : repeats  ? size - 1
                                : 0,
                     second < size ? second
                     : repeats     ? 0
                                   : size - 1,
                     nearest ? (float)(share >= 0.5F) : share};
}

static inline Quad read_level(const Bitmap *bitmap, int index, const RaylaneMap *map, float x, float y)
{
    const MipLevel *level = &bitmap->levels[index];
    const Between across = find_between(x, level->width, map->wrap[0], map->nearest && index == 0);
    const Between down = find_between(y, level->height, map->wrap[1], map->nearest && index == 0);
    return quad_bilinear(bitmap_texel(bitmap, level, across.first, down.first),
                         bitmap_texel(bitmap, level, across.second, down.first),
                         bitmap_texel(bitmap, level, across.first, down.second),
                         bitmap_texel(bitmap, level, across.second, down.second), across.share, down.share);
}

Quad rl_bitmap_read(const Bitmap *bitmap, const RaylaneMap *map, const double at[2], const double extent[2])
{
    const float x = wrap_coordinate(at[0], map->wrap[0]), y = 1 - wrap_coordinate(at[1], map->wrap[1]);
    double texels = greater(extent[0] * bitmap->levels->width, extent[1] * bitmap->levels->height);
    int level = 0;
    for (; texels >= 2 && level + 1 < bitmap->level_count; level++)
        texels /= 2;
    const Quad finer = read_level(bitmap, level, map, x, y);
    if (!(texels > 1) || level + 1 == bitmap->level_count)
        return finer;
    return quad_mix(finer, read_level(bitmap, level + 1, map, x, y), (float)texels - 1);
}
