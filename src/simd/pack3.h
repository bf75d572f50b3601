/* A pack of points or directions in doubles: lane i of x, y and z is one vector. */
#pragma once

#include "base/vec3.h"
#include "simd/simd.h"

typedef union Pack3 {
    struct {
        Doubles x, y, z;
    };
    Doubles at[3];
} Pack3;

SIMD_INLINE Pack3 pack3(Doubles x, Doubles y, Doubles z)
{
    return (Pack3){{x, y, z}};
}

SIMD_INLINE Pack3 pack3_of(Vec3 a)
{
    return pack3(doubles(a.x), doubles(a.y), doubles(a.z));
}

SIMD_INLINE Vec3 pack3_lane(const Pack3 *a, unsigned lane)
{
    return vec3(a->x[lane], a->y[lane], a->z[lane]);
}

/* rows[i][column] in lane i. Separate loads are faster than a gather instruction on most processors. */
SIMD_INLINE Doubles doubles_gather(const double *const rows[PACK], size_t column)
{
#define ITEM(lane) rows[lane][column]
    return (Doubles){EACH_IN_PACK(ITEM)};
#undef ITEM
}

SIMD_INLINE Pack3 pack3_gather(const double *const rows[PACK], size_t column)
{
    return pack3(doubles_gather(rows, column), doubles_gather(rows, column + 1), doubles_gather(rows, column + 2));
}

SIMD_INLINE Pack3 pack3_add(Pack3 a, Pack3 b)
{
    return pack3(a.x + b.x, a.y + b.y, a.z + b.z);
}

SIMD_INLINE Pack3 pack3_sub(Pack3 a, Pack3 b)
{
    return pack3(a.x - b.x, a.y - b.y, a.z - b.z);
}

SIMD_INLINE Pack3 pack3_scale(Pack3 a, Doubles factor)
{
    return pack3(a.x * factor, a.y * factor, a.z * factor);
}

/* from + steps * step */
SIMD_INLINE Pack3 pack3_along(Pack3 from, Pack3 step, Doubles steps)
{
    return pack3_add(from, pack3_scale(step, steps));
}

SIMD_INLINE Pack3 pack3_abs(Pack3 a)
{
    return pack3(doubles_abs(a.x), doubles_abs(a.y), doubles_abs(a.z));
}

SIMD_INLINE Pack3 pack3_select(Flags flags, Pack3 yes, Pack3 no)
{
    return pack3(doubles_select(flags, yes.x, no.x), doubles_select(flags, yes.y, no.y),
                 doubles_select(flags, yes.z, no.z));
}

SIMD_INLINE Doubles pack3_dot(Pack3 a, Pack3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

SIMD_INLINE Pack3 pack3_cross(Pack3 a, Pack3 b)
{
    return pack3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/* The cross product with every term made positive, which scales its rounding error. */
SIMD_INLINE Pack3 pack3_cross_magnitude(Pack3 a, Pack3 b)
{
    a = pack3_abs(a);
    b = pack3_abs(b);
    return pack3(a.y * b.z + a.z * b.y, a.z * b.x + a.x * b.z, a.x * b.y + a.y * b.x);
}

/* The largest magnitude of a component. */
SIMD_INLINE Doubles pack3_reach(Pack3 a)
{
    a = pack3_abs(a);
    return doubles_max(doubles_max(a.x, a.y), a.z);
}

SIMD_INLINE Doubles pack3_length(Pack3 a)
{
    return doubles_sqrt(pack3_dot(a, a));
}

/* Scaling by a power of two first keeps the squares in range for a vector of any length. */
SIMD_INLINE Pack3 pack3_unit(Pack3 a)
{
    a = pack3_scale(a, doubles_normalizer(pack3_reach(a)));
    const Doubles length = doubles_sqrt(pack3_dot(a, a));
    return pack3(a.x / length, a.y / length, a.z / length);
}
