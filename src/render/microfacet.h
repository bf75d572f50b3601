/* GGX facets with Smith's height-correlated masking, and the Fresnel terms. Directions are unit and point away from the
 * surface. `eta` is the index of refraction beyond it over the one on the viewer's side. */
#pragma once

#include "simd/float3.h"

/* Facets smoother than this are taken to be a mirror. */
#define LEAST_ALPHA 1e-3F

SIMD_INLINE Floats ggx_distribution(Floats alpha, Float3 normal, Float3 facet)
{
    const Floats cosine = alpha * float3_dot(normal, facet);
    const Floats spread = alpha / (float3_squared_sine(normal, facet) + cosine * cosine);
    return spread * spread * (1 / PI_F);
}

/* The share of facets that a direction sees is 2 cosine / (cosine + this). */
SIMD_INLINE Floats ggx_slant(Floats alpha, Floats cosine)
{
    return floats_sqrt(alpha * alpha + (1 - alpha * alpha) * cosine * cosine);
}

/* Of the facets that the viewer sees, the share that the light reaches. */
SIMD_INLINE Floats ggx_unshadowed(Floats alpha, Floats cos_view, Floats cos_light)
{
    const Floats view = ggx_slant(alpha, cos_view), light = ggx_slant(alpha, cos_light);
    return cos_light * (cos_view + view) / (cos_light * view + cos_view * light);
}

/* A facet that the viewer sees, around the z axis, from a fraction and a point of the unit circle. Dupuy and Benyoub,
 * "Sampling Visible GGX Normals with Spherical Caps", 2023. */
SIMD_INLINE Float3 ggx_pick_facet(Floats alpha, Float3 view, Floats fraction, Float2 circle)
{
    const Float3 stretched = float3_unit(float3(view.x * alpha, view.y * alpha, view.z));
    const Floats rise = (1 - fraction) * (1 + stretched.z), height = rise - stretched.z;
    const Floats girth = floats_root(1 - height * height);
    return float3_unit(
        float3(alpha * (girth * circle.x + stretched.x), alpha * (girth * circle.y + stretched.y), rise));
}

/* The weight of the grazing colour in Schlick's approximation. */
SIMD_INLINE Floats schlick_weight(Floats cosine)
{
    const Floats fall = floats_max(1 - cosine, floats(0)), square = fall * fall;
    return square * square * fall;
}

typedef struct Fresnel {
    Floats reflected;
    Floats cos_beyond; /* 0 for total reflection */
} Fresnel;

SIMD_INLINE Fresnel fresnel(Floats cosine, Floats eta)
{
    const Floats beyond = floats_root(1 - (1 - cosine * cosine) / (eta * eta));
    const Floats s = (cosine - eta * beyond) / (cosine + eta * beyond),
                 p = (eta * cosine - beyond) / (eta * cosine + beyond);
    return (Fresnel){floats_select(floats_positive(beyond), (s * s + p * p) * 0.5F, floats(1)), beyond};
}

SIMD_INLINE Float3 reflect(Float3 view, Float3 facet)
{
    return float3_along(float3_negate(view), facet, 2 * float3_dot(view, facet));
}

SIMD_INLINE Float3 refract(Float3 view, Float3 facet, Floats eta, Floats cos_beyond)
{
    return float3_along(float3_scale(view, -1 / eta), facet, float3_dot(view, facet) / eta - cos_beyond);
}
