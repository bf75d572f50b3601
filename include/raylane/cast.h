/* Ray queries on a committed scene: closest hit, any hit and all hits. docs/guarantees.md says what an answer means. */
#ifndef RAYLANE_CAST_H
#define RAYLANE_CAST_H

#include "scene.h"

/* The rays origin + t * direction for tmin <= t <= tmax. A direction need not be unit; t is in units of it.
 * A ray with a NaN, an infinite origin or direction, or no direction is invalid: it misses, and is counted. */
typedef struct RaylaneRays {
    size_t count;
    RaylanePrecision precision; /* of origins, directions, tmin and tmax, and of the results */
    RaylaneArray origins;
    RaylaneArray directions;
    RaylaneArray tmin;  /* optional; 0 */
    RaylaneArray tmax;  /* optional; infinity */
    RaylaneArray masks; /* optional uint32_t; a ray sees objects whose mask shares a bit with it; 0 means all bits */

    /* Optional int32_t: the object and primitive of the hit that each ray starts from, or -1. Such a ray does not hit
     * that surface at its start, so it needs no offset and no tmin. */
    RaylaneArray from_object;
    RaylaneArray from_primitive;

    /* Optional: the rays form an image, row by row, with this many in a row. It changes no answer. Neighbouring rays
     * that share an origin or a direction are traced together, and without this the engine must guess where rows end.
     */
    size_t image_width;

    bool both_sides;  /* closest hits also see the backs of one-sided objects */
    unsigned threads; /* a cap on the scene's threads; 0 means none. Small batches run on the calling thread. */
    RaylaneProgress progress;
} RaylaneRays;

/* Where results go: one item for each ray. Leave null the fields that you do not want; they cost nothing then.
 * `void *` fields are float or double, as the rays are. A miss has t = infinity, ids of -1, front false, and NaN
 * elsewhere. */
typedef struct RaylaneHits {
    void *t;
    void *position; /* x, y, z */
    void *normal;   /* x, y, z: geometric, unit, turned to face the ray */
    bool *front;    /* the ray met the outer side */
    int32_t *object;
    int32_t *primitive;
    void *u;
    void *v;
    size_t stride;       /* bytes from one item to the next in every field, for arrays of structs; 0 means packed */
    size_t invalid_rays; /* set by the call */
    size_t stalled_rays; /* set by the call: marches through a field that ran out of steps, and count as hits there */
    uint32_t *steps;     /* raylane_cast alone: how many steps each ray took through fields */
} RaylaneHits;

/* The nearest hit of each ray. */
RAYLANE_API RaylaneStatus raylane_cast(const RaylaneScene *scene, const RaylaneRays *rays, RaylaneHits *hits,
                                       RaylaneError *error);

typedef struct RaylaneOcclusion {
    bool *blocked;       /* one for each ray */
    size_t invalid_rays; /* set by the call */
    size_t stalled_rays; /* set by the call, as in RaylaneHits */
} RaylaneOcclusion;

/* Whether each ray hits anything. */
RAYLANE_API RaylaneStatus raylane_occluded(const RaylaneScene *scene, const RaylaneRays *rays,
                                           RaylaneOcclusion *occlusion, RaylaneError *error);

typedef struct RaylaneAllHits {
    /* rays->count + 1 items: the hits of ray i are items offsets[i] to offsets[i + 1] - 1. */
    size_t *offsets;
    /* Called once, on the calling thread, when the total is known. It points the wanted fields of `hits` at room for
     * `total` items, or returns false if there is no memory. May be null, to get the offsets alone. */
    bool (*allocate)(void *user, size_t total, RaylaneHits *hits);
    void *user;
    size_t invalid_rays; /* set by the call */
    size_t stalled_rays; /* set by the call, as in RaylaneHits */
} RaylaneAllHits;

/* Every point where each ray meets a surface, once, nearest first. */
RAYLANE_API RaylaneStatus raylane_cast_all(const RaylaneScene *scene, const RaylaneRays *rays, RaylaneAllHits *all,
                                           RaylaneError *error);

/* One hit record, in doubles. */
typedef struct RaylaneHit {
    double t;
    double position[3];
    double normal[3];
    double u, v;
    int32_t object;
    int32_t primitive;
    bool front;
} RaylaneHit;

/* One ray, in doubles. For float32, or for all hits, pass a batch with a count of 1. */
typedef struct RaylaneRay {
    double origin[3];
    double direction[3];
    double tmin;
    double tmax; /* 0 means infinity */
    uint32_t mask;
    const RaylaneHit *from; /* the hit that the ray starts from, or null */
} RaylaneRay;

RAYLANE_API RaylaneStatus raylane_cast_one(const RaylaneScene *scene, const RaylaneRay *ray, RaylaneHit *hit,
                                           RaylaneError *error);
RAYLANE_API RaylaneStatus raylane_occluded_one(const RaylaneScene *scene, const RaylaneRay *ray, bool *blocked,
                                               RaylaneError *error);

typedef enum RaylanePlaneCase {
    RAYLANE_PLANE_HIT,
    RAYLANE_PLANE_ORIGIN_ON_PLANE, /* a hit at t = 0 */
    RAYLANE_PLANE_BEHIND,          /* t < 0, and outside the ray's range */
    RAYLANE_PLANE_OUT_OF_RANGE,    /* t >= 0, and outside the ray's range */
    RAYLANE_PLANE_PARALLEL,
    RAYLANE_PLANE_IN_PLANE
} RaylanePlaneCase;

typedef struct RaylanePlaneHit {
    RaylanePlaneCase kind;
    double numerator;   /* (point - origin) . normal + offset */
    double denominator; /* direction . normal */
    double t;           /* their quotient; infinity when parallel or in the plane */
    double position[3]; /* origin + t * direction; NaN when parallel or in the plane */
    bool front;         /* the ray runs against the normal */
} RaylanePlaneHit;

/* Meets one ray with one plane, by the same arithmetic as a scene, and names the case. The ray is parallel when
 * |normal . direction| <= tolerance * |normal| * |direction|; a tolerance of 0 means double rounding, as in a scene.
 * An invalid ray or plane is an error. */
RAYLANE_API RaylaneStatus raylane_intersect_plane(const RaylaneRay *ray, const RaylanePlane *plane, double tolerance,
                                                  RaylanePlaneHit *hit, RaylaneError *error);

/* "hit", "origin_on_plane", "behind", "out_of_range", "parallel" or "in_plane". */
RAYLANE_API const char *raylane_plane_case_name(RaylanePlaneCase kind);

#endif
