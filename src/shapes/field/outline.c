#include "shapes/field/outline.h"

#include "base/error.h"
#include "base/float_mode.h"

static const Bounds everywhere = {{{-INFINITY, -INFINITY, -INFINITY}}, {{INFINITY, INFINITY, INFINITY}}};

/* A circle around a unit axis, thickened. */
static Bounds ring_bounds(const double *center, Vec3 axis, double radius, double thickness)
{
    Vec3 half;
    for (int i = 0; i < 3; i++)
        half.at[i] =
            radius * sqrt(axis.at[(i + 1) % 3] * axis.at[(i + 1) % 3] + axis.at[(i + 2) % 3] * axis.at[(i + 2) % 3]) +
            thickness;
    return bounds_around(vec3_load(center), half);
}

/* One that faces along an axis has an end there. */
static Bounds plane_bounds(const RaylanePlane *plane)
{
    Bounds bounds = everywhere;
    for (int i = 0; i < 3; i++)
        if (plane->normal[(i + 1) % 3] == 0 && plane->normal[(i + 2) % 3] == 0)
            (plane->normal[i] > 0 ? &bounds.max : &bounds.min)->at[i] =
                plane->point[i] + plane->offset / plane->normal[i];
    return bounds;
}

static Bounds rod_bounds(const RaylaneField *field)
{
    const RaylaneRod *rod = &field->rod;
    if (field->type == RAYLANE_FIELD_CAPSULE)
        return bounds_union(ring_bounds(rod->from, vec3(0, 0, 0), 0, rod->radius),
                            ring_bounds(rod->to, vec3(0, 0, 0), 0, rod->radius));
    const Vec3 axis = vec3_unit(vec3_sub(vec3_load(rod->to), vec3_load(rod->from)));
    return bounds_union(
        ring_bounds(rod->from, axis, rod->radius, 0),
        ring_bounds(rod->to, axis, field->type == RAYLANE_FIELD_CONE ? rod->tip_radius : rod->radius, 0));
}

static Bounds primitive_bounds(const RaylaneField *field)
{
    switch (field->type) {
    case RAYLANE_FIELD_PLANE:
        return plane_bounds(&field->plane);
    case RAYLANE_FIELD_SPHERE:
        return ring_bounds(field->sphere.center, vec3(0, 0, 0), 0, field->sphere.radius);
    case RAYLANE_FIELD_BOX:
        return (Bounds){vec3_load(field->box.min), vec3_load(field->box.max)};
    case RAYLANE_FIELD_ROUNDED_BOX:
        return (Bounds){vec3_load(field->rounded_box.min), vec3_load(field->rounded_box.max)};
    case RAYLANE_FIELD_TORUS:
        return ring_bounds(field->torus.center, torus_axis(&field->torus), field->torus.radius,
                           field->torus.tube_radius);
    case RAYLANE_FIELD_GYROID:
        return everywhere;
    case RAYLANE_FIELD_CALLBACK:
        return (Bounds){vec3_load(field->callback.bounds.min), vec3_load(field->callback.bounds.max)};
    default:
        return rod_bounds(field);
    }
}

/* Term by term, so that an infinite end that plays no part stays out of it. */
static void transform_outline(const RaylaneTransform *transform, Outline *outline)
{
    Placement placement;
    rl_place(transform, &placement, NULL);
    outline->stretch = 1 / rl_least_stretch(&placement);
    const Bounds from = outline->bounds;
    double widest = 0;
    for (int row = 0; row < 3; row++) {
        const double *factors = transform->rows[row];
        outline->bounds.min.at[row] = outline->bounds.max.at[row] = factors[3];
        for (int i = 0; i < 3; i++)
            if (factors[i] != 0) {
                outline->bounds.min.at[row] += factors[i] * (factors[i] > 0 ? from.min : from.max).at[i];
                outline->bounds.max.at[row] += factors[i] * (factors[i] > 0 ? from.max : from.min).at[i];
            }
        widest = greater(fabs(factors[0]) + fabs(factors[1]) + fabs(factors[2]), widest);
    }
    outline->growth *= widest * outline->stretch;
}

