/* Writes hit records to the caller's arrays. Every shape comes through here. */
#include "trace/pairing.h"
#include "trace/sink.h"

SIMD_INLINE void write_number(char *to, double value, bool is_float)
{
    if (is_float)
        memcpy(to, &(float){(float)value}, sizeof(float));
    else
        memcpy(to, &value, sizeof value);
}

SIMD_INLINE void scatter_as(Column to, const Doubles *values, int width, const size_t items[PACK], bool is_float)
{
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < PACK; lane++)
        for (int i = 0; i < width; i++)
            write_number(to.data + items[lane] * to.stride + i * (is_float ? sizeof(float) : sizeof(double)),
                         values[i][lane], is_float);
}

SIMD_INLINE void scatter(const Batch *batch, void *field, const Doubles *values, int width, const size_t items[PACK])
{
    if (!field)
        return;
    const RaylanePrecision precision = batch->chunk->rays->precision;
    const Column to = column(batch->chunk->hits, field, width * precision_size(precision));
    if (precision == RAYLANE_FLOAT32)
        scatter_as(to, values, width, items, true);
    else
        scatter_as(to, values, width, items, false);
}

SIMD_INLINE Pack3 facing_normal(Pack3 normal, Pack3 direction, unsigned front)
{
    /* A triangle can be hit and yet too thin for doubles to give it a normal. */
    const Doubles facing = doubles_select(flags_from_bits(front), doubles(1), doubles(-1));
    const Pack3 toward_ray = pack3_select(doubles_le(doubles(DBL_MIN), pack3_reach(normal)),
                                          pack3_scale(normal, facing), pack3_scale(direction, doubles(-1)));
    /* Adding zero turns -0 into 0. */
    return pack3_add(pack3_unit(toward_ray), pack3_of(vec3(0, 0, 0)));
}

/* Spare lanes repeat the first, and so write its record again. */
SIMD_INLINE void write_surfaces(const Batch *batch, const Pairing *pairing, const RayPack *rays, Crossing *crossing,
                                const size_t items[PACK])
{
    const RaylaneHits *hits = batch->chunk->hits;
    const Shape *shape = rl_kernels.shapes[pairing->objects[0]->kind];
    Surface surface;
    surface.wants_uv = hits->u || hits->v;
    if (batch->completes_hits && shape->complete) {
        shape->complete(&pairing->probe, crossing, &surface);
        scatter(batch, hits->t, &crossing->t, 1, items);
        for (unsigned lane = 0; hits->front && lane < PACK; lane++)
            hits->front[items[lane] * (hits->stride ? hits->stride : 1)] = crossing->front >> lane & 1;
    } else {
        shape->describe(&pairing->probe, crossing, &surface);
    }
    surface.position = pack3_along(rays->origin, rays->direction, crossing->t);
    surface.normal = normal_to_world(pairing, surface.normal);
    if (shape->chart && surface.wants_uv)
        shape->chart(&pairing->probe, &surface);

    if (hits->normal) {
        const Pack3 normal = facing_normal(surface.normal, rays->direction, crossing->front);
        scatter(batch, hits->normal, normal.at, 3, items);
    }
    const Doubles u = surface.wants_uv ? surface.u + 0.0 : doubles(0),
                  v = surface.wants_uv ? surface.v + 0.0 : doubles(0);
    scatter(batch, hits->position, surface.position.at, 3, items);
    scatter(batch, hits->u, &u, 1, items);
    scatter(batch, hits->v, &v, 1, items);
}

static void describe_contacts(Batch *batch, const Shape *shape, const Contact *contacts, unsigned count)
{
    (void)shape;
    Pairing pairing;
    rl_pair_contacts(batch, contacts, count, &pairing);
#define CONTACT(lane) contacts[(lane) < count ? (lane) : 0]
#define DISTANCE(lane) CONTACT(lane).t
#define ITEM(lane) CONTACT(lane).item
    Crossing crossing = {.t = {EACH_IN_PACK(DISTANCE)}, .hit = pairing.probe.live};
    for (unsigned lane = 0; lane < PACK; lane++)
        crossing.front |= (unsigned)CONTACT(lane).front << lane;
    write_surfaces(batch, &pairing, &pairing.world_rays, &crossing, (size_t[]){EACH_IN_PACK(ITEM)});
#undef ITEM
}

