/* Ear clipping (Meisters, 1975) on the face's shadow along the main axis of its normal. Corners are put on a 61-bit
 * grid that fits the face, where every test is exact at any scale. Only a corner that is not convex can spoil an ear,
 * so those are kept in a tree of boxes. */
#include "io/triangulate.h"

#include "base/vec3.h"

#include <stdlib.h>

enum {
    GRID_BITS = 61,
    STEPS_PER_CORNER = 4096 /* far more than a real face takes; it keeps a tangle from taking quadratic time */
};

typedef struct Point {
    int64_t x, y;
} Point;

typedef struct Box {
    Point min, max;
} Box;

typedef struct Corner {
    Point at;
    uint32_t index; /* what the fan that is being rewritten holds here */
    struct Corner *previous, *next;
    struct Corner *next_waiting;
    size_t leaf;
    bool clipped;
    bool waiting;   /* in the queue */
    bool postponed; /* to the back of the queue, so that ears grow evenly and not into a fan of slivers */
} Corner;

/* What an ear must be. It is lowered only when no corner meets it. */
typedef enum Standard { EMPTY_EARS, CONVEX_EARS, ANY_EARS } Standard;

typedef struct Clipper {
    Corner *corners;
    size_t count, remaining;
    Corner *survivor; /* any corner not yet clipped */
    Corner *first_waiting, *last_waiting;
    Corner **leaves; /* node count + i of the tree is leaves[i] */
    Box *boxes;      /* node i has the children 2i and 2i + 1; the root is node 1 */
    Standard standard;
    int64_t steps_left;
    Triangle *output; /* of places in `corners` */
} Clipper;

static const Box empty_box = {{INT64_MAX, INT64_MAX}, {INT64_MIN, INT64_MIN}};

static bool same_point(Point a, Point b)
{
    return a.x == b.x && a.y == b.y;
}

/* Positive when `p` is left of the line from `a` to `b`. */
static __int128_t side(Point a, Point b, Point p)
{
    return (__int128_t)(b.x - a.x) * (p.y - a.y) - (__int128_t)(b.y - a.y) * (p.x - a.x);
}

static bool is_convex(const Corner *corner)
{
    return side(corner->previous->at, corner->at, corner->next->at) > 0;
}

/* A repeated corner, or the tip of a spike with no width. */
static bool is_needle(const Corner *corner)
{
    const Point a = corner->previous->at, b = corner->at, c = corner->next->at;
    return side(a, b, c) == 0 && (__int128_t)(a.x - b.x) * (c.x - b.x) + (__int128_t)(a.y - b.y) * (c.y - b.y) >= 0;
}

static Box box_around(Box a, Box b)
{
    return (Box){{a.min.x < b.min.x ? a.min.x : b.min.x, a.min.y < b.min.y ? a.min.y : b.min.y},
                 {a.max.x > b.max.x ? a.max.x : b.max.x, a.max.y > b.max.y ? a.max.y : b.max.y}};
}

static void update_tree(Clipper *clipper, const Corner *corner)
{
    Box box = corner->clipped || is_convex(corner) ? empty_box : (Box){corner->at, corner->at};
    for (size_t node = clipper->count + corner->leaf; node >= 1; node /= 2) {
        Box *stored = &clipper->boxes[node];
        if (same_point(stored->min, box.min) && same_point(stored->max, box.max))
            break;
        *stored = box;
        box = box_around(box, clipper->boxes[node ^ 1]);
    }
}

/* The order of a Z-shaped curve: the axis on which the two differ in the highest bit decides. */
static int compare_along_curve(const void *first, const void *second)
{
    const Point a = (*(Corner *const *)first)->at, b = (*(Corner *const *)second)->at;
    const uint64_t x = (uint64_t)(a.x ^ b.x), y = (uint64_t)(a.y ^ b.y);
    if (x < y && x < (x ^ y))
        return a.y < b.y ? -1 : 1;
    return (a.x > b.x) - (a.x < b.x);
}

static void plant_tree(Clipper *clipper)
{
    for (size_t i = 0; i < clipper->count; i++) {
        clipper->leaves[i] = &clipper->corners[i];
        clipper->boxes[2 * i] = clipper->boxes[2 * i + 1] = empty_box;
    }
    qsort(clipper->leaves, clipper->count, sizeof(Corner *), compare_along_curve);
    for (size_t i = 0; i < clipper->count; i++) {
        clipper->leaves[i]->leaf = i;
        update_tree(clipper, clipper->leaves[i]);
    }
}

/* The triangle that clipping a corner would take. Its edge from points[2] to points[0] is the new diagonal. */
typedef struct Ear {
    const Corner *tip;
    Point points[4]; /* the first is repeated */
    Box box;
} Ear;

