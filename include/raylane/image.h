/* Writing pictures. Part of libraylane-io. */
#ifndef RAYLANE_IMAGE_H
#define RAYLANE_IMAGE_H

#include "render.h"

/* Whether the path's extension, in any case, names a format that raylane_image_save writes. */
RAYLANE_API RaylaneStatus raylane_check_image_path(const char *path, RaylaneError *error);

/* Writes .png (8-bit sRGB, clipped at 1) or .pfm (the linear floats as they are). The file appears whole or not at
 * all, as output.h describes. */
RAYLANE_API RaylaneStatus raylane_image_save(const char *path, const RaylaneImage *image, RaylaneError *error);

/* Reads a PNG, JPEG, WebP, Radiance HDR, EXR or PFM file, told apart by content. The first three give
 * RAYLANE_ENCODING_SRGB and the others floats. Release the pixels with free(). */
RAYLANE_API RaylaneStatus raylane_bitmap_load(const char *path, RaylaneBitmap *bitmap, RaylaneError *error);

#endif
