/* Seeds for the parts of a picture or a scan, from one. */
#pragma once

#include <stdint.h>

/* The finaliser of SplitMix64. */
static inline uint64_t mix_bits(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

/* Makes the seed of one part, such as a tile or a bounce, from the seed of the whole. */
static inline uint64_t split_seed(uint64_t seed, uint64_t part)
{
    return mix_bits(mix_bits(seed) + (part + 1) * 0x9e3779b97f4a7c15U);
}
