/* Suns and lamps, as a look keeps them. */
#pragma once

#include "base/vec3.h"

/* Its disc has even radiance. */
typedef struct Sun {
    Vec3 axis; /* unit, toward it */
    Vec3 irradiance;
    double radius; /* the sine of half its angle */
    bool has_caustics;
} Sun;

/* A point light is a spot light whose cone is the whole sphere. */
typedef struct Lamp {
    Vec3 position, axis;
    Vec3 intensity;
    double cos_outer; /* of half the cone */
    double sharpness; /* 1 over the fall in cosine across its fading edge */
} Lamp;
