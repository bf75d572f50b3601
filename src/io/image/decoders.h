/* The picture formats that are read. */
#pragma once

#include "base/error.h"
#include "io/input.h"

#include <raylane/image.h>

/* The caller has matched the signature. It names the file in any error, and frees the pixels after one. */
typedef RaylaneStatus Decoder(const Input *input, RaylaneBitmap *bitmap, RaylaneError *error);

Decoder rl_decode_png, rl_decode_jpeg, rl_decode_webp;

/* Checks the size and allocates the pixels. `least_bytes` is the smallest that a file of so many pixels could be. */
RaylaneStatus rl_start_bitmap(RaylaneBitmap *bitmap, const Input *input, int64_t width, int64_t height,
                              RaylaneEncoding encoding, double least_bytes, RaylaneError *error);

static inline const uint8_t *input_bytes(const Input *input)
{
    return (const uint8_t *)input->bytes;
}

#define picture_is_cut_short(error) rl_bad_input(error, "the file ends before the picture does")
