/* Scenes of many objects: the tree of objects, ties, instances, and the same answer everywhere. */
#include "crowd.h"

enum { OBJECTS = 120, RAYS = 3500 };

TEST(a_crowd_gives_the_nearest_of_its_members_hits)
{
    TestRay *rays = crowd_rays(RAYS, 1);
    const RaylaneRays batch = batch_of(rays, RAYS);
    RaylaneScene *crowd = crowd_scene(NULL, OBJECTS, 1);
    RaylaneHit *nearest = NULL;
    size_t *crossings = allocate(RAYS, sizeof *crossings);
    for (int32_t object = 0; object < OBJECTS; object++) {
        RaylaneScene *alone = new_scene();
        add_crowd_member(alone, object, 1);
        RaylaneHit *hits = cast_batch(committed(alone), &batch);
        HitLists all = all_hits_of(alone, &batch);
        nearest = nearest ? nearest : cast_batch(alone, &batch);
        for (int i = 0; i < RAYS; i++) {
            crossings[i] += all.offsets[i + 1] - all.offsets[i];
            hits[i].object = object;
            nearest[i] = hits[i].t < nearest[i].t ? hits[i] : nearest[i];
        }
        free(hits);
        free_hit_lists(&all);
        raylane_scene_destroy(alone);
    }
    RaylaneHit *hits = cast_batch(crowd, &batch);
    bool *blocked = occlusion_of(crowd, &batch);
    HitLists all = all_hits_of(crowd, &batch);
    assert_true(all.offsets[RAYS] > RAYS);
    for (int i = 0; i < RAYS; i++) {
        assert_same_record(&hits[i], &nearest[i]);
        assert_int_equal(blocked[i], crossings[i] > 0);
        assert_int_equal(all.offsets[i + 1] - all.offsets[i], crossings[i]);
        for (size_t j = all.offsets[i] + 1; j < all.offsets[i + 1]; j++)
            assert_true(all.hits[j - 1].t <= all.hits[j].t);
    }
    free(hits);
    free(nearest);
    free(blocked);
    free(crossings);
    free(rays);
    free_hit_lists(&all);
    raylane_scene_destroy(crowd);
}

static RaylaneHit *crowd_hits(double scale)
{
    TestRay *rays = crowd_rays(RAYS, scale);
    const RaylaneRays batch = batch_of(rays, RAYS);
    RaylaneScene *crowd = crowd_scene(NULL, OBJECTS, scale);
    RaylaneHit *hits = cast_batch(crowd, &batch);
    raylane_scene_destroy(crowd);
    free(rays);
    return hits;
}

TEST(a_scaled_scene_gives_the_same_hits)
{
    RaylaneHit *expected = crowd_hits(1);
    for (int power = -9; power <= 9; power += 18) {
        RaylaneHit *hits = crowd_hits(pow(10, power));
        for (int i = 0; i < RAYS; i++) {
            assert_true(hits[i].object == expected[i].object && hits[i].primitive == expected[i].primitive);
            assert_near(hits[i].t, expected[i].t, 1e-10 * (1 + fabs(expected[i].t)));
        }
        free(hits);
    }
    free(expected);
}

static uint64_t hash_record(const RaylaneHit *hit, uint64_t ray)
{
    uint64_t hash = 0xcbf29ce484222325u ^ ray;
    for (size_t i = 0; i < RECORD_BYTES; i++)
        hash = (hash ^ ((const uint8_t *)hit)[i]) * 0x100000001b3u;
    return hash;
}

