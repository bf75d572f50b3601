/* Points that follow a Morton curve meet the same parts of a tree one after another, while those are in the cache. */
#include "base/strided.h"
#include "measure/parcel.h"

#include <stdlib.h>

enum { CELLS = 128, DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, FEWEST_TO_SORT = 256 };

/* Puts two zeros between each two of seven bits. */
static uint32_t spread_bits(uint32_t bits)
{
    bits = (bits | bits << 8) & 0x0f00f;
    bits = (bits | bits << 4) & 0xc30c3;
    return (bits | bits << 2) & 0x249249;
}

static void find_codes(const Parcel *parcel, uint32_t *codes)
{
    const RaylanePrecision precision = parcel->points->precision;
    const Strided positions = strided(&parcel->points->positions, precision_size(precision), 3);
    Bounds bounds = bounds_empty();
    for (uint32_t i = 0; i < parcel->count; i++) {
        const Vec3 point = strided_vec3(positions, parcel->first + i, precision);
        bounds = bounds_union((Bounds){point, point}, bounds);
    }
    const double scale = CELLS / vec3_reach(vec3_sub(bounds.max, bounds.min));
    for (uint32_t i = 0; i < parcel->count; i++) {
        const Vec3 cell =
            vec3_scale(vec3_sub(strided_vec3(positions, parcel->first + i, precision), bounds.min), scale);
        uint32_t code = 0;
        for (int axis = 0; axis < 3; axis++)
            code |= spread_bits((uint32_t)lesser(greater(cell.at[axis], 0), CELLS - 1)) << axis;
        codes[i] = code;
    }
}

static void sort_by_digit(const uint32_t *codes, int shift, const uint32_t *from, uint32_t *to, uint32_t count)
{
    uint32_t next[DIGITS + 1] = {0};
    for (uint32_t i = 0; i < count; i++)
        next[(codes[i] >> shift) % DIGITS + 1]++;
    for (int digit = 0; digit < DIGITS; digit++)
        next[digit + 1] += next[digit];
    for (uint32_t i = 0; i < count; i++)
        to[next[(codes[from[i]] >> shift) % DIGITS]++] = from[i];
}

uint32_t *rl_order_points(const Parcel *parcel)
{
    const uint32_t count = parcel->count;
    uint32_t *order = calloc(count, 3 * sizeof *order);
    for (uint32_t i = 0; order && i < count; i++)
        order[i] = i;
    if (!order || count < FEWEST_TO_SORT)
        return order;
    uint32_t *between = order + count, *codes = between + count;
    find_codes(parcel, codes);
    sort_by_digit(codes, 0, order, between, count);
    sort_by_digit(codes, DIGIT_BITS, between, order, count);
    return order;
}
