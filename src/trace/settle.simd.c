/* Decides contacts in double and merges them into each ray's result. Every shape comes through here. */
#include "trace/pairing.h"

/* An endless ray could cross an endless shape without end. */
enum { MAX_ENDLESS_CROSSINGS = 1000 };

/* Equal distances go to the lowest object, then the lowest primitive. As unsigned numbers, a miss's ids come last. */
SIMD_INLINE bool beats_best(const Batch *batch, const Contact *hit)
{
    const uint64_t ids = (uint64_t)(uint32_t)hit->object << 32 | (uint32_t)hit->primitive;
    const uint64_t best_ids = (uint64_t)(uint32_t)batch->object[hit->ray] << 32 | (uint32_t)batch->primitive[hit->ray];
    return (hit->t < batch->t[hit->ray]) | ((hit->t == batch->t[hit->ray]) & (ids < best_ids));
}

/* Field by field, since copying a struct that has just been put together stalls the processor. */
SIMD_INLINE void set_hit(Hit *hit, const Contact *contact, double t, bool front)
{
    hit->t = t;
    hit->object = contact->object;
    hit->primitive = contact->primitive;
    hit->ray = (uint16_t)contact->ray;
    hit->front = front;
}

SIMD_INLINE bool make_room_for_hits(Batch *batch)
{
    batch->out_of_memory |= !list_reserve(batch->chunk->all, PACK);
    return !batch->out_of_memory;
}

SIMD_INLINE void merge(Batch *batch, Contact hit)
{
    HitList *all = batch->chunk->all;
    if (batch->query != QUERY_ALL && beats_best(batch, &hit))
        set_best(batch, hit.ray, &hit);
    else if (batch->query == QUERY_ALL && make_room_for_hits(batch))
        set_hit(&all->items[all->count++], &hit, hit.t, hit.front);
}

/* Returns whether the ray's next crossing of the same primitive is wanted too. */
SIMD_INLINE bool take_crossing(Batch *batch, const Shape *shape, const Contact *contact, double t, bool front)
{
    /* Adding zero turns -0 into 0. */
    const Contact hit = {t + 0.0, contact->object, contact->primitive, contact->ray, front};
    const bool is_hidden = hides_backs_of(batch, hit.object) && !front;
    const bool is_start = shape->flat && departure_from(batch, hit.ray, hit.object) == hit.primitive;
    if (!is_hidden && !is_start)
        merge(batch, hit);
    return !shape->flat && (is_hidden || batch->query == QUERY_ALL);
}

/* What take_crossing does for all hits of a flat shape, with no branch on any lane. */
SIMD_INLINE void list_crossings(Batch *batch, const Contact *contacts, unsigned count, const Crossing *crossing)
{
    HitList *all = batch->chunk->all;
    if (!make_room_for_hits(batch))
        return;
    unsigned kept = crossing->hit;
    for (unsigned lane = 0; batch->has_departures && lane < count; lane++)
        kept &=
            ~((unsigned)(departure_from(batch, contacts[lane].ray, contacts[lane].object) == contacts[lane].primitive)
              << lane);
    Hit *next = all->items + all->count;
    for (unsigned lane = 0; lane < count; next += kept >> lane++ & 1)
        set_hit(next, &contacts[lane], crossing->t[lane] + 0.0, crossing->front >> lane & 1);
    all->count = (size_t)(next - all->items);
}

void rl_settle_pack(Batch *batch, const Shape *shape, const Contact *contacts, unsigned count)
{
    Pairing pairing;
    rl_pair_contacts(batch, contacts, count, &pairing);
    Probe *probe = &pairing.probe;
    while (probe->live) {
        Crossing crossing;
        shape->cross(probe, &crossing);
        if (batch->query == QUERY_ALL && shape->flat) {
            list_crossings(batch, contacts, count, &crossing);
            return;
        }
        const unsigned hits = crossing.hit & probe->live;
        probe->live = 0;
        for (unsigned lanes = hits; lanes; lanes &= lanes - 1) {
            const unsigned lane = lowest_bit(lanes);
            if (take_crossing(batch, shape, &contacts[lane], crossing.t[lane], crossing.front >> lane & 1)) {
                probe->rays->tmin[lane] = nextafter(crossing.t[lane], INFINITY);
                probe->live |= 1u << lane;
            }
        }
    }
}

