/* Three perpendicular unit vectors, for directions given relative to a normal or to a light's axis. */
#pragma once

#include "base/vec3.h"

typedef struct Basis {
    Vec3 x, y, z;
} Basis;

static inline Vec3 basis_to_world(const Basis *basis, double x, double y, double z)
{
    return vec3_add(vec3_add(vec3_scale(basis->x, x), vec3_scale(basis->y, y)), vec3_scale(basis->z, z));
}

/* Anticlockwise about a unit axis, seen from its tip. Quarter turns about x, y or z are exact, so a turned box stays
 * square to the world. */
static inline Vec3 vec3_turn(Vec3 a, Vec3 axis, double degrees)
{
    const double within_turn = remainder(degrees, 360), radians = within_turn * PI / 180;
    const bool is_quarters = remainder(within_turn, 90) == 0;
    const double cosine = is_quarters ? round(cos(radians)) : cos(radians);
    const double sine = is_quarters ? round(sin(radians)) : sin(radians);
    const Vec3 along = vec3_scale(axis, vec3_dot(axis, a)), across = vec3_sub(a, along);
    return vec3_add(along, vec3_add(vec3_scale(across, cosine), vec3_scale(vec3_cross(axis, across), sine)));
}

static inline Basis basis_turn(Basis basis, Vec3 axis, double degrees)
{
    return (Basis){vec3_turn(basis.x, axis, degrees), vec3_turn(basis.y, axis, degrees),
                   vec3_turn(basis.z, axis, degrees)};
}

/* Right, up and front, as someone facing a subject would name them. The front is +z when y is up and -y when z is, as
 * modelling programs have it. `up` is unit. */
static inline Basis basis_upright(Vec3 up)
{
    const Vec3 front = fabs(up.z) > sqrt(0.5) ? vec3(0, -copysign(1, up.z), 0) : vec3(0, 0, 1);
    const Vec3 right = vec3_unit(vec3_cross(up, front));
    return (Basis){right, up, vec3_cross(right, up)};
}
