/* The sphere. The discriminant comes from the line's distance to the centre, not from b^2 - 4ac, which cancels to
 * nothing for a small, distant sphere. */
#include "shapes/probe.h"
#include "shapes/round.h"
#include "simd/angle.h"

enum { CENTER = 0, RADIUS = 3 };

static RaylaneStatus define(const void *description, const RaylaneWarnings *warnings, ShapeData *data,
                            RaylaneError *error)
{
    (void)warnings;
    const RaylaneSphere *sphere = description;
    RL_TRY(check_round(sphere->center, sphere->radius, "sphere", error));
    vec3_store(data->numbers + CENTER, vec3_load(sphere->center));
    data->numbers[RADIUS] = sphere->radius;
    return RAYLANE_OK;
}

static Bounds bounds(const ShapeData *data, const RaylaneTransform *transform)
{
    Vec3 half_size;
    for (int axis = 0; axis < 3; axis++)
        half_size.at[axis] = data->numbers[RADIUS] * vec3_length(transform_row(transform, axis));
    return bounds_around(rl_transform_point(transform, vec3_load(data->numbers + CENTER)), half_size);
}

/* The mean of sqrt(n . G n) over unit vectors n, for the Gram matrix G with these invariants. It is Carlson's R_G of
 * G's eigenvalues, an integral over s > 0 that needs only det(s + G); with s = e^x the trapezoid rule converges
 * geometrically. The trace must be about 1. */
static double mean_stretch(double trace, double minors, double determinant)
{
    double sum = 0;
    for (int step = -160; step <= 160; step++) {
        const double s = exp(0.5 * step);
        const double cubic = ((s + trace) * s + minors) * s + determinant;
        sum += s * s * ((trace * s + 2 * minors) * s + 3 * determinant) / (cubic * sqrt(cubic));
    }
    return sum * 0.5 / 4;
}

/* A patch with normal n is stretched by the length of the cofactor matrix times n. */
static double area(const ShapeData *data, const RaylaneTransform *transform)
{
    Vec3 cofactors[3];
    double trace = 0, row_squares = 0;
    for (int row = 0; row < 3; row++) {
        cofactors[row] = vec3_cross(transform_row(transform, (row + 1) % 3), transform_row(transform, (row + 2) % 3));
        trace += vec3_dot(cofactors[row], cofactors[row]);
        row_squares += vec3_dot(transform_row(transform, row), transform_row(transform, row));
    }
    const double volume = vec3_dot(transform_row(transform, 0), cofactors[0]), share = volume * volume / trace;
    const double minors = share * row_squares / trace;
    const bool is_round = minors >= (1 - 4 * DBL_EPSILON) / 3;
    const double stretch = is_round ? sqrt(trace / 3) : sqrt(trace) * mean_stretch(1, minors, share * share / trace);
    return 4 * PI * data->numbers[RADIUS] * data->numbers[RADIUS] * stretch;
}

/* The part of each line inside the sphere. Lengths are scaled by powers of two so that no square leaves the range. */
typedef struct Chord {
    Pack3 from_center, direction;
    Pack3 midpoint;       /* the line's nearest point to the centre */
    Doubles middle, half; /* the t of that point, and from there to the surface; NaN for a miss */
    Doubles radius, speed_squared;
    Doubles t_scale;
} Chord;

SIMD_INLINE Chord find_chord(const Probe *probe)
{
    Chord chord;
    const Doubles radius = probe_number(probe, RADIUS), space_scale = doubles_normalizer(radius);
    const Doubles direction_scale = doubles_normalizer(pack3_reach(probe->rays->direction));
    chord.radius = radius * space_scale;
    chord.from_center = pack3_scale(pack3_sub(probe->rays->origin, probe_vector(probe, CENTER)), space_scale);
    chord.direction = pack3_scale(probe->rays->direction, direction_scale);
    chord.t_scale = direction_scale / space_scale;
    chord.speed_squared = pack3_dot(chord.direction, chord.direction);
    chord.middle = -pack3_dot(chord.from_center, chord.direction) / chord.speed_squared;
    chord.midpoint = pack3_along(chord.from_center, chord.direction, chord.middle);
    chord.half =
        doubles_sqrt((chord.radius * chord.radius - pack3_dot(chord.midpoint, chord.midpoint)) / chord.speed_squared);
    return chord;
}

