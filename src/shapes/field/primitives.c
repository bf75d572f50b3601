/* From the descriptions of primitives to their instructions. */
#include "shapes/field/outline.h"
#include "shapes/field/program.h"

static Instruction box_instruction(const double *min, const double *max, double radius)
{
    const Vec3 inset = vec3(radius, radius, radius);
    return (Instruction){OP_BOX, .box = {vec3_add(vec3_load(min), inset), vec3_sub(vec3_load(max), inset), radius}};
}

static Instruction rod_instruction(const RaylaneField *field)
{
    const RaylaneRod *rod = &field->rod;
    const Vec3 along = vec3_sub(vec3_load(rod->to), vec3_load(rod->from));
    const Vec3 axis = vec3_reach(along) > 0 ? vec3_unit(along) : vec3(0, 1, 0);
    const double length = vec3_dot(along, axis),
                 tip = field->type == RAYLANE_FIELD_CONE ? rod->tip_radius : rod->radius;
    const Vec3 side = length > 0 ? vec3_unit(vec3(length, rod->radius - tip, 0)) : axis;
    return (Instruction){field->type == RAYLANE_FIELD_CAPSULE ? OP_CAPSULE : OP_CONE,
                         .round = {vec3_load(rod->from), axis, length, rod->radius, tip, side.x, side.y}};
}

Instruction rl_primitive_instruction(const RaylaneField *field)
{
    switch (field->type) {
    case RAYLANE_FIELD_PLANE: {
        const Vec3 normal = vec3_load(field->plane.normal);
        return (Instruction){OP_PLANE, .round = {vec3_load(field->plane.point), vec3_unit(normal),
                                                 field->plane.offset / vec3_length(normal)}};
    }
    case RAYLANE_FIELD_SPHERE:
        return (Instruction){OP_SPHERE, .round = {vec3_load(field->sphere.center), .radius = field->sphere.radius}};
    case RAYLANE_FIELD_BOX:
        return box_instruction(field->box.min, field->box.max, 0);
    case RAYLANE_FIELD_ROUNDED_BOX:
        return box_instruction(field->rounded_box.min, field->rounded_box.max, field->rounded_box.radius);
    case RAYLANE_FIELD_TORUS:
        return (Instruction){OP_TORUS, .round = {vec3_load(field->torus.center), torus_axis(&field->torus), 0,
                                                 field->torus.radius, field->torus.tube_radius}};
    case RAYLANE_FIELD_GYROID:
        return (Instruction){OP_GYROID, .round = {vec3_load(field->gyroid.center), .length = field->gyroid.period}};
    default:
        return rod_instruction(field);
    }
}
