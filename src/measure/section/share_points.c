/* One round of snapping, after Milenkovic's "data normalization": close points merge, a point close to a segment splits
 * it, and segments that cross are both split. */
#include "measure/section/unite.h"

#include <stdlib.h>

#define MOVES_START (-1.0)

typedef struct Change {
    size_t segment;
    double along; /* orders the points that split it; or MOVES_START */
    Point point;
} Change;

typedef struct Snapper {
    const Paths *loops;
    const RunTree *tree;
    LIST(Change) changes;
    Contacts contacts;
} Snapper;

/* Of the two segments in hand. */
typedef struct Encounter {
    double grain;
    int shared_ends; /* counted from both sides */
} Encounter;

static bool split(Snapper *snapper, size_t segment, Point point)
{
    const Point *ends = snapper->loops->points.items + segment;
    const double along = point_dot(point_sub(point, ends[0]), point_sub(ends[1], ends[0]));
    return list_push(&snapper->changes, (Change){segment, greater(along, 0), point});
}

/* Points only ever move to a lesser one, so that merging comes to an end. */
static bool move(Snapper *snapper, size_t index, size_t loop, Point target)
{
    const Path *path = &snapper->loops->paths.items[loop];
    const size_t segment = index == path->first + path->count - 1 ? path->first : index;
    return compare_points(target, snapper->loops->points.items[index]) > 0 ||
           list_push(&snapper->changes, (Change){segment, MOVES_START, target});
}

/* Sets the point `index` of `loop` against a segment. */
static inline bool approach(Snapper *snapper, Encounter *encounter, size_t index, size_t loop, size_t segment)
{
    const Point *points = snapper->loops->points.items;
    const Point point = points[index], from = points[segment], to = points[segment + 1];
    const Point in = point_sub(point, from), out = point_sub(to, point), step = point_sub(to, from);
    if (point_equals(point, from) || point_equals(point, to)) {
        encounter->shared_ends++;
        return true;
    }
    if (point_reach(in) <= encounter->grain)
        return move(snapper, index, loop, from);
    if (point_reach(out) <= encounter->grain)
        return move(snapper, index, loop, to);
    const bool is_on_it = fabs(point_cross(step, in)) <= encounter->grain / 2 * point_reach(step) &&
                          point_dot(in, step) > 0 && point_dot(out, step) > 0;
    return !is_on_it || split(snapper, segment, point);
}

/* How far the ends of `a` are to the left of the line through `b`, measured along x or y. */
static inline Point offsets_from(const Point a[2], const Point b[2])
{
    const Point step = point_sub(b[1], b[0]);
    const double reach = point_reach(step);
    return (Point){point_cross(step, point_sub(a[0], b[0])) / reach, point_cross(step, point_sub(a[1], b[0])) / reach};
}

static bool straddle(Point offsets, double noise)
{
    return lesser(offsets.x, offsets.y) < -noise && greater(offsets.x, offsets.y) > noise;
}

/* This keeps a segment that runs along an axis exactly so. */
static Point clamp_to(Point point, const Point ends[2])
{
    return (Point){lesser(greater(point.x, lesser(ends[0].x, ends[1].x)), greater(ends[0].x, ends[1].x)),
                   lesser(greater(point.y, lesser(ends[0].y, ends[1].y)), greater(ends[0].y, ends[1].y))};
}

static bool split_if_crossing(Snapper *snapper, size_t first, size_t second, double grain)
{
    const Point *a = snapper->loops->points.items + first, *b = snapper->loops->points.items + second;
    const Point offsets = offsets_from(a, b);
    if (!straddle(offsets, grain / 4) || !straddle(offsets_from(b, a), grain / 4))
        return true;
    const double share = offsets.x / (offsets.x - offsets.y);
    const Point point = clamp_to(clamp_to(point_along(a[0], point_sub(a[1], a[0]), share), b), a);
    return split(snapper, first, point) && split(snapper, second, point);
}

static bool are_consecutive(const Paths *loops, Run a, Run b)
{
    const size_t apart = a.first > b.first ? a.first - b.first : b.first - a.first;
    return a.loop == b.loop && (apart == 1 || apart == loops->paths.items[a.loop].count - 2);
}

