/* Runs one chunk of rays through the stages that batch.h lists. */
#include "base/error.h"
#include "base/memory.h"
#include "trace/batch.h"

/* An odd number of cache lines keeps the stacks of different rays out of each other's sets in the cache. */
static size_t berth_bytes(const World *world)
{
    return (2 * sizeof(Lane) + 2 * stack_bytes(world)) | CACHE_LINE;
}

enum { PACK_BYTES = sizeof(RayPack) + sizeof(Ruler) + sizeof(Findings) + sizeof(Doubles) + 5 * sizeof(NarrowInts) + 3 };

size_t rl_scratch_size(const World *world, uint32_t ray_count)
{
    const uint32_t packs = (ray_count + PACK - 1) / PACK;
    return berth_count(packs) * berth_bytes(world) + packs * PACK_BYTES;
}

SIMD_INLINE void *carve(char **space, size_t bytes)
{
    *space += bytes;
    return *space - bytes;
}

/* The arrays go in order of their alignment. */
static void lay_out(Batch *batch, char *space)
{
    const size_t packs = batch->pack_count, rays = packs * PACK;
    batch->berth_size = berth_bytes(batch->world);
    batch->key_offset = (ptrdiff_t)(stack_bytes(batch->world) / sizeof(int32_t));
    batch->berth_count = berth_count(batch->pack_count);
    batch->berths = carve(&space, batch->berth_count * batch->berth_size);
    batch->rays = carve(&space, packs * sizeof(RayPack));
    batch->rulers = carve(&space, packs * sizeof(Ruler));
    batch->findings = carve(&space, packs * sizeof(Findings));
    batch->t = carve(&space, rays * sizeof(double));
    batch->masks = carve(&space, rays * sizeof(int32_t));
    batch->from_object = carve(&space, rays * sizeof(int32_t));
    batch->from_primitive = carve(&space, rays * sizeof(int32_t));
    batch->object = carve(&space, rays * sizeof(int32_t));
    batch->primitive = carve(&space, rays * sizeof(int32_t));
    batch->live = carve(&space, packs);
    batch->pending = carve(&space, packs);
    batch->fronts = carve(&space, packs);
}

static void clear_results(const Batch *batch)
{
    Doubles *t = (Doubles *)batch->t;
    NarrowInts *object = (NarrowInts *)batch->object, *primitive = (NarrowInts *)batch->primitive;
    uint8_t *fronts = batch->fronts;
    for (uint32_t pack = 0, count = batch->pack_count; pack < count; pack++) {
        t[pack] = doubles(INFINITY);
        object[pack] = primitive[pack] = (NarrowInts){0} - 1;
        fronts[pack] = 0;
    }
}

static RaylaneStatus open_batch(Chunk *chunk, Batch *batch, RaylaneError *error)
{
    begin_batch(chunk, batch);
    batch->row_length = (uint32_t)(chunk->rows > 1 ? round_up(chunk->columns, LANES) : round_up(chunk->columns, PACK));
    batch->pack_count = chunk->rows * batch->row_length / PACK;
    lay_out(batch, chunk->scratch);
    clear_results(batch);
    rl_load_rays(batch);
    return batch->has_departures ? rl_leave_surfaces(batch, error) : RAYLANE_OK;
}

static void write_blocked(const int32_t *restrict objects, uint32_t count, bool *restrict blocked)
{
    for (uint32_t i = 0; i < count; i++)
        blocked[i] = objects[i] >= 0;
}

static RaylaneStatus count_all_hits(const Batch *batch, RaylaneError *error)
{
    const Chunk *chunk = batch->chunk;
    if (batch->out_of_memory || !rl_order_hits(chunk->all, batch->pack_count * PACK))
        return rl_no_memory(error);
    Hit *hits = chunk->all->items;
    const size_t total = chunk->all->count;
    for (size_t row = 0, i = 0; row < chunk->rows; row++) {
        size_t *counts =
            memset(chunk->hit_counts + chunk->first + row * chunk->pitch, 0, chunk->columns * sizeof *counts);
        const size_t start = row * batch->row_length, end = start + batch->row_length;
        for (; i < total && hits[i].ray < end; i++)
            counts[hits[i].ray -= start]++;
    }
    return RAYLANE_OK;
}

RaylaneStatus rl_trace_chunk(Chunk *chunk, RaylaneError *error)
{
    if (chunk->world->unbounded_count && rl_stream_past_plane(chunk))
        return RAYLANE_OK;
    if (chunk->rays->count == 1 && rl_trace_lone_ray(chunk))
        return RAYLANE_OK;
    Batch batch;
    RL_TRY(open_batch(chunk, &batch, error));
    meet_unbounded(&batch);
    rl_traverse(&batch);
    if (chunk->query == QUERY_ALL)
        return count_all_hits(&batch, error);
    for (uint32_t row = 0; row < chunk->rows; row++) {
        const size_t first_item = chunk->first + row * chunk->pitch;
        if (chunk->query == QUERY_CLOSEST)
            rl_write_records(&batch, row * batch.row_length, chunk->columns, first_item);
        else
            write_blocked(batch.object + row * batch.row_length, chunk->columns, chunk->blocked + first_item);
    }
    rl_flush_queues(&batch);
    return RAYLANE_OK;
}

void rl_write_all_hits(Chunk *chunk, size_t first_item)
{
    rl_write_listed_ids(chunk, first_item);
    if (!wants_surface(chunk->hits))
        return;
    Batch batch;
    open_batch(chunk, &batch, NULL); /* It succeeded when the chunk was traced. */
    rl_describe_listed_hits(&batch, first_item);
    rl_flush_queues(&batch);
}
