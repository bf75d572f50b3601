/* Gloss, glass and transparency against closed forms. */
#include "studio.h"

static RaylaneMaterial white(RaylaneMaterial material)
{
    material.color = grey(material.type, 1).color;
    return material;
}

static void every_white_material_vanishes_in_a_furnace(void **state)
{
    static const RaylaneMaterial materials[] = {
        {RAYLANE_MATERIAL_DIFFUSE},
        {RAYLANE_MATERIAL_MIRROR},
        {RAYLANE_MATERIAL_PBR},
        {RAYLANE_MATERIAL_PBR, .metallic = 1},
        {RAYLANE_MATERIAL_PBR, .metallic = 0.4, .transmission = 0.5, .thin = true},
        {RAYLANE_MATERIAL_PBR, .metallic = 0.2, .transmission = 0.7, .thin = true, .alpha = RAYLANE_ALPHA_BLEND,
         .transparency = 0.3},
        {RAYLANE_MATERIAL_GLASS},
        {RAYLANE_MATERIAL_GLASS, .ior = 1},
        {RAYLANE_MATERIAL_GLASS, .ior = 2.42},
        {RAYLANE_MATERIAL_GLASS, .thin = true},
    };
    static const double roughnesses[] = {0, 0.3, 1};
    for (size_t i = 0; i < 3 * sizeof materials / sizeof *materials; i++) {
        Studio *studio = reopen_studio(state);
        RaylaneMaterial material = white(materials[i / 3]);
        /* A few rare paths carry much of the light through dense glass that is fully rough, so that would take minutes.
         */
        material.roughness = fmin(roughnesses[i % 3], material.ior > 2 ? 0.5 : 1);
        assert_ok(raylane_add_sphere(studio->scene, &(RaylaneSphere){.radius = 1}, NULL, NULL));
        paint(studio, material);
        set_sky(studio, 1);
        studio->camera = (RaylaneCamera){.eye = {0, 0, 5}, .view_height = 1.6};
        studio->image.width = studio->image.height = 8;
        studio->options = (RaylaneRenderOptions){.samples = 256, .bounces = 100};
        const double mean = shoot(studio);
        if (fabs(mean - 1) > 0.012)
            fail_msg("material %zu at a roughness of %g returns %g", i / 3, material.roughness, mean);
    }
}

/* A sky with two bright halves is picked as well as met, so both ways must add up to the whole. */
static void rough_surfaces_split_a_sky_between_two_ways_of_finding_it(void **state)
{
    static const RaylaneMaterial materials[] = {{RAYLANE_MATERIAL_DIFFUSE},
                                                {RAYLANE_MATERIAL_PBR, .roughness = 0.4},
                                                {RAYLANE_MATERIAL_PBR, .roughness = 0.6, .metallic = 1},
                                                {RAYLANE_MATERIAL_GLASS, .roughness = 0.5, .thin = true}};
    for (size_t i = 0; i < sizeof materials / sizeof *materials; i++) {
        Studio *studio = reopen_studio(state);
        float texels[4][8][4] = {0};
        for (int texel = 0; texel < 32; texel++)
            texels[texel / 8][texel % 8][0] = texel % 4 < 2 ? 2 : 0;
        const RaylaneBitmap image = {8, 4, RAYLANE_ENCODING_FLOAT, texels};
        assert_ok(raylane_set_sky(studio->look, &(RaylaneSky){RAYLANE_SKY_IMAGE, {1, 1, 1}, .image = &image}, NULL));
        add_square(studio, 0, 1);
        paint(studio, white(materials[i]));
        studio->options.samples = 4096;
        assert_near(shoot(studio), 1, 0.01);
    }
}

static void add_black_lower_half(Studio *studio)
{
    assert_ok(raylane_add_plane(studio->scene, &(RaylanePlane){.normal = {0, 1, 0}, .offset = -5}, NULL, NULL));
    paint(studio, grey(RAYLANE_MATERIAL_DIFFUSE, 0));
}

/* At Brewster's angle only the s wave is reflected, by ((n^2 - 1) / (n^2 + 1))^2. */
static void glass_reflects_by_fresnels_equations(void **state)
{
    Studio *studio = *state;
    add_square(studio, 0, 1);
    paint(studio, white((RaylaneMaterial){RAYLANE_MATERIAL_GLASS, .ior = 2}));
    add_black_lower_half(studio);
    set_sky(studio, 1);
    studio->options.samples = 4096;
    assert_near(shoot(studio), 1.0 / 9, 1e-3);
    studio->camera.eye[0] = 2;
    assert_near(shoot(studio), 0.36 / 2, 1e-3);
}

/* With sines of 0.8 and 0.6, the ray lands 0.75 along for each unit of depth. */
static void glass_bends_rays_by_snells_law_and_thins_their_radiance(void **state)
{
    Studio *studio = *state;
    add_square(studio, 0, 1);
    paint(studio, white((RaylaneMaterial){RAYLANE_MATERIAL_GLASS, .ior = 4.0 / 3}));
    assert_ok(raylane_add_disc(studio->scene, &(RaylaneDisc){{-0.75, -1, 0}, {0, 1, 0}, 1e-4}, NULL, NULL));
    paint(studio, (RaylaneMaterial){.emission = {1, 1, 1}});
    studio->camera = (RaylaneCamera){.eye = {4, 3, 0}, .fov = 1e-6};
    studio->options.samples = 4096;
    const double s = (0.6 - 0.8 * 4 / 3) / (0.6 + 0.8 * 4 / 3);
    assert_near(shoot(studio), (1 - s * s / 2) * 9 / 16, 1e-3);
}

