/* Depth cameras and LiDARs, against closed forms and against rays that are cast one by one. */
#include "support.h"

#include <raylane/scan.h>

typedef struct Frame {
    size_t count;
    double *depth, *range, (*position)[3], (*normal)[3];
    RaylaneScan scan;
} Frame;

static RaylaneSensor *sensor_of(const RaylaneSensorSpec *spec)
{
    RaylaneSensor *sensor;
    assert_ok(raylane_sensor_create(spec, &sensor, NULL));
    return sensor;
}

static Frame blank_frame(size_t count)
{
    Frame frame = {count, allocate(count, sizeof(double)), allocate(count, sizeof(double)),
                   allocate(count, sizeof(double[3])), allocate(count, sizeof(double[3]))};
    frame.scan = (RaylaneScan){RAYLANE_FLOAT64,
                               frame.depth,
                               frame.range,
                               frame.position,
                               frame.normal,
                               allocate(count, sizeof(int32_t)),
                               allocate(count, sizeof(int32_t))};
    return frame;
}

static Frame scan_with(const RaylaneScene *scene, const RaylaneSensorSpec *spec, const RaylaneScanOptions *options)
{
    RaylaneSensor *sensor = sensor_of(spec);
    const RaylaneSensorInfo info = raylane_sensor_info(sensor);
    Frame frame = blank_frame((size_t)info.width * info.height);
    assert_ok(raylane_scan(scene, sensor, options, &frame.scan, NULL));
    raylane_sensor_destroy(sensor);
    return frame;
}

static void free_frame(Frame *frame)
{
    void *const arrays[] = {frame->depth,  frame->range,       frame->position,
                            frame->normal, frame->scan.object, frame->scan.primitive};
    for (size_t i = 0; i < COUNT(arrays); i++)
        free(arrays[i]);
}

static RaylaneScene *scene_of_plane(RaylanePlane plane)
{
    RaylaneScene *scene = new_scene();
    assert_ok(raylane_add_plane(scene, &plane, NULL, NULL));
    return committed(scene);
}

static RaylaneScene *dome(double radius)
{
    RaylaneScene *scene = new_scene();
    assert_ok(raylane_add_sphere(scene, &(RaylaneSphere){.radius = radius}, NULL, NULL));
    return committed(scene);
}

static RaylaneSensorSpec preset(const char *name)
{
    RaylaneSensorSpec spec;
    assert_ok(raylane_sensor_preset(name, &spec, NULL));
    return spec;
}

static RaylaneTransform aimed(const RaylaneSensorSpec *spec, RaylaneCamera view)
{
    RaylaneTransform pose;
    assert_ok(raylane_aim_sensor(spec, &view, &pose, NULL));
    return pose;
}

TEST(a_wall_has_one_depth_and_a_range_that_grows_outward)
{
    RaylaneScene *scene = scene_of_plane((RaylanePlane){.point = {0, 0, 3}, .normal = {0, 0, 1}});
    static const unsigned sizes[][2] = {{1, 1}, {3, 500}, {33, 47}, {131, 19}, {1025, 2}};
    for (size_t size = 0; size < COUNT(sizes); size++) {
        const unsigned width = sizes[size][0];
        Frame frame = scan_with(scene, &(RaylaneSensorSpec){{100, 200, 10, 20, width, sizes[size][1]}}, NULL);
        assert_int_equal(frame.scan.returns, frame.count);
        for (size_t i = 0; i < frame.count; i++) {
            const size_t row = i / width;
            const double x = 3 * ((double)(i % width) - 10) / 100, y = 3 * ((double)row - 20) / 200;
            assert_exactly(frame.depth[i], 3);
            assert_near(frame.range[i], sqrt(x * x + y * y + 9), 1e-13);
            assert_vector(frame.position[i], x, y, 3, 1e-13);
            assert_vector(frame.normal[i], 0, 0, -1, 0);
        }
        free_frame(&frame);
    }
    raylane_scene_destroy(scene);
}

