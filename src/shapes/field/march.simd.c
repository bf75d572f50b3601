/* A ray steps to where the field could first be a little past zero, and has crossed only once it is. A surface that
 * just touches zero, as where a hole is cut flush with a face, is so passed by, and no tolerance fattens any other. The
 * secant through the last value on each side then gives t. */
#include "shapes/field/march.h"

#include "shapes/field/outline.h"

/* A plain march would never arrive, so it steps at least this share of the field's size. */
#define PLAIN_STEP 0x1p-22

/* A ray in an endless field gives up this many times its starting distance away. */
#define HORIZON 0x1p64

/* The numbers of the rays that are still marching, packed so that every vector is full. */
typedef struct Marcher {
    Pack3 origin, direction;
    Doubles speed;
    Doubles t, end, tmax;         /* `end` is where it leaves the bounds */
    Doubles side;                 /* 1 outside, -1 inside, and 0 until that is known */
    Doubles span, growth;         /* the next stretch to bound, and what it grows by if it is all clear */
    Doubles clear_t, clear_value; /* the last place on its own side, or else the first */
    Doubles least_step;
    Memory memory;
} Marcher;

enum { NUMBERS = sizeof(Marcher) / sizeof(Doubles), MAX_PACKS = MAX_ERRANDS / PACK };

typedef struct Column {
    Marcher packs[MAX_PACKS];
    Errand *errands[MAX_ERRANDS];
    unsigned count;
    const Program *program;
    bool is_plain;
} Column;

/* Of the pack that starts there. */
SIMD_INLINE unsigned lanes_in_use(const Column *column, unsigned first)
{
    return column->count - first < PACK ? (1U << (column->count - first)) - 1 : WHOLE_PACK;
}

static void move_marcher(Column *column, unsigned from, unsigned to)
{
    const double *source = (const double *)&column->packs[from / PACK] + from % PACK;
    double *target = (double *)&column->packs[to / PACK] + to % PACK;
    for (int i = 0; i < NUMBERS; i++)
        target[i * PACK] = source[i * PACK];
    column->errands[to] = column->errands[from];
}

/* The last marchers take the places of those that are done. */
static void close_ranks(Column *column, uint64_t done)
{
    while (done) {
        const unsigned place = 63 - (unsigned)__builtin_clzll(done);
        done ^= (uint64_t)1 << place;
        move_marcher(column, --column->count, place);
    }
}

/* Starts each ray where it enters the bounds. Returns those that do not. */
static unsigned set_out(const Program *program, Errand *const errands[PACK], Marcher *marcher)
{
#define ROW(lane) (const double *)errands[lane]
    const double *rows[PACK] = {EACH_IN_PACK(ROW)};
#undef ROW
    const Pack3 origin = pack3_gather(rows, offsetof(Errand, origin) / sizeof(double)),
                direction = pack3_gather(rows, offsetof(Errand, direction) / sizeof(double));
    const Doubles tmin = doubles_gather(rows, offsetof(Errand, tmin) / sizeof(double)),
                  tmax = doubles_gather(rows, offsetof(Errand, tmax) / sizeof(double));
    const Doubles speed = pack3_length(direction), scale = pack3_reach(origin) + program->magnitude;
    const Doubles padding = 0x1p-10 * program->size + 16 * FIELD_NOISE * scale;
    /* A march that is to be shown in the plain way starts at the ray's own start, and goes on until it is well past. */
    const bool is_bounded = bounds_are_finite(program->bounds), is_clipped = is_bounded && !errands[0]->is_plain;
    const Doubles horizon = (is_bounded ? 4 : HORIZON) * (scale + DBL_MIN) / speed;
    Doubles enter = doubles_max(tmin, -horizon), leave = horizon;
    for (int axis = 0; is_clipped && axis < 3; axis++) {
        const Doubles to_min = (program->bounds.min.at[axis] - padding - origin.at[axis]) / direction.at[axis];
        const Doubles to_max = (program->bounds.max.at[axis] + padding - origin.at[axis]) / direction.at[axis];
        enter = doubles_max(doubles_min(to_min, to_max), enter);
        leave = doubles_min(doubles_max(to_min, to_max), leave);
    }
    *marcher = (Marcher){origin, direction, speed, enter, leave, tmax, .span = leave - enter, doubles(2), enter};
    return flags_bits(~(doubles_lt(enter, leave) & doubles_le(enter, tmax)));
}

