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

#include "simd/unfused.h"
#include "simd/vector_masks.h"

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
