#include "fixture.h"

#include <raylane/model.h>

#include <math.h>
#include <sys/stat.h>

#define SQUARE_VERTICES "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\n"
#define PLY_VERTICES "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
#define PLY_FACE "element face 1\nproperty list uchar int vertex_indices\n"
#define PLY_SQUARE "ply\nformat ascii 1.0\n" PLY_VERTICES PLY_FACE "end_header\n0 0 0\n2 0 0\n2 1 0\n0 1 0\n"
#define STL_FACETS                                                                                          \
    "facet normal 0 0 1\n outer loop\n  vertex 0 0 0\n  vertex 2 0 0\n  vertex 2 1 0\n endloop\nendfacet\n" \
    "facet normal 0 0 1\n outer loop\n  vertex 0 0 0\n  vertex 2 1 0\n  vertex 0 1 0\n endloop\nendfacet\n"

typedef struct File {
    const char *name, *bytes;
    size_t size;
    const char *message; /* part of the warning or error; null if there should be none */
} File;

#define BYTES(literal) literal, sizeof(literal) - 1
#define F0 "\0\0\0\0"
#define F1 "\0\0\x80\x3f"
#define F2 "\0\0\0\x40"
#define I1 "\1\0\0\0"
#define I2 "\2\0\0\0"
#define I3 "\3\0\0\0"
#define BINARY_PLY(faces) \
    "ply\nformat binary_little_endian 1.0\n" PLY_VERTICES faces "end_header\n" F0 F0 F0 F2 F0 F0 F2 F1 F0 F0 F1 F0
#define BINARY_STL(count)                                                                                            \
    "solid, although this is binary                                                  " count F0 F0 F0 F0 F0 F0 F2 F0 \
        F0 F2 F1 F0 "\0\0" F0 F0 F0 F0 F0 F0 F2 F1 F0 F0 F1 F0 "\0\0"