static void assert_ray_agrees(const RaylaneScene *scene, const RaylaneTransform *pose, const double own[3],
                              const Frame *frame, size_t pixel)
{
    RaylaneRay ray = {0};
    for (int row = 0; row < 3; row++) {
        ray.origin[row] = pose->rows[row][3];
        for (int i = 0; i < 3; i++)
            ray.direction[row] += pose->rows[row][i] * own[i];
    }
    RaylaneHit hit;
    assert_ok(raylane_cast_one(scene, &ray, &hit, NULL));
    assert_int_equal(frame->scan.object[pixel], hit.object);
    assert_int_equal(frame->scan.primitive[pixel], hit.primitive);
    if (hit.object < 0) {
        assert_true(frame->depth[pixel] == INFINITY && frame->range[pixel] == INFINITY &&
                    isnan(frame->position[pixel][0]));
        return;
    }
    assert_vector(frame->position[pixel], hit.position[0], hit.position[1], hit.position[2], 1e-9);
    assert_vector(frame->normal[pixel], hit.normal[0], hit.normal[1], hit.normal[2], 1e-12);
}

TEST(every_pixel_and_beam_meets_what_its_own_ray_does)
{
    Random random = {7};
    TestMesh mesh = lumpy_ball(8);
    for (uint64_t round = 0; round < 12 * test_rounds(); round++) {
        const RaylaneTransform placement = random_transform(&random, 1, 1);
        RaylaneScene *scene = new_scene();
        add_test_mesh(scene, &mesh, &(RaylaneObjectOptions){round % 3 ? &placement : NULL});
        if (round % 3 == 2)
            assert_ok(raylane_add_sphere(scene, &(RaylaneSphere){{1, 1, 0}, 0.5}, NULL, NULL));
        committed(scene);
        RaylaneCamera view = {0};
        for (int axis = 0; axis < 3; axis++) {
            view.eye[axis] = random_between(&random, -7, 7);
            view.target[axis] = random_between(&random, -2, 2);
        }
        const bool is_lidar = round % 2;
        RaylaneSensorSpec spec = is_lidar ? (RaylaneSensorSpec){.lidar = {60, 300}}
                                          : (RaylaneSensorSpec){{120, 60, 140, 31, 300, 60, .skew = 12}};
        raylane_spread_beams(&spec.lidar, -29.5, 29.5);
        const RaylaneTransform pose = aimed(&spec, view);
        Frame frame = scan_with(scene, &spec, &(RaylaneScanOptions){&pose, .in_world = true});
        for (int y = 0; y < 60; y++)
            for (int x = 0; x < 300; x++) {
                const double around = PI - x * PI / 150, up = (29.5 - y) * PI / 180, down = (y - 31) / 60.0;
                const double beam[] = {cos(up) * cos(around), cos(up) * sin(around), sin(up)};
                const double sight[] = {(x - 140 - 12 * down) / 120, down, 1};
                assert_ray_agrees(scene, &pose, is_lidar ? beam : sight, &frame, (size_t)y * 300 + x);
            }
        free_frame(&frame);
        raylane_scene_destroy(scene);
    }
    free_mesh(&mesh);
}

static RaylaneIntrinsics random_lens(Random *random, bool is_fisheye)
{
    RaylaneIntrinsics lens = {is_fisheye ? 16 : 60,
                              is_fisheye ? 17 : 55,
                              41.3,
                              28.9,
                              83,
                              61,
                              0.2,
                              is_fisheye ? RAYLANE_LENS_FISHEYE : RAYLANE_LENS_STANDARD};
    static const double sizes[] = {0.4,  0.1,   0.005, 0.005, 0.05,  0.3,  0.1,
                                   0.05, 0.005, 0.005, 0.005, 0.005, 0.05, 0.05};
    for (int i = 0; i < (is_fisheye ? RAYLANE_FISHEYE_TERMS : RAYLANE_DISTORTION_TERMS); i++)
        lens.distortion[i] = random_between(random, -1, 1) * (is_fisheye ? 0.03 / pow(6, i) : sizes[i]);
    return lens;
}

