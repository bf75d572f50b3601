/* The vocabulary on AVX-512 (F, DQ, BW, VL). The comments here hold for every instruction set. */
#pragma once

#include "simd/avx.h"

typedef __mmask16 Mask;
typedef __mmask8 Flags;

SIMD_INLINE Ints lane_numbers(void)
{
    return (Ints){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
}

/* a * b + c */
SIMD_INLINE Floats floats_madd(Floats a, Floats b, Floats c)
{
    return _mm512_fmadd_ps(a, b, c);
}

/* a * b - c */
SIMD_INLINE Floats floats_msub(Floats a, Floats b, Floats c)
{
    return _mm512_fmsub_ps(a, b, c);
}

/* c - a * b */
SIMD_INLINE Floats floats_nmadd(Floats a, Floats b, Floats c)
{
    return _mm512_fnmadd_ps(a, b, c);
}

SIMD_INLINE Floats floats_min(Floats a, Floats b)
{
    return _mm512_min_ps(a, b);
}

SIMD_INLINE Floats floats_max(Floats a, Floats b)
{
    return _mm512_max_ps(a, b);
}

SIMD_INLINE Floats floats_sqrt(Floats a)
{
    return _mm512_sqrt_ps(a);
}

/* max(|a|, |b|) */
SIMD_INLINE Floats floats_max_abs(Floats a, Floats b)
{
    return _mm512_range_ps(a, b, 0xb);
}

/* The least lane, in every lane. */
SIMD_INLINE Floats floats_least(Floats a)
{
    a = _mm512_min_ps(a, _mm512_shuffle_f32x4(a, a, 0x4e));
    a = _mm512_min_ps(a, _mm512_shuffle_f32x4(a, a, 0xb1));
    a = _mm512_min_ps(a, _mm512_permute_ps(a, 0x4e));
    return _mm512_min_ps(a, _mm512_permute_ps(a, 0xb1));
}

/* Comparisons are false for a NaN. */
SIMD_INLINE Mask floats_lt(Floats a, Floats b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

SIMD_INLINE Mask floats_le(Floats a, Floats b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}

/* among & (a < b) */
SIMD_INLINE Mask floats_lt_among(Mask among, Floats a, Floats b)
{
    return _mm512_mask_cmp_ps_mask(among, a, b, _CMP_LT_OQ);
}

SIMD_INLINE Mask floats_le_among(Mask among, Floats a, Floats b)
{
    return _mm512_mask_cmp_ps_mask(among, a, b, _CMP_LE_OQ);
}

SIMD_INLINE Floats floats_select(Mask mask, Floats yes, Floats no)
{
    return _mm512_mask_blend_ps(mask, no, yes);
}

SIMD_INLINE Mask ints_lt(Ints a, Ints b)
{
    return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b);
}

SIMD_INLINE Mask ints_eq(Ints a, Ints b)
{
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}

SIMD_INLINE unsigned mask_bits(Mask mask)
{
    return mask;
}

/* The chosen lanes in order, then zeros. */
SIMD_INLINE Ints ints_compress(unsigned bits, Ints a)
{
    return (Ints)_mm512_maskz_compress_epi32((__mmask16)bits, (__m512i)a);
}

/* table[index % LANES] for each lane. */
SIMD_INLINE Ints ints_look_up(const Ints *table, Ints index)
{
    return (Ints)_mm512_permutexvar_epi32((__m512i)index, (__m512i)*table);
}

SIMD_INLINE __m512i sort_stage(__m512i keys, __m512i partners, __mmask16 lesser)
{
    return _mm512_mask_min_epi32(_mm512_max_epi32(keys, partners), lesser, keys, partners);
}

/* Sorts each group of four lanes, greatest first. */
SIMD_INLINE Ints ints_sort_fours(Ints a)
{
    __m512i keys = (__m512i)a;
    keys = sort_stage(keys, _mm512_shuffle_epi32(keys, 0xb1), 0xaaaa);
    keys = sort_stage(keys, _mm512_shuffle_epi32(keys, 0x1b), 0xcccc);
    return (Ints)sort_stage(keys, _mm512_shuffle_epi32(keys, 0xb1), 0xaaaa);
}

SIMD_INLINE Doubles doubles_min(Doubles a, Doubles b)
{
    return _mm512_min_pd(a, b);
}

SIMD_INLINE Doubles doubles_max(Doubles a, Doubles b)
{
    return _mm512_max_pd(a, b);
}

SIMD_INLINE Doubles doubles_sqrt(Doubles a)
{
    return _mm512_sqrt_pd(a);
}

/* The exact a * b - product, where `product` is a * b rounded and nothing overflows or underflows. */
SIMD_INLINE Doubles doubles_product_error(Doubles a, Doubles b, Doubles product)
{
    return _mm512_fmsub_pd(a, b, product);
}

SIMD_INLINE Flags doubles_lt(Doubles a, Doubles b)
{
    return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ);
}

SIMD_INLINE Flags doubles_le(Doubles a, Doubles b)
{
    return _mm512_cmp_pd_mask(a, b, _CMP_LE_OQ);
}

SIMD_INLINE Flags doubles_eq(Doubles a, Doubles b)
{
    return _mm512_cmp_pd_mask(a, b, _CMP_EQ_OQ);
}

SIMD_INLINE Doubles doubles_select(Flags flags, Doubles yes, Doubles no)
{
    return _mm512_mask_blend_pd(flags, no, yes);
}

SIMD_INLINE unsigned flags_bits(Flags flags)
{
    return flags;
}

