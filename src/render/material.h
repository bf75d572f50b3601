/* A material, as shading reads it. All four types are cases of one model, which bsdf.h describes. */
#pragma once

#include "render/albedo_table.h"

#include <raylane/look.h>

/* What is true of a material or, from TRAIT_HAS_ATTRIBUTES on, of one point on it. */
enum {
    TRAIT_GLOSSY = 1 << 0,
    TRAIT_MIRROR = 1 << 1,
    TRAIT_GLASSY = 1 << 2,
    TRAIT_THIN = 1 << 3,
    TRAIT_ABSORBS = 1 << 4,
    TRAIT_EMITS = 1 << 5,
    TRAIT_HAS_ALPHA = 1 << 6,
    TRAIT_HIDES_BACK = 1 << 7,
    TRAIT_HAS_PATTERN = 1 << 8,
    TRAIT_HAS_MAPS = 1 << 9,
    TRAIT_EMITS_FROM_BACK = 1 << 10,
    TRAIT_HAS_ATTRIBUTES = 1 << 11,
    TRAIT_SHAPED = 1 << 12, /* its shading normal is not the geometric one */
    TRAIT_LIFTED = 1 << 13,
    TRAIT_GROUND = 1 << 14 /* the camera sees only the shadows on it */
};

/* The values that may change from point to point. */
typedef struct Finish {
    Quad color; /* and opacity */
    Quad emission;
    Quad blend;  /* metallic, roughness, transmission */
    Quad normal; /* for shading, toward the viewer; these three count only with TRAIT_SHAPED */
    Quad smooth; /* the same, before any normal map */
    Quad lift;   /* from the facet to the curved surface that its corners' normals suggest */
} Finish;

enum { BLEND_METALLIC, BLEND_ROUGHNESS, BLEND_TRANSMISSION };

/* Bands at every whole number of `scale` times u, and of v. */
typedef struct Pattern {
    Quad colors[2];
    Quad bands; /* their middle, their width, and the weight of their overlap: 0 for stripes, which have no v */
    double scale;
} Pattern;

typedef struct Material {
    Finish finish; /* before patterns, maps and attributes */
    Pattern pattern;
    int32_t traits;
    float ior;
    const AlbedoTable *albedo; /* null if it is never rough */
    RaylaneMaterial given;     /* with its defaults filled in */
} Material;
