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

static void find_tangents(const ShapeData *data, int32_t primitive, Vec3 normal, Vec3 tangents[2])
{
    (void)primitive;
    const Vec3 size = box_size(data);
    tangents[0] = fabs(normal.x) > 0.5 ? vec3(0, 0, size.z) : vec3(size.x, 0, 0);
    tangents[1] = fabs(normal.y) > 0.5 ? vec3(0, 0, size.z) : vec3(0, size.y, 0);
}

/* The area of each face that the viewer can see, in the order of the box's numbers. Returns their sum. */
SIMD_INLINE Doubles weigh_faces(const Probe *probe, Pack3 viewer, Doubles areas[6])
{
    const Pack3 min = probe_vector(probe, MIN), max = probe_vector(probe, MAX), size = pack3_sub(max, min);
    const Pack3 heights[2] = {pack3_sub(min, viewer), pack3_sub(viewer, max)};
    Doubles highest = doubles(0), total = doubles(0);
    for (int face = 0; face < 6; face++)
        highest = doubles_max(heights[face / 3].at[face % 3], highest);
    const Flags is_inside = doubles_lt(highest, GLINT_MARGIN * pack3_reach(size));
    for (int face = 0; face < 6; face++) {
        const Flags is_seen = is_inside | doubles_lt(doubles(0), heights[face / 3].at[face % 3]);
        total += areas[face] = doubles_select(is_seen, size.at[(face + 1) % 3] * size.at[(face + 2) % 3], doubles(0));
    }
    return total;
}

static void pick_glint(const Probe *probe, Glint *glint)
{
    Doubles areas[6], area = doubles(1), within = doubles(0);
    Doubles left = glint->x * weigh_faces(probe, glint->viewer, areas);
    glint->normal = pack3_of(vec3(1, 0, 0));
    for (int face = 0; face < 6; left -= areas[face++]) {
        const Flags is_reached = doubles_le(doubles(0), left) & doubles_lt(doubles(0), areas[face]);
        Vec3 normal = {0};
        normal.at[face % 3] = face < MAX ? -1 : 1;
        glint->normal = pack3_select(is_reached, pack3_of(normal), glint->normal);
        within = doubles_select(is_reached, left, within);
        area = doubles_select(is_reached, areas[face], area);
    }
    const Doubles u = glint->u = within / area, v = glint->v = glint->y;
    const Pack3 shares = pack3(u, v, doubles_select(doubles_eq(glint->normal.x, doubles(0)), v, u));
    for (int axis = 0; axis < 3; axis++) {
        const Doubles side = glint->normal.at[axis], min = probe_number(probe, MIN + axis);
        const Doubles share =
            doubles_select(doubles_eq(side, doubles(0)), shares.at[axis], doubles_max(side, doubles(0)));
        glint->position.at[axis] = min + share * (probe_number(probe, MAX + axis) - min);
    }
}

static void weigh_glint(const Probe *probe, Glint *glint)
{
    Doubles areas[6], own = doubles(0);
    const Doubles total = weigh_faces(probe, glint->viewer, areas);
    for (int face = 0; face < 6; face++)
        own = doubles_select(doubles_lt(doubles(0.5), glint->normal.at[face % 3] * (face < MAX ? -1.0 : 1.0)),
                             areas[face], own);
    glint->density = doubles_select(doubles_lt(doubles(0), own), 1 / total, doubles(0));
}

static void find_form(const ShapeData *data, Form *form)
{
    /* Bit i of a corner's number says whether it is at the max along axis i. */
    static const uint32_t faces[12][3] = {{0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}, {0, 1, 5}, {0, 5, 4},
                                          {2, 6, 7}, {2, 7, 3}, {0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}};
    *form = (Form){FORM_FACETS, .vertices = form->corners, .triangles = faces, .vertex_count = 8, .triangle_count = 12};
    for (int corner = 0; corner < 8; corner++)
        for (int axis = 0; axis < 3; axis++)
            form->corners[corner].at[axis] = data->numbers[(corner >> axis & 1 ? MAX : MIN) + axis];
}

const Shape SIMD_NAME(rl_box) = {
    .name = "box",
    .define = define,
    .find_form = find_form,
    .bounds = bounds,
    .area = area,
    .cross = cross,
    .describe = describe,
    .find_foothold = find_foothold,
    .find_tangents = find_tangents,
    .pick_glint = pick_glint,
    .weigh_glint = weigh_glint,
};
