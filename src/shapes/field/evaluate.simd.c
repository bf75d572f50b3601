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
    Flags *outer_counts;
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

/* A ray that has yet to come to a part stops when it does. Returns whether any is there already. */
SIMD_INLINE bool open_part(Machine *machine, const Instruction *guard, Purpose purpose)
{
    Flags is_there = machine->counts;
    if (purpose != FOR_DISTANCE) {
        Doubles enter;
        const Flags comes = come_to_box(machine, guard, &enter);
        is_there = comes & doubles_le(enter * machine->space->stretch.speed, doubles(guard->box.radius));
        shorten(machine, comes & ~is_there, enter);
    }
    if (!flags_bits(is_there))
        return false;
    *machine->outer_counts++ = machine->counts;
    machine->counts = is_there;
    return true;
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

SIMD_INLINE void leave_twist(Machine *machine, const Instruction *exit, Purpose purpose)
{
    const Doubles bend = machine->space->extra * machine->span * (exit->twist.excess / 2);
    const double scale = 1 / exit->twist.stretch;
    Slopes *top = machine->top;
    *top = (Slopes){top->value * scale, (top->low - bend) * scale, (top->high + bend) * scale};
    const Pack3 point = (--machine->space)->stretch.point;
    for (int lane = 0; purpose == FOR_DISTANCE && lane < PACK; lane++) {
        /* The stretch was measured near the axis, and is greater farther out. */
        const double degrees = 360 * exit->twist.turns, radius = vec3_length(vec3(point.x[lane], 0, point.z[lane]));
        const double shortfall = twist_stretch(degrees, exit->twist.radius) / twist_stretch(degrees, radius);
        if (shortfall < 1 && top->value[lane] > exit->twist.margin)
            top->value[lane] = exit->twist.margin + (top->value[lane] - exit->twist.margin) * shortfall;
    }
}

SIMD_INLINE Slopes within_speed(Slopes a, Doubles speed)
{
    return (Slopes){a.value, doubles_max(a.low, -speed), doubles_min(a.high, speed)};
}

/* The distance to a convex solid is convex along a ray, so it lies between its tangent and its chord. */
SIMD_INLINE void push_convex(Machine *machine, const Instruction *solid,
                             Tangent find_tangent(const Instruction *, Pack3, Pack3), Purpose purpose)
{
    const Stretch *stretch = &machine->space->stretch;
    const Tangent start = find_tangent(solid, stretch->point, stretch->direction);
    const Tangent end =
        find_tangent(solid, pack3_along(stretch->point, stretch->direction, machine->span), stretch->direction);
    *++machine->top = (Slopes){start.value, start.slope,
                               purpose == FOR_MARCHING ? (end.value - start.value) / machine->span : start.slope};
}

SIMD_INLINE void merge(Machine *machine, double smoothness)
{
    const Slopes second = *machine->top--, first = *machine->top;
    const Slopes merged = smoothness > 0 ? slopes_blend(first, second, smoothness, machine->span)
                                         : slopes_min(first, second, machine->span);
    *machine->top = slopes_select(machine->counts, merged, first);
}

SIMD_INLINE Slopes run(const Program *program, const Stretch *start, Doubles *span, Purpose purpose)
{
    Space spaces[MAX_SPACES];
    Slopes values[MAX_VALUES];
    Flags outer_counts[RAYLANE_MAX_FIELD_DEPTH];
    spaces->stretch = *start;
    spaces->has_inverse = false;
    values[0] = values[1] = (Slopes){0};
    Machine machine = {*span, flags_from_bits(WHOLE_PACK), spaces, values, outer_counts};
    for (const Instruction *instruction = program->instructions, *end = instruction + program->count; instruction < end;
         instruction++) {
        const Stretch *stretch = &machine.space->stretch;
        switch (instruction->operation) {
        case OP_FAR:
            *++machine.top = (Slopes){doubles(FAR)};
            break;
        case OP_PLANE: {
            const Pack3 normal = pack3_of(instruction->round.axis);
            const Doubles slope = pack3_dot(stretch->direction, normal);
            *++machine.top = (Slopes){pack3_dot(pack3_sub(stretch->point, pack3_of(instruction->round.point)), normal) -
                                          instruction->round.length,
                                      slope, slope};
            break;
        }
        case OP_SPHERE:
            push_convex(&machine, instruction, sphere_tangent, purpose);
            break;
        case OP_BOX:
            push_convex(&machine, instruction, box_tangent, purpose);
            break;
        case OP_CAPSULE:
            push_convex(&machine, instruction, capsule_tangent, purpose);
            break;
        case OP_CONE:
            push_convex(&machine, instruction, cone_tangent, purpose);
            break;
        case OP_TORUS:
            *++machine.top = within_speed(torus_slopes(instruction, stretch, machine.span), stretch->speed);
            break;
        case OP_GYROID:
            *++machine.top = within_speed(gyroid_slopes(instruction, stretch, machine.span), stretch->speed);
            break;
        case OP_NEGATE:
            *machine.top = slopes_negate(*machine.top);
            break;
        case OP_SUBTRACT:
            machine.top->value -= instruction->amount;
            break;
        case OP_ABSOLUTE:
            *machine.top = slopes_negate(slopes_min(*machine.top, slopes_negate(*machine.top), machine.span));
            break;
        case OP_MERGE:
            merge(&machine, instruction->amount);
            break;
        case OP_GROUP:
            if (purpose != FOR_DISTANCE && !flags_bits(come_to_box(&machine, instruction, &(Doubles){0})))
                instruction += instruction->jump;
            break;
        case OP_PART:
            if (!open_part(&machine, instruction, purpose))
                instruction += instruction->jump;
            break;
        case OP_MERGE_PART:
            merge(&machine, instruction->amount);
            machine.counts = *--machine.outer_counts;
            break;
        case OP_SHIFT:
            open_shifted(&machine, pack3_sub(stretch->point, pack3_of(instruction->transform.translation)), doubles(0));
            break;
        case OP_TRANSFORM:
            open_transform(&machine, instruction);
            break;
        case OP_REPEAT:
            open_repeat(&machine, instruction);
            break;
        case OP_TWIST:
            open_twist(&machine, instruction);
            break;
        case OP_LEAVE:
            *machine.top = (Slopes){machine.top->value * instruction->amount, machine.top->low * instruction->amount,
                                    machine.top->high * instruction->amount};
            machine.space--;
            break;
        case OP_LEAVE_REPEAT:
            if (purpose == FOR_DISTANCE)
                machine.top->value = doubles_min(machine.top->value, instruction->amount + machine.space->extra);
            machine.space--;
            break;
        case OP_LEAVE_TWIST:
            leave_twist(&machine, instruction, purpose);
            break;
        }
    }
    *span = machine.span;
    return values[1];
}

void rl_bound_field(const Program *program, const Stretch *stretch, Doubles *span, Slopes *slopes)
{
    *slopes = run(program, stretch, span, FOR_MARCHING);
}

static __attribute__((noinline)) Slopes run_at_points(const Program *program, Pack3 point, Vec3 direction,
                                                      Purpose purpose)
{
    Doubles span = doubles(INSTANT);
    return run(program, &(Stretch){point, pack3_of(direction), doubles(1)}, &span, purpose);
}

void rl_field_distances(const Program *program, const Vec3 *points, size_t count, double *distances)
{
    if (program->callback.evaluate)
        program->callback.evaluate(program->callback.user, points->at, count, distances);
    for (size_t first = 0; !program->callback.evaluate && first < count; first += PACK) {
#define ROW(lane) points[first + (lane) < count ? first + (lane) : first].at
        const Doubles values =
            run_at_points(program, pack3_gather((const double *[]){EACH_IN_PACK(ROW)}, 0), vec3(1, 0, 0), FOR_DISTANCE)
                .value;
        for (size_t lane = 0; lane < PACK && first + lane < count; lane++)
            distances[first + lane] = values[lane];
    }
    for (size_t i = 0; i < count; i++)
        distances[i] /= program->steepest;
}

/* By central differences. */
static void differentiate_callback(const Program *program, const Pack3 *point, Doubles *value, Pack3 *gradient)
{
    const double step = 0x1p-20 * program->size + 0x1p-40 * program->magnitude;
    Vec3 points[7][PACK];
    double values[7][PACK];
    for (int i = 0; i < 7; i++)
        for (unsigned lane = 0; lane < PACK; lane++) {
            points[i][lane] = pack3_lane(point, lane);
            points[i][lane].at[i % 3] += i < 3 ? step : i < 6 ? -step : 0;
        }
    rl_field_distances(program, *points, 7 * PACK, *values);
    for (int lane = 0; lane < PACK; lane++) {
        (*value)[lane] = values[6][lane];
        for (int axis = 0; axis < 3; axis++)
            gradient->at[axis][lane] = (values[axis][lane] - values[3 + axis][lane]) / (2 * step);
    }
}

void rl_field_gradient(const Program *program, const Pack3 *point, Doubles *value, Pack3 *gradient)
{
    if (program->callback.evaluate) {
        differentiate_callback(program, point, value, gradient);
        return;
    }
    for (int axis = 0; axis < 3; axis++) {
        const Slopes slopes = run_at_points(program, *point, vec3(axis == 0, axis == 1, axis == 2), FOR_GRADIENT);
        *value = slopes.value;
        gradient->at[axis] = slopes.low;
    }
}
