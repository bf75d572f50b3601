/* Light from lamps and emitters toward a pack of viewers. */
#pragma once

#include "render/emitters.h"
#include "simd/pack3.h"

/* Shadow rays, and what arrives along them. */
typedef struct Beam {
    Pack3 direction; /* unit */
    Doubles tmax;
    Pack3 light;     /* radiance over the density, or a lamp's irradiance over its chance; zero if there is none */
    Doubles density; /* by solid angle; 0 for a lamp, which no scattered ray can find */
} Beam;

/* Points that rays have hit. */
typedef struct Sighting {
    Pack3 viewer, position;
    Pack3 normal; /* toward the front */
    int32_t object[PACK], primitive[PACK];
} Sighting;

#define rl_beam_from_lamp SIMD_NAME(rl_beam_from_lamp)
#define rl_pick_beam SIMD_NAME(rl_pick_beam)
#define rl_beam_density SIMD_NAME(rl_beam_density)

void rl_beam_from_lamp(const Lamp *lamp, const Pack3 *viewer, Beam *beam);

/* From one of the emitters, picked by two fractions. */
void rl_pick_beam(const Emitters *emitters, const Pack3 *viewer, Doubles x, Doubles y, Beam *beam);

/* The density, by solid angle, with which that picks each point. It is 0 for lanes without a bit. */
Doubles rl_beam_density(const Emitters *emitters, const Sighting *sighting, unsigned bits);
