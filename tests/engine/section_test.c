#include "support.h"

#include <gmp.h>
#include <raylane/section.h>

#define PLANE(...) ((const double[]){__VA_ARGS__})

static RaylaneSections slice_by(const RaylaneScene *scene, RaylaneSlice slice)
{
    RaylaneSections sections;
    assert_ok(raylane_slice(scene, &slice, &sections, NULL));
    return sections;
}

/* Checks one section's counts, area and perimeter. */
static void assert_section(const RaylaneScene *scene, const double *plane, size_t loops, size_t chains, double area,
                           double perimeter, double share)
{
    RaylaneSections sections = slice_by(scene, (RaylaneSlice){plane, 1});
    assert_int_equal(sections.loops.count, loops);
    assert_int_equal(sections.chains.count, chains);
    assert_near(sections.areas[0], area, share * area);
    assert_near(sections.perimeters[0], perimeter, share * perimeter);
    raylane_sections_free(&sections);
}

static void add_box(RaylaneScene *scene, RaylaneBox box)
{
    assert_ok(raylane_add_box(scene, &box, NULL, NULL));
}

static double volume_of(const TestMesh *mesh)
{
    double sum = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const double *a = mesh->vertices[mesh->triangles[i][0]], *b = mesh->vertices[mesh->triangles[i][1]],
                     *c = mesh->vertices[mesh->triangles[i][2]];
        for (int x = 0, y = 1, z = 2; x < 3; x++, y = (y + 1) % 3, z = (z + 1) % 3)
            sum += a[x] * (b[y] * c[z] - b[z] * c[y]);
    }
    return sum / 6;
}

TEST(plane_on_a_face_gives_what_lies_beyond_it)
{
    RaylaneScene *scene = new_scene();
    add_box(scene, (RaylaneBox){{0, 0, 0}, {1, 2, 3}});
    assert_section(scene, PLANE(0, 0, 1, 0), 1, 0, 2, 6, 0);
    assert_section(scene, PLANE(0, 0, 1, 3), 0, 0, 0, 0, 0);
    assert_section(scene, PLANE(0, 0, -1e-200, -0.0), 0, 0, 0, 0, 0);
    assert_section(scene, PLANE(0, 0, -7, -21), 1, 0, 2, 6, 0);
    raylane_scene_destroy(scene);
}

TEST(touching_a_corner_or_an_edge_leaves_nothing)
{
    TestMesh cube = gridded_cube(3);
    RaylaneScene *scene = scene_of_mesh(&cube);
    for (int side = -1; side <= 1; side += 2) {
        assert_section(scene, PLANE(1, 1, 1, 3 * side), 0, 0, 0, 0, 0);
        assert_section(scene, PLANE(1, 0, -1, 2 * side), 0, 0, 0, 0, 0);
    }
    raylane_scene_destroy(scene);
    free_mesh(&cube);
}

/* Whether n . point > d, in rational numbers. */
static bool is_above(const double plane[4], const double point[3])
{
    mpq_t sum, term, factor;
    mpq_inits(sum, term, factor, NULL);
    mpq_set_d(sum, -plane[3]);
    for (int axis = 0; axis < 3; axis++) {
        mpq_set_d(term, plane[axis]);
        mpq_set_d(factor, point[axis]);
        mpq_mul(term, term, factor);
        mpq_add(sum, sum, term);
    }
    const bool above = mpq_sgn(sum) > 0;
    mpq_clears(sum, term, factor, NULL);
    return above;
}

TEST(side_of_an_edge_within_rounding_of_the_plane_is_exact)
{
    Random random = {1};
    for (uint64_t trial = 0; trial < 2000 * test_rounds(); trial++) {
        /* The normal has no z, so an edge along z is all on one side. The third corner is far above. */
        const double x = random_between(&random, -1e6, 1e6), y = random_between(&random, -1, 1);
        double plane[4] = {random_between(&random, 1, 9), random_between(&random, -9, 9)};
        plane[3] = plane[0] * x + plane[1] * y;
        double corners[3][3] = {{x, y, 0}, {x, y, 1}, {x + 1, y, 0}};
        RaylaneScene *scene = new_scene();
        assert_ok(raylane_add_mesh(scene, &(RaylaneMesh){{corners}, 3, .triangle_count = 1}, NULL, NULL));
        assert_section(scene, plane, 0, !is_above(plane, corners[0]), 0, 0, 0);
        raylane_scene_destroy(scene);
    }
}

