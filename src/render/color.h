/* Linear RGB, and any other few floats that are worked on together. */
#pragma once

#include "base/error.h"
#include "base/vec3.h"
#include "simd/simd.h"

#include <float.h>

static inline Quad quad_from_vec3(Vec3 a)
{
    return (Quad){(float)a.x, (float)a.y, (float)a.z, 0};
}

static inline Vec3 vec3_from_quad(Quad a)
{
    return vec3(a[0], a[1], a[2]);
}

static inline Quad quad_mix(Quad a, Quad b, float share)
{
    return a + (b - a) * share;
}

/* Of the corners of a square, along x and then y. */
static inline Quad quad_bilinear(Quad a, Quad b, Quad c, Quad d, float x, float y)
{
    return quad_mix(quad_mix(a, b, x), quad_mix(c, d, x), y);
}

static inline float brightness(Quad color)
{
    return (color[0] + color[1] + color[2]) * (1.F / 3);
}

/* A light's colour, which has no upper limit. */
static inline RaylaneStatus check_brightness(const double channels[3], const char *name, RaylaneError *error)
{
    for (int channel = 0; channel < 3; channel++)
        RL_TRY(rl_check_range(channels[channel], 0, DBL_MAX, name, error));
    return RAYLANE_OK;
}
