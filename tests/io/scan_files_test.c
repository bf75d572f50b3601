/* The calls behind raylane scan that the command does not reach. */
#include "fixture.h"

#include <raylane/image.h>
#include <raylane/scan_files.h>

#include <stdlib.h>
#include <unistd.h>

typedef struct Rig {
    RaylaneScene *scene;
    RaylaneSensor *sensor;
} Rig;

/* A camera of 3 by 2 pixels that faces a wall at a depth of 2. */
static Rig new_rig(void)
{
    Rig rig;
    RaylaneSensorFile file;
    assert_int_equal(raylane_sensor_parse("camera: {width: 3, height: 2, fov: 90}", &file, NULL), RAYLANE_OK);
    assert_int_equal(raylane_sensor_create(&file.spec, &rig.sensor, NULL), RAYLANE_OK);
    assert_int_equal(raylane_scene_create(NULL, &rig.scene, NULL), RAYLANE_OK);
    const RaylanePlane wall = {.normal = {0, 0, 1}, .offset = 2};
    assert_int_equal(raylane_add_plane(rig.scene, &wall, NULL, NULL), RAYLANE_OK);
    assert_int_equal(raylane_scene_commit(rig.scene, NULL, NULL), RAYLANE_OK);
    return rig;
}

static void free_rig(Rig rig)
{
    raylane_sensor_destroy(rig.sensor);
    raylane_scene_destroy(rig.scene);
}

static void a_sensors_text_cut_at_any_length_is_read_or_refused_with_a_place(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "lidar: {elevations: [1, 2], azimuth_offsets: [3, 4], azimuths: [-45, 45]}\nrange: [1, .inf]\naxes: camera\n"
        "noise: {sigma: 1}\nmount: {rotate: [0, 9, 0]}\npose: {eye: [0, 0, 0], up: [0, 0, 1]}",
        "%YAML:1.0\n---\nwidth: 4\nheight: 3\nK: [[1, 0, 2], [0, 1, 1], [0, 0, 1]]\nD: [[0, 0, 0, 0]]\nroi: {width: "
        "2}"};
    for (size_t i = 0; i < COUNT(texts); i++)
        for (size_t length = 0; length <= strlen(texts[i]); length++) {
            char *cut = strndup(texts[i], length);
            RaylaneSensorFile file;
            RaylaneError error;
            if (raylane_sensor_parse(cut, &file, &error) == RAYLANE_OK) {
                assert_int_equal(raylane_check_sensor(&file.spec, NULL), RAYLANE_OK);
            } else {
                assert_mentions(error.message, "sensor:");
                assert_true(texts[i][length] != '\0');
            }
            free(cut);
        }
}

static void a_frames_number_goes_in_its_placeholder_or_before_the_extension(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"a.png", "a.000012.png"},       {"%d.png", "12.png"},
                                           {"a_%04d.png", "a_0012.png"},    {"#/###.png", "#/012.png"},
                                           {"9%s%.png", "9%s%.000012.png"}, {"a.b/c", "a.b/c.000012"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        char *path = raylane_frame_path(cases[i][0], 12);
        assert_string_equal(path, cases[i][1]);
        free(path);
    }
}

static void openexr_reads_a_depth_image_and_a_missing_field_is_named(void **state)
{
    (void)state;
    const Rig rig = new_rig();
    float depth[6];
    RaylaneScan scan = {RAYLANE_FLOAT32, depth};
    assert_int_equal(raylane_scan(rig.scene, rig.sensor, NULL, &scan, NULL), RAYLANE_OK);
    RaylaneError error;
    const RaylaneScanOutput image = {"a.exr", RAYLANE_SCAN_DEPTH}, cloud = {"a.ply", RAYLANE_SCAN_CLOUD};
    assert_int_equal(raylane_scan_save(&image, rig.sensor, &scan, NULL, NULL, &error), RAYLANE_OK);
    RaylaneBitmap bitmap;
    assert_int_equal(raylane_bitmap_load("a.exr", &bitmap, &error), RAYLANE_OK);
    assert_true(bitmap.width == 3 && bitmap.height == 2 && ((const float *)bitmap.pixels)[5] == 2);
    free(bitmap.pixels);
    assert_int_equal(raylane_scan_save(&cloud, rig.sensor, &scan, NULL, NULL, &error), RAYLANE_BAD_INPUT);
    assert_mentions(error.message, "lacks its range");
    free_rig(rig);
}

static bool stop_halfway(void *user, double done)
{
    (void)user;
    return done < 0.5;
}

static void a_cancelled_recording_keeps_the_frames_that_it_finished(void **state)
{
    (void)state;
    const Rig rig = new_rig();
    RaylaneTransform poses[8];
    for (size_t i = 0; i < COUNT(poses); i++)
        poses[i] = (RaylaneTransform){{{1}, {0, 1}, {0, 0, 1}}};
    RaylaneRecording recording = {poses,
                                  .end = COUNT(poses),
                                  .outputs = &(RaylaneScanOutput){"f#.npy", RAYLANE_SCAN_RANGE},
                                  .output_count = 1,
                                  .threads = 1,
                                  .progress = {stop_halfway}};
    assert_int_equal(raylane_record(rig.scene, rig.sensor, &recording, NULL), RAYLANE_BAD_INPUT);
    recording.is_numbered = true;
    assert_int_equal(raylane_record(rig.scene, rig.sensor, &recording, NULL), RAYLANE_CANCELLED);
    assert_true(recording.frames == 4 && recording.returns == 24);
    assert_true(access("f3.npy", F_OK) == 0 && access("f4.npy", F_OK) != 0);
    free_rig(rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sensors_text_cut_at_any_length_is_read_or_refused_with_a_place),
        cmocka_unit_test(a_frames_number_goes_in_its_placeholder_or_before_the_extension),
        cmocka_unit_test(openexr_reads_a_depth_image_and_a_missing_field_is_named),
        cmocka_unit_test(a_cancelled_recording_keeps_the_frames_that_it_finished),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
