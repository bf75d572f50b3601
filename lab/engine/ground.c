/* The grounded scene, as calls and as a scene file, from the same numbers. */
#include "ground.h"

#include <math.h>
#include <stdio.h>

#define XYZ(vector) (vector)[0], (vector)[1], (vector)[2]
#define TRIPLE "[%.17g, %.17g, %.17g]"

Ground lab_ground;

static const RaylaneSky sky = {RAYLANE_SKY_GRADIENT, {0.15, 0.3, 0.62}, {0.9, 0.85, 0.8}};
static const RaylaneSphere ball = {{0, 1, 0}, 1};
static const RaylaneBox block = {{1.75, 0, -0.25}, {3, 1.25, 1}};
static const double peak[][3] = {{-3.25, 0, 0.5}, {-2, 0, 1.5}, {-1.5, 0, -0.25}, {-2.25, 1.75, 0.5}};
static const uint32_t faces[][3] = {{0, 1, 3}, {1, 2, 3}, {2, 0, 3}, {0, 2, 1}};
static const RaylaneMaterial chrome = {RAYLANE_MATERIAL_MIRROR, .color.colors = {{0.9, 0.9, 0.9}}},
                             teal = {.color.colors = {{0.02, 0.3, 0.38}}},
                             coral = {.color.colors = {{0.8, 0.13, 0.06}}};

/* By degrees to the right of +z and above the horizon. */
static void aim(double azimuth, double elevation, double length, double vector[3])
{
    vector[0] = length * sin(azimuth * DEGREES) * cos(elevation * DEGREES);
    vector[1] = length * sin(elevation * DEGREES);
    vector[2] = length * cos(azimuth * DEGREES) * cos(elevation * DEGREES);
}

EXPORT(void, set_ground, double orbit, double pitch, double height, double tilt, double frequency, bool is_filtered,
       double sun_azimuth, double sun_elevation)
{
    lab_ground = (Ground){
        {.target = {0, 1, 0}, .fov = 30},
        {{0, height, 0}, {-sin(tilt * DEGREES), cos(tilt * DEGREES), 0}},
        {RAYLANE_TEXTURE_CHECKER, {{0.76, 0.75, 0.67}, {0.09, 0.13, 0.12}}, frequency, .unfiltered = !is_filtered},
        {.irradiance = {3.2, 2.9, 2.4}, .angle = 4}};
    aim(orbit, pitch, 9, lab_ground.camera.eye);
    lab_ground.camera.eye[1] += lab_ground.camera.target[1];
    aim(sun_azimuth, sun_elevation, -1, lab_ground.sun.direction);
}

RaylaneScene *new_ground_scene(void)
{
    RaylaneScene *scene = new_scene();
    MUST(raylane_add_plane, scene, &lab_ground.plane, NULL);
    MUST(raylane_add_sphere, scene, &ball, NULL);
    MUST(raylane_add_box, scene, &block, NULL);
    MUST(raylane_add_mesh, scene, &(RaylaneMesh){{peak}, 4, RAYLANE_FLOAT64, faces[0], 4}, NULL);
    MUST(raylane_scene_commit, scene, NULL);
    return scene;
}

RaylaneLook *new_ground_look(void)
{
    RaylaneLook *look;
    MUST(raylane_look_create, &look);
    MUST(raylane_set_sky, look, &sky);
    MUST(raylane_add_sun, look, &lab_ground.sun);
    const RaylaneMaterial materials[] = {{.color = lab_ground.checker}, chrome, teal, coral};
    for (int32_t object = 0; object < 4; object++) {
        uint32_t id;
        MUST(raylane_add_material, look, &materials[object], &id);
        MUST(raylane_set_material, look, object, id);
    }
    return look;
}

/* Fixed numbers are short enough for %g to keep them whole. */
EXPORT(void, write_scene, unsigned width, unsigned height, unsigned samples)
{
    const Ground *g = &lab_ground;
    char text[4096];
    snprintf(text, sizeof text,
             "# raylane render grounded.yaml --size %ux%u --spp %u -o grounded.png\n"
             "version: 1\n"
             "camera: {eye: " TRIPLE ", target: [%g, %g, %g], fov: %g}\n"
             "sky: {color: [%g, %g, %g], horizon: [%g, %g, %g]}\n"
             "lights:\n"
             "  - {type: sun, direction: " TRIPLE ", irradiance: [%g, %g, %g], angle: %g}\n"
             "objects:\n"
             "  - shape: plane\n"
             "    point: " TRIPLE "\n"
             "    normal: " TRIPLE "\n"
             "    material:\n"
             "      color: {type: checker, frequency: %.17g, filtered: %s, colors: [[%g, %g, %g], [%g, %g, %g]]}\n"
             "  - {shape: sphere, center: [%g, %g, %g], radius: %g, material: {type: mirror, color: [%g, %g, %g]}}\n"
             "  - {shape: box, min: [%g, %g, %g], max: [%g, %g, %g], material: {color: [%g, %g, %g]}}\n"
             "  - shape: mesh\n"
             "    vertices: [[%g, %g, %g], [%g, %g, %g], [%g, %g, %g], [%g, %g, %g]]\n"
             "    triangles: [[%u, %u, %u], [%u, %u, %u], [%u, %u, %u], [%u, %u, %u]]\n"
             "    material: {color: [%g, %g, %g]}\n",
             width, height, samples, XYZ(g->camera.eye), XYZ(g->camera.target), g->camera.fov, XYZ(sky.color),
             XYZ(sky.horizon), XYZ(g->sun.direction), XYZ(g->sun.irradiance), g->sun.angle, XYZ(g->plane.point),
             XYZ(g->plane.normal), g->checker.frequency, g->checker.unfiltered ? "false" : "true",
             XYZ(g->checker.colors[0]), XYZ(g->checker.colors[1]), XYZ(ball.center), ball.radius,
             XYZ(chrome.color.colors[0]), XYZ(block.min), XYZ(block.max), XYZ(teal.color.colors[0]), XYZ(peak[0]),
             XYZ(peak[1]), XYZ(peak[2]), XYZ(peak[3]), XYZ(faces[0]), XYZ(faces[1]), XYZ(faces[2]), XYZ(faces[3]),
             XYZ(coral.color.colors[0]));
    report_text("scene", text);
}
