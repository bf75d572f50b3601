/* What becomes of the triangles that a ray has sighted: a sure hit is taken, and the rest go to the exact test. */
#pragma once

#include "trace/batch.h"
#include "trace/block_step.h"
#include "trace/node_step.h"

/* Hands triangles that float32 cannot decide to the exact test. The ray flies on meanwhile. With spatial splits it can
 * meet the triangle that it has found a second time. */
static __attribute__((noinline)) void doubt(Batch *batch, const Sighting *sighting, unsigned triangles)
{
    const Lane *lane = sighting->lane;
    const Block *block = sighting->block;
    for (triangles &= ~mask_bits(ints_eq(block->ids, ints(lane->found))); triangles; triangles &= triangles - 1) {
        batch->findings[lane->ray / PACK].contested[lane->ray % PACK] = -1;
        enqueue_if(true, batch, SHAPE_MESH,
                   (Contact){.object = lane->object, .primitive = block->ids[lowest_bit(triangles)], .ray = lane->ray});
    }
}

/* Takes the nearest sure hit. Any other triangle that could be as near is in doubt. */
SIMD_INLINE void accept_nearest(Batch *batch, const Sighting *sighting, ptrdiff_t key_offset)
{
    Lane *lane = sighting->lane;
    const Mask sure = sure_hits(sighting);
    if (UNLIKELY(!mask_bits(sure))) {
        doubt(batch, sighting, mask_bits(sighting->possible));
        return;
    }
    const Floats limit = floats_least(floats_select(sure, sighting->far, floats(INFINITY)));
    const unsigned nearest = lowest_bit(mask_bits(floats_le_among(sure, sighting->far, limit)));
    const unsigned rivals = mask_bits(floats_le_among(sighting->possible, sighting->near, limit)) & ~(1u << nearest);
    lane->limit = limit[0];
    lane->sure_limit = sighting->near[nearest];
    lane->found = sighting->block->ids[nearest];
    lane->top = prune_stack(lane->floor, lane->top, key_offset, limit);
    if (UNLIKELY(rivals))
        doubt(batch, sighting, rivals);
}

/* A doubt from an earlier block may have been settled as a hit by now. */
SIMD_INLINE void accept_any(Batch *batch, const Sighting *sighting)
{
    Lane *lane = sighting->lane;
    if (UNLIKELY(!mask_bits(sure_hits(sighting))) && batch->object[lane->ray] < 0) {
        doubt(batch, sighting, mask_bits(sighting->possible));
        return;
    }
    lane->found = 0;
    lane->top = lane->floor + 1;
}

/* Every triangle goes to the exact test, which its distance needs anyway. */
SIMD_INLINE void accept_all(Batch *batch, const Sighting *sighting)
{
    const Lane *lane = sighting->lane;
    unsigned triangles = mask_bits(sighting->possible);
    do
        enqueue_if(true, batch, SHAPE_MESH,
                   (Contact){.object = lane->object,
                             .primitive = sighting->block->ids[lowest_bit(triangles)],
                             .ray = lane->ray});
    while (UNLIKELY(triangles &= triangles - 1));
}

SIMD_INLINE void accept(Batch *batch, Sighting *sighting, Query query, ptrdiff_t key_offset)
{
    if (query == QUERY_ALL) {
        accept_all(batch, sighting);
        return;
    }
    divide_by_area(sighting);
    if (query == QUERY_CLOSEST)
        accept_nearest(batch, sighting, key_offset);
    else
        accept_any(batch, sighting);
}
