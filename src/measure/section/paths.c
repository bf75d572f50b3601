#include "measure/section/paths.h"

#include <stdlib.h>
#include <string.h>

/* To within the rounding of the three. */
static inline bool lies_between(Point before, Point point, Point after)
{
    const Point in = point_sub(point, before), out = point_sub(after, point);
    const double noise = SECTION_GRAIN / 4 * greater(point_reach(before), point_reach(after));
    return fabs(point_cross(in, out)) <= noise * point_reach(point_sub(after, before)) && point_dot(in, out) >= 0;
}

/* Keeps both ends, and returns how many points are left. */
static size_t straighten(Point *points, size_t count, const bool *pinned)
{
    size_t kept = 1;
    for (size_t i = 1; i + 1 < count; i++)
        if (!lies_between(points[kept - 1], points[i], points[i + 1]) || (pinned && pinned[i]))
            points[kept++] = points[i];
    points[kept] = points[count - 1];
    return kept + 1;
}

/* Measuring from one of its points keeps the digits of a loop that is far from the origin. */
static double loop_area(const Point *points, size_t count)
{
    double twice = 0;
    for (size_t i = 1; i + 2 < count; i++)
        twice += point_cross(point_sub(points[i], points[0]), point_sub(points[i + 1], points[i]));
    return twice / 2;
}

bool rl_end_loop(Paths *loops, Path path, const bool *pinned)
{
    if (!list_reserve(&loops->points, 1))
        return false;
    Point *points = loops->points.items + path.first;
    const size_t given = loops->points.count - path.first;
    loops->points.count = path.first;
    if (given < 3)
        return true;
    points[given] = points[0];
    path.count = straighten(points, given + 1, pinned);
    if (path.count > 3 && !(pinned && pinned[0]) && lies_between(points[path.count - 2], points[0], points[1]))
        points[0] = points[--path.count - 1];
    if (path.count < 4)
        return true;
    path.area = loop_area(points, path.count);
    path.parent = -1;
    loops->points.count += path.count;
    return list_push(&loops->paths, path);
}

bool rl_end_chain(Paths *chains, Path path)
{
    Point *points = chains->points.items + path.first;
    path.count = straighten(points, chains->points.count - path.first, NULL);
    chains->points.count = path.first;
    if (path.count == 2 && point_equals(points[0], points[1]))
        return true;
    chains->points.count += path.count;
    return list_push(&chains->paths, path);
}

void rl_reverse_points(Point *points, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        const Point held = points[i];
        points[i] = points[count - 1 - i];
        points[count - 1 - i] = held;
    }
}

bool rl_append_paths(Paths *to, const Paths *from)
{
    if (!list_reserve(&to->points, from->points.count) || !list_reserve(&to->paths, from->paths.count))
        return false;
    for (size_t i = 0; i < from->paths.count; i++) {
        Path path = from->paths.items[i];
        memcpy(to->points.items + to->points.count, from->points.items + path.first, path.count * sizeof(Point));
        path.first = to->points.count;
        to->points.count += path.count;
        to->paths.items[to->paths.count++] = path;
    }
    return true;
}

void rl_free_paths(Paths *paths)
{
    free(paths->points.items);
    free(paths->paths.items);
    *paths = (Paths){0};
}
