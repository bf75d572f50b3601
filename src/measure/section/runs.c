#include "measure/section/runs.h"

#include <stdlib.h>

/* Longer runs would have bounds that hold too much of their neighbours. */
enum { MAX_RUN = 64 };

typedef struct Range {
    size_t first, end;
} Range;

static inline size_t middle_of(size_t first, size_t end)
{
    return first + (end - first) / 2;
}

static inline const Bounds *bounds_of(const RunTree *tree, Range node)
{
    return node.end - node.first == 1 ? &tree->leaves[node.first].bounds
                                      : &tree->bounds[middle_of(node.first, node.end)];
}

static inline double grain_of(Point a, Point b)
{
    return SECTION_GRAIN * greater(point_reach(a), point_reach(b));
}

static inline Bounds bounds_between(Point a, Point b, double pad)
{
    return (Bounds){vec3(lesser(a.x, b.x) - pad, lesser(a.y, b.y) - pad, 0),
                    vec3(greater(a.x, b.x) + pad, greater(a.y, b.y) + pad, 0)};
}

static inline bool overlap(const Bounds *a, const Bounds *b)
{
    return (a->min.x <= b->max.x) & (b->min.x <= a->max.x) & (a->min.y <= b->max.y) & (b->min.y <= a->max.y);
}

static bool add_runs(RunTree *tree, const Path *path, size_t loop)
{
    enum { RIGHT = 1, UP = 2, LEFT = 4, DOWN = 8 };
    const Point *points = tree->points;
    const size_t end = path->first + path->count - 1;
    for (size_t at = path->first; at < end;) {
        Run run = {at, .loop = loop};
        for (unsigned ways = 0; at < end && at - run.first < MAX_RUN; at++) {
            const Point a = points[at], b = points[at + 1];
            ways |= RIGHT * (b.x > a.x) | UP * (b.y > a.y) | LEFT * (b.x < a.x) | DOWN * (b.y < a.y);
            if (ways & ways >> 2)
                break;
        }
        run.end = at;
        if (!list_push(&tree->runs, run))
            return false;
    }
    return true;
}

static void divide(RunTree *tree, size_t first, size_t end)
{
    if (end - first < 2)
        return;
    const size_t middle = middle_of(first, end);
    tree->bounds[middle] = boxed_bounds(tree->leaves + first, end - first);
    if (end - first > 2)
        rl_part_at_median(tree->leaves + first, end - first, tree->bounds[middle]);
    divide(tree, first, middle);
    divide(tree, middle, end);
}

bool rl_build_run_tree(const Paths *loops, RunTree *tree)
{
    *tree = (RunTree){loops->points.items};
    for (size_t i = 0; i < loops->paths.count; i++)
        if (!add_runs(tree, &loops->paths.items[i], i))
            return false;
    const size_t count = tree->runs.count;
    tree->leaves = malloc((count + 1) * sizeof *tree->leaves);
    tree->bounds = malloc((count + 1) * sizeof *tree->bounds);
    if (!tree->leaves || !tree->bounds)
        return false;
    for (size_t i = 0; i < count; i++) {
        const Point a = tree->points[tree->runs.items[i].first], b = tree->points[tree->runs.items[i].end];
        tree->leaves[i] = (BoxedItem){bounds_between(a, b, grain_of(a, b)), .id = (uint32_t)i};
    }
    divide(tree, 0, count);
    return true;
}

void rl_free_run_tree(RunTree *tree)
{
    free(tree->runs.items);
    free(tree->leaves);
    free(tree->bounds);
}

typedef struct Pairing {
    const RunTree *tree;
    PairVisitor *visit;
    void *context;
} Pairing;

static bool pair_runs(const Pairing *pairing, Run a, Run b, double pad)
{
    const Point *points = pairing->tree->points;
    const Bounds around_a = bounds_between(points[a.first], points[a.end], pad),
                 around_b = bounds_between(points[b.first], points[b.end], 0);
    if (!overlap(&around_a, &around_b))
        return true;
    if (a.end - a.first == 1 && b.end - b.first == 1)
        return pairing->visit(pairing->context, a, b);
    const bool halves_a = a.end - a.first >= b.end - b.first;
    const Run longer = halves_a ? a : b, other = halves_a ? b : a;
    const size_t middle = middle_of(longer.first, longer.end);
    return pair_runs(pairing, (Run){longer.first, middle, longer.loop}, other, pad) &&
           pair_runs(pairing, (Run){middle, longer.end, longer.loop}, other, pad);
}

