/* One call of raylane_slice, and its steps. */
#pragma once

#include "measure/section/facets.h"

#include <stdatomic.h>

typedef struct Slicer {
    Pool *pool;
    unsigned threads;
    const FacetKernels *kernels;
    double tolerance;
    Bodies bodies;
    size_t count;
    Cutter *cutters;           /* parallel ones together, in order of offset */
    Outline *outlines;         /* one for each cutter */
    atomic_size_t point_count; /* an estimate, of all that is cut so far */
} Slicer;

/* Threads take the bodies' items this many at a time. */
enum { CHUNK_ITEMS = 1 << 13 };

/* Gets a chunk's part of one body, with a gauge for `direction`. */
typedef bool BodyVisitor(void *context, const Body *body, const Facets *facets);

bool rl_visit_chunk(const Slicer *slicer, size_t chunk, Vec3 direction, BodyVisitor *visit, void *context);

/* Sets the count and the planes of `sections`. */
RaylaneStatus rl_plan_layers(const Slicer *slicer, const RaylaneSlice *slice, RaylaneSections *sections,
                             RaylaneError *error);

/* Finds the outlines of `count` parallel cutters from `first` on, in one pass over the bodies. Past the limit on points
 * it fails as if for memory. `progress` may be null. */
PoolResult rl_sweep_planes(Slicer *slicer, size_t first, size_t count, const RaylaneProgress *progress);

/* Finds one outline from the items that may be cut, which are in order of body. */
bool rl_cut_items(const Slicer *slicer, const Cutter *cutter, const Item *items, size_t count, Outline *outline);

/* Fills in the rest of `sections`, and frees the outlines as it goes. */
RaylaneStatus rl_gather_sections(const Slicer *slicer, RaylaneSections *sections, RaylaneError *error);
