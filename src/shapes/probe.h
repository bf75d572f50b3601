/* What a shape's vector routines take and give. Each lane pairs one ray with one primitive. No lane's result may
 * depend on another lane, since that would make answers depend on the batch. */
#pragma once

#include "shapes/shape.h"
#include "simd/pack3.h"

#include <float.h>

typedef struct RayPack {
    Pack3 origin, direction;
    Doubles tmin, tmax;
} RayPack;

/* Lanes that are not live hold valid data, so only work done lane by lane needs to skip them. */
struct Probe {
    RayPack *rays; /* in the shape's own space */
    const ShapeData *data[PACK];
    int32_t primitive[PACK];
    unsigned live;
    bool is_uniform; /* all lanes have the same shape */
};

struct Crossing {
    Doubles t;
    unsigned hit, front; /* a bit for each lane */
};

struct Surface {
    Pack3 position;
    Pack3 normal; /* toward the front, of any length */
    Doubles u, v;
    bool wants_uv;
};

struct Foothold {
    Doubles grain; /* given: how finely the origin is known in the shape's space */
    Pack3 point;
    Pack3 normal; /* unit, toward either side */
    Doubles size; /* of the primitive, which scales the rounding of its own arithmetic */
};

struct Glint {
    Pack3 viewer; /* given */
    Doubles x, y; /* given, to pick by: from 0 to 1 */
    Pack3 position;
    Pack3 normal; /* unit, toward the front */
    Doubles u, v;
    Doubles density; /* by area */
    bool wants_uv;
};

/* A viewer nearer a solid than this share of its size may be on it, and is taken to be inside. */
#define GLINT_MARGIN 0x1p-10

#define DECLARE_SHAPE(kind, name) extern const Shape SIMD_NAME(name);
EACH_SHAPE(DECLARE_SHAPE)
#undef DECLARE_SHAPE

/* A few dozen roundings: a point this far from a surface is on that side of it whoever does the arithmetic. */
#define CLEARANCE 0x1p-47

SIMD_INLINE Doubles foothold_lift(const Foothold *foothold)
{
    return foothold->grain + CLEARANCE * foothold->size;
}

SIMD_INLINE Doubles probe_number(const Probe *probe, int index)
{
#define NUMBER(lane) probe->data[lane]->numbers[index]
    return probe->is_uniform ? doubles(NUMBER(0)) : (Doubles){EACH_IN_PACK(NUMBER)};
#undef NUMBER
}

SIMD_INLINE Pack3 probe_vector(const Probe *probe, int index)
{
    return pack3(probe_number(probe, index), probe_number(probe, index + 1), probe_number(probe, index + 2));
}

/* Finite, with a direction. 0 x is 0 unless x is infinite or NaN. */
SIMD_INLINE Flags is_valid_line(Pack3 origin, Pack3 direction)
{
    const Doubles zero = doubles(0);
    const Doubles x = doubles_loose_msub(origin.x, zero, doubles_loose_msub(direction.x, zero, doubles(DBL_MIN)));
    const Doubles y = doubles_loose_msub(origin.y, zero, direction.y * zero),
                  z = doubles_loose_msub(origin.z, zero, direction.z * zero);
    return doubles_le(x + y + z, pack3_reach(direction));
}

SIMD_INLINE Flags is_valid_ray(const RayPack *rays)
{
    return is_valid_line(rays->origin, rays->direction) & doubles_eq(rays->tmin, rays->tmin) &
           doubles_eq(rays->tmax, rays->tmax);
}

/* Replaces the rays that are not `kept` by one with an empty range, which needs no special case anywhere. */
SIMD_INLINE void disable_rays(RayPack *rays, Flags kept)
{
    rays->origin = pack3_select(kept, rays->origin, pack3_of(vec3(0, 0, 0)));
    rays->direction = pack3_select(kept, rays->direction, pack3_of(vec3(0, 0, 1)));
    rays->tmin = doubles_select(kept, rays->tmin, doubles(1));
    rays->tmax = doubles_select(kept, rays->tmax, doubles(-1));
}

SIMD_INLINE Flags is_in_range(const RayPack *rays, Doubles t)
{
    return doubles_le(rays->tmin, t) & doubles_le(t, rays->tmax) & doubles_lt(doubles_abs(t), doubles(INFINITY));
}

/* The first crossing of a convex solid that the line enters and leaves at these t, where `meets` says it does. */
SIMD_INLINE Crossing cross_solid(const RayPack *rays, Flags meets, Doubles enter, Doubles leave)
{
    const Flags enters = is_in_range(rays, enter);
    return (Crossing){.t = doubles_select(enters, enter, leave),
                      .hit = flags_bits(meets & (enters | is_in_range(rays, leave))),
                      .front = flags_bits(enters)};
}

/* The point at `t`, less `base`. Subtracting first keeps the digits of a shape far from the origin. */
SIMD_INLINE Pack3 point_from(const RayPack *rays, Doubles t, Pack3 base)
{
    return pack3_along(pack3_sub(rays->origin, base), rays->direction, t);
}
