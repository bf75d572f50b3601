/* A shape as the queries that have no ray see it: closest point, inside, sweep and section. */
#pragma once

#include "base/vec3.h"

#include <stddef.h>
#include <stdint.h>

typedef enum FormKind {
    FORM_FACETS,     /* triangles, anticlockwise seen from the front */
    FORM_ROUND,      /* a ball or a disc */
    FORM_HALF_SPACE, /* what lies behind a plane */
    FORM_FIELD       /* known only through the shape's `find_distances` and `search` */
} FormKind;

/* In the shape's own space. It may point into itself, so it is not to be copied. */
typedef struct Form {
    FormKind kind;
    bool is_sheet; /* it is flat, and has no inside */

    /* Facets. A mesh's vertices need not be finite. */
    const Vec3 *vertices;
    const uint32_t (*triangles)[3]; /* null for a fan around the first vertex */
    size_t vertex_count, triangle_count;
    Vec3 corners[8];

    /* A ball, a disc that faces along `normal`, or the points with normal . (P - center) <= offset. */
    Vec3 center;
    Vec3 normal; /* not unit */
    double radius, offset;
} Form;

static inline uint32_t facet_vertex(const Form *form, size_t facet, int corner)
{
    return form->triangles ? form->triangles[facet][corner] : corner ? (uint32_t)facet + corner : 0;
}