/* Casts the rays `size` at a time, in the order 0, step, 2 step, ... A sum of hashes does not depend on that order. */
static uint64_t hash_results(const RaylaneScene *scene, const TestRay *rays, size_t size, size_t step)
{
    TestRay *ordered = allocate(RAYS, sizeof *ordered);
    for (size_t i = 0; i < RAYS; i++)
        ordered[i] = rays[i * step % RAYS];
    uint64_t sum = 0;
    for (size_t first = 0; first < RAYS; first += size) {
        const RaylaneRays batch = batch_of(ordered + first, size < RAYS - first ? size : RAYS - first);
        RaylaneHit *hits = cast_batch(scene, &batch);
        HitLists all = all_hits_of(scene, &batch);
        for (size_t i = 0; i < batch.count; i++) {
            const size_t ray = (first + i) * step % RAYS;
            sum += hash_record(&hits[i], ray);
            for (size_t j = all.offsets[i]; j < all.offsets[i + 1]; j++)
                sum += hash_record(&all.hits[j], ray + RAYS * (j - all.offsets[i] + 1));
        }
        free(hits);
        free_hit_lists(&all);
    }
    free(ordered);
    return sum;
}

/* The other tests show that the answers are right. The constant shows that they are the same on every processor. */
TEST(float64_results_are_the_same_bits_everywhere)
{
    static const size_t sizes[] = {RAYS, 1, 37}, steps[] = {1, 1, 1237};
    TestRay *rays = crowd_rays(RAYS, 1);
    for (RaylaneIsa isa = RAYLANE_ISA_BASELINE; isa <= RAYLANE_ISA_AVX512; isa++) {
        for (unsigned i = 0; i < COUNT(sizes); i++) {
            RaylaneScene *scene =
                crowd_scene(&(RaylaneSceneOptions){.threads = 1 + (isa + i) % 3, .isa = isa}, OBJECTS, 1);
            assert_int_equal(hash_results(scene, rays, sizes[i], steps[i]), 0x205a8a1957e4ccfa);
            raylane_scene_destroy(scene);
        }
    }
    free(rays);
}

