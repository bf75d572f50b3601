/* Emissive shapes, spot lights and sky images over white ground, against closed forms. */
#include "studio.h"

static const RaylaneMaterial glow = {.emission = {1, 1, 1}};

static Studio *open_ground(void **state)
{
    Studio *studio = reopen_studio(state);
    add_ground(studio, 1);
    studio->options.samples = 1024;
    studio->camera.eye[1] = 0.1;
    return studio;
}

/* The share of the view straight up that a centred square takes, with half its side over its height. */
static double square_form_factor(double ratio)
{
    const double slant = ratio / sqrt(1 + ratio * ratio);
    return 4 / HALF_TURN * slant * atan(slant);
}

static void sphere_gives_the_squared_sine_of_its_half_angle(void **state)
{
    Studio *studio = open_ground(state);
    assert_ok(raylane_add_sphere(studio->scene, &(RaylaneSphere){{3, 4, 0}, 2}, NULL, NULL));
    paint(studio, glow);
    assert_near(shoot(studio), 0.8 * 4 / 25, 1e-3);
}

/* A spheroid's outline from its axis is a cone with tan^2 = a^2 / (h^2 - c^2). */
static void stretched_and_mirrored_sphere_gives_the_light_of_its_outline(void **state)
{
    Studio *studio = open_ground(state);
    const RaylaneTransform stretch = {{{-4, 0, 0, 0}, {0, 3, 0, 5}, {0, 0, 4, 0}}};
    assert_ok(
        raylane_add_sphere(studio->scene, &(RaylaneSphere){.radius = 1}, &(RaylaneObjectOptions){&stretch}, NULL));
    paint(studio, glow);
    assert_near(shoot(studio), 0.5, 3e-3);
}

static void disc_shines_from_its_front_unless_told_otherwise(void **state)
{
    for (int i = 0; i < 3; i++) {
        Studio *studio = open_ground(state);
        assert_ok(raylane_add_disc(studio->scene, &(RaylaneDisc){{0, 4, 0}, {0, i ? 1 : -1, 0}, 3}, NULL, NULL));
        paint(studio, (RaylaneMaterial){.emission = {1}, .emits_from_back = i == 2});
        assert_near(shoot(studio), i == 1 ? 0 : 9.0 / 25, 3e-3);
    }
}

static void polygon_and_box_give_a_squares_form_factor(void **state)
{
    Studio *studio = open_ground(state);
    static const double corners[5][3] = {{-1, 2, -1}, {0.5, 2, -1}, {1, 2, -1}, {1, 2, 1}, {-1, 2, 1}};
    assert_ok(raylane_add_polygon(studio->scene, &(RaylanePolygon){*corners, 5}, NULL, NULL));
    paint(studio, glow);
    assert_near(shoot(studio), square_form_factor(0.5), 2e-3);

    studio = open_ground(state);
    assert_ok(raylane_add_box(studio->scene, &(RaylaneBox){{-1, 2, -1}, {1, 5, 1}}, NULL, NULL));
    paint(studio, glow);
    assert_near(shoot(studio), square_form_factor(0.5), 2e-3);
}

static void solid_that_shines_inward_is_a_sky(void **state)
{
    for (int is_box = 0; is_box < 2; is_box++) {
        Studio *studio = open_ground(state);
        assert_ok(is_box ? raylane_add_box(studio->scene, &(RaylaneBox){{-1, -1, -2}, {3, 2, 1}}, NULL, NULL)
                         : raylane_add_sphere(studio->scene, &(RaylaneSphere){{1, 0, 0}, 3}, NULL, NULL));
        paint(studio, (RaylaneMaterial){.emission = {1}, .emits_from_back = true});
        assert_near(shoot(studio), 1, 0.01);
    }
}

/* It is too small for scattered rays to find, so this holds only if its triangles are picked well. */
static void panel_of_many_triangles_lights_alike_at_any_scale_or_place(void **state)
{
    enum { SIDE = 40 };
    static double corners[SIDE * SIDE * 6][3];
    static const double places[][2] = {{1}, {1e-9}, {1e9}, {1, 5400000}};
    for (int place = 0; place < 4; place++) {
        const double scale = places[place][0], x = places[place][1];
        for (int i = 0; i < SIDE * SIDE * 6; i++) {
            const int column = i / 6 % SIDE + (int[]){0, 1, 1, 0, 1, 0}[i % 6],
                      row = i / 6 / SIDE + (int[]){0, 0, 1, 0, 1, 1}[i % 6];
            corners[i][0] = x + scale * (2.0 * column / SIDE - 1);
            corners[i][1] = scale * 50;
            corners[i][2] = scale * (2.0 * row / SIDE - 1);
        }
        Studio *studio = open_ground(state);
        assert_ok(raylane_add_mesh(
            studio->scene, &(RaylaneMesh){{corners}, SIDE * SIDE * 6, .triangle_count = SIDE * SIDE * 2}, NULL, NULL));
        paint(studio, glow);
        look_down_at(studio, x, 0, scale);
        studio->options.samples = 64;
        assert_near(shoot(studio) / square_form_factor(0.02), 1, 2e-3);
    }
}

