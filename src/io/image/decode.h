/* Pictures that are already in memory, as in a GLB file. */
#pragma once

#include "io/input.h"

#include <raylane/image.h>

/* As raylane_bitmap_load. */
RaylaneStatus rl_decode_bitmap(const Input *input, RaylaneBitmap *bitmap, RaylaneError *error);
