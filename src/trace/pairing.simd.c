#include "trace/pairing.h"

void rl_find_placements(Pairing *pairing)
{
    pairing->placed = 0;
    for (int lane = 0; lane < PACK; lane++)
        pairing->placed |= (unsigned)(pairing->objects[lane]->placement != NULL) << lane;
    if (!pairing->placed)
        return;
    const double *placements[PACK];
    gather_placements(pairing, placements);
    for (int row = 0; row < 3; row++)
        pairing->inverse[row] = pack3_gather(placements, PLACEMENT_COLUMN(inverse) + 3 * row);
    pairing->translation = pack3_gather(placements, PLACEMENT_COLUMN(translation));
}

void rl_transform_rays(const RayPack *world_rays, Pairing *pairing)
{
    const Flags placed = flags_from_bits(pairing->placed);
    RayPack *rays = &pairing->local_rays;
    *rays = (RayPack){point_from_world(pairing, world_rays->origin),
                      pack3_select(placed, apply_rows(pairing->inverse, world_rays->direction), world_rays->direction),
                      world_rays->tmin, world_rays->tmax};
    /* A transform can take a valid ray out of the range of doubles. It then misses. */
    const Flags usable = is_valid_line(rays->origin, rays->direction);
    if (UNLIKELY(flags_bits(usable) != WHOLE_PACK))
        disable_rays(rays, usable);
}

void rl_pair_contacts(const Batch *batch, const Contact *contacts, unsigned count, Pairing *pairing)
{
    uint32_t rays[PACK];
    for (unsigned lane = 0; lane < PACK; lane++) {
        const Contact *contact = &contacts[lane & -(unsigned)(lane < count)];
        rays[lane] = contact->ray;
        pairing->objects[lane] = &batch->world->objects[contact->object];
        pairing->probe.data[lane] = &pairing->objects[lane]->data;
        pairing->probe.primitive[lane] = contact->primitive;
    }
    pairing->probe.live = (1u << count) - 1;
    pairing->probe.is_uniform = count == 1;
    pairing->world_rays = gather_rays(batch, rays);
    pairing->placed = 0;
    if (batch->world->has_placements)
        rl_find_placements(pairing);
    enter_object_space(&pairing->world_rays, pairing);
}

void rl_flush_queue(Batch *batch, unsigned kind)
{
    const Shape *shape = rl_kernels.shapes[kind];
    const Contact *contacts = batch->queues[kind];
    const unsigned count = batch->queued[kind];
    /* Neighbours in an image meet the same primitives, so for them fetching ahead does not pay. */
    const bool fetches =
        shape->fetch && count > 2 * PACK && batch->handler == rl_settle_pack && batch->chunk->rows == 1;
    for (int step = 0; fetches && step < 2; step++)
        for (unsigned i = 0; i < count; i++)
            shape->fetch(&batch->world->objects[contacts[i].object].data, contacts[i].primitive, step);
    if (shape->search && batch->handler == rl_settle_pack)
        rl_settle_by_search(batch, shape, contacts, count);
    else
        for (unsigned first = 0; first < count; first += PACK)
            batch->handler(batch, shape, contacts + first, count - first < PACK ? count - first : PACK);
    batch->queued[kind] = 0;
}

void rl_flush_queues(Batch *batch)
{
    for (unsigned kind = 0; kind < SHAPE_KINDS; kind++)
        if (batch->queued[kind])
            rl_flush_queue(batch, kind);
}
