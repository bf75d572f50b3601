/* The image formats. Each writes the whole of an image whose size has been checked. */
#pragma once

#include "io/output.h"

#include <raylane/image.h>

typedef RaylaneStatus ImageWriter(Output *output, const RaylaneImage *image, RaylaneError *error);

ImageWriter rl_write_png, rl_write_pfm;

/* Rows count from the top. */
static inline const float *image_row(const RaylaneImage *image, unsigned row)
{
    return &image->pixels[(size_t)3 * image->width * row];
}