TEST(equal_distances_go_to_the_lowest_object)
{
    const double square[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    for (int first = 0; first < 4; first++) {
        RaylaneScene *scene = new_scene();
        for (int i = first; i < first + 40; i++) {
            assert_ok(i % 4 == 0   ? raylane_add_plane(scene, &(RaylanePlane){.normal = {0, 0, 1}}, NULL, NULL)
                      : i % 4 == 1 ? raylane_add_polygon(scene, &(RaylanePolygon){square, 4}, NULL, NULL)
                      : i % 4 == 2
                          ? raylane_add_mesh(scene, &(RaylaneMesh){{square}, 4, .triangle_count = 1}, NULL, NULL)
                          : raylane_add_box(scene, &(RaylaneBox){{-1, -1, -1}, {1, 1, 0}}, NULL, NULL));
        }
        assert_int_equal(cast(committed(scene), 0.5, 0, 2, 0, 0, -1).object, 0);
        raylane_scene_destroy(scene);
    }
}

TEST(hits_too_close_for_float32_are_ordered_in_double)
{
    enum { SHEETS = 50 };
    double corners[SHEETS][3][3];
    for (int i = 0; i < SHEETS; i++) {
        const double z = 1 + 1e-13 * ((i * 7 + 3) % SHEETS);
        memcpy(corners[i], (double[]){-1, -1, z, 3, -1, z, -1, 3, z}, sizeof corners[i]);
    }
    RaylaneScene *scene = new_scene();
    assert_ok(raylane_add_mesh(scene, &(RaylaneMesh){{corners}, 3 * SHEETS, .triangle_count = SHEETS}, NULL, NULL));
    int32_t primitive;
    const RaylaneRays ray = {1, RAYLANE_FLOAT32, {(float[3]){0}}, {(float[]){0.1f, 0.2f, 1}}};
    assert_ok(raylane_cast(committed(scene), &ray, &(RaylaneHits){.primitive = &primitive}, NULL));
    assert_int_equal(primitive, 21);
    raylane_scene_destroy(scene);
}

TEST(instances_share_one_tree)
{
    TestMesh mesh = lumpy_ball(30);
    RaylaneScene *scene = scene_of_mesh(&mesh);
    const size_t alone = raylane_scene_info(scene).tree_bytes;
    for (int i = 1; i < 200; i++)
        assert_ok(raylane_add_instance(
            scene, i - 1, &(RaylaneObjectOptions){&(RaylaneTransform){{{1, 0, 0, 4.0 * i}, {0, 1}, {0, 0, 1}}}}, NULL));
    assert_true(raylane_scene_info(committed(scene)).tree_bytes < alone + alone / 10);
    const RaylaneHit original = cast(scene, 0.25, 0.5, 3, 0, 0, -1),
                     copy = cast(scene, 4 * 123 + 0.25, 0.5, 3, 0, 0, -1);
    assert_true(original.object == 0 && copy.object == 123 && copy.t == original.t &&
                copy.primitive == original.primitive);
    raylane_scene_destroy(scene);
    free_mesh(&mesh);
}

TEST(each_sphere_of_a_large_grid_is_found)
{
    enum { SIDE = 200, SPHERES = SIDE * SIDE };
    RaylaneScene *scene = new_scene();
    TestRay *rays = allocate(SPHERES, sizeof *rays);
    for (int i = 0; i < SPHERES; i++) {
        const int column = i % SIDE, row = i / SIDE;
        assert_ok(raylane_add_sphere(scene, &(RaylaneSphere){{column, row, i % 7}, 0.25}, NULL, NULL));
        rays[i] = (TestRay){{column, row, 10}, {0, 0, -1}, 0, INFINITY};
    }
    const RaylaneRays batch = batch_of(rays, SPHERES);
    RaylaneHit *hits = cast_batch(committed(scene), &batch);
    for (int i = 0; i < SPHERES; i++)
        assert_true(hits[i].object == i && hits[i].t == 9.75 - i % 7);
    free(hits);
    free(rays);
    raylane_scene_destroy(scene);
}

/* Twins give the builder nothing to divide by; sizes that double each time make it peel off one at a time. */
TEST(hostile_meshes_build_and_give_the_first_triangle)
{
    enum { TRIANGLES = 40000 };
    double(*corners)[9] = allocate(TRIANGLES, sizeof *corners);
    for (int doubling = 0; doubling < 2; doubling++) {
        for (int i = 0; i < TRIANGLES; i++) {
            const double size = doubling ? ldexp(1, i / 200) : 1;
            memcpy(corners[i], (double[]){0, 0, 0, size, 0, 0, 0, size, 0}, sizeof corners[i]);
        }
        RaylaneScene *scene = new_scene();
        assert_ok(
            raylane_add_mesh(scene, &(RaylaneMesh){{corners}, 3 * TRIANGLES, .triangle_count = TRIANGLES}, NULL, NULL));
        const TestRay ray = {{0.25, 0.25, 1}, {0, 0, -1}, 0, INFINITY};
        const RaylaneRays batch = batch_of(&ray, 1);
        HitLists all = all_hits_of(committed(scene), &batch);
        assert_true(all.offsets[1] == 1 && all.hits[0].primitive == 0);
        assert_int_equal(cast(scene, 0.25, 0.25, 1, 0, 0, -1).primitive, 0);
        free_hit_lists(&all);
        raylane_scene_destroy(scene);
    }
    free(corners);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crowd_gives_the_nearest_of_its_members_hits),
        cmocka_unit_test(a_scaled_scene_gives_the_same_hits),
        cmocka_unit_test(float64_results_are_the_same_bits_everywhere),
        cmocka_unit_test(equal_distances_go_to_the_lowest_object),
        cmocka_unit_test(hits_too_close_for_float32_are_ordered_in_double),
        cmocka_unit_test(instances_share_one_tree),
        cmocka_unit_test(each_sphere_of_a_large_grid_is_found),
        cmocka_unit_test(hostile_meshes_build_and_give_the_first_triangle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
