/* Everything that is compiled for each instruction set, behind one table that a scene picks when it is created. */
#pragma once

#include "base/list.h"
#include "trace/world.h"

#include <raylane/cast.h>

/* Rays are traced this many at a time. Those of an image come as a rectangle. */
enum { CHUNK_RAYS = 1024, CHUNK_ROWS = 16, CHUNK_COLUMNS = CHUNK_RAYS / CHUNK_ROWS };

typedef enum Query { QUERY_CLOSEST, QUERY_ANY, QUERY_ALL } Query;

/* A ray and a primitive that it may meet or, once `t` and `front` are set, does meet. */
typedef struct Contact {
    double t;
    int32_t object, primitive;
    uint32_t ray; /* within its chunk */
    bool front;
    size_t item; /* where its record goes */
} Contact;

/* One of all the hits of a ray. */
typedef struct Hit {
    double t;
    int32_t object, primitive;
    uint16_t ray; /* within its chunk or, once the chunk is traced, within its row */
    uint16_t bin; /* for sorting */
    bool front;
} Hit;

typedef LIST(Hit) HitList;

/* Some of the caller's rays, and what is asked of them: `rows` stretches of `columns` rays, `pitch` apart. */
typedef struct Chunk {
    const World *world;
    const RaylaneRays *rays;
    Query query;
    size_t first, pitch;
    uint32_t columns, rows;
    void *scratch; /* scratch_size bytes, on a cache line's boundary */

    const RaylaneHits *hits; /* receives closest hits */
    bool *blocked;           /* receives any hits */
    HitList *all;            /* receives all hits, by ray and then by distance */
    size_t *hit_counts;      /* receives how many of those each of the caller's rays has */
    bool rounds_results;     /* to float32, though the rays are doubles */
    size_t invalid_rays, stalled_rays;
} Chunk;

static inline uint32_t *steps_of(const RaylaneHits *hits, size_t ray)
{
    return (uint32_t *)((char *)hits->steps + ray * (hits->stride ? hits->stride : sizeof *hits->steps));
}

typedef struct Kernels {
    const Shape *shapes[SHAPE_KINDS];
    RaylaneStatus (*build_triangle_tree)(const Mesh *mesh, const BuildOptions *options, Tree *tree,
                                         RaylaneError *error);
    void (*refit_triangle_tree)(const Mesh *mesh, Pool *pool, Tree *tree);
    RaylaneStatus (*build_object_tree)(const BoundedItem *items, size_t count, const BuildOptions *options, Tree *tree,
                                       RaylaneError *error);
    Bounds (*tree_bounds)(const Tree *tree, const RaylaneTransform *transform);

    /* For chunks of up to `ray_count` rays in one row; CHUNK_RAYS serves for any rectangle too. */
    size_t (*scratch_size)(const World *world, uint32_t ray_count);
    RaylaneStatus (*trace_chunk)(Chunk *chunk, RaylaneError *error);
    /* Writes the records of `chunk->all` to `chunk->hits`, from `first_item` on. */
    void (*write_all_hits)(Chunk *chunk, size_t first_item);
} Kernels;

/* Sorts a chunk's hits by ray, distance, object and primitive, and keeps one of those that an object has at one point.
 * Returns false if there is no memory. */
bool rl_order_hits(HitList *hits, uint32_t ray_count);
