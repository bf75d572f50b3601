/* A sensor's noise, from plain arithmetic, so that it has the same bits on every machine. */
#pragma once

#include "base/seed.h"
#include "simd/angle.h"

#include <raylane/scan.h>

/* Of a positive normal number: its exponent, and the series of 2 atanh for a mantissa within a factor sqrt(2) of 1. */
SIMD_INLINE Doubles natural_log(Doubles a)
{
    const int64_t root_half = 0x3fe6a09e667f3bcd, exponent_bits = -(INT64_C(1) << 52);
    const Longs exponent = ((Longs)a - root_half) & exponent_bits;
    const Doubles mantissa = (Doubles)((Longs)a - exponent), ratio = (mantissa - 1) / (mantissa + 1);
    Doubles series = doubles(0);
#pragma GCC unroll 6
    for (int power = 11; power > 0; power -= 2)
        series = 1.0 / power + ratio * ratio * series;
    return __builtin_convertvector(exponent >> 52, Doubles) * 0.6931471805599453 + 2 * ratio * series;
}

/* The distances that the pixels from `first` on report, by Box and Muller's method. Lost returns become infinite. */
SIMD_INLINE Doubles add_noise(const RaylaneNoise *noise, uint64_t seed, size_t first, Doubles distance)
{
    Doubles size = {0}, turns = {0}, luck = {0};
#pragma GCC unroll 8
    for (int lane = 0; lane < PACK; lane++) {
        const uint64_t bits = split_seed(seed, first + lane);
        size[lane] = ((double)(uint32_t)bits + 0.5) * 0x1p-32;
        turns[lane] = ((double)(uint32_t)(bits >> 32) + 0.5) * 0x1p-33 - 0.25;
        luck[lane] = (double)(uint32_t)mix_bits(bits) * 0x1p-32;
    }
    const Doubles gaussian = doubles_sqrt(-2 * natural_log(size)) * doubles_sine(turns);
    const Doubles deviation = noise->sigma + distance * (noise->linear + distance * noise->quadratic);
    return doubles_select(doubles_lt(luck, doubles(noise->dropout)), doubles(INFINITY),
                          distance + deviation * gaussian);
}
