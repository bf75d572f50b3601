/* A triangle mesh as the scene keeps it. */
#pragma once

#include "base/transform.h"

/* The limit that keeps a place in a mesh's tree within 32 bits on every instruction set. */
#define MESH_MAX_TRIANGLES ((size_t)1 << 28)

typedef struct Mesh {
    size_t vertex_count, triangle_count;
    const uint32_t (*triangles)[3];
    Bounds bounds; /* of the finite vertices */
    bool all_finite;
    bool fits_float32; /* every coordinate is a float32 value */
    Vec3 vertices[];
} Mesh;

static inline size_t mesh_bytes(size_t vertex_count, size_t triangle_count)
{
    return sizeof(Mesh) + vertex_count * sizeof(Vec3) + triangle_count * sizeof(uint32_t[3]);
}

static inline Vec3 mesh_corner(const Mesh *mesh, size_t triangle, int corner)
{
    return mesh->vertices[mesh->triangles[triangle][corner]];
}

static inline bool mesh_triangle_is_finite(const Mesh *mesh, size_t triangle)
{
    return mesh->all_finite ||
           (vec3_is_finite(mesh_corner(mesh, triangle, 0)) && vec3_is_finite(mesh_corner(mesh, triangle, 1)) &&
            vec3_is_finite(mesh_corner(mesh, triangle, 2)));
}

RaylaneStatus rl_mesh_copy(const RaylaneMesh *source, const RaylaneWarnings *warnings, Mesh **mesh,
                           RaylaneError *error);
RaylaneStatus rl_mesh_move(const RaylaneMovedVertices *moved, const RaylaneWarnings *warnings, Mesh *mesh,
                           RaylaneError *error);
Bounds rl_mesh_bounds(const Mesh *mesh, const RaylaneTransform *transform);
double rl_mesh_area(const Mesh *mesh, const RaylaneTransform *transform);
