/* Cameras, materials by place, and the promises of the render call itself. */
#include "studio.h"

#include <string.h>

static void add_checkered_ground(Studio *studio, double frequency)
{
    assert_ok(raylane_add_plane(studio->scene, &(RaylanePlane){.normal = {0, 1, 0}}, NULL, NULL));
    paint(studio, (RaylaneMaterial){.color = {RAYLANE_TEXTURE_CHECKER, {{0.25}, {0.75}}, frequency}});
    set_sky(studio, 1);
}

static void checker_follows_the_parity_of_negative_and_huge_cells(void **state)
{
    Studio *studio = *state;
    add_checkered_ground(studio, 2);
    static const double cells[] = {-3, -2, -1, 0, 1, 2, 0x1p32 + 1, -0x1p45, -0x1p45 - 1};
    enum { CELLS = sizeof cells / sizeof *cells };
    for (int i = 0; i < CELLS * CELLS; i++) {
        const double x = cells[i % CELLS], z = cells[i / CELLS];
        look_down_at(studio, (x + 0.5) / 2, (z + 0.5) / 2, 1);
        assert_near(shoot(studio), fmod(x + z, 2) != 0 ? 0.75 : 0.25, 1e-7);
    }
    look_down_at(studio, 1e25, 0.75, 1);
    assert_near(shoot(studio), 0.75, 1e-7);
}

/* From a height of 1, a vertical field of 90 degrees spans two cells; the picture is half as wide again. */
static void picture_has_x_to_the_right_and_the_far_side_at_the_top(void **state)
{
    Studio *studio = *state;
    add_checkered_ground(studio, 1);
    studio->camera.fov = 90;
    studio->image.width = 36;
    studio->image.height = 24;
    studio->options.samples = 256;
    look_down_at(studio, 0.25, 0.5, 1);
    shoot(studio);
    for (int row = 1; row < 24; row += 3)
        for (int column = 1; column < 36; column += 3) {
            const double x = 0.25 + (column - 17.5) / 12, z = 0.5 + (row - 11.5) / 12;
            const double expected = fmod(floor(x) + floor(z), 2) != 0 ? 0.75 : 0.25;
            assert_near(studio->pixels[3 * (36 * row + column)], expected, 1e-4);
        }
}

/* An edge half a pixel from the centre cuts off an eighth of a tent. */
static void pixel_filter_is_a_tent_that_reaches_the_next_centre(void **state)
{
    Studio *studio = *state;
    add_checkered_ground(studio, 0.01);
    studio->camera.fov = 90;
    studio->options.samples = 1024;
    look_down_at(studio, 1, 50, 1);
    assert_near(shoot(studio), 0.25 + 0.5 / 8, 1e-3);
}

