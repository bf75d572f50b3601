#include "fixture.h"

#include <raylane/model.h>

#include <math.h>

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
#define PLY_XYZ "property float x\nproperty float y\nproperty float z\n"
#define PLY_RGB(type) "property " type " red\nproperty " type " green\nproperty " type " blue\n"
#define PLY_CORNERS "property list uchar int vertex_indices\n"

/* What the sRGB standard gives for the byte 128. */
static const double middle_gray = 0.2158605;

static RaylaneModel load(const char *path)
{
    RaylaneModel model;
    RaylaneError error;
    if (raylane_model_load(path, &(RaylaneModelOptions){listen_for_warnings()}, &model, &error) != RAYLANE_OK)
        fail_msg("%s", error.message);
    return model;
}

/* Corners are counted through all the triangles. Null if the triangle lacks the attribute. */
static const float *value_at(const RaylaneModel *model, RaylaneAttributeUse use, size_t corner)
{
    const RaylaneAttribute *attribute = &model->attributes[use];
    if (!attribute->values || attribute->corners[corner / 3 * 3] == RAYLANE_NO_CORNER)
        return NULL;
    assert_true(attribute->corners[corner] < attribute->count);
    return &attribute->values[(size_t)raylane_attribute_width(use) * attribute->corners[corner]];
}

static void assert_value(const RaylaneModel *model, RaylaneAttributeUse use, size_t corner, double x, double y,
                         double z)
{
    const float *value = value_at(model, use, corner);
    assert_non_null(value);
    assert_float_equal(value[0], x, 1e-6);
    assert_float_equal(value[1], y, 1e-6);
    if (use != RAYLANE_ATTRIBUTE_UV0)
        assert_float_equal(value[2], z, 1e-6);
}

static void assert_uv_is_position(const RaylaneModel *model)
{
    for (size_t i = 0; i < 3 * model->triangle_count; i++) {
        const double *position = &model->vertices[3 * (size_t)model->triangles[i]];
        assert_value(model, RAYLANE_ATTRIBUTE_UV0, i, position[0], position[1], 0);
    }
}

/* A fan from the first corner of this arrowhead would cover its notch. */
static void corners_keep_their_values_when_a_concave_face_is_split(void **state)
{
    (void)state;
    RaylaneModel obj =
        load(save_text("arrow.obj", "v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\nvt 9 9\nvt 2 3\nvt 4\nvt 2 1 0\n"
                                    "f 1/6/1 2/-1/1 -2/-2/1 4/2/1\nvt 9 9\nvt 0 0\nvn 0 0 1\n"));
    RaylaneModel ply = load(save_text("arrow.ply", "ply\nformat ascii 1.0\nelement vertex 4\n" PLY_XYZ
                                                   "property float s\nproperty float t\nelement face 1\n"
                                                   "property list uchar float texcoord\n" PLY_CORNERS "end_header\n"
                                                   "0 0 0 9 9\n2 1 0 9 9\n4 0 0 9 9\n2 3 0 9 9\n"
                                                   "8 0 0 2 1 4 0 2 3 4 0 1 2 3\n"));
    assert_memory_not_equal(obj.triangles, ((uint32_t[]){0, 1, 2}), 3 * sizeof(uint32_t));
    assert_uv_is_position(&obj);
    assert_uv_is_position(&ply);
    assert_value(&obj, RAYLANE_ATTRIBUTE_NORMAL, 5, 0, 0, 1);
    raylane_model_free(&obj);
    raylane_model_free(&ply);
}

