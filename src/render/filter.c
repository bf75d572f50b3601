#include "render/filter.h"

#include "render/sampler.h"

/* Tiles count up from 0. */
enum { SEED_OFFSETS = -2 };

/* Blocks of samples start at this size, and then double, so that a render that is cut short has covered its pixels. */
enum { FIRST_BLOCK = 64 };

/* The power of two that is the size of the aligned block around a sample. The last ones shrink to fit the total. */
static unsigned block_bits(uint32_t sample, uint32_t total)
{
    unsigned bits = 0;
    while ((2U << bits <= FIRST_BLOCK || 2U << bits <= sample) && (sample | ((2U << bits) - 1)) < total)
        bits++;
    return bits;
}

/* A block is a scrambled Hammersley set, taken in Z order. Weights then change slowly from sample to sample, so they
 * do not spoil the even spread that every short run of samples has in the path's dimensions. */
static Float2 point_in_block(uint64_t seed, uint32_t sample, unsigned bits)
{
    uint32_t x = 0, y = 0; /* their digits, in reverse */
    for (unsigned digit = 0; digit < bits; digit++) {
        const uint32_t value = sample >> (bits - 1 - digit) & 1;
        const unsigned in_x = digit % 2 ? bits - 1 - digit / 2 : digit / 2;
        x |= value << in_x;
        y |= value << (bits - 1 - in_x);
    }
    const Sequence sequence = sequence_from_seed(split_seed(seed, sample >> bits << bits));
    return (Float2){fraction(reverse_bits(scramble((Words){x}, sequence.x))),
                    fraction(reverse_bits(scramble((Words){y}, sequence.y)))};
}

Offset rl_find_offset(const RaylaneRenderOptions *options, uint32_t sample)
{
    const Float2 point =
        point_in_block(split_seed(options->seed, SEED_OFFSETS), sample, block_bits(sample, options->samples));
    const double x = point.x[0], y = point.y[0];
    if (options->independent_pixels)
        return (Offset){{{1}}, spread_as_tent(point.x)[0], spread_as_tent(point.y)[0]};
    return (Offset){{{(1 - x) * (1 - y), x * (1 - y)}, {(1 - x) * y, x * y}}, point.x[0], point.y[0]};
}
