/* Halving a set of boxes, for small balanced trees. */
#pragma once

#include "base/transform.h"

typedef struct BoxedItem {
    Bounds bounds;
    double weight;
    uint32_t id;
} BoxedItem;

static inline Bounds boxed_bounds(const BoxedItem *items, size_t count)
{
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < count; i++)
        bounds = bounds_union(bounds, items[i].bounds);
    return bounds;
}

/* Afterwards none of the first count / 2 lies beyond any of the rest, along the longest side of their bounds. */
void rl_part_at_median(BoxedItem *items, size_t count, Bounds bounds);
