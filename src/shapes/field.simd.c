/* The distance field, as a shape. A field with no bounds is a kind of its own, since it stays outside the hierarchy. */
#include "shapes/field/march.h"
#include "shapes/plane.h"

static void link_block(void *block, bool is_live)
{
    Program *program = block;
    program->twin = !is_live                                ? NULL
                    : program->type == RAYLANE_FIELD_PLANE  ? &SIMD_NAME(rl_plane)
                    : program->type == RAYLANE_FIELD_SPHERE ? &SIMD_NAME(rl_sphere)
                    : program->type == RAYLANE_FIELD_BOX    ? &SIMD_NAME(rl_box)
                                                            : NULL;
    program->nodes = is_live ? (const PartNode *)(program->instructions + program->count) : NULL;
}

static RaylaneStatus define(const void *description, const RaylaneWarnings *warnings, ShapeData *data,
                            RaylaneError *error)
{
    const RaylaneField *field = description;
    Program *program;
    RL_TRY(rl_compile_field(field, &program, error));
    data->block = program;
    link_block(program, true);
    /* Whichever member of the union it is starts at the same place. */
    return program->twin ? program->twin->define(&field->plane, warnings, &program->twin_data, error) : RAYLANE_OK;
}

static size_t block_size(const void *block)
{
    return ((const Program *)block)->bytes;
}

static Bounds bounds(const ShapeData *data, const RaylaneTransform *transform)
{
    const Program *program = data->block;
    if (program->twin)
        return program->twin->bounds(&program->twin_data, transform);
    /* Room for the rounding of the field's own arithmetic. */
    const double noise = 16 * FIELD_NOISE * program->magnitude;
    const Vec3 pad = vec3(noise, noise, noise);
    return rl_transform_bounds(transform,
                               (Bounds){vec3_sub(program->bounds.min, pad), vec3_add(program->bounds.max, pad)});
}

static double area(const ShapeData *data, const RaylaneTransform *transform)
{
    const Program *program = data->block;
    return program->twin ? program->twin->area(&program->twin_data, transform) : rl_estimate_area(data, transform);
}

static void find_distances(const ShapeData *data, const Vec3 *points, size_t count, double *distances)
{
    rl_field_distances(data->block, points, count, distances);
}

/* Takes from `waiting` the lanes that have the same field as the first of them. */
SIMD_INLINE const Program *take_lanes(const Probe *probe, unsigned *waiting, Flags *taken)
{
    const Program *program = probe->data[lowest_bit(*waiting)]->block;
    unsigned lanes = 0;
    for (int lane = 0; lane < PACK; lane++)
        lanes |= (unsigned)(probe->data[lane]->block == program) << lane;
    *waiting &= ~lanes;
    *taken = flags_from_bits(lanes);
    return program;
}

static void find_gradients(const Probe *probe, Pack3 point, Doubles *value, Pack3 *gradient)
{
    *value = doubles(0);
    *gradient = pack3_of(vec3(0, 0, 0));
    for (unsigned waiting = WHOLE_PACK; waiting;) {
        Flags lanes;
        Doubles own_value;
        Pack3 own_gradient;
        rl_field_gradient(take_lanes(probe, &waiting, &lanes), &point, &own_value, &own_gradient);
        *value = doubles_select(lanes, own_value, *value);
        *gradient = pack3_select(lanes, own_gradient, *gradient);
    }
}

/* The axes of the plane that a normal is nearest to facing. */
SIMD_INLINE PlaneAxes nearest_axes(Pack3 normal)
{
    const Pack3 size = pack3_abs(normal);
    const Flags faces_x = doubles_lt(doubles_max(size.y, size.z), size.x),
                faces_y = ~faces_x & doubles_le(size.z, size.y);
    const Pack3 x = pack3_of(vec3(1, 0, 0)), y = pack3_of(vec3(0, 1, 0)), z = pack3_of(vec3(0, 0, 1));
    return (PlaneAxes){pack3_select(faces_x, z, x), pack3_select(faces_y, z, y)};
}

