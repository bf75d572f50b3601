/* The curve in which colours are stored as bytes. */
#pragma once

#include <math.h>

static inline double linear_from_srgb(double encoded)
{
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}
