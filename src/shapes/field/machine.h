/* The state of a running program, and how it passes from one space to another. */
#pragma once

#include "shapes/field/evaluate.h"
#include "shapes/field/outline.h"

/* The value of nothing. */
#define FAR 1e100

/* Over a span this short, both slopes are the derivative. */
#define INSTANT 1e-150

typedef enum Purpose { FOR_MARCHING, FOR_GRADIENT, FOR_DISTANCE } Purpose;

typedef struct Space {
    Stretch stretch;
    Pack3 inverse; /* of the direction, once a box has needed it */
    Doubles extra; /* what the instruction that closes it needs */
    bool has_inverse;
} Space;

typedef struct Machine {
    Doubles span;
    Flags counts; /* the lanes for which the part in hand is worked out */
    Space *space;
    Slopes *top;

    const Program *program;
    Memory *memory;
    Purpose purpose;
} Machine;

SIMD_INLINE void shorten(Machine *machine, Flags lanes, Doubles span)
{
    machine->span = doubles_select(lanes & machine->counts, doubles_min(span, machine->span), machine->span);
}

SIMD_INLINE Pack3 inverse_direction(Space *space)
{
    if (!space->has_inverse)
        for (int axis = 0; axis < 3; axis++) {
            const Doubles direction = space->stretch.direction.at[axis];
            space->inverse.at[axis] =
                1 / doubles_copy_sign(doubles_max(doubles_abs(direction), doubles(INSTANT)), direction);
        }
    space->has_inverse = true;
    return space->inverse;
}

/* Returns the lanes that come to a box within their span, and sets when they do. */
SIMD_INLINE Flags come_to_box(Machine *machine, const Instruction *guard, Doubles *enter)
{
    const Pack3 inverse = inverse_direction(machine->space), point = machine->space->stretch.point;
    Doubles leave = machine->span;
    *enter = doubles(0);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        const Doubles to_min = (guard->box.min.at[axis] - point.at[axis]) * inverse.at[axis];
        const Doubles to_max = (guard->box.max.at[axis] - point.at[axis]) * inverse.at[axis];
        *enter = doubles_max(doubles_min(to_min, to_max), *enter);
        leave = doubles_min(doubles_max(to_min, to_max), leave);
    }
    return machine->counts & doubles_le(*enter, leave);
}

/* Returns the lanes that are at a part. A ray that has yet to come to it stops when it does. */
SIMD_INLINE Flags reach_part(Machine *machine, const Instruction *guard)
{
    if (machine->purpose == FOR_DISTANCE)
        return machine->counts;
    Doubles enter;
    const Flags comes = come_to_box(machine, guard, &enter);
    const Flags is_there = comes & doubles_le(enter * machine->space->stretch.speed, doubles(guard->box.radius));
    shorten(machine, comes & ~is_there, enter);
    return is_there;
}

SIMD_INLINE void open_space(Machine *machine, Pack3 point, Pack3 direction, Doubles speed, Doubles extra)
{
    Space *space = ++machine->space;
    space->stretch = (Stretch){point, direction, speed};
    space->extra = extra;
    space->has_inverse = false;
}

SIMD_INLINE void open_shifted(Machine *machine, Pack3 point, Doubles extra)
{
    const Space *outer = machine->space;
    open_space(machine, point, outer->stretch.direction, outer->stretch.speed, extra);
    if (outer->has_inverse) {
        machine->space->inverse = outer->inverse;
        machine->space->has_inverse = true;
    }
}

SIMD_INLINE Pack3 apply_matrix(const double rows[3][3], Pack3 a)
{
    return pack3(pack3_dot(pack3_of(vec3_load(rows[0])), a), pack3_dot(pack3_of(vec3_load(rows[1])), a),
                 pack3_dot(pack3_of(vec3_load(rows[2])), a));
}

SIMD_INLINE void open_transform(Machine *machine, const Instruction *entry)
{
    const Stretch *outer = &machine->space->stretch;
    const Pack3 direction = apply_matrix(entry->transform.rows, outer->direction);
    open_space(machine,
               apply_matrix(entry->transform.rows, pack3_sub(outer->point, pack3_of(entry->transform.translation))),
               direction, pack3_length(direction), doubles(0));
}

