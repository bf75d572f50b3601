/* The convex polygon. It is tested as a fan of exact triangles, so nothing leaks between polygons that share an edge.
 */
#include "shapes/plane.h"
#include "shapes/triangle.h"

#include <stdlib.h>

enum { MAX_VERTICES = 65536 };

/* How far from flat or convex a polygon may be, over its size: room for coordinates typed to six digits. */
#define TOLERANCE 0x1p-18

typedef struct Polygon {
    size_t count;
    double size;
    double area;
    Vec3 normal;         /* unit */
    Vec3 corner;         /* of the rectangle around it */
    Vec3 u_axis, v_axis; /* that rectangle's sides, over their squared lengths */
    Vec3 vertices[];
} Polygon;

static Vec3 spoke_to(const Polygon *polygon, size_t vertex)
{
    return vec3_scale(vec3_sub(polygon->vertices[vertex], polygon->vertices[0]), 1 / polygon->size);
}

/* A vertex that repeats the one before it, as the last of a closed ring does, is dropped. */
static RaylaneStatus copy_vertices(const RaylanePolygon *source, Polygon *polygon, RaylaneError *error)
{
    for (size_t i = 0; i < source->vertex_count; i++) {
        const Vec3 vertex = vec3_load(source->vertices + 3 * i);
        if (!vec3_is_finite(vertex))
            return rl_bad_input(error, "the vertices of a polygon must be finite");
        if (vec3_reach(vec3_sub(vertex, vec3_load(source->vertices + 3 * ((i + 1) % source->vertex_count)))) == 0)
            continue;
        polygon->vertices[polygon->count++] = vertex;
        polygon->size = greater(polygon->size, vec3_reach(vec3_sub(vertex, polygon->vertices[0])));
    }
    return RAYLANE_OK;
}

/* The normal is that of the fan's largest triangle, which a polygon that crosses itself has too. */
static RaylaneStatus find_normal(Polygon *polygon, double tolerance, RaylaneError *error)
{
    Vec3 largest = vec3(0, 0, 0), total = largest;
    for (size_t i = 2; i < polygon->count; i++) {
        const Vec3 normal = vec3_cross(spoke_to(polygon, i - 1), spoke_to(polygon, i));
        total = vec3_add(total, normal);
        largest = vec3_reach(normal) > vec3_reach(largest) ? normal : largest;
    }
    if (!(vec3_reach(largest) > 4 * DBL_EPSILON))
        return rl_bad_input(error, "the polygon has no area: its vertices lie on one line");
    polygon->normal = vec3_unit(vec3_length(total) > 0.5 * vec3_length(largest) ? total : largest);
    for (size_t i = 1; i < polygon->count; i++)
        if (fabs(vec3_dot(polygon->normal, spoke_to(polygon, i))) > tolerance)
            return rl_bad_input(error, "the vertices of a polygon must be coplanar; use a mesh for a bent surface");
    return RAYLANE_OK;
}

/* Convex means that it turns one way at every vertex and goes round once. */
static RaylaneStatus check_convex(const Polygon *polygon, double tolerance, RaylaneError *error)
{
    double turning = 0;
    for (size_t i = 0; i < polygon->count; i++) {
        const Vec3 here = spoke_to(polygon, i);
        const Vec3 in = vec3_sub(here, spoke_to(polygon, (i + polygon->count - 1) % polygon->count));
        const Vec3 out = vec3_sub(spoke_to(polygon, (i + 1) % polygon->count), here);
        const double turn = vec3_dot(polygon->normal, vec3_cross(in, out));
        if (turn < -tolerance * vec3_length(vec3_add(in, out))) {
            const Vec3 at = polygon->vertices[i];
            return rl_bad_input(
                error, "a polygon must be convex, but this one turns the other way at (%g, %g, %g); use a mesh", at.x,
                at.y, at.z);
        }
        turning += atan2(turn, vec3_dot(in, out));
    }
    if (fabs(turning - 2 * PI) > 1)
        return rl_bad_input(error, "a polygon must be convex, but this one crosses itself; list its vertices in order");
    return RAYLANE_OK;
}

