#include "io/assembly.h"

#include "io/model_draft.h"

#include <stdlib.h>

/* Flattening copies a mesh for each place where it stands, so a small file could otherwise fill any memory. */
enum { MAX_REPEATED_TRIANGLES = 20000000 };

void rl_assembly_free(Assembly *assembly)
{
    raylane_model_free(&assembly->palette);
    for (size_t i = 0; i < assembly->meshes.count; i++)
        raylane_model_free(&assembly->meshes.items[i]);
    free(assembly->meshes.items);
    free(assembly->parts.items);
    free(assembly->cameras.items);
    free(assembly->suns.items);
    free(assembly->point_lights.items);
    free(assembly->spot_lights.items);
    *assembly = (Assembly){0};
}

/* The cofactors are the inverse transpose but for a factor, and they exist for a transform that flattens too. */
Motion rl_motion(const RaylaneTransform *transform)
{
    Motion motion = {.points = *transform};
    Vec3 cofactors[3];
    for (int row = 0; row < 3; row++)
        cofactors[row] = vec3_cross(transform_row(transform, (row + 1) % 3), transform_row(transform, (row + 2) % 3));
    motion.mirrors = vec3_dot(transform_row(transform, 0), cofactors[0]) < 0;
    for (int row = 0; row < 3; row++)
        vec3_store(motion.normals.rows[row], vec3_scale(cofactors[row], motion.mirrors ? -1 : 1));
    return motion;
}

static void turn_direction(float *direction, const RaylaneTransform *transform)
{
    const Vec3 turned = rl_transform_vector(transform, vec3(direction[0], direction[1], direction[2]));
    const Vec3 unit = vec3_reach(turned) > 0 ? vec3_unit(turned) : turned;
    for (int axis = 0; axis < 3; axis++)
        direction[axis] = (float)unit.at[axis];
}

void rl_move_vertex(RaylaneModel *mesh, size_t vertex, const Motion *motion)
{
    double *position = mesh->vertices + 3 * vertex;
    vec3_store(position, rl_transform_point(&motion->points, vec3_load(position)));
    float *normals = (float *)mesh->attributes[RAYLANE_ATTRIBUTE_NORMAL].values;
    float *tangents = (float *)mesh->attributes[RAYLANE_ATTRIBUTE_TANGENT].values;
    if (normals)
        turn_direction(normals + 3 * vertex, &motion->normals);
    if (tangents) {
        turn_direction(tangents + 4 * vertex, &motion->points);
        tangents[4 * vertex + 3] *= motion->mirrors ? -1 : 1;
    }
}

/* An attribute that some triangles lack needs corners of its own, to say which. */
static bool allocate_attribute(const RaylaneModel *meshes, const Part *parts, size_t count, RaylaneAttributeUse use,
                               RaylaneModel *joined)
{
    bool somewhere = false, everywhere = true;
    for (size_t i = 0; i < count; i++) {
        const RaylaneModel *mesh = &meshes[parts[i].mesh];
        somewhere |= mesh->attributes[use].values != NULL;
        everywhere &= mesh->attributes[use].corners == mesh->triangles;
    }
    if (!somewhere)
        return true;
    RaylaneAttribute *attribute = &joined->attributes[use];
    attribute->count = joined->vertex_count;
    attribute->values = calloc(joined->vertex_count, raylane_attribute_width(use) * sizeof(float));
    attribute->corners = everywhere ? joined->triangles : calloc(joined->triangle_count, sizeof(Triangle));
    return attribute->values && attribute->corners;
}

static RaylaneStatus allocate_joined(const RaylaneModel *meshes, const Part *parts, size_t count, RaylaneModel *joined,
                                     RaylaneError *error)
{
    for (size_t i = 0; i < count; i++) {
        joined->vertex_count += meshes[parts[i].mesh].vertex_count;
        joined->triangle_count += meshes[parts[i].mesh].triangle_count;
    }
    if (!joined->triangle_count || joined->vertex_count > MAX_MODEL_ITEMS || joined->triangle_count > MAX_MODEL_ITEMS)
        return rl_bad_input(error, "a mesh must have from 1 to %s triangles and vertices",
                            rl_grouped(MAX_MODEL_ITEMS).text);
    joined->vertices = calloc(joined->vertex_count, 3 * sizeof(double));
    joined->triangles = calloc(joined->triangle_count, 3 * sizeof(uint32_t));
    joined->triangle_materials = calloc(joined->triangle_count, sizeof(int32_t));
    if (!joined->vertices || !joined->triangles || !joined->triangle_materials)
        return rl_no_memory(error);
    for (RaylaneAttributeUse use = 0; use < RAYLANE_ATTRIBUTE_USES; use++)
        if (!allocate_attribute(meshes, parts, count, use, joined))
            return rl_no_memory(error);
    return RAYLANE_OK;
}

