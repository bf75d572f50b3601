/* The materials under a vector of hits. */
#pragma once

#include "render/finish.h"
#include "render/queue.h"

typedef struct Shading {
    const Material *materials[LANES];
    Ints traits;
    int32_t any; /* trait of any lane, so that work which none needs is skipped */
    Float3 color;
    Floats opacity;
    Floats metallic, roughness, transmission, ior; /* these four only with TRAIT_GLOSSY */
    Float3 emission;                               /* only with TRAIT_EMITS */
    Float3 normal;
    Float3 smooth, lift; /* only with TRAIT_SHAPED */
} Shading;

/* After scattering, a filtered texture would only add bias. */
SIMD_INLINE Floats find_footprints(const Setting *setting, const Cargo *cargo)
{
    return floats_only(~ints_have(cargo->state, STATE_SCATTERED), setting->footprint + setting->spread * cargo->range);
}

SIMD_INLINE Approach approach_of(const Vertex *vertex, unsigned lane, float footprint)
{
    return (Approach){vertex->object[lane], float3_lane(&vertex->direction, lane), float3_lane(&vertex->normal, lane),
                      vertex->cargo.state[lane] & STATE_FRONT, footprint};
}

#define rl_apply_patterns SIMD_NAME(rl_apply_patterns)
#define rl_find_materials SIMD_NAME(rl_find_materials)
#define rl_find_shading SIMD_NAME(rl_find_shading)

/* Sets the materials and traits. Lanes without a bit get the default material. */
void rl_find_materials(const Setting *setting, const Vertex *vertex, unsigned bits, Shading *shading);

/* Sets the rest. Lanes without a bit get values that are of no use, but harmless. */
void rl_find_shading(const Setting *setting, const Vertex *vertex, unsigned bits, Facet *facet, Shading *shading);

/* A part of that: multiplies the colours of those lanes by their patterns. */
void rl_apply_patterns(const Setting *setting, const Vertex *vertex, Mask lanes, Facet *facet, Shading *shading);