TEST(layers_sum_to_the_volume_in_any_direction_and_placement)
{
    TestMesh ball = lumpy_ball(12);
    Random random = {2};
    for (uint64_t trial = 0; trial < 8 * test_rounds(); trial++) {
        const RaylaneTransform transform = random_transform(&random, 1, 100);
        const double(*m)[4] = transform.rows;
        double determinant = 0, volume = 0;
        for (int x = 0; x < 3; x++)
            determinant += m[0][x] * (m[1][(x + 1) % 3] * m[2][(x + 2) % 3] - m[1][(x + 2) % 3] * m[2][(x + 1) % 3]);
        RaylaneScene *scene = new_scene();
        add_test_mesh(scene, &ball, &(RaylaneObjectOptions){&transform});
        RaylaneSlice slice = {.layer_height = 0.004};
        random_direction(&random, slice.layer_direction);
        RaylaneSections sections = slice_by(scene, slice);
        for (size_t i = 0; i < sections.count; i++)
            volume += sections.areas[i] * slice.layer_height;
        assert_near(volume, fabs(determinant) * volume_of(&ball), 1e-4 * volume);
        assert_int_equal(sections.chains.count, 0);
        raylane_sections_free(&sections);
        raylane_scene_destroy(scene);
    }
    free_mesh(&ball);
}

TEST(area_keeps_its_digits_at_any_scale_and_far_from_the_origin)
{
    const double settings[][2] = {{1e-9, 0}, {1e9, 0}, {1, 5400000}};
    for (size_t i = 0; i < COUNT(settings); i++) {
        const double scale = settings[i][0], offset = settings[i][1];
        TestMesh cube = gridded_cube(4);
        move_mesh(&cube, scale, offset, false);
        RaylaneScene *scene = scene_of_mesh(&cube);
        assert_section(scene, PLANE(0, 1, 0, offset + 0.3 * scale), 1, 0, 4 * scale * scale, 8 * scale, 1e-15);
        /* A regular hexagon. */
        assert_section(scene, PLANE(1, 1, 1, 3 * offset), 1, 0, 3 * sqrt(3) * scale * scale, 6 * sqrt(2) * scale,
                       1e-14);
        raylane_scene_destroy(scene);
        free_mesh(&cube);
    }
}

TEST(faults_in_a_mesh_do_not_change_its_section)
{
    Random random = {3};
    for (uint64_t trial = 0; trial < 40 * test_rounds(); trial++) {
        TestMesh cube = gridded_cube(4);
        double(*soup)[3] = allocate(6 * cube.triangle_count, sizeof *soup);
        size_t count = 0;
        for (size_t i = 0; i < cube.triangle_count; i++)
            for (size_t copies = 1 + (random_below(&random, 8) == 0); copies--;) {
                const bool is_flipped = (random_below(&random, 5) == 0) != trial % 2;
                for (int corner = 0; corner < 3; corner++)
                    memcpy(soup[count++], cube.vertices[cube.triangles[i][is_flipped ? 2 - corner : corner]],
                           sizeof *soup);
            }
        RaylaneScene *scene = new_scene();
        assert_ok(raylane_add_mesh(scene, &(RaylaneMesh){{soup}, count, .triangle_count = count / 3}, NULL, NULL));
        assert_section(scene, PLANE(0, 0, 1, random_between(&random, -1, 1)), 1, 0, 4, 8, 0);
        assert_section(scene, PLANE(1, 0, 0, -1), 1, 0, 4, 8, 0);
        assert_section(scene, PLANE(1, 1, 1, 0), 1, 0, 3 * sqrt(3), 6 * sqrt(2), 1e-14);
        raylane_scene_destroy(scene);
        free(soup);
        free_mesh(&cube);
    }
}