static void face_with_a_missing_or_bad_index_only_lacks_that_attribute(void **state)
{
    (void)state;
    RaylaneModel model = load(save_text("gaps.obj", SQUARE "vt 0.5 oops\nvn nan 0 1\nf 1 2 3\nf 1/1/1 2/1/1\n"
                                                           "f 1/1/1 2/1/1 3/1/1\nf 1/1/1 2/2/1 3/1/1\n"
                                                           "f 1/-2/1 2/1/1 3/1/1\nf 1/0/1 2/x/1 3/1/1\n"
                                                           "f 1 2/1/1 3/1/99999999999\nf 1 2 3\n"));
    static const bool has_uv[] = {0, 1, 0, 0, 0, 0, 0}, has_normal[] = {0, 1, 1, 1, 0, 0, 0};
    assert_int_equal(model.triangle_count, COUNT(has_uv));
    for (size_t i = 0; i < COUNT(has_uv); i++) {
        assert_int_equal(value_at(&model, RAYLANE_ATTRIBUTE_UV0, 3 * i) != NULL, has_uv[i]);
        assert_int_equal(value_at(&model, RAYLANE_ATTRIBUTE_NORMAL, 3 * i) != NULL, has_normal[i]);
    }
    assert_value(&model, RAYLANE_ATTRIBUTE_UV0, 3, 0.5, 0, 0);
    assert_value(&model, RAYLANE_ATTRIBUTE_NORMAL, 3, 0, 0, 1);
    assert_mentions(heard, "without texture coordinates, as their face names one that the file lacks: 2");
    raylane_model_free(&model);
}

/* Three faces of a cube meet at vertex 1, which is the first corner of each. The second is split there. */
#define CUBE_CORNER(first, second, third) \
    "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv 0 1 1\nvn 0 1 0\n" first "\nf 1 2 3\n" second "\nf 1 3 5 4\n" third

static void smoothing_group_averages_its_own_faces_by_angle(void **state)
{
    (void)state;
    const double third = sqrt(1.0 / 3), half = sqrt(0.5);
    RaylaneModel model = load(save_text("one.obj", CUBE_CORNER("s 1", "", "f 1 4 2\n")));
    assert_value(&model, RAYLANE_ATTRIBUTE_NORMAL, 0, third, third, third);
    raylane_model_free(&model);

    model = load(save_text("two.obj", CUBE_CORNER("s 7", "s 2", "s 7\nf 1 4 2\nf 1//1 2//1 5//1\ns off\nf 1 2 5\n")));
    assert_value(&model, RAYLANE_ATTRIBUTE_NORMAL, 0, 0, half, half);
    assert_value(&model, RAYLANE_ATTRIBUTE_NORMAL, 3, 1, 0, 0);
    assert_value(&model, RAYLANE_ATTRIBUTE_NORMAL, 12, 0, 1, 0);
    assert_null(value_at(&model, RAYLANE_ATTRIBUTE_NORMAL, 15));
    raylane_model_free(&model);
}

#define PLY_TRIANGLE(vertex, face, body) \
    "ply\nformat ascii 1.0\nelement vertex 3\n" PLY_XYZ vertex "element face 1\n" PLY_CORNERS face "end_header\n" body

static void every_way_to_write_a_color_gives_the_same_light(void **state)
{
    (void)state;
    static const char *const files[][2] = {
        {"shares.obj", "v 0 0 0 1 0.50196078 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"},
        {"bytes.obj", "v 0 0 0 2\nv 1 0 0 255 128 0 255\nv 0 1 0\nf 2 3 1\n"},
        {"bytes.ply", PLY_TRIANGLE(PLY_RGB("uchar"), PLY_RGB("float"),
                                   "0 0 0 255 128 0\n1 0 0 0 0 0\n0 1 0 0 0 0\n3 0 1 2 1 1 1\n")},
        {"shorts.ply", PLY_TRIANGLE(PLY_RGB("ushort"), "", "0 0 0 65535 32896 0\n1 0 0 0 0 0\n0 1 0 0 0 0\n3 0 1 2\n")},
        {"floats.ply", PLY_TRIANGLE(PLY_RGB("float"), "", "0 0 0 1 .2158605 -1\n1 0 0 0 0 0\n0 1 0 0 0 0\n3 0 1 2\n")},
        {"faces.ply",
         PLY_TRIANGLE("property uchar red\n", PLY_RGB("uchar"), "0 0 0 1\n1 0 0 1\n0 1 0 1\n3 0 1 2 255 128 0\n")},
    };
    for (size_t i = 0; i < COUNT(files); i++) {
        RaylaneModel model = load(save_text(files[i][0], files[i][1]));
        assert_value(&model, RAYLANE_ATTRIBUTE_COLOR, 0, 1, middle_gray, 0);
        assert_true(value_at(&model, RAYLANE_ATTRIBUTE_COLOR, 0)[3] == 1);
        if (i < 2)
            assert_value(&model, RAYLANE_ATTRIBUTE_COLOR, 1, 1, 1, 1);
        raylane_model_free(&model);
    }
}