static void glass_absorbs_by_the_length_inside(void **state)
{
    Studio *studio = *state;
    assert_ok(raylane_add_box(studio->scene, &(RaylaneBox){{-1, -3, -1}, {1, 0, 1}}, NULL, NULL));
    paint(studio, white((RaylaneMaterial){RAYLANE_MATERIAL_GLASS, .ior = 1, .absorption = {0.5}}));
    set_sky(studio, 1);
    assert_near(shoot(studio), exp(-1.5), 1e-6);
}

static void one_sided_glass_is_not_culled(void **state)
{
    Studio *studio = *state;
    assert_ok(raylane_add_disc(studio->scene, &(RaylaneDisc){{0}, {0, -1, 0}, 1},
                               &(RaylaneObjectOptions){.sides = RAYLANE_SIDES_FRONT}, NULL));
    RaylaneMaterial pane = grey(RAYLANE_MATERIAL_GLASS, 0.5);
    pane.ior = 1;
    paint(studio, pane);
    set_sky(studio, 1);
    assert_near(shoot(studio), 0.5, 1e-6);
}

/* Straight down, with the light behind the viewer, GGX gives F / (4 pi alpha^2). */
static void highlight_has_the_peak_of_ggx(void **state)
{
    Studio *studio = *state;
    add_square(studio, 0, 1);
    paint(studio, (RaylaneMaterial){RAYLANE_MATERIAL_PBR, .roughness = 0.2});
    add_sun(studio, 0, -1, 0, 1, 0);
    assert_near(shoot(studio), 0.04 / (4 * HALF_TURN * pow(0.2, 4)), 1e-4);
}

static Studio *shade_ground_with(void **state, RaylaneMaterial veil, int layers)
{
    Studio *studio = reopen_studio(state);
    add_ground(studio, 1);
    add_sun(studio, 0, -1, 0, HALF_TURN, 0);
    for (int layer = 0; layer < layers; layer++) {
        add_square(studio, 2 + layer, 1);
        paint(studio, veil);
    }
    studio->options.bounces = 1;
    return studio;
}

static void shadows_are_as_faint_as_what_casts_them(void **state)
{
    assert_near(
        shoot(shade_ground_with(state, (RaylaneMaterial){.alpha = RAYLANE_ALPHA_BLEND, .transparency = 0.75}, 3)),
        pow(0.75, 3), 1e-6);
    assert_near(shoot(shade_ground_with(
                    state, (RaylaneMaterial){.alpha = RAYLANE_ALPHA_MASK, .transparency = 0.6, .cutoff = 0.5}, 2)),
                1, 1e-6);
    assert_near(shoot(shade_ground_with(
                    state, (RaylaneMaterial){.alpha = RAYLANE_ALPHA_MASK, .transparency = 0.4, .cutoff = 0.5}, 1)),
                0, 0);
    assert_near(shoot(shade_ground_with(state, (RaylaneMaterial){.transparency = 1}, 1)), 0, 0);
    assert_near(shoot(shade_ground_with(state, white((RaylaneMaterial){RAYLANE_MATERIAL_GLASS, .thin = true}), 2)),
                0.96 * 0.96, 1e-6);
}

static void blended_surface_shows_its_share_of_what_is_behind(void **state)
{
    Studio *studio = *state;
    add_square(studio, 0, 1);
    paint(studio, (RaylaneMaterial){.emission = {8}, .alpha = RAYLANE_ALPHA_BLEND, .transparency = 0.75});
    set_sky(studio, 1);
    studio->options.samples = 1024;
    assert_near(shoot(studio), 0.25 * 8 + 0.75, 0.01);
}

static void material_can_hide_its_back_also_in_a_mirror(void **state)
{
    Studio *studio = *state;
    add_square(studio, 0, 1);
    paint(studio, grey(RAYLANE_MATERIAL_MIRROR, 0.5));
    add_square(studio, 2, 1);
    paint(studio, (RaylaneMaterial){.hides_back = true});
    set_sky(studio, 1);
    assert_near(shoot(studio), 0.5, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        studio_test(every_white_material_vanishes_in_a_furnace),
        studio_test(rough_surfaces_split_a_sky_between_two_ways_of_finding_it),
        studio_test(glass_reflects_by_fresnels_equations),
        studio_test(glass_bends_rays_by_snells_law_and_thins_their_radiance),
        studio_test(glass_absorbs_by_the_length_inside),
        studio_test(one_sided_glass_is_not_culled),
        studio_test(highlight_has_the_peak_of_ggx),
        studio_test(shadows_are_as_faint_as_what_casts_them),
        studio_test(blended_surface_shows_its_share_of_what_is_behind),
        studio_test(material_can_hide_its_back_also_in_a_mirror),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
