/* From a triangle that float32 is sure of to a result. */
#pragma once

#include "trace/batch.h"

/* A float32 distance stands as a float32 result if its error is proved to be below this share of it. The true error is
 * some tens of times less than the proof allows. */
#define ROUGH_TOLERANCE 0x1p-15

/* The nearest sure hits of a pack. */
typedef struct Prospects {
    Doubles near, far;   /* t lies between these */
    NarrowInts triangle; /* or -1 */
    NarrowInts object;
} Prospects;

SIMD_INLINE Prospects prospects_in_mesh(const Batch *batch, uint32_t pack, int32_t mesh)
{
    const Findings *found = &batch->findings[pack];
    const Ruler *ruler = &batch->rulers[pack];
    const Doubles pace = 1 / ruler->rate;
    return (Prospects){(narrow_widen(found->near) + ruler->start) * pace,
                       (narrow_widen(found->far) + ruler->start) * pace, found->triangle, (NarrowInts){0} + mesh};
}

/* Whether the caller asks for nothing that float32 traversal does not already know. */
SIMD_INLINE bool accepts_rough_hits(const Batch *batch)
{
    const Chunk *chunk = batch->chunk;
    return (has_rounded_results(chunk) || !chunk->hits->t) && !wants_surface(chunk->hits) && !chunk->hits->front;
}

SIMD_INLINE unsigned take_prospects(Batch *batch, uint32_t pack, const Prospects *prospects, Flags eligible,
                                    Doubles distances)
{
    Doubles *t = (Doubles *)batch->t + pack;
    NarrowInts *object = (NarrowInts *)batch->object + pack, *primitive = (NarrowInts *)batch->primitive + pack;
    const Flags taken = eligible & doubles_lt(prospects->far, *t);
    *t = doubles_select(taken, distances, *t);
    *object = narrow_ints_select(taken, prospects->object, *object);
    *primitive = narrow_ints_select(taken, prospects->triangle, *primitive);
    return flags_bits(taken);
}

/* Takes the hits that are `eligible` and whose distances are fine enough, and returns their lanes. */
SIMD_INLINE unsigned take_rough_hits(Batch *batch, uint32_t pack, const Prospects *prospects, Flags eligible)
{
    const Doubles middle = 0.5 * (prospects->near + prospects->far);
    const Flags is_fine = doubles_le(prospects->far - prospects->near, 2 * ROUGH_TOLERANCE * doubles_abs(middle));
    return take_prospects(batch, pack, prospects, eligible & is_fine, middle);
}

SIMD_INLINE void enqueue_prospects(Batch *batch, uint32_t pack, NarrowInts object, NarrowInts triangle, unsigned lanes)
{
    for (uint32_t lane = 0; lanes && lane < PACK; lane++)
        enqueue_if(lanes >> lane & 1, batch, SHAPE_MESH,
                   (Contact){.object = object[lane], .primitive = triangle[lane], .ray = pack * PACK + lane});
}

/* Turns a pack's findings in the sole mesh into results, or into contacts. Where a rounded record is to be written, a
 * sure hit with no rival needs no exact test: its t is left as NaN, for the shape to complete as it describes the
 * surface. */
SIMD_INLINE void collect_pack(Batch *batch, uint32_t pack, int32_t mesh, bool accepts_rough)
{
    const Findings *found = &batch->findings[pack];
    unsigned left = ~flags_bits(narrow_ints_negative(found->triangle)) & batch->live[pack];
    if (left && (accepts_rough || batch->completes_hits)) {
        const Prospects prospects = prospects_in_mesh(batch, pack, mesh);
        const Flags is_alone = ~narrow_ints_negative(found->triangle | found->contested);
        left &= ~(accepts_rough ? take_rough_hits(batch, pack, &prospects, is_alone)
                                : take_prospects(batch, pack, &prospects, is_alone, doubles(NAN)));
    }
    enqueue_prospects(batch, pack, (NarrowInts){0} + mesh, found->triangle, left);
}
