/* The mesh. Each primitive is one triangle. */
#include "shapes/mesh.h"

#include "base/error.h"
#include "shapes/triangle.h"
#include "simd/twofold.h"

static RaylaneStatus define(const void *description, const RaylaneWarnings *warnings, ShapeData *data,
                            RaylaneError *error)
{
    Mesh *mesh;
    RL_TRY(rl_mesh_copy(description, warnings, &mesh, error));
    data->block = mesh;
    return RAYLANE_OK;
}

static size_t block_size(const void *block)
{
    const Mesh *mesh = block;
    return mesh_bytes(mesh->vertex_count, mesh->triangle_count);
}

static void link_block(void *block, bool is_live)
{
    Mesh *mesh = block;
    mesh->triangles = is_live ? (const uint32_t(*)[3])(mesh->vertices + mesh->vertex_count) : NULL;
}

static Bounds bounds(const ShapeData *data, const RaylaneTransform *transform)
{
    return rl_mesh_bounds(data->block, transform);
}

static double area(const ShapeData *data, const RaylaneTransform *transform)
{
    return rl_mesh_area(data->block, transform);
}

static void fetch(const ShapeData *data, int32_t primitive, int step)
{
    const Mesh *mesh = data->block;
    __builtin_prefetch(mesh->triangles[primitive]);
    for (int corner = 0; step > 0 && corner < 3; corner++)
        __builtin_prefetch(&mesh->vertices[mesh->triangles[primitive][corner]].y);
}

SIMD_INLINE void gather_triangles(const Probe *probe, TrianglePack *triangles)
{
    const double *corners[3][PACK];
    for (int lane = 0; lane < PACK; lane++) {
        const Mesh *mesh = probe->data[lane]->block;
        for (int corner = 0; corner < 3; corner++)
            corners[corner][lane] = mesh->vertices[mesh->triangles[probe->primitive[lane]][corner]].at;
    }
    for (int corner = 0; corner < 3; corner++)
        triangles->corners[corner] = pack3_gather(corners[corner], 0);
}

static void cross(const Probe *probe, Crossing *crossing)
{
    TrianglePack triangles;
    gather_triangles(probe, &triangles);
    rl_triangle_cover(probe->rays, &triangles, probe->live, crossing);
    rl_triangle_distance(probe->rays, &triangles, crossing);
}

/* A triangle as a corner and two edges, scaled by a power of two so that no product leaves the range. */
typedef struct Span {
    Pack3 corner, first, second, normal;
    Doubles size, scale;
} Span;

SIMD_INLINE Span gather_spans(const Probe *probe)
{
    TrianglePack triangles;
    gather_triangles(probe, &triangles);
    const Pack3 corner = triangles.corners[0];
    Pack3 a = pack3_sub(triangles.corners[1], corner), b = pack3_sub(triangles.corners[2], corner);
    const Doubles size = doubles_max(pack3_reach(a), pack3_reach(b)), scale = doubles_normalizer(size);
    a = pack3_scale(a, scale);
    b = pack3_scale(b, scale);
    return (Span){corner, a, b, pack3_precise_cross(a, b), size, scale};
}

typedef struct Weights {
    Doubles u, v;
} Weights;

/* Of the point of the triangle's plane nearest to corner + offset. */
SIMD_INLINE Weights weigh(const Span *span, Pack3 offset)
{
    const Pack3 turned = pack3_cross(span->normal, pack3_scale(offset, span->scale));
    const Doubles norm = pack3_dot(span->normal, span->normal);
    return (Weights){pack3_dot(turned, span->second) / norm, -pack3_dot(turned, span->first) / norm};
}

SIMD_INLINE void describe_span(const Probe *probe, const Span *span, Doubles t, Surface *surface)
{
    surface->normal = span->normal;
    if (!surface->wants_uv)
        return;
    const Weights weights = weigh(span, point_from(probe->rays, t, span->corner));
    surface->u = doubles_clamp(weights.u, doubles(0), doubles(1));
    surface->v = doubles_clamp(weights.v, doubles(0), 1 - surface->u);
}

static void describe(const Probe *probe, const Crossing *crossing, Surface *surface)
{
    const Span span = gather_spans(probe);
    describe_span(probe, &span, crossing->t, surface);
}

