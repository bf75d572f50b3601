/* The nearest point of a field's surface. A field's value may fall short of the distance, so the point is found with
 * rays. If the first meets the surface as soon as the value allows, it is the nearest. Otherwise rays go out in all
 * directions, and then in ever narrower rings about the best. */
#include "measure/field_search.h"
#include "base/basis.h"
#include "shapes/probe.h"
#include "simd/angle.h"

enum { RING = 8, MAX_ROUNDS = 128, MAX_SLIDES = 48 };

/* Each ray is turned from the last by the golden angle, so that no direction is tried twice. */
#define GOLDEN_TURN 0.3819660112501051

typedef struct Sounding {
    Vec3 direction; /* unit, in the world */
    double distance;
} Sounding;

typedef struct Sounder {
    const Shape *shape;
    const Object *object;
    const Placement *placement;
    Vec3 own; /* the point, in the field's space */
    Sounding best;
} Sounder;

void rl_describe_point(const Shape *shape, const Object *object, int32_t primitive, Vec3 own, Vec3 direction,
                       Surface *surface)
{
    RayPack rays = {pack3_of(own), pack3_of(direction), doubles(0), doubles(INFINITY)};
    Probe probe = {&rays, .live = WHOLE_PACK, .is_uniform = true};
    for (int lane = 0; lane < PACK; lane++) {
        probe.data[lane] = &object->data;
        probe.primitive[lane] = primitive;
    }
    shape->describe(&probe, &(Crossing){doubles(0), WHOLE_PACK, WHOLE_PACK}, surface);
    surface->normal =
        pack3_of(vec3_unit(placement_normal_to_world(object_placement(object), pack3_lane(&surface->normal, 0))));
    if (shape->chart && surface->wants_uv)
        shape->chart(&probe, surface);
}

static Vec3 normal_at(const Sounder *sounder, Sounding sounding)
{
    const Vec3 direction = placement_vector_from_world(sounder->placement, sounding.direction);
    Surface surface = {.wants_uv = false};
    rl_describe_point(sounder->shape, sounder->object, 0, vec3_along(sounder->own, direction, sounding.distance),
                      direction, &surface);
    return pack3_lane(&surface.normal, 0);
}

/* Sets the distances, to infinity where nothing lies within `reach`, and returns whether the best has improved. */
static bool sound(Sounder *sounder, Sounding *soundings, unsigned count, double reach)
{
    Errand errands[MAX_ERRANDS];
    for (unsigned i = 0; i < count; i++) {
        if (!vec3_is_finite(soundings[i].direction))
            soundings[i].direction = vec3(0, 1, 0);
        errands[i] = (Errand){sounder->own, placement_vector_from_world(sounder->placement, soundings[i].direction), 0,
                              reach, &sounder->object->data};
    }
    sounder->shape->search(errands, count);
    const double before = sounder->best.distance;
    for (unsigned i = 0; i < count; i++) {
        soundings[i].distance = errands[i].hit ? errands[i].t : INFINITY;
        if (soundings[i].distance < sounder->best.distance)
            sounder->best = soundings[i];
    }
    return sounder->best.distance < before * (1 - 0x1p-40);
}

/* Slides down the field toward its surface, by Newton's method, and gives the direction of where it arrives. */
static Vec3 slide_down(const Sounder *sounder, double first_value)
{
    const double step = 0x1p-17 * greater(fabs(first_value), 0x1p-17 * vec3_reach(sounder->own));
    Vec3 moved = vec3(0, 0, 0);
    for (int slide = 0; slide < MAX_SLIDES; slide++) {
        Vec3 points[7], gradient;
        double values[7];
        for (int i = 0; i < 7; i++)
            points[i] = vec3_add(sounder->own, moved);
        for (int i = 0; i < 6; i++)
            points[i].at[i / 2] += i % 2 ? step : -step;
        sounder->shape->find_distances(&sounder->object->data, points, 7, values);
        for (size_t axis = 0; axis < 3; axis++)
            gradient.at[axis] =
                (values[2 * axis + 1] - values[2 * axis]) / (points[2 * axis + 1].at[axis] - points[2 * axis].at[axis]);
        if (fabs(values[6]) < 0x1p-24 * fabs(first_value))
            break;
        /* Where the field is level, any way down will do. */
        const double slope = vec3_length(gradient);
        moved = slope > 0 ? vec3_along(moved, gradient, -values[6] / (slope * greater(slope, 0.125)))
                          : vec3_along(moved, vec3(0.6, 0.48, 0.64), values[6]);
    }
    return vec3_unit(rl_transform_vector(&sounder->placement->world_from_object, moved));
}

