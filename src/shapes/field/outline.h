/* Checks a field's tree, and finds where each part of it lies. */
#pragma once

#include "base/transform.h"

#include <raylane/field.h>

/* Wherever the field is at most some level that is not negative, the point is within `growth` times that level of the
 * bounds. They may be infinite, or inverted if the solid is empty. */
typedef struct Outline {
    Bounds bounds;
    double growth;
    double stretch; /* of a transform or a twist: what its child's values are divided by */
    size_t span;    /* this part and all below it; the outlines of its children follow it */
} Outline;

/* `outlines` has room for the span that an earlier call gave, or is null. */
RaylaneStatus rl_outline_field(const RaylaneField *field, Outline *outlines, Outline *whole, RaylaneError *error);

/* Of one part alone. */
RaylaneStatus rl_check_field_part(const RaylaneField *field, RaylaneError *error);

static inline Bounds outline_bounds(const Outline *outline, double level)
{
    const double grown = outline->growth * level;
    return (Bounds){vec3_sub(outline->bounds.min, vec3(grown, grown, grown)),
                    vec3_add(outline->bounds.max, vec3(grown, grown, grown))};
}

static inline bool bounds_are_finite(Bounds bounds)
{
    return vec3_is_finite(bounds.min) && vec3_is_finite(bounds.max);
}

/* From the y axis. */
static inline double bounds_radius(Bounds bounds)
{
    return vec3_length(
        vec3(greater(fabs(bounds.min.x), fabs(bounds.max.x)), 0, greater(fabs(bounds.min.z), fabs(bounds.max.z))));
}

/* A twist is a shear of this much at that radius, and stretches distance by the shear's greatest singular value. */
static inline double twist_stretch(double degrees, double radius)
{
    const double half = fabs(degrees) * PI / 360 * radius;
    return half + sqrt(1 + half * half);
}

static inline uint32_t repeat_count(const RaylaneRepeat *repeat, int axis)
{
    return repeat->count[axis] ? repeat->count[axis] : 1;
}

static inline Vec3 torus_axis(const RaylaneTorus *torus)
{
    return vec3_reach(vec3_load(torus->normal)) > 0 ? vec3_unit(vec3_load(torus->normal)) : vec3(0, 1, 0);
}
