/* Moving spheres. */
#include "brute.h"

#include <raylane/field.h>

static RaylaneHit sweep(const RaylaneScene *scene, TestRay ray, double radius, bool leaves_contacts)
{
    RaylaneHit hit;
    RaylaneHits fields = fields_of(&hit);
    ray.tmax = ray.tmax == 0 ? INFINITY : ray.tmax;
    assert_ok(raylane_sweep(scene, &(RaylaneSweep){batch_of(&ray, 1), {&radius}, leaves_contacts}, &fields, NULL));
    assert_int_equal(fields.stalled_rays, 0);
    return hit;
}

static RaylaneScene *scene_of_square(void)
{
    return scene_of_mesh(&(TestMesh){(double[][3]){{-1, 0, -1}, {-1, 0, 1}, {1, 0, 1}, {1, 0, -1}},
                                     (uint32_t[][3]){{0, 1, 2}, {0, 2, 3}}, 4, 2});
}

TEST(face_edge_and_corner_have_their_closed_forms)
{
    RaylaneScene *scene = scene_of_square();
    RaylaneHit hit = sweep(scene, (TestRay){{-0.5, 9, 0.5}, {0, -2, 0}}, 5, false);
    assert_near(hit.t, 2, 1e-14);
    assert_vector(hit.position, -0.5, 0, 0.5, 1e-14);
    assert_vector(hit.normal, 0, 1, 0, 1e-14);
    assert_true(hit.front && hit.object == 0 && hit.primitive == 0);
    assert_near(hit.u, 0.5, 1e-14);
    assert_near(hit.v, 0.25, 1e-14);
    hit = sweep(scene, (TestRay){{4, -9, 0}, {0, 1, 0}}, 5, false);
    assert_near(hit.t, 5, 1e-13);
    assert_vector(hit.normal, 0.6, -0.8, 0, 1e-13);
    assert_false(hit.front);
    hit = sweep(scene, (TestRay){{2, 9, 3}, {0, -1, 0}}, 3, false);
    assert_near(hit.t, 7, 1e-13);
    assert_vector(hit.position, 1, 0, 1, 0);
    assert_int_equal(sweep(scene, (TestRay){{6.000001, 9, 0}, {0, -1, 0}}, 5, false).object, -1);
    assert_int_equal(sweep(scene, (TestRay){{0, 9, 0}, {0, -1, 0}, 0, 3.99}, 5, false).object, -1);
    raylane_scene_destroy(scene);
}

TEST(no_speed_or_radius_tunnels_through_a_sheet)
{
    RaylaneScene *scene = scene_of_square();
    for (int power = -12; power <= 12; power += 3) {
        const double speed = pow(1000, power), radius = power == 0 ? 0 : pow(10, -abs(power));
        const RaylaneHit hit = sweep(scene, (TestRay){{0.1, 1e6, 0.1}, {0, -speed, 0}}, radius, false);
        assert_near(hit.t * speed, 1e6 - radius, 1e-8);
        assert_vector(hit.normal, 0, 1, 0, 1e-9);
    }
    raylane_scene_destroy(scene);
}

TEST(a_sphere_that_starts_in_contact_reports_its_start_unless_it_is_to_leave)
{
    RaylaneScene *scene = scene_of_square();
    for (int way = -1; way <= 1; way++) {
        const TestRay ray = {{0.5, 0.25, 0}, {0, way, 0}};
        assert_exactly(sweep(scene, ray, 0.25, false).t, 0);
        assert_exactly(sweep(scene, ray, 0.5, false).t, 0);
        assert_exactly(sweep(scene, ray, 0.25, true).t, way < 0 ? 0 : INFINITY);
    }
    raylane_scene_destroy(scene);
}

TEST(a_rolling_ball_passes_over_seams_and_stops_at_the_wall)
{
    TestMesh room = gridded_cube(7);
    RaylaneScene *scene = scene_of_mesh(&room);
    const RaylaneHit hit = sweep(scene, (TestRay){{-0.5, -0.9, 0}, {1, 0, 0.3}}, 0.1, true);
    assert_near(hit.t, 1.4, 1e-14);
    assert_vector(hit.normal, -1, 0, 0, 1e-13);
    free_mesh(&room);
    raylane_scene_destroy(scene);
}

TEST(a_ball_within_a_sphere_meets_its_far_side)
{
    RaylaneScene *scene = new_scene();
    assert_ok(raylane_add_sphere(scene, &(RaylaneSphere){{0}, 6}, NULL, NULL));
    const RaylaneHit hit = sweep(committed(scene), (TestRay){{-2, 3, 0}, {1, 0, 0}}, 1, false);
    assert_near(hit.t, 6, 1e-13);
    assert_vector(hit.normal, -0.8, -0.6, 0, 1e-13);
    assert_false(hit.front);
    assert_exactly(sweep(scene, (TestRay){{-4, 3, 0}, {1, 0, 0}}, 1, false).t, 0);
    assert_near(sweep(scene, (TestRay){{-4, 3, 0}, {1, 0, 0}}, 1, true).t, 8, 1e-13);
    assert_near(sweep(scene, (TestRay){{-20, 0, 0}, {1, 0, 0}}, 1, false).t, 13, 1e-13);
    raylane_scene_destroy(scene);
}

