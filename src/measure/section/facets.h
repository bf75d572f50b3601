/* What is done to triangles a vector at a time. */
#pragma once

#include "measure/section/body.h"

/* Parallel planes, in order of offset. Plane k has (offset - first_offset) * rungs_per_unit within `unevenness` of k.
 */
typedef struct Ladder {
    const Cutter *rungs;
    uint32_t count;
    double rungs_per_unit, unevenness;
} Ladder;

/* A triangle, or a curved body. */
typedef struct Item {
    uint32_t body, facet;
} Item;

/* The rungs from `first` up to `end` include all that cut the item. */
typedef struct Span {
    Item item;
    uint32_t first, end;
} Span;

/* Some consecutive triangles of one body. */
typedef struct Facets {
    const Form *form;
    Gauge gauge;
    uint32_t body, first, end;
} Facets;

/* Triangles that are not finite are passed over. Those that return a count write at most one result for each. */
typedef struct FacetKernels {
    Interval (*measure)(const Facets *facets);
    size_t (*find_spans)(const Facets *facets, const Ladder *ladder, Span *spans);
    /* The items are of one body, and have spans. */
    size_t (*cut)(const Body *body, const Cutter *cutter, const Item *items, size_t count, Segment *segments);
} FacetKernels;