static void binary_vertices_and_faces_give_their_attributes(void **state)
{
    (void)state;
    static const char file[] = "ply\nformat binary_little_endian 1.0\nelement vertex 3\nproperty char nz\n"
                               "property char x\nproperty char y\nproperty char z\nproperty char nx\nproperty char ny\n"
                               "property char v\nproperty char u\nelement face 1\n" PLY_CORNERS PLY_RGB(
                                   "uchar") "end_header\n\xff\0\0\0\0\0\0\0\0\2\0\0\1\0\0\2\0\0\3\0\0\1\3\0"
                                            "\3\0\0\0\0\1\0\0\0\2\0\0\0\x80\0\xff";
    RaylaneModel model = load(save_bytes("binary.ply", file, sizeof file - 1));
    assert_uv_is_position(&model);
    assert_value(&model, RAYLANE_ATTRIBUTE_NORMAL, 0, 0, 0, -1);
    assert_value(&model, RAYLANE_ATTRIBUTE_NORMAL, 1, 1, 0, 0);
    assert_value(&model, RAYLANE_ATTRIBUTE_COLOR, 2, middle_gray, 0, 1);
    raylane_model_free(&model);
}

static void geometry_only_reads_no_attributes_or_pictures(void **state)
{
    (void)state;
    save_text("lost.mtl", "newmtl m\nmap_Kd lost.png\n");
    const char *const paths[] = {
        save_text("full.obj", "mtllib lost.mtl\nusemtl m\ns 1\nv 0 0 0 1 0 0\n" SQUARE "vt 0 0\nf 1/1 3/1 4/1\n"),
        save_text("full.ply", PLY_TRIANGLE("comment TextureFile lost.png\nproperty float s\nproperty float t\n",
                                           PLY_RGB("uchar"), "0 0 0 0 0\n1 0 0 0 0\n0 1 0 0 0\n3 0 1 2 9 9 9\n"))};
    for (size_t i = 0; i < COUNT(paths); i++) {
        RaylaneModel model;
        const RaylaneModelOptions options = {listen_for_warnings(), .geometry_only = true};
        assert_int_equal(raylane_model_load(paths[i], &options, &model, NULL), RAYLANE_OK);
        for (int use = 0; use < RAYLANE_ATTRIBUTE_USES; use++)
            assert_null(model.attributes[use].values);
        assert_string_equal(heard, "");
        raylane_model_free(&model);

        model = load(paths[i]);
        assert_mentions(heard, "a texture is left out: cannot find \"lost.png\"");
        raylane_model_free(&model);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(corners_keep_their_values_when_a_concave_face_is_split),
        cmocka_unit_test(face_with_a_missing_or_bad_index_only_lacks_that_attribute),
        cmocka_unit_test(smoothing_group_averages_its_own_faces_by_angle),
        cmocka_unit_test(every_way_to_write_a_color_gives_the_same_light),
        cmocka_unit_test(binary_vertices_and_faces_give_their_attributes),
        cmocka_unit_test(geometry_only_reads_no_attributes_or_pictures),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