/* Slopes that hold for any field, from its distances alone. */
static void bound_plainly(const Column *column, const Stretch *stretches, Slopes *slopes)
{
    Vec3 points[MAX_ERRANDS];
    double distances[MAX_ERRANDS] = {0};
    for (unsigned i = 0; i < column->count; i++)
        points[i] = pack3_lane(&stretches[i / PACK].point, i % PACK);
    rl_field_distances(column->program, points, column->count, distances);
    for (unsigned pack = 0; pack * PACK < column->count; pack++)
        slopes[pack] =
            (Slopes){(Doubles)ints_load(distances + pack * PACK), -stretches[pack].speed, stretches[pack].speed};
}

typedef struct Outcome {
    Doubles t;
    unsigned hit, front, done;
} Outcome;

/* A ray that starts on the surface edges forward until it can tell which side it goes to. Returns those that still
 * cannot, and reports a hit at the start for those that now can. */
static Flags find_sides(const Column *column, unsigned pack, Marcher *marcher, Doubles value, Doubles noise,
                        Outcome *outcome)
{
    const Flags is_unsure = doubles_eq(marcher->side, doubles(0));
    const Doubles travelled = marcher->t - marcher->clear_t;
    const Flags has_left = doubles_lt(noise, doubles_abs(value));
    /* One that slides along the surface counts as outside. */
    const Flags is_settled = is_unsure & (has_left | doubles_lt(0x1p24 * noise, travelled * marcher->speed));
    marcher->side = doubles_select(
        is_settled, doubles_select(has_left, doubles_copy_sign(doubles(1), value), doubles(1)), marcher->side);
    for (unsigned lanes = flags_bits(is_settled & has_left & doubles_lt(doubles(0), travelled)); lanes;
         lanes &= lanes - 1) {
        const unsigned lane = lowest_bit(lanes);
        if (pack * PACK + lane >= column->count || column->errands[pack * PACK + lane]->resumes)
            continue;
        outcome->t[lane] = marcher->clear_t[lane];
        outcome->hit |= 1U << lane;
        outcome->front |= (unsigned)(value[lane] < 0) << lane;
    }
    /* For a lone plane, the only length to go by is the distance from it. */
    marcher->least_step = doubles_select(
        is_settled, PLAIN_STEP * doubles_max(doubles(column->program->size), doubles_abs(value)), marcher->least_step);
    return is_unsure & ~is_settled;
}

SIMD_INLINE void plan_span(Marcher *marcher, Doubles step, Doubles allowed)
{
    const Flags was_all_clear = doubles_le(marcher->span, step);
    /* A step that only a box has cut short says nothing of the field. */
    const Doubles otherwise = doubles_select(doubles_lt(step, allowed), 2 * step, marcher->span);
    marcher->span = doubles_select(was_all_clear, marcher->span * marcher->growth, otherwise);
    marcher->growth =
        doubles_select(was_all_clear, doubles_min(marcher->growth * marcher->growth, doubles(0x1p16)), doubles(2));
}

/* `allowed` is how far the slopes hold. */
SIMD_INLINE Outcome advance(const Column *column, unsigned pack, Marcher *marcher, const Slopes *slopes,
                            Doubles allowed)
{
    const Doubles zero = doubles(0), t = marcher->t;
    const Doubles noise =
        FIELD_NOISE * (column->program->magnitude + pack3_reach(marcher->origin) + doubles_abs(t) * marcher->speed) +
        DBL_MIN;
    Outcome outcome = {zero};
    const Flags is_unsure = flags_bits(doubles_eq(marcher->side, zero))
                                ? find_sides(column, pack, marcher, slopes->value, noise, &outcome)
                                : flags_from_bits(0);

    const Doubles value = marcher->side * slopes->value;
    const Flags has_crossed = doubles_lt(value, -noise), is_outside = doubles_lt(zero, marcher->side);
    if (flags_bits(has_crossed)) {
        const Doubles share = doubles_clamp(value / (value - marcher->clear_value), zero, doubles(1));
        outcome.t =
            doubles_select(has_crossed, doubles_max(t - (t - marcher->clear_t) * share, marcher->clear_t), outcome.t);
        outcome.hit |= flags_bits(has_crossed);
        outcome.front |= flags_bits(has_crossed & is_outside);
    }
    const Flags is_clear = doubles_lt(zero, value);
    marcher->clear_t = doubles_select(is_clear, t, marcher->clear_t);
    marcher->clear_value = doubles_select(is_clear, value, marcher->clear_value);

    const Doubles fall = doubles_select(is_outside, -slopes->low, slopes->high);
    Doubles step = doubles_select(doubles_lt(zero, fall), doubles_min((value + 2 * noise) / fall, allowed), allowed);
    if (column->is_plain)
        step = doubles_max(step, marcher->least_step / marcher->speed);
    step = doubles_select(is_unsure, 4 * (t - marcher->clear_t) + 4 * noise / marcher->speed,
                          doubles_max(step, 0.25 * noise / marcher->speed));
    plan_span(marcher, step, allowed);
    marcher->memory.until -= step;
    marcher->t = doubles_min(t + step, marcher->end);
    marcher->span = doubles_min(marcher->span, marcher->end - marcher->t + step);
    /* A value that is not a number ends the march too. */
    const Flags goes_on =
        doubles_lt(t, marcher->end) & doubles_le(marcher->clear_t, marcher->tmax) & doubles_eq(value, value);
    outcome.done = outcome.hit | flags_bits(~goes_on);
    return outcome;
}

