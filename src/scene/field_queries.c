/* Looking into one object's field: its values, and the steps of a march. */
#include "base/error.h"
#include "base/float_mode.h"
#include "base/memory.h"
#include "scene/scene.h"

#include <raylane/field.h>

#include <stdlib.h>

enum { POINTS_AT_ONCE = 256 };

static RaylaneStatus find_field(const RaylaneScene *scene, int32_t id, Object **object, RaylaneError *error)
{
    RL_TRY(rl_find_object(scene, id, object, error));
    return object_shape(scene, *object)->find_distances ? RAYLANE_OK
                                                        : rl_bad_input(error, "object %d is not a field", id);
}

static Vec3 vector_to_object(const Placement *placement, Vec3 vector)
{
    return vec3(vec3_dot(vec3_load(placement->inverse[0]), vector), vec3_dot(vec3_load(placement->inverse[1]), vector),
                vec3_dot(vec3_load(placement->inverse[2]), vector));
}

static Vec3 point_to_object(const Placement *placement, const double *point)
{
    return vector_to_object(placement, vec3_sub(vec3_load(point), placement->translation));
}

static double least_stretch(const Object *object)
{
    return object->placement ? rl_least_stretch(object->placement) : 1;
}

/* `stretch` is the object's least. */
static void measure(const RaylaneScene *scene, const Object *object, double stretch, const double *points, size_t count,
                    double *distances)
{
    for (size_t first = 0; first < count; first += POINTS_AT_ONCE) {
        Vec3 own[POINTS_AT_ONCE];
        const size_t size = smaller_size(count - first, POINTS_AT_ONCE);
        for (size_t i = 0; i < size; i++)
            own[i] = point_to_object(object_placement(object), points + 3 * (first + i));
        object_shape(scene, object)->find_distances(&object->data, own, size, distances + first);
        for (size_t i = 0; i < size; i++)
            distances[first + i] *= stretch;
    }
}

RaylaneStatus raylane_field_distances(const RaylaneScene *scene, int32_t object, const double *points, size_t count,
                                      double *distances, RaylaneError *error)
{
    Object *found;
    RL_TRY(find_field(scene, object, &found, error));
    if (count && (!points || !distances))
        return rl_bad_input(error, "raylane_field_distances needs points and a place for their distances");
    const FloatMode callers = float_mode_enter();
    measure(scene, found, least_stretch(found), points, count, distances);
    float_mode_leave(callers);
    return RAYLANE_OK;
}

static void follow(const RaylaneScene *scene, const Object *object, const RaylaneRay *ray, Errand *errand,
                   RaylaneMarch *march)
{
    errand->origin = point_to_object(object_placement(object), ray->origin);
    errand->direction = vector_to_object(object_placement(object), vec3_load(ray->direction));
    object_shape(scene, object)->search(errand, 1);
    march->step_count = errand->steps;
    march->end = errand->stalled ? RAYLANE_MARCH_STALLED : errand->hit ? RAYLANE_MARCH_HIT : RAYLANE_MARCH_MISS;
    march->t = errand->hit ? errand->t : INFINITY;
    const double stretch = least_stretch(object);
    for (size_t i = 0; i < smaller_size(errand->steps, errand->room); i++) {
        RaylaneStep *step = &march->steps[i];
        step->t = errand->trail[i];
        vec3_store(step->position, vec3_add(vec3_load(ray->origin), vec3_scale(vec3_load(ray->direction), step->t)));
        measure(scene, object, stretch, step->position, 1, &step->distance);
    }
}

RaylaneStatus raylane_march(const RaylaneScene *scene, int32_t object, const RaylaneRay *ray, RaylaneMarch *march,
                            RaylaneError *error)
{
    Object *found;
    RL_TRY(find_field(scene, object, &found, error));
    if (!ray || !march || (march->room && !march->steps))
        return rl_bad_input(error, "raylane_march needs a ray and a place for its steps");
    const Vec3 direction = vec3_load(ray->direction);
    if (!vec3_is_finite(vec3_load(ray->origin)) || !vec3_is_finite(direction) || vec3_reach(direction) == 0 ||
        isnan(ray->tmin) || isnan(ray->tmax))
        return rl_bad_input(error, "a ray must be finite, and have a direction");
    Errand errand = {.tmin = ray->tmin,
                     ray->tmax == 0 ? INFINITY : ray->tmax,
                     &found->data,
                     .is_plain = march->is_plain,
                     .room = smaller_size(march->room, RAYLANE_MAX_FIELD_STEPS)};
    errand.trail = rl_allocate(errand.room, sizeof(double));
    if (!errand.trail)
        return rl_no_memory(error);
    const FloatMode callers = float_mode_enter();
    follow(scene, found, ray, &errand, march);
    float_mode_leave(callers);
    free(errand.trail);
    return RAYLANE_OK;
}
