/* What a PLY file says of its surface's looks. */
#pragma once

#include "io/model_draft.h"
#include "io/ply_header.h"

/* The values of one record. */
typedef struct PlyRecord {
    double values[PLY_UNUSED + 1];
    LIST(double) texcoords;
    LIST(uint32_t) indices; /* room to work in */
    LIST(int32_t) textures; /* the `texnumber` of each triangle so far */
} PlyRecord;

/* For a vertex, or for a face whose triangles start at `first_triangle`. */
RaylaneStatus rl_add_ply_vertex_attributes(ModelDraft *draft, const PlyElement *element, const PlyRecord *record);
RaylaneStatus rl_add_ply_face_attributes(ModelDraft *draft, const PlyElement *element, PlyRecord *record,
                                         size_t first_triangle);

/* After the last record: makes the colours linear and loads the textures. */
RaylaneStatus rl_finish_ply_attributes(ModelDraft *draft, const PlyHeader *header, const PlyRecord *record);
