/* Closest points and overlaps. */
#include "brute.h"

#include <raylane/field.h>

static void assert_brute_force(const RaylaneScene *scene, const TestMesh *mesh, const double *points, size_t count,
                               double tolerance)
{
    Found *found = find_batch(scene, &(RaylanePoints){count, .positions = {points}});
    for (size_t i = 0; i < count; i++) {
        const double *point = points + 3 * i, distance = distance_to_mesh(mesh, point);
        const double allowed = tolerance + 1e-14 * distance;
        assert_near(fabs(found[i].distance), distance, allowed);
        assert_near(distance_between(point, found[i].position), distance, allowed);
        assert_near(distance_to_triangle(mesh, (size_t)found[i].primitive, found[i].position), 0, allowed);
    }
    free(found);
}

TEST(meshes_agree_with_brute_force_at_any_scale_and_place)
{
    static const double places[][2] = {{1, 0}, {1e-9, 0}, {1e9, 0}, {10, 5400000}};
    for (uint64_t seed = 0; seed < 12 * test_rounds(); seed++) {
        Random random = {seed};
        const double scale = places[seed % 4][0], offset = places[seed % 4][1];
        TestMesh mesh = seed % 3 == 0   ? lumpy_ball(5)
                        : seed % 3 == 1 ? triangle_soup(&random, 300)
                                        : tangled_cube(&random);
        move_mesh(&mesh, scale, offset, false);
        RaylaneScene *scene = new_scene_of_quality(seed / 2 % 2 ? RAYLANE_QUALITY_HIGH : RAYLANE_QUALITY_DEFAULT);
        add_test_mesh(scene, &mesh, NULL);
        double *points = random_points(&random, 100, offset, 1.5 * scale);
        for (size_t i = 0; i < 30; i++)
            points[i] = mesh.vertices[i / 3][i % 3] + (i < 15 ? 0 : 1e-7 * scale);
        for (size_t i = 30; i < 60; i++)
            points[i] += scale * pow(10, (double)(i - 30));
        assert_brute_force(committed(scene), &mesh, points, 100, 1e-14 * scale + 1e-15 * offset);
        free(points);
        free_mesh(&mesh);
        raylane_scene_destroy(scene);
    }
}

TEST(distances_are_the_worlds_under_any_transform)
{
    for (uint64_t seed = 0; seed < 8 * test_rounds(); seed++) {
        Random random = {seed};
        TestMesh mesh = seed % 2 ? lumpy_ball(5) : gridded_cube(1);
        RaylaneTransform transform = random_transform(&random, 1, 1);
        transform.rows[0][1] += (double)(seed % 3);
        TestMesh moved = transformed_mesh(&mesh, &transform);
        RaylaneScene *scene = new_scene(), *box = new_scene();
        add_test_mesh(scene, &mesh, &(RaylaneObjectOptions){&transform});
        assert_ok(
            raylane_add_box(box, &(RaylaneBox){{-1, -1, -1}, {1, 1, 1}}, &(RaylaneObjectOptions){&transform}, NULL));
        double *points = random_points(&random, 100, 0, 3);
        assert_brute_force(committed(scene), &moved, points, 100, 1e-13);
        committed(box);
        for (const double *p = points; seed % 2 == 0 && p < points + 300; p += 3)
            assert_near(find(box, p[0], p[1], p[2]).distance, find(scene, p[0], p[1], p[2]).distance, 1e-13);
        free(points);
        free_mesh(&mesh);
        free_mesh(&moved);
        raylane_scene_destroy(scene);
        raylane_scene_destroy(box);
    }
}

static RaylaneScene *row_of_shapes(void)
{
    RaylaneScene *scene = new_scene();
    assert_ok(raylane_add_plane(scene, &(RaylanePlane){.normal = {0, 5, 0}, .offset = -500}, NULL, NULL));
    assert_ok(raylane_add_sphere(scene, &(RaylaneSphere){{0, 0, 0}, 2}, &(RaylaneObjectOptions){.mask = 1}, NULL));
    assert_ok(raylane_add_disc(scene, &(RaylaneDisc){{20, 0, 0}, {0, 0, 3}, 1}, NULL, NULL));
    assert_ok(raylane_add_box(scene, &(RaylaneBox){{40, 0, 0}, {42, 1, 1}}, NULL, NULL));
    assert_ok(raylane_add_polygon(scene, &(RaylanePolygon){(double[]){60, 0, 0, 61, 0, 0, 61, 1, 0, 60, 1, 0}, 4}, NULL,
                                  NULL));
    return committed(scene);
}

