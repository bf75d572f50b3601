/* Rays that start from a surface.
 *
 * A hit's position is rounded, so it lies a little to either side of the surface, and perhaps over its edge. Such a
 * ray is therefore moved onto the primitive that it names and lifted, by a few dozen double roundings, to the side
 * that it heads for. It then clears that primitive, its neighbours and any twin in the same place, and nothing else:
 * even a float32 ray needs no more. Traversal knows nothing of this, except that it skips a flat primitive by id. */
#include "base/error.h"
#include "trace/pairing.h"

/* An origin farther from the primitive than this share of its size is not a rounding away, and stays where it is. */
#define REACH 0x1p-10

SIMD_INLINE Doubles find_grain(const Pairing *pairing, Pack3 origin)
{
    const Doubles own = CLEARANCE * pack3_reach(pairing->probe.rays->origin);
    if (!pairing->placed)
        return own;
    const double *placements[PACK];
    gather_placements(pairing, placements);
    const Pack3 magnitudes[3] = {pack3_abs(pairing->inverse[0]), pack3_abs(pairing->inverse[1]),
                                 pack3_abs(pairing->inverse[2])};
    const Pack3 world = pack3_add(pack3_abs(origin), pack3_abs(pairing->translation));
    const Doubles carried =
        (CLEARANCE + doubles_gather(placements, PLACEMENT_COLUMN(drift))) * pack3_reach(apply_rows(magnitudes, world));
    return doubles_select(flags_from_bits(pairing->placed), carried, own);
}

SIMD_INLINE Pack3 find_starts(const Batch *batch, const Shape *shape, const Pairing *pairing, Pack3 origin)
{
    const RayPack *rays = pairing->probe.rays;
    Foothold foothold;
    foothold.grain = find_grain(pairing, origin);
    shape->find_foothold(&pairing->probe, &foothold);

    const double coarseness = batch->chunk->rays->precision == RAYLANE_FLOAT32 ? 0x1p29 : 0x1p10;
    const Pack3 move = pack3_abs(pack3_sub(foothold.point, rays->origin));
    const Flags is_close = doubles_le(move.x + move.y + move.z, REACH * foothold.size + coarseness * foothold.grain);
    const Doubles lift = doubles_copy_sign(foothold_lift(&foothold), pack3_dot(foothold.normal, rays->direction));
    const Pack3 lifted = point_to_world(pairing, pack3_along(foothold.point, foothold.normal, lift));
    return pack3_select(is_close & is_valid_line(lifted, rays->direction), lifted, origin);
}

static void set_down(Batch *batch, const Shape *shape, const Contact *contacts, unsigned count)
{
    Pairing pairing;
    rl_pair_contacts(batch, contacts, count, &pairing);
    const Pack3 origin = find_starts(batch, shape, &pairing, pairing.world_rays.origin);
    for (unsigned lane = 0; lane < count; lane++)
        for (int axis = 0; axis < 3; axis++)
            ray_numbers(batch, contacts[lane].ray)[axis * PACK] = origin.at[axis][lane];
}

/* Of `count` rays that name the same object. */
SIMD_INLINE RaylaneStatus check_departures(Batch *batch, uint32_t first, uint32_t count, RaylaneError *error)
{
    const int32_t id = batch->from_object[first];
    if (id >= batch->world->object_count || batch->world->objects[id].is_removed)
        return rl_bad_input(error, "ray %zu starts from object %d, which the scene does not have",
                            ray_index(batch, first), id);
    const Object *object = &batch->world->objects[id];
    for (uint32_t ray = first; ray < first + count; ray++)
        if (object->kind != SHAPE_MESH)
            batch->from_primitive[ray] = 0;
        else if ((uint32_t)batch->from_primitive[ray] >= ((const Mesh *)object->data.block)->triangle_count)
            return rl_bad_input(error, "ray %zu starts from primitive %d of object %d, which has no such triangle",
                                ray_index(batch, ray), batch->from_primitive[ray], id);
    return RAYLANE_OK;
}

RaylaneStatus rl_leave_surfaces(Batch *batch, RaylaneError *error)
{
    batch->handler = set_down;
    Pairing pairing;
    int32_t paired = -1;
    for (uint32_t pack = 0, first = 0; pack < batch->pack_count; pack++, first += PACK) {
        const int32_t common = common_object(batch->from_object + first);
        if (common >= 0) {
            RL_TRY(check_departures(batch, first, PACK, error));
            pair_whole_pack(batch, pack, common, batch->from_primitive + first, &paired, &pairing);
            Pack3 *origin = &batch->rays[pack].origin;
            *origin = find_starts(batch, rl_kernels.shapes[pairing.objects[0]->kind], &pairing, *origin);
            continue;
        }
        for (uint32_t ray = first; ray < first + PACK; ray++) {
            const int32_t id = batch->from_object[ray];
            if (id < 0)
                continue;
            RL_TRY(check_departures(batch, ray, 1, error));
            enqueue_if(true, batch, batch->world->objects[id].kind,
                       (Contact){.object = id, .primitive = batch->from_primitive[ray], .ray = ray});
        }
    }
    rl_flush_queues(batch);
    return RAYLANE_OK;
}
