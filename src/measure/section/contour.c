/* Marching squares on the cells that a field's distances cannot rule out. Crossings are found by bisection, and
 * segments that stray from the surface are then split, which also sharpens corners. */
#include "measure/section/curves.h"

#include "base/memory.h"

#include <stdlib.h>

enum { BATCH = 64, BISECTIONS = 20, MAX_SPLITS = 24, MAX_CELLS = 4096 };

/* The plane's step along its normal, as a share of the coordinates. It must clear the rounding of the field. */
static const double step_off = 0x1p-42;

typedef struct Cell {
    uint32_t x, y;
} Cell;

/* The surface lies between two points. Negative values are inside. */
typedef struct Bracket {
    Point inside, outside;
    double inner_value, outer_value;
} Bracket;

typedef struct Contour {
    const Body *body;
    const Cutter *cutter;
    Vec3 step;          /* from the plane to where the field is sampled */
    Point origin, cell; /* of the grid */
    double cell_radius; /* no less than half a diagonal, in the field's units */
    double stray;       /* how far a segment may be from the surface */
    LIST(Bracket) brackets;
} Contour;

/* Up to four batches. */
static void evaluate(const Contour *contour, const Point *points, size_t count, double *values)
{
    const Placement *placement = object_placement(contour->body->object);
    Vec3 own[4 * BATCH];
    for (size_t i = 0; i < count; i++) {
        Vec3 world;
        cutter_lift(contour->cutter, points[i], world.at);
        own[i] = placement_point_from_world(placement, vec3_add(world, contour->step));
    }
    if (count)
        contour->body->shape->find_distances(&contour->body->object->data, own, count, values);
}

static Point grid_point(const Contour *contour, double x, double y)
{
    return (Point){contour->origin.x + x * contour->cell.x, contour->origin.y + y * contour->cell.y};
}

static bool add_bracket(Contour *contour, const Point *points, const double *values, size_t inside, size_t outside)
{
    return list_push(&contour->brackets, (Bracket){points[inside], points[outside], values[inside], values[outside]});
}

/* Adds the two ends of each segment. The corners run anticlockwise, and the centre decides a saddle. */
static bool march_cell(Contour *contour, const Point corners[4], const double values[4], bool is_center_inside)
{
    for (size_t exit = 0; exit < 4; exit++) {
        if (!(values[exit] < 0) || values[(exit + 1) % 4] < 0)
            continue;
        size_t entry = exit;
        while (values[entry] < 0 || !(values[(entry + 1) % 4] < 0))
            entry = (entry + (is_center_inside ? 1 : 3)) % 4;
        if (!add_bracket(contour, corners, values, exit, (exit + 1) % 4) ||
            !add_bracket(contour, corners, values, (entry + 1) % 4, entry))
            return false;
    }
    return true;
}

static bool march_cells(Contour *contour, const Cell *cells, const double *center_values, size_t count)
{
    Point corners[4 * BATCH] = {0};
    double values[4 * BATCH];
    for (size_t i = 0; i < count; i++)
        for (uint32_t corner = 0; corner < 4; corner++)
            corners[4 * i + corner] =
                grid_point(contour, cells[i].x + (corner == 1 || corner == 2), cells[i].y + (corner >= 2));
    evaluate(contour, corners, 4 * count, values);
    for (size_t i = 0; i < count; i++)
        if (!march_cell(contour, corners + 4 * i, values + 4 * i, center_values[i] < 0))
            return false;
    return true;
}

/* Takes up to a batch of squares, each `size` cells across. */
static bool search_squares(Contour *contour, Cell *squares, size_t count, uint32_t size)
{
    Point centers[BATCH] = {0};
    double values[BATCH];
    for (size_t i = 0; i < count; i++)
        centers[i] = grid_point(contour, squares[i].x + size / 2.0, squares[i].y + size / 2.0);
    evaluate(contour, centers, count, values);
    size_t near = 0;
    for (size_t i = 0; i < count; i++) {
        squares[near] = squares[i];
        values[near] = values[i];
        near += fabs(values[i]) <= size * contour->cell_radius;
    }
    if (size == 1)
        return march_cells(contour, squares, values, near);
    Cell quarters[BATCH];
    for (size_t i = 0, waiting = 0; i < near; i++) {
        for (uint32_t part = 0; part < 4; part++)
            quarters[waiting++] = (Cell){squares[i].x + part % 2 * size / 2, squares[i].y + part / 2 * size / 2};
        if (waiting < BATCH && i + 1 < near)
            continue;
        if (!search_squares(contour, quarters, waiting, size / 2))
            return false;
        waiting = 0;
    }
    return true;
}

static Point point_within(const Bracket *bracket, double share)
{
    return point_along(bracket->inside, point_sub(bracket->outside, bracket->inside), share);
}

static void narrow_brackets(Contour *contour)
{
    for (size_t first = 0; first < contour->brackets.count; first += BATCH) {
        Bracket *brackets = contour->brackets.items + first;
        const size_t count = smaller_size(contour->brackets.count - first, BATCH);
        for (int round = 0; round < BISECTIONS; round++) {
            Point middles[BATCH];
            double values[BATCH];
            for (size_t i = 0; i < count; i++)
                middles[i] = point_within(&brackets[i], 0.5);
            evaluate(contour, middles, count, values);
            for (size_t i = 0; i < count; i++) {
                *(values[i] < 0 ? &brackets[i].inside : &brackets[i].outside) = middles[i];
                *(values[i] < 0 ? &brackets[i].inner_value : &brackets[i].outer_value) = values[i];
            }
        }
    }
}