enum { GRID = 9 };

typedef struct Raster {
    bool cells[GRID + 2][GRID + 2];
} Raster;

/* The winding of one section's loops about the middle of a cell. */
static int winding_at(const RaylanePolylines *loops, size_t first, size_t end, double x, double y)
{
    int winding = 0;
    for (size_t loop = first; loop < end; loop++)
        for (size_t i = loops->point_offsets[loop], last = loops->point_offsets[loop + 1] - 1, before = last; i <= last;
             before = i++) {
            const double *a = loops->points + 3 * before, *b = loops->points + 3 * i;
            winding += a[0] > x ? (b[1] > y) - (a[1] > y) : 0;
        }
    return winding;
}

static void assert_matches_raster(const RaylaneSections *sections, const Raster *raster)
{
    const RaylanePolylines *loops = &sections->loops;
    double area = 0, perimeter = 0;
    for (int x = 0; x <= GRID; x++)
        for (int y = 0; y <= GRID; y++) {
            const bool is_solid = raster->cells[x][y];
            area += is_solid;
            perimeter += (is_solid != raster->cells[x + 1][y]) + (is_solid != raster->cells[x][y + 1]);
            /* The loops round a cell come largest first, each the parent of the next. */
            int32_t around = -1;
            for (size_t loop = 0; loop < loops->count; loop++)
                if (winding_at(loops, loop, loop + 1, x + 0.5, y + 0.5)) {
                    assert_int_equal(sections->loop_parents[loop], around);
                    around = (int32_t)loop;
                }
            assert_int_equal(winding_at(loops, 0, loops->count, x + 0.5, y + 0.5), is_solid);
        }
    assert_exactly(sections->areas[0], area);
    assert_exactly(sections->perimeters[0], perimeter);
}

TEST(boxes_that_overlap_and_touch_give_the_outline_of_their_union)
{
    Random random = {4};
    for (uint64_t trial = 0; trial < 400 * test_rounds(); trial++) {
        RaylaneScene *scene = new_scene();
        Raster raster = {0};
        for (size_t boxes = 1 + random_below(&random, 50); boxes--;) {
            size_t low[2], high[2];
            for (int axis = 0; axis < 2; axis++) {
                const size_t size = random_below(&random, 8) ? 1 : 1 + random_below(&random, GRID - 1);
                low[axis] = 1 + random_below(&random, GRID + 1 - size);
                high[axis] = low[axis] + size;
            }
            add_box(scene, (RaylaneBox){{(double)low[0], (double)low[1], 0}, {(double)high[0], (double)high[1], 1}});
            for (size_t x = low[0]; x < high[0]; x++)
                memset(&raster.cells[x][low[1]], true, high[1] - low[1]);
        }
        RaylaneSections sections = slice_by(scene, (RaylaneSlice){PLANE(0, 0, 1, 0.3), 1});
        assert_matches_raster(&sections, &raster);
        raylane_sections_free(&sections);
        raylane_scene_destroy(scene);
    }
}

TEST(many_walls_that_cross_at_almost_one_point_unite)
{
    /* Bars with one side through an axis, turned evenly about it, cover all round it. */
    for (int count = 3; count < 60; count++) {
        RaylaneScene *scene = new_scene();
        for (int i = 0; i < count; i++) {
            const double c = cos(2 * PI * i / count), s = sin(2 * PI * i / count);
            const RaylaneTransform turn = {{{c, -s, 0, 3.1}, {s, c, 0, 2.7}, {0, 0, 1, 0}}};
            assert_ok(
                raylane_add_box(scene, &(RaylaneBox){{-1, 0, 0}, {1, 1, 1}}, &(RaylaneObjectOptions){&turn}, NULL));
        }
        RaylaneSections sections = slice_by(scene, (RaylaneSlice){PLANE(0, 0, 1, 0.3), 1});
        assert_int_equal(sections.loops.count, 1);
        assert_true(sections.areas[0] > PI && sections.areas[0] < 2 * PI);
        raylane_sections_free(&sections);
        raylane_scene_destroy(scene);
    }
}

