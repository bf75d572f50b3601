/* Numbers the distinct points among many, in the order of their first appearance. */
#pragma once

#include "measure/section/point.h"

#include <stdlib.h>
#include <string.h>

typedef struct PointSet {
    Point *points;
    uint32_t count;
    uint32_t *slots; /* a point's number plus one, or 0 */
    int shift;       /* from a hash to a slot */
} PointSet;

/* For up to `room` points. Free the set even if this fails. */
static inline bool point_set_create(PointSet *set, size_t room)
{
    const int bits = 64 - __builtin_clzll(4 * room + 1);
    *set = (PointSet){calloc(room + 1, sizeof(Point)), 0, calloc((size_t)1 << bits, sizeof(uint32_t)), 64 - bits};
    return set->points && set->slots;
}

static inline void point_set_free(PointSet *set)
{
    free(set->points);
    free(set->slots);
}

/* The slot that holds the point, or the empty one where it belongs. */
static inline uint32_t *point_set_slot(const PointSet *set, Point point)
{
    const Point key = {point.x + 0.0, point.y + 0.0}; /* -0 is 0 */
    uint64_t bits[2];
    memcpy(bits, &key, sizeof bits);
    const uint64_t mixed = (bits[0] ^ bits[0] >> 32) * UINT64_C(0x9e3779b97f4a7c15) + bits[1];
    uint64_t slot = (mixed ^ mixed >> 32) * UINT64_C(0xd6e8feb86659fd93) >> set->shift;
    while (set->slots[slot] && !point_equals(set->points[set->slots[slot] - 1], point))
        slot = (slot + 1) & UINT64_MAX >> set->shift;
    return &set->slots[slot];
}

static inline uint32_t point_set_add(PointSet *set, Point point)
{
    uint32_t *slot = point_set_slot(set, point);
    if (!*slot) {
        set->points[set->count] = point;
        *slot = ++set->count;
    }
    return *slot - 1;
}

/* The point's number, or UINT32_MAX. */
static inline uint32_t point_set_find(const PointSet *set, Point point)
{
    return *point_set_slot(set, point) - 1;
}
