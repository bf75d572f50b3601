/* What the files of the glTF reader share. Everything is read on first use, so what the scene leaves out costs nothing
 * and cannot fail it. */
#pragma once

#include "io/assembly.h"
#include "io/gltf/json.h"
#include "io/text.h"

/* An element of "images", or a picture made from them. */
typedef struct GltfImage {
    bool is_wanted;
    Input encoded;
    bool owns_encoded;
    RaylaneBitmap bitmap; /* no pixels if it could not be read */
    char *complaint;      /* from the decoder */
    uint32_t ids[2];      /* in the palette, as sRGB and as linear; 0 for none */
} GltfImage;

typedef struct SpecularGlossiness {
    double diffuse[3], specular[3], glossiness;
} SpecularGlossiness;

/* Until the images are decoded, a map's `bitmap` counts from 1 in the reader's `images`. */
typedef struct GltfMaterial {
    const char *name;
    RaylaneMaterial material;
    bool is_unlit;
    bool is_specular; /* given by `specular`, with its texture as the roughness map */
    SpecularGlossiness specular;
} GltfMaterial;

typedef struct GltfNode {
    RaylaneTransform world_from_node;
    size_t parent;
    bool has_parent, is_located, is_shown;
} GltfNode;

#define NO_MESH SIZE_MAX

typedef struct GltfMesh {
    bool is_read;
    size_t id; /* in the assembly; NO_MESH if it has no triangles */
} GltfMesh;

typedef struct Gltf {
    JsonReader json;
    const RaylaneModelOptions *options;
    Assembly *assembly;
    Text binary_chunk;
    size_t bytes_read;
    double bytes_unpacked;

    /* One for each element of the file's array. */
    Input *buffers;
    char **unpacked_views;
    GltfNode *nodes;
    GltfMesh *meshes;
    int32_t *material_ids; /* 1 more than its place in `materials`; two for each, and for the default material */

    LIST(GltfImage) images;
    LIST(GltfMaterial) materials;
    LIST(uint32_t) renumbering; /* all zero between primitives */
    size_t points_and_lines, cut_primitives, unusable_textures;
} Gltf;

/* buffers.c */

/* Counts `count * size` bytes that are about to be made, and fails if that is out of all proportion to the file. */
RaylaneStatus rl_gltf_spend(Gltf *gltf, const json_t *where, size_t count, size_t size);

/* Reads a data URI or a file. The message gives no place. */
RaylaneStatus rl_gltf_open_uri(Gltf *gltf, const char *uri, Input *input, RaylaneError *error);

/* The bytes of the buffer view that `owner` names. `stride` may be null, and gets 0 if the view has none. */
RaylaneStatus rl_gltf_view(Gltf *gltf, const json_t *owner, Text *bytes, size_t *stride);

/* nodes.c: fills the assembly's meshes, parts, cameras and lights. */
RaylaneStatus rl_gltf_read_scene(Gltf *gltf);

/* mesh.c: sets `id` to the place in the assembly of the node's mesh, as the node poses it, or to NO_MESH. A skinned
 * mesh is in the world's space already. */
RaylaneStatus rl_gltf_mesh(Gltf *gltf, const json_t *node, size_t *id, bool *is_skinned);

/* cameras_lights.c */
RaylaneStatus rl_gltf_add_camera(Gltf *gltf, const json_t *node, const RaylaneTransform *world_from_node);
RaylaneStatus rl_gltf_add_light(Gltf *gltf, const json_t *node, const RaylaneTransform *world_from_node);

/* Moves each camera's target along its axis, to the depth of the middle of the parts. */
RaylaneStatus rl_gltf_aim_cameras(Gltf *gltf);

/* materials.c: sets `id` to the place in the palette that the primitive's material will have. */
RaylaneStatus rl_gltf_material(Gltf *gltf, const json_t *primitive, int32_t *id);

/* palette.c: decodes the images that the materials want, and fills the assembly's palette. */
RaylaneStatus rl_gltf_make_palette(Gltf *gltf, unsigned threads);

/* specular.c: turns a specular-glossiness material into a metallic-roughness one. Where that takes new pictures, they
 * go to `color` and `finish`, in place of the colour map and of the metallic and roughness maps. */
RaylaneStatus rl_gltf_convert_specular(const GltfImage *images, GltfMaterial *given, RaylaneBitmap *color,
                                       RaylaneBitmap *finish, RaylaneError *error);

static inline double unit_clamp(double value)
{
    return lesser(greater(value, 0), 1);
}