TEST(a_sharp_edge_is_met_from_its_front)
{
    TestMesh wedge = {(double[][3]){{0, 0, -1}, {0, 0, 1}, {-9, 1, 0}, {-9, -1, 0}},
                      (uint32_t[][3]){{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}, 4, 4};
    RaylaneScene *scene = scene_of_mesh(&wedge);
    for (int step = -9; step <= 9; step++)
        assert_true(sweep(scene, (TestRay){{5, step * 0.1, 0.3}, {-1, 0, 0}}, 1, false).front);
    raylane_scene_destroy(scene);
}

static RaylaneScene *random_scene(Random *random, uint64_t kind)
{
    RaylaneScene *scene = new_scene();
    TestMesh mesh = kind % 2 ? lumpy_ball(4) : triangle_soup(random, 60);
    for (int copy = 0; copy < (kind < 2 ? 1 : 2); copy++) {
        const RaylaneTransform transform = random_transform(random, 1, 1);
        const RaylaneObjectOptions options = {kind < 2 ? NULL : &transform};
        if (kind < 4)
            add_test_mesh(scene, &mesh, &options);
        else if (kind == 4)
            assert_ok(raylane_add_sphere(scene, &(RaylaneSphere){{0}, 1.5}, &options, NULL));
        else if (kind == 5)
            assert_ok(raylane_add_disc(scene, &(RaylaneDisc){{0}, {1, 2, 3}, 1}, &options, NULL));
        else if (kind == 6)
            assert_ok(raylane_add_box(scene, &(RaylaneBox){{-1, -1, -1}, {1, 1, 1}}, &options, NULL));
        else if (kind == 7)
            assert_ok(raylane_add_plane(scene, &(RaylanePlane){.normal = {1, 2, 3}, .offset = 1}, &options, NULL));
        else
            assert_ok(raylane_add_field(
                scene, &(RaylaneField){RAYLANE_FIELD_TORUS, .torus = {.radius = 1, .tube_radius = 0.2}}, NULL, NULL));
    }
    free_mesh(&mesh);
    return committed(scene);
}

/* Stepping by the clearance, which closest points give, can pass no contact. */
TEST(contact_is_where_the_distance_first_falls_to_the_radius)
{
    for (uint64_t seed = 0; seed < 9 * test_rounds(); seed++) {
        Random random = {seed};
        RaylaneScene *scene = random_scene(&random, seed % 9);
        int contacts = 0;
        for (int i = 0; i < 60; i++) {
            TestRay ray = {.tmax = 2};
            for (int axis = 0; axis < 3; axis++) {
                ray.origin[axis] = random_between(&random, -2, 2);
                ray.direction[axis] = i % 4 == axis ? 0 : random_between(&random, -1, 1) - ray.origin[axis];
            }
            const double radius = pow(random_between(&random, 0.1, 0.8), 2),
                         speed = distance_between(ray.direction, (double[3]){0});
            const RaylaneHit hit = sweep(scene, ray, radius, false);
            for (double t = 0, gap;; t = fmin(t + fmax(gap, 1e-3) / speed, fmin(hit.t, 2))) {
                const double *o = ray.origin, *d = ray.direction,
                             center[] = {o[0] + t * d[0], o[1] + t * d[1], o[2] + t * d[2]};
                const double distance = fabs(find(scene, center[0], center[1], center[2]).distance);
                gap = distance - radius;
                assert_true(gap > -1e-9 || hit.t == 0);
                if (t == hit.t) {
                    assert_true(gap < 1e-9);
                    assert_vector(center, hit.position[0] + distance * hit.normal[0],
                                  hit.position[1] + distance * hit.normal[1],
                                  hit.position[2] + distance * hit.normal[2], 1e-9);
                    contacts += t > 0;
                }
                if (t == fmin(hit.t, 2))
                    break;
            }
        }
        assert_true(contacts > 3);
        raylane_scene_destroy(scene);
    }
}

TEST(a_sphere_of_no_radius_is_a_ray)
{
    for (uint64_t kind = 0; kind < 9; kind++) {
        Random random = {kind};
        RaylaneScene *scene = random_scene(&random, kind);
        for (int i = 0; i < 100; i++) {
            const double x = random_between(&random, -1, 1), y = random_between(&random, -1, 1);
            const RaylaneHit swept = sweep(scene, (TestRay){{x, y, 9}, {0.01, 0.02, -1}}, 0, false),
                             ray = cast(scene, x, y, 9, 0.01, 0.02, -1);
            assert_true(swept.object == ray.object && swept.primitive == ray.primitive && swept.front == ray.front);
            if (ray.object < 0)
                continue;
            assert_near(swept.t, ray.t, 1e-9);
            assert_vector(swept.normal, ray.normal[0], ray.normal[1], ray.normal[2], 1e-7);
            assert_near(swept.u, ray.u, 1e-7);
            assert_near(swept.v, ray.v, 1e-7);
        }
        raylane_scene_destroy(scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(face_edge_and_corner_have_their_closed_forms),
        cmocka_unit_test(no_speed_or_radius_tunnels_through_a_sheet),
        cmocka_unit_test(a_sphere_that_starts_in_contact_reports_its_start_unless_it_is_to_leave),
        cmocka_unit_test(a_rolling_ball_passes_over_seams_and_stops_at_the_wall),
        cmocka_unit_test(a_ball_within_a_sphere_meets_its_far_side),
        cmocka_unit_test(a_sharp_edge_is_met_from_its_front),
        cmocka_unit_test(contact_is_where_the_distance_first_falls_to_the_radius),
        cmocka_unit_test(a_sphere_of_no_radius_is_a_ray),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