static Point root_of(const Bracket *bracket)
{
    return point_within(bracket, greater(bracket->inner_value / (bracket->inner_value - bracket->outer_value), 0));
}

/* Four points across a segment's middle, from its left to its right: two as far off as it is long, and two at the
 * distance that it may stray. */
static void probe_across(const Contour *contour, Segment segment, Point probes[4])
{
    const Point step = point_sub(segment.to, segment.from), right = {step.y, -step.x};
    const double share = lesser(contour->stray / point_distance(segment.to, segment.from), 1);
    const double shares[4] = {-1, -share, share, 1};
    for (int i = 0; i < 4; i++)
        probes[i] = point_along(point_along(segment.from, step, 0.5), right, shares[i]);
}

/* Moves to the end those from `first` on that stray, and sets `first` to where they start. Each gets a bracket. */
static bool find_strays(Contour *contour, Segments *segments, size_t *first)
{
    Segments strays = {0};
    size_t kept = *first;
    bool has_room = true;
    contour->brackets.count = 0;
    for (size_t start = *first; has_room && start < segments->count; start += BATCH) {
        Point probes[4 * BATCH];
        double values[4 * BATCH];
        const size_t count = smaller_size(segments->count - start, BATCH);
        for (size_t i = 0; i < count; i++)
            probe_across(contour, segments->items[start + i], probes + 4 * i);
        evaluate(contour, probes, 4 * count, values);
        for (size_t i = 0; has_room && i < count; i++) {
            const bool is_inside = values[4 * i + 1] < 0;
            const size_t inner = 4 * i + (is_inside ? 2 : 0);
            if (is_inside == (values[4 * i + 2] < 0) && values[inner] < 0 && values[inner + 1] >= 0)
                has_room = list_push(&strays, segments->items[start + i]) &&
                           add_bracket(contour, probes, values, inner, inner + 1);
            else
                segments->items[kept++] = segments->items[start + i];
        }
    }
    for (size_t i = 0; i < strays.count; i++)
        segments->items[kept + i] = strays.items[i];
    free(strays.items);
    *first = kept;
    return has_room;
}

static bool refine(Contour *contour, Segments *segments)
{
    size_t first = 0;
    for (int round = 0; round < MAX_SPLITS && first < segments->count; round++) {
        if (!find_strays(contour, segments, &first) || !list_reserve(segments, contour->brackets.count))
            return false;
        narrow_brackets(contour);
        for (size_t i = 0; i < contour->brackets.count; i++) {
            Segment *stray = &segments->items[first + i];
            const Point middle = root_of(&contour->brackets.items[i]);
            if (point_equals(middle, stray->from) || point_equals(middle, stray->to))
                continue;
            segments->items[segments->count++] = (Segment){middle, stray->to, stray->source};
            stray->to = middle;
        }
    }
    return true;
}

static bool trace(Contour *contour, uint32_t cells, Segments *segments)
{
    if (!search_squares(contour, &(Cell){0, 0}, 1, cells))
        return false;
    narrow_brackets(contour);
    for (size_t i = 0; i < contour->brackets.count; i += 2) {
        const Segment segment = {root_of(&contour->brackets.items[i]), root_of(&contour->brackets.items[i + 1]), i};
        if (!point_equals(segment.from, segment.to) && !list_push(segments, segment))
            return false;
    }
    return refine(contour, segments);
}

uint32_t rl_contour_cells(double tolerance)
{
    uint32_t cells = 32;
    while (cells < MAX_CELLS && cells * sqrt(tolerance) < 8)
        cells *= 2;
    return cells;
}

bool rl_contour_field(const Body *body, const Cutter *cutter, double tolerance, Segments *segments)
{
    const Placement *placement = object_placement(body->object);
    const Bounds bounds = rl_transform_bounds(&placement->world_from_object, body->bounds);
    const Point low = cutter_flatten(cutter, bounds.min), size = point_sub(cutter_flatten(cutter, bounds.max), low);
    const uint32_t cells = rl_contour_cells(tolerance);
    /* The grid's rim is outside the field, and by an odd amount, so that its lines miss the planes of symmetry. */
    const Point cell = {size.x / (cells - 2), size.y / (cells - 2)};
    const double diagonal = greater(cutter_length(cutter, cell), cutter_length(cutter, (Point){cell.x, -cell.y}));
    const Vec3 step = vec3_scale(vec3_unit(cutter->normal), step_off * vec3_reach(body->reach));
    Contour contour = {body,
                       cutter,
                       step,
                       point_along(low, cell, -0.7853),
                       cell,
                       0.51 * diagonal / (body->object->placement ? rl_least_stretch(placement) : 1),
                       tolerance * point_reach(size) / 2 / cutter->area_scale};
    const bool has_room = trace(&contour, cells, segments);
    free(contour.brackets.items);
    return has_room;
}
