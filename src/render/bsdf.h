/* How a surface scatters light: one model for every material, as the sum of three lobes.
 *
 *   matt    Lambert's, dimmed by what the gloss takes
 *   gloss   GGX reflection with Schlick's Fresnel term: a dielectric's coat, or metal
 *   glass   GGX reflection and transmission with the exact term
 *
 * A white surface of any kind returns all the light that it gets. */
#pragma once

#include "render/sampler.h"
#include "render/shading.h"

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): its fields are grouped by use */
typedef struct Bsdf {
    int32_t any; /* as in Shading */
    Float3 view; /* toward the viewer */
    Float3 geometric, normal, smooth;
    Mask is_lifted;
    Float3 matt;
    Floats matt_chance;
    Mask is_rough; /* some lobe is not sharp */

    /* Only with TRAIT_GLOSSY. */
    Float3 bent; /* the normal, turned as far as it takes to keep a mirror's ray above the surface */
    Floats cos_view, alpha;
    Mask is_sharp;
    Float3 head_on, grazing; /* the gloss's colours */
    Floats gloss_chance;

    /* Only with TRAIT_GLASSY. */
    Floats glass, glass_chance, eta;
    Float3 tint;
    Mask is_thin;
} Bsdf;

typedef struct Response {
    Float3 value;   /* times the cosine; sharp lobes give none */
    Floats density; /* with which rl_scatter picks the direction */
} Response;

typedef struct Scattering {
    Float3 direction;
    Float3 weight;  /* zero if the path ends */
    Floats density; /* 0 from a sharp lobe */
    Mask is_glass;
    Mask goes_straight; /* through a smooth sheet, as a shadow ray does too */
} Scattering;

#define rl_prepare_bsdf SIMD_NAME(rl_prepare_bsdf)
#define rl_respond SIMD_NAME(rl_respond)
#define rl_scatter SIMD_NAME(rl_scatter)
#define rl_straight_share SIMD_NAME(rl_straight_share)

void rl_prepare_bsdf(const Vertex *vertex, const Shading *shading, Bsdf *bsdf);

/* To light from a unit direction. */
void rl_respond(const Bsdf *bsdf, const Float3 *light, Response *response);

/* `choice` picks the lobe, and `point` the direction. */
void rl_scatter(const Bsdf *bsdf, const Floats *choice, const Float2 *point, Scattering *scattering);

/* The light that goes straight through. */
void rl_straight_share(const Bsdf *bsdf, Float3 *share);
