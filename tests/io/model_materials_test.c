#include "fixture.h"

#include <raylane/model.h>

#include <math.h>
#include <stdio.h>

#include <png.h>

#define TRIANGLE "v 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 1 0 1 0 0\nvt 0 0\n"
#define FACE "f 1/1 2/1 3/1\n"

/* The model that the latest call of material_of read. */
static RaylaneModel model;

static bool save_png(const char *path, unsigned width, unsigned height, const void *pixels)
{
    png_image image = {.version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGBA};
    return png_image_write_to_file(&image, path, 0, pixels, 0, NULL);
}

static int save_pictures(void **state)
{
    enum { SIDE = 64 };
    static uint8_t ramp[SIDE][SIDE][4]; /* it rises to the right and toward the bottom */
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            for (int channel = 0; channel < 4; channel++)
                ramp[y][x][channel] = channel == 3 ? 255 : (uint8_t)(85 * ((x + y) % 4));
    return enter_scratch_folder(state) || !save_png("Map #1 - old wood.png", 1, 1, "\x80\x40\x20\xff") ||
           !save_png("wood.png", 1, 1, "\x80\x40\x20\xff") || !save_png("leaf.png", 2, 1, "\0\xff\0\xff\0\0\0\0") ||
           !save_png("normals.png", 1, 1, "\x70\x90\xfa\xff") || !save_png("heights.png", SIDE, SIDE, ramp);
}

static int clean_up(void **state)
{
    raylane_model_free(&model);
    return leave_scratch_folder(state);
}

static void load(const char *path)
{
    raylane_model_free(&model);
    assert_int_equal(raylane_model_load(path, &(RaylaneModelOptions){listen_for_warnings()}, &model, NULL), RAYLANE_OK);
}

static RaylaneMaterial material_of(const char *statements)
{
    char text[1024];
    snprintf(text, sizeof text, "newmtl unused\nmap_Kd never looked for.png\nnewmtl m\n%s\n", statements);
    save_text("a.mtl", text);
    load(save_text("a.obj", "mtllib a.mtl\nusemtl \\\n m\n" TRIANGLE FACE));
    return model.materials[0].material;
}

static void statements_choose_the_kind_of_material(void **state)
{
    (void)state;
    static const struct {
        const char *statements;
        RaylaneMaterialType type;
        double red, roughness, transparency;
    } cases[] = {
        {"", RAYLANE_MATERIAL_DIFFUSE, 0.8},
        {"Kd 0.5\nKs 0 0 0\nNs 10\nNi 1.5\nillum 2", RAYLANE_MATERIAL_DIFFUSE, 0.5},
        {"Kd 0.5\nKs 1\nillum 1", RAYLANE_MATERIAL_DIFFUSE, 0.5},
        {"Kd 0.5\nKs 0.5\nNs 30", RAYLANE_MATERIAL_PBR, 0.5, 0.5},
        {"Kd 0.5\nKs 0.25\nNs 510\nillum 3", RAYLANE_MATERIAL_PBR, 0.5, 0.25},
        {"Kd 0.01\nKs 0.95\nNs 30\nillum 5", RAYLANE_MATERIAL_MIRROR, 0.95},
        {"Kd 0.5\nPr 0.125\nPm 1", RAYLANE_MATERIAL_PBR, 0.5, 0.125},
        {"Kd 0.01\nTf 0.1 0.2 0.2\nNi 2.5\nNs 200\nillum 7", RAYLANE_MATERIAL_GLASS, 0.5},
        {"Kd 0 0 1\nd 0.25\nillum 4", RAYLANE_MATERIAL_GLASS, 0.75},
        {"Kd 0\nTf 1 1 1\nNi 1.00\nillum 4", RAYLANE_MATERIAL_DIFFUSE, 0}, /* as Maya writes black paint */
        {"Tr 0.25", RAYLANE_MATERIAL_DIFFUSE, 0.8, 0, 0.25},
        {"d 0\nTr 1", RAYLANE_MATERIAL_DIFFUSE, 0.8},
        {"Kd 0 0 0\nmap_Kd wood.png", RAYLANE_MATERIAL_DIFFUSE, 1},
        {"map_Kd wood.png", RAYLANE_MATERIAL_DIFFUSE, 1},
        {"Kd 0.5\nmap_Kd wood.png", RAYLANE_MATERIAL_DIFFUSE, 0.5},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const RaylaneMaterial material = material_of(cases[i].statements);
        if (material.type != cases[i].type || fabs(material.color.colors[0][0] - cases[i].red) > 1e-12 ||
            fabs(material.roughness - cases[i].roughness) > 1e-12 || material.transparency != cases[i].transparency ||
            heard[0])
            fail_msg("%s\ngave type %d. %s", cases[i].statements, material.type, heard);
    }
}

