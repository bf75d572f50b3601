/* Reading triangle meshes, and their materials, from model files. Part of libraylane-io; docs/formats.md has the
 * details. */
#ifndef RAYLANE_MODEL_H
#define RAYLANE_MODEL_H

#include "look.h"
#include "scene.h"

typedef enum RaylaneAxis { RAYLANE_AXIS_X, RAYLANE_AXIS_Y, RAYLANE_AXIS_Z } RaylaneAxis;

/* Colours are linear. */
typedef struct RaylaneModelMaterial {
    char *name;
    double diffuse[3];        /* Kd; 0.8 if not given */
    double specular[3];       /* Ks */
    double emission[3];       /* Ke */
    double opacity;           /* d, or else 1 - Tr */
    int illumination;         /* illum; 3 and 5 are mirrors */
    RaylaneMaterial material; /* as it is rendered; a map's bitmap counts from 1 in the model's `bitmaps` */
} RaylaneModelMaterial;

typedef struct RaylaneModel {
    double *vertices; /* x, y, z for each; they may be non-finite */
    size_t vertex_count;
    uint32_t *triangles; /* three vertex indices each, in face order; a face with n corners gives n - 2 */
    size_t triangle_count;
    RaylaneModelMaterial *materials; /* those that the model both uses and defines */
    size_t material_count;
    int32_t *triangle_materials; /* an index or -1 for each triangle; null if there are no materials */
    RaylaneAxis up;              /* what is usual for the format: y for OBJ, z for PLY and STL */
    RaylaneAttribute attributes[RAYLANE_ATTRIBUTE_USES]; /* their `corners` may be `triangles`, or each other's */
    RaylaneBitmap *bitmaps;
    size_t bitmap_count;
} RaylaneModel;

/* `report` gets the path of each file as it is read. May be null. */
typedef struct RaylaneFileLog {
    void (*report)(void *user, const char *path);
    void *user;
} RaylaneFileLog;

typedef struct RaylaneModelOptions {
    RaylaneWarnings warnings;
    bool geometry_only; /* skips attributes and bitmaps, for a caller that draws no picture */
    /* Where a model's materials, textures and buffers may lie. Null means under its folder's parent, so that a
     * stranger's model cannot pull a private file into a picture. */
    const char *root;
    RaylaneFileLog files;
} RaylaneModelOptions;

/* Whether the path's extension, in any case, names a format that raylane_model_load reads. */
RAYLANE_API bool raylane_is_model_path(const char *path);

/* A file with no triangles is an error. On failure `model` is left empty. `options` may be null. */
RAYLANE_API RaylaneStatus raylane_model_load(const char *path, const RaylaneModelOptions *options, RaylaneModel *model,
                                             RaylaneError *error);

/* Releases the model's arrays and leaves it empty. */
RAYLANE_API void raylane_model_free(RaylaneModel *model);

/* A view of the model for raylane_add_mesh. */
RAYLANE_API RaylaneMesh raylane_model_mesh(const RaylaneModel *model);

#endif
