/* Cameras, layers, backgrounds, previews, and films that are exposed in pieces. */
#include "studio.h"

enum { WIDTH = 37, HEIGHT = 21, PIXELS = WIDTH * HEIGHT, MIDDLE = PIXELS / 2 };

static RaylaneFilm blank_film(RaylaneBackground background, unsigned layers)
{
    RaylaneFilm film = {WIDTH, HEIGHT, background, layers};
    assert_ok(raylane_film_create(&film, NULL));
    return film;
}

static RaylaneStatus expose(Studio *studio, RaylaneFilm *film)
{
    assert_ok(raylane_scene_commit(studio->scene, NULL, NULL));
    return raylane_expose(studio->scene, studio->look, &studio->camera, &studio->options, film, NULL);
}

static Studio *set_still_life(Studio *studio)
{
    add_ground(studio, 0.5);
    assert_ok(raylane_add_sphere(studio->scene, &(RaylaneSphere){{0, 1, 0}, 1}, NULL, NULL));
    paint(studio, (RaylaneMaterial){RAYLANE_MATERIAL_PBR, {.colors = {{0.25, 0.5, 0.75}}}, .roughness = 0.3});
    add_sun(studio, 1, -1, 0, 3, 20);
    set_sky(studio, 0.2);
    studio->camera = (RaylaneCamera){{0, 9, 0}, .view_height = 6};
    return studio;
}

static bool stop_at_every_third(void *user, double done)
{
    (void)done;
    return ++*(int *)user % 3;
}

static void interrupted_exposure_ends_with_the_same_bits(void **state)
{
    Studio *studio = set_still_life(*state);
    studio->options.samples = 270;
    RaylaneFilm whole = blank_film(RAYLANE_BACKGROUND_WHITE, RAYLANE_LAYER_DEPTH),
                pieced = blank_film(RAYLANE_BACKGROUND_WHITE, RAYLANE_LAYER_DEPTH);
    assert_ok(expose(studio, &whole));
    int reports = 0, calls = 1;
    studio->options.threads = 1;
    studio->options.progress = (RaylaneProgress){stop_at_every_third, &reports};
    for (; expose(studio, &pieced) == RAYLANE_CANCELLED; calls++)
        assert_true(calls < 1000);
    assert_true(calls > 3);
    assert_memory_equal(whole.color, pieced.color, sizeof(float[3]) * PIXELS);
    assert_memory_equal(whole.matte, pieced.matte, sizeof(float[RAYLANE_MATTE_CHANNELS]) * PIXELS);
    assert_memory_equal(whole.depth, pieced.depth, sizeof(float) * PIXELS);
    raylane_film_free(&whole);
    raylane_film_free(&pieced);
}

static void uneven_parts_merge_into_the_whole(void **state)
{
    Studio *studio = set_still_life(*state);
    studio->options.samples = 20;
    RaylaneFilm whole = blank_film(RAYLANE_BACKGROUND_SKY, RAYLANE_LAYER_ID),
                merged = blank_film(RAYLANE_BACKGROUND_SKY, RAYLANE_LAYER_ID);
    assert_ok(expose(studio, &whole));
    for (studio->options.parts = 3; studio->options.part < 3; studio->options.part++) {
        RaylaneFilm part = blank_film(RAYLANE_BACKGROUND_SKY, RAYLANE_LAYER_ID);
        assert_ok(expose(studio, &part));
        assert_ok(raylane_film_merge(&merged, &part, NULL));
        raylane_film_free(&part);
    }
    assert_int_equal(expose(studio, &merged), RAYLANE_BAD_INPUT);
    assert_memory_equal(whole.samples, merged.samples, sizeof(uint32_t) * PIXELS);
    assert_memory_equal(whole.id, merged.id, sizeof(int32_t[2]) * PIXELS);
    for (int i = 0; i < 3 * PIXELS; i++)
        assert_near(merged.color[i], whole.color[i], 1e-6);
    raylane_film_free(&whole);
    raylane_film_free(&merged);
}

