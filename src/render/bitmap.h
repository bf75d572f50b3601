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

RaylaneStatus rl_bitmap_create(const RaylaneBitmap *source, Bitmap **bitmap, RaylaneError *error);

/* Its linear values alone, for the caller to free. */
RaylaneStatus rl_bitmap_to_floats(const RaylaneBitmap *source, Quad **texels, RaylaneError *error);

/* The mean of the bitmap over about `extent` either way along u and v, around `at`. Both are already transformed. */
Quad rl_bitmap_read(const Bitmap *bitmap, const RaylaneMap *map, const double at[2], const double extent[2]);