static void cross(const Probe *probe, Crossing *crossing)
{
    const Chord chord = find_chord(probe);
    const Doubles reach = doubles_copy_sign(chord.half, chord.middle), far = chord.middle + reach;
    /* Near the surface, middle - half cancels; the product of the roots gives that one in full, and exactly 0 on it. */
    const Doubles power = pack3_dot(chord.from_center, chord.from_center) - chord.radius * chord.radius;
    const Doubles near = doubles_select(doubles_lt(doubles_abs(chord.middle), 2 * chord.half),
                                        power / (chord.speed_squared * far), chord.middle - reach);
    *crossing = cross_solid(probe->rays, doubles_le(doubles(0), chord.half), doubles_min(near, far) * chord.t_scale,
                            doubles_max(near, far) * chord.t_scale);
}

SIMD_INLINE void chart_spoke(Pack3 spoke, Doubles *u, Doubles *v)
{
    *u = 0.5 + doubles_turns(spoke.x, spoke.z);
    *v = 0.5 + 2 * doubles_turns(spoke.y, doubles_sqrt(spoke.x * spoke.x + spoke.z * spoke.z));
}

static void describe(const Probe *probe, const Crossing *crossing, Surface *surface)
{
    const Chord chord = find_chord(probe);
    const Doubles along = doubles_select(flags_from_bits(crossing->front), -chord.half, chord.half);
    const Pack3 spoke = pack3_along(chord.midpoint, chord.direction, along);
    surface->normal = spoke;
    if (surface->wants_uv)
        chart_spoke(spoke, &surface->u, &surface->v);
}

static void find_foothold(const Probe *probe, Foothold *foothold)
{
    const Pack3 center = probe_vector(probe, CENTER);
    foothold->size = probe_number(probe, RADIUS);
    foothold->normal = pack3_unit(pack3_sub(probe->rays->origin, center));
    foothold->point = pack3_along(center, foothold->normal, foothold->size);
}

static void find_tangents(const ShapeData *data, int32_t primitive, Vec3 normal, Vec3 tangents[2])
{
    (void)primitive;
    const double radius = data->numbers[RADIUS],
                 girth = greater(sqrt(normal.x * normal.x + normal.z * normal.z), DBL_EPSILON);
    tangents[0] = vec3_scale(vec3(normal.z, 0, -normal.x), 2 * PI * radius);
    tangents[1] = vec3_scale(vec3_cross(normal, tangents[0]), 0.5 / girth);
}

/* The cone that the sphere fills in a viewer's sight. */
typedef struct Cone {
    Flags is_outside;
    Pack3 axis;    /* unit, from the centre to the viewer */
    Doubles sine;  /* of its half angle */
    Doubles depth; /* 1 less the cosine */
} Cone;

SIMD_INLINE Cone find_cone(const Probe *probe, Pack3 viewer)
{
    const Pack3 offset = pack3_sub(viewer, probe_vector(probe, CENTER));
    const Doubles nearness = 1 / pack3_length(offset), sine = probe_number(probe, RADIUS) * nearness;
    const Flags is_outside = doubles_lt(sine, doubles(1 - GLINT_MARGIN));
    return (Cone){is_outside, pack3_select(is_outside, pack3_scale(offset, nearness), pack3_of(vec3(0, 0, 1))), sine,
                  sine * sine / (1 + doubles_sqrt(1 - sine * sine))};
}

/* Evenly over the cone's directions or, from inside, over the surface. */
static void pick_glint(const Probe *probe, Glint *glint)
{
    const Cone cone = find_cone(probe, glint->viewer);
    const Doubles drop = glint->x * cone.depth, lead = drop * (2 - drop) / cone.sine;
    const Doubles height = lead + (1 - drop) * doubles_sqrt(doubles_max(1 - lead / cone.sine, doubles(0)));
    glint->normal = pack3_around(cone.axis, doubles_select(cone.is_outside, height, 1 - 2 * glint->x), glint->y);
    glint->position = pack3_along(probe_vector(probe, CENTER), glint->normal, probe_number(probe, RADIUS));
    if (glint->wants_uv)
        chart_spoke(glint->normal, &glint->u, &glint->v);
}

static void weigh_glint(const Probe *probe, Glint *glint)
{
    const Cone cone = find_cone(probe, glint->viewer);
    const Pack3 sight = pack3_sub(glint->viewer, glint->position);
    const Doubles distance = pack3_length(sight), radius = probe_number(probe, RADIUS);
    const Doubles facing = doubles_max(pack3_dot(glint->normal, sight), doubles(0));
    glint->density = doubles_select(cone.is_outside, facing / (distance * distance * distance * 2 * PI * cone.depth),
                                    1 / (4 * PI * radius * radius));
}

static void find_form(const ShapeData *data, Form *form)
{
    *form = (Form){FORM_ROUND, .center = vec3_load(data->numbers + CENTER), .radius = data->numbers[RADIUS]};
}

const Shape SIMD_NAME(rl_sphere) = {
    .name = "sphere",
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
