/* Patterns, bitmaps and the attributes of meshes. Under a white sky, open ground shows its own colour. */
#include "studio.h"

/* From this camera, the ten rows under the horizon have more than three cells to a pixel. */
static void assert_even_horizon(Studio *studio, RaylaneMaterial material, double mean)
{
    assert_ok(raylane_add_plane(studio->scene, &(RaylanePlane){.normal = {0, 1, 0}}, NULL, NULL));
    paint(studio, material);
    set_sky(studio, 1);
    studio->camera = (RaylaneCamera){{0, 2, 0}, {1, 2, 1.3}, .fov = 2};
    studio->image.width = studio->image.height = 40;
    studio->options.samples = 1;
    shoot(studio);
    for (int i = 22 * 40; i < 30 * 40; i++)
        assert_near(studio->pixels[3 * i], mean, 0.005);
}

static void patterns_fade_to_their_mean_at_the_horizon_with_one_sample(void **state)
{
    assert_even_horizon(*state, (RaylaneMaterial){.color = {RAYLANE_TEXTURE_CHECKER, {{0}, {1}}}}, 0.5);
    assert_even_horizon(reopen_studio(state), (RaylaneMaterial){.color = {RAYLANE_TEXTURE_GRID, {{0}, {1}}, 1, 0.2}},
                        0.36);
    assert_even_horizon(reopen_studio(state), (RaylaneMaterial){.color = {RAYLANE_TEXTURE_STRIPES, {{0}, {1}}, 1, 0.3}},
                        0.3);
}

static RaylaneMaterial mapped(Studio *studio, RaylaneMapUse use, RaylaneBitmap bitmap)
{
    RaylaneMaterial material = grey(RAYLANE_MATERIAL_DIFFUSE, 1);
    assert_ok(raylane_add_bitmap(studio->look, &bitmap, &material.maps[use].bitmap, NULL));
    return material;
}

static void bitmap_fades_to_its_mean_in_linear_light(void **state)
{
    uint8_t texels[16][4] = {0};
    for (int i = 0; i < 4; i++)
        texels[5 * i][0] = 255;
    assert_even_horizon(*state, mapped(*state, RAYLANE_MAP_COLOR, (RaylaneBitmap){4, 4, RAYLANE_ENCODING_SRGB, texels}),
                        0.25);
}

static double color_at(Studio *studio, double x, double z)
{
    look_down_at(studio, x, z, 1);
    return shoot(studio);
}

static void grid_lines_straddle_whole_numbers(void **state)
{
    Studio *studio = *state;
    add_ground(studio, 1);
    paint(studio, (RaylaneMaterial){.color = {RAYLANE_TEXTURE_GRID, {{0.25}, {0.75}}, 2, 0.2}});
    set_sky(studio, 1);
    assert_near(color_at(studio, -0.54, 0.2), 0.75, 1e-6);
    assert_near(color_at(studio, 0.2, 0.46), 0.75, 1e-6);
    assert_near(color_at(studio, 0.44, 0.56), 0.25, 1e-6);
}

static void bitmap_has_its_bottom_left_at_the_origin_and_wraps_as_asked(void **state)
{
    static const struct {
        RaylaneWrap wrap;
        double u, v, expected;
    } cases[] = {{RAYLANE_WRAP_REPEAT, 0.25, 0.25, 0.4}, {RAYLANE_WRAP_REPEAT, 0.75, 0.75, 0.2},
                 {RAYLANE_WRAP_REPEAT, 0.5, 0.5, 0.4},   {RAYLANE_WRAP_REPEAT, -2.25, 0.25, 1},
                 {RAYLANE_WRAP_REPEAT, 1, 0.25, 0.7},    {RAYLANE_WRAP_CLAMP, 7.25, -3, 1},
                 {RAYLANE_WRAP_MIRROR, 1.25, -0.25, 1},  {RAYLANE_WRAP_MIRROR, 2.25, 0.25, 0.4}};
    Studio *studio = *state;
    RaylaneMaterial material =
        mapped(studio, RAYLANE_MAP_COLOR,
               (RaylaneBitmap){2, 2, RAYLANE_ENCODING_LINEAR, (uint8_t[4][4]){{0}, {51}, {102}, {255}}});
    add_ground(studio, 1);
    set_sky(studio, 1);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        material.maps->wrap[0] = material.maps->wrap[1] = cases[i].wrap;
        paint(studio, material);
        assert_near(color_at(studio, cases[i].u, cases[i].v), cases[i].expected, 1e-5);
    }
}

static const uint32_t square_corners[] = {0, 1, 2, 0, 2, 3};

static void give(Studio *studio, RaylaneAttributeUse use, const float *values,
                 RaylaneAttribute attributes[RAYLANE_ATTRIBUTE_USES])
{
    attributes[use] = (RaylaneAttribute){values, 4, square_corners};
    assert_ok(raylane_set_attributes(studio->look, raylane_object_count(studio->scene) - 1, attributes, 2, NULL));
}

static void vertex_colours_are_blended_and_multiply_the_materials(void **state)
{
    Studio *studio = *state;
    add_square(studio, 0, 1);
    give(studio, RAYLANE_ATTRIBUTE_COLOR, *(float[4][4]){{0}, {1}, {1}, {0}},
         (RaylaneAttribute[RAYLANE_ATTRIBUTE_USES]){0});
    paint(studio, grey(RAYLANE_MATERIAL_DIFFUSE, 0.5));
    set_sky(studio, 1);
    assert_near(color_at(studio, 0.5, 0.9), 0.5 * 0.75, 1e-6);
    assert_near(color_at(studio, -0.5, -0.9), 0.5 * 0.25, 1e-6);
}

