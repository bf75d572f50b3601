/* The box: three slabs. */
#include "base/error.h"
#include "shapes/probe.h"

enum { MIN = 0, MAX = 3 };

static RaylaneStatus define(const void *description, const RaylaneWarnings *warnings, ShapeData *data,
                            RaylaneError *error)
{
    (void)warnings;
    const RaylaneBox *box = description;
    if (!vec3_is_finite(vec3_load(box->min)) || !vec3_is_finite(vec3_load(box->max)))
        return rl_bad_input(error, "the corners of a box must be finite");
    int flat_axes = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (box->min[axis] > box->max[axis])
            return rl_bad_input(error, "the min of a box must not exceed its max, but along %c it runs from %g to %g",
                                "xyz"[axis], box -> min[axis], box -> max[axis]);
        flat_axes += box->min[axis] == box->max[axis];
    }
    if (flat_axes > 1)
        return rl_bad_input(error, "the box has no surface: its min and max must differ along at least two axes");
    vec3_store(data->numbers + MIN, vec3_load(box->min));
    vec3_store(data->numbers + MAX, vec3_load(box->max));
    return RAYLANE_OK;
}

static Bounds bounds(const ShapeData *data, const RaylaneTransform *transform)
{
    return rl_transform_bounds(transform, (Bounds){vec3_load(data->numbers + MIN), vec3_load(data->numbers + MAX)});
}

static Vec3 box_size(const ShapeData *data)
{
    return vec3_sub(vec3_load(data->numbers + MAX), vec3_load(data->numbers + MIN));
}

static double area(const ShapeData *data, const RaylaneTransform *transform)
{
    const Vec3 size = box_size(data);
    const Vec3 x = vec3(size.x, 0, 0), y = vec3(0, size.y, 0), z = vec3(0, 0, size.z);
    return 2 * (transform_area(transform, x, y) + transform_area(transform, y, z) + transform_area(transform, z, x));
}

typedef struct Slabs {
    Pack3 enter, leave;
} Slabs;

/* A ray that runs along a slab is in it for all t or for none; its faces count as inside. */
SIMD_INLINE Slabs find_slabs(const RayPack *rays, Pack3 min, Pack3 max)
{
    Slabs slabs;
    for (int axis = 0; axis < 3; axis++) {
        const Doubles origin = rays->origin.at[axis], direction = rays->direction.at[axis];
        const Doubles to_min = (min.at[axis] - origin) / direction, to_max = (max.at[axis] - origin) / direction;
        const Flags along = doubles_eq(direction, doubles(0));
        const Flags between = doubles_le(min.at[axis], origin) & doubles_le(origin, max.at[axis]);
        const Doubles forever = doubles_select(between, doubles(INFINITY), doubles(-INFINITY));
        slabs.enter.at[axis] = doubles_select(along, -forever, doubles_min(to_min, to_max));
        slabs.leave.at[axis] = doubles_select(along, forever, doubles_max(to_min, to_max));
    }
    return slabs;
}

static void cross(const Probe *probe, Crossing *crossing)
{
    const Slabs slabs = find_slabs(probe->rays, probe_vector(probe, MIN), probe_vector(probe, MAX));
    const Doubles enter = doubles_max(doubles_max(slabs.enter.x, slabs.enter.y), slabs.enter.z);
    const Doubles leave = doubles_min(doubles_min(slabs.leave.x, slabs.leave.y), slabs.leave.z);
    *crossing = cross_solid(probe->rays, doubles_le(enter, leave), enter, leave);
}

/* `value` along the first axis where `score` is greatest, and 0 along the others. */
SIMD_INLINE Pack3 only_where_greatest(Pack3 score, Pack3 value)
{
    const Flags x = doubles_le(score.y, score.x) & doubles_le(score.z, score.x), y = ~x & doubles_le(score.z, score.y);
    const Doubles zero = doubles(0);
    return pack3(doubles_select(x, value.x, zero), doubles_select(y, value.y, zero),
                 doubles_select(x | y, zero, value.z));
}

static void describe(const Probe *probe, const Crossing *crossing, Surface *surface)
{
    const Pack3 min = probe_vector(probe, MIN), max = probe_vector(probe, MAX);
    const Slabs slabs = find_slabs(probe->rays, min, max);
    const Flags front = flags_from_bits(crossing->front);
    surface->normal =
        only_where_greatest(pack3_select(front, slabs.enter, pack3_scale(slabs.leave, doubles(-1))),
                            pack3_scale(probe->rays->direction, doubles_select(front, doubles(-1), doubles(1))));
    if (!surface->wants_uv)
        return;
    const Pack3 within = point_from(probe->rays, crossing->t, min), size = pack3_sub(max, min);
    const Flags faces_x = ~doubles_eq(surface->normal.x, doubles(0)),
                faces_y = ~doubles_eq(surface->normal.y, doubles(0));
    surface->u = doubles_clamp(doubles_select(faces_x, within.z / size.z, within.x / size.x), doubles(0), doubles(1));
    surface->v = doubles_clamp(doubles_select(faces_y, within.z / size.z, within.y / size.y), doubles(0), doubles(1));
}

