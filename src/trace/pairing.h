/* From contacts to a probe: gathering the rays and taking them to each object's own space and back. */
#pragma once

#include "trace/batch.h"

typedef struct Pairing {
    RayPack world_rays, local_rays;
    Pack3 inverse[3], translation; /* set only if some lanes are placed */
    const Object *objects[PACK];
    Probe probe;
    unsigned placed; /* the lanes whose object has a transform */
} Pairing;

SIMD_INLINE RayPack gather_rays(const Batch *batch, const uint32_t rays[PACK])
{
    const double *rows[PACK];
    for (int lane = 0; lane < PACK; lane++)
        rows[lane] = ray_numbers(batch, rays[lane]);
    return (RayPack){
        pack3(doubles_gather(rows, 0), doubles_gather(rows, PACK), doubles_gather(rows, 2 * PACK)),
        pack3(doubles_gather(rows, 3 * PACK), doubles_gather(rows, 4 * PACK), doubles_gather(rows, 5 * PACK)),
        doubles_gather(rows, 6 * PACK), doubles_gather(rows, 7 * PACK)};
}

SIMD_INLINE Pack3 apply_rows(const Pack3 rows[3], Pack3 vector)
{
    return pack3(pack3_dot(rows[0], vector), pack3_dot(rows[1], vector), pack3_dot(rows[2], vector));
}

SIMD_INLINE void gather_placements(const Pairing *pairing, const double *rows[PACK])
{
    for (int lane = 0; lane < PACK; lane++)
        rows[lane] = (const double *)object_placement(pairing->objects[lane]);
}

#define PLACEMENT_COLUMN(field) (offsetof(Placement, field) / sizeof(double))

/* Sets `placed`, `inverse` and `translation` from `objects`. */
#define rl_find_placements SIMD_NAME(rl_find_placements)
void rl_find_placements(Pairing *pairing);

#define rl_transform_rays SIMD_NAME(rl_transform_rays)
void rl_transform_rays(const RayPack *world_rays, Pairing *pairing);

/* Sets the probe's rays, and returns them. Lanes without a transform keep their bits. */
SIMD_INLINE const RayPack *enter_object_space(RayPack *world_rays, Pairing *pairing)
{
    if (!pairing->placed)
        return pairing->probe.rays = world_rays;
    rl_transform_rays(world_rays, pairing);
    return pairing->probe.rays = &pairing->local_rays;
}

/* Sets all of the pairing. Spare lanes repeat the first contact. */
#define rl_pair_contacts SIMD_NAME(rl_pair_contacts)
void rl_pair_contacts(const Batch *batch, const Contact *contacts, unsigned count, Pairing *pairing);

/* Pairs every lane with one object, or with the world if that is -1, for pair_pack. */
SIMD_INLINE void pair_with_object(const Batch *batch, int32_t id, Pairing *pairing)
{
    pairing->placed = 0;
    if (id < 0)
        return;
    const Object *object = &batch->world->objects[id];
    for (int lane = 0; lane < PACK; lane++) {
        pairing->objects[lane] = object;
        pairing->probe.data[lane] = &object->data;
        pairing->probe.primitive[lane] = 0;
    }
    pairing->probe.is_uniform = true;
    if (object->placement)
        rl_find_placements(pairing);
}

/* One of the batch's packs in the space of that object. */
SIMD_INLINE const RayPack *pair_pack(const Batch *batch, uint32_t pack, Pairing *pairing)
{
    return enter_object_space(&batch->rays[pack], pairing);
}

SIMD_INLINE Pack3 apply_columns(const Pack3 rows[3], Pack3 vector)
{
    return pack3_along(pack3_along(pack3_scale(rows[0], vector.x), rows[1], vector.y), rows[2], vector.z);
}

/* Of each lane's world_from_object. */
SIMD_INLINE void gather_rows(const Pairing *pairing, Pack3 rows[3])
{
    const double *placements[PACK];
    gather_placements(pairing, placements);
    for (int row = 0; row < 3; row++)
        rows[row] = pack3_gather(placements, PLACEMENT_COLUMN(world_from_object) + 4 * row);
}

SIMD_INLINE Pack3 point_to_world(const Pairing *pairing, Pack3 point)
{
    if (!pairing->placed)
        return point;
    Pack3 rows[3];
    gather_rows(pairing, rows);
    return pack3_select(flags_from_bits(pairing->placed), pack3_add(apply_rows(rows, point), pairing->translation),
                        point);
}

SIMD_INLINE Pack3 point_from_world(const Pairing *pairing, Pack3 point)
{
    if (!pairing->placed)
        return point;
    return pack3_select(flags_from_bits(pairing->placed),
                        apply_rows(pairing->inverse, pack3_sub(point, pairing->translation)), point);
}

/* A normal goes by the transposed inverse, which keeps it on the same side under a mirror. Its length is lost. */
SIMD_INLINE Pack3 normal_to_world(const Pairing *pairing, Pack3 normal)
{
    if (!pairing->placed)
        return normal;
    const Pack3 scaled = pack3_scale(normal, doubles_normalizer(pack3_reach(normal)));
    return pack3_select(flags_from_bits(pairing->placed), apply_columns(pairing->inverse, scaled), normal);
}

/* The object that all lanes of a pack have in an array of ids, or -1. Such a pack needs no gathering. */
SIMD_INLINE int32_t common_object(const int32_t *ids)
{
    NarrowInts all;
    memcpy(&all, ids, sizeof all);
    return flags_bits(narrow_ints_negative(all == ids[0])) == WHOLE_PACK ? ids[0] : -1;
}

/* Sets all of the pairing for such a pack, but its rays. `paired` is the object that it already holds, or -1. */
SIMD_INLINE void pair_with_primitives(const Batch *batch, int32_t id, const int32_t *primitives, int32_t *paired,
                                      Pairing *pairing)
{
    if (id != *paired)
        pair_with_object(batch, *paired = id, pairing);
    memcpy(pairing->probe.primitive, primitives, sizeof pairing->probe.primitive);
    pairing->probe.live = WHOLE_PACK;
}

/* The same with the rays, for one of the batch's packs. */
SIMD_INLINE void pair_whole_pack(const Batch *batch, uint32_t pack, int32_t id, const int32_t *primitives,
                                 int32_t *paired, Pairing *pairing)
{
    pair_with_primitives(batch, id, primitives, paired, pairing);
    pair_pack(batch, pack, pairing);
}