static void attribute_with_a_missing_value_is_refused(void **state)
{
    Studio *studio = *state;
    const RaylaneAttribute attributes[RAYLANE_ATTRIBUTE_USES] = {{(float[9]){0}, 3, square_corners}};
    assert_int_equal(raylane_set_attributes(studio->look, 0, attributes, 2, NULL), RAYLANE_BAD_INPUT);
}

/* The bitmap leans the normal to (0.48, 0.36, 0.8); its right is +x and its top is -z unless the chart is mirrored. */
static void normal_map_leans_along_the_bitmaps_axes(void **state)
{
    for (int i = 0; i < 4; i++) {
        const bool is_mirrored = i & 1, has_tangents = i & 2;
        const float hand = is_mirrored ? -1 : 1;
        Studio *studio = reopen_studio(state);
        add_square(studio, 0, 1);
        paint(studio, mapped(studio, RAYLANE_MAP_NORMAL,
                             (RaylaneBitmap){1, 1, RAYLANE_ENCODING_FLOAT, (float[]){0.74F, 0.68F, 0.9F, 1}}));
        RaylaneAttribute attributes[RAYLANE_ATTRIBUTE_USES] = {0};
        const float uvs[] = {0, 0, hand, 0, hand, 1, 0, 1},
                    tangents[] = {hand, 0, 0, hand, hand, 0, 0, hand, hand, 0, 0, hand, hand, 0, 0, hand};
        give(studio, RAYLANE_ATTRIBUTE_UV0, uvs, attributes);
        if (has_tangents)
            give(studio, RAYLANE_ATTRIBUTE_TANGENT, tangents, attributes);
        add_sun(studio, -2, -6, 3, HALF_TURN, 0);
        assert_near(color_at(studio, 0.3, 0.1), (2 * 0.48 * hand + 3 * 0.36 + 6 * 0.8) / 7, 1e-5);
    }
}

/* A prism of twelve sides with a cylinder's normals is lit as the cylinder is, right up to the terminator. */
static void smooth_normals_cast_no_blocky_terminator(void **state)
{
    enum { SIDES = 12 };
    Studio *studio = *state;
    double vertices[2 * SIDES][3];
    float normals[2 * SIDES][3];
    uint32_t corners[SIDES][6];
    for (int i = 0; i < 2 * SIDES; i++) {
        const int side = i / 2;
        const double angle = 2 * HALF_TURN * side / SIDES;
        vertices[i][0] = normals[i][0] = (float)sin(angle);
        vertices[i][1] = normals[i][1] = (float)cos(angle);
        vertices[i][2] = i % 2 ? 1 : -1;
        normals[i][2] = 0;
        for (int corner = 0; corner < 6; corner++)
            corners[side][corner] = (uint32_t)(2 * side + (int[]){0, 1, 3, 0, 3, 2}[corner]) % (2 * SIDES);
    }
    assert_ok(raylane_add_mesh(
        studio->scene, &(RaylaneMesh){{vertices}, 2 * SIDES, RAYLANE_FLOAT64, *corners, 2 * SIDES}, NULL, NULL));
    assert_ok(raylane_set_attributes(
        studio->look, 0, (RaylaneAttribute[RAYLANE_ATTRIBUTE_USES]){{*normals, 2 * SIDES, *corners}}, 2 * SIDES, NULL));
    paint(studio, grey(RAYLANE_MATERIAL_DIFFUSE, 1));
    /* The terminator is at 24 degrees, on a facet that faces 15 and so away from the light. */
    const double terminator = 24 * HALF_TURN / 180;
    add_sun(studio, -cos(terminator), sin(terminator), 0, HALF_TURN, 0);
    studio->options.bounces = 1;
    for (int step = 0; step < 40; step++) {
        const double x = 0.3 + 0.01 * step + 0.005, y = x < 0.5 ? 1 - x * (2 - sqrt(3)) : sqrt(0.75) + 0.5 - x;
        look_down_at(studio, x, 0.1, 3);
        assert_near(shoot(studio), fmax(sin(atan2(x, y) - terminator), 0), 1e-4);
    }
}

static void bent_normals_let_no_light_through_a_wall(void **state)
{
    Studio *studio = *state;
    add_square(studio, 0, 1);
    give(studio, RAYLANE_ATTRIBUTE_NORMAL, *(float[4][3]){{1, 1, -1}, {-1, 1, -1}, {-1, 1, 1}, {1, 1, 1}},
         (RaylaneAttribute[RAYLANE_ATTRIBUTE_USES]){0});
    add_sun(studio, -1, 0.2, 0, 1, 0);
    assert_near(color_at(studio, -0.8, 0.1), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        studio_test(patterns_fade_to_their_mean_at_the_horizon_with_one_sample),
        studio_test(bitmap_fades_to_its_mean_in_linear_light),
        studio_test(grid_lines_straddle_whole_numbers),
        studio_test(bitmap_has_its_bottom_left_at_the_origin_and_wraps_as_asked),
        studio_test(vertex_colours_are_blended_and_multiply_the_materials),
        studio_test(attribute_with_a_missing_value_is_refused),
        studio_test(normal_map_leans_along_the_bitmaps_axes),
        studio_test(smooth_normals_cast_no_blocky_terminator),
        studio_test(bent_normals_let_no_light_through_a_wall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
