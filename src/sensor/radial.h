/* The radial part of a distortion. */
#pragma once

#include "sensor/distortion.h"
#include "simd/pack3.h"

typedef struct Radial {
    Doubles factor;
    Doubles slope; /* of the factor, against r^2 */
    Doubles divisor;
} Radial;

SIMD_INLINE Radial radial_at(const Distortion *distortion, Doubles r2)
{
    const double *a = distortion->above, *b = distortion->below;
    const Doubles divisor = 1 + r2 * (b[0] + r2 * (b[1] + r2 * b[2])), inverse = 1 / divisor;
    const Doubles factor = (1 + r2 * (a[0] + r2 * (a[1] + r2 * (a[2] + r2 * a[3])))) * inverse;
    const Doubles above_slope = a[0] + r2 * (2 * a[1] + r2 * (3 * a[2] + r2 * (4 * a[3])));
    const Doubles below_slope = b[0] + r2 * (2 * b[1] + r2 * (3 * b[2]));
    return (Radial){factor, (above_slope - factor * below_slope) * inverse, divisor};
}