TEST(tangle_of_solids_that_differ_by_roundings_gives_well_nested_loops)
{
    enum { SOLIDS = 60 };
    const uint32_t faces[4][3] = {{0, 1, 2}, {0, 3, 1}, {1, 3, 2}, {0, 2, 3}};
    Random random = {6};
    for (uint64_t trial = 0; trial < 100 * test_rounds(); trial++) {
        double vertices[4 * SOLIDS][3];
        uint32_t triangles[4 * SOLIDS][3];
        for (uint32_t i = 0; i < 4 * SOLIDS; i++)
            for (int k = 0; k < 3; k++) {
                vertices[i][k] = 0.1 * (double)random_below(&random, 3) + 1e-16 * (double)random_below(&random, 3);
                triangles[i][k] = i / 4 * 4 + faces[i % 4][k];
            }
        RaylaneScene *scene = new_scene();
        add_test_mesh(scene, &(TestMesh){vertices, triangles, COUNT(vertices), COUNT(triangles)}, NULL);
        RaylaneSections sections = slice_by(scene, (RaylaneSlice){PLANE(0, 0, 1, 0.05), 1});
        assert_true(sections.areas[0] > 0.01 && sections.areas[0] < 0.0401);
        for (size_t i = 0; i < sections.loops.count; i++) {
            const int32_t parent = sections.loop_parents[i];
            assert_true(parent < (int32_t)i);
            assert_int_equal(sections.loop_areas[i] < 0, parent >= 0 && sections.loop_areas[parent] > 0);
        }
        raylane_sections_free(&sections);
        raylane_scene_destroy(scene);
    }
}

TEST(ellipse_has_its_true_area_and_perimeter_at_any_tolerance)
{
    RaylaneScene *scene = new_scene();
    const RaylaneTransform mirror = {{{-2, 0, 0, 7}, {0, 1, 0, 0}, {0, 0, 5, 0}}};
    assert_ok(raylane_add_sphere(scene, &(RaylaneSphere){{0, 0, 0}, 5}, &(RaylaneObjectOptions){&mirror}, NULL));
    const double tolerances[] = {0.1, 1e-4, 1e-7};
    for (size_t i = 0; i < COUNT(tolerances); i++) {
        RaylaneSections sections = slice_by(scene, (RaylaneSlice){PLANE(0, 0, 1, 15), 1, .tolerance = tolerances[i]});
        /* Half axes of 8 and 4: 32 E(3/4). */
        assert_near(sections.areas[0], 32 * PI, 1e-11);
        assert_near(sections.perimeters[0], 32 * 1.2110560275684595, 1e-11);
        const double *a = sections.loops.points, *b = a + 3;
        assert_near(hypot((a[0] - 7) / 8, a[1] / 4), 1, 1e-15);
        assert_near(hypot(((a[0] + b[0]) / 2 - 7) / 8, (a[1] + b[1]) / 8), 1, tolerances[i]);
        raylane_sections_free(&sections);
    }
    assert_section(scene, PLANE(0, 0, 3, 75), 0, 0, 0, 0, 0);
    assert_section(scene, PLANE(0, 0, 3, -75), 0, 0, 0, 0, 0);
    raylane_scene_destroy(scene);
}

TEST(balls_that_overlap_count_their_lens_once)
{
    RaylaneScene *scene = new_scene();
    for (int x = 0; x < 2; x++)
        assert_ok(raylane_add_sphere(scene, &(RaylaneSphere){{x, 0, 0}, 1}, NULL, NULL));
    assert_section(scene, PLANE(0, 3, 4, 0), 1, 0, 4 * PI / 3 + sqrt(3) / 2, 8 * PI / 3, 1e-4);
    raylane_scene_destroy(scene);
}