static void report(const Outcome *outcome, unsigned lane, uint32_t steps, Errand *errand)
{
    errand->t = outcome->t[lane];
    errand->hit = (outcome->hit >> lane & 1) && errand->t <= errand->tmax;
    errand->front = outcome->front >> lane & 1;
    errand->steps = steps;
}

/* Returns a bit for each marcher that is done. */
static uint64_t take_step(Column *column, uint32_t steps)
{
    const unsigned packs = (column->count + PACK - 1) / PACK;
    Stretch stretches[MAX_PACKS];
    Slopes slopes[MAX_PACKS];
    Doubles allowed[MAX_PACKS];
    for (unsigned pack = 0; pack < packs; pack++) {
        Marcher *marcher = &column->packs[pack];
        stretches[pack] =
            (Stretch){pack3_along(marcher->origin, marcher->direction, marcher->t), marcher->direction, marcher->speed};
        allowed[pack] = column->is_plain ? doubles(INFINITY) : marcher->span;
        if (!column->is_plain)
            rl_bound_field(column->program, &stretches[pack], &marcher->memory, &allowed[pack], &slopes[pack]);
    }
    if (column->is_plain)
        bound_plainly(column, stretches, slopes);
    if (steps <= column->errands[0]->room)
        column->errands[0]->trail[steps - 1] = column->packs->t[0];

    uint64_t done = 0;
    for (unsigned pack = 0; pack < packs; pack++) {

        const Outcome outcome = advance(column, pack, &column->packs[pack], &slopes[pack], allowed[pack]);
        const unsigned ended = outcome.done & lanes_in_use(column, pack * PACK);
        for (unsigned lanes = ended; lanes; lanes &= lanes - 1)
            report(&outcome, lowest_bit(lanes), steps, column->errands[pack * PACK + lowest_bit(lanes)]);
        done |= (uint64_t)ended << pack * PACK;
    }
    return done;
}

static void march(Column *column)
{
    uint64_t done = 0;
    for (unsigned i = column->count; i % PACK; i++)
        column->errands[i] = column->errands[0];
    for (unsigned first = 0; first < column->count; first += PACK)
        done |= (uint64_t)(set_out(column->program, column->errands + first, &column->packs[first / PACK]) &
                           lanes_in_use(column, first))
                << first;
    close_ranks(column, done);
    for (uint32_t steps = 1; column->count > 0 && steps <= RAYLANE_MAX_FIELD_STEPS; steps++)
        close_ranks(column, take_step(column, steps));
    for (unsigned i = 0; i < column->count; i++) {
        const Marcher *marcher = &column->packs[i / PACK];
        report(&(Outcome){marcher->clear_t, WHOLE_PACK, flags_bits(doubles_le(doubles(0), marcher->side))}, i % PACK,
               RAYLANE_MAX_FIELD_STEPS, column->errands[i]);
        column->errands[i]->stalled = true;
    }
}

void rl_march_errands(Errand *errands, unsigned count)
{
    Column column;
    for (uint64_t waiting = count ? UINT64_MAX >> (64 - count) : 0; waiting;) {
        const Errand *first = &errands[__builtin_ctzll(waiting)];
        column.program = first->data->block;
        column.is_plain = first->is_plain || column.program->callback.evaluate;
        column.count = 0;
        for (uint64_t rest = waiting; rest; rest &= rest - 1) {
            Errand *errand = &errands[__builtin_ctzll(rest)];
            if (errand->data->block != column.program)
                continue;
            errand->hit = errand->stalled = false;
            errand->steps = 0;
            column.errands[column.count++] = errand;
            waiting ^= rest & -rest;
        }
        march(&column);
    }
}
