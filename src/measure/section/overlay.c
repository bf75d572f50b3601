/* Loops that meet at points. They part the plane into faces, each with a winding, and the boundary runs between the
 * faces where that is zero and those where it is not. */
#include "measure/section/graph.h"
#include "measure/section/unite.h"

typedef struct Face {
    uint32_t half; /* one that has it on the left */
    int32_t winding;
    bool is_wound;
    int32_t boundary; /* of a region's root: the new loop round it, or -1 */
} Face;

typedef struct Node {
    uint32_t place; /* in the walk, plus one */
    uint32_t exits; /* halves of the boundary that leave it */
} Node;

typedef struct Flanks {
    uint32_t inner, outer; /* faces of a new loop */
} Flanks;

typedef struct Overlay {
    const Paths *loops;
    Graph graph;
    uint32_t *face_of; /* on the left of each half */
    Face *faces;       /* the first is all round the loops, and has no half */
    uint32_t face_count;
    uint32_t *regions; /* disjoint sets of the faces that no new loop parts */
    Node *nodes;
    uint32_t *walk;
    bool *is_traced, *pinned;
    Paths united;
    LIST(Flanks) flanks;
} Overlay;

static uint32_t root_of(uint32_t *parents, uint32_t item)
{
    while (parents[item] != item)
        item = parents[item] = parents[parents[item]];
    return item;
}

