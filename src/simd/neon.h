/* The words that the baseline takes from NEON on AArch64. */
#pragma once

#include <arm_neon.h>

SIMD_INLINE Floats floats_min(Floats a, Floats b)
{
    return vminq_f32(a, b);
}

SIMD_INLINE Floats floats_max(Floats a, Floats b)
{
    return vmaxq_f32(a, b);
}

SIMD_INLINE Floats floats_sqrt(Floats a)
{
    return vsqrtq_f32(a);
}

#include "simd/vector_masks.h"

SIMD_INLINE Floats floats_madd(Floats a, Floats b, Floats c)
{
    return vfmaq_f32(c, a, b);
}

SIMD_INLINE unsigned mask_bits(Mask mask)
{
    return (unsigned)vaddvq_s32(mask & (Ints){1, 2, 4, 8});
}

SIMD_INLINE unsigned flags_bits(Flags flags)
{
    return (unsigned)vaddvq_s64(flags & (Longs){1, 2});
}

/* A filler's byte indices come out beyond the table, which reads as zero. */
SIMD_INLINE Ints ints_compress(unsigned bits, Ints a)
{
    const uint16x8_t order = vmovl_u8(vcreate_u8(rl_compress_rows[bits]));
    const uint32x4_t lanes = vmovl_u16(vget_low_u16(order)) ^ 8;
    return (Ints)vqtbl1q_u8((uint8x16_t)a, (uint8x16_t)(lanes * 0x04040404 + 0x03020100));
}

/* NEON's own min and max treat NaN and -0 otherwise than x86 does, and results must be the same bits. */
SIMD_INLINE Doubles doubles_min(Doubles a, Doubles b)
{
    return doubles_select(doubles_lt(a, b), a, b);
}

SIMD_INLINE Doubles doubles_max(Doubles a, Doubles b)
{
    return doubles_select(doubles_lt(b, a), a, b);
}

SIMD_INLINE Doubles doubles_sqrt(Doubles a)
{
    return vsqrtq_f64(a);
}

SIMD_INLINE Doubles doubles_product_error(Doubles a, Doubles b, Doubles product)
{
    return vfmaq_f64(-product, a, b);
}
