/* What the parts of the reader for FBX, COLLADA and 3MF share. Only for a build that found assimp's headers. */
#pragma once

#include "io/model_textures.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>

/* The functions that we call, found when the library is opened. */
typedef struct Assimp {
    __typeof__(aiImportFileFromMemory) *import;
    __typeof__(aiGetErrorString) *last_error;
    __typeof__(aiGetMaterialFloatArray) *material_floats;
    __typeof__(aiGetMaterialIntegerArray) *material_integers;
    __typeof__(aiGetMaterialString) *material_string;
} Assimp;

/* The triangles of one mesh at one node. */
typedef struct AssimpPart {
    unsigned material; /* among the scene's */
    size_t first_triangle, end;
} AssimpPart;

/* What follows holds no pointers, so that it can pass between processes. */
typedef struct AssimpMap {
    bool present;
    size_t name;    /* where it starts in `names` */
    size_t picture; /* counted from 1 among the embedded ones; 0 for a linked one */
    RaylaneMap map;
} AssimpMap;

typedef struct AssimpMaterial {
    bool made_up; /* by assimp, for faces that have none */
    size_t name;
    Phong phong;
    AssimpMap maps[RAYLANE_MAP_USES];
} AssimpMaterial;

typedef struct AssimpPicture {
    size_t start, size; /* in `picture_bytes` */
} AssimpPicture;

typedef struct AssimpReader {
    ModelDraft *draft;
    const Assimp *assimp;
    const struct aiScene *scene; /* only in the child process */
    bool is_3mf;                 /* whose colours are sRGB */
    RaylaneStatus status;        /* of the child's work */
    LIST(AssimpPart) parts;
    LIST(AssimpMaterial) materials;
    LIST(AssimpPicture) pictures;
    LIST(char) names, picture_bytes;
} AssimpReader;

/* Adds the meshes of every node, depth first, each where its node puts it, and lists them in `parts`. */
RaylaneStatus rl_add_assimp_nodes(AssimpReader *reader);

/* Copies the scene's materials and embedded pictures into the reader's lists. */
RaylaneStatus rl_list_assimp_materials(AssimpReader *reader);

/* Gives the parts their materials, from those lists alone. */
RaylaneStatus rl_paint_assimp_parts(const AssimpReader *reader);

static inline RaylaneTransform transform_of_node(const struct aiNode *node)
{
    const struct aiMatrix4x4 m = node->mTransformation;
    return (RaylaneTransform){{{m.a1, m.a2, m.a3, m.a4}, {m.b1, m.b2, m.b3, m.b4}, {m.c1, m.c2, m.c3, m.c4}}};
}
