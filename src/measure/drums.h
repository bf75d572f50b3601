/* From afar, many boxes of a slanted surface are nearer than the surface is. A flat cylinder along the mean normal of a
 * child's triangles hugs them far more closely. */
#pragma once

#include "bvh/layout.h"
#include "measure/annex.h"
#include "simd/float3.h"

/* For the children of one node. */
typedef struct Drums {
    Float3 center, axis;
    Floats radius, half_height;
} Drums;

typedef struct DrumSet {
    Annex annex;
    Drums nodes[];
} DrumSet;

#define rl_make_drums SIMD_NAME(rl_make_drums)
AnnexMaker rl_make_drums;

SIMD_INLINE size_t node_number(Ref ref)
{
    return ref / (4 * NODE_ROWS);
}

SIMD_INLINE Floats fused_dot(Float3 a, Float3 b)
{
    return floats_madd(a.x, b.x, floats_madd(a.y, b.y, a.z * b.z));
}

typedef struct Bearing {
    Floats height, square; /* along an axis, and the squared distance from it */
} Bearing;

SIMD_INLINE Bearing bearing_from(Float3 axis, Float3 spoke)
{
    const Floats height = fused_dot(axis, spoke);
    const Float3 across = float3(floats_nmadd(height, axis.x, spoke.x), floats_nmadd(height, axis.y, spoke.y),
                                 floats_nmadd(height, axis.z, spoke.z));
    return (Bearing){height, fused_dot(across, across)};
}

SIMD_INLINE Floats squares_to_drums(const Drums *drums, const float point[3])
{
    const Bearing bearing = bearing_from(
        drums->axis, float3(point[0] - drums->center.x, point[1] - drums->center.y, point[2] - drums->center.z));
    const Floats along = floats_max(floats_abs(bearing.height) - drums->half_height, floats(0));
    const Floats across = floats_max(floats_sqrt(bearing.square) - drums->radius, floats(0));
    return floats_madd(along, along, across * across);
}
