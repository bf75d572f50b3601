/* Points of a section: the two world coordinates that are left when the plane's steepest one is dropped. */
#pragma once

#include "base/vec3.h"

#include <stddef.h>
#include <stdint.h>

typedef struct Point {
    double x, y;
} Point;

/* A piece of a boundary, with the solid on its left. */
typedef struct Segment {
    Point from, to;
    uint64_t source; /* tells apart what it was cut from */
} Segment;

/* Points this close, as a share of their coordinates, differ only by rounding. It is some times the error of a cross
 * product, so plain doubles can order whatever is farther apart. */
#define SECTION_GRAIN 0x1p-48

static inline Point point_sub(Point a, Point b)
{
    return (Point){a.x - b.x, a.y - b.y};
}

static inline Point point_along(Point start, Point step, double share)
{
    return (Point){start.x + share * step.x, start.y + share * step.y};
}

static inline double point_dot(Point a, Point b)
{
    return a.x * b.x + a.y * b.y;
}

static inline double point_cross(Point a, Point b)
{
    return a.x * b.y - a.y * b.x;
}

static inline double point_reach(Point a)
{
    return greater(fabs(a.x), fabs(a.y));
}

static inline double point_distance(Point a, Point b)
{
    return sqrt(point_dot(point_sub(a, b), point_sub(a, b)));
}

static inline bool point_equals(Point a, Point b)
{
    return a.x == b.x && a.y == b.y;
}

static inline int compare_numbers(double a, double b)
{
    return (a > b) - (a < b);
}

/* From left to right, then from bottom to top. */
static inline int compare_points(Point a, Point b)
{
    return a.x != b.x ? compare_numbers(a.x, b.x) : compare_numbers(a.y, b.y);
}
