/* Doubles to go with Floats: LANES of them, as two packs. */
#pragma once

#include "simd/float3.h"
#include "simd/pack3.h"

typedef union Wide {
    Doubles half[2];
    double at[LANES];
} Wide;

typedef struct Wide3 {
    Wide axes[3];
} Wide3;

SIMD_INLINE Wide wide_load(const double *from)
{
    Wide wide;
    memcpy(&wide.half[0], from, sizeof(Doubles));
    memcpy(&wide.half[1], from + PACK, sizeof(Doubles));
    return wide;
}

SIMD_INLINE Wide wide_from_floats(Floats a)
{
    return (Wide){{narrow_widen(floats_half(&a, 0)), narrow_widen(floats_half(&a, 1))}};
}

SIMD_INLINE Floats floats_from_wide(Wide a)
{
    return narrow_join(doubles_narrow(a.half[0]), doubles_narrow(a.half[1]));
}

SIMD_INLINE Wide3 wide3_from_floats(Float3 a)
{
    return (Wide3){{wide_from_floats(a.x), wide_from_floats(a.y), wide_from_floats(a.z)}};
}

SIMD_INLINE Float3 float3_from_wide(const Wide3 *a)
{
    return float3(floats_from_wide(a->axes[0]), floats_from_wide(a->axes[1]), floats_from_wide(a->axes[2]));
}

SIMD_INLINE Pack3 wide3_half(const Wide3 *a, int half)
{
    return pack3(a->axes[0].half[half], a->axes[1].half[half], a->axes[2].half[half]);
}

SIMD_INLINE void wide3_set_half(Wide3 *a, int half, Pack3 value)
{
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        a->axes[axis].half[half] = value.at[axis];
}

/* from + steps * step */
SIMD_INLINE Wide3 wide3_along(const Wide3 *from, const Wide3 *step, Wide steps)
{
    Wide3 to;
#pragma GCC unroll 6
    for (int i = 0; i < 6; i++)
        to.axes[i / 2].half[i % 2] = from->axes[i / 2].half[i % 2] + step->axes[i / 2].half[i % 2] * steps.half[i % 2];
    return to;
}

/* Writes the chosen lanes in order, and spoils what follows them, up to LANES items in all. */
SIMD_INLINE void ints_store_chosen(int32_t *to, unsigned bits, Ints a)
{
    ints_store(to, ints_compress(bits, a));
}

/* Each of up to eight bits, twice. */
SIMD_INLINE unsigned double_bits(unsigned bits)
{
    bits = (bits | bits << 4) & 0x0f0f;
    bits = (bits | bits << 2) & 0x3333;
    return ((bits | bits << 1) & 0x5555) * 3;
}

SIMD_INLINE void wide_store_chosen(double *to, unsigned bits, Wide a)
{
    const Ints low = ints_compress(double_bits(bits & WHOLE_PACK), (Ints)a.half[0]);
    const Ints high = ints_compress(double_bits(bits >> PACK), (Ints)a.half[1]);
    memcpy(to, &low, sizeof low);
    memcpy(to + bit_count(bits & WHOLE_PACK), &high, sizeof high);
}
