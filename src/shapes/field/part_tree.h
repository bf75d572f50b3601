/* Finds the parts of a large union that one ray is at, and how far it is from the next. */
#pragma once

#include "shapes/field/program.h"
#include "simd/pack3.h"

enum { MOST_NEAR_PARTS = 64 };

typedef struct NearParts {
    unsigned count;                   /* from MOST_NEAR_PARTS on, the list is of no use */
    uint32_t places[MOST_NEAR_PARTS]; /* of their instructions */
    double until;                     /* given: how far to look, in t; set: when it comes to another */
} NearParts;

/* `reach` is the t within which the ray counts as being at a box. */
SIMD_INLINE void find_near_parts(const PartNode *nodes, uint32_t root, Vec3 point, Vec3 inverse, double reach,
                                 NearParts *near)
{
    /* A million parts take seven levels. */
    struct {
        double enter;
        int32_t node;
    } stack[8 * TREE_WIDTH];
    stack[0].enter = 0;
    stack[0].node = (int32_t)root;
    near->count = 0;
    double until = near->until;
    for (int size = 1; size > 0;) {
        if (stack[--size].enter > until)
            continue;
        const PartNode *node = &nodes[stack[size].node];
        double enters[TREE_WIDTH];
        unsigned met = 0;
#pragma GCC unroll 4
        for (int first = 0; first < TREE_WIDTH; first += PACK) {
            Doubles enter = doubles(0), leave = doubles(until);
#pragma GCC unroll 3
            for (int axis = 0; axis < 3; axis++) {
                const bool is_backward = inverse.at[axis] < 0;
                enter = doubles_max(((Doubles)ints_load(node->planes[axis][is_backward] + first) - point.at[axis]) *
                                        inverse.at[axis],
                                    enter);
                leave = doubles_min(((Doubles)ints_load(node->planes[axis][!is_backward] + first) - point.at[axis]) *
                                        inverse.at[axis],
                                    leave);
            }
            memcpy(enters + first, &enter, sizeof enter);
            met |= flags_bits(doubles_le(enter, leave)) << first;
        }
        for (const int floor = size; met; met &= met - 1) {
            const double enter = enters[lowest_bit(met)];
            const int32_t child = node->children[lowest_bit(met)];
            if (child < 0) {
                near->places[near->count % MOST_NEAR_PARTS] = (uint32_t)~child;
                near->count += enter <= reach;
                until = lesser(enter <= reach ? until : enter, until);
                continue;
            }
            /* The nearest goes on top. */
            int place = size++;
            for (; place > floor && stack[place - 1].enter < enter; place--)
                stack[place] = stack[place - 1];
            stack[place].enter = enter;
            stack[place].node = child;
        }
    }
    near->until = until;
}