/* Blender writes (1 - roughness)^2 * 1000. */
static void blenders_roughness_comes_back(void **state)
{
    (void)state;
    save_text("b.mtl", "# Blender 3.4.1 MTL File: 'None'\nnewmtl m\nNs 250\nKs 0.5\nillum 2\n");
    load(save_text("b.obj", "mtllib b.mtl\nusemtl m\n" TRIANGLE FACE));
    assert_true(model.materials[0].material.roughness == 0.5);
}

static void look_accepts_the_material_whatever_its_values(void **state)
{
    (void)state;
    static const char *const values[] = {"-1", "0", "0.5", "255", "1e300", "-1e300", "nan"};
    static const char *const keywords[] = {"Kd", "Ks", "Ke", "Tf", "Ns", "Ni", "Pr", "Pm", "d", "Tr"};
    RaylaneLook *look;
    assert_int_equal(raylane_look_create(&look, NULL), RAYLANE_OK);
    for (int round = 0; round < 300; round++) {
        char text[512];
        int length = sprintf(text, "illum %d\n", round % 12);
        for (size_t i = 0; i < COUNT(keywords); i++)
            if (random_bits() % 3)
                length += sprintf(text + length, "%s %s\n", keywords[i], values[random_bits() % COUNT(values)]);
        const RaylaneMaterial material = material_of(text);
        RaylaneError error;
        uint32_t id;
        if (raylane_add_material(look, &material, &id, &error) != RAYLANE_OK)
            fail_msg("%s%s", text, error.message);
    }
    raylane_look_destroy(look);
}

static void map_options_may_stand_on_either_side_of_the_name(void **state)
{
    (void)state;
    static const char *const statements[] = {
        "map_Kd -s 2 3 1 -o 0.5 -0.25 -clamp on Map #1 - old wood.png",
        "MAP_KD -blendu off -mm 0 1 -t 1 -CLAMP ON -o 0,5 -0,25 0 -new 4 -s 2 3 \"MAP #1 - OLD WOOD.PNG\" # planks",
        "map_kd\tC:\\maps\\wood.png -s 2 3 -o 0.5 -0.25 -clamp on"};
    static const double transform[2][3] = {{2, 0, 0.5}, {0, 3, -0.25}};
    for (size_t i = 0; i < COUNT(statements); i++) {
        const RaylaneMap map = material_of(statements[i]).maps[RAYLANE_MAP_COLOR];
        assert_string_equal(heard, "");
        assert_int_equal(map.bitmap, 1);
        assert_memory_equal(map.transform, transform, sizeof transform);
        assert_int_equal(map.wrap[1], RAYLANE_WRAP_CLAMP);
    }
}

static void picture_is_decoded_once_and_encoded_by_its_use(void **state)
{
    (void)state;
    const RaylaneMaterial material = material_of("map_Kd wood.png\nmap_Ke ./wood.png\nmap_Pr -imfchan g WOOD.png");
    assert_int_equal(model.bitmap_count, 2);
    const RaylaneBitmap *color = &model.bitmaps[material.maps[RAYLANE_MAP_EMISSION].bitmap - 1];
    const RaylaneBitmap *roughness = &model.bitmaps[material.maps[RAYLANE_MAP_ROUGHNESS].bitmap - 1];
    assert_int_equal(color->encoding, RAYLANE_ENCODING_SRGB);
    assert_int_equal(roughness->encoding, RAYLANE_ENCODING_LINEAR);
    assert_ptr_equal(color->pixels, roughness->pixels);
    assert_true(material.roughness == 1 && material.emission[0] == 1 &&
                material.maps[RAYLANE_MAP_ROUGHNESS].channel == 1);
    assert_null(model.attributes[RAYLANE_ATTRIBUTE_COLOR].values);
}

