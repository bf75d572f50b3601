/* Collision queries on a committed scene: closest point, inside, overlap and sphere sweeps. docs/collision.md says what
 * an answer means. Lengths are the world's, whatever an object's transform, and `sides` plays no part. */
#ifndef RAYLANE_MEASURE_H
#define RAYLANE_MEASURE_H

#include "cast.h"

/* A point that is not finite, or whose radius is negative or NaN, is invalid: it finds nothing, and is counted. */
typedef struct RaylanePoints {
    size_t count;
    RaylanePrecision precision; /* of positions and radii, and of the results */
    RaylaneArray positions;
    RaylaneArray
        radii; /* optional: how far to search for a closest point (infinity), or a sphere's in an overlap (0) */
    RaylaneArray masks; /* optional uint32_t, as for rays */

    unsigned threads; /* a cap on the scene's threads; 0 means none */
    RaylaneProgress progress;
    RaylaneWarnings warnings; /* told of objects that have no inside, when that is asked for */
} RaylanePoints;

/* One item for each point. Leave null the fields that you do not want: `inside` alone needs no search for a surface,
 * and without it and `signed_distance` no winding is counted. `void *` fields are float or double, as the points are.
 * Where no surface is within the radius, the distance is infinite, the ids are -1, and the vectors are NaN. */
typedef struct RaylaneNearest {
    void *distance;
    void *signed_distance; /* negative inside */
    bool *inside;          /* of any object; a point on a surface is inside it */
    void *position;        /* x, y, z: the closest point */
    void *normal;          /* x, y, z: the surface's there, unit, toward its front */
    int32_t *object;
    int32_t *primitive;
    size_t stride;         /* as in RaylaneHits */
    size_t invalid_points; /* set by the call */
} RaylaneNearest;

RAYLANE_API RaylaneStatus raylane_nearest(const RaylaneScene *scene, const RaylanePoints *points,
                                          RaylaneNearest *nearest, RaylaneError *error);

typedef struct RaylaneOverlaps {
    /* points->count + 1 items: the objects of sphere i are items offsets[i] to offsets[i + 1] - 1, lowest first. */
    size_t *offsets;
    /* Called once, on the calling thread, when the total is known. It returns room for that many ids, or null if there
     * is no memory. It is not called for a total of 0. May be null, to get the offsets alone. */
    int32_t *(*allocate)(void *user, size_t total);
    void *user;
    size_t invalid_points; /* set by the call */
} RaylaneOverlaps;

/* The objects that each sphere touches or lies within. */
RAYLANE_API RaylaneStatus raylane_overlap(const RaylaneScene *scene, const RaylanePoints *spheres,
                                          RaylaneOverlaps *overlaps, RaylaneError *error);

typedef struct RaylaneSweep {
    /* The paths of the centres. A direction may be zero, and tmin must be finite. `from_object`, `image_width` and
     * `both_sides` play no part. */
    RaylaneRays rays;
    RaylaneArray radii; /* in the rays' precision; one that is negative or not finite makes its ray invalid */
    /* Passes over what a sphere touches at its start and is not moving into, so that a ball can bounce or roll. */
    bool leaves_contacts;
} RaylaneSweep;

/* The first contact of each moving sphere with a surface. `t` places the centre, and is tmin for a sphere that starts
 * in contact. `position` is the point touched, and `normal` runs from there to the centre. */
RAYLANE_API RaylaneStatus raylane_sweep(const RaylaneScene *scene, const RaylaneSweep *sweep, RaylaneHits *hits,
                                        RaylaneError *error);

typedef struct RaylaneClosure {
    size_t meshes;      /* counted again for each instance */
    size_t open_meshes; /* those with an open edge */
    /* Edges that triangles run along more often one way than the other, once vertices in one place are taken as one. */
    size_t open_edges;
} RaylaneClosure;

/* Whether the scene's meshes are closed. It need not be committed. */
RAYLANE_API RaylaneStatus raylane_scene_closure(const RaylaneScene *scene, RaylaneClosure *closure,
                                                RaylaneError *error);

#endif
