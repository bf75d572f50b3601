/* The objects that are to be cut. */
#pragma once

#include "measure/section/cutter.h"
#include "measure/section/paths.h"
#include "scene/scene.h"

#include <raylane/section.h>

typedef struct Body {
    int32_t id;
    FormKind kind;
    const Object *object;
    const Shape *shape;
    Bounds bounds;     /* in its own space */
    Vec3 reach;        /* bounds its world coordinates, and every term that they are summed from */
    size_t first_item; /* its triangles are numbered on from those of earlier bodies; a curved body is one item */
} Body;

typedef struct Bodies {
    LIST(Body) list;
    size_t item_count;
} Bodies;

/* Warns of the objects that are left out. Free the list even if this fails. */
RaylaneStatus rl_list_bodies(const RaylaneScene *scene, const RaylaneSlice *slice, Bodies *bodies, RaylaneError *error);

/* The body that has an item. */
size_t rl_find_body(const Bodies *bodies, size_t item);

static inline size_t body_end_item(const Bodies *bodies, size_t body)
{
    return body + 1 < bodies->list.count ? bodies->list.items[body + 1].first_item : bodies->item_count;
}

static inline const RaylaneTransform *body_transform(const Body *body)
{
    return &object_placement(body->object)->world_from_object;
}

static inline void body_form(const Body *body, Form *form)
{
    body->shape->find_form(&body->object->data, form);
}

typedef struct Interval {
    double low, high;
} Interval;

/* Measures direction . P, for the point P of the world, from the body's own coordinates. */
typedef struct Gauge {
    Vec3 direction;
    double shift;
    double slack; /* bounds its error */
} Gauge;

Gauge rl_body_gauge(const Body *body, Vec3 direction);

/* What a gauge reads within some bounds, with no slack. */
Interval rl_gauge_bounds(const Gauge *gauge, Bounds bounds);