static void find_foothold(const Probe *probe, Foothold *foothold)
{
    const Pack3 min = probe_vector(probe, MIN), max = probe_vector(probe, MAX);
    foothold->size = pack3_reach(pack3_sub(max, min));
    const Doubles margin = 2 * foothold_lift(foothold);
    Pack3 nearness, face, inset;
    for (int axis = 0; axis < 3; axis++) {
        const Doubles origin = probe->rays->origin.at[axis], direction = probe->rays->direction.at[axis];
        const Doubles to_min = doubles_abs(origin - min.at[axis]), to_max = doubles_abs(origin - max.at[axis]);
        const Flags at_min = doubles_lt(to_min, to_max);
        /* At an edge, the face that the ray heads out of wins. */
        const Flags heads_out = doubles_lt(doubles_select(at_min, direction, -direction), doubles(0));
        nearness.at[axis] = doubles_select(heads_out, margin, doubles(0)) - doubles_min(to_min, to_max);
        face.at[axis] = doubles_select(at_min, min.at[axis], max.at[axis]);
        inset.at[axis] = doubles_clamp(origin, min.at[axis] + margin, max.at[axis] - margin);
    }
    foothold->normal = only_where_greatest(nearness, pack3_of(vec3(1, 1, 1)));
    for (int axis = 0; axis < 3; axis++)
        foothold->point.at[axis] =
            doubles_select(doubles_eq(foothold->normal.at[axis], doubles(0)), inset.at[axis], face.at[axis]);
}

static int facing_axis(Vec3 normal)
{
    const double reach = vec3_reach(normal);
    return fabs(normal.x) == reach ? 0 : fabs(normal.y) == reach ? 1 : 2;
}

/* The axes along which u and v run, by the axis that a face looks along. */
static const int chart_axes[3][2] = {{2, 1}, {0, 2}, {0, 1}};

static void find_tangents(const ShapeData *data, int32_t primitive, Vec3 normal, Vec3 tangents[2])
{
    (void)primitive;
    for (int i = 0; i < 2; i++) {
        const int axis = chart_axes[facing_axis(normal)][i];
        tangents[i] = vec3(0, 0, 0);
        tangents[i].at[axis] = box_size(data).at[axis];
    }
}

/* The area of each face that the viewer can see, in the order of the box's numbers. Returns their sum. */
static double weigh_faces(const ShapeData *data, Vec3 viewer, double areas[6])
{
    const Vec3 size = box_size(data);
    double heights[6], highest = 0, total = 0;
    for (int face = 0; face < 6; face++) {
        heights[face] = (viewer.at[face % 3] - data->numbers[face]) * (face < MAX ? -1 : 1);
        highest = greater(heights[face], highest);
    }
    const bool is_inside = highest < GLINT_MARGIN * vec3_reach(size);
    for (int face = 0; face < 6; face++) {
        areas[face] = is_inside || heights[face] > 0 ? size.at[(face + 1) % 3] * size.at[(face + 2) % 3] : 0;
        total += areas[face];
    }
    return total;
}

static void pick_glint(const ShapeData *data, double x, double y, Glint *glint)
{
    double areas[6];
    x *= weigh_faces(data, glint->viewer, areas);
    int face = 0;
    for (; face < 5 && x >= areas[face]; face++)
        x -= areas[face];
    const int *axes = chart_axes[face % 3];
    glint->u = lesser(x / areas[face], 1);
    glint->v = y;
    glint->normal = vec3(0, 0, 0);
    glint->normal.at[face % 3] = face < MAX ? -1 : 1;
    glint->position = vec3_load(data->numbers + MIN);
    glint->position.at[face % 3] = data->numbers[face];
    glint->position.at[axes[0]] += glint->u * box_size(data).at[axes[0]];
    glint->position.at[axes[1]] += glint->v * box_size(data).at[axes[1]];
}

static double glint_density(const ShapeData *data, const Glint *glint)
{
    double areas[6];
    const double total = weigh_faces(data, glint->viewer, areas);
    const int axis = facing_axis(glint->normal);
    return areas[axis + (glint->normal.at[axis] < 0 ? MIN : MAX)] > 0 ? 1 / total : 0;
}

const Shape SIMD_NAME(rl_box) = {
    .define = define,
    .bounds = bounds,
    .area = area,
    .cross = cross,
    .describe = describe,
    .find_foothold = find_foothold,
    .find_tangents = find_tangents,
    .pick_glint = pick_glint,
    .glint_density = glint_density,
};