static bool pair_nodes(const Pairing *pairing, Range a, Range b)
{
    const RunTree *tree = pairing->tree;
    const Bounds *around_a = bounds_of(tree, a), *around_b = bounds_of(tree, b);
    if (!overlap(around_a, around_b))
        return true;
    if (a.end - a.first == 1 && b.end - b.first == 1)
        return pair_runs(pairing, tree->runs.items[tree->leaves[a.first].id],
                         tree->runs.items[tree->leaves[b.first].id],
                         SECTION_GRAIN * bounds_reach(bounds_union(*around_a, *around_b)));
    const bool halves_a = a.end - a.first >= b.end - b.first;
    const Range larger = halves_a ? a : b, other = halves_a ? b : a;
    const size_t middle = middle_of(larger.first, larger.end);
    return pair_nodes(pairing, (Range){larger.first, middle}, other) &&
           pair_nodes(pairing, (Range){middle, larger.end}, other);
}

static bool pair_within(const Pairing *pairing, size_t first, size_t end)
{
    const size_t middle = middle_of(first, end);
    return end - first < 2 || (pair_within(pairing, first, middle) && pair_within(pairing, middle, end) &&
                               pair_nodes(pairing, (Range){first, middle}, (Range){middle, end}));
}

bool rl_visit_close_pairs(const RunTree *tree, PairVisitor *visit, void *context)
{
    return pair_within(&(Pairing){tree, visit, context}, 0, tree->runs.count);
}

typedef struct Search {
    Point point;
    Neighbour best;
    Point low, high; /* its ends */
    double x;        /* where it is met */
    double horizon;  /* nothing at a lower x can be nearer */
} Search;

/* Two segments with an end in common may be met within rounding of each other, so their angle decides. */
static bool is_nearer(const Search *search, Point low, Point high, double x)
{
    const double turn = point_cross(point_sub(search->high, search->low), point_sub(high, low));
    return !search->best.is_found             ? true
           : point_equals(low, search->low)   ? turn < 0
           : point_equals(high, search->high) ? turn > 0
                                              : x > search->x;
}

static void search_run(const Point *points, Run run, Search *search)
{
    const double y = search->point.y;
    const bool rises = points[run.first].y <= y;
    if (rises == (points[run.end].y <= y))
        return;
    while (run.end - run.first > 1) {
        const size_t middle = middle_of(run.first, run.end);
        *((points[middle].y <= y) == rises ? &run.first : &run.end) = middle;
    }
    const Point low = points[rises ? run.first : run.end], high = points[rises ? run.end : run.first];
    const double x = greater(low.x + (y - low.y) / (high.y - low.y) * (high.x - low.x), lesser(low.x, high.x));
    if (x < search->point.x && is_nearer(search, low, high, x))
        *search = (Search){search->point, {true, !rises, run.first, run.loop}, low, high, x, x - grain_of(low, high)};
}

static void search_node(const RunTree *tree, Range node, Search *search)
{
    const Bounds *bounds = bounds_of(tree, node);
    const Bounds way = bounds_between((Point){search->horizon, search->point.y}, search->point, 0);
    if (!overlap(bounds, &way))
        return;
    if (node.end - node.first == 1) {
        search_run(tree->points, tree->runs.items[tree->leaves[node.first].id], search);
        return;
    }
    const size_t middle = middle_of(node.first, node.end);
    search_node(tree, (Range){middle, node.end}, search);
    search_node(tree, (Range){node.first, middle}, search);
}

Neighbour rl_find_neighbour(const RunTree *tree, Point point)
{
    Search search = {point, .horizon = -INFINITY};
    search_node(tree, (Range){0, tree->runs.count}, &search);
    return search.best;
}

static int compare_leftmost(const void *a, const void *b)
{
    return compare_points(((const Leftmost *)a)->point, ((const Leftmost *)b)->point);
}

void rl_sort_leftmost(Leftmost *items, size_t count)
{
    qsort(items, count, sizeof *items, compare_leftmost);
}