TEST(a_scanned_point_projects_back_to_its_pixel_through_any_lens)
{
    Random random = {11};
    RaylaneScene *scene = dome(5);
    for (uint64_t round = 0; round < 40 * test_rounds(); round++) {
        const RaylaneSensorSpec spec = {random_lens(&random, round % 2)};
        RaylaneSensor *sensor = sensor_of(&spec);
        Frame frame = scan_with(scene, &spec, NULL);
        assert_int_equal(frame.scan.returns + raylane_sensor_info(sensor).blind_pixels, frame.count);
        assert_true(frame.scan.returns > frame.count / 4);
        double(*pixels)[2] = allocate(frame.count, sizeof *pixels);
        const RaylaneProjection projection = {frame.count, .points = {frame.position}, .pixels = pixels};
        assert_ok(raylane_project_points(sensor, &projection, NULL));
        for (size_t i = 0; i < frame.count; i++) {
            const size_t row = i / 83;
            if (frame.scan.object[i] >= 0)
                assert_near(hypot(pixels[i][0] - (double)(i % 83), pixels[i][1] - (double)row), 0, 1e-11);
        }
        free(pixels);
        free_frame(&frame);
        raylane_sensor_destroy(sensor);
    }
    raylane_scene_destroy(scene);
}

/* r (1 - r^2 / 3) is greatest at r = 1, where it is 2/3. */
TEST(pixels_beyond_the_fold_of_a_barrel_lens_miss_and_all_others_hit)
{
    RaylaneScene *scene = dome(5);
    const RaylaneSensorSpec spec = {{100, 100, 80, 80, 161, 161, .distortion = {-1.0 / 3}}};
    Frame frame = scan_with(scene, &spec, NULL);
    for (int y = 0; y < 161; y++)
        for (int x = 0; x < 161; x++)
            assert_int_equal(frame.scan.object[y * 161 + x], hypot(x - 80, y - 80) < 200.0 / 3 ? 0 : -1);

    RaylaneSensor *sensor = sensor_of(&spec);
    const float points[][3] = {{0.5F, 0, 1}, {1.5F, 0, 1}, {0, 0, -1}};
    float pixels[3][2];
    assert_ok(
        raylane_project_points(sensor, &(RaylaneProjection){3, RAYLANE_FLOAT32, {points}, .pixels = pixels}, NULL));
    assert_near(pixels[0][0], 80 + 50 * (1 - 0.25 / 3), 1e-4);
    assert_true(isnan(pixels[1][0]) && isnan(pixels[2][0]));
    raylane_sensor_destroy(sensor);
    free_frame(&frame);
    raylane_scene_destroy(scene);
}

TEST(a_fisheye_sees_behind_itself)
{
    RaylaneScene *scene = dome(2);
    Frame frame = scan_with(scene, &(RaylaneSensorSpec){{10, 10, 0, 0, 40, 1, .model = RAYLANE_LENS_FISHEYE}}, NULL);
    assert_int_equal(frame.scan.returns, 32);
    for (int x = 0; x < 32; x++) {
        assert_near(frame.range[x], 2, 1e-14);
        assert_near(frame.depth[x], 2 * cos(x / 10.0), 1e-14);
    }
    free_frame(&frame);
    raylane_scene_destroy(scene);
}

TEST(presets_have_their_makers_angles)
{
    const RaylaneSensorSpec puck = preset("VLP16"), hdl = preset("hdl_32e"), ouster = preset("os1-128");
    for (int beam = 0; beam < 16; beam++)
        assert_exactly(puck.lidar.elevations[beam], 2 * beam - 15);
    assert_near(hdl.lidar.elevations[0], -30.67, 0.005);
    assert_near(hdl.lidar.elevations[23], 0, 0.005);
    assert_near(hdl.lidar.elevations[31], 10.67, 0.005);
    assert_exactly(ouster.lidar.elevations[127], 22.5);
    RaylaneError error;
    assert_refused(raylane_sensor_preset("vlp-1", &(RaylaneSensorSpec){0}, &error), &error, "unknown preset");
}

