/* What each part of a field may be given. */
#include "base/error.h"
#include "shapes/field/outline.h"

#include <float.h>

/* Squares of lengths, and the values that stand for "far away", stay in range below this. */
static const double greatest_length = 1e60;

static RaylaneStatus check_point(const double *point, const char *name, RaylaneError *error)
{
    for (int axis = 0; axis < 3; axis++)
        RL_TRY(rl_check_range(point[axis], -greatest_length, greatest_length, name, error));
    return RAYLANE_OK;
}

static RaylaneStatus check_size(double size, const char *name, RaylaneError *error)
{
    if (!(size > 0))
        return rl_bad_input(error, "%s must be positive, not %g", name, size);
    return rl_check_range(size, 1 / greatest_length, greatest_length, name, error);
}

static RaylaneStatus check_box(const double *min, const double *max, double radius, RaylaneError *error)
{
    RL_TRY(check_point(min, "a field's min", error));
    RL_TRY(check_point(max, "a field's max", error));
    double shortest = INFINITY;
    for (int axis = 0; axis < 3; axis++)
        shortest = lesser(max[axis] - min[axis], shortest);
    if (!(shortest > 0))
        return rl_bad_input(error, "a field's max must exceed its min along every axis");
    /* Room for the rounding of a side that is meant to be twice the radius. */
    return rl_check_range(radius, 0, shortest * (0.5 + 1e-9), "a rounded box's radius", error);
}

static RaylaneStatus check_rod(const RaylaneField *field, RaylaneError *error)
{
    const RaylaneRod *rod = &field->rod;
    RL_TRY(check_point(rod->from, "a field's from", error));
    RL_TRY(check_point(rod->to, "a field's to", error));
    RL_TRY(check_size(rod->radius, "a field's radius", error));
    if (field->type != RAYLANE_FIELD_CAPSULE && vec3_reach(vec3_sub(vec3_load(rod->to), vec3_load(rod->from))) == 0)
        return rl_bad_input(error, "a field's to must differ from its from");
    return field->type == RAYLANE_FIELD_CONE
               ? rl_check_range(rod->tip_radius, 0, greatest_length, "a cone's tip_radius", error)
               : RAYLANE_OK;
}

static RaylaneStatus check_primitive(const RaylaneField *field, RaylaneError *error)
{
    switch (field->type) {
    case RAYLANE_FIELD_PLANE:
        RL_TRY(check_point(field->plane.normal, "a field's normal", error));
        if (vec3_reach(vec3_load(field->plane.normal)) < 1 / greatest_length)
            return rl_bad_input(error, "a field's normal must not be zero");
        RL_TRY(rl_check_range(field->plane.offset, -greatest_length, greatest_length, "a field's offset", error));
        return check_point(field->plane.point, "a field's point", error);
    case RAYLANE_FIELD_SPHERE:
        RL_TRY(check_size(field->sphere.radius, "a field's radius", error));
        return check_point(field->sphere.center, "a field's center", error);
    case RAYLANE_FIELD_BOX:
        return check_box(field->box.min, field->box.max, 0, error);
    case RAYLANE_FIELD_ROUNDED_BOX:
        return check_box(field->rounded_box.min, field->rounded_box.max, field->rounded_box.radius, error);
    case RAYLANE_FIELD_TORUS:
        RL_TRY(check_size(field->torus.radius, "a field's radius", error));
        RL_TRY(check_size(field->torus.tube_radius, "a field's tube_radius", error));
        RL_TRY(check_point(field->torus.normal, "a field's normal", error));
        return check_point(field->torus.center, "a field's center", error);
    case RAYLANE_FIELD_GYROID:
        RL_TRY(check_size(field->gyroid.period, "a field's period", error));
        return check_point(field->gyroid.center, "a field's center", error);
    case RAYLANE_FIELD_CALLBACK:
        if (!field->callback.evaluate)
            return rl_bad_input(error, "a field's callback has no function");
        RL_TRY(rl_check_range(field->callback.lipschitz, 0, DBL_MAX, "a field's lipschitz", error));
        return check_box(field->callback.bounds.min, field->callback.bounds.max, 0, error);
    default:
        return check_rod(field, error);
    }
}

static RaylaneStatus check_operator(const RaylaneField *field, RaylaneError *error)
{
    switch (field->type) {
    case RAYLANE_FIELD_OFFSET:
        return rl_check_range(field->distance, -greatest_length, greatest_length, "an offset's distance", error);
    case RAYLANE_FIELD_SHELL:
        return check_size(field->thickness, "a shell's thickness", error);
    case RAYLANE_FIELD_TRANSFORM:
        return rl_place(&field->parent_from_child, &(Placement){0}, error);
    case RAYLANE_FIELD_REPEAT:
        for (int axis = 0; axis < 3; axis++)
            if (field->repeat.count[axis] > 1)
                RL_TRY(check_size(field->repeat.spacing[axis], "a repeat's spacing", error));
        return RAYLANE_OK;
    case RAYLANE_FIELD_TWIST:
        return rl_check_range(field->rate, -greatest_length, greatest_length, "a twist's rate", error);
    default:
        return field->smoothness == 0 ? RAYLANE_OK : check_size(field->smoothness, "a field's smoothness", error);
    }
}

RaylaneStatus rl_check_field_part(const RaylaneField *field, RaylaneError *error)
{
    if ((unsigned)field->type > RAYLANE_FIELD_TWIST)
        return rl_bad_input(error, "unknown field type %d", (int)field->type);
    if (field->type < RAYLANE_FIELD_UNION)
        return field->child_count ? rl_bad_input(error, "only an operator has children")
                                  : check_primitive(field, error);
    if (!field->children || field->child_count == 0)
        return rl_bad_input(error, "an operator has no fields to work on");
    if (field->type >= RAYLANE_FIELD_OFFSET && field->child_count > 1)
        return rl_bad_input(error, "this operator takes one field, not %zu", field->child_count);
    return check_operator(field, error);
}
