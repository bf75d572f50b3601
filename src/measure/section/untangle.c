/* Loops and chains from a mesh with faults. Opposite segments cancel, each stretch between junctions takes the
 * direction of most of its length, and then come the loops that follow directions, the loops that do not, and what is
 * left. */
#include "measure/section/graph.h"
#include "measure/section/join.h"

#define NO_HALF UINT32_MAX

/* A loop is in doubt if, length for length, those for its direction lead those against by less than this share. */
static const double clear_majority = 0.6;

typedef struct EdgeState {
    int32_t flow;   /* how many more loops may run along it; negative for the other way */
    uint32_t place; /* in the walk, plus one */
    bool has_voted, is_used, is_dead_end;
} EdgeState;

typedef struct Tangle {
    const Cuttings *cuttings;
    Outline *outline;
    Graph graph;
    EdgeState *states;
    uint32_t *walk; /* halves */
    bool is_inside_out, is_all_cancelled;
} Tangle;

typedef bool HalfTest(const Tangle *tangle, uint32_t half);

static bool has_weight(const Tangle *tangle, uint32_t half)
{
    return half_weight(&tangle->graph, half) != 0;
}

/* Opposite segments of different triangles are a ridge that touches the plane. Those of one triangle are a sheet. */
static bool is_left_over(const Tangle *tangle, uint32_t half)
{
    return !tangle->states[half / 2].is_used &&
           (has_weight(tangle, half) || tangle->graph.edges[half / 2].is_two_sided);
}

static bool is_open_downstream(const Tangle *tangle, uint32_t half)
{
    return !tangle->states[half / 2].is_dead_end && along_half(half, tangle->states[half / 2].flow) > 0;
}

static bool is_open_either_way(const Tangle *tangle, uint32_t half)
{
    return !tangle->states[half / 2].is_dead_end && is_left_over(tangle, half);
}

/* The sharpest turn after `half` that passes the test, short of turning back. */
static uint32_t turn_after(const Tangle *tangle, uint32_t half, HalfTest *test, bool turns_left)
{
    for (uint32_t next = half ^ 1;;) {
        next = turns_left ? tangle->graph.halves[next].clockwise : tangle->graph.halves[next].anticlockwise;
        if (next == (half ^ 1))
            return NO_HALF;
        if (test(tangle, next))
            return next;
    }
}

static uint32_t only_way_on(const Tangle *tangle, uint32_t half)
{
    const uint32_t next = turn_after(tangle, half, has_weight, true);
    return next == turn_after(tangle, half, has_weight, false) ? next : NO_HALF;
}

typedef struct Poll {
    double lead, length; /* `lead` is the length that runs the walk's way, less that which runs against it */
    int32_t least_weight, most_weight;
} Poll;

static Poll take_poll(const Tangle *tangle, const uint32_t *halves, uint32_t count)
{
    Poll poll = {.least_weight = INT32_MAX};
    for (uint32_t i = 0; i < count; i++) {
        const int32_t weight = half_weight(&tangle->graph, halves[i]);
        const double length = half_length(&tangle->graph, halves[i]);
        poll.lead += (weight ? weight : along_half(halves[i], 1)) > 0 ? length : -length;
        poll.length += length;
        poll.least_weight = abs(weight) < poll.least_weight ? abs(weight) : poll.least_weight;
        poll.most_weight = abs(weight) > poll.most_weight ? abs(weight) : poll.most_weight;
    }
    return poll;
}

static void vote_along_stretch(Tangle *tangle, uint32_t half)
{
    uint32_t end = half, count = 0;
    for (uint32_t next; (next = only_way_on(tangle, end)) != NO_HALF && next != half;)
        end = next;
    for (uint32_t at = end ^ 1; at != NO_HALF && !tangle->states[at / 2].has_voted; at = only_way_on(tangle, at)) {
        tangle->states[at / 2].has_voted = true;
        tangle->walk[count++] = at;
    }
    const Poll poll = take_poll(tangle, tangle->walk, count);
    for (uint32_t i = 0; i < count; i++)
        tangle->states[tangle->walk[i] / 2].flow =
            along_half(tangle->walk[i], poll.lead < 0 ? -poll.least_weight : poll.least_weight);
}

static void set_flows(Tangle *tangle)
{
    const Graph *graph = &tangle->graph;
    double area = 0;
    tangle->is_all_cancelled = true;
    for (uint32_t half = 0; half < graph->half_count; half += 2) {
        if (has_weight(tangle, half) && !tangle->states[half / 2].has_voted)
            vote_along_stretch(tangle, half);
        tangle->is_all_cancelled &= !has_weight(tangle, half);
        const int32_t flow = tangle->states[half / 2].flow;
        area += flow * point_cross(point_sub(half_start(graph, half), graph->nodes.points[0]), half_step(graph, half));
    }
    tangle->is_inside_out = area < 0;
}

static bool add_starts(const Tangle *tangle, const uint32_t *halves, uint32_t count, Paths *paths)
{
    if (!list_reserve(&paths->points, (size_t)count + 1))
        return false;
    for (uint32_t i = 0; i < count; i++)
        paths->points.items[paths->points.count++] = half_start(&tangle->graph, halves[i]);
    return true;
}

