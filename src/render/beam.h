/* Light from one point of an emitter toward a viewer. */
#pragma once

#include "render/emitters.h"

/* A shadow ray, and what arrives along it. */
typedef struct Beam {
    Vec3 direction; /* unit */
    double tmax;
    Quad light;    /* radiance over the density, or a lamp's irradiance over its chance; zero if there is none */
    float density; /* by solid angle; 0 for a lamp, which no scattered ray can find */
} Beam;

void rl_beam_from_lamp(const Lamp *lamp, Vec3 viewer, Beam *beam);

/* From one of the emitters, picked by two fractions. */
void rl_pick_beam(const Emitters *emitters, Vec3 viewer, double x, double y, Beam *beam);

/* The density, by solid angle, with which that picks a point of a surface. `normal` is toward its front. */
double rl_beam_density(const Emitters *emitters, Vec3 viewer, int32_t object, int32_t primitive, Vec3 position,
                       Vec3 normal);
