/* Takes a batch through the world's trees. Tiles go first, and the rays that they leave go in lock step. A world with a
 * single mesh needs no tree of objects: its rays start inside that mesh. */

#include "trace/lock_step.h"
#include "trace/prospect.h"

static void open_findings(Batch *batch)
{
    const World *world = batch->world;
    for (uint32_t pack = 0; pack < batch->pack_count; pack++) {
        batch->pending[pack] = world->sole_mesh < 0
                                   ? batch->live[pack]
                                   : (uint8_t)rays_that_see(batch, pack, &world->objects[world->sole_mesh]);
        batch->findings[pack] = (Findings){.triangle = (NarrowInts){0} - 1};
        batch->rulers[pack] = (Ruler){doubles(1), doubles(0)};
    }
}

static void collect_closest(Batch *batch, int32_t id)
{
    const bool accepts_rough = accepts_rough_hits(batch);
    for (uint32_t pack = 0; pack < batch->pack_count; pack++)
        collect_pack(batch, pack, id, accepts_rough);
}

static void collect_any(Batch *batch)
{
    for (uint32_t pack = 0; pack < batch->pack_count; pack++)
        ((NarrowInts *)batch->object)[pack] &= batch->findings[pack].triangle >> 31;
}

void rl_traverse(Batch *batch)
{
    const int32_t mesh = batch->world->sole_mesh;
    if (!first_tree(batch->world)->rows)
        return;

    open_findings(batch);
    if ((batch->query != QUERY_ALL || mesh >= 0) && batch->pack_count >= 2 * LANES)
        rl_trace_tiles(batch);
    fly(batch);
    if (mesh >= 0 && batch->query == QUERY_CLOSEST)
        collect_closest(batch, mesh);
    else if (mesh >= 0 && batch->query == QUERY_ANY)
        collect_any(batch);
    rl_flush_queues(batch);
}