static void opacity_comes_from_alpha_where_the_picture_has_it(void **state)
{
    (void)state;
    RaylaneMaterial material = material_of("map_Kd leaf.png");
    assert_true(material.alpha == RAYLANE_ALPHA_MASK && material.maps[RAYLANE_MAP_OPACITY].channel == 3);
    material = material_of("map_Kd leaf.png\nmap_d leaf.png\nd 0.5\nillum 9");
    assert_true(material.alpha == RAYLANE_ALPHA_BLEND && material.maps[RAYLANE_MAP_OPACITY].channel == 3);
    assert_true(material.type == RAYLANE_MATERIAL_DIFFUSE && model.bitmap_count == 1);
    material = material_of("map_Kd leaf.png\nmap_d heights.png");
    assert_true(material.alpha == RAYLANE_ALPHA_BLEND && material.maps[RAYLANE_MAP_OPACITY].channel == 0);
    assert_int_equal(material_of("map_Kd wood.png\nmap_d wood.png").alpha, RAYLANE_ALPHA_OPAQUE);
}

static void bump_map_holds_normals_or_heights(void **state)
{
    (void)state;
    assert_true(material_of("map_Bump -bm 0.25 normals.png").normal_scale == 0.25);
    assert_memory_equal(model.bitmaps[0].pixels, "\x70\x90\xfa", 3);
    material_of("norm normals.png\nbump heights.png");
    assert_true(model.bitmap_count == 1 && model.bitmaps[0].width == 1);
    assert_int_equal(material_of("bump -bm 0 normals.png").maps[RAYLANE_MAP_NORMAL].bitmap, 0);

    /* A third of white for each 1/64 of the width, with white at 1/256, is a slope of 1/12. */
    material_of("bump heights.png");
    const uint8_t *normal = (const uint8_t *)model.bitmaps[0].pixels + (size_t)4 * (64 + 1);
    assert_int_equal(model.bitmaps[0].encoding, RAYLANE_ENCODING_LINEAR);
    assert_float_equal((normal[0] - 127.5) / (normal[2] - 127.5), -1.0 / 12, 0.005);
    assert_float_equal((normal[1] - 127.5) / (normal[2] - 127.5), 1.0 / 12, 0.005);
}

static void picture_that_cannot_be_had_is_one_warning(void **state)
{
    (void)state;
    const RaylaneMaterial material = material_of("Kd 0.5\nKe 1\nmap_Kd gone.png\nmap_Ke gone.png");
    assert_string_equal(heard, "a.mtl: a texture is left out: cannot find \"gone.png\"\n");
    assert_true(material.color.colors[0][0] == 0.5 && material.emission[0] == 0 && model.bitmap_count == 0);
    save_text("broken.png", "\x89PNG");
    assert_int_equal(material_of("map_Kd broken.png").maps[RAYLANE_MAP_COLOR].bitmap, 0);
    assert_mentions(heard, "a texture is left out: broken.png: ");
}

static void ply_faces_take_the_texture_that_they_number(void **state)
{
    (void)state;
    load(save_text("scan.ply", "ply\nformat ascii 1.0\ncomment TextureFile unused.png\ncomment TextureFile wood.png\n"
                               "comment TextureFile Map #1 - old wood.png\nelement vertex 3\nproperty float x\n"
                               "property float y\nproperty float z\nelement face 4\n"
                               "property list uchar int vertex_indices\nproperty list uchar float texcoord\n"
                               "property int texnumber\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2 6 0 0 1 0 0 1 2\n"
                               "3 0 1 2 0 1\n3 0 1 2 6 0 0 1 0 0 1 1\n3 0 1 2 6 0 0 1 0 0 1 3\n"));
    assert_string_equal(heard, "");
    assert_memory_equal(model.triangle_materials, ((int32_t[]){0, -1, 1, -1}), 4 * sizeof(int32_t));
    assert_string_equal(model.materials[1].name, "wood.png");
    assert_int_equal(model.materials[1].material.maps[RAYLANE_MAP_COLOR].bitmap, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(statements_choose_the_kind_of_material),
        cmocka_unit_test(blenders_roughness_comes_back),
        cmocka_unit_test(look_accepts_the_material_whatever_its_values),
        cmocka_unit_test(map_options_may_stand_on_either_side_of_the_name),
        cmocka_unit_test(picture_is_decoded_once_and_encoded_by_its_use),
        cmocka_unit_test(opacity_comes_from_alpha_where_the_picture_has_it),
        cmocka_unit_test(bump_map_holds_normals_or_heights),
        cmocka_unit_test(picture_that_cannot_be_had_is_one_warning),
        cmocka_unit_test(ply_faces_take_the_texture_that_they_number),
    };
    return cmocka_run_group_tests(tests, save_pictures, clean_up);
}
