/* The pixel filter: a tent that reaches the neighbouring centres.
 *
 * Sample n has the same place in every cell between four centres, and counts toward those four by bilinear weights. A
 * pixel's weights then add up to exactly 1 for each n, so its mean needs no normalising and has no bias, and it has 4/9
 * of the variance that its own samples alone would give. */
#pragma once

#include "render/sampler.h"

typedef struct Offset {
    double weights[4]; /* for the cell's top left, top right, bottom left and bottom right */
    float x, y;        /* from the cell's top left */
} Offset;

/* Spreads (0, 1) over (-1, 1) with a tent's density. */
static inline float tent(float share)
{
    const float centred = 2 * share - 1;
    return copysignf(1 - sqrtf(1 - fabsf(centred)), centred);
}

/* For independent pixels, a sample is drawn from the tent of its cell's top left, and counts only there. */
static inline void find_offset(const Sequence *sequence, uint32_t sample, bool is_independent, Offset *offset)
{
    const Float2 point = draw_point(sequence, name_samples(ints((int32_t)sample)));
    const double x = point.x[0], y = point.y[0];
    *offset = is_independent ? (Offset){{1}, tent(point.x[0]), tent(point.y[0])}
                             : (Offset){{(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y}, point.x[0], point.y[0]};
}
