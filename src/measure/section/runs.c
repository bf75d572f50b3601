#include "measure/section/runs.h"

#include <stdlib.h>

/* Longer runs would have bounds that hold too much of their neighbours. */
enum { MAX_RUN = 32 };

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

static inline double grain_of(const RunTree *tree, Point a, Point b)
{
    return tree_grain(tree, greater(point_reach(a), point_reach(b)));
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
    const Point *points = tree->points;
    const size_t end = path->first + path->count - 1;
    for (size_t at = path->first; at < end;) {
        Run run = {at, .loop = loop};
        for (unsigned ways = ~0U; at < end && at - run.first < MAX_RUN; at++) {
            const Point step = point_sub(points[at + 1], points[at]);
            const double grain = 2 * grain_of(tree, points[at], points[at + 1]);
            ways &= (step.x > grain) | (step.y > grain) << 1 | (step.x < -grain) << 2 | (step.y < -grain) << 3;
            if (!ways && at > run.first)
                break;
        }
        run.end = at;
        if (!list_push(&tree->runs, run))
            return false;
    }
    return true;
}

static Bounds bounds_of_run(const RunTree *tree, Run run)
{
    const Point *points = tree->points;
    Point low = points[run.end], high = low;
    for (size_t i = run.first; i < run.end; i++) {
        low = (Point){lesser(low.x, points[i].x), lesser(low.y, points[i].y)};
        high = (Point){greater(high.x, points[i].x), greater(high.y, points[i].y)};
    }
    return bounds_between(low, high, grain_of(tree, low, high));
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

bool rl_build_run_tree(const Paths *loops, double least_grain, RunTree *tree)
{
    *tree = (RunTree){loops->points.items, least_grain};
    for (size_t i = 0; i < loops->paths.count; i++)
        if (!add_runs(tree, &loops->paths.items[i], i))
            return false;
    const size_t count = tree->runs.count;
    tree->leaves = malloc((count + 1) * sizeof *tree->leaves);
    tree->bounds = malloc((count + 1) * sizeof *tree->bounds);
    if (!tree->leaves || !tree->bounds)
        return false;
    for (size_t i = 0; i < count; i++)
        tree->leaves[i] = (BoxedItem){bounds_of_run(tree, tree->runs.items[i]), .id = (uint32_t)i};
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

/* A bit for each segment that reaches into the bounds. */
static inline uint32_t segments_within(const Point *points, Run run, const Bounds *bounds, double pad)
{
    const Point low = {bounds->min.x - pad, bounds->min.y - pad}, high = {bounds->max.x + pad, bounds->max.y + pad};
    uint32_t segments = 0;
    for (size_t i = run.end; i > run.first; i--) {
        const Point a = points[i - 1], b = points[i];
        const double gap = greater(greater(low.x - greater(a.x, b.x), lesser(a.x, b.x) - high.x),
                                   greater(low.y - greater(a.y, b.y), lesser(a.y, b.y) - high.y));
        segments = 2 * segments + (gap <= 0);
    }
    return segments;
}

static inline Run segment_of(Run run, uint32_t segments)
{
    const size_t first = run.first + __builtin_ctz(segments);
    return (Run){first, first + 1, run.loop};
}

static bool pair_runs(const Pairing *pairing, const BoxedItem *left, const BoxedItem *right)
{
    const Point *points = pairing->tree->points;
    const Run a = pairing->tree->runs.items[left->id], b = pairing->tree->runs.items[right->id];
    const double pad = tree_grain(pairing->tree, bounds_reach(bounds_union(left->bounds, right->bounds)));
    uint32_t near_a = segments_within(points, a, &right->bounds, pad);
    const uint32_t near_b = near_a ? segments_within(points, b, &left->bounds, pad) : 0;
    for (; near_a && near_b; near_a &= near_a - 1) {
        const Run one = segment_of(a, near_a);
        const Bounds around_one = bounds_between(points[one.first], points[one.end], pad);
        for (uint32_t others = near_b; others; others &= others - 1) {
            const Run other = segment_of(b, others);
            const Bounds around_other = bounds_between(points[other.first], points[other.end], 0);
            if (overlap(&around_one, &around_other) && !pairing->visit(pairing->context, one, other))
                return false;
        }
    }
    return true;
}

static bool pair_nodes(const Pairing *pairing, Range a, Range b)
{
    const RunTree *tree = pairing->tree;
    if (!overlap(bounds_of(tree, a), bounds_of(tree, b)))
        return true;
    if (a.end - a.first == 1 && b.end - b.first == 1)
        return pair_runs(pairing, &tree->leaves[a.first], &tree->leaves[b.first]);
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

static void search_run(const RunTree *tree, Run run, Search *search)
{
    const Point *points = tree->points;
    const Point point = search->point;
    for (size_t i = run.first; i < run.end; i++) {
        const bool rises = points[i].y <= point.y;
        if (rises == (points[i + 1].y <= point.y))
            continue;
        const Point low = points[i + !rises], high = points[i + rises];
        const double x =
            greater(low.x + (point.y - low.y) / (high.y - low.y) * (high.x - low.x), lesser(low.x, high.x));
        if (x < point.x && is_nearer(search, low, high, x))
            *search = (Search){point, {true, !rises, i, run.loop}, low, high, x, x - grain_of(tree, low, high)};
    }
}

static void search_node(const RunTree *tree, Range node, Search *search)
{
    const Bounds *bounds = bounds_of(tree, node);
    const Bounds way = bounds_between((Point){search->horizon, search->point.y}, search->point, 0);
    if (!overlap(bounds, &way))
        return;
    if (node.end - node.first == 1) {
        search_run(tree, tree->runs.items[tree->leaves[node.first].id], search);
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
