/* Inside, and whether a mesh is closed. */
#include "brute.h"

#include <stdio.h>

static RaylaneClosure closure_of(const RaylaneScene *scene)
{
    RaylaneClosure closure;
    assert_ok(raylane_scene_closure(scene, &closure, NULL));
    return closure;
}

/* Every ray from these points runs through edges and corners, or along faces. */
TEST(lattice_round_a_gridded_cube_is_exact_and_its_surface_is_inside)
{
    static const double places[][2] = {{1, 0}, {0x1p-300, 0}, {0x1p300, 0}, {1, 5400000}, {0.1, 0}};
    for (size_t round = 0; round < 2 * COUNT(places); round++) {
        const double scale = places[round / 2][0], offset = places[round / 2][1];
        TestMesh cube = gridded_cube(4);
        move_mesh(&cube, scale, offset, false);
        RaylaneScene *scene = new_scene_of_quality(round % 2 ? RAYLANE_QUALITY_HIGH : RAYLANE_QUALITY_DEFAULT);
        add_test_mesh(scene, &cube, NULL);
        committed(scene);
        for (int i = 0; i < 11 * 11 * 11; i++) {
            const int x = i % 11 - 5, y = i / 11 % 11 - 5, z = i / 121 - 5;
            const Found found =
                find(scene, x / 4.0 * scale + offset, y / 4.0 * scale + offset, z / 4.0 * scale + offset);
            assert_int_equal(found.inside, abs(x) <= 4 && abs(y) <= 4 && abs(z) <= 4);
        }
        assert_false(find(scene, nextafter(scale + offset, INFINITY), offset, offset).inside);
        assert_true(find(scene, nextafter(scale + offset, -INFINITY), offset, offset).inside);
        free_mesh(&cube);
        raylane_scene_destroy(scene);
    }
}

