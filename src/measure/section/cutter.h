/* A cutting plane, and the way between its points and the world's. */
#pragma once

#include "base/bignum.h"
#include "measure/section/point.h"

typedef struct Cutter {
    Vec3 normal; /* as given, times the power of two that brings its largest component to [1, 2) */
    double offset;
    int x, y, z;       /* the world's axes: those of a Point, turning anticlockwise about the normal, then the other */
    Point slope;       /* how z changes with x and with y */
    double area_scale; /* a true area over its area in Points */
    size_t section;    /* its place among the caller's planes */
} Cutter;

/* From nx, ny, nz and d, with a normal that is finite and not zero. False if scaling would change the plane. */
bool rl_set_cutter(Cutter *cutter, const double plane[4]);

/* normal . point - offset. The second is good to a few roundings, and is zero only if that is. */
void rl_exact_height(const Cutter *cutter, Vec3 point, Bignum *height);
double rl_height(const Cutter *cutter, Vec3 point);

static inline Point cutter_flatten(const Cutter *cutter, Vec3 point)
{
    return (Point){point.at[cutter->x], point.at[cutter->y]};
}

static inline void cutter_lift(const Cutter *cutter, Point point, double world[3])
{
    const double *normal = cutter->normal.at;
    world[cutter->z] =
        (cutter->offset - normal[cutter->x] * point.x - normal[cutter->y] * point.y) / normal[cutter->z] + 0.0;
    world[cutter->x] = point.x + 0.0;
    world[cutter->y] = point.y + 0.0;
}

/* In the world. */
static inline double cutter_length(const Cutter *cutter, Point step)
{
    const double rise = point_dot(cutter->slope, step);
    return sqrt(point_dot(step, step) + rise * rise);
}

/* The length of a polyline in the world and, with a null cutter, in Points. */
double rl_polyline_length(const Cutter *cutter, const Point *points, size_t count);
