/* A model of many parts, as a scene graph describes it: meshes, the places where they stand, cameras and lights. */
#pragma once

#include "base/list.h"
#include "base/transform.h"

#include <raylane/camera.h>
#include <raylane/model.h>

typedef struct Part {
    size_t mesh;
    RaylaneTransform world_from_mesh;
} Part;

typedef struct Assembly {
    RaylaneModel palette;      /* only materials and bitmaps, which every mesh's `triangle_materials` refer to */
    LIST(RaylaneModel) meshes; /* each has `triangle_materials`, and any attribute has a value for each vertex */
    LIST(Part) parts;
    LIST(RaylaneCamera) cameras;
    LIST(RaylaneSun) suns;
    LIST(RaylanePointLight) point_lights;
    LIST(RaylaneSpotLight) spot_lights;
} Assembly;

/* Releases everything and leaves it empty. */
void rl_assembly_free(Assembly *assembly);

/* Makes one mesh of `count` parts, at least one. On failure `joined` is left empty. */
RaylaneStatus rl_join_parts(const RaylaneModel *meshes, const Part *parts, size_t count, RaylaneModel *joined,
                            RaylaneError *error);

/* Makes one model of all the parts, and moves the palette to it. */
RaylaneStatus rl_assembly_flatten(Assembly *assembly, RaylaneModel *model, RaylaneError *error);

/* A transform, with what it does to normals. */
typedef struct Motion {
    RaylaneTransform points, normals;
    bool mirrors;
} Motion;

Motion rl_motion(const RaylaneTransform *transform);

/* Moves a vertex with its normal and tangent, in a mesh that has one of those for each vertex or none. */
void rl_move_vertex(RaylaneModel *mesh, size_t vertex, const Motion *motion);

/* Keeps a triangle's front on the outside after a mirroring. */
static inline void reverse_corners(uint32_t corners[3])
{
    const uint32_t second = corners[1];
    corners[1] = corners[2];
    corners[2] = second;
}
