/* A wide bounding volume hierarchy: one flat array of nodes and triangle blocks, in float32, in a frame of its own.
 * Its width is that of the instruction set that built it; layout.h has the details. */
#pragma once

#include "base/pool.h"
#include "shapes/mesh.h"

/* local = (point - center) * scale, which lies within [-1, 1]. The scale is a power of two. */
typedef struct Frame {
    Vec3 center;
    double scale;
    double drift;    /* how far double rounding may misplace a ray, over its distance from the centre plus one */
    double rounding; /* how far float32 may misplace a vertex, over its distance from the centre */
} Frame;

static inline Vec3 frame_point(const Frame *frame, Vec3 point)
{
    return vec3_scale(vec3_sub(point, frame->center), frame->scale);
}

typedef struct Tree {
    Frame frame;
    Bounds bounds; /* of the root's boxes, in the frame */
    char *rows;    /* null for an empty tree; release it with free() */
    size_t bytes;
    uint32_t node_count, block_count;
    uint32_t stack_need; /* the most children that a ray can have waiting */
    bool has_splits;     /* it may hold a triangle more than once */
} Tree;

typedef struct BuildOptions {
    Pool *pool;
    const RaylaneProgress *progress;
    bool splits_triangles;
} BuildOptions;

/* An object as the tree of objects sees it. */
typedef struct BoundedItem {
    Bounds bounds;
    int32_t id;
} BoundedItem;

/* The frame for a tree within `bounds`. */
Frame rl_frame_around(Bounds bounds);
