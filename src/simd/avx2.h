/* The vocabulary on AVX2 with FMA. avx512.h says what each word means. */
#pragma once

#include "simd/avx.h"

SIMD_INLINE Floats floats_min(Floats a, Floats b)
{
    return _mm256_min_ps(a, b);
}

SIMD_INLINE Floats floats_max(Floats a, Floats b)
{
    return _mm256_max_ps(a, b);
}

SIMD_INLINE Floats floats_sqrt(Floats a)
{
    return _mm256_sqrt_ps(a);
}

typedef Ints Mask;
typedef Longs Flags;

SIMD_INLINE Floats floats_select(Mask mask, Floats yes, Floats no)
{
    return _mm256_blendv_ps(no, yes, (__m256)mask);
}

SIMD_INLINE Doubles doubles_select(Flags flags, Doubles yes, Doubles no)
{
    return _mm256_blendv_pd(no, yes, (__m256d)flags);
}

#include "simd/vector_masks.h"

SIMD_INLINE Ints lane_numbers(void)
{
    return (Ints){0, 1, 2, 3, 4, 5, 6, 7};
}

SIMD_INLINE Floats floats_madd(Floats a, Floats b, Floats c)
{
    return _mm256_fmadd_ps(a, b, c);
}

SIMD_INLINE Floats floats_msub(Floats a, Floats b, Floats c)
{
    return _mm256_fmsub_ps(a, b, c);
}

SIMD_INLINE Floats floats_nmadd(Floats a, Floats b, Floats c)
{
    return _mm256_fnmadd_ps(a, b, c);
}

SIMD_INLINE Floats floats_least(Floats a)
{
    a = _mm256_min_ps(a, _mm256_permute2f128_ps(a, a, 1));
    a = _mm256_min_ps(a, _mm256_permute_ps(a, 0x4e));
    return _mm256_min_ps(a, _mm256_permute_ps(a, 0xb1));
}

SIMD_INLINE unsigned mask_bits(Mask mask)
{
    return (unsigned)_mm256_movemask_ps((__m256)mask);
}

SIMD_INLINE Ints ints_compress(unsigned bits, Ints a)
{
    const __m256i order = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)&rl_compress_rows[bits]));
    return (Ints)_mm256_sign_epi32(_mm256_permutevar8x32_epi32((__m256i)a, order), order);
}

SIMD_INLINE Ints ints_look_up(const Ints *table, Ints index)
{
    return (Ints)_mm256_permutevar8x32_epi32((__m256i)*table, (__m256i)index);
}

#define SORT_STAGE(keys, partners, lesser) \
    _mm256_blend_epi32(_mm256_max_epi32(keys, partners), _mm256_min_epi32(keys, partners), lesser)

SIMD_INLINE Ints ints_sort_fours(Ints a)
{
    __m256i keys = (__m256i)a;
    keys = SORT_STAGE(keys, _mm256_shuffle_epi32(keys, 0xb1), 0xaa);
    keys = SORT_STAGE(keys, _mm256_shuffle_epi32(keys, 0x1b), 0xcc);
    return (Ints)SORT_STAGE(keys, _mm256_shuffle_epi32(keys, 0xb1), 0xaa);
}

SIMD_INLINE Doubles doubles_min(Doubles a, Doubles b)
{
    return _mm256_min_pd(a, b);
}

SIMD_INLINE Doubles doubles_max(Doubles a, Doubles b)
{
    return _mm256_max_pd(a, b);
}

SIMD_INLINE Doubles doubles_sqrt(Doubles a)
{
    return _mm256_sqrt_pd(a);
}

SIMD_INLINE Doubles doubles_product_error(Doubles a, Doubles b, Doubles product)
{
    return _mm256_fmsub_pd(a, b, product);
}

SIMD_INLINE unsigned flags_bits(Flags flags)
{
    return (unsigned)_mm256_movemask_pd((__m256d)flags);
}

SIMD_INLINE Doubles narrow_widen(Narrow a)
{
    return _mm256_cvtps_pd(a);
}

