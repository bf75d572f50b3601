#include "measure/section/body.h"

#include "base/error.h"
#include "shapes/mesh.h"

#include <float.h>

/* Areas are products of two coordinates, and must stay finite. */
static const double max_reach = 1e150;

static Vec3 magnitudes(Vec3 a)
{
    return vec3(fabs(a.x), fabs(a.y), fabs(a.z));
}

static Vec3 reach_of(const Body *body)
{
    const Bounds mirrored = {vec3_scale(body->bounds.max, -1), vec3_scale(body->bounds.min, -1)};
    const Vec3 own = bounds_union(body->bounds, mirrored).max;
    Vec3 reach = magnitudes(transform_translation(body_transform(body)));
    for (int axis = 0; axis < 3; axis++)
        reach.at[axis] += vec3_dot(magnitudes(transform_row(body_transform(body), axis)), own);
    return reach;
}

static RaylaneStatus add_body(Bodies *bodies, Body body, RaylaneError *error)
{
    Form form;
    body_form(&body, &form);
    body.kind = form.kind;
    body.first_item = bodies->item_count;
    /* A mesh keeps bounds that would take as long to find again as a section does. */
    body.bounds = body.object->kind == SHAPE_MESH ? ((const Mesh *)body.object->data.block)->bounds
                                                  : body.shape->bounds(&body.object->data, &rl_identity);
    const size_t items = form.kind == FORM_FACETS ? form.triangle_count : 1;
    if (items == 0 || body.bounds.min.x > body.bounds.max.x)
        return RAYLANE_OK;
    body.reach = reach_of(&body);
    if (!(body.reach.x <= max_reach && body.reach.y <= max_reach && body.reach.z <= max_reach))
        return rl_bad_input(error, "object %d (%s) has coordinates beyond %g, too large to slice", body.id,
                            body.shape->name, max_reach);
    bodies->item_count += items;
    return list_push(&bodies->list, body) ? RAYLANE_OK : rl_no_memory(error);
}

RaylaneStatus rl_list_bodies(const RaylaneScene *scene, const RaylaneSlice *slice, Bodies *bodies, RaylaneError *error)
{
    *bodies = (Bodies){0};
    for (size_t i = 0; i < scene->objects.count; i++) {
        const Object *object = &scene->objects.items[i];
        if (object->is_removed || (slice->mask && !(slice->mask & object->mask)))
            continue;
        const Shape *shape = object_shape(scene, object);
        if (shape->bounds)
            RL_TRY(add_body(bodies, (Body){(int32_t)i, .object = object, shape}, error));
        else
            rl_warn(&slice->warnings, "object %zu is left out: an infinite %s has no finite section", i, shape->name);
    }
    return RAYLANE_OK;
}

size_t rl_find_body(const Bodies *bodies, size_t item)
{
    size_t first = 0;
    for (size_t end = bodies->list.count; end - first > 1;) {
        const size_t middle = first + (end - first) / 2;
        *(bodies->list.items[middle].first_item <= item ? &first : &end) = middle;
    }
    return first;
}

Gauge rl_body_gauge(const Body *body, Vec3 direction)
{
    /* Either way round, through the world's coordinates or the body's, a term meets fewer than eight roundings. */
    return (Gauge){placement_normal_from_world(object_placement(body->object), direction),
                   vec3_dot(direction, transform_translation(body_transform(body))),
                   16 * DBL_EPSILON * vec3_dot(magnitudes(direction), body->reach) + DBL_MIN};
}

Interval rl_gauge_bounds(const Gauge *gauge, Bounds bounds)
{
    Interval interval = {gauge->shift, gauge->shift};
    for (int axis = 0; axis < 3; axis++) {
        const double a = gauge->direction.at[axis] * bounds.min.at[axis],
                     b = gauge->direction.at[axis] * bounds.max.at[axis];
        interval = (Interval){interval.low + lesser(a, b), interval.high + greater(a, b)};
    }
    return interval;
}
