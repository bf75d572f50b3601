/* The vector vocabulary. A file named *.simd.c is compiled once for each instruction set; any other gets the baseline.
 *
 *   Floats, Ints, Mask            LANES wide: one ray against the boxes of a node or the triangles of a block
 *   Doubles, Flags, Narrow        PACK = LANES / 2 wide: several rays at once; Narrow is that many floats
 *   Quad, Octet                   four and eight floats on every instruction set: a point, a box
 *
 * The types are the compiler's own vectors, so + - * / & | ~ and [] work, also with a scalar on one side. Every
 * operation on Doubles gives the same bits on every instruction set; min and max yield their second operand for a NaN.
 * On Floats, multiply-add may round once or twice, and min and max of a NaN may yield either operand. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* A build defines SIMD_COMPACT for kernels whose size counts for more than the last of their speed. */
#if defined(SIMD_COMPACT)
#define SIMD_INLINE static inline
#else
#define SIMD_INLINE static inline __attribute__((always_inline))
#endif
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#if defined(SIMD_AVX512)
#define SIMD_NAME(name) name##_avx512
#define SIMD_BYTES 64
#define EACH_IN_PACK(item) item(0), item(1), item(2), item(3), item(4), item(5), item(6), item(7)
#elif defined(SIMD_AVX2)
#define SIMD_NAME(name) name##_avx2
#define SIMD_BYTES 32
#define EACH_IN_PACK(item) item(0), item(1), item(2), item(3)
#else
#define SIMD_NAME(name) name##_baseline
#define SIMD_BYTES 16
#define EACH_IN_PACK(item) item(0), item(1)
#endif

enum { LANES = SIMD_BYTES / 4, PACK = SIMD_BYTES / 8, WHOLE_PACK = (1 << PACK) - 1 };

typedef float Floats __attribute__((vector_size(SIMD_BYTES)));
typedef int32_t Ints __attribute__((vector_size(SIMD_BYTES)));
typedef double Doubles __attribute__((vector_size(SIMD_BYTES)));
typedef int64_t Longs __attribute__((vector_size(SIMD_BYTES)));
typedef float Narrow __attribute__((vector_size(SIMD_BYTES / 2)));
typedef int32_t NarrowInts __attribute__((vector_size(SIMD_BYTES / 2)));
typedef float Quad __attribute__((vector_size(16)));
typedef int32_t QuadInts __attribute__((vector_size(16)));

SIMD_INLINE Floats floats(float value)
{
    return value - (Floats){0};
}

SIMD_INLINE Ints ints(int32_t value)
{
    return value - (Ints){0};
}

SIMD_INLINE Doubles doubles(double value)
{
    return value - (Doubles){0};
}

SIMD_INLINE Floats floats_abs(Floats a)
{
    return (Floats)((Ints)a & INT32_MAX);
}

/* Negates `a` where the sign bit of `b` is set. */
SIMD_INLINE Floats floats_times_sign(Floats a, Floats b)
{
    return (Floats)((Ints)a ^ ((Ints)b & INT32_MIN));
}

SIMD_INLINE Doubles doubles_abs(Doubles a)
{
    return (Doubles)((Longs)a & INT64_MAX);
}

SIMD_INLINE Doubles doubles_copy_sign(Doubles magnitude, Doubles sign)
{
    return (Doubles)(((Longs)magnitude & INT64_MAX) | ((Longs)sign & INT64_MIN));
}

/* A power of two that brings a positive normal number into [2, 4). Multiplying by it is exact. */
SIMD_INLINE Doubles doubles_normalizer(Doubles a)
{
    const int64_t exponent = INT64_C(0x7ff) << 52;
    return (Doubles)(~((Longs)a) & exponent);
}

SIMD_INLINE Narrow doubles_narrow(Doubles a)
{
    return __builtin_convertvector(a, Narrow);
}

/* These two need no alignment. */
SIMD_INLINE Ints ints_load(const void *from)
{
    Ints value;
    memcpy(&value, from, sizeof value);
    return value;
}

typedef int32_t UnalignedInts __attribute__((vector_size(SIMD_BYTES), aligned(4)));

SIMD_INLINE void ints_store(int32_t *to, Ints value)
{
    *(UnalignedInts *)to = value;
}

SIMD_INLINE void quad_store(void *to, Quad value)
{
    memcpy(to, &value, sizeof value);
}

SIMD_INLINE unsigned lowest_bit(unsigned bits)
{
    return (unsigned)__builtin_ctz(bits);
}

#if defined(SIMD_AVX512)
#include "simd/avx512.h"
#elif defined(SIMD_AVX2)
#include "simd/avx2.h"
#else
#include "simd/baseline.h"
#endif

/* Less the nearest whole number. */
SIMD_INLINE Doubles doubles_wrap(Doubles a)
{
    const Doubles shift = doubles_copy_sign(doubles(0x1p52), a);
    return doubles_select(doubles_lt(doubles_abs(a), doubles(0x1p52)), a - ((a + shift) - shift), doubles(0));
}

SIMD_INLINE Doubles doubles_clamp(Doubles a, Doubles low, Doubles high)
{
    return doubles_min(doubles_max(a, low), high);
}

/* Lane i is the least lane of vectors[i]. */
SIMD_INLINE Floats floats_least_of_each(const Floats vectors[LANES])
{
    Floats folded[LANES / 2];
#pragma GCC unroll 8
    for (int i = 0; i < LANES / 2; i++)
        folded[i] = floats_fold(vectors[2 * i], vectors[2 * i + 1]);
#pragma GCC unroll 8
    for (int i = 0; i < LANES / 2 - 1; i++)
        folded[i] = floats_fold(folded[2 * i % (LANES / 2)], folded[(2 * i + 1) % (LANES / 2)]);
    return folded[LANES / 2 - 2];
}

/* The first or second PACK lanes of a vector in memory. */
SIMD_INLINE Narrow floats_half(const Floats *vector, int half)
{
    return ((const Narrow *)vector)[half];
}
