/* The leaves of the tree of objects. A ray enters a mesh as a second lane, which shares its stack; any other shape
 * becomes a contact at once. Lanes wait here until there are enough of them to fill some packs. */
#include "base/memory.h"
#include "trace/flight.h"
#include "trace/node_step.h"
#include "trace/pairing.h"

#define FRAME_COLUMN(field) (offsetof(Frame, field) / sizeof(double))

/* The rays of a pack of berths, in the meshes that they are about to enter. */
static Approach approach_meshes(const Batch *batch, const Flight *flight, const size_t berths[PACK])
{
    Pairing pairing;
    uint32_t rays[PACK];
    const double *frames[PACK], *best[PACK];
    for (unsigned lane = 0; lane < PACK; lane++) {
        pairing.objects[lane] = &batch->world->objects[flight->next[berths[lane]] >> 2];
        rays[lane] = flight->lanes[berths[lane]]->ray;
        frames[lane] = (const double *)&pairing.objects[lane]->asset->tree.frame;
        best[lane] = &batch->t[rays[lane]];
    }
    pairing.world_rays = gather_rays(batch, rays);
    rl_find_placements(&pairing);
    const FramePack frame = {pack3_gather(frames, FRAME_COLUMN(center)), doubles_gather(frames, FRAME_COLUMN(scale)),
                             doubles_gather(frames, FRAME_COLUMN(drift)),
                             doubles_gather(frames, FRAME_COLUMN(rounding))};
    const RayPack *local = enter_object_space(&pairing.world_rays, &pairing);
    return approach_tree(local, remaining_tmax(batch, local->tmax, doubles_gather(best, 0)), &frame);
}

/* Takes up to LANES berths from `entering`. Spare places repeat earlier ones. */
static void enter_meshes(const Batch *batch, Flight *flight, Berths *entering)
{
    const Berths all = *entering;
    size_t berths[LANES] = {0};
    void *inners[LANES];
    float hides_backs[LANES];
    int32_t skipped[LANES];
    for (unsigned i = 0; i < LANES; i++) {
        berths[i] = *entering ? first_berth(*entering) : berths[i < PACK ? 0 : i - PACK];
        *entering &= *entering - 1;
        Lane *outer = flight->lanes[berths[i]];
        const int32_t id = (int32_t)(flight->next[berths[i]] >> 2);
        hides_backs[i] = hides_backs_of(batch, id);
        skipped[i] = departure_from(batch, outer->ray, id);
        moor(inners[i] = inner_lane(outer), tree_of(batch->world, id), id, outer->top);
        inner_lane(outer)->ray = outer->ray;
    }
    const Approach first = approach_meshes(batch, flight, berths);
    const Approach second = berth_total(all) > PACK ? approach_meshes(batch, flight, berths + PACK) : first;
    const Aim aim = take_aim(&first, &second);
    aim_at_boxes(inners, &aim);
    aim_at_triangles(inners, &aim, (Floats)ints_load(hides_backs), ints_load(skipped));
    flight->inside |= all ^ *entering;
    for (Berths entered = all ^ *entering; entered;) {
        const size_t berth = take_berth(&entered);
        flight->lanes[berth] = inner_lane(flight->lanes[berth]);
        flight->at_node |= start_at_root(flight, berth, 1);
    }
}

/* Brings lanes up to date with what has been settled for their rays. */
static void resume(const Batch *batch, const Flight *flight, Berths resuming)
{
    Berths shortened = 0;
    while (resuming && batch->query != QUERY_ALL) {
        const size_t berth = take_berth(&resuming);
        Lane *lane = flight->lanes[berth];
        const uint32_t ray = lane->ray;
        if (batch->query == QUERY_ANY) {
            lane->top -= (lane->top - lane->floor - 1) & -(ptrdiff_t)(batch->object[ray] >= 0);
            continue;
        }
        const Ruler *ruler = &batch->rulers[ray / PACK];
        const double distance = batch->t[ray] * ruler->rate[ray % PACK] - ruler->start[ray % PACK];
        const Floats limit = floats_min(floats(fabsf((float)distance)), floats(lane->limit));
        shortened |= (Berths)(limit[0] < lane->limit) << berth;
        lane->limit = limit[0];
    }
    while (shortened) {
        Lane *lane = flight->lanes[take_berth(&shortened)];
        lane->top = prune_stack(lane->floor, lane->top, batch->key_offset, floats(lane->limit));
    }
}

static void leave_meshes(Batch *batch, Flight *flight, Berths leaving)
{
    Berths finders = 0;
    flight->inside &= ~leaving;
    while (leaving) {
        const size_t berth = take_berth(&leaving);
        finders |= (Berths)(flight->lanes[berth]->found >= 0) << berth;
        flight->lanes[berth] = outer_lane(flight->lanes[berth]);
    }
    while (finders) {
        const Lane *inner = inner_lane(flight->lanes[take_berth(&finders)]);
        if (batch->query == QUERY_ANY)
            batch->object[inner->ray] = inner->object;
        else
            enqueue_if(true, batch, SHAPE_MESH,
                       (Contact){.object = inner->object, .primitive = inner->found, .ray = inner->ray});
    }
}

/* Returns those that have a mesh to enter. */
static Berths reach_objects(Batch *batch, const Flight *flight, Berths at_object)
{
    const Object *objects = batch->world->objects;
    Berths seeing = 0, at_mesh = 0;
    while (at_object) {
        const size_t berth = take_berth(&at_object);
        Lane *lane = flight->lanes[berth];
        const Object *object = &objects[flight->next[berth] >> 2];
        seeing |= (Berths)can_see(batch, lane->ray, object) << berth;
        at_mesh |= (Berths)(object->kind == SHAPE_MESH) << berth;
        /* Fetching near null is harmless, and a branch here could not be predicted. */
        prefetch_rows((const void *)object->placement, 2 * CACHE_LINE);
        lane->top--;
    }
    for (Berths touching = seeing & ~at_mesh; touching;) {
        const size_t berth = take_berth(&touching);
        const int32_t id = (int32_t)(flight->next[berth] >> 2);
        const uint32_t ray = flight->lanes[berth]->ray;
        const bool is_start = rl_kernels.shapes[objects[id].kind]->flat & (departure_from(batch, ray, id) == 0);
        enqueue_if(!is_start, batch, objects[id].kind, (Contact){.object = id, .ray = ray});
    }
    return seeing & at_mesh;
}

void rl_visit_objects(Batch *batch, Flight *flight, Berths at_object, Berths leaving)
{
    leave_meshes(batch, flight, leaving);
    Berths entering = reach_objects(batch, flight, at_object);
    rl_flush_queues(batch);
    resume(batch, flight, (at_object | leaving) & ~entering);
    while (entering)
        enter_meshes(batch, flight, &entering);
}