TEST(beams_keep_their_offsets_when_sorted_and_a_sector_includes_both_ends)
{
    RaylaneScene *scene = dome(1);
    Frame frame = scan_with(scene, &(RaylaneSensorSpec){.lidar = {2, 3, {-90, 90}, {0, 30}, {0, 90}}}, NULL);
    assert_vector(frame.position[0], sqrt(0.75), 0, 0.5, 1e-15);
    assert_vector(frame.position[3], 0, -1, 0, 1e-15);
    assert_vector(frame.position[5], 0, 1, 0, 1e-15);
    free_frame(&frame);
    raylane_scene_destroy(scene);
}

TEST(a_lidar_on_a_cameras_body_stands_upright_and_keeps_its_limits_at_utm_coordinates)
{
    RaylaneScene *scene = scene_of_plane((RaylanePlane){.normal = {0, 0, 1}, .offset = 300});
    RaylaneSensorSpec spec = preset("vlp-16");
    spec.min_range = 10;
    spec.axes = RAYLANE_AXES_CAMERA;
    spec.mount = (RaylaneTransform){{{1, 0, 0, 0}, {0, 1, 0, -0.5}, {0, 0, 1, 0}}};
    const RaylaneTransform pose =
        aimed(&spec, (RaylaneCamera){{500000.25, 5400000.5, 301.5}, {500000.25, 5400001.5, 301.5}, {0, 0, 1}});
    Frame frame = scan_with(scene, &spec, &(RaylaneScanOptions){&pose, .in_world = true});
    for (int row = 0; row < 16; row++) {
        const double dip = (2 * row - 15) * PI / 180, range = 2 / sin(dip);
        const size_t ahead = (size_t)row * 1800 + 900;
        assert_int_equal(frame.scan.object[ahead], range >= 10 && range <= 100 ? 0 : -1);
        if (frame.scan.object[ahead] == 0)
            assert_vector(frame.position[ahead], 500000.25, 5400000.5 + 2 / tan(dip), 300, 1e-8);
    }
    assert_int_equal(frame.scan.returns, 5 * 1800);
    free_frame(&frame);
    raylane_scene_destroy(scene);
}

TEST(noise_is_gaussian_with_the_deviation_and_dropout_asked_for)
{
    RaylaneScene *scene = dome(10);
    RaylaneSensorSpec spec = preset("os1-128");
    spec.noise = (RaylaneNoise){0.01, 0.002, 0.0002, .dropout = 0.1, .seed = 5};
    Frame frame = scan_with(scene, &spec, NULL);
    static const double normal_moments[] = {0, 1, 0, 3}, tolerances[] = {0.015, 0.02, 0.06, 0.15};
    for (int power = 1; power <= 4; power++) {
        double sum = 0;
        for (size_t i = 0; i < frame.count; i++)
            sum += frame.scan.object[i] < 0 ? 0 : pow((frame.range[i] - 10) / 0.05, power);
        assert_near(sum / (double)frame.scan.returns, normal_moments[power - 1], tolerances[power - 1]);
    }
    assert_near((double)frame.scan.returns / (double)frame.count, 0.9, 0.004);
    free_frame(&frame);
    raylane_scene_destroy(scene);
}