static void find_rectangle(Polygon *polygon)
{
    const Vec3 u = vec3_unit(spoke_to(polygon, 1)), v = vec3_cross(polygon->normal, u);
    Bounds extent = bounds_empty();
    for (size_t i = 0; i < polygon->count; i++) {
        const Vec3 spoke = vec3_sub(polygon->vertices[i], polygon->vertices[0]);
        extent = bounds_with(extent, vec3(vec3_dot(spoke, u), vec3_dot(spoke, v), 0));
    }
    polygon->corner =
        vec3_add(polygon->vertices[0], vec3_add(vec3_scale(u, extent.min.x), vec3_scale(v, extent.min.y)));
    polygon->u_axis = vec3_scale(u, 1 / (extent.max.x - extent.min.x));
    polygon->v_axis = vec3_scale(v, 1 / (extent.max.y - extent.min.y));
}

static RaylaneStatus shape_polygon(const RaylanePolygon *source, Polygon *polygon, RaylaneError *error)
{
    RL_TRY(copy_vertices(source, polygon, error));
    const double tolerance = TOLERANCE + 8 * DBL_EPSILON * vec3_reach(vec3_load(source->vertices)) / polygon->size;
    RL_TRY(find_normal(polygon, tolerance, error));
    RL_TRY(check_convex(polygon, tolerance, error));
    find_rectangle(polygon);
    return RAYLANE_OK;
}

static double area(const ShapeData *data, const RaylaneTransform *transform)
{
    const Polygon *polygon = data->block;
    const Vec3 *vertices = polygon->vertices;
    double twice = 0;
    for (size_t i = 2; i < polygon->count; i++)
        twice += transform_area(transform, vec3_sub(vertices[i - 1], vertices[0]), vec3_sub(vertices[i], vertices[0]));
    return twice / 2;
}

static RaylaneStatus define(const void *description, const RaylaneWarnings *warnings, ShapeData *data,
                            RaylaneError *error)
{
    (void)warnings;
    const RaylanePolygon *source = description;
    if (!source->vertices || source->vertex_count < 3 || source->vertex_count > MAX_VERTICES)
        return rl_bad_input(error, "a polygon needs from 3 to %d vertices, not %zu", MAX_VERTICES,
                            source->vertices ? source->vertex_count : 0);
    Polygon *polygon = calloc(1, sizeof *polygon + source->vertex_count * sizeof(Vec3));
    if (!polygon)
        return rl_no_memory(error);
    const RaylaneStatus status = shape_polygon(source, polygon, error);
    if (status != RAYLANE_OK) {
        free(polygon);
        return status;
    }
    data->block = polygon;
    polygon->area = area(data, &rl_identity);
    return RAYLANE_OK;
}

static size_t block_size(const void *block)
{
    return sizeof(Polygon) + ((const Polygon *)block)->count * sizeof(Vec3);
}

static Bounds bounds(const ShapeData *data, const RaylaneTransform *transform)
{
    const Polygon *polygon = data->block;
    Bounds all = bounds_empty();
    for (size_t i = 0; i < polygon->count; i++)
        all = bounds_with(all, rl_transform_point(transform, polygon->vertices[i]));
    return all;
}

/* The vector that lies `offset` bytes into each lane's polygon. */
SIMD_INLINE Pack3 gather_field(const Probe *probe, size_t offset)
{
    const double *rows[PACK];
    for (int lane = 0; lane < PACK; lane++)
        rows[lane] = probe->data[lane]->block;
    return pack3_gather(rows, offset / sizeof(double));
}

SIMD_INLINE Doubles gather_number(const Probe *probe, size_t offset)
{
    return gather_field(probe, offset).x;
}

SIMD_INLINE void chart_point(const Probe *probe, Pack3 from_corner, Doubles *u, Doubles *v)
{
    *u = pack3_dot(from_corner, gather_field(probe, offsetof(Polygon, u_axis)));
    *v = pack3_dot(from_corner, gather_field(probe, offsetof(Polygon, v_axis)));
}

/* Loads the fan's triangle that ends at vertex `last` into the lanes that have one, and returns those lanes. */
SIMD_INLINE unsigned gather_fan(const Probe *probe, size_t last, TrianglePack *triangles)
{
    const double *rows[PACK];
    unsigned lanes = 0;
    for (int lane = 0; lane < PACK; lane++) {
        const Polygon *polygon = probe->data[lane]->block;
        rows[lane] = (const double *)&polygon->vertices[last < polygon->count ? last - 1 : 1];
        lanes |= (unsigned)(last < polygon->count) << lane;
    }
    triangles->corners[1] = pack3_gather(rows, 0);
    triangles->corners[2] = pack3_gather(rows, 3);
    return lanes;
}

