/* Whether points lie inside one object. */
#pragma once

#include "measure/lid.h"
#include "measure/search.h"

/* Runs the next statement for each set bit, lowest first. */
#define FOR_EACH_IN_WINDOW(place, bits) /* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration */ \
    for (uint64_t places_left = (bits), place;                                                          \
         places_left && ((place) = (uint64_t)__builtin_ctzll(places_left), true); places_left &= places_left - 1)

/* Memory that is used again from one window to the next. */
typedef struct Winder {
    const RaylaneScene *scene;
    LIST(int32_t) stops;
    LIST(uint64_t) doubts;
    bool is_out_of_memory;
} Winder;

/* The ray from a point along an axis, one way or the other. */
typedef struct Heading {
    int axis;
    int way; /* 1 or -1 */
} Heading;

/* For a point that lies on the triangle. */
enum { ON_SURFACE = 2 };

/* 1 if the ray passes from the triangle's back to its front, -1 for the other way, else 0 or ON_SURFACE. It is exact,
 * and a ray through an edge or a corner is moved aside in the same way for every triangle. */
int rl_exact_crossing(Vec3 point, Heading heading, Vec3 a, Vec3 b, Vec3 c);

/* Points, and the sums of the crossings of their rays. */
typedef struct Windings {
    const Vec3 *points;
    Heading headings[WINDOW];
    int32_t sums[WINDOW];
} Windings;

/* Adds `sign` times the crossings of the `asked` rays with a mesh, and returns the points that lie on it. */
#define rl_count_crossings SIMD_NAME(rl_count_crossings)
uint64_t rl_count_crossings(Winder *winder, const Mesh *mesh, const Tree *tree, uint64_t asked, int sign,
                            Windings *windings);

/* A patch counts as a dipole from beyond `opening` times its radius, or where it cannot fill 1 / `fineness` of the
 * view. */
typedef struct Rigor {
    float opening, fineness;
} Rigor;

/* Sets the solid angle of a lid from each of the `asked` points, in whole spheres. Where a point is too near the lid to
 * tell its side, `steps` says how far to move it, and those points are returned. */
#define rl_sum_solid_angles SIMD_NAME(rl_sum_solid_angles)
uint64_t rl_sum_solid_angles(const Lid *lid, const Vec3 *points, uint64_t asked, Rigor rigor, double *angles,
                             double *steps);

/* Those of the `asked` points of a window, in the world, that lie in the object or on it. */
#define rl_find_inside SIMD_NAME(rl_find_inside)
uint64_t rl_find_inside(Winder *winder, int32_t id, const Vec3 *points, uint64_t asked);
