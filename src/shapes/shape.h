/* What the engine knows of a shape. A new shape is one file that defines a Shape, and one line in EACH_SHAPE. */
#pragma once

#include "base/transform.h"
#include "shapes/form.h"

#define EACH_SHAPE(shape)                                                                                             \
    shape(SHAPE_PLANE, rl_plane) shape(SHAPE_DISC, rl_disc) shape(SHAPE_POLYGON, rl_polygon) shape(SHAPE_BOX, rl_box) \
        shape(SHAPE_SPHERE, rl_sphere) shape(SHAPE_MESH, rl_mesh) shape(SHAPE_FIELD, rl_field)                        \
            shape(SHAPE_ENDLESS_FIELD, rl_endless_field)

#define SHAPE_KIND(kind, name) kind,
typedef enum ShapeKind { EACH_SHAPE(SHAPE_KIND) SHAPE_KINDS } ShapeKind;
#undef SHAPE_KIND

/* A shape's geometry, in its own space: a few numbers, or one block from malloc. */
typedef union ShapeData {
    double numbers[7];
    void *block;
} ShapeData;

/* These hold vectors, so probe.h defines them for each instruction set. */
typedef struct Probe Probe;
typedef struct Crossing Crossing;
typedef struct Surface Surface;
typedef struct Foothold Foothold;
typedef struct Glint Glint;

/* One ray and one shape, in the shape's own space, for a search whose length varies from ray to ray. */
typedef struct Errand {
    Vec3 origin, direction;
    double tmin, tmax;
    const ShapeData *data;
    bool resumes; /* it starts just past a crossing, which is not to be found again */
    /* For showing the search: whether to do it the plain way, and room for the t of its first steps. */
    bool is_plain;
    double *trail;
    size_t room;

    double t;
    uint32_t steps;
    bool hit, front;
    bool stalled; /* it ran out of steps, and counts as a hit there */
} Errand;

enum { MAX_ERRANDS = 64 };

typedef struct Extent {
    Bounds bounds;
    double area;
} Extent;

typedef struct Shape {
    const char *name; /* for messages */
    bool flat;        /* a ray crosses each primitive at most once */
    bool has_block;   /* the data is a block */

    /* Checks the public description and copies it. */
    RaylaneStatus (*define)(const void *description, const RaylaneWarnings *warnings, ShapeData *data,
                            RaylaneError *error);
    /* With a block: its size in bytes; and, optionally, setting its pointers after it has been moved, or clearing them.
     */
    size_t (*block_size)(const void *block);
    void (*link_block)(void *block, bool is_live);
    /* Both are null for an unbounded shape. */
    Bounds (*bounds)(const ShapeData *data, const RaylaneTransform *transform);
    double (*area)(const ShapeData *data, const RaylaneTransform *transform);
    void (*find_form)(const ShapeData *data, Form *form);

    /* Optional: starts to fetch a primitive into the cache. Step 1 may read what step 0 has fetched. */
    void (*fetch)(const ShapeData *data, int32_t primitive, int step);
    /* Finds the first crossing in each ray's range. */
    void (*cross)(const Probe *probe, Crossing *crossing);
    /* In place of that: the same for up to MAX_ERRANDS rays, so that lanes can be refilled as rays finish. */
    void (*search)(Errand *errands, unsigned count);
    /* Optional: a signed distance at each point, which may fall short of the true one. */
    void (*find_distances)(const ShapeData *data, const Vec3 *points, size_t count, double *distances);
    /* Gives the surface at crossings that `cross` found. */
    void (*describe)(const Probe *probe, const Crossing *crossing, Surface *surface);
    /* For a shape with a tree: the same, having first found the crossings whose t is NaN, which are known to be hits.
     */
    void (*complete)(const Probe *probe, Crossing *crossing, Surface *surface);
    /* Finds the point of the surface that each ray starts from. */
    void (*find_foothold)(const Probe *probe, Foothold *foothold);
    /* Optional: sets u and v from the position and normal in the world, in place of `describe`. */
    void (*chart)(const Probe *probe, Surface *surface);

    /* Optional, together: for a shape of many primitives. */
    size_t (*count_primitives)(const ShapeData *data);
    Extent (*measure_primitive)(const ShapeData *data, int32_t primitive, const RaylaneTransform *transform);
    /* Optional: how a point with this unit normal moves with u and with v. All three are in the shape's own space or,
     * if it has a chart, in the world. Without it, textures are not filtered. */
    void (*find_tangents)(const ShapeData *data, int32_t primitive, Vec3 normal, Vec3 tangents[2]);
    /* Optional, together: picks a point that is to give light; and sets the density with which it does. Without them an
     * emissive shape is found only by chance. The probe has no rays. */
    void (*pick_glint)(const Probe *probe, Glint *glint);
    void (*weigh_glint)(const Probe *probe, Glint *glint);
} Shape;