TEST(sheets_give_open_chains)
{
    RaylaneScene *scene = new_scene();
    const double square[] = {2, -1, -9, 2, 1, -9, 2, 1, 9, 2, -1, 9};
    assert_ok(raylane_add_disc(scene, &(RaylaneDisc){{0, 0, 0}, {2, 0, 0}, 5}, NULL, NULL));
    assert_ok(raylane_add_polygon(scene, &(RaylanePolygon){square, 4}, NULL, NULL));
    RaylaneSections sections = slice_by(scene, (RaylaneSlice){PLANE(0, 0, 1, 3), 1});
    const double expected[] = {0, -4, 3, 0, 4, 3, 2, -1, 3, 2, 1, 3};
    assert_int_equal(sections.chains.point_count, 4);
    for (size_t i = 0; i < COUNT(expected); i++)
        assert_near(sections.chains.points[i], expected[i], 1e-15);
    assert_int_equal(sections.chains.objects[1], 1);
    assert_section(scene, PLANE(1, 0, 0, 0), 0, 0, 0, 0, 0);
    raylane_sections_free(&sections);
    raylane_scene_destroy(scene);
}

static void assert_same_sections(const RaylaneSections *a, size_t in_a, const RaylaneSections *b, size_t in_b)
{
    const size_t *starts_a = a->loops.section_offsets + in_a, *starts_b = b->loops.section_offsets + in_b;
    const size_t first_a = a->loops.point_offsets[starts_a[0]], first_b = b->loops.point_offsets[starts_b[0]];
    const size_t count = a->loops.point_offsets[starts_a[1]] - first_a;
    assert_int_equal(b->loops.point_offsets[starts_b[1]] - first_b, count);
    assert_memory_equal(a->loops.points + 3 * first_a, b->loops.points + 3 * first_b, 3 * count * sizeof(double));
    assert_exactly(a->areas[in_a], b->areas[in_b]);
}

TEST(section_has_the_same_bits_in_any_batch_thread_count_and_instruction_set)
{
    TestMesh ball = lumpy_ball(30);
    Random random = {5};
    const RaylaneTransform transform = random_transform(&random, 1, 0.5);
    RaylaneScene *scenes[2];
    for (unsigned i = 0; i < 2; i++) {
        const RaylaneSceneOptions options = {1 + 2 * i, i ? RAYLANE_ISA_BEST : RAYLANE_ISA_BASELINE};
        assert_ok(raylane_scene_create(&options, &scenes[i], NULL));
        add_test_mesh(scenes[i], &ball, NULL);
        assert_ok(raylane_add_instance(scenes[i], 0, &(RaylaneObjectOptions){&transform}, NULL));
    }
    double planes[90][4];
    for (size_t i = 0; i < COUNT(planes); i++) {
        memcpy(planes[i], i % 3 ? PLANE(0.3, -0.7, 0.1, 0) : PLANE(0, 0, -2, 0), sizeof planes[i]);
        if (i % 3 == 2)
            random_direction(&random, planes[i]);
        planes[i][3] = random_between(&random, -1, 1);
    }
    RaylaneSections together = slice_by(scenes[1], (RaylaneSlice){planes[0], COUNT(planes)});
    for (size_t i = 0; i < COUNT(planes); i++) {
        RaylaneSections alone = slice_by(scenes[0], (RaylaneSlice){planes[i], 1});
        assert_same_sections(&together, i, &alone, 0);
        raylane_sections_free(&alone);
    }
    raylane_sections_free(&together);
    raylane_scene_destroy(scenes[0]);
    raylane_scene_destroy(scenes[1]);
    free_mesh(&ball);
}