static void emission_map_shines_only_where_it_is_bright(void **state)
{
    Studio *studio = open_ground(state);
    RaylaneMaterial half = {.emission = {1}, .maps[RAYLANE_MAP_EMISSION].nearest = true};
    const RaylaneBitmap bitmap = {2, 1, RAYLANE_ENCODING_SRGB, (uint8_t[]){255, 255, 255, 255, 0, 0, 0, 255}};
    assert_ok(raylane_add_bitmap(studio->look, &bitmap, &half.maps[RAYLANE_MAP_EMISSION].bitmap, NULL));
    assert_ok(raylane_add_disc(studio->scene, &(RaylaneDisc){{0, 4, 0}, {0, -1, 0}, 3}, NULL, NULL));
    paint(studio, half);
    assert_near(shoot(studio), 9.0 / 25 / 2, 4e-3);
}

static void spot_light_fades_between_its_two_angles(void **state)
{
    Studio *studio = open_ground(state);
    const RaylaneSpotLight spot = {{0, 1, 0}, {0, -2, 0}, {HALF_TURN}, .angle = 120, .inner_angle = 60};
    assert_ok(raylane_add_spot_light(studio->look, &spot, NULL));
    assert_near(shoot(studio), 1, 1e-6);
    look_down_at(studio, 0.75, 0, 0.1);
    assert_near(shoot(studio), pow((0.8 - 0.5) / (sqrt(0.75) - 0.5), 2) * pow(0.8, 3), 1e-6);
    look_down_at(studio, 2, 0, 0.1);
    assert_near(shoot(studio), 0, 0);
}

static void many_suns_add_up(void **state)
{
    Studio *studio = open_ground(state);
    for (int i = 1; i <= 9; i++)
        add_sun(studio, 3, -4, 0, i * HALF_TURN, i % 2 * 20);
    assert_near(shoot(studio), 45 * 0.8, 0.05);
}

enum { SKY_WIDTH = 256, SKY_HEIGHT = 128, BRIGHT_ROW = 31 };

/* One bright texel, three quarters of the way along. */
static void set_starry_sky(Studio *studio, double turn)
{
    static float texels[SKY_HEIGHT][SKY_WIDTH][4];
    texels[BRIGHT_ROW][SKY_WIDTH * 3 / 4][0] = 1e4F;
    const RaylaneBitmap image = {SKY_WIDTH, SKY_HEIGHT, RAYLANE_ENCODING_FLOAT, texels};
    assert_ok(
        raylane_set_sky(studio->look, &(RaylaneSky){RAYLANE_SKY_IMAGE, {0.5}, .image = &image, .turn = turn}, NULL));
}

static void bright_texel_of_a_sky_lights_and_shades_like_a_sun(void **state)
{
    const double from_zenith = HALF_TURN * (BRIGHT_ROW + 0.5) / SKY_HEIGHT;
    const double lit = 5e3 * 2 * HALF_TURN / (SKY_WIDTH * SKY_HEIGHT) * sin(from_zenith) * cos(from_zenith);
    Studio *studio = open_ground(state);
    assert_ok(raylane_add_sphere(studio->scene, &(RaylaneSphere){{0, 3, -3}, 1}, NULL, NULL));
    paint(studio, grey(RAYLANE_MATERIAL_DIFFUSE, 0));
    set_starry_sky(studio, 0);
    assert_near(shoot(studio) / lit, 1, 0.02);
    /* A quarter turn takes it from +x to -z, behind the ball. */
    set_starry_sky(studio, 90);
    assert_near(shoot(studio), 0, 0);
    assert_ok(raylane_turn_daylight(studio->look, (double[]){0, 1, 0}, 90, NULL));
    assert_near(shoot(studio) / lit, 1, 0.02);
}

static void wide_sun_is_seen_in_a_mirror_but_not_directly(void **state)
{
    Studio *studio = *state;
    add_square(studio, 0, 1);
    paint(studio, grey(RAYLANE_MATERIAL_MIRROR, 1));
    add_sun(studio, 0, -1, 0, HALF_TURN, 60);
    assert_near(shoot(studio), 4, 1e-5);
    studio->camera.target[1] = 2;
    assert_near(shoot(studio), 0, 0);
}

/* Beside an endless mirror, the ground is lit by the sun and by its image. */
static void mirror_throws_a_suns_light_only_if_it_has_caustics(void **state)
{
    for (int has_caustics = 0; has_caustics < 2; has_caustics++) {
        Studio *studio = open_ground(state);
        assert_ok(raylane_add_plane(studio->scene, &(RaylanePlane){{1, 0, 0}, {-1, 0, 0}}, NULL, NULL));
        paint(studio, grey(RAYLANE_MATERIAL_MIRROR, 1));
        assert_ok(raylane_add_sun(studio->look, &(RaylaneSun){{3, -4, 0}, {HALF_TURN}, 60, has_caustics}, NULL));
        studio->options.samples = 4096;
        assert_near(shoot(studio), 0.8 * (1 + has_caustics), 0.02);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        studio_test(sphere_gives_the_squared_sine_of_its_half_angle),
        studio_test(stretched_and_mirrored_sphere_gives_the_light_of_its_outline),
        studio_test(disc_shines_from_its_front_unless_told_otherwise),
        studio_test(polygon_and_box_give_a_squares_form_factor),
        studio_test(solid_that_shines_inward_is_a_sky),
        studio_test(panel_of_many_triangles_lights_alike_at_any_scale_or_place),
        studio_test(emission_map_shines_only_where_it_is_bright),
        studio_test(spot_light_fades_between_its_two_angles),
        studio_test(many_suns_add_up),
        studio_test(bright_texel_of_a_sky_lights_and_shades_like_a_sun),
        studio_test(wide_sun_is_seen_in_a_mirror_but_not_directly),
        studio_test(mirror_throws_a_suns_light_only_if_it_has_caustics),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