/* A hit that float32 was sure of is so well conditioned that plain doubles have nine digits to spare. */
static void complete(const Probe *probe, Crossing *crossing, Surface *surface)
{
    const Span span = gather_spans(probe);
    const Doubles approach = pack3_dot(span.normal, probe->rays->direction);
    const Flags is_known = doubles_eq(crossing->t, crossing->t);
    crossing->t = doubles_select(is_known, crossing->t,
                                 pack3_dot(span.normal, pack3_sub(span.corner, probe->rays->origin)) / approach);
    crossing->front =
        (crossing->front & flags_bits(is_known)) | flags_bits(~is_known & doubles_lt(approach, doubles(0)));
    describe_span(probe, &span, crossing->t, surface);
}

/* The foothold keeps well clear of the edges, so that lifting it cannot carry it through a neighbour in a crease. */
static void find_foothold(const Probe *probe, Foothold *foothold)
{
    const Span span = gather_spans(probe);
    foothold->size = span.size;
    foothold->normal = pack3_unit(span.normal);
    const Doubles height = pack3_reach(span.normal) / (span.size * span.scale * span.scale);
    const Doubles least = doubles_min(256 * foothold_lift(foothold) / height, doubles(0.25));
    const Weights raw = weigh(&span, pack3_sub(probe->rays->origin, span.corner));
    const Doubles u = doubles_max(raw.u, least), v = doubles_max(raw.v, least);
    const Doubles total = u + v + doubles_max(1 - raw.u - raw.v, least);
    const Pack3 offset = pack3_along(pack3_scale(span.first, u), span.second, v);
    foothold->point = pack3_along(span.corner, offset, 1 / (total * span.scale));
}

static size_t count_primitives(const ShapeData *data)
{
    return ((const Mesh *)data->block)->triangle_count;
}

static inline void find_edges(const Mesh *mesh, int32_t primitive, Vec3 edges[2])
{
    for (int i = 0; i < 2; i++)
        edges[i] = vec3_sub(mesh_corner(mesh, primitive, i + 1), mesh_corner(mesh, primitive, 0));
}

static Extent measure_primitive(const ShapeData *data, int32_t primitive, const RaylaneTransform *transform)
{
    Vec3 edges[2];
    find_edges(data->block, primitive, edges);
    Extent extent = {bounds_empty(), transform_area(transform, edges[0], edges[1]) / 2};
    for (int corner = 0; corner < 3; corner++)
        extent.bounds =
            bounds_with(extent.bounds, rl_transform_point(transform, mesh_corner(data->block, primitive, corner)));
    return extent;
}

static void find_tangents(const ShapeData *data, int32_t primitive, Vec3 normal, Vec3 tangents[2])
{
    (void)normal;
    find_edges(data->block, primitive, tangents);
}

static void pick_glint(const Probe *probe, Glint *glint)
{
    TrianglePack triangles;
    gather_triangles(probe, &triangles);
    pick_on_triangle(&triangles, glint->x, glint->y, glint);
    const Pack3 normal = triangle_normal(&triangles);
    glint->normal = pack3_scale(normal, 1 / pack3_length(normal));
}

static void weigh_glint(const Probe *probe, Glint *glint)
{
    TrianglePack triangles;
    gather_triangles(probe, &triangles);
    glint->density = 2 / pack3_length(triangle_normal(&triangles));
}

static void find_form(const ShapeData *data, Form *form)
{
    const Mesh *mesh = data->block;
    *form = (Form){FORM_FACETS, .vertices = mesh->vertices, .triangles = mesh->triangles,
                   .vertex_count = mesh->vertex_count, .triangle_count = mesh->triangle_count};
}

const Shape SIMD_NAME(rl_mesh) = {
    .name = "mesh",
    .flat = true,
    .has_block = true,
    .define = define,
    .block_size = block_size,
    .link_block = link_block,
    .find_form = find_form,
    .bounds = bounds,
    .area = area,
    .fetch = fetch,
    .cross = cross,
    .describe = describe,
    .complete = complete,
    .find_foothold = find_foothold,
    .count_primitives = count_primitives,
    .measure_primitive = measure_primitive,
    .find_tangents = find_tangents,
    .pick_glint = pick_glint,
    .weigh_glint = weigh_glint,
};