TEST(each_shape_has_its_closed_form)
{
    static const struct {
        double point[3], distance, position[3], normal[3];
        int32_t object;
    } cases[] = {
        {{7, -103, 9}, -3, {7, -100, 9}, {0, 1, 0}, 0},      {{3, 4, 0}, 3, {1.2, 1.6, 0}, {0.6, 0.8, 0}, 1},
        {{0, 0, 0.5}, -1.5, {0, 0, 2}, {0, 0, 1}, 1},        {{20.5, 0, -2}, 2, {20.5, 0, 0}, {0, 0, 1}, 2},
        {{20, 4, 4}, 5, {20, 1, 0}, {0, 0, 1}, 2},           {{41, 0.25, 0.5}, -0.25, {41, 0, 0.5}, {0, -1, 0}, 3},
        {{45, 0.5, 0.25}, 3, {42, 0.5, 0.25}, {1, 0, 0}, 3}, {{58, 3, -1}, 3, {60, 1, 0}, {0, 0, 1}, 4},
    };
    RaylaneScene *scene = row_of_shapes();
    for (size_t i = 0; i < COUNT(cases); i++) {
        const double *point = cases[i].point, *position = cases[i].position, *normal = cases[i].normal;
        const Found found = find(scene, point[0], point[1], point[2]);
        assert_near(found.distance, cases[i].distance, 1e-14);
        assert_vector(found.position, position[0], position[1], position[2], 1e-14);
        assert_vector(found.normal, normal[0], normal[1], normal[2], 1e-14);
        assert_int_equal(found.object, cases[i].object);
        assert_int_equal(found.primitive, 0);
    }
    assert_exactly(find(scene, 0, 0, 0).distance, -2);
    raylane_scene_destroy(scene);
}

/* No point of the surface is nearer, and the way to the closest is along its normal. */
TEST(ellipsoids_and_elliptic_discs_are_exact)
{
    for (uint64_t seed = 0; seed < 40 * test_rounds(); seed++) {
        Random random = {seed};
        const bool is_disc = seed % 2;
        RaylaneTransform transform = random_transform(&random, 1, 1);
        transform.rows[1][0] += (double)(seed % 3);
        RaylaneScene *scene = new_scene();
        const RaylaneObjectOptions options = {&transform};
        assert_ok(is_disc ? raylane_add_disc(scene, &(RaylaneDisc){{0}, {0, 0, 1}, 1}, &options, NULL)
                          : raylane_add_sphere(scene, &(RaylaneSphere){{0}, 1}, &options, NULL));
        double own[2000][3], point[3];
        for (size_t i = 0; i < COUNT(own); i++) {
            random_direction(&random, own[i]);
            const double length = distance_between(own[i], (double[3]){0});
            for (int axis = 0; axis < 3; axis++)
                own[i][axis] *= is_disc && axis == 2 ? 0 : 1 / length;
        }
        for (int axis = 0; axis < 3; axis++)
            point[axis] = transform.rows[axis][3] + (seed < 4 ? 0 : random_between(&random, -1.5, 1.5));
        TestMesh samples = transformed_mesh(&(TestMesh){own, .vertex_count = COUNT(own)}, &transform);
        const Found found = find(committed(scene), point[0], point[1], point[2]);
        double least = INFINITY;
        for (size_t i = 0; i < COUNT(own); i++)
            least = fmin(least, distance_between(samples.vertices[i], point));
        assert_true(fabs(found.distance) <= least + 1e-14 && fabs(found.distance) > least - 0.2);
        for (int axis = 0; !is_disc && axis < 3; axis++)
            assert_near(found.position[axis] + found.distance * found.normal[axis], point[axis], 1e-13);
        free_mesh(&samples);
        raylane_scene_destroy(scene);
    }
}

