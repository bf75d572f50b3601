/* The built-in scene. */
#include "base/error.h"
#include "base/transform.h"
#include "io/document.h"

#include <stdlib.h>

static const RaylaneMaterial tiles = {
    .color = {RAYLANE_TEXTURE_CHECKER, {{0.78, 0.71, 0.6}, {0.33, 0.33, 0.33}}, .frequency = 0.8}};
static const RaylaneMaterial chrome = {RAYLANE_MATERIAL_MIRROR, .color.colors = {{0.9, 0.91, 0.93}}};
static const RaylaneMaterial coral = {.color.colors = {{0.8, 0.13, 0.06}}};
static const RaylaneMaterial teal = {.color.colors = {{0.02, 0.3, 0.38}}};
static const RaylaneMaterial saffron = {.color.colors = {{0.9, 0.5, 0.05}}};
static const RaylaneMaterial chalk = {.color.colors = {{0.8, 0.78, 0.74}}};

/* Gives the material to the object added last. */
static RaylaneStatus paint(RaylaneDocument *document, const RaylaneMaterial *material, RaylaneError *error)
{
    uint32_t id;
    RL_TRY(raylane_add_material(document->look, material, &id, error));
    return raylane_set_material(document->look, raylane_object_count(document->scene) - 1, id, error);
}

/* Turns about y, then moves. */
static RaylaneTransform placed(double degrees, Vec3 at)
{
    const double cosine = cos(degrees * PI / 180), sine = sin(degrees * PI / 180);
    return (RaylaneTransform){{{cosine, 0, sine, at.x}, {0, 1, 0, at.y}, {-sine, 0, cosine, at.z}}};
}

enum { KNOT_RINGS = 360, KNOT_SIDES = 64, KNOT_VERTICES = KNOT_RINGS * KNOT_SIDES };

typedef struct Knot {
    Vec3 vertices[KNOT_VERTICES];
    uint32_t quads[KNOT_VERTICES][6];
} Knot;

/* A trefoil that stands on two of its lobes. */
static Vec3 knot_center(int ring)
{
    const double angle = 2 * PI * ring / KNOT_RINGS;
    return vec3_scale(vec3(sin(angle) + 2 * sin(2 * angle), 2 * cos(2 * angle) - cos(angle), 1.1 * sin(3 * angle)),
                      0.33);
}

static uint32_t knot_vertex(int ring, int side)
{
    return (uint32_t)(ring % KNOT_RINGS * KNOT_SIDES + side % KNOT_SIDES);
}

/* Returns the height of its lowest point. */
static double shape_knot(Knot *knot)
{
    const double thickness = 0.23;
    double lowest = INFINITY;
    for (int ring = 0; ring < KNOT_RINGS; ring++) {
        const Vec3 along = vec3_unit(vec3_sub(knot_center(ring + 1), knot_center(ring - 1)));
        const Vec3 outward = vec3_unit(vec3_cross(along, vec3(0, 0, 1))), across = vec3_cross(along, outward);
        for (int side = 0; side < KNOT_SIDES; side++) {
            const double angle = 2 * PI * side / KNOT_SIDES;
            const Vec3 spoke = vec3_add(vec3_scale(outward, cos(angle)), vec3_scale(across, sin(angle)));
            const uint32_t here = knot_vertex(ring, side), opposite = knot_vertex(ring + 1, side + 1);
            const uint32_t quad[6] = {here,     knot_vertex(ring, side + 1), opposite, here,
                                      opposite, knot_vertex(ring + 1, side)};
            for (int corner = 0; corner < 6; corner++)
                knot->quads[here][corner] = quad[corner];
            knot->vertices[here] = vec3_add(knot_center(ring), vec3_scale(spoke, thickness));
            lowest = lesser(knot->vertices[here].y, lowest);
        }
    }
    return lowest;
}

static RaylaneStatus add_knot(RaylaneDocument *document, RaylaneError *error)
{
    Knot *knot = malloc(sizeof *knot);
    if (!knot)
        return rl_no_memory(error);
    const RaylaneTransform place = placed(18, vec3(-2.2, -shape_knot(knot), 0.3));
    for (int i = 0; i < KNOT_VERTICES; i++)
        knot->vertices[i] = rl_transform_point(&place, knot->vertices[i]);
    const RaylaneMesh mesh = {{knot->vertices}, KNOT_VERTICES, RAYLANE_FLOAT64, knot->quads[0], 2 * KNOT_VERTICES};
    const RaylaneStatus status = raylane_add_mesh(document->scene, &mesh, NULL, error);
    free(knot);
    return status == RAYLANE_OK ? paint(document, &coral, error) : status;
}

static RaylaneStatus add_objects(RaylaneDocument *document, RaylaneError *error)
{
    static const struct {
        RaylaneSphere sphere;
        const RaylaneMaterial *material;
    } balls[] = {
        {{{0.35, 1.15, -0.4}, 1.15}, &chrome},
        {{{2.55, 1.42, 0.3}, 0.42}, &chalk},
        {{{-0.15, 0.22, 3}, 0.22}, &teal},
        {{{1.6, 0.15, 2.3}, 0.15}, &coral},
    };
    RaylaneScene *scene = document->scene;
    RL_TRY(raylane_add_plane(scene, &(RaylanePlane){.normal = {0, 1, 0}}, NULL, error));
    RL_TRY(paint(document, &tiles, error));
    for (size_t i = 0; i < sizeof balls / sizeof *balls; i++) {
        RL_TRY(raylane_add_sphere(scene, &balls[i].sphere, NULL, error));
        RL_TRY(paint(document, balls[i].material, error));
    }
    const RaylaneTransform box_place = placed(32, vec3(2.55, 0, 0.3));
    RL_TRY(raylane_add_box(scene, &(RaylaneBox){{-0.5, 0, -0.5}, {0.5, 1, 0.5}}, &(RaylaneObjectOptions){&box_place},
                           error));
    RL_TRY(paint(document, &teal, error));
    RL_TRY(raylane_add_disc(scene, &(RaylaneDisc){{1.1, 1.7, -3}, {-0.3, 0, 1}, 1.7}, NULL, error));
    RL_TRY(paint(document, &saffron, error));
    return add_knot(document, error);
}

RaylaneStatus rl_fill_with_demo(RaylaneDocument *document, RaylaneError *error)
{
    const RaylaneSky sky = {RAYLANE_SKY_GRADIENT, .color = {0.08, 0.25, 0.52}, .horizon = {0.74, 0.8, 0.82}};
    const RaylaneSun sun = {.direction = {1, -0.85, -0.3}, .irradiance = {4.4, 3.7, 2.8}, .angle = 4};
    if (!list_push(&document->cameras, (RaylaneCamera){.eye = {2, 1.75, 9.5}, .target = {0.2, 1.2, 0}, .fov = 28}))
        return rl_no_memory(error);
    RL_TRY(raylane_set_sky(document->look, &sky, error));
    RL_TRY(raylane_add_sun(document->look, &sun, error));
    return add_objects(document, error);
}