/* Each is the rectangle from (0, 0) to (2, 1), split from its first corner. */
static const File squares[] = {
    {"plain.obj", BYTES(SQUARE_VERTICES "f 1 2 3 4\n")},
    {"UPPER.OBJ", BYTES("\xEF\xBB\xBFV 0 0 0\r\nV 2 0 0\r\nV 2 1 0\r\nV 0 1 0\r\nF 1 2 3 4")},
    {"mac.obj", BYTES("v 0 0 0\rv 2 0 0\rv 2 1 0\rv 0 1 0\rf 1 2 3 4\r")},
    {"slashes.obj", BYTES(SQUARE_VERTICES "vt 0 0\nvn 0 0 1\nf 1/1 2/1 3/1\nf 1//1 3/1/1 4//1 # end\n")},
    {"attributes.obj", BYTES("vt 0 0\nvn 0 0 1\ns 1\nv 0 0 0 1 1 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nusemtl a \\\n b\n"
                             "f 1/1 2/-1 3/1\nf 1/1/1 3/1/-1 4/1/1\n")},
    {"relative.obj", BYTES("v 0 0 0\nv 2 0 0\nv 2 1 0\nf -3 -2 -1\nv 0 1 0\nf -4 -2 -1\nv 9 9 9\n")},
    {"forward.obj", BYTES("f 1 2 3 4\n" SQUARE_VERTICES)},
    {"continued.obj", BYTES("v 0 0 \\\n 0\n\tv\t2 0 0#\nv 2 1 0 1 0 0\nv 0 1 0 0.5\nf 1 2\\\r\n 3 \\ \n4\n")},
    {"continued-unread.obj", BYTES("g left \\\n v \\\r\n f\n" SQUARE_VERTICES "v 9 9 9 \\\n 1 0 0\nl 1 \\\n 2\n"
                                   "f 1 2 3 4\ns \\")},
    {"paths.obj", BYTES("# from C: \\\nv 0 0 0\no parts\\\nv 2 0 0 # \\\nv 2 1 0\nv 0 1 0\nf 1 2 3 4\n")},
    {"comma.obj", BYTES("v 0,0 0,0 0,0\nv 2,0 0 0\nv 2,0 1,0 0\nv 0 1,0 0\nf 1 2 3 4\n")},
    {"lines.obj", BYTES(SQUARE_VERTICES "l 1 2 3\np 1\nf 1 2\nf 1 2 3 4\n"), "fewer than three corners: 1"},
    {"unused.obj", BYTES(SQUARE_VERTICES "v 1 3.1+e2 0\nf 1 2 3 4\n"), "unused.obj:5:5: expected a coordinate"},
    {"curved.obj", BYTES(SQUARE_VERTICES "surf 0 1 0 1 1 2 3 4\nf 1 2 3 4\n"), "ignored \"surf\""},
    {"lonely.obj", BYTES("mtllib gone.mtl\n" SQUARE_VERTICES "usemtl red\nf 1 2 3 4\n"), "library \"gone.mtl\""},
    {"plain.ply", BYTES(PLY_SQUARE "4 0 1 2 3")},
    {"extra.ply", BYTES(PLY_SQUARE "4 0 1 2 3\n3 0 1 2\n"), "beyond what the header promises"},
    {"shuffled.ply",
     BYTES("ply\r\nformat ascii 1.0\r\nMade by hand\r\nelement face 1\r\nproperty list uchar float uv\r\n"
           "property list int uint vertex_index\r\nproperty uchar red\r\nelement nothing 99999999999\r\n"
           "element vertex 4\r\nproperty short z\r\nproperty double y\r\nproperty list uchar int n\r\n"
           "property float32 x\r\nelement edge 1\r\nproperty int x\r\nend_header\r\n"
           "2 .5 .5 4 0 1 2 3 255\r\n\r\n0 0 0 0\r\n0 0 1 7 2\r\n0 1 0 2\r\n0 1 0 0\r\n5\r\n")},
    {"attributes.ply",
     BYTES(BINARY_PLY(PLY_FACE "property list uchar char texcoord\nproperty char r\nproperty char g\nproperty char "
                               "b\nproperty char texnumber\n") "\4" F0 I1 I2 I3 "\10" I1 I1 I2)},
    {"quad.ply", BYTES(BINARY_PLY(PLY_FACE) "\4" F0 I1 I2 I3)},
    {"packed.ply",
     BYTES(BINARY_PLY("element face 2\nproperty list uchar int vertex_indices\nproperty uchar red\n") "\3" F0 I1 I2
                                                                                                      "\3\3" F0 I2 I3
                                                                                                      "\3")},
    {"big.ply", BYTES("ply\nformat binary_big_endian 1.0\nelement vertex 4\nproperty short x\nproperty uchar y\n"
                      "property char z\nelement face 1\nproperty list ushort ushort vertex_indices\nend_header\n"
                      "\0\0\0\0\0\2\0\0\0\2\1\0\0\0\1\0\0\4\0\0\0\1\0\2\0\3")},
    {"plain.stl", BYTES("solid a name\n" STL_FACETS "endsolid a name\n")},
    {"cut.stl", BYTES("solid\n" STL_FACETS), "no endsolid"},
    {"one-line.stl", BYTES("SOLID x FACET NORMAL -1.#IND nan 0 OUTER LOOP VERTEX 0 0 0 VERTEX 2E0 0 0 VERTEX 2 1 0 "
                           "VERTEX 0 1 0 ENDLOOP ENDFACET ENDSOLID x")},
    {"binary.stl", BYTES(BINARY_STL(I2))},
    {"padded.stl", BYTES(BINARY_STL(I2) "\r\n")},
    {"uncounted.stl", BYTES(BINARY_STL(F0)), "promises 0 triangles but the file has room for 2"},
};