TEST(noise_changes_with_the_frame_and_the_seed_but_not_with_threads_or_instruction_set)
{
    RaylaneScene *scenes[2];
    for (unsigned i = 0; i < 2; i++) {
        const RaylaneSceneOptions options = {1 + 2 * i, i ? RAYLANE_ISA_BEST : RAYLANE_ISA_BASELINE};
        assert_ok(raylane_scene_create(&options, &scenes[i], NULL));
        assert_ok(raylane_add_box(scenes[i], &(RaylaneBox){{-9, -8, -2}, {7, 6, 5}}, NULL, NULL));
        committed(scenes[i]);
    }
    RaylaneSensorSpec spec = preset("vlp-16");
    spec.noise.sigma = 0.02;
    Frame frames[4] = {scan_with(scenes[0], &spec, NULL), scan_with(scenes[1], &spec, NULL),
                       scan_with(scenes[1], &spec, &(RaylaneScanOptions){.frame = 1})};
    spec.noise.seed = 1;
    frames[3] = scan_with(scenes[1], &spec, NULL);
    assert_memory_equal(frames[0].position, frames[1].position, frames[0].count * sizeof(double[3]));
    for (size_t i = 0; i < frames[0].count; i++)
        assert_true(frames[1].range[i] != frames[2].range[i] && frames[2].range[i] != frames[3].range[i]);
    for (int i = 0; i < 4; i++)
        free_frame(&frames[i]);
    raylane_scene_destroy(scenes[0]);
    raylane_scene_destroy(scenes[1]);
}

TEST(a_float32_scan_sees_the_same_triangles_far_from_the_origin)
{
    TestMesh mesh = lumpy_ball(16);
    move_mesh(&mesh, 1, 5400000, false);
    RaylaneScene *scene = scene_of_mesh(&mesh);
    const RaylaneSensorSpec spec = {{150, 150, 70, 50, 141, 101}};
    const RaylaneTransform pose =
        aimed(&spec, (RaylaneCamera){{5400001.1, 5400002.2, 5400001.3}, {5400000, 5400000, 5400000}});
    Frame frame = scan_with(scene, &spec, &(RaylaneScanOptions){&pose});
    float *depth = allocate(frame.count, sizeof *depth);
    RaylaneScan narrow = {RAYLANE_FLOAT32, depth, .primitive = allocate(frame.count, sizeof(int32_t))};
    RaylaneSensor *sensor = sensor_of(&spec);
    assert_ok(raylane_scan(scene, sensor, &(RaylaneScanOptions){&pose}, &narrow, NULL));
    assert_true(narrow.returns > frame.count / 4);
    assert_memory_equal(narrow.primitive, frame.scan.primitive, frame.count * sizeof(int32_t));
    for (size_t i = 0; i < frame.count; i++)
        assert_true(depth[i] == frame.depth[i] || fabs(depth[i] / frame.depth[i] - 1) < 3.1e-5);
    free(depth);
    free(narrow.primitive);
    raylane_sensor_destroy(sensor);
    free_frame(&frame);
    raylane_scene_destroy(scene);
    free_mesh(&mesh);
}

TEST(a_pixel_meets_the_ground_below_the_horizon_and_misses_on_or_above_it)
{
    const RaylaneSensorSpec spec = {{500, 500, 320, 240, 640, 480}, .max_range = 1, .noise = {1}};
    const RaylaneTransform pose = aimed(&spec, (RaylaneCamera){{0, 0, 2}, {1, 0, 2}, {0, 0, 1}});
    RaylaneSensor *sensor = sensor_of(&spec);
    const float columns[2][4] = {{420, 320, 320, NAN}, {340, 240, 100, 300}};
    const RaylanePixels pixels = {4, RAYLANE_FLOAT32, {columns, sizeof(float), sizeof *columns}};
    Frame frame = blank_frame(4);
    assert_ok(raylane_locate_pixels_on_plane(&(RaylanePlane){.normal = {0, 0, 1}}, sensor, &pixels,
                                             &(RaylaneScanOptions){&pose, .in_world = true}, &frame.scan, NULL));
    assert_vector(frame.position[0], 10, -2, 0, 1e-14);
    assert_int_equal(frame.scan.returns, 1);
    free_frame(&frame);
    raylane_sensor_destroy(sensor);
}

static bool cancel(void *user, double done)
{
    (void)user, (void)done;
    return false;
}