static bool ear_meets_box(const Ear *ear, Box box)
{
    if (box.min.x > ear->box.max.x || box.max.x < ear->box.min.x || box.min.y > ear->box.max.y ||
        box.max.y < ear->box.min.y)
        return false;
    for (int i = 0; i < 3; i++) {
        const Point a = ear->points[i], b = ear->points[i + 1];
        const Point leftmost = {b.y > a.y ? box.min.x : box.max.x, b.x > a.x ? box.max.y : box.min.y};
        if (side(a, b, leftmost) < 0)
            return false;
    }
    return true;
}

/* Whether the way from `from`, which is in or on the ear, towards `to` leads through its inside. */
static bool leads_inside(const Ear *ear, Point from, Point to)
{
    for (int i = 0; i < 3; i++)
        if (side(ear->points[i], ear->points[i + 1], from) == 0 && side(ear->points[i], ear->points[i + 1], to) <= 0)
            return false;
    return true;
}

/* `other` is in or on the ear. It may touch the outline there, as the far side of a bridge does. */
static bool spoils(const Ear *ear, const Corner *other)
{
    const Point a = ear->points[0], b = ear->points[1], c = ear->points[2], p = other->at;
    if (other == ear->tip->previous || other == ear->tip->next)
        return false;
    const bool on_diagonal = side(c, a, p) == 0 && !same_point(p, a) && !same_point(p, c);
    const bool retraces = same_point(p, b) && same_point(other->previous->at, c) && same_point(other->next->at, a);
    return on_diagonal || retraces || leads_inside(ear, p, other->previous->at) ||
           leads_inside(ear, p, other->next->at);
}

static bool is_spoiled(Clipper *clipper, const Ear *ear, size_t node)
{
    clipper->steps_left--;
    if (!ear_meets_box(ear, clipper->boxes[node]))
        return false;
    if (node >= clipper->count)
        return spoils(ear, clipper->leaves[node - clipper->count]);
    return is_spoiled(clipper, ear, 2 * node) || is_spoiled(clipper, ear, 2 * node + 1);
}

static bool is_ear(Clipper *clipper, const Corner *tip)
{
    if (clipper->steps_left-- < 0)
        clipper->standard = ANY_EARS;
    if (clipper->standard != EMPTY_EARS || !is_convex(tip))
        return clipper->standard == ANY_EARS || is_convex(tip);
    const Point a = tip->previous->at, b = tip->at, c = tip->next->at;
    const Ear ear = {tip, {a, b, c, a}, box_around(box_around((Box){a, a}, (Box){b, b}), (Box){c, c})};
    return !is_spoiled(clipper, &ear, 1);
}

static void enqueue(Clipper *clipper, Corner *corner)
{
    corner->postponed = corner->waiting;
    if (corner->waiting)
        return;
    corner->waiting = true;
    corner->next_waiting = NULL;
    *(clipper->first_waiting ? &clipper->last_waiting->next_waiting : &clipper->first_waiting) = corner;
    clipper->last_waiting = corner;
}

static void emit(Clipper *clipper, const Corner *tip)
{
    const Corner *first = clipper->corners;
    *clipper->output++ =
        (Triangle){{(uint32_t)(tip->previous - first), (uint32_t)(tip - first), (uint32_t)(tip->next - first)}};
}

/* Needles have no inside by which to judge an ear, so those that this leaves are clipped at once. */
static void clip(Clipper *clipper, Corner *tip)
{
    while (tip && clipper->remaining > 3) {
        Corner *before = tip->previous, *after = tip->next;
        emit(clipper, tip);
        before->next = after;
        after->previous = before;
        tip->clipped = true;
        clipper->remaining--;
        clipper->survivor = after;
        update_tree(clipper, tip);
        update_tree(clipper, before);
        update_tree(clipper, after);
        enqueue(clipper, before);
        enqueue(clipper, after);
        tip = is_needle(before) ? before : is_needle(after) ? after : NULL;
    }
}

/* Tries every corner, and again each neighbour of one that is clipped. A simple outline needs one such round. */
static void clip_round(Clipper *clipper)
{
    Corner *corner = clipper->survivor;
    for (size_t i = 0; i < clipper->remaining; i++, corner = corner->next)
        enqueue(clipper, corner);
    while (clipper->first_waiting && clipper->remaining > 3) {
        corner = clipper->first_waiting;
        clipper->first_waiting = corner->next_waiting;
        corner->waiting = false;
        if (corner->clipped)
            continue;
        if (corner->postponed)
            enqueue(clipper, corner);
        else if (is_needle(corner) || is_ear(clipper, corner))
            clip(clipper, corner);
    }
}

static void clip_all(Clipper *clipper)
{
    for (size_t i = 0; i < clipper->count; i++)
        if (!clipper->corners[i].clipped && is_needle(&clipper->corners[i]))
            clip(clipper, &clipper->corners[i]);
    while (clipper->remaining > 3) {
        const size_t before = clipper->remaining;
        clip_round(clipper);
        if (clipper->remaining == before)
            clipper->standard = clipper->standard == EMPTY_EARS ? CONVEX_EARS : ANY_EARS;
    }
    emit(clipper, clipper->survivor);
}