TEST(a_field_that_is_a_true_distance_is_exact)
{
    RaylaneScene *scene = new_scene();
    const RaylaneTransform doubled = {{{2, 0, 0, 1}, {0, 2, 0, 0}, {0, 0, 2, 0}}};
    assert_ok(raylane_add_field(scene,
                                &(RaylaneField){RAYLANE_FIELD_TORUS, .torus = {.radius = 1, .tube_radius = 0.25}},
                                &(RaylaneObjectOptions){&doubled}, NULL));
    double *points = random_points(&(Random){1}, 200, 0, 3);
    Found *found = find_batch(committed(scene), &(RaylanePoints){200, .positions = {points}});
    for (size_t i = 0; i < 200; i++) {
        const double *p = points + 3 * i, *q = found[i].position;
        assert_near(found[i].distance, hypot(hypot(p[0] - 1, p[2]) - 2, p[1]) - 0.5, 1e-9);
        assert_near(hypot(hypot(q[0] - 1, q[2]) - 2, q[1]), 0.5, 1e-9);
    }
    assert_near(find(scene, 1, 0, 0).distance, 1.5, 1e-9);
    free(points);
    free(found);
    raylane_scene_destroy(scene);
}

/* Two slabs meet in a cube. Their field falls short at its edges and corners. */
TEST(a_field_that_falls_short_still_gives_the_true_distance)
{
    const RaylaneField slabs[] = {{RAYLANE_FIELD_BOX, .box = {{-1, -9, -1}, {1, 9, 9}}},
                                  {RAYLANE_FIELD_BOX, .box = {{-9, -1, -9}, {9, 1, 1}}}};
    RaylaneScene *scene = new_scene();
    assert_ok(raylane_add_field(scene, &(RaylaneField){RAYLANE_FIELD_INTERSECTION, .children = slabs, .child_count = 2},
                                NULL, NULL));
    TestMesh cube = gridded_cube(1);
    double *points = random_points(&(Random){2}, 100, 0, 4);
    Found *found = find_batch(committed(scene), &(RaylanePoints){100, .positions = {points}});
    for (size_t i = 0; i < 100; i++)
        assert_near(fabs(found[i].distance), distance_to_mesh(&cube, points + 3 * i), 1e-6);
    free(points);
    free(found);
    free_mesh(&cube);
    raylane_scene_destroy(scene);
}

TEST(radius_and_mask_limit_the_search_and_invalid_points_are_counted)
{
    RaylaneScene *scene = row_of_shapes();
    const float points[][3] = {{5, 0, 0}, {5, 0, 0}, {5, 0, 0}, {0, 0, 0}, {NAN, 0, 0}, {5, 0, 0}},
                radii[] = {3, 2.9F, 99, 1, 1, -1};
    float distances[6], positions[6][3];
    int32_t objects[6];
    RaylaneNearest nearest = {.signed_distance = distances, .position = positions, .object = objects};
    assert_ok(raylane_nearest(scene,
                              &(RaylanePoints){6, RAYLANE_FLOAT32, {points}, {radii}, {(uint32_t[]){0, 0, 2, 1, 0, 0}}},
                              &nearest, NULL));
    assert_memory_equal(distances, ((float[]){3, INFINITY, 14, -INFINITY, INFINITY, INFINITY}), sizeof distances);
    assert_memory_equal(objects, ((int32_t[]){1, -1, 2, -1, -1, -1}), sizeof objects);
    assert_true(positions[0][0] == 2 && isnan(positions[1][0]));
    assert_int_equal(nearest.invalid_points, 2);
    raylane_scene_destroy(scene);
}

enum { BALLS = 300, POINTS = 1500 };

static RaylaneScene *crowd_of_balls(const double *centers, const RaylaneSceneOptions *options)
{
    RaylaneScene *scene;
    assert_ok(raylane_scene_create(options, &scene, NULL));
    for (const double *center = centers; center < centers + 3 * (size_t)BALLS; center += 3)
        assert_ok(raylane_add_sphere(scene, &(RaylaneSphere){{center[0], center[1], center[2]}, 0.5}, NULL, NULL));
    return scene;
}

