/* Numbers held as the sum of two doubles, good to about 104 bits (Dekker, "A floating-point technique for extending
 * the available precision", 1971). Each operation errs by a few times 2^-106 of its operands' magnitudes. */
#pragma once

#include "simd/pack3.h"

typedef struct Twofold {
    Doubles high, low;
} Twofold;

typedef struct Twofold3 {
    Twofold x, y, z;
} Twofold3;

/* Exact. */
SIMD_INLINE Twofold twofold_sum(Doubles a, Doubles b)
{
    const Doubles high = a + b, b_part = high - a;
    return (Twofold){high, (a - (high - b_part)) + (b - b_part)};
}

/* Exact. */
SIMD_INLINE Twofold twofold_product(Doubles a, Doubles b)
{
    const Doubles high = a * b;
    return (Twofold){high, doubles_product_error(a, b, high)};
}

SIMD_INLINE Twofold twofold_add(Twofold a, Twofold b)
{
    const Twofold sum = twofold_sum(a.high, b.high);
    return (Twofold){sum.high, sum.low + (a.low + b.low)};
}

SIMD_INLINE Twofold twofold_sub(Twofold a, Twofold b)
{
    return twofold_add(a, (Twofold){-b.high, -b.low});
}

SIMD_INLINE Twofold twofold_mul(Twofold a, Twofold b)
{
    const Twofold product = twofold_product(a.high, b.high);
    return (Twofold){product.high, product.low + (a.high * b.low + a.low * b.high)};
}

SIMD_INLINE Twofold twofold_scale(Twofold a, Doubles factor)
{
    const Twofold product = twofold_product(a.high, factor);
    return (Twofold){product.high, product.low + a.low * factor};
}

/* Exact. */
SIMD_INLINE Twofold3 twofold3_difference(Pack3 a, Pack3 b)
{
    return (Twofold3){twofold_sum(a.x, -b.x), twofold_sum(a.y, -b.y), twofold_sum(a.z, -b.z)};
}

SIMD_INLINE Pack3 twofold3_high(Twofold3 a)
{
    return pack3(a.x.high, a.y.high, a.z.high);
}

SIMD_INLINE Twofold3 twofold3_cross(Twofold3 a, Twofold3 b)
{
    return (Twofold3){twofold_sub(twofold_mul(a.y, b.z), twofold_mul(a.z, b.y)),
                      twofold_sub(twofold_mul(a.z, b.x), twofold_mul(a.x, b.z)),
                      twofold_sub(twofold_mul(a.x, b.y), twofold_mul(a.y, b.x))};
}

/* Unlike the steps above, this leaves `low` within half a unit in the last place of `high`. */
SIMD_INLINE Twofold twofold_total(Twofold a, Twofold b, Twofold c)
{
    const Twofold sum = twofold_add(twofold_add(a, b), c);
    return twofold_sum(sum.high, sum.low);
}

SIMD_INLINE Twofold twofold3_dot(Twofold3 a, Twofold3 b)
{
    return twofold_total(twofold_mul(a.x, b.x), twofold_mul(a.y, b.y), twofold_mul(a.z, b.z));
}

SIMD_INLINE Twofold twofold3_dot_plain(Twofold3 a, Pack3 b)
{
    return twofold_total(twofold_scale(a.x, b.x), twofold_scale(a.y, b.y), twofold_scale(a.z, b.z));
}

/* a * b - c * d, with full relative precision however much cancels, as it does in a sliver. */
SIMD_INLINE Doubles product_difference(Doubles a, Doubles b, Doubles c, Doubles d)
{
    const Twofold left = twofold_product(a, b), right = twofold_product(c, d);
    return (left.high - right.high) + (left.low - right.low);
}

SIMD_INLINE Pack3 pack3_precise_cross(Pack3 a, Pack3 b)
{
    return pack3(product_difference(a.y, b.z, a.z, b.y), product_difference(a.z, b.x, a.x, b.z),
                 product_difference(a.x, b.y, a.y, b.x));
}
