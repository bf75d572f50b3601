/* A chunk of rays being traced, and the stages that it goes through:
 *
 *   load       the caller's rays become packs of doubles
 *   leave      rays that start from a surface are set down just clear of it
 *   traverse   float32 steps walk the trees, by tiles or in lock step, and find contacts: pairs of a ray and a
 *              primitive that it may meet
 *   settle     each contact is decided by its shape, in double, and merged into its ray's result
 *   record     the hit records go to the caller's arrays */
#pragma once

#include "base/memory.h"
#include "trace/aim.h"
#include "trace/kernels.h"

enum {
    FLIGHT = LANES < 16 ? 56 : 64, /* the most rays in flight at once */
    QUEUE_CAPACITY = MAX_ERRANDS,
};

/* What float32 has found for a pack of rays in the world's sole mesh. */
typedef struct Findings {
    Narrow near, far;     /* the hit's distance lies between these */
    NarrowInts triangle;  /* a sure hit, or -1 */
    NarrowInts contested; /* -1 where some other triangle could not be ruled out, else 0 */
} Findings;

/* Some of a batch's packs: `rows` runs of `columns`, `row_step` apart. */
typedef struct Patch {
    uint32_t first, columns, rows, row_step;
} Patch;

/* NOLINTBEGIN(bugprone-macro-parentheses): `pack` is a name to declare. */
#define FOR_EACH_PACK(pack, patch)                                                                           \
    for (uint32_t row_ = 0, start_ = (patch).first; row_ < (patch).rows; row_++, start_ += (patch).row_step) \
        for (uint32_t pack = start_; pack < start_ + (patch).columns; pack++)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct Batch Batch;

/* Works on up to PACK contacts with one kind of shape. */
typedef void PackHandler(Batch *batch, const Shape *shape, const Contact *contacts, unsigned count);

struct Batch {
    Chunk *chunk;
    const World *world;
    Query query;
    uint32_t row_length; /* a row of the chunk, padded to whole packs or, in a rectangle, whole tiles */
    uint32_t pack_count;
    bool hides_backs;
    bool has_masks;
    bool has_departures; /* some rays may start from a surface */
    bool completes_hits; /* a best hit's t may be NaN until its record is written */
    bool out_of_memory;

    /* For each pack. */
    RayPack *rays;
    Ruler *rulers;
    Findings *findings;
    uint8_t *live;    /* a bit for each ray that is not padding */
    uint8_t *pending; /* a bit for each ray that has yet to traverse */
    uint8_t *fronts;  /* a bit for each best hit */

    /* For each ray. */
    uint32_t *masks;
    int32_t *from_object, *from_primitive;
    double *t; /* this and the next two hold the best hit so far */
    int32_t *object, *primitive;

    /* For each ray in flight: its lane, a second for inside an instance, its stack's references, then their keys. */
    char *berths;
    size_t berth_size;
    uint32_t berth_count;
    ptrdiff_t key_offset;

    /* The caller's next rays, to fetch ahead. */
    const char *next_origins, *next_directions;
    ptrdiff_t next_pack_step, next_row_step;

    /* Contacts wait by kind of shape until they fill some packs. */
    PackHandler *handler;
    unsigned queued[SHAPE_KINDS];
    Contact queues[SHAPE_KINDS][QUEUE_CAPACITY];
};

#define rl_kernels SIMD_NAME(rl_kernels)
extern const Kernels rl_kernels;

#define rl_scratch_size SIMD_NAME(rl_scratch_size)
size_t rl_scratch_size(const World *world, uint32_t ray_count);
#define rl_trace_chunk SIMD_NAME(rl_trace_chunk)
RaylaneStatus rl_trace_chunk(Chunk *chunk, RaylaneError *error);
#define rl_write_all_hits SIMD_NAME(rl_write_all_hits)
void rl_write_all_hits(Chunk *chunk, size_t first_item);

/* Answers the chunk and returns true, if the world is one plane and the query a simple one. */
#define rl_stream_past_plane SIMD_NAME(rl_stream_past_plane)
bool rl_stream_past_plane(Chunk *chunk);

/* Answers a chunk of one ray and returns true, if the world's one bounded object is a mesh and the query a simple one.
 */
