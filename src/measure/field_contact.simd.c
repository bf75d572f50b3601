/* A sphere steps toward a field by its clearance, and so cannot pass through. Close by it steps at least a share of its
 * radius, which can miss only a graze 1/32,768 of that deep. */
#include "measure/contact.h"
#include "measure/field_search.h"

#define LEAST_STEP 0x1p-6

enum { MAX_STEPS = 1 << 14, MAX_REFINEMENTS = 40 };

typedef struct Mover {
    const Path *path;
    const Shape *shape;
    const Object *object;
} Mover;

static Seeker look_from(const Mover *mover, double t)
{
    Seeker seeker = new_seeker(vec3_along(mover->path->origin, mover->path->direction, t), INFINITY);
    rl_search_field(mover->shape, mover->object, &seeker);
    return seeker;
}

static Touch touch_at(double t, const Seeker *seeker)
{
    return (Touch){t,
                   seeker->distance,
                   0x1p-44 * vec3_reach(seeker->point),
                   seeker->position,
                   vec3_sub(seeker->position, seeker->point),
                   seeker->normal};
}

/* By Newton's method, kept between a time that is clear and one that is not. */
static Touch refine(const Mover *mover, double radius, double clear, double t, Seeker seeker)
{
    double blocked = t;
    for (int step = 0; step < MAX_REFINEMENTS && fabs(seeker.distance - radius) > 0x1p-40 * radius; step++) {
        const double rate = vec3_dot(vec3_sub(seeker.position, seeker.point), mover->path->direction) / seeker.distance;
        t += (seeker.distance - radius) / rate;
        t = t > clear && t < blocked ? t : (clear + blocked) / 2;
        seeker = look_from(mover, t);
        *(seeker.distance > radius ? &clear : &blocked) = t;
    }
    return touch_at(t, &seeker);
}

/* Where the centre itself meets the surface, if it does. */
static bool march_center(const Mover *mover, double *t)
{
    const Path *path = mover->path;
    const Placement *placement = object_placement(mover->object);
    Errand errand = {placement_point_from_world(placement, path->origin),
                     placement_vector_from_world(placement, path->direction),
                     path->tmin,
                     path->tmax,
                     &mover->object->data,
                     .resumes = path->leaves_contacts && path->radius == 0};
    mover->shape->search(&errand, 1);
    *t = errand.hit ? errand.t : path->tmax;
    return errand.hit;
}

/* By then the sphere has passed the field's bounds or, for one with none, is out of all reach. */
static double time_to_pass(const Mover *mover, double speed)
{
    const Path *path = mover->path;
    if (!mover->shape->bounds)
        return 0x1p64 * (vec3_reach(path->origin) + path->radius) / speed;
    const Bounds bounds =
        mover->shape->bounds(&mover->object->data, &object_placement(mover->object)->world_from_object);
    const Bounds seen = {vec3_sub(bounds.min, path->origin), vec3_sub(bounds.max, path->origin)};
    return (2 * bounds_reach(seen) + path->radius) / speed;
}

bool rl_touch_field(const Path *path, const Shape *shape, const Object *object, Touch *touch)
{
    const Mover mover = {path, shape, object};
    const double speed = vec3_length(path->direction);
    double end = path->tmin, t = path->tmin, clear = t, radius = path->radius;
    const bool is_met = speed > 0 && march_center(&mover, &end);
    if (speed > 0 && !is_met)
        end = lesser(end, time_to_pass(&mover, speed));
    if (radius == 0) {
        const Vec3 start = vec3_along(path->origin, path->direction, t);
        const bool starts_on = !path->leaves_contacts && rl_field_clearance(shape, object, start) == 0;
        if (!is_met && !starts_on)
            return false;
        const Seeker seeker = look_from(&mover, starts_on ? t : end);
        *touch = touch_at(starts_on ? t : end, &seeker);
        return true;
    }
    for (int step = 0;; step++) {
        double distance = rl_field_clearance(shape, object, vec3_along(path->origin, path->direction, t));
        if (distance <= path->radius || step == MAX_STEPS) {
            const Seeker seeker = look_from(&mover, t);
            distance = seeker.distance;
            const bool is_closing =
                vec3_dot(vec3_sub(seeker.position, seeker.point), path->direction) > 0x1p-10 * speed * distance;
            if (step == 0 && path->leaves_contacts && !is_closing)
                radius = lesser(radius, distance * (1 - 0x1p-20));
            if (distance <= radius || step == MAX_STEPS) {
                *touch =
                    step == 0 || distance > radius ? touch_at(t, &seeker) : refine(&mover, radius, clear, t, seeker);
                touch->has_stalled = distance > radius;
                return true;
            }
        }
        if (!(t < end && distance < INFINITY))
            return false;
        radius = step > 0 && distance > path->radius ? path->radius : radius;
        clear = t;
        t = lesser(t + greater(distance - radius, LEAST_STEP * path->radius) / speed, end);
    }
}