static void merge_sets(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = root_of(parents, a);
    b = root_of(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

static uint32_t next_round_face(const Graph *graph, uint32_t half)
{
    return graph->halves[half ^ 1].clockwise;
}

static void find_faces(Overlay *overlay)
{
    const Graph *graph = &overlay->graph;
    overlay->faces[overlay->face_count++] = (Face){.boundary = -1};
    for (uint32_t first = 0; first < graph->half_count; first++) {
        if (overlay->face_of[first])
            continue;
        const uint32_t face = overlay->face_count++;
        overlay->faces[face] = (Face){first, .boundary = -1};
        overlay->regions[face] = face;
        for (uint32_t half = first; !overlay->face_of[half]; half = next_round_face(graph, half))
            overlay->face_of[half] = face;
    }
}

/* Passes the winding on from one face to all those of its part of the graph. */
static void spread_winding(Overlay *overlay, uint32_t start, int32_t winding)
{
    const Graph *graph = &overlay->graph;
    overlay->faces[start].winding = winding;
    overlay->faces[start].is_wound = true;
    overlay->walk[0] = start;
    for (uint32_t waiting = 1; waiting;) {
        const Face *face = &overlay->faces[overlay->walk[--waiting]];
        uint32_t half = face->half;
        do {
            Face *beyond = &overlay->faces[overlay->face_of[half ^ 1]];
            if (!beyond->is_wound) {
                beyond->winding = face->winding - half_weight(graph, half);
                beyond->is_wound = true;
                overlay->walk[waiting++] = overlay->face_of[half ^ 1];
            }
            half = next_round_face(graph, half);
        } while (half != face->half);
    }
}

/* Lists the leftmost node of each connected part of the graph, and returns their number. */
static size_t find_parts(const Graph *graph, uint32_t *parents, Leftmost *parts)
{
    for (uint32_t node = 0; node < graph->nodes.count; node++)
        parents[node] = node;
    for (uint32_t half = 0; half < graph->half_count; half += 2)
        merge_sets(parents, graph->halves[half].origin, half_head(graph, half));
    /* A root is the lowest node of its set, so it comes first. */
    for (uint32_t node = 0; node < graph->nodes.count; node++) {
        const uint32_t root = root_of(parents, node);
        if (root == node || compare_points(graph->nodes.points[node], parts[root].point) < 0)
            parts[root] = (Leftmost){graph->nodes.points[node], node};
    }
    size_t count = 0;
    for (uint32_t node = 0; node < graph->nodes.count; node++)
        if (parents[node] == node)
            parts[count++] = parts[node];
    rl_sort_leftmost(parts, count);
    return count;
}

static bool wind_faces(Overlay *overlay, const RunTree *tree)
{
    const Graph *graph = &overlay->graph;
    Leftmost *parts = calloc(graph->nodes.count, sizeof *parts);
    if (!parts)
        return false;
    const size_t count = find_parts(graph, overlay->walk, parts);
    for (size_t i = 0; i < count; i++) {
        const Neighbour neighbour = rl_find_neighbour(tree, parts[i].point);
        const Point *ends = tree->points + neighbour.segment;
        const uint32_t around =
            neighbour.is_found ? overlay->face_of[rl_find_half(graph, ends[0], ends[1]) ^ !neighbour.faces_point] : 0;
        const uint32_t outer = overlay->face_of[graph->last_halves[parts[i].id]];
        merge_sets(overlay->regions, outer, around);
        spread_winding(overlay, outer, overlay->faces[around].winding);
    }
    free(parts);
    return true;
}

static bool has_solid_on_left(const Overlay *overlay, uint32_t half)
{
    return overlay->faces[overlay->face_of[half]].winding != 0;
}

static bool is_boundary(const Overlay *overlay, uint32_t half)
{
    return has_solid_on_left(overlay, half) && !has_solid_on_left(overlay, half ^ 1);
}

/* Each edge brings its share of the bulge of the loop that it came from. */
static Path inherit(const Overlay *overlay, const uint32_t *halves, uint32_t count)
{
    Path path = {overlay->united.points.count, .object = INT32_MAX};
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Path *source = &overlay->loops->paths.items[overlay->graph.edges[halves[i] / 2].source];
        const double length = half_length(&overlay->graph, halves[i]);
        path.object = source->object < path.object ? source->object : path.object;
        path.bulge.area += length * source->bulge.area;
        path.bulge.length += length * source->bulge.length;
        total += length;
    }
    if (total > 0)
        path.bulge = (Bulge){path.bulge.area / total, path.bulge.length / total};
    return path;
}

static bool add_loop(Overlay *overlay, const uint32_t *halves, uint32_t count)
{
    Paths *united = &overlay->united;
    const Path path = inherit(overlay, halves, count);
    const uint32_t left = overlay->face_of[halves[0]], right = overlay->face_of[halves[0] ^ 1];
    if (!list_reserve(&united->points, count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        Node *node = &overlay->nodes[overlay->graph.halves[halves[i]].origin];
        node->place = 0;
        overlay->pinned[i] = node->exits > 1;
        united->points.items[united->points.count++] = half_start(&overlay->graph, halves[i]);
        /* A void that solids ring by touching is within no loop of its own. */
        merge_sets(overlay->regions, right, overlay->face_of[halves[i] ^ 1]);
    }
    if (!rl_end_loop(united, path, overlay->pinned))
        return false;
    if (united->paths.count == overlay->flanks.count)
        return true;
    const bool is_outline = united->paths.items[united->paths.count - 1].area > 0;
    return list_push(&overlay->flanks, is_outline ? (Flanks){left, right} : (Flanks){right, left});
}

/* Turning left at each junction keeps solids that touch apart, and a loop is cut off wherever a node comes up again. */
static bool trace_from(Overlay *overlay, uint32_t half)
{
    const Graph *graph = &overlay->graph;
    for (uint32_t depth = 0; !overlay->is_traced[half];) {
        overlay->is_traced[half] = true;
        overlay->walk[depth++] = half;
        overlay->nodes[graph->halves[half].origin].place = depth;
        const uint32_t place = overlay->nodes[half_head(graph, half)].place;
        if (place && !add_loop(overlay, overlay->walk + place - 1, depth - place + 1))
            return false;
        depth = place ? place - 1 : depth;
        for (half = next_round_face(graph, half); !is_boundary(overlay, half);)
            half = graph->halves[half].clockwise;
    }
    return true;
}

static bool trace_boundary(Overlay *overlay)
{
    const Graph *graph = &overlay->graph;
    for (uint32_t half = 0; half < graph->half_count; half++) {
        overlay->nodes[graph->halves[half].origin].exits += is_boundary(overlay, half);
        if (has_solid_on_left(overlay, half) == has_solid_on_left(overlay, half ^ 1))
            merge_sets(overlay->regions, overlay->face_of[half], overlay->face_of[half ^ 1]);
    }
    for (uint32_t half = 0; half < graph->half_count; half++)
        if (is_boundary(overlay, half) && !trace_from(overlay, half))
            return false;
    return true;
}

static void set_parents(Overlay *overlay)
{
    const Flanks *flanks = overlay->flanks.items;
    for (size_t i = 0; i < overlay->flanks.count; i++)
        overlay->faces[root_of(overlay->regions, flanks[i].inner)].boundary = (int32_t)i;
    for (size_t i = 0; i < overlay->flanks.count; i++)
        overlay->united.paths.items[i].parent = overlay->faces[root_of(overlay->regions, flanks[i].outer)].boundary;
}

static bool build_graph(const Paths *loops, Graph *graph)
{
    Segment *segments = malloc(loops->points.count * sizeof *segments);
    size_t count = 0;
    for (size_t i = 0; segments && i < loops->paths.count; i++) {
        const Point *points = loops->points.items + loops->paths.items[i].first;
        for (size_t at = 1; at < loops->paths.items[i].count; at++)
            segments[count++] = (Segment){points[at - 1], points[at], i};
    }
    const bool has_room = segments && rl_build_graph(segments, count, graph);
    free(segments);
    return has_room;
}

static bool make_room(Overlay *overlay)
{
    const size_t room = (size_t)overlay->graph.half_count + 1;
    overlay->face_of = calloc(room, sizeof *overlay->face_of);
    overlay->faces = calloc(room, sizeof *overlay->faces);
    overlay->regions = calloc(room, sizeof *overlay->regions);
    overlay->nodes = calloc(room, sizeof *overlay->nodes);
    overlay->walk = calloc(room, sizeof *overlay->walk);
    overlay->is_traced = calloc(room, sizeof *overlay->is_traced);
    overlay->pinned = calloc(room, sizeof *overlay->pinned);
    return overlay->face_of && overlay->faces && overlay->regions && overlay->nodes && overlay->walk &&
           overlay->is_traced && overlay->pinned;
}

bool rl_overlay_loops(Paths *loops, const RunTree *tree)
{
    Overlay overlay = {loops};
    bool has_room = build_graph(loops, &overlay.graph) && make_room(&overlay);
    if (has_room) {
        find_faces(&overlay);
        has_room = wind_faces(&overlay, tree) && trace_boundary(&overlay);
    }
    if (has_room)
        set_parents(&overlay);
    rl_free_paths(loops);
    *loops = overlay.united;
    rl_free_graph(&overlay.graph);
    free(overlay.face_of);
    free(overlay.faces);
    free(overlay.regions);
    free(overlay.nodes);
    free(overlay.walk);
    free(overlay.is_traced);
    free(overlay.pinned);
    free(overlay.flanks.items);
    return has_room;
}
