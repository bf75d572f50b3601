#include "shapes/field/machine.h"
#include "shapes/field/part_tree.h"

SIMD_INLINE Slopes within_speed(Slopes a, Doubles speed)
{
    return (Slopes){a.value, doubles_max(a.low, -speed), doubles_min(a.high, speed)};
}

/* The distance to a convex solid is convex along a ray, so it lies between its tangent and its chord. */
SIMD_INLINE void push_convex(Machine *machine, const Instruction *solid,
                             Tangent find_tangent(const Instruction *, Pack3, Pack3))
{
    const Stretch *stretch = &machine->space->stretch;
    const Tangent start = find_tangent(solid, stretch->point, stretch->direction);
    const Tangent end =
        find_tangent(solid, pack3_along(stretch->point, stretch->direction, machine->span), stretch->direction);
    *++machine->top =
        (Slopes){start.value, start.slope,
                 machine->purpose == FOR_MARCHING ? (end.value - start.value) / machine->span : start.slope};
}

SIMD_INLINE void merge(Machine *machine, double smoothness)
{
    const Slopes second = *machine->top--, first = *machine->top;
    const Slopes merged = smoothness > 0 ? slopes_blend(first, second, smoothness, machine->span)
                                         : slopes_min(first, second, machine->span);
    *machine->top = slopes_select(machine->counts, merged, first);
}

/* The parts that some lanes are at, in order. */
typedef struct Roster {
    uint64_t entries[PACK * MOST_NEAR_PARTS]; /* the place of a part, and below it a byte of lanes */
    unsigned count;
    unsigned everywhere; /* the lanes that are at too many to list */
} Roster;

SIMD_INLINE void enrol(Roster *roster, uint32_t part, unsigned lane)
{
    const uint64_t entry = (uint64_t)part << 8 | 1U << lane;
    unsigned place = roster->count;
    while (place > 0 && roster->entries[place - 1] >> 8 > part)
        place--;
    if (place > 0 && roster->entries[place - 1] >> 8 == part) {
        roster->entries[place - 1] |= entry;
        return;
    }
    for (unsigned i = roster->count++; i > place; i--)
        roster->entries[i] = roster->entries[i - 1];
    roster->entries[place] = entry;
}

/* A ray that is to remember looks all the way, since what it finds then holds for longer. */
static void call_roll(Machine *machine, const Instruction *tree, Roster *roster)
{
    const Pack3 inverse = inverse_direction(machine->space);
    const Stretch *stretch = &machine->space->stretch;
    const Doubles reach = tree->tree.radius / stretch->speed;
    Memory *memory = tree->tree.is_remembered ? machine->memory : &(Memory){0};
    const Doubles sight = tree->tree.is_remembered && machine->purpose == FOR_MARCHING ? doubles(FAR) : machine->span;
    Doubles until = memory->until;
    roster->count = roster->everywhere = 0;
    for (unsigned lanes = flags_bits(machine->counts); lanes; lanes &= lanes - 1) {
        const unsigned lane = lowest_bit(lanes);
        if (memory->until[lane] > 0) {
            for (int i = 0; i < (int)memory->count[lane]; i++)
                enrol(roster, (uint32_t)memory->places[i][lane], lane);
            continue;
        }
        NearParts near;
        near.until = sight[lane];
        find_near_parts(machine->program->nodes, tree->tree.root, pack3_lane(&stretch->point, lane),
                        pack3_lane(&inverse, lane), reach[lane], &near);
        roster->everywhere |= (unsigned)(near.count >= MOST_NEAR_PARTS) << lane;
        for (unsigned i = 0; i < near.count && near.count < MOST_NEAR_PARTS; i++) {
            enrol(roster, near.places[i], lane);
            memory->places[i % REMEMBERED_PARTS][lane] = near.places[i];
        }
        until[lane] = near.until;
        memory->count[lane] = near.count;
        memory->until[lane] = near.count <= REMEMBERED_PARTS ? near.until : 0;
    }
    shorten(machine, machine->counts, until);
}

static void execute(Machine *machine, const Instruction *instruction, const Instruction *end);

/* NOLINTBEGIN(misc-no-recursion): the depth of a field is limited */
SIMD_INLINE void run_part(Machine *machine, const Instruction *guard)
{
    const Flags counts = machine->counts, is_there = reach_part(machine, guard);
    if (!flags_bits(is_there))
        return;
    machine->counts = is_there;
    execute(machine, guard + 1, guard + 1 + guard->jump);
    machine->counts = counts;
}

static __attribute__((noinline)) void run_tree(Machine *machine, const Instruction *tree)
{
    Roster roster;
    call_roll(machine, tree, &roster);
    const Flags counts = machine->counts;
    for (unsigned i = 0; i < roster.count; i++) {
        const Instruction *part = &machine->program->instructions[roster.entries[i] >> 8];
        machine->counts = flags_from_bits(roster.entries[i] & WHOLE_PACK);
        run_part(machine, part);
    }
    machine->counts = flags_from_bits(roster.everywhere);
    if (roster.everywhere)
        execute(machine, tree + 1, tree + 1 + tree->jump);
    machine->counts = counts;
}

