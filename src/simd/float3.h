/* Directions and colours in float32, LANES at a time. Nothing here fuses or estimates, so every instruction set gives
 * the same bits for numbers that are not NaN. */
#pragma once

#include "base/vec3.h"
#include "simd/simd.h"

#define PI_F ((float)PI)

/* Lists item(lane) for all LANES, to build a vector with no trip through memory. */
#if SIMD_BYTES == 64
#define EACH_IN_VECTOR(item) \
    EACH_IN_PACK(item), item(8), item(9), item(10), item(11), item(12), item(13), item(14), item(15)
#elif SIMD_BYTES == 32
#define EACH_IN_VECTOR(item) EACH_IN_PACK(item), item(4), item(5), item(6), item(7)
#else
#define EACH_IN_VECTOR(item) EACH_IN_PACK(item), item(2), item(3)
#endif

/* Runs the next statement for each set bit, lowest first. */
#define FOR_EACH_LANE(lane, bits) /* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration */   \
    for (unsigned lanes_left = (bits), lane; lanes_left && ((lane) = lowest_bit(lanes_left), true); \
         lanes_left &= lanes_left - 1)

SIMD_INLINE Floats floats_from_ints(Ints a)
{
    return __builtin_convertvector(a, Floats);
}

/* Toward zero. */
SIMD_INLINE Ints ints_from_floats(Floats a)
{
    return __builtin_convertvector(a, Ints);
}

SIMD_INLINE Ints ints_from_bools(const bool *from)
{
#define BYTE(lane) ((const uint8_t *)from)[lane]
    return (Ints){EACH_IN_VECTOR(BYTE)};
#undef BYTE
}

SIMD_INLINE Ints ints_select(Mask mask, Ints yes, Ints no)
{
    return (Ints)floats_select(mask, (Floats)yes, (Floats)no);
}

/* The lanes of `a` that have any of `bits`. */
SIMD_INLINE Mask ints_have(Ints a, int32_t bits)
{
    return (Mask)~ints_eq(a & bits, ints(0));
}

SIMD_INLINE Mask floats_positive(Floats a)
{
    return floats_lt(floats(0), a);
}

/* `a` among the mask, and 0 elsewhere. */
SIMD_INLINE Floats floats_only(Mask mask, Floats a)
{
    return floats_select(mask, a, floats(0));
}

SIMD_INLINE Floats floats_clamp(Floats a, float low, float high)
{
    return floats_min(floats_max(a, floats(low)), floats(high));
}

/* The root of what rounding may have made negative. */
SIMD_INLINE Floats floats_root(Floats a)
{
    return floats_sqrt(floats_max(a, floats(0)));
}

/* The sine of up to a quarter turn either way, by Taylor's series, within float rounding. */
SIMD_INLINE Floats floats_sine(Floats turns)
{
    const Floats angle = turns * (2 * PI_F), square = angle * angle;
    const Floats tail = -1.F / 5040 + square * (1.F / 362880 + square * (-1.F / 39916800));
    return angle * (1 + square * (-1.F / 6 + square * (1.F / 120 + square * tail)));
}

typedef struct Float2 {
    Floats x, y;
} Float2;

/* The cosine and sine of up to half a turn either way. */
SIMD_INLINE Float2 floats_circle(Floats turns)
{
    const Floats from_y_axis = 0.25F - floats_abs(turns);
    const Floats from_x_axis = floats_min(floats_abs(turns), 0.5F - floats_abs(turns));
    return (Float2){floats_sine(from_y_axis), floats_times_sign(floats_sine(from_x_axis), turns)};
}

/* The angle of (x, y) from the x axis, in turns from -1/2 to 1/2. */
SIMD_INLINE Floats floats_turns(Floats y, Floats x)
{
    const Floats rise = floats_abs(y), run = floats_abs(x);
    const Floats low = floats_min(rise, run), high = floats_max(floats_max(rise, run), floats(1e-30F));
    /* Measuring steep slopes from the diagonal leaves one below 0.42, where seven terms of the series are enough. */
    const Mask is_steep = floats_lt(0.41421356F * high, low);
    const Floats slope = floats_select(is_steep, low - high, low) / floats_select(is_steep, low + high, high);
    Floats series = floats(0);
#pragma GCC unroll 7
    for (int power = 13; power > 0; power -= 2)
        series = 1.F / (float)power - slope * slope * series;
    Floats turns = slope * series * (0.5F / PI_F) + floats_only(is_steep, floats(0.125F));
    turns = floats_select(floats_lt(run, rise), 0.25F - turns, turns);
    return floats_times_sign(floats_select(floats_lt(x, floats(0)), 0.5F - turns, turns), y);
}

