/* The infinite plane. */
#include "shapes/plane.h"

static RaylaneStatus define(const void *description, const RaylaneWarnings *warnings, ShapeData *data,
                            RaylaneError *error)
{
    (void)warnings;
    const RaylanePlane *plane = description;
    RL_TRY(check_plane(plane, error));
    const double scale = normal_scale(plane->normal);
    vec3_store(data->numbers + PLANE_POINT, vec3_load(plane->point));
    vec3_store(data->numbers + PLANE_NORMAL, vec3_scale(vec3_load(plane->normal), scale));
    data->numbers[PLANE_OFFSET] = plane->offset * scale;
    return RAYLANE_OK;
}

static void cross(const Probe *probe, Crossing *crossing)
{
    *crossing = cross_plane(probe->rays, probe_vector(probe, PLANE_POINT), probe_vector(probe, PLANE_NORMAL),
                            probe_number(probe, PLANE_OFFSET));
}

static void describe(const Probe *probe, const Crossing *crossing, Surface *surface)
{
    (void)crossing;
    surface->normal = probe_vector(probe, PLANE_NORMAL);
}

static void find_foothold(const Probe *probe, Foothold *foothold)
{
    const Pack3 point = probe_vector(probe, PLANE_POINT);
    const Doubles offset = probe_number(probe, PLANE_OFFSET);
    stand_on_plane(probe->rays, point, probe_vector(probe, PLANE_NORMAL), offset, foothold);
    foothold->size = pack3_reach(probe->rays->origin) + pack3_reach(point) + doubles_abs(offset);
}

/* Measured in the world, so that level ground has u = x and v = z however it was given or placed. */
static void chart(const Probe *probe, Surface *surface)
{
    (void)probe;
    const PlaneAxes axes = plane_axes(surface->normal);
    surface->u = pack3_dot(surface->position, axes.u);
    surface->v = pack3_dot(surface->position, axes.v);
}

static void find_tangents(const ShapeData *data, int32_t primitive, Vec3 normal, Vec3 tangents[2])
{
    (void)data, (void)primitive;
    plane_tangents(normal, 1, tangents);
}

static void find_form(const ShapeData *data, Form *form)
{
    *form = (Form){FORM_HALF_SPACE, .center = vec3_load(data->numbers + PLANE_POINT),
                   .normal = vec3_load(data->numbers + PLANE_NORMAL), .offset = data->numbers[PLANE_OFFSET]};
}

const Shape SIMD_NAME(rl_plane) = {
    .name = "plane",
    .flat = true,
    .define = define,
    .find_form = find_form,
    .cross = cross,
    .describe = describe,
    .find_foothold = find_foothold,
    .chart = chart,
    .find_tangents = find_tangents,
};
