/* Reads one pack of the caller's rays, in any layout and either precision. */
#pragma once

#include "base/memory.h"
#include "base/strided.h"
#include "trace/batch.h"

/* The items of one pack. Those past the end of a row repeat its last. */
typedef struct Items {
    size_t first;
    unsigned last;
} Items;

SIMD_INLINE Doubles load_numbers(const char *data, ptrdiff_t stride, Items items, bool is_float)
{
    const char *first = data + (ptrdiff_t)items.first * stride;
    if (stride == 0 || items.last == 0)
        return doubles(is_float ? read_float(first) : read_double(first));
    if (!is_float && stride == sizeof(double) && items.last == PACK - 1)
        return (Doubles)ints_load(first);
#define ADDRESS(lane) (first + (ptrdiff_t)smaller_size(lane, items.last) * stride)
#define AS_FLOAT(lane) read_float(ADDRESS(lane))
#define AS_DOUBLE(lane) read_double(ADDRESS(lane))
    return is_float ? narrow_widen((Narrow){EACH_IN_PACK(AS_FLOAT)}) : (Doubles){EACH_IN_PACK(AS_DOUBLE)};
}

SIMD_INLINE Pack3 load_vectors(Strided array, Items items, bool is_float, bool is_packed)
{
    if (!is_packed)
        return pack3(load_numbers(array.data, array.stride, items, is_float),
                     load_numbers(array.data + array.axis_stride, array.stride, items, is_float),
                     load_numbers(array.data + 2 * array.axis_stride, array.stride, items, is_float));
    if (is_float) {
        Narrow axes[3];
        narrow_load_triples(strided_item(array, items.first), axes);
        return pack3(narrow_widen(axes[0]), narrow_widen(axes[1]), narrow_widen(axes[2]));
    }
    Doubles axes[3];
    doubles_load_triples(strided_item(array, items.first), axes);
    return pack3(axes[0], axes[1], axes[2]);
}

typedef struct Source {
    Strided origins, directions, tmin, tmax;
    bool is_float;
    bool has_packed_origins, has_packed_directions;
    bool has_own_ranges; /* otherwise every ray has this one: */
    Doubles shared_tmin, shared_tmax;
} Source;

SIMD_INLINE Doubles load_range_end(Strided array, Items items, bool is_float, double fallback)
{
    return array.data ? load_numbers(array.data, array.stride, items, is_float) : doubles(fallback);
}

SIMD_INLINE bool is_packed(Strided array, size_t size)
{
    return array.stride == (ptrdiff_t)(3 * size) && array.axis_stride == (ptrdiff_t)size;
}

SIMD_INLINE Source open_source(const RaylaneRays *rays, bool is_float)
{
    const size_t size = is_float ? sizeof(float) : sizeof(double);
    const Strided origins = strided(&rays->origins, size, 3), directions = strided(&rays->directions, size, 3),
                  tmin = strided(&rays->tmin, size, 1), tmax = strided(&rays->tmax, size, 1);
    return (Source){origins,
                    directions,
                    tmin,
                    tmax,
                    is_float,
                    is_packed(origins, size),
                    is_packed(directions, size),
                    (tmin.data && tmin.stride) || (tmax.data && tmax.stride),
                    load_range_end(tmin, (Items){0, 0}, is_float, 0),
                    load_range_end(tmax, (Items){0, 0}, is_float, INFINITY)};
}

/* Whether the rays are laid out as most callers have them. */
SIMD_INLINE bool is_plain(const Source *source)
{
    return source->has_packed_origins && source->has_packed_directions && !source->has_own_ranges;
}

/* `plain` promises a plain source and a whole pack. */
SIMD_INLINE RayPack read_pack(const Source *source, Items items, bool plain)
{
    const bool is_float = source->is_float, is_whole = items.last == PACK - 1,
               has_own_ranges = !plain && source->has_own_ranges;
    return (RayPack){
        load_vectors(source->origins, items, is_float, plain || (is_whole && source->has_packed_origins)),
        load_vectors(source->directions, items, is_float, plain || (is_whole && source->has_packed_directions)),
        has_own_ranges ? load_range_end(source->tmin, items, is_float, 0) : source->shared_tmin,
        has_own_ranges ? load_range_end(source->tmax, items, is_float, INFINITY) : source->shared_tmax};
}

/* Disables the rays that are invalid, and returns a bit for each. */
SIMD_INLINE unsigned load_pack(const Source *source, Items items, bool plain, RayPack *rays)
{
    const RayPack given = read_pack(source, items, plain);
    const Flags valid = is_valid_ray(&given);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        rays->origin.at[axis] = given.origin.at[axis];
        rays->direction.at[axis] = given.direction.at[axis];
    }
    rays->tmin = given.tmin;
    rays->tmax = given.tmax;
    if (!UNLIKELY(flags_bits(valid) != WHOLE_PACK))
        return 0;
    disable_rays(rays, valid);
    return ~flags_bits(valid) & WHOLE_PACK;
}