TEST(a_scan_heeds_masks_and_can_be_cancelled)
{
    RaylaneScene *scene = new_scene();
    assert_ok(raylane_add_sphere(scene, &(RaylaneSphere){.radius = 0.1}, &(RaylaneObjectOptions){.mask = 1}, NULL));
    assert_ok(raylane_add_sphere(scene, &(RaylaneSphere){.radius = 5}, &(RaylaneObjectOptions){.mask = 2}, NULL));
    const RaylaneSensorSpec spec = preset("os1-128");
    RaylaneSensor *sensor = sensor_of(&spec);
    RaylaneScan scan = {0};
    assert_ok(raylane_scan(committed(scene), sensor, NULL, &scan, NULL));
    assert_int_equal(scan.returns, 0);
    assert_ok(raylane_scan(scene, sensor, &(RaylaneScanOptions){.mask = 2}, &scan, NULL));
    assert_int_equal(scan.returns, 128 * 1024);
    assert_int_equal(raylane_scan(scene, sensor, &(RaylaneScanOptions){.progress = {cancel}}, &scan, NULL),
                     RAYLANE_CANCELLED);
    raylane_sensor_destroy(sensor);
    raylane_scene_destroy(scene);
}

TEST(impossible_sensors_and_poses_are_refused)
{
    static const struct {
        RaylaneSensorSpec spec;
        const char *words;
    } cases[] = {{.words = "either"},
                 {{{1, .height = 1}}, "width"},
                 {{{1, .width = 60000, .height = 60000}}, "rays"},
                 {{{1, .width = 1, .height = 1, .distortion = {NAN}}}, "finite"},
                 {{.lidar = {1, 1, .elevations = {91}}}, "elevations"},
                 {{.lidar = {1, 1}, .min_range = 2, .max_range = 1}, "range"},
                 {{.lidar = {1, 1}, .mount = {{{2}, {0, 2}, {0, 0, 2}}}}, "no scale"}};
    RaylaneError error;
    RaylaneSensor *sensor;
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(raylane_sensor_create(&cases[i].spec, &sensor, &error), &error, cases[i].words);
    RaylaneScene *scene = dome(1);
    sensor = sensor_of(&(RaylaneSensorSpec){.lidar = {1, 1}});
    const RaylaneTransform mirror = {{{-1}, {0, 1}, {0, 0, 1}}};
    assert_refused(raylane_scan(scene, sensor, &(RaylaneScanOptions){&mirror}, &(RaylaneScan){0}, &error), &error,
                   "mirror");
    assert_refused(raylane_project_points(sensor, &(RaylaneProjection){0}, &error), &error, "only a camera");
    raylane_sensor_destroy(sensor);
    raylane_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wall_has_one_depth_and_a_range_that_grows_outward),
        cmocka_unit_test(every_pixel_and_beam_meets_what_its_own_ray_does),
        cmocka_unit_test(a_scanned_point_projects_back_to_its_pixel_through_any_lens),
        cmocka_unit_test(pixels_beyond_the_fold_of_a_barrel_lens_miss_and_all_others_hit),
        cmocka_unit_test(a_fisheye_sees_behind_itself),
        cmocka_unit_test(presets_have_their_makers_angles),
        cmocka_unit_test(beams_keep_their_offsets_when_sorted_and_a_sector_includes_both_ends),
        cmocka_unit_test(a_lidar_on_a_cameras_body_stands_upright_and_keeps_its_limits_at_utm_coordinates),
        cmocka_unit_test(noise_is_gaussian_with_the_deviation_and_dropout_asked_for),
        cmocka_unit_test(noise_changes_with_the_frame_and_the_seed_but_not_with_threads_or_instruction_set),
        cmocka_unit_test(a_float32_scan_sees_the_same_triangles_far_from_the_origin),
        cmocka_unit_test(a_pixel_meets_the_ground_below_the_horizon_and_misses_on_or_above_it),
        cmocka_unit_test(a_scan_heeds_masks_and_can_be_cancelled),
        cmocka_unit_test(impossible_sensors_and_poses_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
