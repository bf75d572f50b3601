/* Bitmaps with their mip maps, and reading them through a map. */
#pragma once

#include "render/color.h"

#include <raylane/look.h>

enum { MAX_MIP_LEVELS = 15 };

typedef struct MipLevel {
    int width, height;
    void *texels;
} MipLevel;

/* One block from malloc, texels included. */
typedef struct Bitmap {
    RaylaneEncoding encoding;
    float decoded[256]; /* a colour byte's linear value */
    int level_count;
    MipLevel levels[MAX_MIP_LEVELS];
} Bitmap;

RaylaneStatus rl_bitmap_create(const RaylaneBitmap *source, bool wants_mip_maps, Bitmap **bitmap, RaylaneError *error);

static inline Quad bitmap_texel(const Bitmap *bitmap, const MipLevel *level, int x, int y)
{
    const size_t index = (size_t)y * level->width + x;
    if (bitmap->encoding == RAYLANE_ENCODING_FLOAT)
        return ((const Quad *)level->texels)[index];
    const uint8_t *bytes = (const uint8_t *)level->texels + 4 * index;
    return (Quad){bitmap->decoded[bytes[0]], bitmap->decoded[bytes[1]], bitmap->decoded[bytes[2]],
                  (float)bytes[3] / 255};
}

/* The mean of the bitmap over about `extent` either way along u and v, around `at`. Both are already transformed. */
Quad rl_bitmap_read(const Bitmap *bitmap, const RaylaneMap *map, const double at[2], const double extent[2]);
