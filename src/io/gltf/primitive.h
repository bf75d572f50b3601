/* One primitive of a mesh, while it is being read. */
#pragma once

#include "io/gltf/accessor.h"
#include "io/gltf/draco.h"

/* How a node deforms its mesh. */
typedef struct Pose {
    const json_t *weights;         /* of the morph targets; may be null */
    LIST(RaylaneTransform) joints; /* from the mesh to the world, by each; none without a skin */
} Pose;

typedef struct Primitive {
    Gltf *gltf;
    const json_t *json;
    const json_t *draco_ids; /* of its attributes */
    DracoMesh *draco;
    size_t given_vertices;
    LIST(uint32_t) sources; /* for each vertex of `mesh`, its place in the accessors */
    RaylaneModel mesh;
} Primitive;

/* Leaves `mesh` empty if the primitive has no triangles. */
RaylaneStatus rl_gltf_read_primitive(Gltf *gltf, const json_t *json, const Pose *pose, RaylaneModel *mesh);

/* Opens an attribute, if it is there, of a morph target or, with a null `target`, of the primitive itself. */
RaylaneStatus rl_primitive_attribute(Primitive *primitive, const json_t *target, const char *name, unsigned narrowest,
                                     unsigned widest, Accessor *accessor);

/* skin.c */
RaylaneStatus rl_gltf_read_joints(Gltf *gltf, const json_t *skin, Pose *pose);
RaylaneStatus rl_primitive_skin(Primitive *primitive, const Pose *pose);
