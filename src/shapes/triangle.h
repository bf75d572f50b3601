/* The exact ray-triangle test, shared by meshes and polygons. */
#pragma once

#include "shapes/probe.h"

typedef struct TrianglePack {
    Pack3 corners[3];
} TrianglePack;

/* Decides whether each live ray's line passes through its triangle, edges and corners included, and from which side.
 * Sets `hit` and `front`. */
#define rl_triangle_cover SIMD_NAME(rl_triangle_cover)
void rl_triangle_cover(const RayPack *rays, const TrianglePack *triangles, unsigned live, Crossing *crossing);

/* For the lanes in `hit`, sets `t` to the true distance rounded to the nearest double, and clears those out of range.
 */
#define rl_triangle_distance SIMD_NAME(rl_triangle_distance)
void rl_triangle_distance(const RayPack *rays, const TrianglePack *triangles, Crossing *crossing);

/* Spreads two fractions evenly over a triangle with little distortion, and sets the glint's position and its weights
 * u and v. Heitz, "A Low-Distortion Map Between Triangle and Square", 2019. */
SIMD_INLINE void pick_on_triangle(const TrianglePack *triangles, Doubles x, Doubles y, Glint *glint)
{
    const Pack3 *corners = triangles->corners;
    const Doubles fold = doubles_min(x, y) / 2;
    glint->u = x - fold;
    glint->v = y - fold;
    glint->position = pack3_add(corners[0], pack3_along(pack3_scale(pack3_sub(corners[1], corners[0]), glint->u),
                                                        pack3_sub(corners[2], corners[0]), glint->v));
}

/* Its length is twice the area. */
SIMD_INLINE Pack3 triangle_normal(const TrianglePack *triangles)
{
    const Pack3 *corners = triangles->corners;
    return pack3_cross(pack3_sub(corners[1], corners[0]), pack3_sub(corners[2], corners[0]));
}