/* Moves to the window of copies around each point. A ray stops before it comes to any other, and the space keeps the
 * distance to those. */
SIMD_INLINE void open_repeat(Machine *machine, const Instruction *entry)
{
    const Pack3 inverse = inverse_direction(machine->space);
    Pack3 point = machine->space->stretch.point;
    Doubles clearance = doubles(FAR);
    for (int axis = 0; axis < 3; axis++) {
        const double spacing = entry->repeat.spacing.at[axis], last = entry->repeat.last.at[axis];
        if (last == 0)
            continue;
        const Doubles place =
            doubles_clamp((point.at[axis] - entry->repeat.start.at[axis]) / spacing, doubles(0), doubles(last));
        const Doubles first = place - doubles_wrap(place);
        point.at[axis] -= first * spacing;
        const Doubles below =
            doubles_select(doubles_lt(doubles(0), first), point.at[axis] - entry->repeat.below.at[axis], doubles(FAR));
        const Doubles above = doubles_select(doubles_lt(first, doubles(last)),
                                             entry->repeat.above.at[axis] - point.at[axis], doubles(FAR));
        shorten(machine, machine->counts, doubles_max(above * inverse.at[axis], -below * inverse.at[axis]));
        clearance = doubles_min(doubles_min(below, above), clearance);
    }
    open_shifted(machine, point, clearance);
}

SIMD_INLINE Pack3 turn_about_y(Pack3 a, Circle turn)
{
    return pack3(a.x * turn.cosine + a.z * turn.sine, a.y, a.z * turn.cosine - a.x * turn.sine);
}

/* Untwisted, a ray is a curve. The child gets its tangent, and the space keeps a bound on its acceleration. */
SIMD_INLINE void open_twist(Machine *machine, const Instruction *entry)
{
    const Stretch *outer = &machine->space->stretch;
    const Pack3 point = outer->point;
    const Circle turn = doubles_circle(point.y * -entry->twist.turns);
    const Doubles spin = outer->direction.y * (-2 * PI * entry->twist.turns), rate = doubles_abs(spin);
    const Pack3 tangent = turn_about_y(pack3_along(outer->direction, pack3(point.z, doubles(0), -point.x), spin), turn);
    const Doubles radius = doubles_sqrt(point.x * point.x + point.z * point.z);
    const Doubles sideways =
        doubles_sqrt(outer->direction.x * outer->direction.x + outer->direction.z * outer->direction.z);
    const Doubles room = doubles_max(radius, doubles(entry->twist.radius));
    shorten(machine, machine->counts, divide_or_zero(room, sideways));
    const Doubles acceleration = rate * (rate * (radius + sideways * machine->span) + 2 * sideways);
    shorten(machine, machine->counts, doubles_sqrt(divide_or_zero(doubles(2 * entry->twist.slack), acceleration)));
    open_space(machine, turn_about_y(point, turn), tangent, pack3_length(tangent), acceleration);
}

SIMD_INLINE void leave_twist(Machine *machine, const Instruction *exit)
{
    const Doubles bend = machine->space->extra * machine->span * (exit->twist.excess / 2);
    const double scale = 1 / exit->twist.stretch;
    Slopes *top = machine->top;
    *top = (Slopes){top->value * scale, (top->low - bend) * scale, (top->high + bend) * scale};
    const Pack3 point = (--machine->space)->stretch.point;
    for (int lane = 0; machine->purpose == FOR_DISTANCE && lane < PACK; lane++) {
        /* The stretch was measured near the axis, and is greater farther out. */
        const double degrees = 360 * exit->twist.turns, radius = vec3_length(vec3(point.x[lane], 0, point.z[lane]));
        const double shortfall = twist_stretch(degrees, exit->twist.radius) / twist_stretch(degrees, radius);
        if (shortfall < 1 && top->value[lane] > exit->twist.margin)
            top->value[lane] = exit->twist.margin + (top->value[lane] - exit->twist.margin) * shortfall;
    }
}