SIMD_INLINE Flags flags_from_bits(unsigned bits)
{
    return (Flags)bits;
}

SIMD_INLINE Doubles narrow_widen(Narrow a)
{
    return _mm512_cvtps_pd(a);
}

/* Writes lane i of a, b, c and d side by side, `offset` bytes into rows[i]. */
SIMD_INLINE void floats_scatter(void *const rows[LANES], size_t offset, Floats a, Floats b, Floats c, Floats d)
{
    const __m512 ab_low = _mm512_unpacklo_ps(a, b), ab_high = _mm512_unpackhi_ps(a, b);
    const __m512 cd_low = _mm512_unpacklo_ps(c, d), cd_high = _mm512_unpackhi_ps(c, d);
    const __m512 fours[4] = {_mm512_shuffle_ps(ab_low, cd_low, 0x44), _mm512_shuffle_ps(ab_low, cd_low, 0xee),
                             _mm512_shuffle_ps(ab_high, cd_high, 0x44), _mm512_shuffle_ps(ab_high, cd_high, 0xee)};
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        quad_store((char *)rows[i] + offset, _mm512_castps512_ps128(fours[i]));
        quad_store((char *)rows[i + 4] + offset, _mm512_extractf32x4_ps(fours[i], 1));
        quad_store((char *)rows[i + 8] + offset, _mm512_extractf32x4_ps(fours[i], 2));
        quad_store((char *)rows[i + 12] + offset, _mm512_extractf32x4_ps(fours[i], 3));
    }
}

/* PACK packed 3-vectors, as their x, y and z. */
SIMD_INLINE void narrow_load_triples(const char *from, Narrow axes[3])
{
    const __m512 head = _mm512_loadu_ps(from), tail = _mm512_castps256_ps512(_mm256_loadu_ps((const float *)from + 16));
    for (int axis = 0; axis < 3; axis++)
        axes[axis] = _mm512_castps512_ps256(_mm512_permutex2var_ps(head, (__m512i)(3 * lane_numbers() + axis), tail));
}

SIMD_INLINE void doubles_load_triples(const char *from, Doubles axes[3])
{
    const __m512d a = _mm512_loadu_pd(from), b = _mm512_loadu_pd(from + 64), c = _mm512_loadu_pd(from + 128);
    for (int axis = 0; axis < 3; axis++) {
        const __m512i places = (__m512i)((Longs){0, 3, 6, 9, 12, 15, 18, 21} + axis);
        axes[axis] = _mm512_mask_permutexvar_pd(_mm512_permutex2var_pd(a, places, b), axis ? 0xe0 : 0xc0, places, c);
    }
}

/* The lesser of each two neighbouring lanes: those of `a`, then those of `b`. */
SIMD_INLINE Floats floats_fold(Floats a, Floats b)
{
    const Ints even = 2 * lane_numbers();
    return _mm512_min_ps(_mm512_permutex2var_ps(a, (__m512i)even, b),
                         _mm512_permutex2var_ps(a, (__m512i)(even + 1), b));
}

SIMD_INLINE Floats narrow_join(Narrow low, Narrow high)
{
    return _mm512_insertf32x8(_mm512_castps256_ps512(low), high, 1);
}

/* a * b - c, rounded once or twice, so not for anything that reaches a result. */
SIMD_INLINE Doubles doubles_loose_msub(Doubles a, Doubles b, Doubles c)
{
    return _mm512_fmsub_pd(a, b, c);
}

/* max(a, b) in the chosen lanes, and b in the others. */
SIMD_INLINE Floats floats_max_among(Mask among, Floats a, Floats b)
{
    return _mm512_mask_max_ps(b, among, a, b);
}

SIMD_INLINE Mask ints_differ_among(Mask among, Ints a, Ints b)
{
    return _mm512_mask_cmpneq_epi32_mask(among, (__m512i)a, (__m512i)b);
}

SIMD_INLINE NarrowInts narrow_ints_select(Flags flags, NarrowInts yes, NarrowInts no)
{
    return (NarrowInts)_mm256_mask_blend_epi32(flags, (__m256i)no, (__m256i)yes);
}

/* -1 in the flagged lanes, 0 in the others. */
SIMD_INLINE NarrowInts narrow_from_flags(Flags flags)
{
    return (NarrowInts)_mm256_movm_epi32(flags);
}

SIMD_INLINE Flags narrow_ints_negative(NarrowInts a)
{
    return _mm256_movepi32_mask((__m256i)a);
}

/* The x, y and z of LANES points. */
SIMD_INLINE void floats_from_points(const Quad points[LANES], Floats axes[3])
{
    __m512 rows[4];
    for (int i = 0; i < 4; i++)
        rows[i] = narrow_join(octet_join(points[i], points[i + 4]), octet_join(points[i + 8], points[i + 12]));
    const __m512 xy_low = _mm512_unpacklo_ps(rows[0], rows[1]), xy_high = _mm512_unpacklo_ps(rows[2], rows[3]);
    axes[0] = _mm512_shuffle_ps(xy_low, xy_high, 0x44);
    axes[1] = _mm512_shuffle_ps(xy_low, xy_high, 0xee);
    axes[2] = _mm512_shuffle_ps(_mm512_unpackhi_ps(rows[0], rows[1]), _mm512_unpackhi_ps(rows[2], rows[3]), 0x44);
}

/* Within each lane. */
SIMD_INLINE Ints ints_reverse_bytes(Ints a)
{
    return (Ints)_mm512_shuffle_epi8((__m512i)a, (__m512i)(0x00010203 + (lane_numbers() & 3) * 0x04040404));
}
