/* The disc: the plane test, then a squared distance. */
#include "shapes/plane.h"
#include "shapes/round.h"
#include "simd/angle.h"

enum { CENTER = 0, NORMAL = 3, RADIUS = 6 };

static RaylaneStatus define(const void *description, const RaylaneWarnings *warnings, ShapeData *data,
                            RaylaneError *error)
{
    (void)warnings;
    const RaylaneDisc *disc = description;
    RL_TRY(check_normal(disc->normal, "disc", error));
    RL_TRY(check_round(disc->center, disc->radius, "disc", error));
    vec3_store(data->numbers + CENTER, vec3_load(disc->center));
    vec3_store(data->numbers + NORMAL, vec3_scale(vec3_load(disc->normal), normal_scale(disc->normal)));
    data->numbers[RADIUS] = disc->radius;
    return RAYLANE_OK;
}

static Bounds bounds(const ShapeData *data, const RaylaneTransform *transform)
{
    const Vec3 normal = vec3_unit(vec3_load(data->numbers + NORMAL));
    Vec3 half_size;
    for (int axis = 0; axis < 3; axis++)
        half_size.at[axis] = data->numbers[RADIUS] * vec3_length(vec3_cross(transform_row(transform, axis), normal));
    return bounds_around(rl_transform_point(transform, vec3_load(data->numbers + CENTER)), half_size);
}

static double area(const ShapeData *data, const RaylaneTransform *transform)
{
    const PlaneAxes axes = plane_axes(pack3_of(vec3_load(data->numbers + NORMAL)));
    const double radius = data->numbers[RADIUS];
    return PI * radius * radius * transform_area(transform, pack3_lane(&axes.u, 0), pack3_lane(&axes.v, 0));
}

static void cross(const Probe *probe, Crossing *crossing)
{
    const Pack3 center = probe_vector(probe, CENTER);
    *crossing = cross_plane(probe->rays, center, probe_vector(probe, NORMAL), doubles(0));
    const Doubles scale = doubles_normalizer(probe_number(probe, RADIUS)), radius = probe_number(probe, RADIUS) * scale;
    const Pack3 spoke = pack3_scale(point_from(probe->rays, crossing->t, center), scale);
    crossing->hit &= flags_bits(doubles_le(pack3_dot(spoke, spoke), radius * radius));
}

SIMD_INLINE void chart_spoke(const Probe *probe, Pack3 spoke, Doubles *u, Doubles *v)
{
    const PlaneAxes axes = plane_axes(probe_vector(probe, NORMAL));
    const Doubles diameter = 2 * probe_number(probe, RADIUS);
    *u = 0.5 + pack3_dot(spoke, axes.u) / diameter;
    *v = 0.5 + pack3_dot(spoke, axes.v) / diameter;
}

static void describe(const Probe *probe, const Crossing *crossing, Surface *surface)
{
    surface->normal = probe_vector(probe, NORMAL);
    if (surface->wants_uv)
        chart_spoke(probe, point_from(probe->rays, crossing->t, probe_vector(probe, CENTER)), &surface->u, &surface->v);
}

static void find_foothold(const Probe *probe, Foothold *foothold)
{
    stand_on_plane(probe->rays, probe_vector(probe, CENTER), probe_vector(probe, NORMAL), doubles(0), foothold);
    foothold->size = probe_number(probe, RADIUS);
}

static void find_tangents(const ShapeData *data, int32_t primitive, Vec3 normal, Vec3 tangents[2])
{
    (void)primitive, (void)normal;
    plane_tangents(vec3_load(data->numbers + NORMAL), 2 * data->numbers[RADIUS], tangents);
}

static void pick_glint(const Probe *probe, Glint *glint)
{
    glint->normal = pack3_unit(probe_vector(probe, NORMAL));
    const Pack3 spoke = pack3_scale(pack3_around(glint->normal, doubles(0), glint->y),
                                    probe_number(probe, RADIUS) * doubles_sqrt(glint->x));
    glint->position = pack3_add(probe_vector(probe, CENTER), spoke);
    if (glint->wants_uv)
        chart_spoke(probe, spoke, &glint->u, &glint->v);
}

static void weigh_glint(const Probe *probe, Glint *glint)
{
    const Doubles radius = probe_number(probe, RADIUS);
    glint->density = 1 / (PI * radius * radius);
}

static void find_form(const ShapeData *data, Form *form)
{
    *form = (Form){FORM_ROUND, .is_sheet = true, .center = vec3_load(data->numbers + CENTER),
                   .normal = vec3_load(data->numbers + NORMAL), .radius = data->numbers[RADIUS]};
}

const Shape SIMD_NAME(rl_disc) = {
    .name = "disc",
    .flat = true,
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
