/* Points and directions in doubles. */
#pragma once

#include <math.h>
#include <stdbool.h>

#define PI 3.14159265358979323846

typedef union Vec3 {
    struct {
        double x, y, z;
    };
    double at[3];
} Vec3;

static inline Vec3 vec3(double x, double y, double z)
{
    return (Vec3){{x, y, z}};
}

static inline Vec3 vec3_load(const double *values)
{
    return vec3(values[0], values[1], values[2]);
}

static inline void vec3_store(double *values, Vec3 a)
{
    values[0] = a.x;
    values[1] = a.y;
    values[2] = a.z;
}

static inline Vec3 vec3_add(Vec3 a, Vec3 b)
{
    return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline Vec3 vec3_sub(Vec3 a, Vec3 b)
{
    return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline Vec3 vec3_scale(Vec3 a, double factor)
{
    return vec3(a.x * factor, a.y * factor, a.z * factor);
}

/* from + steps * step */
static inline Vec3 vec3_along(Vec3 from, Vec3 step, double steps)
{
    return vec3_add(from, vec3_scale(step, steps));
}

static inline double vec3_dot(Vec3 a, Vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b)
{
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/* Unlike fmin and fmax these compile to one instruction. They yield `b` if either is NaN. */
static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

/* The largest magnitude of a component. */
static inline double vec3_reach(Vec3 a)
{
    return greater(fabs(a.x), greater(fabs(a.y), fabs(a.z)));
}

static inline double vec3_length(Vec3 a)
{
    return sqrt(vec3_dot(a, a));
}

/* Dividing by the reach first keeps the squares in range for a vector of any length. */
static inline Vec3 vec3_unit(Vec3 a)
{
    const double reach = vec3_reach(a);
    const Vec3 scaled = vec3(a.x / reach, a.y / reach, a.z / reach);
    return vec3_scale(scaled, 1 / vec3_length(scaled));
}

static inline bool vec3_is_finite(Vec3 a)
{
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}