#define rl_trace_lone_ray SIMD_NAME(rl_trace_lone_ray)
bool rl_trace_lone_ray(Chunk *chunk);

#define rl_load_rays SIMD_NAME(rl_load_rays)
void rl_load_rays(Batch *batch);
#define rl_leave_surfaces SIMD_NAME(rl_leave_surfaces)
RaylaneStatus rl_leave_surfaces(Batch *batch, RaylaneError *error);
/* Settles a shape with a single primitive against the rays of a patch whose bits are set in `chosen`, which has an
 * item for each of the batch's packs. Flush the queues afterwards. */
#define rl_meet_object SIMD_NAME(rl_meet_object)
void rl_meet_object(Batch *batch, int32_t id, Patch patch, const uint8_t *chosen);
#define rl_trace_tiles SIMD_NAME(rl_trace_tiles)
void rl_trace_tiles(Batch *batch);
#define rl_traverse SIMD_NAME(rl_traverse)
void rl_traverse(Batch *batch);
#define rl_settle_pack SIMD_NAME(rl_settle_pack)
PackHandler rl_settle_pack;
/* The same for a whole queue, of a shape that searches. */
#define rl_settle_by_search SIMD_NAME(rl_settle_by_search)
void rl_settle_by_search(Batch *batch, const Shape *shape, const Contact *contacts, unsigned count);

/* Writes the best hits of `count` rays, from `first` on, as the records from `first_item` on. Flush the queues
 * afterwards. */
#define rl_write_records SIMD_NAME(rl_write_records)
void rl_write_records(Batch *batch, uint32_t first, uint32_t count, size_t first_item);

/* The same for the list of all hits of a chunk of one row, in two parts. Only the second needs the rays. */
#define rl_write_listed_ids SIMD_NAME(rl_write_listed_ids)
void rl_write_listed_ids(const Chunk *chunk, size_t first_item);
#define rl_describe_listed_hits SIMD_NAME(rl_describe_listed_hits)
void rl_describe_listed_hits(Batch *batch, size_t first_item);

/* Hands a queue's contacts, or those of all queues, to the handler. */
#define rl_flush_queue SIMD_NAME(rl_flush_queue)
void rl_flush_queue(Batch *batch, unsigned kind);
#define rl_flush_queues SIMD_NAME(rl_flush_queues)
void rl_flush_queues(Batch *batch);

/* Taking the condition as a number spares the caller a branch that it could not predict. */
SIMD_INLINE void enqueue_if(bool condition, Batch *batch, unsigned kind, Contact contact)
{
    batch->queues[kind][batch->queued[kind]] = contact;
    batch->queued[kind] += condition;
    if (UNLIKELY(batch->queued[kind] == QUEUE_CAPACITY))
        rl_flush_queue(batch, kind);
}

/* Whether any field is wanted that needs the shape's description of the surface. */
static inline bool wants_surface(const RaylaneHits *hits)
{
    return hits->position || hits->normal || hits->u || hits->v;
}

static inline bool has_rounded_results(const Chunk *chunk)
{
    return chunk->rays->precision == RAYLANE_FLOAT32 || chunk->rounds_results;
}

/* Sets all but the batch's size and its arrays. */
SIMD_INLINE void begin_batch(Chunk *chunk, Batch *batch)
{
    batch->chunk = chunk;
    batch->world = chunk->world;
    batch->query = chunk->query;
    batch->hides_backs = chunk->query == QUERY_CLOSEST && chunk->world->has_one_sided && !chunk->rays->both_sides;
    batch->has_masks = chunk->rays->masks.data != NULL;
    batch->has_departures = chunk->rays->from_object.data != NULL;
    batch->completes_hits = chunk->query == QUERY_CLOSEST && has_rounded_results(chunk) && wants_surface(chunk->hits);
    batch->out_of_memory = false;
    for (int kind = 0; kind < SHAPE_KINDS; kind++)
        batch->queued[kind] = 0;
}

SIMD_INLINE void meet_unbounded(Batch *batch)
{
    batch->handler = rl_settle_pack;
    for (size_t i = 0; i < batch->world->unbounded_count; i++) {
        rl_meet_object(batch, batch->world->unbounded[i], (Patch){0, batch->pack_count, 1}, batch->live);
        rl_flush_queues(batch);
    }
}