static void instances_share_the_materials_of_each_triangle(void **state)
{
    Studio *studio = *state;
    static const double square[4][3] = {{0, 0, 0}, {1, 0, 0}, {1, 0, 1}, {0, 0, 1}};
    const RaylaneMesh mesh = {{square}, 4, RAYLANE_FLOAT64, (uint32_t[]){0, 1, 2, 0, 2, 3}, 2};
    const RaylaneTransform shift = {{{1, 0, 0, 10}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    assert_ok(raylane_add_mesh(studio->scene, &mesh, NULL, NULL));
    assert_ok(raylane_add_instance(studio->scene, 0, &(RaylaneObjectOptions){&shift}, NULL));
    uint32_t ids[2];
    for (int i = 0; i < 2; i++)
        assert_ok(
            raylane_add_material(studio->look, &(RaylaneMaterial){.color.colors = {{0.25 + i / 4.0}}}, &ids[i], NULL));
    assert_ok(raylane_set_primitive_materials(studio->look, 0, ids, 2, NULL));
    assert_ok(raylane_share_materials(studio->look, 1, 0, NULL));
    assert_ok(raylane_set_material(studio->look, 0, 0, NULL));
    set_sky(studio, 1);

    look_down_at(studio, 10.75, 0.25, 1);
    assert_near(shoot(studio), 0.25, 1e-7);
    look_down_at(studio, 10.25, 0.75, 1);
    assert_near(shoot(studio), 0.5, 1e-7);
    look_down_at(studio, 0.25, 0.75, 1);
    assert_near(shoot(studio), 0.7, 1e-7);
}

static Studio *set_noisy_scene(Studio *studio)
{
    add_checkered_ground(studio, 1);
    assert_ok(raylane_add_sphere(studio->scene, &(RaylaneSphere){{0, 1, 0}, 1}, NULL, NULL));
    add_sun(studio, 1, -1, 0, 3, 20);
    studio->camera = (RaylaneCamera){.eye = {0, 2, 6}};
    studio->image.width = 37;
    studio->image.height = 35;
    studio->options.samples = 3;
    return studio;
}

static void seed_alone_decides_the_picture(void **state)
{
    Studio *studio = set_noisy_scene(*state);
    static float first[3 * STUDIO_MOST_PIXELS];
    shoot(studio);
    memcpy(first, studio->pixels, sizeof first);
    for (studio->options.threads = 1; studio->options.threads <= 3; studio->options.threads++) {
        shoot(studio);
        assert_memory_equal(studio->pixels, first, sizeof first);
    }
    studio->options.seed = 1;
    shoot(studio);
    assert_memory_not_equal(studio->pixels, first, sizeof first);
}

static void any_number_of_samples_fills_every_pixel_once(void **state)
{
    Studio *studio = *state;
    set_sky(studio, 2);
    studio->image.width = 17;
    studio->image.height = 2;
    static const unsigned counts[] = {1, 7, 256, 300};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        memset(studio->pixels, 0xff, sizeof studio->pixels);
        studio->options.samples = counts[i];
        assert_near(shoot(studio), 2, 0);
        assert_true(isnan(studio->pixels[3 * 17 * 2]));
    }
}

typedef struct Watch {
    double last, stop_at;
} Watch;

static bool watch_progress(void *user, double done)
{
    Watch *watch = user;
    assert_true(done >= watch->last);
    watch->last = done;
    return done < watch->stop_at;
}

static void progress_rises_to_one_and_can_cancel(void **state)
{
    Studio *studio = *state;
    Watch watch = {.stop_at = 2};
    studio->options = (RaylaneRenderOptions){.samples = 1000, .progress = {watch_progress, &watch}};
    shoot(studio);
    assert_near(watch.last, 1, 0);

    watch = (Watch){.stop_at = 0.5};
    assert_int_equal(
        raylane_render(studio->scene, studio->look, &studio->camera, &studio->options, &studio->image, NULL),
        RAYLANE_CANCELLED);
    assert_true(watch.last < 1);
}

static void assert_refused(RaylaneStatus status, const RaylaneError *error, const char *reason)
{
    assert_int_equal(status, RAYLANE_BAD_INPUT);
    if (!strstr(error->message, reason))
        fail_msg("\"%s\" does not mention \"%s\"", error->message, reason);
}

static void impossible_values_are_refused_with_the_reason(void **state)
{
    Studio *studio = *state;
    RaylaneLook *look = studio->look;
    RaylaneError error;
    const RaylaneMaterial too_bright = grey(RAYLANE_MATERIAL_DIFFUSE, 1.5);
    assert_refused(raylane_add_material(look, &too_bright, &(uint32_t){0}, &error), &error, "from 0 to 1");
    assert_refused(raylane_set_material(look, 0, 1, &error), &error, "no material 1");
    assert_refused(raylane_set_material(look, -1, 0, &error), &error, "cannot be -1");
    assert_refused(raylane_add_sun(look, &(RaylaneSun){0}, &error), &error, "direction");
    assert_refused(raylane_add_point_light(look, &(RaylanePointLight){.intensity = {-1}}, &error), &error, "intensity");
    assert_refused(raylane_set_sky(look, &(RaylaneSky){.color = {NAN}}, &error), &error, "color");
    assert_refused(raylane_check_camera(&(RaylaneCamera){0}, &error), &error, "target");
    assert_refused(raylane_check_camera(&(RaylaneCamera){.eye = {1}, .up = {2}}, &error), &error, "up");
    assert_refused(raylane_check_camera(&(RaylaneCamera){.eye = {1}, .fov = 180}, &error), &error, "fov");
    assert_refused(raylane_check_image_size(0, 1, &error), &error, "width");
}

static void uncommitted_scene_is_refused(void **state)
{
    Studio *studio = *state;
    add_ground(studio, 1);
    RaylaneError error;
    assert_refused(raylane_render(studio->scene, studio->look, &studio->camera, NULL, &studio->image, &error), &error,
                   "commit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        studio_test(checker_follows_the_parity_of_negative_and_huge_cells),
        studio_test(picture_has_x_to_the_right_and_the_far_side_at_the_top),
        studio_test(pixel_filter_is_a_tent_that_reaches_the_next_centre),
        studio_test(instances_share_the_materials_of_each_triangle),
        studio_test(seed_alone_decides_the_picture),
        studio_test(any_number_of_samples_fills_every_pixel_once),
        studio_test(progress_rises_to_one_and_can_cancel),
        studio_test(impossible_values_are_refused_with_the_reason),
        studio_test(uncommitted_scene_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
