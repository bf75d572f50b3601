/* The finish of a hit whose material or object varies from point to point. */
#pragma once

#include "render/paint.h"
#include "scene/scene.h"

/* How a ray meets the spot. */
typedef struct Approach {
    int32_t object;
    Vec3 direction, normal; /* unit; the normal faces the ray */
    bool front;
    double footprint; /* its radius across the ray; 0 for a point */
} Approach;

/* A primitive's shape around a point, in the world. That of a flat one is kept for the next hit. */
typedef struct Facet {
    int32_t object, primitive; /* the object is -1 if it is not kept */
    Vec3 tangents[2];
    bool has_gradients;
    Vec3 gradients[2]; /* of u and v, along the surface */
} Facet;

/* Brings the facet to the approach's point, with its gradients. */
void rl_chart_facet(const RaylaneScene *scene, const Approach *approach, int32_t primitive, Facet *facet);

/* Fills in the spot's gradients and the finish, and returns the traits that the point adds to its material's. */
int32_t rl_find_finish(const RaylaneScene *scene, Spot *spot, const Approach *approach, Facet *facet, Finish *finish);
