/* Where a ray meets a plane: shared by planes, discs and raylane_intersect_plane. */
#pragma once

#include "base/error.h"
#include "shapes/probe.h"

#include <float.h>

/* Where an infinite plane keeps its numbers. */
enum { PLANE_POINT = 0, PLANE_NORMAL = 3, PLANE_OFFSET = 6 };

typedef struct PlaneMeeting {
    Doubles numerator, denominator, t;
    Flags parallel;
} PlaneMeeting;

/* The test is relative, and the vectors are first scaled by powers of two, so it holds for any length of either. */
SIMD_INLINE Flags is_parallel(Pack3 normal, Pack3 direction, double tolerance)
{
    normal = pack3_scale(normal, doubles_normalizer(pack3_reach(normal)));
    direction = pack3_scale(direction, doubles_normalizer(pack3_reach(direction)));
    const Doubles approach = pack3_dot(normal, direction);
    return doubles_le(approach * approach,
                      tolerance * tolerance * pack3_dot(normal, normal) * pack3_dot(direction, direction));
}

/* The plane is normal . (P - point) = offset. No vector is twice as long as its reach, so a quick test shows of nearly
 * every ray that it is not parallel. The others, and those with no valid direction, are marked as parallel. */
SIMD_INLINE PlaneMeeting meet_plane_if_steep(const RayPack *rays, Pack3 point, Pack3 normal, Doubles offset,
                                             double tolerance)
{
    const Doubles numerator = pack3_dot(pack3_sub(point, rays->origin), normal) + offset;
    const Doubles denominator = pack3_dot(rays->direction, normal);
    const Doubles least =
        doubles_max(doubles(8 * DBL_MIN), 4 * tolerance * pack3_reach(normal) * pack3_reach(rays->direction));
    return (PlaneMeeting){numerator, denominator, numerator / denominator,
                          ~doubles_lt(least, doubles_abs(denominator))};
}

SIMD_INLINE PlaneMeeting meet_plane(const RayPack *rays, Pack3 point, Pack3 normal, Doubles offset, double tolerance)
{
    PlaneMeeting meeting = meet_plane_if_steep(rays, point, normal, offset, tolerance);
    if (UNLIKELY(flags_bits(meeting.parallel)))
        meeting.parallel &= is_parallel(normal, rays->direction, tolerance);
    return meeting;
}

SIMD_INLINE Flags meets_in_range(const RayPack *rays, const PlaneMeeting *meeting)
{
    return ~meeting->parallel & is_in_range(rays, meeting->t);
}

SIMD_INLINE Flags meets_front(const PlaneMeeting *meeting)
{
    return doubles_lt(meeting->denominator, doubles(0));
}

SIMD_INLINE Crossing cross_plane(const RayPack *rays, Pack3 point, Pack3 normal, Doubles offset)
{
    const PlaneMeeting meeting = meet_plane(rays, point, normal, offset, DBL_EPSILON);
    return (Crossing){
        .t = meeting.t, .hit = flags_bits(meets_in_range(rays, &meeting)), .front = flags_bits(meets_front(&meeting))};
}

/* Drops each ray's origin onto the plane. */
SIMD_INLINE void stand_on_plane(const RayPack *rays, Pack3 point, Pack3 normal, Doubles offset, Foothold *foothold)
{
    const Doubles depth = pack3_dot(pack3_sub(point, rays->origin), normal) + offset;
    foothold->point = pack3_along(rays->origin, normal, depth / pack3_dot(normal, normal));
    foothold->normal = pack3_unit(normal);
}

typedef struct PlaneAxes {
    Pack3 u, v;
} PlaneAxes;

/* Unit axes in the plane, whichever way its normal points: x and z on level ground, x and y on a wall that faces z,
 * z and y on one that faces x. */
SIMD_INLINE PlaneAxes plane_axes(Pack3 normal)
{
    const Doubles zero = doubles(0), one = doubles(1);
    if (flags_bits(doubles_eq(doubles_abs(normal.x) + doubles_abs(normal.z), zero)) == WHOLE_PACK)
        return (PlaneAxes){pack3(one, zero, zero), pack3(zero, zero, one)};
    const Pack3 n = pack3_unit(normal), size = pack3_abs(n);
    const Flags faces_x = doubles_lt(doubles_max(size.y, size.z), size.x);
    const Pack3 guide = pack3_select(faces_x, pack3(zero, zero, one), pack3(one, zero, zero));
    const Pack3 u = pack3_unit(pack3_along(guide, n, -pack3_dot(guide, n)));
    const Pack3 v = pack3_cross(u, n);
    const Doubles way = doubles_select(faces_x | doubles_lt(size.y, size.z), v.y, v.z);
    return (PlaneAxes){u, pack3_scale(v, doubles_copy_sign(one, way))};
}

SIMD_INLINE void plane_tangents(Vec3 normal, double length, Vec3 tangents[2])
{
    const PlaneAxes axes = plane_axes(pack3_of(normal));
    tangents[0] = vec3_scale(pack3_lane(&axes.u, 0), length);
    tangents[1] = vec3_scale(pack3_lane(&axes.v, 0), length);
}

static inline RaylaneStatus check_normal(const double *normal, const char *shape, RaylaneError *error)
{
    if (!vec3_is_finite(vec3_load(normal)))
        return rl_bad_input(error, "the normal of a %s must be finite", shape);
    if (vec3_reach(vec3_load(normal)) < DBL_MIN)
        return rl_bad_input(error, "the normal of a %s must not be zero", shape);
    return RAYLANE_OK;
}

static inline RaylaneStatus check_plane(const RaylanePlane *plane, RaylaneError *error)
{
    if (!vec3_is_finite(vec3_load(plane->point)) || !isfinite(plane->offset))
        return rl_bad_input(error, "the point and offset of a plane must be finite");
    return check_normal(plane->normal, "plane", error);
}

/* A power of two that brings a normal near unit length without changing a digit of it. */
static inline double normal_scale(const double *normal)
{
    return ldexp(1, -ilogb(vec3_reach(vec3_load(normal))));
}
