#include "studio.h"

#include <stdlib.h>

int open_studio(void **state)
{
    Studio *studio = calloc(1, sizeof *studio);
    *state = studio;
    if (!studio)
        return -1;
    studio->camera = (RaylaneCamera){.eye = {0, 1, 0}, .fov = 1e-6};
    studio->image = (RaylaneImage){1, 1, studio->pixels};
    assert_ok(raylane_scene_create(&(RaylaneSceneOptions){.threads = 3}, &studio->scene, NULL));
    assert_ok(raylane_look_create(&studio->look, NULL));
    return 0;
}

int close_studio(void **state)
{
    Studio *studio = *state;
    raylane_look_destroy(studio->look);
    raylane_scene_destroy(studio->scene);
    free(studio);
    return 0;
}

Studio *reopen_studio(void **state)
{
    close_studio(state);
    assert_int_equal(open_studio(state), 0);
    return *state;
}

RaylaneMaterial grey(RaylaneMaterialType type, double reflectance)
{
    return (RaylaneMaterial){type, .color.colors = {{reflectance, reflectance, reflectance}}};
}

void paint(Studio *studio, RaylaneMaterial material)
{
    uint32_t id;
    assert_ok(raylane_add_material(studio->look, &material, &id, NULL));
    assert_ok(raylane_set_material(studio->look, raylane_object_count(studio->scene) - 1, id, NULL));
}

void add_ground(Studio *studio, double albedo)
{
    assert_ok(raylane_add_plane(studio->scene, &(RaylanePlane){.normal = {0, 1, 0}}, NULL, NULL));
    paint(studio, grey(RAYLANE_MATERIAL_DIFFUSE, albedo));
}

void add_sun(Studio *studio, double x, double y, double z, double irradiance, double angle)
{
    const RaylaneSun sun = {{x, y, z}, {irradiance, irradiance, irradiance}, angle};
    assert_ok(raylane_add_sun(studio->look, &sun, NULL));
}

void set_sky(Studio *studio, double radiance)
{
    assert_ok(raylane_set_sky(studio->look, &(RaylaneSky){.color = {radiance, radiance, radiance}}, NULL));
}

void look_down_at(Studio *studio, double x, double z, double height)
{
    studio->camera = (RaylaneCamera){{x, height, z}, {x, 0, z}, .fov = studio->camera.fov};
}

double shoot(Studio *studio)
{
    assert_ok(raylane_scene_commit(studio->scene, NULL, NULL));
    assert_ok(raylane_render(studio->scene, studio->look, &studio->camera, &studio->options, &studio->image, NULL));
    const unsigned count = studio->image.width * studio->image.height;
    double sum = 0;
    for (unsigned i = 0; i < count; i++)
        sum += studio->pixels[3 * i];
    return sum / count;
}

void add_square(Studio *studio, double height, double size)
{
    const double corners[4][3] = {
        {-size, height, size}, {size, height, size}, {size, height, -size}, {-size, height, -size}};
    const RaylaneMesh mesh = {{corners}, 4, RAYLANE_FLOAT64, (uint32_t[]){0, 1, 2, 0, 2, 3}, 2};
    assert_ok(raylane_add_mesh(studio->scene, &mesh, NULL, NULL));
}