/* A floor 4 below the eye, half hidden by a sheet 2 below it, behind a veil that is less there than not. */
static void depth_range_and_ids_are_never_blended(void **state)
{
    Studio *studio = *state;
    add_ground(studio, 1);
    add_square(studio, 2, 0.503);
    add_square(studio, 3, 9);
    paint(studio, (RaylaneMaterial){.alpha = RAYLANE_ALPHA_BLEND, .transparency = 0.7});
    studio->camera = (RaylaneCamera){{0, 4, 0}, .intrinsics = {20, 20, 18, 10}, .aperture = 0.2};
    RaylaneFilm film = blank_film(RAYLANE_BACKGROUND_SKY, RAYLANE_LAYER_DEPTH | RAYLANE_LAYER_RANGE | RAYLANE_LAYER_ID);
    assert_ok(expose(studio, &film));
    for (int i = 0; i < PIXELS; i++) {
        const int row = i / WIDTH;
        const double x = (i % WIDTH - 18) / 20.0, y = (row - 10) / 20.0;
        const bool is_sheet = fmax(fabs(x), fabs(y)) * 2 < 0.503;
        assert_int_equal(film.id[2 * i], is_sheet);
        assert_near(film.depth[i], is_sheet ? 2 : 4, 2e-6);
        assert_near(film.range[i], (is_sheet ? 2 : 4) * sqrt(1 + x * x + y * y), 2e-6);
    }
    raylane_film_free(&film);
}

static void transparent_background_keeps_the_subject_and_its_shadow(void **state)
{
    Studio *studio = set_still_life(*state);
    studio->options.samples = 64;
    RaylaneFilm film =
        blank_film(RAYLANE_BACKGROUND_TRANSPARENT, RAYLANE_LAYER_NORMAL | RAYLANE_LAYER_ALBEDO | RAYLANE_LAYER_DEPTH);
    assert_ok(expose(studio, &film));
    assert_near(raylane_film_alpha(&film, WIDTH / 2, HEIGHT / 2), 1, 0);
    assert_near(film.depth[MIDDLE], 7, 1e-6);
    assert_near(film.normal[3 * MIDDLE + 1], 1, 0.02);
    assert_near(film.albedo[3 * MIDDLE + 2], 0.75, 1e-6);
    /* In the sun's shadow the ground keeps most of the sky's 0.2, of 0.2 + 3 cos 45 / pi. */
    assert_near(raylane_film_alpha(&film, WIDTH / 2 + 6, HEIGHT / 2), 0.8, 0.05);
    assert_near(film.color[3 * (MIDDLE + 6)], 0, 0);
    assert_true(isinf(film.depth[MIDDLE + 6]));
    assert_near(raylane_film_alpha(&film, 4, 4), 0, 0);
    for (unsigned x = 0; x < WIDTH; x++)
        assert_near(raylane_film_alpha(&film, x, 0) + raylane_film_alpha(&film, x, HEIGHT - 1), 0, 0);
    raylane_film_free(&film);
}

/* Returns the mean place of the light from a small ball, and its variance along x. */
static double find_image_of(Studio *studio, RaylaneSphere ball, double center[2])
{
    assert_ok(raylane_add_sphere(studio->scene, &ball, NULL, NULL));
    paint(studio, (RaylaneMaterial){.emission = {1}});
    studio->image.width = WIDTH;
    studio->image.height = HEIGHT;
    studio->options.samples = 512;
    const double total = shoot(studio) * PIXELS;
    double squares = center[0] = center[1] = 0;
    for (int i = 0; i < PIXELS; i++) {
        const int x = i % WIDTH, y = i / WIDTH;
        const double share = studio->pixels[3 * i] / total;
        center[0] += share * x;
        center[1] += share * y;
        squares += share * x * x;
    }
    return squares - center[0] * center[0];
}

/* The camera stands at (1, 2, 3) and looks along +x with z up, so the ball is at (2, -1, 10) in its own axes. */
static void intrinsics_and_pose_project_as_opencv_does(void **state)
{
    Studio *studio = *state;
    studio->camera = (RaylaneCamera){.intrinsics = {60, 80, 30.5, 24.5, 2 * WIDTH, 2 * HEIGHT}};
    assert_ok(
        raylane_pose_camera(&studio->camera, &(RaylaneTransform){{{0, 0, 1, 1}, {-1, 0, 0, 2}, {0, -1, 0, 3}}}, NULL));
    double center[2];
    find_image_of(studio, (RaylaneSphere){{11, 0, 4}, 0.3}, center);
    assert_near(center[0], (60 * 0.2 + 30.5 + 0.5) / 2 - 0.5, 0.03);
    assert_near(center[1], (80 * -0.1 + 24.5 + 0.5) / 2 - 0.5, 0.03);
    assert_int_equal(raylane_pose_camera(&studio->camera, &(RaylaneTransform){{{1}, {0, 1}, {0, 0, -1}}}, NULL),
                     RAYLANE_BAD_INPUT);
}