/* u and v are a twin's own, or else two of the point's coordinates. `crossing` is null for a chart in the world. */
static void chart_lanes(const Probe *probe, const Crossing *crossing, Pack3 point, Surface *surface)
{
    const PlaneAxes axes = nearest_axes(surface->normal);
    surface->u = pack3_dot(point, axes.u);
    surface->v = pack3_dot(point, axes.v);
    for (unsigned waiting = WHOLE_PACK; waiting;) {
        Flags lanes;
        const Program *program = take_lanes(probe, &waiting, &lanes);
        if (!program->twin)
            continue;
        Probe as_twin = {probe->rays, .live = probe->live, .is_uniform = true};
        for (int lane = 0; lane < PACK; lane++)
            as_twin.data[lane] = &program->twin_data;
        Surface own = *surface;
        if (crossing)
            program->twin->describe(&as_twin, crossing, &own);
        else
            program->twin->chart(&as_twin, &own);
        /* The twin may just miss where the march just hit. */
        lanes &= doubles_eq(own.u, own.u);
        surface->u = doubles_select(lanes, own.u, surface->u);
        surface->v = doubles_select(lanes, own.v, surface->v);
    }
}

static void describe_normal(const Probe *probe, const Crossing *crossing, Surface *surface)
{
    Doubles value;
    find_gradients(probe, pack3_along(probe->rays->origin, probe->rays->direction, crossing->t), &value,
                   &surface->normal);
}

static void describe(const Probe *probe, const Crossing *crossing, Surface *surface)
{
    describe_normal(probe, crossing, surface);
    if (surface->wants_uv)
        chart_lanes(probe, crossing, pack3_along(probe->rays->origin, probe->rays->direction, crossing->t), surface);
}

static void chart(const Probe *probe, Surface *surface)
{
    chart_lanes(probe, NULL, surface->position, surface);
}

static void find_tangents(const ShapeData *data, int32_t primitive, Vec3 normal, Vec3 tangents[2])
{
    const Program *program = data->block;
    if (program->twin) {
        program->twin->find_tangents(&program->twin_data, primitive, normal, tangents);
        return;
    }
    const PlaneAxes axes = nearest_axes(pack3_of(normal));
    tangents[0] = pack3_lane(&axes.u, 0);
    tangents[1] = pack3_lane(&axes.v, 0);
}

/* By Newton's method, which takes a second round only from an origin that was rounded to float32. */
static void find_foothold(const Probe *probe, Foothold *foothold)
{
#define PROGRAM(lane) (const double *)probe->data[lane]->block
    const double *programs[PACK] = {EACH_IN_PACK(PROGRAM)};
    foothold->size = doubles_gather(programs, offsetof(Program, size) / sizeof(double));
    const Doubles noise = 16 * (2 * foothold->grain +
                                FIELD_NOISE * doubles_gather(programs, offsetof(Program, magnitude) / sizeof(double)));
    foothold->point = probe->rays->origin;
    foothold->normal = probe->rays->direction;
    Flags moves = flags_from_bits(WHOLE_PACK);
    for (int round = 0; round < 2 && flags_bits(moves); round++) {
        Doubles value;
        Pack3 gradient;
        find_gradients(probe, foothold->point, &value, &gradient);
        const Doubles shallowness = 1 / pack3_length(gradient), height = value * shallowness;
        foothold->normal = pack3_select(moves, pack3_scale(gradient, shallowness), foothold->normal);
        foothold->point = pack3_select(moves, pack3_along(foothold->point, foothold->normal, -height), foothold->point);
        /* The lift must show in the field's value, above its rounding. */
        foothold->grain = doubles_select(moves, noise * shallowness, foothold->grain);
        moves &= doubles_lt(256 * noise, doubles_abs(value));
    }
}

static void find_form(const ShapeData *data, Form *form)
{
    const Program *program = data->block;
    if (program->twin)
        program->twin->find_form(&program->twin_data, form);
    else
        *form = (Form){FORM_FIELD};
}

const Shape SIMD_NAME(rl_field) = {
    .name = "field",
    .has_block = true,
    .define = define,
    .block_size = block_size,
    .link_block = link_block,
    .find_form = find_form,
    .bounds = bounds,
    .area = area,
    .search = rl_march_errands,
    .find_distances = find_distances,
    .describe = describe,
    .find_foothold = find_foothold,
    .find_tangents = find_tangents,
};

const Shape SIMD_NAME(rl_endless_field) = {
    .name = "field",
    .has_block = true,
    .define = define,
    .block_size = block_size,
    .link_block = link_block,
    .find_form = find_form,
    .search = rl_march_errands,
    .find_distances = find_distances,
    .describe = describe_normal,
    .find_foothold = find_foothold,
    .chart = chart,
    .find_tangents = find_tangents,
};
