/* A model while it is being read: what every format's reader fills in. */
#pragma once

#include "base/list.h"
#include "base/vec3.h"
#include "io/model_attributes.h"
#include "io/phong.h"
#include "io/text.h"
#include "io/triangulate.h"

#include <raylane/model.h>

/* A face of four or more corners. It is stored as a fan until all vertices are known, as they may come after it. */
typedef struct DraftPolygon {
    uint32_t first_triangle;
    uint32_t corner_count;
} DraftPolygon;

struct ModelDraft {
    const Input *input;
    const RaylaneModelOptions *options; /* never null */
    const RaylaneWarnings *warnings;
    RaylaneError *error;

    LIST(Vec3) vertices;
    LIST(Triangle) triangles;
    LIST(uint32_t) corners; /* of the face being read */
    LIST(DraftPolygon) polygons;
    size_t short_faces; /* those with fewer than three corners */
    LIST(RaylaneModelMaterial) materials;
    int32_t *triangle_materials;
    LIST(RaylaneBitmap) bitmaps;
    DraftAttribute attributes[RAYLANE_ATTRIBUTE_USES];
    LIST(SmoothingRun) smoothing; /* in order; their ends are set later */
    RaylaneAxis up;               /* starts as what is usual for the format; a reader that knows better sets it */
};

/* The most vertices, and the most triangles, in a model. Primitive ids are int32_t. */
enum { MAX_MODEL_ITEMS = INT32_MAX };

/* Makes room for that many more, for a reader that knows it is about to fill it. */
RaylaneStatus rl_draft_reserve(ModelDraft *draft, size_t vertex_count, size_t triangle_count);

/* Turns `corners` into triangles, and empties it. */
RaylaneStatus rl_draft_end_face(ModelDraft *draft);

/* Appends a material, with a copy of `name`, and sets `index`. */
RaylaneStatus rl_draft_add_phong(ModelDraft *draft, const Phong *phong, const char *name, int32_t *index);

/* Gives a material to the triangles from `first` up to `end`. No triangle may be added after this. */
RaylaneStatus rl_draft_paint(ModelDraft *draft, int32_t material, size_t first, size_t end);

/* Fails if `count` is more than MAX_MODEL_ITEMS. */
RaylaneStatus rl_draft_check_count(const ModelDraft *draft, uint64_t count, const char *items);

/* If `status`, the reader's, is RAYLANE_OK, this moves the finished arrays to `model`. It releases the rest. */
RaylaneStatus rl_draft_finish(ModelDraft *draft, RaylaneStatus status, RaylaneModel *model);

/* The readers, each in the file of its format. They check that every corner is one of the vertices. */
RaylaneStatus rl_read_obj(ModelDraft *draft);
RaylaneStatus rl_read_ply(ModelDraft *draft);
RaylaneStatus rl_read_stl(ModelDraft *draft);
RaylaneStatus rl_read_with_assimp(ModelDraft *draft); /* .fbx, .dae and .3mf */
