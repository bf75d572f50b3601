/* What discs and spheres share. */
#pragma once

#include "base/error.h"
#include "base/vec3.h"

#include <float.h>

static inline RaylaneStatus check_round(const double *center, double radius, const char *shape, RaylaneError *error)
{
    if (!vec3_is_finite(vec3_load(center)))
        return rl_bad_input(error, "the center of a %s must be finite", shape);
    if (!(radius >= DBL_MIN && radius <= DBL_MAX))
        return rl_bad_input(error, "the radius of a %s must be positive and finite, not %g", shape, radius);
    return RAYLANE_OK;
}
