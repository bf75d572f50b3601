/* Walks the tree of lights for a pack of viewers. */
#pragma once

#include "render/light_tree.h"
#include "simd/pack3.h"

#include <float.h>

typedef struct LightChoice {
    Doubles rank, chance;
    Doubles fraction; /* what the choice has left of it, stretched to a new one */
} LightChoice;

#define NODE_COLUMN(field) (offsetof(LightNode, field) / sizeof(double))

SIMD_INLINE Doubles remoteness(const double *const nodes[PACK], Pack3 viewer)
{
    const Pack3 offset = pack3_sub(pack3_gather(nodes, NODE_COLUMN(center)), viewer);
    return pack3_dot(offset, offset) + doubles_gather(nodes, NODE_COLUMN(squared_radius));
}

/* Neither child is ever ruled out. */
SIMD_INLINE Doubles share_of_first(const double *const firsts[PACK], const double *const seconds[PACK], Pack3 viewer)
{
    const Doubles weight = doubles_gather(firsts, NODE_COLUMN(power)) * remoteness(seconds, viewer);
    const Doubles other = doubles_gather(seconds, NODE_COLUMN(power)) * remoteness(firsts, viewer);
    return doubles_clamp(weight / (weight + other), doubles(1e-6), doubles(1 - 1e-6));
}

/* `goal` is a fraction to pick by, or else the rank whose chance is wanted. */
SIMD_INLINE LightChoice descend_light_tree(const LightTree *tree, Pack3 viewer, Doubles goal, bool is_rank)
{
    const Doubles zero = doubles(0), one = doubles(1);
    Doubles place = zero, count = doubles(tree->count), rank = zero, start = zero, width = one;
    for (uint32_t most = tree->count; most > 1; most -= most / 2) {
        const Flags forks = doubles_lt(one, count);
        const Doubles middle = count / 2 - doubles_abs(doubles_wrap(count / 2));
        const Doubles first = doubles_select(forks, place + 1, place), second = place + 2 * middle;
        const double *firsts[PACK], *seconds[PACK];
        for (int lane = 0; lane < PACK; lane++) {
            firsts[lane] = (const double *)&tree->nodes[(int64_t)first[lane]];
            seconds[lane] = (const double *)&tree->nodes[(int64_t)second[lane]];
        }
        const Doubles part = doubles_select(forks, width * share_of_first(firsts, seconds, viewer), zero);
        const Flags takes_second = doubles_le(is_rank ? rank + middle : start + part, goal);
        start += doubles_select(takes_second, part, zero);
        width = doubles_select(takes_second, width - part, part);
        rank += doubles_select(takes_second, middle, zero);
        place = doubles_select(takes_second, second, first);
        count = doubles_select(takes_second, count - middle, middle);
    }
    return (LightChoice){rank, width, doubles_clamp((goal - start) / width, zero, doubles(1 - DBL_EPSILON))};
}
