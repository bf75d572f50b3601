/* Segments welded by position into a graph. Edge e has the halves 2e, which runs as its first segment did, and 2e + 1.
 */
#pragma once

#include "measure/section/point_set.h"

typedef struct Half {
    uint32_t origin;
    uint32_t anticlockwise, clockwise; /* its neighbours among the halves that leave that node */
} Half;

typedef struct Edge {
    uint64_t source;   /* of its first segment */
    int32_t weight;    /* how many segments run its way, less those that run the other */
    bool is_two_sided; /* one runs the other way and has the same source */
} Edge;

typedef struct Graph {
    PointSet nodes;
    PointSet pairs; /* an edge's two nodes, as a point */
    Edge *edges;
    Half *halves;
    uint32_t half_count;
    /* For each node, the last half that leaves it, going anticlockwise from just past straight down. */
    uint32_t *last_halves;
} Graph;

/* No segment may have zero length. Free the graph even if this fails. */
bool rl_build_graph(const Segment *segments, size_t count, Graph *graph);
void rl_free_graph(Graph *graph);

/* The half that runs along one of those segments. */
uint32_t rl_find_half(const Graph *graph, Point from, Point to);

static inline uint32_t half_head(const Graph *graph, uint32_t half)
{
    return graph->halves[half ^ 1].origin;
}

static inline Point half_start(const Graph *graph, uint32_t half)
{
    return graph->nodes.points[graph->halves[half].origin];
}

static inline Point half_step(const Graph *graph, uint32_t half)
{
    return point_sub(half_start(graph, half ^ 1), half_start(graph, half));
}

static inline double half_length(const Graph *graph, uint32_t half)
{
    return point_distance(half_start(graph, half ^ 1), half_start(graph, half));
}

/* Takes a number that goes with an edge's direction to the half's, or back. */
static inline int32_t along_half(uint32_t half, int32_t value)
{
    return half & 1 ? -value : value;
}

static inline int32_t half_weight(const Graph *graph, uint32_t half)
{
    return along_half(half, graph->edges[half / 2].weight);
}
