/* The picture formats that are read. */
#pragma once

#include "base/error.h"
#include "io/input.h"

#include <raylane/image.h>

/* The caller has matched the signature. It names the file in any error, and frees the pixels after one. */
typedef RaylaneStatus Decoder(const Input *input, RaylaneBitmap *bitmap, RaylaneError *error);

Decoder rl_decode_png, rl_decode_jpeg, rl_decode_webp, rl_decode_hdr, rl_decode_exr, rl_decode_pfm, rl_decode_bmp,
    rl_decode_tga;

/* TGA has no signature, so this asks whether the header makes sense. */
bool rl_looks_like_tga(const Input *input);

/* Checks the size and allocates the pixels. `least_bytes` is the smallest that a file of so many pixels could be. */
RaylaneStatus rl_start_bitmap(RaylaneBitmap *bitmap, const Input *input, int64_t width, int64_t height,
                              RaylaneEncoding encoding, double least_bytes, RaylaneError *error);

/* For formats whose writers may leave the fourth byte unused, at zero. */
void rl_make_opaque_if_blank(const RaylaneBitmap *bitmap);

static inline uint32_t little_endian_at(const uint8_t *bytes, unsigned size)
{
    uint32_t value = 0;
    for (unsigned i = 0; i < size; i++)
        value |= (uint32_t)bytes[i] << 8 * i;
    return value;
}

/* The bits of `pixel` under `mask`, stretched to run from 0 to 255. */
static inline uint8_t masked_byte(uint32_t pixel, uint32_t mask)
{
    return mask ? (uint8_t)(((uint64_t)(pixel & mask) * 255 + mask / 2) / mask) : 0;
}

static inline const uint8_t *input_bytes(const Input *input)
{
    return (const uint8_t *)input->bytes;
}

#define picture_is_cut_short(error) rl_bad_input(error, "the file ends before the picture does")
