/* Signed distance fields: solids given as a tree, or by a function, and found by marching. A field is negative inside.
 * docs/fields.md gives the method and its tolerances. */
#ifndef RAYLANE_FIELD_H
#define RAYLANE_FIELD_H

#include "cast.h"

enum {
    RAYLANE_MAX_FIELD_DEPTH = 64,
    RAYLANE_MAX_FIELD_PARTS = 1000000, /* counting a shared child each time, and the copies that overlap in a repeat */
    RAYLANE_MAX_FIELD_STEPS = 32768    /* of one march */
};

/* Each names the member of RaylaneField that it reads. */
typedef enum RaylaneFieldType {
    RAYLANE_FIELD_PLANE,       /* plane; behind it is inside */
    RAYLANE_FIELD_SPHERE,      /* sphere */
    RAYLANE_FIELD_BOX,         /* box */
    RAYLANE_FIELD_ROUNDED_BOX, /* rounded_box */
    RAYLANE_FIELD_TORUS,       /* torus */
    RAYLANE_FIELD_CYLINDER,    /* rod */
    RAYLANE_FIELD_CAPSULE,     /* rod */
    RAYLANE_FIELD_CONE,        /* rod */
    RAYLANE_FIELD_GYROID,      /* gyroid */
    RAYLANE_FIELD_CALLBACK,    /* callback; only as a whole field */

    /* Of one child or more. With a `smoothness`, creases are filled where the children's distances differ by less. */
    RAYLANE_FIELD_UNION,
    RAYLANE_FIELD_INTERSECTION,
    RAYLANE_FIELD_SUBTRACTION, /* the first child, less the others */

    /* Of one child. */
    RAYLANE_FIELD_OFFSET,    /* distance: grows it by that, or shrinks it */
    RAYLANE_FIELD_SHELL,     /* thickness: a wall centred on its surface */
    RAYLANE_FIELD_TRANSFORM, /* parent_from_child */
    RAYLANE_FIELD_REPEAT,    /* repeat */
    RAYLANE_FIELD_TWIST      /* rate: degrees about the y axis for each unit along it, anticlockwise seen from +y */
} RaylaneFieldType;

/* It stays within `min` and `max`. */
typedef struct RaylaneRoundedBox {
    double min[3], max[3];
    double radius; /* up to half its shortest side */
} RaylaneRoundedBox;

typedef struct RaylaneTorus {
    double center[3];
    double normal[3]; /* its axis; zero means +y */
    double radius;    /* to the middle of the tube */
    double tube_radius;
} RaylaneTorus;

typedef struct RaylaneRod {
    double from[3], to[3]; /* the centres of its ends */
    double radius;
    double tip_radius; /* a cone's, at `to` */
} RaylaneRod;

/* Half of all space, on one side of the gyroid surface. A shell makes it a sheet. */
typedef struct RaylaneGyroid {
    double center[3];
    double period;
} RaylaneGyroid;

/* `evaluate` gets x, y, z for each point, and is called from many threads at once. It and `user` must outlive the
 * scene. */
typedef struct RaylaneFieldCallback {
    void (*evaluate)(void *user, const double *points, size_t count, double *distances);
    void *user;
    RaylaneBox bounds; /* which hold the solid */
    double lipschitz;  /* the most that its value changes for each unit of distance; 0 means 1 */
} RaylaneFieldCallback;

/* Copies at 0, 1, ... count - 1 times the spacing along each axis. They may overlap. */
typedef struct RaylaneRepeat {
    double spacing[3];
    uint32_t count[3]; /* 0 means 1 */
} RaylaneRepeat;

typedef struct RaylaneField {
    RaylaneFieldType type;
    union {
        RaylanePlane plane;
        RaylaneSphere sphere;
        RaylaneBox box;
        RaylaneRoundedBox rounded_box;
        RaylaneTorus torus;
        RaylaneRod rod;
        RaylaneGyroid gyroid;
        RaylaneFieldCallback callback;
        double smoothness, distance, thickness, rate;
        RaylaneTransform parent_from_child;
        RaylaneRepeat repeat;
    };
    const struct RaylaneField *children;
    size_t child_count;
} RaylaneField;

/* Adds one object, as the calls in scene.h do. The tree is compiled, and is not needed afterwards. */
RAYLANE_API RaylaneStatus raylane_add_field(RaylaneScene *scene, const RaylaneField *field,
                                            const RaylaneObjectOptions *options, RaylaneError *error);

/* Says what is wrong with a field or its children, if anything, short of its size once compiled. */
RAYLANE_API RaylaneStatus raylane_check_field(const RaylaneField *field, RaylaneError *error);

/* The values of an object's field at `count` points in the world. None is farther from 0 than the true distance. */
RAYLANE_API RaylaneStatus raylane_field_distances(const RaylaneScene *scene, int32_t object, const double *points,
                                                  size_t count, double *distances, RaylaneError *error);

typedef struct RaylaneStep {
    double t;
    double position[3];
    double distance;
} RaylaneStep;

typedef enum RaylaneMarchEnd { RAYLANE_MARCH_MISS, RAYLANE_MARCH_HIT, RAYLANE_MARCH_STALLED } RaylaneMarchEnd;

typedef struct RaylaneMarch {
    bool is_plain;      /* each step is just the field's distance, as in textbook sphere tracing */
    RaylaneStep *steps; /* receives the first `room` of them */
    size_t room;

    /* Set by the call. */
    size_t step_count;
    RaylaneMarchEnd end;
    double t; /* infinity for a miss */
} RaylaneMarch;

/* Marches one ray through one object's field, and tells each step. The ray's `mask` and `from` play no part. */
RAYLANE_API RaylaneStatus raylane_march(const RaylaneScene *scene, int32_t object, const RaylaneRay *ray,
                                        RaylaneMarch *march, RaylaneError *error);

#endif
