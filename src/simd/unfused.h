/* The words that need a fused multiply-add, for instruction sets that have none. */
#pragma once

SIMD_INLINE Floats floats_madd(Floats a, Floats b, Floats c)
{
    return a * b + c;
}

SIMD_INLINE Doubles upper_26_bits(Doubles a)
{
    const Doubles spread = a * (0x1p27 + 1);
    return spread - (spread - a);
}

/* Dekker's product. */
SIMD_INLINE Doubles doubles_product_error(Doubles a, Doubles b, Doubles product)
{
    const Doubles a_high = upper_26_bits(a), a_low = a - a_high;
    const Doubles b_high = upper_26_bits(b), b_low = b - b_high;
    return ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low;
}
