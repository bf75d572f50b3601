/* All hits of batches and images, against the same rays one at a time. */
#include "support.h"

/* A camera outside the cube, or rays straight along z. Either way some pass through the vertices of its grid. */
static TestRay *image_of_rays(size_t width, size_t height, bool is_central, double tmax)
{
    TestRay *rays = allocate(width * height, sizeof *rays);
    for (size_t i = 0; i < width * height; i++) {
        const size_t row = i / width;
        const double x = (double)(i % width) / 64 - 0.5, y = (double)row / 64 - 0.25;
        rays[i] = is_central ? (TestRay){{0, 0, -2}, {x, y, 1}, 0, tmax} : (TestRay){{x, y, -2}, {0, 0, 1}, 1, tmax};
    }
    return rays;
}

/* Returns how many hits there are. */
static size_t check_against_single_rays(const RaylaneScene *scene, const TestRay *rays, const RaylaneRays *batch)
{
    HitLists lists = all_hits_of(scene, batch);
    for (size_t i = 0; i < batch->count; i++) {
        RaylaneRays one = batch_of(&rays[i], 1);
        one.masks.data = batch->masks.data ? (const uint32_t *)batch->masks.data + i : NULL;
        HitLists alone = all_hits_of(scene, &one);
        assert_int_equal(lists.offsets[i + 1] - lists.offsets[i], alone.offsets[1]);
        for (size_t k = 0; k < alone.offsets[1]; k++)
            assert_same_record(&lists.hits[lists.offsets[i] + k], &alone.hits[k]);
        free_hit_lists(&alone);
    }
    const size_t total = lists.offsets[batch->count];
    free_hit_lists(&lists);
    return total;
}

TEST(an_image_gets_all_the_hits_of_its_single_rays)
{
    size_t hit_count = 0, ray_count = 0;
    for (uint64_t seed = 0; seed < 24 * test_rounds(); seed++) {
        Random random = {seed};
        TestMesh mesh = seed % 3 == 0   ? tangled_cube(&random)
                        : seed % 3 == 1 ? triangle_soup(&random, 400)
                                        : lumpy_ball(seed % 2 ? 8 : 100);
        RaylaneScene *scene = new_scene_of_quality((RaylaneQuality)random_below(&random, 2));
        add_test_mesh(scene, &mesh, &(RaylaneObjectOptions){.mask = 1});
        if (random_below(&random, 2))
            assert_ok(raylane_add_plane(scene, &(RaylanePlane){.normal = {0, 0, 1}, .offset = 1}, NULL, NULL));

        /* The last row may be cut short, and the width may be left to guess. */
        const size_t width = 33 + random_below(&random, 100), height = 33 + random_below(&random, 8);
        TestRay *rays = image_of_rays(width, height, random_below(&random, 2), seed % 4 ? INFINITY : 2.5);
        RaylaneRays batch = batch_of(rays, width * height - random_below(&random, width));
        batch.image_width = width * random_below(&random, 2);
        uint32_t *masks = allocate(batch.count, sizeof *masks);
        for (size_t i = 0; i < batch.count; i += 7)
            masks[i] = 2;
        batch.masks.data = random_below(&random, 2) ? masks : NULL;

        hit_count += check_against_single_rays(committed(scene), rays, &batch);
        ray_count += batch.count;
        free(masks);
        free(rays);
        free_mesh(&mesh);
        raylane_scene_destroy(scene);
    }
    assert_true(hit_count > ray_count / 2);
}

/* Their distances span too many orders of magnitude for any even division of the range to tell them apart. */
TEST(hits_come_nearest_first_however_they_are_spread)
{
    enum { SHEETS = 200, RAYS = 40 };
    RaylaneScene *scene = new_scene();
    for (int i = 0; i < SHEETS; i++)
        assert_ok(raylane_add_plane(scene, &(RaylanePlane){.normal = {0, 0, 1}, .offset = ldexp(1, i * 77 % SHEETS)},
                                    NULL, NULL));
    TestRay rays[RAYS];
    for (int i = 0; i < RAYS; i++)
        rays[i] = (TestRay){{i, 0, 0}, {0, 0, ldexp(1, i)}, 0, INFINITY};
    const RaylaneRays batch = batch_of(rays, RAYS);
    HitLists lists = all_hits_of(committed(scene), &batch);
    assert_int_equal(lists.offsets[RAYS], RAYS * SHEETS);
    for (int i = 0; i < RAYS * SHEETS; i++)
        assert_exactly(lists.hits[i].t, ldexp(1, i % SHEETS - i / SHEETS));
    free_hit_lists(&lists);
    raylane_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_gets_all_the_hits_of_its_single_rays),
        cmocka_unit_test(hits_come_nearest_first_however_they_are_spread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
