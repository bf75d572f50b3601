/* The normals, colours and texture coordinates of a model while it is being read. */
#pragma once

#include "base/list.h"
#include "io/triangulate.h"

#include <raylane/model.h>

#include <float.h>
#include <math.h>

typedef struct ModelDraft ModelDraft;

typedef struct DraftAttribute {
    LIST(float) values;
    LIST(Triangle) corners; /* it may stop short of the last triangles, and may name values that never come */
    bool by_vertex;         /* there is a value for each vertex, and no `corners` */
} DraftAttribute;

/* The triangles from one `s` statement to the next. Group 0 is flat. */
typedef struct SmoothingRun {
    int64_t group;
    size_t first_triangle, end;
} SmoothingRun;

/* What is not finite as a float counts as 0. */
static inline float attribute_number(double value)
{
    return fabs(value) <= FLT_MAX ? (float)value : 0;
}

/* How many values the attribute has so far. */
size_t rl_draft_value_count(const ModelDraft *draft, RaylaneAttributeUse use);

/* Appends one value, of the attribute's width. */
RaylaneStatus rl_draft_add_value(ModelDraft *draft, RaylaneAttributeUse use, const double *value);

/* Gives the latest face, whose triangles start at `first_triangle`, the index of a value for each of its corners. */
RaylaneStatus rl_draft_set_corners(ModelDraft *draft, RaylaneAttributeUse use, size_t first_triangle,
                                   const uint32_t *indices);

/* Makes the colours linear. They run from 0 to `white`, or to 255 if some are well above a `white` of 1; those are then
 * sRGB in any case. A NaN marks a vertex that has no colour. */
void rl_draft_decode_colors(ModelDraft *draft, float white, bool srgb);

/* Gives smooth normals to those triangles of the smoothing runs that have none. In model_smoothing.c. */
RaylaneStatus rl_draft_smooth(ModelDraft *draft);

/* Once the faces are split, this gives every attribute sound corners for every triangle, or empties it. */
RaylaneStatus rl_draft_complete_attributes(ModelDraft *draft);

/* Lengthens `corners` to `count` triangles, with ones that lack the attribute. Returns false if there is no memory. */
bool rl_pad_corners(DraftAttribute *attribute, size_t count);