TEST(a_hair_from_a_slanted_face_is_decided_exactly)
{
    TestMesh corner = {(double[][3]){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                       (uint32_t[][3]){{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}, 4, 4};
    RaylaneScene *scene = scene_of_mesh(&corner);
    Random random = {1};
    for (int i = 0; i < 300; i++) {
        const double x = (double)random_below(&random, 1 << 20) * 0x1p-21,
                     y = i % 3 ? (double)random_below(&random, 1 << 20) * 0x1p-21 : 0;
        assert_true(find(scene, x, y, 1 - x - y).inside);
        assert_true(find(scene, x, y, nextafter(1 - x - y, 0)).inside);
        assert_false(find(scene, x, y, nextafter(1 - x - y, 2)).inside);
    }
    raylane_scene_destroy(scene);
}

/* Unwelded, as in an STL file. */
static void append_mesh(TestMesh *all, const TestMesh *part, double scale, double offset)
{
    for (size_t i = 0; i < 3 * part->triangle_count; i++, all->vertex_count++) {
        for (int axis = 0; axis < 3; axis++)
            all->vertices[all->vertex_count][axis] =
                part->vertices[part->triangles[i / 3][i % 3]][axis] * scale + offset;
        all->triangles[all->vertex_count / 3][i % 3] = (uint32_t)all->vertex_count;
    }
    all->triangle_count += part->triangle_count;
}

static void assert_winding(const RaylaneScene *scene, const TestMesh *mesh, const double *points, size_t count)
{
    Found *found = find_batch(scene, &(RaylanePoints){count, .positions = {points}});
    size_t inside = 0;
    for (size_t i = 0; i < count; i++) {
        const double winding = fabs(winding_number(mesh, points + 3 * i));
        if (fabs(winding - 0.5) > 1e-5 && found[i].distance != 0)
            assert_int_equal(found[i].inside, winding > 0.5);
        inside += found[i].inside;
    }
    assert_true(inside > 0 && inside < count);
    free(found);
}

/* A negative scale turns a solid inside out, which makes it a cavity. */
TEST(nested_overlapping_and_hollow_solids_follow_the_winding_number)
{
    TestMesh ball = lumpy_ball(3), all = {allocate(12 * ball.triangle_count, sizeof *all.vertices),
                                          allocate(4 * ball.triangle_count, sizeof *all.triangles)};
    append_mesh(&all, &ball, 1, 0);
    append_mesh(&all, &ball, 0.8, 0.4);
    append_mesh(&all, &ball, -0.4, -0.15);
    append_mesh(&all, &ball, 0.3, 0.5);
    for (uint64_t seed = 0; seed < 4 * test_rounds(); seed++) {
        Random random = {seed};
        const RaylaneTransform transform = random_transform(&random, 1, 0.1);
        TestMesh moved = transformed_mesh(&all, &transform);
        RaylaneScene *scene = new_scene_of_quality(seed % 2 ? RAYLANE_QUALITY_HIGH : RAYLANE_QUALITY_DEFAULT);
        add_test_mesh(scene, &all, &(RaylaneObjectOptions){&transform});
        assert_int_equal(closure_of(scene).open_meshes, 0);
        double *points = random_points(&random, 300, 0, 1.2);
        assert_winding(committed(scene), &moved, points, 300);
        free(points);
        free_mesh(&moved);
        raylane_scene_destroy(scene);
    }
    free_mesh(&ball);
    free_mesh(&all);
}

TEST(holes_and_flipped_triangles_follow_the_generalised_winding_number)
{
    for (uint64_t seed = 0; seed < 8 * test_rounds(); seed++) {
        Random random = {seed};
        TestMesh mesh = seed % 2 ? lumpy_ball(4) : gridded_cube(4);
        mesh.triangle_count -= seed % 4 < 2 ? mesh.triangle_count / 6 : 0;
        for (uint64_t i = 0; i < 8 * (seed % 8); i++) {
            uint32_t *triangle = mesh.triangles[random_below(&random, mesh.triangle_count)];
            const uint32_t *last = mesh.triangles[mesh.triangle_count - 1];
            memcpy(triangle,
                   i % 8 ? (uint32_t[]){last[0], last[1], last[2]}
                         : (uint32_t[]){triangle[0], triangle[2], triangle[1]},
                   sizeof *mesh.triangles);
            mesh.triangle_count -= i % 8 != 0;
        }
        RaylaneScene *scene = scene_of_mesh(&mesh);
        assert_int_equal(closure_of(scene).open_meshes, 1);
        double *points = random_points(&random, 400, 0, seed % 2 ? 0.7 : 1);
        for (size_t i = 0; seed % 2 == 0 && i < 600; i++)
            points[i] = round(4 * points[i]) / 4;
        points[0] = 3;
        assert_winding(scene, &mesh, points, 400);
        free(points);
        free_mesh(&mesh);
        raylane_scene_destroy(scene);
    }
}

TEST(moving_a_vertex_can_open_an_unwelded_mesh_and_close_it_again)
{
    TestMesh cube = gridded_cube(1),
             loose = {allocate(36, sizeof *loose.vertices), allocate(12, sizeof *loose.triangles)};
    append_mesh(&loose, &cube, 1, 0);
    RaylaneScene *scene = scene_of_mesh(&loose);
    assert_ok(raylane_add_instance(scene, 0, NULL, NULL));
    assert_false(find(committed(scene), 1.5, 0, 0).inside);
    move_mesh(&loose, 2, 0, false);
    for (int round = 0; round < 2; round++) {
        loose.vertices[0][0] += round ? -0.25 : 0.25;
        assert_ok(raylane_move_vertices(scene, 0, &(RaylaneMovedVertices){{loose.vertices}, 36}, NULL));
        assert_true(find(committed(scene), 1.5, 0, 0).inside);
        assert_int_equal(closure_of(scene).meshes, 2);
        assert_int_equal(closure_of(scene).open_edges, round ? 0 : 8);
    }
    free_mesh(&cube);
    free_mesh(&loose);
    raylane_scene_destroy(scene);
}

static void keep_message(void *user, const char *message)
{
    snprintf(user, RAYLANE_MESSAGE_SIZE, "%s", message);
}

TEST(a_flat_shape_is_named_as_having_no_inside)
{
    RaylaneScene *scene = new_scene();
    assert_ok(raylane_add_sphere(scene, &(RaylaneSphere){{5, 0, 0}, 1}, NULL, NULL));
    assert_ok(raylane_add_disc(scene, &(RaylaneDisc){{0}, {0, 1, 0}, 1}, NULL, NULL));
    char message[RAYLANE_MESSAGE_SIZE] = "";
    Found *found = find_batch(committed(scene), &(RaylanePoints){1, .positions = {(double[]){0, -1, 0}},
                                                                 .warnings = {keep_message, message}});
    assert_exactly(found->distance, 1);
    assert_string_equal(message, "object 1 is a disc, which has no inside");
    free(found);
    raylane_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lattice_round_a_gridded_cube_is_exact_and_its_surface_is_inside),
        cmocka_unit_test(a_hair_from_a_slanted_face_is_decided_exactly),
        cmocka_unit_test(nested_overlapping_and_hollow_solids_follow_the_winding_number),
        cmocka_unit_test(holes_and_flipped_triangles_follow_the_generalised_winding_number),
        cmocka_unit_test(moving_a_vertex_can_open_an_unwelded_mesh_and_close_it_again),
        cmocka_unit_test(a_flat_shape_is_named_as_having_no_inside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
