/* The vocabulary on 128-bit vectors. avx512.h says what each word means. */
#pragma once

typedef Ints Mask;
typedef Longs Flags;

SIMD_INLINE Floats floats_select(Mask mask, Floats yes, Floats no)
{
    return (Floats)((mask & (Ints)yes) | (~mask & (Ints)no));
}

SIMD_INLINE Doubles doubles_select(Flags flags, Doubles yes, Doubles no)
{
    return (Doubles)((flags & (Longs)yes) | (~flags & (Longs)no));
}

#if defined(__SSE2__)
#include "simd/sse2.h"
#elif defined(__wasm__)
#include "simd/wasm.h"
#else
#include "simd/neon.h"
#endif

/* Of a mask's four bits. */
SIMD_INLINE unsigned bit_count(unsigned bits)
{
    return UINT64_C(0x4332322132212110) >> 4 * bits & 15;
}

SIMD_INLINE Ints lane_numbers(void)
{
    return (Ints){0, 1, 2, 3};
}

SIMD_INLINE Floats floats_msub(Floats a, Floats b, Floats c)
{
    return floats_madd(a, b, -c);
}

SIMD_INLINE Floats floats_nmadd(Floats a, Floats b, Floats c)
{
    return floats_madd(-a, b, c);
}

SIMD_INLINE Floats floats_least(Floats a)
{
    a = floats_min(a, (Floats){a[2], a[3], a[0], a[1]});
    return floats_min(a, (Floats){a[1], a[0], a[3], a[2]});
}

SIMD_INLINE Ints ints_look_up(const Ints *table, Ints index)
{
    index &= LANES - 1;
    return (Ints){(*table)[index[0]], (*table)[index[1]], (*table)[index[2]], (*table)[index[3]]};
}

SIMD_INLINE Ints sort_stage(Ints keys, Ints partners, Mask lesser)
{
    return (Ints)floats_select(ints_lt(keys, partners) ^ lesser, (Floats)partners, (Floats)keys);
}

SIMD_INLINE Ints ints_sort_fours(Ints a)
{
    a = sort_stage(a, (Ints){a[1], a[0], a[3], a[2]}, (Mask){0, -1, 0, -1});
    a = sort_stage(a, (Ints){a[3], a[2], a[1], a[0]}, (Mask){0, 0, -1, -1});
    return sort_stage(a, (Ints){a[1], a[0], a[3], a[2]}, (Mask){0, -1, 0, -1});
}

SIMD_INLINE Doubles narrow_widen(Narrow a)
{
    return __builtin_convertvector(a, Doubles);
}

SIMD_INLINE void floats_scatter(void *const rows[LANES], size_t offset, Floats a, Floats b, Floats c, Floats d)
{
    for (int i = 0; i < LANES; i++)
        quad_store((char *)rows[i] + offset, (Quad){a[i], b[i], c[i], d[i]});
}

SIMD_INLINE Floats floats_fold(Floats a, Floats b)
{
    return floats_min((Floats){a[0], a[2], b[0], b[2]}, (Floats){a[1], a[3], b[1], b[3]});
}

SIMD_INLINE Floats narrow_join(Narrow low, Narrow high)
{
    return (Floats){low[0], low[1], high[0], high[1]};
}

SIMD_INLINE Doubles doubles_loose_msub(Doubles a, Doubles b, Doubles c)
{
    return a * b - c;
}

typedef struct Octet {
    Quad low, high;
} Octet;

SIMD_INLINE Quad quad_min(Quad a, Quad b)
{
    return floats_min(a, b);
}

SIMD_INLINE Octet octet_join(Quad low, Quad high)
{
    return (Octet){low, high};
}

SIMD_INLINE Quad octet_low(Octet a)
{
    return a.low;
}

SIMD_INLINE Quad octet_high(Octet a)
{
    return a.high;
}

SIMD_INLINE Octet octet_min(Octet a, Octet b)
{
    return (Octet){quad_min(a.low, b.low), quad_min(a.high, b.high)};
}

SIMD_INLINE Octet octet_max(Octet a, Octet b)
{
    return (Octet){floats_max(a.low, b.low), floats_max(a.high, b.high)};
}

SIMD_INLINE Octet octet_differences(Octet a)
{
    return (Octet){a.low - a.high, a.high - a.low};
}

SIMD_INLINE Flags flags_from_bits(unsigned bits)
{
#define FLAG(lane) (-(int64_t)(bits >> (lane)&1))
    return (Flags){EACH_IN_PACK(FLAG)};
#undef FLAG
}

SIMD_INLINE NarrowInts narrow_from_flags(Flags flags)
{
    return __builtin_convertvector(flags, NarrowInts);
}

SIMD_INLINE NarrowInts narrow_ints_select(Flags flags, NarrowInts yes, NarrowInts no)
{
    const NarrowInts chosen = narrow_from_flags(flags);
    return (chosen & yes) | (~chosen & no);
}

SIMD_INLINE Flags narrow_ints_negative(NarrowInts a)
{
    return __builtin_convertvector(a >> 31, Longs);
}

#define TRIPLE_ITEM(lane) numbers[3 * (lane) + axis]

SIMD_INLINE void narrow_load_triples(const char *from, Narrow axes[3])
{
    typedef float Unaligned __attribute__((aligned(1), may_alias));
    const Unaligned *numbers = (const Unaligned *)from;
    for (int axis = 0; axis < 3; axis++)
        axes[axis] = (Narrow){EACH_IN_PACK(TRIPLE_ITEM)};
}

SIMD_INLINE void doubles_load_triples(const char *from, Doubles axes[3])
{
    typedef double Unaligned __attribute__((aligned(1), may_alias));
    const Unaligned *numbers = (const Unaligned *)from;
    for (int axis = 0; axis < 3; axis++)
        axes[axis] = (Doubles){EACH_IN_PACK(TRIPLE_ITEM)};
}

SIMD_INLINE void floats_from_points(const Quad points[LANES], Floats axes[3])
{
    for (int axis = 0; axis < 3; axis++)
        axes[axis] = (Floats){points[0][axis], points[1][axis], points[2][axis], points[3][axis]};
}

SIMD_INLINE Ints ints_reverse_bytes(Ints a)
{
    typedef uint32_t Unsigned __attribute__((vector_size(SIMD_BYTES)));
    const Unsigned swapped = (Unsigned)a << 16 | (Unsigned)a >> 16;
    return (Ints)((swapped & 0x00ff00ff) << 8 | (swapped >> 8 & 0x00ff00ff));
}
