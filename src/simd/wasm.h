/* The words that the baseline takes from WebAssembly. Its "pseudo" min and max are x86's with the operands swapped. */
#pragma once

#include <wasm_simd128.h>

SIMD_INLINE Floats floats_min(Floats a, Floats b)
{
    return (Floats)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
}

SIMD_INLINE Floats floats_max(Floats a, Floats b)
{
    return (Floats)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
}

SIMD_INLINE Floats floats_sqrt(Floats a)
{
    return (Floats)wasm_f32x4_sqrt((v128_t)a);
}

#include "simd/unfused.h"
#include "simd/vector_masks.h"

SIMD_INLINE unsigned mask_bits(Mask mask)
{
    return wasm_i32x4_bitmask((v128_t)mask);
}

SIMD_INLINE unsigned flags_bits(Flags flags)
{
    return wasm_i64x2_bitmask((v128_t)flags);
}

/* A filler's byte indices come out beyond the table, which reads as zero. */
SIMD_INLINE Ints ints_compress(unsigned bits, Ints a)
{
    const Ints lanes = (Ints)wasm_u32x4_extend_low_u16x8(wasm_u16x8_load8x8(&rl_compress_rows[bits])) ^ 8;
    return (Ints)wasm_i8x16_swizzle((v128_t)a, (v128_t)(lanes * 0x04040404 + 0x03020100));
}

SIMD_INLINE Doubles doubles_min(Doubles a, Doubles b)
{
    return (Doubles)wasm_f64x2_pmin((v128_t)b, (v128_t)a);
}

SIMD_INLINE Doubles doubles_max(Doubles a, Doubles b)
{
    return (Doubles)wasm_f64x2_pmax((v128_t)b, (v128_t)a);
}

SIMD_INLINE Doubles doubles_sqrt(Doubles a)
{
    return (Doubles)wasm_f64x2_sqrt((v128_t)a);
}
