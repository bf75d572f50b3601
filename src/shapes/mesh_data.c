/* Copying, checking and measuring a mesh. */
#include "base/error.h"
#include "base/memory.h"
#include "base/strided.h"
#include "shapes/mesh.h"

#include <stdlib.h>

static void measure_finite_vertices(Mesh *mesh)
{
    mesh->bounds = bounds_empty();
    mesh->all_finite = true;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        if (vec3_is_finite(mesh->vertices[i]))
            mesh->bounds = bounds_with(mesh->bounds, mesh->vertices[i]);
        else
            mesh->all_finite = false;
    }
}

/* 0 x is 0 unless x is infinite or NaN, and only then are the vertices looked at again. */
static inline __attribute__((always_inline)) void copy_vertices_of(const RaylaneArray *vertices,
                                                                   RaylanePrecision precision, Mesh *mesh)
{
    const Strided from = strided(vertices, precision_size(precision), 3);
    Bounds bounds = bounds_empty();
    double zero = 0;
    bool fits_float32 = true;
    for (size_t i = 0, count = mesh->vertex_count; i < count; i++) {
        const Vec3 vertex = mesh->vertices[i] = strided_vec3(from, i, precision);
        zero += 0 * (vertex.x + vertex.y + vertex.z);
        bounds = bounds_with(bounds, vertex);
        if (precision != RAYLANE_FLOAT32 && fits_float32)
            fits_float32 = (float)vertex.x == vertex.x && (float)vertex.y == vertex.y && (float)vertex.z == vertex.z;
    }
    mesh->bounds = bounds;
    mesh->all_finite = true;
    mesh->fits_float32 = fits_float32;
    if (zero != 0)
        measure_finite_vertices(mesh);
}

static void copy_vertices(const RaylaneArray *vertices, RaylanePrecision precision, Mesh *mesh)
{
    if (precision == RAYLANE_FLOAT32)
        copy_vertices_of(vertices, RAYLANE_FLOAT32, mesh);
    else
        copy_vertices_of(vertices, RAYLANE_FLOAT64, mesh);
}

static RaylaneStatus copy_indices(const RaylaneMesh *source, uint32_t *indices, RaylaneError *error)
{
    const size_t count = 3 * source->triangle_count;
    uint32_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        indices[i] = source->triangles ? source->triangles[i] : (uint32_t)i;
        highest = indices[i] > highest ? indices[i] : highest;
    }
    for (size_t i = 0; highest >= source->vertex_count && i < count; i++)
        if (indices[i] >= source->vertex_count)
            return rl_bad_input(error, "triangle %zu uses vertex %u, but the mesh has only %zu vertices", i / 3,
                                indices[i], source->vertex_count);
    return RAYLANE_OK;
}

static void warn_of_non_finite(const Mesh *mesh, const RaylaneWarnings *warnings)
{
    size_t count = 0, first = 0;
    for (size_t i = mesh->triangle_count; !mesh->all_finite && i-- > 0;) {
        if (!mesh_triangle_is_finite(mesh, i)) {
            count++;
            first = i;
        }
    }
    if (count == 1)
        rl_warn(warnings, "triangle %zu has a vertex that is not finite and is left out", first);
    else if (count)
        rl_warn(warnings, "%zu triangles, from triangle %zu on, have a vertex that is not finite and are left out",
                count, first);
}

static RaylaneStatus check_vertices(const RaylaneArray *vertices, size_t count, RaylanePrecision precision,
                                    RaylaneError *error)
{
    if ((count && !vertices->data) || (unsigned)precision > RAYLANE_FLOAT32)
        return rl_bad_input(error, "a mesh needs vertices, in float32 or float64");
    return RAYLANE_OK;
}

RaylaneStatus rl_mesh_copy(const RaylaneMesh *source, const RaylaneWarnings *warnings, Mesh **mesh, RaylaneError *error)
{
    if (source->triangle_count > MESH_MAX_TRIANGLES || source->vertex_count > 3 * MESH_MAX_TRIANGLES)
        return rl_bad_input(error, "a mesh may have at most %zu triangles and three times as many vertices",
                            MESH_MAX_TRIANGLES);
    RL_TRY(check_vertices(&source->vertices, source->vertex_count, source->precision, error));
    Mesh *copy = rl_allocate(1, mesh_bytes(source->vertex_count, source->triangle_count));
    if (!copy)
        return rl_no_memory(error);
    uint32_t *indices = (uint32_t *)(copy->vertices + source->vertex_count);
    memset(copy, 0, sizeof *copy);
    copy->vertex_count = source->vertex_count;
    copy->triangle_count = source->triangle_count;
    copy->triangles = (const uint32_t(*)[3])indices;
    const RaylaneStatus status = copy_indices(source, indices, error);
    if (status != RAYLANE_OK) {
        free(copy);
        return status;
    }
    copy_vertices(&source->vertices, source->precision, copy);
    warn_of_non_finite(copy, warnings);
    *mesh = copy;
    return RAYLANE_OK;
}

RaylaneStatus rl_mesh_move(const RaylaneMovedVertices *moved, const RaylaneWarnings *warnings, Mesh *mesh,
                           RaylaneError *error)
{
    RL_TRY(check_vertices(&moved->vertices, moved->vertex_count, moved->precision, error));
    if (moved->vertex_count != mesh->vertex_count)
        return rl_bad_input(error, "the mesh has %zu vertices, not %zu", mesh->vertex_count, moved->vertex_count);
    copy_vertices(&moved->vertices, moved->precision, mesh);
    warn_of_non_finite(mesh, warnings);
    return RAYLANE_OK;
}

Bounds rl_mesh_bounds(const Mesh *mesh, const RaylaneTransform *transform)
{
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < mesh->triangle_count; i++)
        if (mesh_triangle_is_finite(mesh, i))
            for (int corner = 0; corner < 3; corner++)
                bounds = bounds_with(bounds, rl_transform_point(transform, mesh_corner(mesh, i, corner)));
    return bounds;
}

double rl_mesh_area(const Mesh *mesh, const RaylaneTransform *transform)
{
    double twice = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const Vec3 first = mesh_corner(mesh, i, 0);
        if (mesh_triangle_is_finite(mesh, i))
            twice += transform_area(transform, vec3_sub(mesh_corner(mesh, i, 1), first),
                                    vec3_sub(mesh_corner(mesh, i, 2), first));
    }
    return twice / 2;
}