static RaylaneStatus twist_outline(double rate, Outline *outline, RaylaneError *error)
{
    const double radius = bounds_radius(outline->bounds);
    if (!isfinite(radius))
        return rl_bad_input(error, "a twist needs a field that is bounded along x and z");
    outline->stretch = twist_stretch(rate, radius);
    outline->growth *= sqrt(2) * outline->stretch;
    outline->bounds =
        (Bounds){vec3(-radius, outline->bounds.min.y, -radius), vec3(radius, outline->bounds.max.y, radius)};
    return RAYLANE_OK;
}

/* From the outline of its children together. */
static RaylaneStatus apply_operator(const RaylaneField *field, Outline *outline, RaylaneError *error)
{
    switch (field->type) {
    case RAYLANE_FIELD_UNION:
        /* One blend sinks a value by a quarter of the smoothness, and any number by less than the whole of it. */
        outline->bounds =
            outline_bounds(outline, field->smoothness * lesser(0.25 * (double)(field->child_count - 1), 1));
        break;
    case RAYLANE_FIELD_OFFSET:
        outline->bounds = outline_bounds(outline, greater(field->distance, 0));
        break;
    case RAYLANE_FIELD_SHELL:
        outline->bounds = outline_bounds(outline, field->thickness / 2);
        break;
    case RAYLANE_FIELD_TRANSFORM:
        transform_outline(&field->parent_from_child, outline);
        break;
    case RAYLANE_FIELD_REPEAT:
        for (int axis = 0; axis < 3; axis++)
            if (field->repeat.count[axis] > 1)
                outline->bounds.max.at[axis] += (field->repeat.count[axis] - 1) * field->repeat.spacing[axis];
        break;
    case RAYLANE_FIELD_TWIST:
        return twist_outline(field->rate, outline, error);
    default:
        break;
    }
    return RAYLANE_OK;
}

static void join(RaylaneFieldType type, const Outline *child, Outline *outline)
{
    if (type == RAYLANE_FIELD_SUBTRACTION)
        return;
    outline->growth = greater(outline->growth, child->growth);
    if (type == RAYLANE_FIELD_UNION)
        outline->bounds = bounds_union(outline->bounds, child->bounds);
    for (int axis = 0; type == RAYLANE_FIELD_INTERSECTION && axis < 3; axis++) {
        outline->bounds.min.at[axis] = greater(outline->bounds.min.at[axis], child->bounds.min.at[axis]);
        outline->bounds.max.at[axis] = lesser(outline->bounds.max.at[axis], child->bounds.max.at[axis]);
    }
}

typedef struct Survey {
    Outline *outlines;
    size_t count;
    RaylaneError *error;
} Survey;

/* NOLINTNEXTLINE(misc-no-recursion): the depth is limited */
static RaylaneStatus outline_part(Survey *survey, const RaylaneField *field, int depth, Outline *outline)
{
    const size_t place = survey->count++;
    if (depth > RAYLANE_MAX_FIELD_DEPTH)
        return rl_bad_input(survey->error, "a field may be nested %d deep at most", RAYLANE_MAX_FIELD_DEPTH);
    if (survey->count > RAYLANE_MAX_FIELD_PARTS)
        return rl_bad_input(survey->error, "a field may have %d parts at most", RAYLANE_MAX_FIELD_PARTS);
    if (field->type == RAYLANE_FIELD_CALLBACK && depth > 1)
        return rl_bad_input(survey->error, "a callback must be a whole field, not a part of one");
    RL_TRY(rl_check_field_part(field, survey->error));
    if (field->type < RAYLANE_FIELD_UNION) {
        *outline = (Outline){primitive_bounds(field), 1};
    } else {
        RL_TRY(outline_part(survey, field->children, depth + 1, outline));
        for (size_t i = 1; i < field->child_count; i++) {
            Outline child;
            RL_TRY(outline_part(survey, &field->children[i], depth + 1, &child));
            join(field->type, &child, outline);
        }
        RL_TRY(apply_operator(field, outline, survey->error));
    }
    outline->span = survey->count - place;
    if (survey->outlines)
        survey->outlines[place] = *outline;
    return RAYLANE_OK;
}

RaylaneStatus rl_outline_field(const RaylaneField *field, Outline *outlines, Outline *whole, RaylaneError *error)
{
    const FloatMode callers = float_mode_enter();
    const RaylaneStatus status = outline_part(&(Survey){outlines, 0, error}, field, 1, whole);
    float_mode_leave(callers);
    return status;
}

RaylaneStatus raylane_check_field(const RaylaneField *field, RaylaneError *error)
{
    return rl_outline_field(field, NULL, &(Outline){0}, error);
}
