/* Loops that do not touch. Each learns what lies round it from its neighbour to the left. */
#include "measure/section/unite.h"

#include <stdlib.h>

/* A part of the plane between loops. */
typedef struct Ground {
    int32_t winding;
    int32_t boundary; /* the nearest loop round it that is kept, or -1 */
} Ground;

typedef struct Nest {
    Ground outside, inside;
    int32_t place; /* among the loops that are kept, or -1 */
} Nest;

static Point leftmost_point(const Point *points, size_t count)
{
    Point leftmost = points[0];
    for (size_t i = 1; i < count; i++)
        if (points[i].x < leftmost.x)
            leftmost = points[i];
    return leftmost;
}

static Nest find_nest(const Paths *loops, const RunTree *tree, const Nest *nests, Leftmost loop)
{
    Nest nest = {.outside = {0, -1}};
    const Neighbour neighbour = rl_find_neighbour(tree, loop.point);
    if (neighbour.is_found) {
        const bool is_within = neighbour.faces_point == (loops->paths.items[neighbour.loop].area > 0);
        nest.outside = is_within ? nests[neighbour.loop].inside : nests[neighbour.loop].outside;
    }
    const Path *path = &loops->paths.items[loop.id];
    const int32_t around = nest.outside.winding;
    /* A loop in doubt is a hole if it lies in a solid, and otherwise a solid. */
    const int32_t winding = path->is_doubtful ? around == 0 : around + compare_numbers(path->area, 0);
    const bool is_kept = (winding == 0) != (around == 0);
    nest.inside = (Ground){winding, is_kept ? (int32_t)loop.id : nest.outside.boundary};
    return nest;
}

static void keep_boundaries(Paths *loops, Nest *nests)
{
    const size_t count = loops->paths.count;
    loops->paths.count = 0;
    for (size_t i = 0; i < count; i++)
        nests[i].place = nests[i].inside.boundary == (int32_t)i ? (int32_t)loops->paths.count++ : -1;
    for (size_t i = 0; i < count; i++) {
        if (nests[i].place < 0)
            continue;
        Path path = loops->paths.items[i];
        path.parent = nests[i].outside.boundary < 0 ? -1 : nests[nests[i].outside.boundary].place;
        path.is_doubtful = false;
        if ((path.area > 0) != (nests[i].inside.winding != 0)) {
            rl_reverse_points(loops->points.items + path.first, path.count);
            path.area = -path.area;
        }
        loops->paths.items[nests[i].place] = path;
    }
}

bool rl_nest_loops(Paths *loops, const RunTree *tree)
{
    const size_t count = loops->paths.count;
    Leftmost *order = malloc(count * sizeof *order);
    Nest *nests = calloc(count, sizeof *nests);
    const bool has_room = order && nests;
    if (has_room) {
        for (size_t i = 0; i < count; i++) {
            const Path *path = &loops->paths.items[i];
            order[i] = (Leftmost){leftmost_point(loops->points.items + path->first, path->count), i};
        }
        rl_sort_leftmost(order, count);
        for (size_t i = 0; i < count; i++)
            nests[order[i].id] = find_nest(loops, tree, nests, order[i]);
        keep_boundaries(loops, nests);
    }
    free(order);
    free(nests);
    return has_room;
}