static void copy_vertices(const RaylaneModel *mesh, const Motion *motion, size_t first, RaylaneModel *joined)
{
    memcpy(joined->vertices + 3 * first, mesh->vertices, mesh->vertex_count * sizeof(Vec3));
    for (RaylaneAttributeUse use = 0; use < RAYLANE_ATTRIBUTE_USES; use++) {
        const size_t width = raylane_attribute_width(use);
        if (mesh->attributes[use].values && joined->attributes[use].values)
            memcpy((float *)joined->attributes[use].values + width * first, mesh->attributes[use].values,
                   mesh->vertex_count * width * sizeof(float));
    }
    for (size_t i = 0; i < mesh->vertex_count; i++)
        rl_move_vertex(joined, first + i, motion);
}

/* `from` may be null, for an attribute that the triangles lack. */
static void copy_corners(const uint32_t *from, size_t triangle_count, size_t first_vertex, bool mirrors, uint32_t *to)
{
    for (size_t i = 0; i < 3 * triangle_count; i += 3) {
        const bool is_absent = !from || from[i] == RAYLANE_NO_CORNER;
        for (size_t k = i; k < i + 3; k++)
            to[k] = is_absent ? RAYLANE_NO_CORNER : from[k] + (uint32_t)first_vertex;
        if (mirrors)
            reverse_corners(to + i);
    }
}

static void copy_triangles(const RaylaneModel *mesh, bool mirrors, size_t first_vertex, size_t first,
                           RaylaneModel *joined)
{
    const size_t count = mesh->triangle_count;
    copy_corners(mesh->triangles, count, first_vertex, mirrors, joined->triangles + 3 * first);
    memcpy(joined->triangle_materials + first, mesh->triangle_materials, count * sizeof(int32_t));
    for (RaylaneAttributeUse use = 0; use < RAYLANE_ATTRIBUTE_USES; use++) {
        uint32_t *corners = (uint32_t *)joined->attributes[use].corners;
        if (corners && corners != joined->triangles)
            copy_corners(mesh->attributes[use].corners, count, first_vertex, mirrors, corners + 3 * first);
    }
}

RaylaneStatus rl_join_parts(const RaylaneModel *meshes, const Part *parts, size_t count, RaylaneModel *joined,
                            RaylaneError *error)
{
    *joined = (RaylaneModel){0};
    const RaylaneStatus status = allocate_joined(meshes, parts, count, joined, error);
    if (status != RAYLANE_OK) {
        raylane_model_free(joined);
        return status;
    }
    size_t first_vertex = 0, first_triangle = 0;
    for (size_t i = 0; i < count; i++) {
        const RaylaneModel *mesh = &meshes[parts[i].mesh];
        const Motion motion = rl_motion(&parts[i].world_from_mesh);
        copy_vertices(mesh, &motion, first_vertex, joined);
        copy_triangles(mesh, motion.mirrors, first_vertex, first_triangle, joined);
        first_vertex += mesh->vertex_count;
        first_triangle += mesh->triangle_count;
    }
    return RAYLANE_OK;
}

RaylaneStatus rl_assembly_flatten(Assembly *assembly, RaylaneModel *model, RaylaneError *error)
{
    uint64_t stored = 0, placed = 0;
    for (size_t i = 0; i < assembly->meshes.count; i++)
        stored += assembly->meshes.items[i].triangle_count;
    for (size_t i = 0; i < assembly->parts.count; i++)
        placed += assembly->meshes.items[assembly->parts.items[i].mesh].triangle_count;
    if (placed > stored + MAX_REPEATED_TRIANGLES)
        return rl_bad_input(error,
                            "as one mesh, its repeated parts would add %s triangles, and the most is %s; open the file "
                            "by itself to keep them as instances",
                            rl_grouped(placed - stored).text, rl_grouped(MAX_REPEATED_TRIANGLES).text);
    RL_TRY(rl_join_parts(assembly->meshes.items, assembly->parts.items, assembly->parts.count, model, error));
    model->materials = assembly->palette.materials;
    model->material_count = assembly->palette.material_count;
    model->bitmaps = assembly->palette.bitmaps;
    model->bitmap_count = assembly->palette.bitmap_count;
    model->up = assembly->palette.up;
    assembly->palette = (RaylaneModel){0};
    return RAYLANE_OK;
}