static Vec3 around(Vec3 axis, double height, unsigned turn)
{
    const Pack3 direction = pack3_around(pack3_of(axis), doubles(height), doubles(turn * GOLDEN_TURN));
    return pack3_lane(&direction, 0);
}

/* At a crease few directions are better than the best, so one is aimed at the nearest point of the line in which the
 * tangent planes on its two sides meet. */
static Vec3 toward_crease(const Sounder *sounder, Vec3 normal, const Sounding *ring)
{
    Vec3 other = normal;
    double other_height = 0;
    for (unsigned i = 0; i < RING; i++) {
        const Vec3 own = isfinite(ring[i].distance) ? normal_at(sounder, ring[i]) : normal;
        if (vec3_dot(own, normal) < vec3_dot(other, normal)) {
            other = own;
            other_height = ring[i].distance * vec3_dot(own, ring[i].direction);
        }
    }
    const double height = sounder->best.distance * vec3_dot(normal, sounder->best.direction),
                 cosine = vec3_dot(normal, other);
    return vec3_unit(
        vec3_along(vec3_scale(normal, height - cosine * other_height), other, other_height - cosine * height));
}

static void narrow_down(Sounder *sounder)
{
    double spread = 0.25;
    for (unsigned round = 0; round < MAX_ROUNDS && spread > 0x1p-26; round++) {
        const Vec3 axis = sounder->best.direction;
        Sounding ring[RING];
        for (unsigned i = 0; i < RING; i++)
            ring[i].direction = vec3_unit(vec3_along(axis, around(axis, 0, round * RING + i), spread));
        bool has_improved = sound(sounder, ring, RING, 2 * sounder->best.distance);
        const Vec3 normal = normal_at(sounder, sounder->best);
        Sounding guesses[] = {{vec3_scale(normal, copysign(1, vec3_dot(normal, axis)))},
                              {toward_crease(sounder, normal, ring)}};
        sound(sounder, guesses, 2, sounder->best.distance);
        spread *= has_improved ? 0.75 : 0.25;
    }
}

static double own_value(const Shape *shape, const Object *object, Vec3 own)
{
    double value;
    shape->find_distances(&object->data, &own, 1, &value);
    return value;
}

/* No more than the least factor by which the placement stretches a vector, and just that if it is even. */
static double least_stretch(const Placement *placement)
{
    double greatest = 0;
    for (int row = 0; row < 3; row++) {
        double sum = 0;
        for (int other = 0; other < 3; other++)
            sum += fabs(vec3_dot(vec3_load(placement->inverse[row]), vec3_load(placement->inverse[other])));
        greatest = greater(greatest, sum);
    }
    return 1 / sqrt(greatest);
}

double rl_field_clearance(const Shape *shape, const Object *object, Vec3 point)
{
    const Placement *placement = object_placement(object);
    return fabs(own_value(shape, object, placement_point_from_world(placement, point))) * least_stretch(placement);
}

bool rl_search_field(const Shape *shape, const Object *object, Seeker *seeker)
{
    const Placement *placement = object_placement(object);
    Sounder sounder = {
        shape, object, placement, placement_point_from_world(placement, seeker->point), {vec3(0, 1, 0), INFINITY}};
    const double value = own_value(shape, object, sounder.own), clearance = fabs(value) * least_stretch(placement);
    if (!(clearance <= seeker->distance))
        return false;
    Sounding soundings[MAX_ERRANDS];
    if (fabs(value) <= 0x1p-44 * vec3_reach(sounder.own)) {
        sounder.best.distance = clearance;
    } else {
        soundings[0].direction = slide_down(&sounder, value);
        sound(&sounder, soundings, 1, INFINITY);
    }
    if (sounder.best.distance > clearance * (1 + 0x1p-30)) {
        for (unsigned i = 0; i < MAX_ERRANDS; i++)
            soundings[i].direction = around(vec3(0, 0, 1), 1 - (2 * i + 1.0) / MAX_ERRANDS, i);
        sound(&sounder, soundings, MAX_ERRANDS, sounder.best.distance);
        if (!isfinite(sounder.best.distance))
            return false;
        narrow_down(&sounder);
    }
    if (sounder.best.distance > seeker->distance)
        return false;
    seeker->distance = sounder.best.distance;
    seeker->position = vec3_along(seeker->point, sounder.best.direction, sounder.best.distance);
    seeker->normal = normal_at(&sounder, sounder.best);
    return true;
}
