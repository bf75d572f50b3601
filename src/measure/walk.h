/* One point or one moving sphere on its way through a tree, in double, nearest leaf first. */
#pragma once

#include "bvh/layout.h"
#include "simd/float3.h"
#include "simd/pack3.h"
#include "trace/world.h"

typedef struct Waiting {
    double key; /* no more than the distance or the time at which anything in it is met */
    Ref ref;
} Waiting;

typedef struct Walk {
    const Tree *tree;
    Waiting *floor, *top;
} Walk;

typedef struct Boxes {
    Pack3 min, max;
} Boxes;

/* Gives each box its key, which may be NaN or infinite for one that is never met. */
typedef Doubles BoxKeys(const void *traveller, const Boxes *boxes);

/* Room for a walk through any one tree. */
static inline size_t walk_room(const World *world)
{
    return world->stack_need + 1;
}

SIMD_INLINE Walk start_walk(const Tree *tree, Waiting *room)
{
    if (tree->rows)
        room[0] = (Waiting){-INFINITY, 0};
    return (Walk){tree, room, room + (tree->rows != NULL)};
}

/* An unused slot's box is inside out, or NaN. */
SIMD_INLINE unsigned boxes_met(const Boxes *boxes, Doubles keys, double limit)
{
    return flags_bits(doubles_le(keys, doubles(limit)) & doubles_lt(keys, doubles(INFINITY)) &
                      doubles_le(boxes->min.x, boxes->max.x));
}

/* The next leaf whose key is at most `limit`, or REF_END. */
SIMD_INLINE Ref walk_on(Walk *walk, BoxKeys *find_keys, const void *traveller, double limit)
{
    while (walk->top > walk->floor) {
        const Waiting next = *--walk->top;
        if (next.key > limit)
            continue;
        if ((next.ref & REF_KIND) != REF_NODE)
            return next.ref;
        const Node *node = node_at(walk->tree->rows, next.ref);
        const Waiting *first = walk->top;
        for (int half = 0; half < 2; half++) {
            Boxes boxes;
            for (int axis = 0; axis < 3; axis++) {
                boxes.min.at[axis] = narrow_widen(floats_half(&node->planes[axis][0], half));
                boxes.max.at[axis] = narrow_widen(floats_half(&node->planes[axis][1], half));
            }
            const Doubles keys = find_keys(traveller, &boxes);
            FOR_EACH_LANE (lane, boxes_met(&boxes, keys, limit)) {
                Waiting *place = walk->top++;
                for (; place > first && place[-1].key < keys[lane]; place--)
                    *place = place[-1];
                *place = (Waiting){keys[lane], (Ref)node->children[half * PACK + lane]};
            }
        }
    }
    return REF_END;
}

/* From a point to the nearest point of each box. */
SIMD_INLINE Pack3 gaps_to(const Boxes *boxes, Pack3 point)
{
    Pack3 gaps;
    for (int axis = 0; axis < 3; axis++)
        gaps.at[axis] = doubles_clamp(point.at[axis], boxes->min.at[axis], boxes->max.at[axis]) - point.at[axis];
    return gaps;
}

/* A point among the objects: first the unbounded ones, then the others from near to far. */
typedef struct Tour {
    const World *world;
    size_t unbounded_seen;

    Walk walk;
    Vec3 point; /* in the tree's frame */
    double slack, unit;
    uint32_t mask;
    int32_t sole_mesh; /* -1 once it has been seen */
} Tour;

SIMD_INLINE void start_tour(const World *world, const Vec3 *point, uint32_t mask, Waiting *room, Tour *tour)
{
    tour->world = world;
    tour->unbounded_seen = 0;
    tour->sole_mesh = world->sole_mesh;
    tour->walk = start_walk(&world->tree, room);
    tour->mask = mask;
    if (!world->tree.rows)
        return;
    const Frame *frame = &world->tree.frame;
    tour->point = frame_point(frame, *point);
    tour->slack = (0x1p-44 + frame->drift) * (vec3_reach(tour->point) + 1);
    tour->unit = 1 / frame->scale;
}

SIMD_INLINE Doubles distances_to_boxes(const void *traveller, const Boxes *boxes)
{
    const Tour *tour = traveller;
    /* The cap keeps a length that overflows from hiding its box. */
    return (doubles_min(pack3_length(gaps_to(boxes, pack3_of(tour->point))), doubles(0x1p500)) - tour->slack) *
           tour->unit;
}

/* The next object that the mask sees, or -1. Only those with keys beyond `limit` are left out. */
SIMD_INLINE int32_t tour_on(Tour *tour, BoxKeys *find_keys, const void *traveller, double limit)
{
    const World *world = tour->world;
    for (;;) {
        int32_t id = tour->sole_mesh;
        if (tour->unbounded_seen < world->unbounded_count) {
            id = world->unbounded[tour->unbounded_seen++];
        } else if (id >= 0) {
            tour->sole_mesh = -1;
        } else {
            const Ref ref = walk_on(&tour->walk, find_keys, traveller, limit);
            if (ref == REF_END)
                return -1;
            id = (int32_t)(ref >> 2);
        }
        if (world->objects[id].mask & tour->mask)
            return id;
    }
}
