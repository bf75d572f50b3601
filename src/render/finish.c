#include "render/finish.h"

/* A lift below this share of a triangle's size is dropped: it would not show, and might be lost in rounding. */
static const double least_lift = 0x1p-12;

static void find_facet(const RaylaneScene *scene, const Approach *approach, int32_t primitive, Facet *facet)
{
    if (facet->object == approach->object && facet->primitive == primitive)
        return;
    const Object *object = &scene->world.objects[approach->object];
    const Shape *shape = object_shape(scene, object);
    facet->object = shape->flat ? approach->object : -1;
    facet->primitive = primitive;
    facet->has_gradients = false;
    if (!shape->find_tangents) {
        facet->tangents[0] = facet->tangents[1] = vec3(0, 0, 0);
        return;
    }
    const Placement *placement = shape->chart ? NULL : object->placement;
    const Vec3 normal = vec3_scale(approach->normal, approach->front ? 1 : -1);
    shape->find_tangents(&object->data, primitive,
                         placement ? vec3_unit(placement_normal_from_world(placement, normal)) : normal,
                         facet->tangents);
    for (int i = 0; placement && i < 2; i++)
        facet->tangents[i] = rl_transform_vector(&placement->world_from_object, facet->tangents[i]);
}

static void find_gradients(Vec3 normal, Facet *facet)
{
    if (facet->has_gradients)
        return;
    const Vec3 across_v = vec3_cross(facet->tangents[1], normal);
    const double area = vec3_dot(facet->tangents[0], across_v), scale = area != 0 ? 1 / area : 0;
    facet->gradients[0] = vec3_scale(across_v, scale);
    facet->gradients[1] = vec3_scale(vec3_cross(normal, facet->tangents[0]), scale);
    facet->has_gradients = true;
}

void rl_chart_facet(const RaylaneScene *scene, const Approach *approach, int32_t primitive, Facet *facet)
{
    find_facet(scene, approach, primitive, facet);
    find_gradients(approach->normal, facet);
}

/* A ray moved sideways slides along a slanted surface by more than that. */
static void spread_footprint(const Approach *approach, const Facet *facet, Chart *chart)
{
    const double stretch = -1 / vec3_dot(approach->direction, approach->normal);
    for (int i = 0; i < 2; i++) {
        const Vec3 slide = vec3_scale(approach->normal, vec3_dot(approach->direction, facet->gradients[i]) * stretch);
        chart->gradients[i] = vec3_scale(vec3_add(facet->gradients[i], slide), approach->footprint);
    }
}

static inline Vec3 vec3_from_floats(const float *values)
{
    return vec3(values[0], values[1], values[2]);
}

/* Files hold zero and NaN normals too. */
static inline Vec3 unit_or(Vec3 a, Vec3 fallback)
{
    const double squared = vec3_dot(a, a);
    return squared >= DBL_MIN && squared <= DBL_MAX ? vec3_scale(a, 1 / sqrt(squared)) : fallback;
}

static inline Vec3 blend_vectors(const Chart *chart, const Vec3 corners[3])
{
    return weigh_rows(corners[0].at, corners[1].at, corners[2].at,
                      vec3(1 - chart->at[0] - chart->at[1], chart->at[0], chart->at[1]));
}

/* Rays that graze a facet start from the surface that its normals suggest, so that facets cast no blocky shadows on
 * each other. Hanika, "Hacking the Shadow Terminator", 2021. `side` turns the normals toward the viewer. */
static int32_t find_lift(const Chart *chart, const Facet *facet, const Vec3 normals[3], double side, Vec3 geometric,
                         Finish *finish)
{
    const Vec3 corners[3] = {vec3(0, 0, 0), facet->tangents[0], facet->tangents[1]},
               point = blend_vectors(chart, corners);
    Vec3 lifts[3];
    for (int i = 0; i < 3; i++) {
        /* Only the turning of the normals counts, so a flat surface whose normals all lean one way stays flat. */
        const Vec3 turning = vec3_sub(vec3_scale(normals[i], side), vec3_from_quad(finish->smooth));
        lifts[i] = vec3_scale(normals[i], side * greater(vec3_dot(vec3_sub(corners[i], point), turning), 0));
    }
    const Vec3 lift = blend_vectors(chart, lifts);
    finish->lift = quad_from_vec3(lift);
    return vec3_dot(lift, geometric) > least_lift * greater(vec3_reach(corners[1]), vec3_reach(corners[2]))
               ? TRAIT_LIFTED
               : 0;
}