typedef union Float3 {
    struct {
        Floats x, y, z;
    };
    Floats at[3];
} Float3;

SIMD_INLINE Float3 float3(Floats x, Floats y, Floats z)
{
    return (Float3){{x, y, z}};
}

SIMD_INLINE Float3 float3_all(Floats a)
{
    return float3(a, a, a);
}

SIMD_INLINE Float3 float3_of(Vec3 a)
{
    return float3(floats((float)a.x), floats((float)a.y), floats((float)a.z));
}

SIMD_INLINE Float3 float3_from_quad(Quad a)
{
    return float3(floats(a[0]), floats(a[1]), floats(a[2]));
}

SIMD_INLINE Float3 float3_from_points(const Quad points[LANES])
{
    Float3 all;
    floats_from_points(points, all.at);
    return all;
}

SIMD_INLINE Vec3 float3_lane(const Float3 *a, unsigned lane)
{
    return vec3(a->x[lane], a->y[lane], a->z[lane]);
}

SIMD_INLINE Float3 float3_add(Float3 a, Float3 b)
{
    return float3(a.x + b.x, a.y + b.y, a.z + b.z);
}

SIMD_INLINE Float3 float3_sub(Float3 a, Float3 b)
{
    return float3(a.x - b.x, a.y - b.y, a.z - b.z);
}

SIMD_INLINE Float3 float3_multiply(Float3 a, Float3 b)
{
    return float3(a.x * b.x, a.y * b.y, a.z * b.z);
}

SIMD_INLINE Float3 float3_scale(Float3 a, Floats factor)
{
    return float3(a.x * factor, a.y * factor, a.z * factor);
}

SIMD_INLINE Float3 float3_negate(Float3 a)
{
    return float3(-a.x, -a.y, -a.z);
}

/* from + steps * step */
SIMD_INLINE Float3 float3_along(Float3 from, Float3 step, Floats steps)
{
    return float3_add(from, float3_scale(step, steps));
}

SIMD_INLINE Float3 float3_select(Mask mask, Float3 yes, Float3 no)
{
    return float3(floats_select(mask, yes.x, no.x), floats_select(mask, yes.y, no.y), floats_select(mask, yes.z, no.z));
}

SIMD_INLINE Float3 float3_only(Mask mask, Float3 a)
{
    return float3_select(mask, a, float3_all(floats(0)));
}

SIMD_INLINE Floats float3_dot(Float3 a, Float3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

SIMD_INLINE Float3 float3_cross(Float3 a, Float3 b)
{
    return float3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/* Of the angle between unit vectors. Unlike 1 - cos^2, it keeps its digits for a small angle. */
SIMD_INLINE Floats float3_squared_sine(Float3 a, Float3 b)
{
    const Float3 across = float3_cross(a, b);
    return float3_dot(across, across);
}

SIMD_INLINE Floats float3_greatest(Float3 a)
{
    return floats_max(floats_max(a.x, a.y), a.z);
}

SIMD_INLINE Float3 float3_unit(Float3 a)
{
    return float3_scale(a, 1 / floats_sqrt(float3_dot(a, a)));
}

typedef struct Axes {
    Float3 x, y, z;
} Axes;

/* `z` is unit. Duff and others, "Building an Orthonormal Basis, Revisited", 2017. */
SIMD_INLINE Axes axes_around(Float3 z)
{
    const Floats sign = floats_times_sign(floats(1), z.z), a = -1 / (sign + z.z), b = z.x * z.y * a;
    return (Axes){float3(1 + sign * z.x * z.x * a, sign * b, -sign * z.x), float3(b, sign + z.y * z.y * a, -z.y), z};
}

SIMD_INLINE Float3 axes_to_world(const Axes *axes, Float3 a)
{
    return float3_along(float3_along(float3_scale(axes->x, a.x), axes->y, a.y), axes->z, a.z);
}

SIMD_INLINE Float3 axes_from_world(const Axes *axes, Float3 a)
{
    return float3(float3_dot(axes->x, a), float3_dot(axes->y, a), float3_dot(axes->z, a));
}