static void describe_whole_pack(const Batch *batch, uint32_t pack, const Pairing *pairing, size_t first_item)
{
#define ITEM(lane) (first_item + (lane))
    Crossing crossing = {((const Doubles *)batch->t)[pack], WHOLE_PACK, batch->fronts[pack]};
    write_surfaces(batch, pairing, &batch->rays[pack], &crossing, (size_t[]){EACH_IN_PACK(ITEM)});
}

SIMD_INLINE void clear_as(Column to, int width, size_t first_item, uint32_t count, bool is_float)
{
    const size_t size = is_float ? sizeof(float) : sizeof(double);
    char *first = to.data + first_item * to.stride;
    if (to.stride == width * size)
        for (size_t i = 0; i < (size_t)count * width; i++)
            write_number(first + i * size, NAN, is_float);
    else
        for (size_t item = 0; item < count; item++)
            for (int i = 0; i < width; i++)
                write_number(first + item * to.stride + i * size, NAN, is_float);
}

static __attribute__((noinline)) void clear(const Batch *batch, void *field, int width, size_t first_item,
                                            uint32_t count)
{
    const RaylanePrecision precision = batch->chunk->rays->precision;
    const Column to = column(batch->chunk->hits, field, width * precision_size(precision));
    if (field && precision == RAYLANE_FLOAT32)
        clear_as(to, width, first_item, count, true);
    else if (field)
        clear_as(to, width, first_item, count, false);
}

/* Every record starts as a miss. That is quicker than picking the misses out, and brings the records into the cache. */
static void describe_hits(Batch *batch, uint32_t first, uint32_t count, size_t first_item)
{
    const RaylaneHits *hits = batch->chunk->hits;
    clear(batch, hits->position, 3, first_item, count);
    clear(batch, hits->normal, 3, first_item, count);
    clear(batch, hits->u, 1, first_item, count);
    clear(batch, hits->v, 1, first_item, count);
    batch->handler = describe_contacts;
    Pairing pairing;
    int32_t paired = -1;
    for (uint32_t base = 0; base < count; base += 64) {
        uint64_t hitting = 0;
        for (uint32_t i = base; i < base + 64 && i < count; i += PACK) {
            const uint32_t pack = (first + i) / PACK;
            const int32_t common = i + PACK > count ? -1 : common_object(batch->object + first + i);
            if (common < 0) {
                hitting |= (uint64_t)flags_bits(~narrow_ints_negative(((const NarrowInts *)batch->object)[pack]))
                           << (i - base);
                continue;
            }
            pair_whole_pack(batch, pack, common, batch->primitive + first + i, &paired, &pairing);
            describe_whole_pack(batch, pack, &pairing, first_item + i);
        }
        hitting &= count - base < 64 ? ((uint64_t)1 << (count - base)) - 1 : UINT64_MAX;
        for (; hitting; hitting &= hitting - 1) {
            const uint32_t i = base + (uint32_t)__builtin_ctzll(hitting), place = first + i;
            const Contact hit = {batch->t[place], batch->object[place],   batch->primitive[place],
                                 place,           is_front(batch, place), first_item + i};
            enqueue_if(true, batch, batch->world->objects[hit.object].kind, hit);
        }
    }
}

void rl_write_records(Batch *batch, uint32_t first, uint32_t count, size_t first_item)
{
    const RaylaneHits *hits = batch->chunk->hits;
    const Sink sink = open_sink(hits, batch->chunk->rays->precision == RAYLANE_FLOAT32);
    uint32_t done = 0;
    for (const uint32_t plain = hits->stride ? 0 : count; done + PACK <= plain; done += PACK)
        write_pack(&sink, first_item + done, best_hits(batch, (first + done) / PACK), PACK, true);
    for (; done < count; done += PACK)
        write_pack(&sink, first_item + done, best_hits(batch, (first + done) / PACK), count - done, false);
    if (wants_surface(hits))
        describe_hits(batch, first, count, first_item);
}