/* A stack has room for its two floors, and for a whole vector stored at its top. */
SIMD_INLINE size_t stack_bytes(const World *world)
{
    return round_up((world->stack_need + 2 + LANES) * sizeof(int32_t), CACHE_LINE);
}

/* Rays take off a whole pack at a time. */
SIMD_INLINE uint32_t berth_count(uint32_t pack_count)
{
    return pack_count * PACK < FLIGHT ? pack_count * PACK : FLIGHT;
}

/* A ray's origin.x; its other numbers follow at intervals of PACK, in the order of a RayPack. */
SIMD_INLINE double *ray_numbers(const Batch *batch, uint32_t ray)
{
    return (double *)&batch->rays[ray / PACK] + ray % PACK;
}

/* A ray's place among the caller's. */
SIMD_INLINE size_t ray_index(const Batch *batch, uint32_t ray)
{
    return batch->chunk->first + ray / batch->row_length * batch->chunk->pitch + ray % batch->row_length;
}

SIMD_INLINE bool can_see(const Batch *batch, uint32_t ray, const Object *object)
{
    return !batch->has_masks || (batch->masks[ray] == 0) | ((batch->masks[ray] & object->mask) != 0);
}

/* `id` may be -1, for no object. */
SIMD_INLINE bool hides_backs_of(const Batch *batch, int32_t id)
{
    return batch->hides_backs && id >= 0 && batch->world->objects[id].front_only;
}

/* The primitive of `object` that the ray starts from, or -1. */
SIMD_INLINE int32_t departure_from(const Batch *batch, uint32_t ray, int32_t object)
{
    return batch->has_departures ? batch->from_primitive[ray] | -(batch->from_object[ray] != object) : -1;
}

SIMD_INLINE NarrowInts departures_from(const Batch *batch, uint32_t pack, int32_t object)
{
    if (!batch->has_departures)
        return (NarrowInts){0} - 1;
    return ((const NarrowInts *)batch->from_primitive)[pack] |
           (((const NarrowInts *)batch->from_object)[pack] != object);
}

/* The live rays of a pack that can see `object`. */
SIMD_INLINE unsigned rays_that_see(const Batch *batch, uint32_t pack, const Object *object)
{
    if (!batch->has_masks)
        return batch->live[pack];
    const NarrowInts masks = ((const NarrowInts *)batch->masks)[pack];
    return batch->live[pack] & flags_bits(narrow_ints_negative((masks == 0) | ((masks & (int32_t)object->mask) != 0)));
}

SIMD_INLINE bool is_front(const Batch *batch, uint32_t ray)
{
    return batch->fronts[ray / PACK] >> ray % PACK & 1;
}

SIMD_INLINE void set_best(Batch *batch, uint32_t place, const Contact *hit)
{
    batch->t[place] = hit->t;
    batch->object[place] = hit->object;
    batch->primitive[place] = hit->primitive;
    batch->fronts[place / PACK] ^= (uint8_t)((is_front(batch, place) ^ hit->front) << place % PACK);
}

/* What is left of each ray's range, given its best hit so far. It is empty if the query has its answer. */
SIMD_INLINE Doubles remaining_tmax(const Batch *batch, Doubles tmax, Doubles best)
{
    if (batch->query == QUERY_ANY)
        return doubles_select(doubles_lt(best, doubles(INFINITY)), doubles(NAN), tmax);
    return doubles_min(tmax, best);
}

/* Loading a chunk would wait on memory with nothing to compute, so each pack's work fetches its place in the next. */
SIMD_INLINE void fetch_ahead(const Batch *batch, uint32_t row, uint32_t pack_in_row)
{
    const ptrdiff_t offset = row * batch->next_row_step + pack_in_row * batch->next_pack_step;
    for (ptrdiff_t line = 0; line < batch->next_pack_step; line += 64) {
        __builtin_prefetch(batch->next_origins + offset + line, 0, 2);
        __builtin_prefetch(batch->next_directions + offset + line, 0, 2);
    }
}
