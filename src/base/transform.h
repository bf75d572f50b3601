/* Affine maps and axis-aligned bounds. */
#pragma once

#include "base/vec3.h"

#include <raylane/scene.h>

typedef struct Bounds {
    Vec3 min, max;
} Bounds;

static inline Bounds bounds_empty(void)
{
    return (Bounds){vec3(INFINITY, INFINITY, INFINITY), vec3(-INFINITY, -INFINITY, -INFINITY)};
}

static inline Bounds bounds_union(Bounds a, Bounds b)
{
    return (Bounds){vec3(lesser(a.min.x, b.min.x), lesser(a.min.y, b.min.y), lesser(a.min.z, b.min.z)),
                    vec3(greater(a.max.x, b.max.x), greater(a.max.y, b.max.y), greater(a.max.z, b.max.z))};
}

static inline Bounds bounds_with(Bounds a, Vec3 point)
{
    return bounds_union(a, (Bounds){point, point});
}

static inline Bounds bounds_around(Vec3 center, Vec3 half_size)
{
    return (Bounds){vec3_sub(center, half_size), vec3_add(center, half_size)};
}

static inline double bounds_reach(Bounds a)
{
    return greater(vec3_reach(a.min), vec3_reach(a.max));
}

extern const RaylaneTransform rl_identity;

static inline Vec3 transform_row(const RaylaneTransform *transform, int row)
{
    return vec3_load(transform->rows[row]);
}

static inline Vec3 transform_translation(const RaylaneTransform *transform)
{
    return vec3(transform->rows[0][3], transform->rows[1][3], transform->rows[2][3]);
}

static inline Vec3 rl_transform_vector(const RaylaneTransform *transform, Vec3 vector)
{
    return vec3(vec3_dot(transform_row(transform, 0), vector), vec3_dot(transform_row(transform, 1), vector),
                vec3_dot(transform_row(transform, 2), vector));
}

static inline Vec3 rl_transform_point(const RaylaneTransform *transform, Vec3 point)
{
    return vec3_add(rl_transform_vector(transform, point), transform_translation(transform));
}

/* The area of the parallelogram that `a` and `b` span once they are transformed. */
static inline double transform_area(const RaylaneTransform *transform, Vec3 a, Vec3 b)
{
    return vec3_length(vec3_cross(rl_transform_vector(transform, a), rl_transform_vector(transform, b)));
}

/* Negative for a mirror. */
static inline double transform_determinant(const RaylaneTransform *transform)
{
    return vec3_dot(transform_row(transform, 0), vec3_cross(transform_row(transform, 1), transform_row(transform, 2)));
}

/* `b` first, then `a`. */
RaylaneTransform rl_transform_multiply(const RaylaneTransform *a, const RaylaneTransform *b);

Bounds rl_transform_bounds(const RaylaneTransform *transform, Bounds bounds);

/* Where an object stands. A world point goes to object space as inverse * (point - translation): subtracting first
 * keeps the digits of an object far from the origin. */
typedef struct Placement {
    double inverse[3][3];
    Vec3 translation;
    RaylaneTransform world_from_object;
    double drift;  /* how far rounding may move a point on its way to object space and back, over its distance */
    Bounds bounds; /* of a mesh so placed, kept from one commit to the next */
    uint64_t bounded_edition; /* of the tree that they were taken from; 0 for none */
} Placement;

extern const Placement rl_identity_placement;

static inline Vec3 weigh_rows(const double *x, const double *y, const double *z, Vec3 weights)
{
    return vec3_add(vec3_add(vec3_scale(vec3_load(x), weights.x), vec3_scale(vec3_load(y), weights.y)),
                    vec3_scale(vec3_load(z), weights.z));
}

static inline Vec3 placement_vector_from_world(const Placement *placement, Vec3 vector)
{
    return vec3(vec3_dot(vec3_load(placement->inverse[0]), vector), vec3_dot(vec3_load(placement->inverse[1]), vector),
                vec3_dot(vec3_load(placement->inverse[2]), vector));
}

static inline Vec3 placement_point_from_world(const Placement *placement, Vec3 point)
{
    return placement_vector_from_world(placement, vec3_sub(point, placement->translation));
}

/* Normals go by the transposed inverse, which changes their length. */
static inline Vec3 placement_normal_to_world(const Placement *placement, Vec3 normal)
{
    return weigh_rows(placement->inverse[0], placement->inverse[1], placement->inverse[2], normal);
}

static inline Vec3 placement_normal_from_world(const Placement *placement, Vec3 normal)
{
    const RaylaneTransform *transform = &placement->world_from_object;
    return weigh_rows(transform->rows[0], transform->rows[1], transform->rows[2], normal);
}

RaylaneStatus rl_place(const RaylaneTransform *world_from_object, Placement *placement, RaylaneError *error);

/* The least factor by which it stretches any vector. */
double rl_least_stretch(const Placement *placement);
