/* The words that the baseline takes from SSE2. */
#pragma once

#include <emmintrin.h>

SIMD_INLINE Floats floats_min(Floats a, Floats b)
{
    return _mm_min_ps(a, b);
}

SIMD_INLINE Floats floats_max(Floats a, Floats b)
{
    return _mm_max_ps(a, b);
}

SIMD_INLINE Floats floats_sqrt(Floats a)
{
    return _mm_sqrt_ps(a);
}

#include "simd/vector_masks.h"

SIMD_INLINE Floats floats_madd(Floats a, Floats b, Floats c)
{
    return a * b + c;
}

SIMD_INLINE unsigned mask_bits(Mask mask)
{
    return (unsigned)_mm_movemask_ps((__m128)mask);
}

SIMD_INLINE unsigned flags_bits(Flags flags)
{
    return (unsigned)_mm_movemask_pd((__m128d)flags);
}

SIMD_INLINE Ints ints_compress(unsigned bits, Ints a)
{
    const int32_t source[12] = {[8] = a[0], a[1], a[2], a[3]};
    const uint8_t *order = (const uint8_t *)&rl_compress_rows[bits];
    return (Ints){source[order[0]], source[order[1]], source[order[2]], source[order[3]]};
}

SIMD_INLINE Doubles doubles_min(Doubles a, Doubles b)
{
    return _mm_min_pd(a, b);
}

SIMD_INLINE Doubles doubles_max(Doubles a, Doubles b)
{
    return _mm_max_pd(a, b);
}

SIMD_INLINE Doubles doubles_sqrt(Doubles a)
{
    return _mm_sqrt_pd(a);
}

SIMD_INLINE Doubles upper_26_bits(Doubles a)
{
    const Doubles spread = a * (0x1p27 + 1);
    return spread - (spread - a);
}

/* Dekker's product, for want of a fused multiply-add. */
SIMD_INLINE Doubles doubles_product_error(Doubles a, Doubles b, Doubles product)
{
    const Doubles a_high = upper_26_bits(a), a_low = a - a_high;
    const Doubles b_high = upper_26_bits(b), b_low = b - b_high;
    return ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low;
}
