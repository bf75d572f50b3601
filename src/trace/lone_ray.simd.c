/* One ray against one mesh and any planes. It goes through the stages of a batch, but in a straight line and with no
 * flight, whose set-up would take longer than the ray. The ray fills its pack. */
#include "trace/alone.h"
#include "trace/boarding.h"
#include "trace/prospect.h"
#include "trace/sink.h"
#include "trace/source.h"

/* The arrays of a batch of one pack. */
typedef struct Store {
    RayPack rays;
    Ruler ruler;
    Findings findings;
    Doubles t;
    NarrowInts object, primitive;
    uint8_t live, front;
} Store;

SIMD_INLINE void open_store(Chunk *chunk, Store *store, Batch *batch)
{
    begin_batch(chunk, batch);
    batch->row_length = PACK;
    batch->pack_count = 1;
    batch->key_offset = (ptrdiff_t)(stack_bytes(chunk->world) / sizeof(int32_t));
    batch->rays = &store->rays;
    batch->rulers = &store->ruler;
    batch->findings = &store->findings;
    batch->t = (double *)&store->t;
    batch->object = (int32_t *)&store->object;
    batch->primitive = (int32_t *)&store->primitive;
    batch->live = &store->live;
    batch->fronts = &store->front;
    store->findings.contested = (NarrowInts){0};
    store->t = doubles(INFINITY);
    store->object = store->primitive = (NarrowInts){0} - 1;
    store->live = 1;
    store->front = 0;
}

SIMD_INLINE void cross_mesh(Batch *batch, Query query)
{
    Gate gate;
    Lane *lane = batch->chunk->scratch;
    open_gate(batch, &gate);
    const Approach approach = approach_gate(batch, &gate, 0);
    const Aim aim = take_aim(&approach, &approach);
#define SAME_LANE(place) lane
    board(batch, &gate, (uint32_t[]){0, 0}, &aim, (void *[]){EACH_IN_PACK(SAME_LANE), EACH_IN_PACK(SAME_LANE)});
    moor(lane, gate.tree, gate.mesh, (int32_t *)(lane + 1));
    lane->ray = 0;
    *lane->top++ = 0;
    batch->rulers[0] = approach.ruler;
    run_alone(batch, lane, query);
    if (lane->found >= 0 && query == QUERY_ANY) {
        batch->object[0] = gate.mesh;
    } else if (lane->found >= 0) {
        batch->findings->triangle = (NarrowInts){0} + lane->found;
        batch->findings->near = lane->sure_limit - (Narrow){0};
        batch->findings->far = lane->limit - (Narrow){0};
        collect_pack(batch, 0, gate.mesh, accepts_rough_hits(batch));
    }
    if (batch->queued[SHAPE_MESH])
        rl_flush_queue(batch, SHAPE_MESH);
}

static void trace(Chunk *chunk)
{
    const bool is_float = chunk->rays->precision == RAYLANE_FLOAT32;
    Batch batch;
    Store store;
    const Source source = open_source(chunk->rays, is_float);
    chunk->invalid_rays = load_pack(&source, (Items){0, 0}, false, &store.rays) & 1;
    open_store(chunk, &store, &batch);
    meet_unbounded(&batch);
    if (chunk->query == QUERY_ANY) {
        cross_mesh(&batch, QUERY_ANY);
        *chunk->blocked = batch.object[0] >= 0;
        return;
    }
    cross_mesh(&batch, QUERY_CLOSEST);
    if (wants_surface(chunk->hits)) {
        rl_write_records(&batch, 0, 1, 0);
        rl_flush_queues(&batch);
    } else {
        const Sink sink = open_sink(chunk->hits, is_float);
        write_pack(&sink, 0, best_hits(&batch, 0), 1, false);
    }
}

bool rl_trace_lone_ray(Chunk *chunk)
{
    const RaylaneRays *rays = chunk->rays;
    if (chunk->world->sole_mesh < 0 || chunk->query == QUERY_ALL || rays->masks.data || rays->from_object.data)
        return false;
    trace(chunk);
    return true;
}
