#include "measure/section/graph.h"

typedef struct Spoke {
    Point step;
    uint32_t half;
} Spoke;

static Point pair_of(uint32_t a, uint32_t b)
{
    return a < b ? (Point){a, b} : (Point){b, a};
}

static void add_segment(Graph *graph, const Segment *segment)
{
    const uint32_t from = point_set_add(&graph->nodes, segment->from), to = point_set_add(&graph->nodes, segment->to);
    const uint32_t index = point_set_add(&graph->pairs, pair_of(from, to));
    Edge *edge = &graph->edges[index];
    if (2 * index == graph->half_count) {
        *edge = (Edge){segment->source, 1};
        graph->halves[graph->half_count++] = (Half){from};
        graph->halves[graph->half_count++] = (Half){to};
    } else if (graph->halves[2 * index].origin == from) {
        edge->weight++;
    } else {
        edge->weight--;
        edge->is_two_sided |= edge->source == segment->source;
    }
}

static int compare_spokes(const void *left, const void *right)
{
    const Spoke *a = left, *b = right;
    const int sides = compare_points(b->step, (Point){0, 0}) - compare_points(a->step, (Point){0, 0});
    const int turn = sides ? sides : compare_numbers(0, point_cross(a->step, b->step));
    return turn ? turn : compare_numbers(a->half, b->half);
}

static void link_round_node(Graph *graph, uint32_t node, Spoke *spokes, uint32_t count)
{
    if (count > 2)
        qsort(spokes, count, sizeof *spokes, compare_spokes);
    const bool is_swapped = count == 2 && compare_spokes(spokes, spokes + 1) > 0;
    graph->last_halves[node] = spokes[is_swapped ? 0 : count - 1].half;
    for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
        graph->halves[spokes[before].half].anticlockwise = spokes[i].half;
        graph->halves[spokes[i].half].clockwise = spokes[before].half;
    }
}

static bool link_halves(Graph *graph)
{
    uint32_t *places = calloc(graph->nodes.count + 2, sizeof *places);
    Spoke *spokes = calloc(graph->half_count + 1, sizeof *spokes);
    const bool has_room = places && spokes;
    if (has_room) {
        for (uint32_t half = 0; half < graph->half_count; half++)
            places[graph->halves[half].origin + 2]++;
        for (uint32_t node = 0; node < graph->nodes.count; node++)
            places[node + 2] += places[node + 1];
        for (uint32_t half = 0; half < graph->half_count; half++)
            spokes[places[graph->halves[half].origin + 1]++] = (Spoke){half_step(graph, half), half};
        for (uint32_t node = 0; node < graph->nodes.count; node++)
            link_round_node(graph, node, spokes + places[node], places[node + 1] - places[node]);
    }
    free(places);
    free(spokes);
    return has_room;
}

bool rl_build_graph(const Segment *segments, size_t count, Graph *graph)
{
    *graph = (Graph){0};
    if (count > INT32_MAX / 2)
        return false;
    graph->edges = calloc(count + 1, sizeof(Edge));
    graph->halves = calloc(count + 1, 2 * sizeof(Half));
    graph->last_halves = calloc(count + 1, 2 * sizeof(uint32_t));
    if (!graph->edges || !graph->halves || !graph->last_halves || !point_set_create(&graph->nodes, 2 * count) ||
        !point_set_create(&graph->pairs, count))
        return false;
    for (size_t i = 0; i < count; i++)
        add_segment(graph, &segments[i]);
    return link_halves(graph);
}

void rl_free_graph(Graph *graph)
{
    point_set_free(&graph->nodes);
    point_set_free(&graph->pairs);
    free(graph->edges);
    free(graph->halves);
    free(graph->last_halves);
}

uint32_t rl_find_half(const Graph *graph, Point from, Point to)
{
    const uint32_t origin = point_set_find(&graph->nodes, from);
    const uint32_t half = 2 * point_set_find(&graph->pairs, pair_of(origin, point_set_find(&graph->nodes, to)));
    return half + (graph->halves[half].origin != origin);
}