static void execute(Machine *machine, const Instruction *instruction, const Instruction *end)
{
    for (; instruction < end; instruction++) {
        const Stretch *stretch = &machine->space->stretch;
        switch (instruction->operation) {
        case OP_FAR:
            *++machine->top = (Slopes){doubles(FAR)};
            break;
        case OP_PLANE: {
            const Pack3 normal = pack3_of(instruction->round.axis);
            const Doubles slope = pack3_dot(stretch->direction, normal);
            *++machine->top =
                (Slopes){pack3_dot(pack3_sub(stretch->point, pack3_of(instruction->round.point)), normal) -
                             instruction->round.length,
                         slope, slope};
            break;
        }
        case OP_SPHERE:
            push_convex(machine, instruction, sphere_tangent);
            break;
        case OP_BOX:
            push_convex(machine, instruction, box_tangent);
            break;
        case OP_CAPSULE:
            push_convex(machine, instruction, capsule_tangent);
            break;
        case OP_CONE:
            push_convex(machine, instruction, cone_tangent);
            break;
        case OP_TORUS:
            *++machine->top = within_speed(torus_slopes(instruction, stretch, machine->span), stretch->speed);
            break;
        case OP_GYROID:
            *++machine->top = within_speed(gyroid_slopes(instruction, stretch, machine->span), stretch->speed);
            break;
        case OP_NEGATE:
            *machine->top = slopes_negate(*machine->top);
            break;
        case OP_SUBTRACT:
            machine->top->value -= instruction->amount;
            break;
        case OP_ABSOLUTE:
            *machine->top = slopes_negate(slopes_min(*machine->top, slopes_negate(*machine->top), machine->span));
            break;
        case OP_MERGE:
            merge(machine, instruction->amount);
            break;
        case OP_TREE:
            if (machine->purpose != FOR_DISTANCE) {
                run_tree(machine, instruction);
                instruction += instruction->jump;
            }
            break;
        case OP_PART:
            run_part(machine, instruction);
            instruction += instruction->jump;
            break;
        case OP_SHIFT:
            open_shifted(machine, pack3_sub(stretch->point, pack3_of(instruction->transform.translation)), doubles(0));
            break;
        case OP_TRANSFORM:
            open_transform(machine, instruction);
            break;
        case OP_REPEAT:
            open_repeat(machine, instruction);
            break;
        case OP_TWIST:
            open_twist(machine, instruction);
            break;
        case OP_LEAVE:
            *machine->top = (Slopes){machine->top->value * instruction->amount, machine->top->low * instruction->amount,
                                     machine->top->high * instruction->amount};
            machine->space--;
            break;
        case OP_LEAVE_REPEAT:
            if (machine->purpose == FOR_DISTANCE)
                machine->top->value = doubles_min(machine->top->value, instruction->amount + machine->space->extra);
            machine->space--;
            break;
        case OP_LEAVE_TWIST:
            leave_twist(machine, instruction);
            break;
        }
    }
}
/* NOLINTEND(misc-no-recursion) */

static void run(const Program *program, const Stretch *start, Memory *memory, Purpose purpose, Doubles *span,
                Slopes *slopes)
{
    Space spaces[MAX_SPACES];
    Slopes values[MAX_VALUES];

    spaces->stretch = *start;
    spaces->has_inverse = false;
    values[0] = values[1] = (Slopes){0};
    Machine machine = {*span, flags_from_bits(WHOLE_PACK), spaces, values, program, memory, purpose};
    execute(&machine, program->instructions, program->instructions + program->count);
    *span = machine.span;
    *slopes = values[1];
}

void rl_bound_field(const Program *program, const Stretch *stretch, Memory *memory, Doubles *span, Slopes *slopes)
{
    run(program, stretch, memory, FOR_MARCHING, span, slopes);
}

SIMD_INLINE Slopes run_at_points(const Program *program, Pack3 point, Vec3 direction, Memory *memory, Purpose purpose)
{
    Doubles span = doubles(INSTANT);
    Slopes slopes;
    run(program, &(Stretch){point, pack3_of(direction), doubles(1)}, memory, purpose, &span, &slopes);
    return slopes;
}

void rl_field_distances(const Program *program, const Vec3 *points, size_t count, double *distances)
{
    if (program->callback.evaluate)
        program->callback.evaluate(program->callback.user, points->at, count, distances);
    for (size_t first = 0; !program->callback.evaluate && first < count; first += PACK) {
#define ROW(lane) points[first + (lane) < count ? first + (lane) : first].at
        const Doubles values = run_at_points(program, pack3_gather((const double *[]){EACH_IN_PACK(ROW)}, 0),
                                             vec3(1, 0, 0), NULL, FOR_DISTANCE)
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
    Memory memory = {0};
    for (int axis = 0; axis < 3; axis++) {
        const Slopes slopes =
            run_at_points(program, *point, vec3(axis == 0, axis == 1, axis == 2), &memory, FOR_GRADIENT);
        *value = slopes.value;
        gradient->at[axis] = slopes.low;
    }
}