typedef struct Fan {
    const Vec3 *vertices;
    const Triangle *triangles;
    uint32_t corner_count;
    int exponent; /* every coordinate is below 2^exponent */
} Fan;

static uint32_t fan_index(const Triangle *fan, size_t corner)
{
    return corner < 2 ? fan[0].corners[corner] : fan[corner - 2].corners[2];
}

/* Twice the area vector of a triangle, in units that keep its products in range. */
static Vec3 fan_normal(const Fan *fan, size_t triangle, double unit)
{
    const uint32_t *corners = fan->triangles[triangle].corners;
    const Vec3 a = vec3_scale(fan->vertices[corners[0]], unit);
    return vec3_cross(vec3_sub(vec3_scale(fan->vertices[corners[1]], unit), a),
                      vec3_sub(vec3_scale(fan->vertices[corners[2]], unit), a));
}

/* Returns whether the fan will do. It covers the face if none of its triangles is flipped or flat. */
static bool measure_fan(Fan *fan, Vec3 *normal)
{
    double reach = 0x1p-1000;
    for (size_t i = 0; i < fan->corner_count; i++) {
        const Vec3 vertex = fan->vertices[fan_index(fan->triangles, i)];
        if (!vec3_is_finite(vertex))
            return true;
        reach = greater(reach, vec3_reach(vertex));
    }
    frexp(reach, &fan->exponent);
    const double unit = ldexp(1, -fan->exponent);
    *normal = vec3(0, 0, 0);
    for (size_t i = 0; i + 2 < fan->corner_count; i++)
        *normal = vec3_add(*normal, fan_normal(fan, i, unit));
    for (size_t i = 0; i + 2 < fan->corner_count; i++)
        if (vec3_dot(*normal, fan_normal(fan, i, unit)) <= 0)
            return false;
    return true;
}

/* The two axes are chosen so that the outline runs anticlockwise. */
static void project(const Fan *fan, Vec3 normal, Corner *corners)
{
    const int along = fabs(normal.z) == vec3_reach(normal) ? 2 : fabs(normal.y) == vec3_reach(normal);
    const int turn = normal.at[along] < 0 ? 2 : 1;
    const int x = (along + turn) % 3, y = (along + 2 * turn) % 3, shift = GRID_BITS - fan->exponent;
    const size_t count = fan->corner_count;
    for (size_t i = 0; i < count; i++) {
        const double *position = fan->vertices[fan_index(fan->triangles, i)].at;
        corners[i] = (Corner){.at = {(int64_t)ldexp(position[x], shift), (int64_t)ldexp(position[y], shift)},
                              .previous = &corners[(i + count - 1) % count],
                              .next = &corners[(i + 1) % count]};
    }
}

static void rewrite_fan(Triangle *fan, const Triangle *places, Corner *corners, size_t corner_count)
{
    for (size_t i = 0; i < corner_count; i++)
        corners[i].index = fan_index(fan, i);
    for (size_t i = 0; i + 2 < corner_count; i++)
        for (int k = 0; k < 3; k++)
            fan[i].corners[k] = corners[places[i].corners[k]].index;
}

Triangulation rl_triangulate(const double *vertices, Triangle *const *fans, int fan_count, uint32_t corner_count)
{
    Fan fan = {(const Vec3 *)vertices, fans[0], corner_count};
    Vec3 normal;
    if (corner_count < 4 || measure_fan(&fan, &normal))
        return TRIANGULATION_DONE;

    Triangle *places = calloc(corner_count, sizeof *places);
    Clipper clipper = {.corners = calloc(corner_count, sizeof(Corner)),
                       .leaves = calloc(corner_count, sizeof(Corner *)),
                       .boxes = calloc(corner_count, 2 * sizeof(Box)),
                       .count = corner_count,
                       .remaining = corner_count,
                       .steps_left = (int64_t)corner_count * STEPS_PER_CORNER,
                       .output = places};
    Triangulation result = TRIANGULATION_NO_MEMORY;
    if (places && clipper.corners && clipper.leaves && clipper.boxes) {
        project(&fan, normal, clipper.corners);
        clipper.survivor = clipper.corners;
        plant_tree(&clipper);
        clip_all(&clipper);
        for (int i = 0; i < fan_count; i++)
            rewrite_fan(fans[i], places, clipper.corners, corner_count);
        result = clipper.standard == EMPTY_EARS ? TRIANGULATION_DONE : TRIANGULATION_TANGLED;
    }
    free(places);
    free(clipper.corners);
    free(clipper.leaves);
    free(clipper.boxes);
    return result;
}