/* Spare lanes repeat the first. */
SIMD_INLINE HitPack gather_hits(const Hit *hits, size_t count)
{
#define LISTED(lane) hits[(lane) < count ? (lane) : 0]
#define LISTED_T(lane) LISTED(lane).t
#define LISTED_OBJECT(lane) LISTED(lane).object
#define LISTED_PRIMITIVE(lane) LISTED(lane).primitive
    HitPack pack = {{EACH_IN_PACK(LISTED_T)}, {EACH_IN_PACK(LISTED_OBJECT)}, {EACH_IN_PACK(LISTED_PRIMITIVE)}};
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < PACK; lane++)
        pack.front |= (unsigned)LISTED(lane).front << lane;
    return pack;
}

void rl_write_listed_ids(const Chunk *chunk, size_t first_item)
{
    const Sink sink = open_sink(chunk->hits, chunk->rays->precision == RAYLANE_FLOAT32);
    const Hit *hits = chunk->all->items;
    const size_t count = chunk->all->count;
    size_t done = 0;
    for (const size_t plain = chunk->hits->stride ? 0 : count; done + PACK <= plain; done += PACK)
        write_pack(&sink, first_item + done, gather_hits(hits + done, PACK), PACK, true);
    for (; done < count; done += PACK) {
        const uint32_t rest = (uint32_t)smaller_size(count - done, PACK);
        write_pack(&sink, first_item + done, gather_hits(hits + done, rest), rest, false);
    }
}

/* Returns false unless one object has all of a pack of hits. `paired` is as in pair_whole_pack. */
SIMD_INLINE bool describe_listed_pack(Batch *batch, const Hit *hits, size_t first_item, int32_t *paired,
                                      Pairing *pairing)
{
    const HitPack pack = gather_hits(hits, PACK);
    const int32_t id = common_object((const int32_t *)&pack.object);
    if (id < 0)
        return false;
#define LISTED_RAY(lane) hits[lane].ray
    pairing->world_rays = gather_rays(batch, (uint32_t[]){EACH_IN_PACK(LISTED_RAY)});
    pair_with_primitives(batch, id, (const int32_t *)&pack.primitive, paired, pairing);
    enter_object_space(&pairing->world_rays, pairing);
    write_surfaces(batch, pairing, &pairing->world_rays, &(Crossing){pack.t, WHOLE_PACK, pack.front},
                   (size_t[]){EACH_IN_PACK(ITEM)});
    return true;
}

/* Fetching ahead pays where hits are scattered over trees of more than this many bytes. Each of its steps runs some
 * hits ahead of the next. */
enum { FETCH_ABOVE = 8 << 20, FETCH_LEAD = 8 };

SIMD_INLINE void fetch_listed(const Batch *batch, size_t first, int step)
{
    const HitList *all = batch->chunk->all;
    for (size_t i = first; i < first + PACK && i < all->count; i++) {
        const Object *object = &batch->world->objects[all->items[i].object];
        if (rl_kernels.shapes[object->kind]->fetch)
            rl_kernels.shapes[object->kind]->fetch(&object->data, all->items[i].primitive, step);
    }
}

void rl_describe_listed_hits(Batch *batch, size_t first_item)
{
    const Hit *hits = batch->chunk->all->items;
    const size_t count = batch->chunk->all->count;
    const bool fetches = batch->chunk->pitch == 0 && batch->world->tree_bytes > FETCH_ABOVE;
    batch->handler = describe_contacts;
    Pairing pairing;
    int32_t paired = -1;
    for (size_t first = 0; first < count; first += PACK) {
        for (int step = 0; fetches && step < 2; step++)
            fetch_listed(batch, first + (size_t)(2 - step) * FETCH_LEAD, step);
        if (first + PACK <= count && describe_listed_pack(batch, hits + first, first_item + first, &paired, &pairing))
            continue;
        for (size_t i = first; i < first + PACK && i < count; i++)
            enqueue_if(
                true, batch, batch->world->objects[hits[i].object].kind,
                (Contact){hits[i].t, hits[i].object, hits[i].primitive, hits[i].ray, hits[i].front, first_item + i});
    }
}
