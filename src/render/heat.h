/* The colours of a heat map of steps. */
#pragma once

#include "render/color.h"

/* Black for none; then blue, green, yellow, red and white at 1, 4, 16, 64 and 256. */
static inline Quad heat_color(uint32_t steps)
{
    static const Quad stops[] = {{0.01F, 0.02F, 0.3F}, {0, 0.35F, 0.2F}, {0.8F, 0.7F, 0.02F},
                                 {0.8F, 0.03F, 0.01F}, {1, 1, 1},        {1, 1, 1}};
    if (steps == 0)
        return (Quad){0};
    const float place = (float)lesser(log2(steps) / 2, 4);
    const int stop = (int)place;
    return quad_mix(stops[stop], stops[stop + 1], place - (float)stop);
}
