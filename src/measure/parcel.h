/* A share of a caller's points or sweeps, and the kernels that answer it. */
#pragma once

#include "measure/annex.h"

#include <raylane/measure.h>

typedef struct Overlap {
    uint32_t sphere; /* within its parcel */
    int32_t object;
} Overlap;

typedef LIST(Overlap) OverlapList;

typedef struct Parcel {
    const RaylaneScene *scene;
    size_t first;
    uint32_t count;

    const RaylanePoints *points;
    const RaylaneNearest *nearest;
    OverlapList *overlaps; /* in any order */

    const RaylaneSweep *sweep;
    const RaylaneHits *hits;

    size_t invalid, stalled;
} Parcel;

/* Returns false if there is no memory. */
typedef bool ParcelKernel(Parcel *parcel);

typedef struct MeasureKernels {
    ParcelKernel *find_nearest, *find_overlaps, *sweep;
    AnnexMaker *make_drums;
} MeasureKernels;

static inline bool wants_closest(const RaylaneNearest *nearest)
{
    return nearest->distance || nearest->signed_distance || nearest->position || nearest->normal || nearest->object ||
           nearest->primitive;
}

static inline bool wants_inside(const RaylaneNearest *nearest)
{
    return nearest->inside || nearest->signed_distance;
}

/* The parcel's points in an order that keeps neighbours together, or null if there is no memory. Release it with
 * free().
 */
uint32_t *rl_order_points(const Parcel *parcel);
