/* Owen-scrambled Sobol points, a pair of dimensions at a time (Burley, "Practical Hash-based Owen Scrambling", 2020).
 *
 * A tile's pixels take consecutive stretches of one sequence, in Z order. Each pixel's points are then well spread, and
 * so are those of each block of pixels together, which moves the remaining noise to high frequencies (Ahmed and Wonka,
 * "Screen-Space Blue-Noise Diffusion of Monte Carlo Sampling Error via Hierarchical Ordering of Pixels", 2020). */
#pragma once

#include "base/seed.h"
#include "simd/float3.h"

typedef uint32_t Words __attribute__((vector_size(SIMD_BYTES)));

SIMD_INLINE Words swap_groups(Words bits, uint32_t low_groups, int width)
{
    return (bits & low_groups) << width | (bits >> width & low_groups);
}

SIMD_INLINE Words reverse_bits(Words bits)
{
    bits = swap_groups(bits, 0x55555555, 1);
    bits = swap_groups(bits, 0x33333333, 2);
    bits = swap_groups(bits, 0x0f0f0f0f, 4);
    return (Words)ints_reverse_bytes((Ints)bits);
}

/* Flips each bit by a hash of the bits below it: Owen's scramble, for digits stored in reverse. The steps and
 * constants are Vegdahl's ("Building a Better LK Hash", 2021). */
SIMD_INLINE Words scramble(Words bits, uint64_t seed)
{
    bits ^= bits * 0x3d20adeaU;
    bits += (uint32_t)seed;
    bits *= (uint32_t)(seed >> 32) | 1;
    bits ^= bits * 0x05526c56U;
    return bits ^ bits * 0x53a22864U;
}

/* Sobol's second dimension, in reverse. Its matrix is Pascal's triangle modulo 2, which factors into five steps. */
SIMD_INLINE Words second_dimension(Words index)
{
    index ^= index >> 1 & 0x55555555;
    index ^= index >> 2 & 0x33333333;
    index ^= index >> 4 & 0x0f0f0f0f;
    index ^= index >> 8 & 0x00ff00ff;
    return index ^ index >> 16;
}

/* The middle of one of 2^23 cells, which a float holds exactly: never 0, a half or 1. */
SIMD_INLINE Floats fraction(Words digits)
{
    return floats_from_ints((Ints)(digits >> 8 | 1)) * 0x1p-24F;
}

/* One sequence of points. */
typedef struct Sequence {
    uint64_t order, x, y;
} Sequence;

static inline Sequence sequence_from_seed(uint64_t seed)
{
    return (Sequence){split_seed(seed, 0), split_seed(seed, 1), split_seed(seed, 2)};
}

/* A sample is named by its index in reverse. */
SIMD_INLINE Ints name_samples(Ints indices)
{
    return (Ints)reverse_bits((Words)indices);
}

SIMD_INLINE Float2 draw_point(const Sequence *sequence, Ints samples)
{
    const Words shuffled = reverse_bits(scramble((Words)samples, sequence->order));
    return (Float2){fraction(reverse_bits(scramble(shuffled, sequence->x))),
                    fraction(reverse_bits(scramble(second_dimension(shuffled), sequence->y)))};
}

SIMD_INLINE Floats draw_fraction(const Sequence *sequence, Ints samples)
{
    return fraction(reverse_bits(scramble(reverse_bits(scramble((Words)samples, sequence->order)), sequence->x)));
}

/* Evenly over the unit disc. */
SIMD_INLINE Float2 point_on_disc(Float2 point)
{
    const Float2 circle = floats_circle(point.y - 0.5F);
    const Floats radius = floats_sqrt(point.x);
    return (Float2){radius * circle.x, radius * circle.y};
}

/* From (0, 1) to (-1, 1), with a tent's density. */
SIMD_INLINE Floats spread_as_tent(Floats share)
{
    const Floats centred = 2 * share - 1;
    return floats_times_sign(1 - floats_sqrt(1 - floats_abs(centred)), centred);
}