static void orthographic_camera_ignores_distance(void **state)
{
    Studio *studio = *state;
    studio->camera = (RaylaneCamera){{0, 0, 1}, .view_height = HEIGHT / 2.0};
    double center[2];
    find_image_of(studio, (RaylaneSphere){{3, 2, -1000}, 0.5}, center);
    assert_near(center[0], 18 + 6, 0.03);
    assert_near(center[1], 10 - 4, 0.03);
}

/* A disc of radius r has a variance of r^2 / 4 along x, and the pixel's tent adds 1 / 6. The ball's radius is 1 pixel.
 */
static void lens_blurs_by_the_circle_of_confusion(void **state)
{
    for (int is_focused = 0; is_focused < 2; is_focused++) {
        Studio *studio = reopen_studio(state);
        studio->camera = (RaylaneCamera){
            {0, 0, 10}, .intrinsics = {100, 100, 18, 10}, .aperture = 1, .focus_distance = is_focused ? 0 : 5};
        const double blur = is_focused ? 0 : 100 * 0.5 * (1.0 / 5 - 1.0 / 10);
        assert_near(find_image_of(studio, (RaylaneSphere){.radius = 0.1}, (double[2]){0}),
                    (1 + blur * blur) / 4 + 1.0 / 6, 0.03 + 0.03 * blur);
    }
}

static Studio *set_awning(Studio *studio)
{
    add_ground(studio, 0.5);
    assert_ok(raylane_add_disc(studio->scene, &(RaylaneDisc){{0, 4, 0}, {0, 1, 0}, 3}, NULL, NULL));
    studio->options.samples = 4096;
    return studio;
}

static void ambient_occlusion_is_the_open_share_within_its_distance(void **state)
{
    Studio *studio = set_awning(*state);
    add_sun(studio, 1, -1, 0, 3, 0);
    studio->options.mode = RAYLANE_MODE_AO;
    studio->options.ao_distance = 100;
    assert_near(shoot(studio), 16.0 / 25, 2e-3);
    studio->options.ao_distance = 4.5;
    assert_near(shoot(studio), pow(4 / 4.5, 2), 2e-3);
}

static void direct_mode_has_hard_shadows_and_an_open_sky(void **state)
{
    Studio *studio = set_awning(*state);
    add_sun(studio, 0, -1, 0, HALF_TURN, 40);
    set_sky(studio, 0.25);
    studio->options.mode = RAYLANE_MODE_DIRECT;
    look_down_at(studio, 2.99, 0, 1);
    assert_near(shoot(studio), 0.5 * 0.25, 1e-6);
    look_down_at(studio, 3.01, 0, 1);
    assert_near(shoot(studio), 0.5 * 1.25, 1e-6);
}

/* Inside a lit sphere the first bounce gives 1 / 2 and the second 1 / 4. */
static void clamp_caps_only_indirect_light(void **state)
{
    Studio *studio = *state;
    assert_ok(raylane_add_sphere(studio->scene, &(RaylaneSphere){.radius = 2}, NULL, NULL));
    paint(studio, grey(RAYLANE_MATERIAL_DIFFUSE, 0.5));
    assert_ok(raylane_add_point_light(studio->look, &(RaylanePointLight){.intensity = {4 * HALF_TURN}}, NULL));
    studio->options = (RaylaneRenderOptions){.bounces = 2, .clamp = 0.2};
    assert_near(shoot(studio), 0.5 + 0.2, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        studio_test(interrupted_exposure_ends_with_the_same_bits),
        studio_test(uneven_parts_merge_into_the_whole),
        studio_test(depth_range_and_ids_are_never_blended),
        studio_test(transparent_background_keeps_the_subject_and_its_shadow),
        studio_test(intrinsics_and_pose_project_as_opencv_does),
        studio_test(orthographic_camera_ignores_distance),
        studio_test(lens_blurs_by_the_circle_of_confusion),
        studio_test(ambient_occlusion_is_the_open_share_within_its_distance),
        studio_test(direct_mode_has_hard_shadows_and_an_open_sky),
        studio_test(clamp_caps_only_indirect_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