TEST(masked_and_removed_objects_and_triangles_that_are_not_finite_are_not_cut)
{
    RaylaneScene *scene = new_scene();
    for (uint32_t i = 0; i < 3; i++)
        assert_ok(raylane_add_box(scene, &(RaylaneBox){{2 * i, 0, 0}, {2 * i + 1, i + 1, 1}},
                                  &(RaylaneObjectOptions){.mask = 1U << i}, NULL));
    const double corners[] = {0, 0, -1, 1, 0, 1, 0, INFINITY, 1};
    assert_ok(raylane_add_mesh(scene, &(RaylaneMesh){{corners}, 3, .triangle_count = 1}, NULL, NULL));
    assert_ok(raylane_remove_object(scene, 0, NULL));
    RaylaneSections sections = slice_by(scene, (RaylaneSlice){.layer_height = 1, .mask = 5});
    assert_int_equal(sections.count, 1);
    assert_exactly(sections.areas[0], 3);
    assert_int_equal(sections.loops.objects[0], 2);
    assert_int_equal(sections.chains.count, 0);
    raylane_sections_free(&sections);
    raylane_scene_destroy(scene);
}

static bool refuse_to_go_on(void *user, double done)
{
    (void)user;
    return done < 0;
}

TEST(bad_requests_are_refused_and_long_ones_can_be_cancelled)
{
    RaylaneScene *scene = new_scene();
    assert_ok(raylane_add_sphere(scene, &(RaylaneSphere){{0, 0, 0}, 1}, NULL, NULL));
    const struct {
        RaylaneSlice slice;
        const char *words;
    } cases[] = {
        {{PLANE(0, 0, 0, 1), 1}, "normal of zero"},
        {{PLANE(0, 0, 1, NAN), 1}, "not finite"},
        {{PLANE(0, 0, 1e-300, 1e300), 1}, "differ too much"},
        {{NULL, 1}, "null"},
        {{PLANE(0, 0, 1, 0), 1, 0.5}, "not both"},
        {{.layer_height = -1}, "above 0"},
        {{.layer_height = 1e-300}, "the limit is 1000000"},
        {{.layer_height = 1e-5, .tolerance = 1e-9}, "268435456 points"},
        {{.layer_height = 1, .layer_direction = {NAN}}, "direction"},
        {{.layer_height = 1, .tolerance = 2}, "tolerance"},
    };
    RaylaneSections sections;
    RaylaneError error;
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_refused(raylane_slice(scene, &cases[i].slice, &sections, &error), &error, cases[i].words);
        assert_null(sections.planes);
    }
    const RaylaneSlice slow = {.layer_height = 1e-3, .progress = {refuse_to_go_on}};
    assert_int_equal(raylane_slice(scene, &slow, &sections, &error), RAYLANE_CANCELLED);
    assert_int_equal(sections.count, 0);
    raylane_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plane_on_a_face_gives_what_lies_beyond_it),
        cmocka_unit_test(touching_a_corner_or_an_edge_leaves_nothing),
        cmocka_unit_test(side_of_an_edge_within_rounding_of_the_plane_is_exact),
        cmocka_unit_test(layers_sum_to_the_volume_in_any_direction_and_placement),
        cmocka_unit_test(area_keeps_its_digits_at_any_scale_and_far_from_the_origin),
        cmocka_unit_test(faults_in_a_mesh_do_not_change_its_section),
        cmocka_unit_test(boxes_that_overlap_and_touch_give_the_outline_of_their_union),
        cmocka_unit_test(many_walls_that_cross_at_almost_one_point_unite),
        cmocka_unit_test(tangle_of_solids_that_differ_by_roundings_gives_well_nested_loops),
        cmocka_unit_test(ellipse_has_its_true_area_and_perimeter_at_any_tolerance),
        cmocka_unit_test(balls_that_overlap_count_their_lens_once),
        cmocka_unit_test(sheets_give_open_chains),
        cmocka_unit_test(section_has_the_same_bits_in_any_batch_thread_count_and_instruction_set),
        cmocka_unit_test(masked_and_removed_objects_and_triangles_that_are_not_finite_are_not_cut),
        cmocka_unit_test(bad_requests_are_refused_and_long_ones_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
