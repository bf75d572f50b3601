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
static inline void pick_on_triangle(Vec3 corner, const Vec3 edges[2], double x, double y, Glint *glint)
{
    const double fold = lesser(x, y) / 2;
    glint->u = x - fold;
    glint->v = y - fold;
    glint->position = vec3_add(corner, vec3_add(vec3_scale(edges[0], glint->u), vec3_scale(edges[1], glint->v)));
}