TEST(answers_are_the_same_bits_on_any_instruction_set_threads_and_batch)
{
    Random random = {3};
    double *centers = random_points(&random, BALLS, 0, 6), *points = random_points(&random, POINTS, 0, 6);
    TestMesh soup = triangle_soup(&random, 500), ball = lumpy_ball(8);
    const RaylaneTransform transform = random_transform(&random, 3, 1);
    RaylaneScene *scenes[] = {
        crowd_of_balls(centers, &(RaylaneSceneOptions){.threads = 3}),
        crowd_of_balls(centers, &(RaylaneSceneOptions){1, RAYLANE_ISA_BASELINE, .quality = RAYLANE_QUALITY_HIGH})};
    for (int i = 0; i < 2; i++) {
        add_test_mesh(scenes[i], &soup, &(RaylaneObjectOptions){&transform});
        add_test_mesh(scenes[i], &ball, NULL);
        committed(scenes[i]);
    }
    Found *found = find_batch(scenes[0], &(RaylanePoints){POINTS, .positions = {points}});
    for (size_t i = 0; i < POINTS; i++) {
        const Found alone = find(scenes[1], points[3 * i], points[3 * i + 1], points[3 * i + 2]);
        assert_memory_equal(&alone, &found[i], offsetof(Found, inside) + sizeof(bool));
    }
    free(found);
    free(points);
    free(centers);
    free_mesh(&soup);
    free_mesh(&ball);
    raylane_scene_destroy(scenes[0]);
    raylane_scene_destroy(scenes[1]);
}

static int32_t *allocate_ids(void *user, size_t total)
{
    return *(int32_t **)user = allocate(total, sizeof(int32_t));
}

TEST(overlap_lists_what_a_sphere_touches_or_lies_in)
{
    Random random = {4};
    double *centers = random_points(&random, BALLS, 0, 4), *points = random_points(&random, POINTS, 0, 4),
           *radii = random_points(&random, POINTS, 0.5, 0.5);
    TestMesh ball = lumpy_ball(3);
    move_mesh(&ball, 3, 0, false);
    RaylaneScene *scene = crowd_of_balls(centers, NULL);
    add_test_mesh(scene, &ball, NULL);
    size_t offsets[POINTS + 1], place = 0;
    int32_t *ids = NULL;
    assert_ok(raylane_overlap(committed(scene), &(RaylanePoints){POINTS, .positions = {points}, .radii = {radii}},
                              &(RaylaneOverlaps){offsets, allocate_ids, &ids}, NULL));
    Found *found = find_batch(scene, &(RaylanePoints){POINTS, .positions = {points}});
    for (size_t i = 0; i < POINTS; i++) {
        const double *point = points + 3 * i;
        double least = distance_to_mesh(&ball, point);
        assert_int_equal(offsets[i], place);
        const bool meets_mesh = least <= radii[i] || winding_number(&ball, point) > 0.5;
        for (size_t id = 0; id < BALLS; id++) {
            const double gap = distance_between(point, centers + 3 * id) - 0.5;
            least = fmin(least, fabs(gap));
            if (gap <= radii[i])
                assert_int_equal(ids[place++], id);
        }
        if (meets_mesh)
            assert_int_equal(ids[place++], BALLS);
        assert_near(fabs(found[i].distance), least, 1e-14);
    }
    assert_int_equal(offsets[POINTS], place);
    free(found);
    free(ids);
    free(radii);
    free(points);
    free(centers);
    free_mesh(&ball);
    raylane_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(meshes_agree_with_brute_force_at_any_scale_and_place),
        cmocka_unit_test(distances_are_the_worlds_under_any_transform),
        cmocka_unit_test(each_shape_has_its_closed_form),
        cmocka_unit_test(ellipsoids_and_elliptic_discs_are_exact),
        cmocka_unit_test(a_field_that_is_a_true_distance_is_exact),
        cmocka_unit_test(a_field_that_falls_short_still_gives_the_true_distance),
        cmocka_unit_test(radius_and_mask_limit_the_search_and_invalid_points_are_counted),
        cmocka_unit_test(answers_are_the_same_bits_on_any_instruction_set_threads_and_batch),
        cmocka_unit_test(overlap_lists_what_a_sphere_touches_or_lies_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