static bool meet(void *context, Run a, Run b)
{
    Snapper *snapper = context;
    const Point *points = snapper->loops->points.items;
    const double reach = greater(greater(point_reach(points[a.first]), point_reach(points[a.end])),
                                 greater(point_reach(points[b.first]), point_reach(points[b.end])));
    Encounter encounter = {tree_grain(snapper->tree, reach)};
    const Point offsets = offsets_from(points + a.first, points + b.first);
    const double clearance = greater(lesser(offsets.x, offsets.y), -greater(offsets.x, offsets.y));
    if (clearance > 4 * encounter.grain)
        return true;
    const size_t earlier_changes = snapper->changes.count;
    for (size_t end = 0; end < 2; end++)
        if (!approach(snapper, &encounter, a.first + end, a.loop, b.first) ||
            !approach(snapper, &encounter, b.first + end, b.loop, a.first))
            return false;
    snapper->contacts.has_any |= encounter.shared_ends > (are_consecutive(snapper->loops, a, b) ? 2 : 0);
    const bool may_cross = !encounter.shared_ends && snapper->changes.count == earlier_changes;
    if (may_cross && !split_if_crossing(snapper, a.first, b.first, encounter.grain))
        return false;
    if (snapper->changes.count > earlier_changes)
        snapper->contacts.changed_grain = greater(snapper->contacts.changed_grain, encounter.grain);
    return true;
}

static int compare_changes(const void *left, const void *right)
{
    const Change *a = left, *b = right;
    return a->segment != b->segment ? (a->segment < b->segment ? -1 : 1)
           : a->along != b->along   ? compare_numbers(a->along, b->along)
                                    : compare_points(a->point, b->point);
}

static void add_unless_repeated(Paths *changed, size_t first, Point point)
{
    if (changed->points.count == first || !point_equals(changed->points.items[changed->points.count - 1], point))
        changed->points.items[changed->points.count++] = point;
}

/* `change` is the first that is not of an earlier loop, and the last of all is of no segment. Returns the next loop's.
 */
static const Change *change_loop(const Paths *loops, Path path, const Change *change, Paths *changed)
{
    const size_t first = changed->points.count;
    for (size_t segment = path.first; segment < path.first + path.count - 1; segment++) {
        const bool is_moved = change->segment == segment && change->along == MOVES_START;
        add_unless_repeated(changed, first, is_moved ? change->point : loops->points.items[segment]);
        for (; change->segment == segment; change++)
            if (change->along != MOVES_START)
                add_unless_repeated(changed, first, change->point);
    }
    add_unless_repeated(changed, first, changed->points.items[first]);
    path.first = first;
    path.count = changed->points.count - first;
    if (path.count > 3)
        changed->paths.items[changed->paths.count++] = path;
    else
        changed->points.count = first;
    return change;
}

static bool apply_changes(Snapper *snapper, Paths *loops)
{
    Paths changed = {0};
    if (!list_push(&snapper->changes, (Change){SIZE_MAX}) || !list_reserve(&changed.paths, loops->paths.count) ||
        !list_reserve(&changed.points, loops->points.count + snapper->changes.count)) {
        rl_free_paths(&changed);
        return false;
    }
    qsort(snapper->changes.items, snapper->changes.count, sizeof(Change), compare_changes);
    const Change *change = snapper->changes.items;
    for (size_t i = 0; i < loops->paths.count; i++)
        change = change_loop(loops, loops->paths.items[i], change, &changed);
    rl_free_paths(loops);
    *loops = changed;
    return true;
}

bool rl_share_points(Paths *loops, const RunTree *tree, Contacts *contacts)
{
    Snapper snapper = {loops, tree};
    bool has_room = rl_visit_close_pairs(tree, meet, &snapper);
    *contacts = snapper.contacts;
    contacts->has_changes = snapper.changes.count > 0;
    if (has_room && snapper.changes.count)
        has_room = apply_changes(&snapper, loops);
    free(snapper.changes.items);
    return has_room;
}
