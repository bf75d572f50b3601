/* A wave's queues, a vector at a time. */
#pragma once

#include "render/wave.h"
#include "simd/wide.h"

enum {
    STATE_BOUNCES = 0xffff,
    STATE_UNTOUCHED = 1 << 16, /* still the camera's own ray */
    STATE_SCATTERED = 1 << 17, /* by something that is not sharp */
    STATE_FRONT = 1 << 18      /* of the hit in hand */
};

typedef union Cargo {
    struct {
        Float3 weight; /* the share of the light along the ray that reaches the pixel; for a shadow ray, that light */
        Ints slot;
        Ints sample, state;
        Floats density; /* with which the direction was picked; 0 from the camera or a sharp surface */
        Floats leg;     /* the distance from where it was picked */
        Floats range;   /* and from the camera */
    };
    Ints words[CARGO_WORDS];
} Cargo;

typedef struct Rays {
    Wide3 origin, direction;
    Ints object, primitive;
} Rays;

enum { VERTEX_WORDS = CARGO_WORDS + 8 };

/* Paths at the surfaces that they have hit. */
typedef struct Vertex {
    Wide3 position;
    Wide u, v;
    union {
        struct {
            Cargo cargo;
            Float3 direction;
            Float3 normal; /* geometric, toward the viewer */
            Ints object, primitive;
        };
        Ints words[VERTEX_WORDS];
    };
} Vertex;

SIMD_INLINE Mask lanes_below(size_t first, size_t end)
{
    return ints_lt(lane_numbers(), ints((int32_t)(end - first)));
}

SIMD_INLINE Wide3 wide3_load(const double arrays[3][WAVE_ROOM], size_t first)
{
    return (Wide3){{wide_load(arrays[0] + first), wide_load(arrays[1] + first), wide_load(arrays[2] + first)}};
}

SIMD_INLINE Cargo load_cargo(const Queue *queue, size_t first, int words)
{
    Cargo cargo;
#pragma GCC unroll 16
    for (int word = 0; word < CARGO_WORDS; word++)
        cargo.words[word] = word < words ? ints_load(queue->cargo[word] + first) : ints(0);
    return cargo;
}

/* The queue may be the one that is being read, as long as these lanes have been. */
SIMD_INLINE void push_rays(Queue *queue, unsigned bits, const Rays *rays, const Cargo *cargo, int words)
{
    const size_t end = queue->count;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        wide_store_chosen(queue->origin[axis] + end, bits, rays->origin.axes[axis]);
        wide_store_chosen(queue->direction[axis] + end, bits, rays->direction.axes[axis]);
    }
    ints_store_chosen(queue->object + end, bits, rays->object);
    ints_store_chosen(queue->primitive + end, bits, rays->primitive);
#pragma GCC unroll 16
    for (int word = 0; word < words; word++)
        ints_store_chosen(queue->cargo[word] + end, bits, cargo->words[word]);
    queue->count = end + bit_count(bits);
    queue->leaves_surfaces = true;
}

SIMD_INLINE void push_shadow_rays(Queue *queue, unsigned bits, const Rays *rays, Wide tmax, Float3 light, Ints slot)
{
    wide_store_chosen(queue->tmax + queue->count, bits, tmax);
    push_rays(queue, bits, rays, &(Cargo){{light, slot}}, SHADOW_WORDS);
}

/* Whether any material reads more of a hit than its normal. */
static inline bool needs_uv(const RaylaneLook *look)
{
    return look->traits & (TRAIT_HAS_PATTERN | TRAIT_HAS_MAPS) || look->has_attributes;
}

/* Moves rays to their hits. The cargo is left to the caller. */
SIMD_INLINE void arrive(const Queue *queue, const WaveHits *hits, size_t first, Vertex *vertex)
{
    const Wide3 origin = wide3_load(queue->origin, first), direction = wide3_load(queue->direction, first);
    const Wide t = wide_load(hits->t + first);
    vertex->position = wide3_along(&origin, &direction, t);
    vertex->direction = float3_from_wide(&direction);
    vertex->u = wide_load(hits->u + first);
    vertex->v = wide_load(hits->v + first);
    Doubles low[3], high[3];
    doubles_load_triples((const char *)hits->normal[first], low);
    doubles_load_triples((const char *)hits->normal[first + PACK], high);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        vertex->normal.at[axis] = floats_from_wide((Wide){{low[axis], high[axis]}});
    vertex->object = ints_load(hits->object + first);
    vertex->primitive = ints_load(hits->primitive + first);

    vertex->cargo.state = (vertex->cargo.state & ~STATE_FRONT) | ints_from_bools(hits->front + first) * STATE_FRONT;
    vertex->cargo.leg += floats_from_wide(t);
    vertex->cargo.range += floats_from_wide(t);
}

/* Slots ascend, and until paths begin to end they do so by one. */
SIMD_INLINE void deposit(Wave *wave, unsigned bits, Ints slot, Float3 radiance)
{
    if (bits == (1U << LANES) - 1 && slot[LANES - 1] - slot[0] == LANES - 1) {
#pragma GCC unroll 3
        for (int channel = 0; channel < 3; channel++) {
            const Floats sum = (Floats)ints_load(wave->radiance[channel] + slot[0]) + radiance.at[channel];
            memcpy(wave->radiance[channel] + slot[0], &sum, sizeof sum);
        }
        return;
    }
    FOR_EACH_LANE (lane, bits)
        for (int channel = 0; channel < 3; channel++)
            wave->radiance[channel][slot[lane]] += radiance.at[channel][lane];
}

/* Applies the user's clamp to light that has had `bounces`. */
SIMD_INLINE Float3 tame(const Setting *setting, Float3 radiance, Ints bounces)
{
    if (setting->options.clamp == 0)
        return radiance;
    const Floats excess = floats_max(float3_greatest(radiance) / (float)setting->options.clamp, floats(1));
    return float3_select(ints_lt(ints(1), bounces), float3_scale(radiance, 1 / excess), radiance);
}

/* The stages, each in its own file. */
#define rl_launch SIMD_NAME(rl_launch)
#define rl_cast_queue SIMD_NAME(rl_cast_queue)
#define rl_trace_shadows SIMD_NAME(rl_trace_shadows)

/* Fills the queue of paths with the camera's rays. */
void rl_launch(Wave *wave);

RaylaneStatus rl_cast_queue(Wave *wave, const Queue *queue, bool both_sides, RaylaneError *error);

/* Adds the light of each ray that gets through, and empties the queue. */
RaylaneStatus rl_trace_shadows(Wave *wave, Queue *queue, RaylaneError *error);