static const File faults[] = {
    {"empty.stl", BYTES(""), "empty.stl: no surface"},
    {"cloud.obj", BYTES(SQUARE_VERTICES), "no surface: the file has vertices (4) but no faces"},
    {"model.xyz", BYTES("1 2 3"), "must end in .obj, .ply or .stl"},
    {"wide.obj", BYTES("\xFF\xFEv\0 \0"), "UTF-16"},
    {"zero.obj", BYTES(SQUARE_VERTICES "f 0 1 2\n"), "zero.obj:5:3: expected a vertex number"},
    {"high.obj", BYTES(SQUARE_VERTICES "f 1 2 4294967297\n"), "high.obj:5:7: there is no vertex 4294967297"},
    {"low.obj", BYTES(SQUARE_VERTICES "f 1 2 -5\n"), "low.obj:5:7: this counts back past the first"},
    {"used.obj", BYTES("v 0 0 0\r\nv 1 0\r\nv 0 1 0\r\nf 1 2 3"),
     "used.obj:2:6: expected a coordinate, but the line ends"},
    {"other.ply", BYTES(SQUARE_VERTICES), "not a PLY file"},
    {"type.ply", BYTES("ply\nformat ascii 1.0\nelement vertex 1\nproperty real x\n"), "type.ply:4:10: expected a type"},
    {"flat.ply", BYTES("ply\nformat ascii 1.0\nelement vertex 1\nproperty int x\nproperty int y\nend_header\n1 2"),
     "no property z"},
    {"vast.ply", BYTES(BINARY_PLY("element face 2000000000\nproperty list uchar int vertex_indices\n")),
     "promises 2,000,000,000 face records"},
    {"high.ply", BYTES(PLY_SQUARE "3 0 1 4\n"), "high.ply:14:7: face 0: there is no vertex 4"},
    {"low.ply", BYTES(BINARY_PLY(PLY_FACE) "\3" F0 I1 "\xff\xff\xff\xff"), "there is no vertex -1"},
    {"shifted.ply", BYTES(PLY_SQUARE "3 0 1 2 3\n"), "do not match the header's properties"},
    {"vast.stl", BYTES(BINARY_STL("\xb4\4\0\0")), "promises 1,204 triangles but the file ends after 2"},
    {"word.stl", BYTES("solid\nfacet normal 0 0 1\nouter loop\nvertex 0 O 0\n"),
     "word.stl:4:10: expected a coordinate"},
};

static RaylaneModel load(const char *path)
{
    RaylaneModel model;
    RaylaneError error;
    if (raylane_model_load(path, &(RaylaneModelOptions){listen_for_warnings()}, &model, &error) != RAYLANE_OK)
        fail_msg("%s", error.message);
    return model;
}