SIMD_INLINE void floats_scatter(void *const rows[LANES], size_t offset, Floats a, Floats b, Floats c, Floats d)
{
    const __m256 ab_low = _mm256_unpacklo_ps(a, b), ab_high = _mm256_unpackhi_ps(a, b);
    const __m256 cd_low = _mm256_unpacklo_ps(c, d), cd_high = _mm256_unpackhi_ps(c, d);
    const Octet pairs[4] = {_mm256_shuffle_ps(ab_low, cd_low, 0x44), _mm256_shuffle_ps(ab_low, cd_low, 0xee),
                            _mm256_shuffle_ps(ab_high, cd_high, 0x44), _mm256_shuffle_ps(ab_high, cd_high, 0xee)};
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        quad_store((char *)rows[i] + offset, octet_low(pairs[i]));
        quad_store((char *)rows[i + 4] + offset, octet_high(pairs[i]));
    }
}

SIMD_INLINE Floats floats_fold(Floats a, Floats b)
{
    const __m256 folded = _mm256_min_ps(_mm256_shuffle_ps(a, b, 0x88), _mm256_shuffle_ps(a, b, 0xdd));
    return (Floats)_mm256_permute4x64_pd((__m256d)folded, 0xd8);
}

SIMD_INLINE Floats narrow_join(Narrow low, Narrow high)
{
    return octet_join(low, high);
}

SIMD_INLINE Doubles doubles_loose_msub(Doubles a, Doubles b, Doubles c)
{
    return _mm256_fmsub_pd(a, b, c);
}

SIMD_INLINE Flags flags_from_bits(unsigned bits)
{
    const Longs each = {1, 2, 4, 8};
    return ((Longs)ints((int32_t)bits) & each) == each;
}

SIMD_INLINE NarrowInts narrow_from_flags(Flags flags)
{
    return (NarrowInts)_mm_shuffle_ps(octet_low((Octet)flags), octet_high((Octet)flags), 0x88);
}

SIMD_INLINE NarrowInts narrow_ints_select(Flags flags, NarrowInts yes, NarrowInts no)
{
    return (NarrowInts)_mm_blendv_ps((Quad)no, (Quad)yes, (Quad)narrow_from_flags(flags));
}

SIMD_INLINE Flags narrow_ints_negative(NarrowInts a)
{
    return (Flags)_mm256_cvtepi32_epi64((__m128i)(a >> 31));
}

SIMD_INLINE void narrow_load_triples(const char *from, Narrow axes[3])
{
    const float *numbers = (const float *)from;
    for (int axis = 0; axis < 3; axis++)
        axes[axis] = _mm_shuffle_ps(_mm_loadu_ps(numbers + axis), _mm_loadu_ps(numbers + 6 + axis), 0xcc);
}

SIMD_INLINE void doubles_load_triples(const char *from, Doubles axes[3])
{
    const double *numbers = (const double *)from;
    const __m256d xy = _mm256_loadu2_m128d(numbers + 6, numbers), zx = _mm256_loadu2_m128d(numbers + 8, numbers + 2),
                  yz = _mm256_loadu2_m128d(numbers + 10, numbers + 4);
    axes[0] = _mm256_blend_pd(xy, zx, 0xa);
    axes[1] = _mm256_shuffle_pd(xy, yz, 0x5);
    axes[2] = _mm256_blend_pd(zx, yz, 0xa);
}

SIMD_INLINE void floats_from_points(const Quad points[LANES], Floats axes[3])
{
    __m256 rows[4];
    for (int i = 0; i < 4; i++)
        rows[i] = octet_join(points[i], points[i + 4]);
    const __m256 xy_low = _mm256_unpacklo_ps(rows[0], rows[1]), xy_high = _mm256_unpacklo_ps(rows[2], rows[3]);
    axes[0] = _mm256_shuffle_ps(xy_low, xy_high, 0x44);
    axes[1] = _mm256_shuffle_ps(xy_low, xy_high, 0xee);
    axes[2] = _mm256_shuffle_ps(_mm256_unpackhi_ps(rows[0], rows[1]), _mm256_unpackhi_ps(rows[2], rows[3]), 0x44);
}

SIMD_INLINE Ints ints_reverse_bytes(Ints a)
{
    return (Ints)_mm256_shuffle_epi8((__m256i)a, (__m256i)(0x00010203 + (lane_numbers() & 3) * 0x04040404));
}