/* The tangent and bitangent: the mesh's own, or else the ways in which the bitmap runs. */
static Basis tangent_space(const Spot *spot, const Placement *placement, const Facet *facet, Vec3 normal)
{
    const float *given[3];
    Vec3 tangent;
    double hand;
    if (find_corners(spot, RAYLANE_ATTRIBUTE_TANGENT, given)) {
        const Quad blended = blend_corners(spot, quad_load(given[0]), quad_load(given[1]), quad_load(given[2]));
        tangent = rl_transform_vector(&placement->world_from_object, vec3_from_quad(blended));
        hand = given[0][3] * transform_determinant(&placement->world_from_object);
    } else {
        const Chart surface = {.gradients = {facet->gradients[0], facet->gradients[1]}};
        const Chart bitmap = rl_chart_for_map(spot, &spot->material->given.maps[RAYLANE_MAP_NORMAL], &surface);
        tangent = vec3_cross(bitmap.gradients[1], normal);
        hand = vec3_dot(tangent, bitmap.gradients[0]);
        tangent = vec3_scale(tangent, copysign(1, hand));
    }
    tangent = unit_or(vec3_sub(tangent, vec3_scale(normal, vec3_dot(tangent, normal))), vec3(0, 0, 0));
    return (Basis){tangent, vec3_scale(vec3_cross(normal, tangent), copysign(1, hand)), normal};
}

static Vec3 map_normal(const Spot *spot, const Placement *placement, const Facet *facet, Vec3 normal)
{
    const RaylaneMaterial *given = &spot->material->given;
    const Quad slope = 2 * rl_read_map(spot, &given->maps[RAYLANE_MAP_NORMAL]) - 1;
    const Basis space = tangent_space(spot, placement, facet, normal);
    return unit_or(
        basis_to_world(&space, slope[0] * given->normal_scale, slope[1] * given->normal_scale, greater(slope[2], 0.01)),
        normal);
}

static int32_t shape_normal(const RaylaneScene *scene, const Spot *spot, const Approach *approach, Facet *facet,
                            Finish *finish)
{
    const float *given[3];
    const bool is_smooth = find_corners(spot, RAYLANE_ATTRIBUTE_NORMAL, given);
    const bool is_mapped = spot->material->given.maps[RAYLANE_MAP_NORMAL].bitmap;
    if (!is_smooth && !is_mapped)
        return 0;
    const Object *object = &scene->world.objects[approach->object];
    const Vec3 outward = vec3_scale(approach->normal, approach->front ? 1 : -1);
    Vec3 normals[3];
    for (int i = 0; is_smooth && i < 3; i++) {
        const Vec3 own = vec3_from_floats(given[i]);
        normals[i] = unit_or(object->placement ? placement_normal_to_world(object->placement, own) : own, outward);
    }
    const Vec3 smooth = is_smooth ? unit_or(blend_vectors(&spot->chart, normals), outward) : outward;
    const double side = copysign(1, vec3_dot(smooth, approach->normal));
    finish->normal = finish->smooth = quad_from_vec3(vec3_scale(smooth, side));
    finish->lift = (Quad){0};
    find_facet(scene, approach, spot->primitive, facet);
    if (is_mapped) {
        find_gradients(approach->normal, facet);
        finish->normal = quad_from_vec3(vec3_scale(map_normal(spot, object_placement(object), facet, smooth), side));
    }
    return TRAIT_SHAPED | (is_smooth ? find_lift(&spot->chart, facet, normals, side, approach->normal, finish) : 0);
}

int32_t rl_find_finish(const RaylaneScene *scene, Spot *spot, const Approach *approach, Facet *facet, Finish *finish)
{
    if (approach->footprint > 0 && spot->material->traits & TRAIT_HAS_MAPS) {
        rl_chart_facet(scene, approach, spot->primitive, facet);
        spread_footprint(approach, facet, &spot->chart);
    }
    rl_paint(spot, finish);
    return shape_normal(scene, spot, approach, facet, finish);
}
