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
    Vec3 axis;    /* unit, from the centre to the viewer */
    double sine;  /* of its half angle */
    double depth; /* 1 less the cosine; 0 for a viewer inside */
} Cone;

static Cone find_cone(const ShapeData *data, Vec3 viewer)
{
    const Vec3 offset = vec3_sub(viewer, vec3_load(data->numbers + CENTER));
    const double distance = vec3_length(offset), sine = data->numbers[RADIUS] / distance;
    if (!(sine < 1 - GLINT_MARGIN))
        return (Cone){vec3(0, 0, 1)};
    return (Cone){vec3_scale(offset, 1 / distance), sine, sine * sine / (1 + sqrt(1 - sine * sine))};
}

/* Evenly over the cone's directions or, from inside, over the surface. */
static void pick_glint(const ShapeData *data, double x, double y, Glint *glint)
{
    const Cone cone = find_cone(data, glint->viewer);
    double height = 1 - 2 * x;
    if (cone.depth > 0) {
        const double drop = x * cone.depth, squared_sine = drop * (2 - drop);
        height = squared_sine / cone.sine + (1 - drop) * sqrt(greater(1 - squared_sine / (cone.sine * cone.sine), 0));
    }
    const double girth = sqrt(greater(1 - height * height, 0));
    const Basis basis = basis_around(cone.axis);
    glint->normal = basis_to_world(&basis, girth * cos(2 * PI * y), girth * sin(2 * PI * y), height);
    glint->position = vec3_add(vec3_load(data->numbers + CENTER), vec3_scale(glint->normal, data->numbers[RADIUS]));
    if (!glint->wants_uv)
        return;
    Doubles u, v;
    chart_spoke(pack3_of(glint->normal), &u, &v);
    glint->u = u[0];
    glint->v = v[0];
}

static double glint_density(const ShapeData *data, const Glint *glint)
{
    const Cone cone = find_cone(data, glint->viewer);
    if (cone.depth == 0)
        return 1 / (4 * PI * data->numbers[RADIUS] * data->numbers[RADIUS]);
    const Vec3 sight = vec3_sub(glint->viewer, glint->position);
    const double squared = vec3_dot(sight, sight);
    return greater(vec3_dot(glint->normal, sight), 0) / (squared * sqrt(squared) * 2 * PI * cone.depth);
}

const Shape SIMD_NAME(rl_sphere) = {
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