static void every_way_to_write_a_square_gives_the_same_triangles(void **state)
{
    (void)state;
    static const double expected[6][3] = {{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {0, 0, 0}, {2, 1, 0}, {0, 1, 0}};
    for (const File *file = squares; file < squares + COUNT(squares); file++) {
        RaylaneModel model = load(save_bytes(file->name, file->bytes, file->size));
        if (model.triangle_count != 2)
            fail_msg("%s has %zu triangles", file->name, model.triangle_count);
        for (size_t i = 0; i < 6; i++)
            assert_memory_equal(&model.vertices[3 * model.triangles[i]], expected[i], sizeof expected[i]);
        if (file->message)
            assert_mentions(heard, file->message);
        else
            assert_string_equal(heard, "");
        raylane_model_free(&model);
    }
}

static void faults_are_named_with_their_place(void **state)
{
    (void)state;
    for (const File *file = faults; file < faults + COUNT(faults); file++) {
        RaylaneModel model;
        RaylaneError error;
        save_bytes(file->name, file->bytes, file->size);
        assert_int_equal(raylane_model_load(file->name, NULL, &model, &error), RAYLANE_BAD_INPUT);
        assert_mentions(error.message, file->message);
        assert_null(model.vertices);
    }
}

static void assert_sound_or_refused(const char *path)
{
    RaylaneModel model;
    RaylaneError error;
    if (raylane_model_load(path, NULL, &model, &error) != RAYLANE_OK) {
        assert_int_equal(error.status, RAYLANE_BAD_INPUT);
        assert_mentions(error.message, path);
    }
    for (size_t i = 0; i < 3 * model.triangle_count; i++)
        assert_true(model.triangles[i] < model.vertex_count);
    for (const RaylaneAttribute *each = model.attributes; each < model.attributes + RAYLANE_ATTRIBUTE_USES; each++)
        for (size_t i = 0; each->values && i < 3 * model.triangle_count; i++)
            assert_true(each->corners[i] < each->count || each->corners[i / 3 * 3] == RAYLANE_NO_CORNER);
    raylane_model_free(&model);
}

static void file_cut_or_damaged_anywhere_is_sound_or_refused(void **state)
{
    (void)state;
    for (const File *file = squares; file < squares + COUNT(squares); file++) {
        for (size_t at = 0; at < file->size; at++) {
            assert_sound_or_refused(save_bytes(file->name, file->bytes, at));
            char damaged[1024];
            memcpy(damaged, file->bytes, file->size);
            damaged[at] = "\0\n -9\\\xff"[random_bits() % 7];
            assert_sound_or_refused(save_bytes(file->name, damaged, file->size));
        }
    }
}

static void coordinates_keep_every_digit_and_may_be_non_finite(void **state)
{
    (void)state;
    RaylaneModel model =
        load(save_text("survey.obj", "v 500000.000001 5400000.1234567891 -inf\nv nan -1.#IND 0\nf 1 2 1 2"));
    assert_true(model.vertices[0] == 500000.000001 && model.vertices[1] == 5400000.1234567891);
    assert_true(model.vertices[2] == -INFINITY && isnan(model.vertices[3]) && isnan(model.vertices[4]));
    assert_int_equal(model.triangle_count, 2);
    assert_int_equal(model.up, RAYLANE_AXIS_Y);
    raylane_model_free(&model);
}

static void strips_keep_one_winding_and_drop_their_joins(void **state)
{
    (void)state;
    RaylaneModel model =
        load(save_text("strips.ply", "ply\nformat ascii 1.0\n" PLY_VERTICES
                                     "element tristrips 1\nproperty list int int vertex_indices\nend_header\n"
                                     "0 0 0\n2 0 0\n2 1 0\n0 1 0\n9 1 2 0 3 3 -1 3 2 1\n"));
    static const uint32_t expected[] = {1, 2, 0, 0, 2, 3, 3, 2, 1};
    assert_int_equal(model.triangle_count, 3);
    assert_memory_equal(model.triangles, expected, sizeof expected);
    assert_int_equal(model.up, RAYLANE_AXIS_Z);
    raylane_model_free(&model);
}

static void triangles_take_the_material_named_before_their_face(void **state)
{
    (void)state;
    assert_int_equal(mkdir("paints", 0777), 0);
    save_text("paints/warm tones.mtl", "newmtl unused\nnewmtl brick red \r\nKd 0.5 0.25 0.125\nd 0.75\nTr 0.5\n");
    save_text("metals.mtl", "newmtl brick\nKs 0.5\nKe 1 2 3\nTr 0.25\nillum 3\n");
    RaylaneModel model = load(
        save_text("painted.obj", "mtllib paints\\warm tones.mtl C:\\work\\metals.mtl # two\n" SQUARE_VERTICES
                                 "f 1 2 3\nusemtl brick red\nf 1 2 3 4\nusemtl brick\nf 1 2 3\nusemtl bric\nf 1 2 3\n"
                                 "usemtl brick red\nf 1 2 3\n"));
    static const int32_t expected[] = {-1, 0, 0, 1, -1, 0};
    assert_memory_equal(model.triangle_materials, expected, sizeof expected);
    assert_int_equal(model.material_count, 2);
    const RaylaneModelMaterial *red = &model.materials[0], *metal = &model.materials[1];
    assert_string_equal(red->name, "brick red");
    assert_true(red->diffuse[2] == 0.125 && red->opacity == 0.75);
    assert_true(metal->specular[2] == 0.5 && metal->emission[1] == 2 && metal->opacity == 0.75 &&
                metal->illumination == 3);
    assert_string_equal(heard, "painted.obj:11:8: no library defines the material \"bric\"\n");
    raylane_model_free(&model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_to_write_a_square_gives_the_same_triangles),
        cmocka_unit_test(faults_are_named_with_their_place),
        cmocka_unit_test(file_cut_or_damaged_anywhere_is_sound_or_refused),
        cmocka_unit_test(coordinates_keep_every_digit_and_may_be_non_finite),
        cmocka_unit_test(strips_keep_one_winding_and_drop_their_joins),
        cmocka_unit_test(triangles_take_the_material_named_before_their_face),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