static bool take_loop(Tangle *tangle, const uint32_t *halves, uint32_t count, bool follows_flow)
{
    for (uint32_t i = 0; i < count; i++) {
        EdgeState *state = &tangle->states[halves[i] / 2];
        *state = (EdgeState){.flow = state->flow - along_half(halves[i], 1), .is_used = true};
    }
    const Poll poll = take_poll(tangle, halves, count);
    /* Such a loop is where one body fills a hole in another, unless the whole mesh has two sides. */
    if (poll.most_weight == 0 && !tangle->is_all_cancelled)
        return true;
    Paths *loops = &tangle->outline->loops;
    const Path path = {loops->points.count, .object = tangle->cuttings->object,
                       .is_doubtful = poll.most_weight == 0 || fabs(poll.lead) < clear_majority * poll.length};
    if (!add_starts(tangle, halves, count, loops))
        return false;
    if (!follows_flow && poll.lead < 0)
        rl_reverse_points(loops->points.items + path.first, count);
    return rl_end_loop(loops, path, NULL);
}

/* Walks until an edge comes up again, and backs out of dead ends. Keeping to the outside at each junction leaves an
 * inner wall over, and not a part of the outline. */
static bool take_loops_from(Tangle *tangle, uint32_t next, HalfTest *is_open)
{
    uint32_t *walk = tangle->walk, depth = 0;
    do {
        if (next == NO_HALF) {
            EdgeState *state = &tangle->states[walk[--depth] / 2];
            state->is_dead_end = true;
            state->place = 0;
        } else if (tangle->states[next / 2].place) {
            const uint32_t place = tangle->states[next / 2].place, first = place - (walk[place - 1] == next);
            if (!take_loop(tangle, walk + first, depth - first, is_open == is_open_downstream))
                return false;
            depth = first;
        } else {
            walk[depth++] = next;
            tangle->states[next / 2].place = depth;
        }
        next = depth ? turn_after(tangle, walk[depth - 1], is_open, tangle->is_inside_out) : NO_HALF;
    } while (depth);
    return true;
}

static bool take_loops(Tangle *tangle, HalfTest *is_open)
{
    for (uint32_t edge = 0; edge < tangle->graph.half_count / 2; edge++)
        tangle->states[edge].is_dead_end = false;
    for (uint32_t half = 0; half < tangle->graph.half_count; half++)
        while (is_open(tangle, half))
            if (!take_loops_from(tangle, half, is_open))
                return false;
    return true;
}

static uint32_t straightest_after(const Tangle *tangle, uint32_t half)
{
    const Graph *graph = &tangle->graph;
    uint32_t best = NO_HALF;
    double best_advance = -INFINITY;
    for (uint32_t next = graph->halves[half ^ 1].clockwise; next != (half ^ 1); next = graph->halves[next].clockwise) {
        const double advance = point_dot(half_step(graph, half), half_step(graph, next)) / half_length(graph, next);
        if (is_left_over(tangle, next) && !(advance <= best_advance)) {
            best = next;
            best_advance = advance;
        }
    }
    return best;
}

static bool starts_loose(const Graph *graph, uint32_t half)
{
    return graph->halves[half].clockwise == half;
}

static bool take_chain(Tangle *tangle, uint32_t first)
{
    uint32_t count = 0, last = first;
    for (uint32_t half = first; half != NO_HALF; half = straightest_after(tangle, half)) {
        tangle->states[half / 2].is_used = true;
        tangle->walk[count++] = last = half;
    }
    const Poll poll = take_poll(tangle, tangle->walk, count);
    const bool is_shared_wall =
        poll.most_weight == 0 && !starts_loose(&tangle->graph, first) && !starts_loose(&tangle->graph, last ^ 1);
    /* A triangle of no area leaves a chain that only rounding gives a length. */
    if (is_shared_wall || poll.length <= SECTION_GRAIN * tangle->cuttings->reach)
        return true;
    Paths *chains = &tangle->outline->chains;
    const Path path = {chains->points.count, .object = tangle->cuttings->object};
    tangle->walk[count++] = last ^ 1;
    if (!add_starts(tangle, tangle->walk, count, chains))
        return false;
    if (poll.lead < 0)
        rl_reverse_points(chains->points.items + path.first, count);
    return rl_end_chain(chains, path);
}

/* What is left has no loop, so the fewest chains that cover it start and end where an odd number of edges meet. */
static bool take_chains(Tangle *tangle)
{
    const Graph *graph = &tangle->graph;
    for (uint32_t node = 0; node < graph->nodes.count; node++) {
        uint32_t half = graph->last_halves[node], first = NO_HALF, count = 0;
        do {
            if (is_left_over(tangle, half)) {
                first = half;
                count++;
            }
            half = graph->halves[half].clockwise;
        } while (half != graph->last_halves[node]);
        if (count % 2 && !take_chain(tangle, first))
            return false;
    }
    return true;
}

bool rl_untangle_segments(const Cuttings *cuttings, Outline *outline)
{
    Tangle tangle = {cuttings, outline, .states = calloc(cuttings->count + 1, sizeof(EdgeState)),
                     .walk = calloc(cuttings->count + 1, sizeof(uint32_t))};
    bool has_room = rl_build_graph(cuttings->segments, cuttings->count, &tangle.graph) && tangle.states && tangle.walk;
    if (has_room) {
        set_flows(&tangle);
        has_room =
            take_loops(&tangle, is_open_downstream) && take_loops(&tangle, is_open_either_way) && take_chains(&tangle);
    }
    rl_free_graph(&tangle.graph);
    free(tangle.states);
    free(tangle.walk);
    return has_room;
}
