/* The pixel filter: a tent that reaches the neighbouring centres.
 *
 * Sample n has the same place in every cell between four centres, and counts toward those four by bilinear weights. A
 * pixel's weights then add up to exactly 1 for each n, so its mean needs no normalising and has no bias, and it has
 * under half the variance that its own samples alone would give. */
#pragma once

#include <raylane/render.h>

typedef double Pair __attribute__((vector_size(2 * sizeof(double))));

typedef struct Offset {
    Pair weights[2]; /* for the cell's top left, top right, bottom left and bottom right */
    float x, y;      /* from the first of those */
} Offset;

/* For independent pixels, a sample is drawn from the tent of its cell's top left, and counts only there. */
Offset rl_find_offset(const RaylaneRenderOptions *options, uint32_t sample);