static void cross(const Probe *probe, Crossing *crossing)
{
    const Pack3 first = gather_field(probe, offsetof(Polygon, vertices));
    TrianglePack tried = {{first}}, met = {{first, first, first}};
    *crossing = (Crossing){0};
    for (size_t last = 2;; last++) {
        const unsigned live = gather_fan(probe, last, &tried) & probe->live & ~crossing->hit;
        if (!live)
            break;
        Crossing cover;
        rl_triangle_cover(probe->rays, &tried, live, &cover);
        for (int corner = 1; corner < 3; corner++)
            met.corners[corner] = pack3_select(flags_from_bits(cover.hit), tried.corners[corner], met.corners[corner]);
        crossing->hit |= cover.hit;
        crossing->front |= cover.hit & cover.front;
    }
    if (crossing->hit)
        rl_triangle_distance(probe->rays, &met, crossing);
}

static void describe(const Probe *probe, const Crossing *crossing, Surface *surface)
{
    surface->normal = gather_field(probe, offsetof(Polygon, normal));
    if (surface->wants_uv)
        chart_point(probe, point_from(probe->rays, crossing->t, gather_field(probe, offsetof(Polygon, corner))),
                    &surface->u, &surface->v);
}

static void find_foothold(const Probe *probe, Foothold *foothold)
{
    stand_on_plane(probe->rays, gather_field(probe, offsetof(Polygon, vertices)),
                   gather_field(probe, offsetof(Polygon, normal)), doubles(0), foothold);
    foothold->size = gather_number(probe, offsetof(Polygon, size));
}

static void find_tangents(const ShapeData *data, int32_t primitive, Vec3 normal, Vec3 tangents[2])
{
    (void)primitive, (void)normal;
    const Polygon *polygon = data->block;
    tangents[0] = vec3_scale(polygon->u_axis, 1 / vec3_dot(polygon->u_axis, polygon->u_axis));
    tangents[1] = vec3_scale(polygon->v_axis, 1 / vec3_dot(polygon->v_axis, polygon->v_axis));
}

static void pick_glint(const Probe *probe, Glint *glint)
{
    const Pack3 first = gather_field(probe, offsetof(Polygon, vertices));
    glint->normal = gather_field(probe, offsetof(Polygon, normal));
    TrianglePack tried = {{first}}, picked = {{first, first, first}};
    Doubles left = 2 * glint->x * gather_number(probe, offsetof(Polygon, area)), within = doubles(0), size = doubles(1);
    for (size_t last = 2;; last++) {
        const unsigned lanes = gather_fan(probe, last, &tried);
        if (!lanes)
            break;
        const Doubles twice_area = doubles_abs(pack3_dot(glint->normal, triangle_normal(&tried)));
        const Flags is_reached =
            flags_from_bits(lanes) & doubles_le(doubles(0), left) & doubles_lt(doubles(0), twice_area);
        for (int corner = 1; corner < 3; corner++)
            picked.corners[corner] = pack3_select(is_reached, tried.corners[corner], picked.corners[corner]);
        within = doubles_select(is_reached, left, within);
        size = doubles_select(is_reached, twice_area, size);
        left -= twice_area;
    }
    pick_on_triangle(&picked, doubles_min(within / size, doubles(1)), glint->y, glint);
    if (glint->wants_uv)
        chart_point(probe, pack3_sub(glint->position, gather_field(probe, offsetof(Polygon, corner))), &glint->u,
                    &glint->v);
}

static void weigh_glint(const Probe *probe, Glint *glint)
{
    glint->density = 1 / gather_number(probe, offsetof(Polygon, area));
}

static void find_form(const ShapeData *data, Form *form)
{
    const Polygon *polygon = data->block;
    *form = (Form){FORM_FACETS, .is_sheet = true, .vertices = polygon->vertices, .vertex_count = polygon->count,
                   .triangle_count = polygon->count - 2};
}

const Shape SIMD_NAME(rl_polygon) = {
    .name = "polygon",
    .flat = true,
    .has_block = true,
    .define = define,
    .block_size = block_size,
    .find_form = find_form,
    .bounds = bounds,
    .area = area,
    .cross = cross,
    .describe = describe,
    .find_foothold = find_foothold,
    .find_tangents = find_tangents,
    .pick_glint = pick_glint,
    .weigh_glint = weigh_glint,
};
