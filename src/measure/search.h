/* A window of points that look for their nearest surface together. As for rays, float32 only filters, and the last word
 * is a function of the point and the piece alone, so answers do not depend on the tree or the batch. */
#pragma once

#include "measure/parcel.h"
#include "measure/piece.h"

/* As many as a mask has bits. */
enum { WINDOW = 64 };

typedef struct Seeker {
    Vec3 point;
    double distance; /* the radius, until something is found within it */
    int32_t object, facet;
    Vec3 position, normal;
} Seeker;

/* A seeker and a piece of an object, or a whole object. */
typedef struct Meeting {
    uint32_t seeker;
    int32_t object, facet;
} Meeting;

typedef struct PieceQueue {
    Meeting meetings[PACK];
    Piece pieces[PACK];
    unsigned count;
} PieceQueue;

typedef struct Search {
    const RaylaneScene *scene;
    Seeker seekers[WINDOW];
    PieceQueue queues[FORM_FIELD];
    Meeting meshes[WINDOW];
    unsigned mesh_count;
    int32_t *stacks; /* stack_ints for each of those */
} Search;

/* References, then their keys, each with room for a floor and a whole vector stored at the top. */
SIMD_INLINE size_t stack_ints(const World *world)
{
    return 2 * ((size_t)world->stack_need + 2 + LANES);
}

SIMD_INLINE Seeker new_seeker(Vec3 point, double radius)
{
    return (Seeker){point, radius, -1, -1, vec3(NAN, NAN, NAN), vec3(NAN, NAN, NAN)};
}

/* Has a seeker look at an object. Each may do so once before rl_finish_search, which completes the results. */
#define rl_search_object SIMD_NAME(rl_search_object)
void rl_search_object(Search *search, uint32_t seeker, int32_t id);
#define rl_finish_search SIMD_NAME(rl_finish_search)
void rl_finish_search(Search *search);

#define rl_queue_piece SIMD_NAME(rl_queue_piece)
void rl_queue_piece(Search *search, const Form *form, Meeting meeting);

/* Queues every triangle of the waiting meshes that may be the nearest. */
#define rl_filter_meshes SIMD_NAME(rl_filter_meshes)
void rl_filter_meshes(Search *search);

#define rl_find_nearest SIMD_NAME(rl_find_nearest)
ParcelKernel rl_find_nearest;
#define rl_find_overlaps SIMD_NAME(rl_find_overlaps)
ParcelKernel rl_find_overlaps;
#define rl_sweep_spheres SIMD_NAME(rl_sweep_spheres)
ParcelKernel rl_sweep_spheres;