/* No search goes on past a ray's best hit so far. */
static void write_errands(const Batch *batch, const Contact *contacts, unsigned count, Errand *errands)
{
    for (unsigned first = 0; first < count; first += PACK) {
        const unsigned lanes = count - first < PACK ? count - first : PACK;
        Pairing pairing;
        rl_pair_contacts(batch, contacts + first, lanes, &pairing);
        const RayPack *rays = pairing.probe.rays;
        for (unsigned lane = 0; lane < lanes; lane++) {
            const uint32_t ray = contacts[first + lane].ray;
            const bool is_answered = batch->query == QUERY_ANY && batch->object[ray] >= 0;
            errands[first + lane] =
                (Errand){pack3_lane(&rays->origin, lane), pack3_lane(&rays->direction, lane), rays->tmin[lane],
                         is_answered ? -INFINITY : lesser(rays->tmax[lane], batch->t[ray]), pairing.probe.data[lane]};
        }
    }
}

void rl_settle_by_search(Batch *batch, const Shape *shape, const Contact *contacts, unsigned count)
{
    Errand errands[MAX_ERRANDS];
    const Contact *owners[MAX_ERRANDS];
    write_errands(batch, contacts, count, errands);
    for (unsigned i = 0; i < count; i++)
        owners[i] = &contacts[i];
    const RaylaneHits *hits = batch->chunk->hits;
    for (unsigned crossings = 1; count > 0; crossings++) {
        shape->search(errands, count);
        unsigned kept = 0;
        for (unsigned i = 0; i < count; i++) {
            Errand *errand = &errands[i];
            if (hits && hits->steps)
                *steps_of(hits, ray_index(batch, owners[i]->ray)) += errand->steps;
            errand->stalled |=
                errand->hit && crossings == MAX_ENDLESS_CROSSINGS && !shape->bounds && errand->tmax == INFINITY;
            batch->chunk->stalled_rays += errand->stalled;
            if (!errand->hit || !take_crossing(batch, shape, owners[i], errand->t, errand->front) || errand->stalled)
                continue;
            errand->tmin = nextafter(errand->t, INFINITY);
            errand->resumes = true;
            owners[kept] = owners[i];
            errands[kept++] = *errand;
        }
        count = kept;
    }
}

/* What rl_settle_pack does where the first crossing is all that counts, with no gathering or scattering. */
SIMD_INLINE void merge_pack(Batch *batch, uint32_t pack, int32_t id, const Crossing *crossing, unsigned hits)
{
    Doubles *t = (Doubles *)batch->t + pack;
    NarrowInts *object = (NarrowInts *)batch->object + pack, *primitive = (NarrowInts *)batch->primitive + pack;
    const unsigned wins = hits & flags_bits(doubles_lt(crossing->t, *t) |
                                            (doubles_eq(crossing->t, *t) & narrow_ints_negative(id < *object)));
    const Flags winners = flags_from_bits(wins);
    *t = doubles_select(winners, crossing->t + 0.0, *t);
    *object = narrow_ints_select(winners, (NarrowInts){0} + id, *object);
    *primitive = narrow_ints_select(winners, (NarrowInts){0}, *primitive);
    batch->fronts[pack] ^= (uint8_t)((batch->fronts[pack] ^ crossing->front) & wins);
}

void rl_meet_object(Batch *batch, int32_t id, Patch patch, const uint8_t *chosen)
{
    const Object *object = &batch->world->objects[id];
    const Shape *shape = rl_kernels.shapes[object->kind];
    const unsigned seen_backs = hides_backs_of(batch, id) ? 0 : WHOLE_PACK;
    const bool is_queued = batch->query == QUERY_ALL || shape->search || (!shape->flat && !seen_backs);
    Pairing pairing;
    pair_with_object(batch, id, &pairing);
    FOR_EACH_PACK (pack, patch) {
        unsigned live = chosen[pack] & rays_that_see(batch, pack, object);
        if (shape->flat && batch->has_departures)
            live &= flags_bits(narrow_ints_negative(departures_from(batch, pack, id)));
        if (is_queued) {
            for (uint32_t lane = 0; lane < PACK; lane++)
                enqueue_if(live >> lane & 1, batch, object->kind, (Contact){.object = id, .ray = pack * PACK + lane});
        } else if (live) {
            Crossing crossing;
            pair_pack(batch, pack, &pairing);
            pairing.probe.live = live;
            shape->cross(&pairing.probe, &crossing);
            merge_pack(batch, pack, id, &crossing, crossing.hit & live & (crossing.front | seen_backs));
        }
    }
}
