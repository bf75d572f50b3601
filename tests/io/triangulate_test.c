/* Outlines have whole coordinates, so the shoelace formula gives their area exactly. Triangles cover an outline if and
 * only if their areas, all counted as positive, add up to that. */
#include "fixture.h"

#include "../../src/base/vec3.h"
#include "../../src/io/triangulate.h"

#include <stdlib.h>

enum { MAX_CORNERS = 1 << 17 };

typedef struct Outline {
    int64_t x[MAX_CORNERS], y[MAX_CORNERS];
    uint32_t count;
} Outline;

/* Where the outline's plane lies in space. */
typedef struct Pose {
    Vec3 origin, x, y;
} Pose;

static const Pose flat = {.x = {{1, 0, 0}}, .y = {{0, 1, 0}}};

static Outline outline;
static Vec3 vertices[MAX_CORNERS];
static Triangle triangles[MAX_CORNERS];

static void add(int64_t x, int64_t y)
{
    assert_true(outline.count < MAX_CORNERS);
    outline.x[outline.count] = x;
    outline.y[outline.count++] = y;
}

static void add_all(const int (*points)[2], size_t count)
{
    outline.count = 0;
    for (size_t i = 0; i < count; i++)
        add(points[i][0], points[i][1]);
}

static int64_t cross(uint32_t a, uint32_t b)
{
    return outline.x[a] * outline.y[b] - outline.x[b] * outline.y[a];
}

static Triangulation triangulate(Pose pose, uint32_t start)
{
    const uint32_t count = outline.count;
    for (uint32_t i = 0; i < count; i++) {
        const Vec3 offset =
            vec3_add(vec3_scale(pose.x, (double)outline.x[i]), vec3_scale(pose.y, (double)outline.y[i]));
        vertices[i] = vec3_add(pose.origin, offset);
        triangles[i] = (Triangle){{start, (start + i + 1) % count, (start + i + 2) % count}};
    }
    return rl_triangulate(vertices->at, (Triangle *[]){triangles}, 1, count);
}

static void assert_covered(Pose pose, uint32_t start)
{
    assert_int_equal(triangulate(pose, start), TRIANGULATION_DONE);
    int64_t shoelace = 0, total = 0, unsigned_total = 0;
    for (uint32_t i = 0; i < outline.count; i++)
        shoelace += cross(i, (i + 1) % outline.count);
    for (uint32_t i = 0; i + 2 < outline.count; i++) {
        const uint32_t *at = triangles[i].corners;
        const int64_t area = cross(at[0], at[1]) + cross(at[1], at[2]) + cross(at[2], at[0]);
        total += area;
        unsigned_total += llabs(area);
    }
    assert_int_equal(total, shoelace);
    assert_int_equal(unsigned_total, llabs(shoelace));
}

static void assert_covered_from_every_corner(Pose pose)
{
    for (uint32_t start = 0; start < outline.count; start++)
        assert_covered(pose, start);
}

static void make_star(uint32_t count)
{
    outline.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const double radius = 1e7 * (1 + 9 * random_share()), angle = 2 * PI * i / count;
        add(llround(radius * cos(angle)), llround(radius * sin(angle)));
    }
}

/* Walks round a random tree of grid squares, along both sides of every wall between them. That gives long straight
 * runs, corners that touch, bridges and slits; some corners are also given twice. */
static void make_maze(void)
{
    enum { SIZE = 7, MOST = 4 + 4 * SIZE * SIZE };
    int points[MOST][2] = {{3, 3}, {4, 3}, {4, 4}, {3, 4}};
    bool taken[SIZE][SIZE] = {[3][3] = true};
    size_t count = 4;
    for (uint64_t tries = random_bits() % 200; tries > 0; tries--) {
        const size_t edge = random_bits() % count;
        const int *a = points[edge], *b = points[(edge + 1) % count];
        const int out_x = b[1] - a[1], out_y = a[0] - b[0];
        const int x = (a[0] + b[0] + out_x - 1) / 2, y = (a[1] + b[1] + out_y - 1) / 2;
        if (x < 1 || y < 1 || x >= SIZE || y >= SIZE || taken[x][y])
            continue;
        taken[x][y] = true;
        const int added[2][2] = {{a[0] + out_x, a[1] + out_y}, {b[0] + out_x, b[1] + out_y}};
        memmove(points[edge + 3], points[edge + 1], (count - edge - 1) * sizeof points[0]);
        memcpy(points[edge + 1], added, sizeof added);
        count += 2;
    }
    outline.count = 0;
    for (size_t i = 0; i < count; i++)
        for (int copies = random_bits() % 8 ? 1 : 2; copies > 0; copies--)
            add(points[i][0], points[i][1]);
}

static void convex_face_keeps_its_fan(void **state)
{
    (void)state;
    add_all((const int[][2]){{0, 0}, {5, 0}, {6, 3}, {0, 1}}, 4);
    assert_covered(flat, 0);
    assert_memory_equal(triangles, ((uint32_t[]){0, 1, 2, 0, 2, 3}), 2 * sizeof(Triangle));
}

static void concave_face_is_covered_at_any_scale_place_and_tilt(void **state)
{
    (void)state;
    const Pose poses[] = {
        flat,
        {.x = {{0, 1, 0}}, .y = {{1, 0, 0}}},
        {.x = {{0, 1e-9, 0}}, .y = {{0, 0, 1e-9}}},
        {.x = {{1e-200, 0, 0}}, .y = {{0, 0, 1e-200}}},
        {.x = {{3e200, 1e200, 0}}, .y = {{0, 2e200, -5e200}}},
        {.origin = {{500000, 5400000, 100}}, .x = {{0.0006, 0.0008, 0}}, .y = {{0, 0.0001, 0.001}}},
    };
    for (size_t i = 0; i < COUNT(poses); i++) {
        add_all((const int[][2]){{0, 0}, {4, 2}, {0, 4}, {1, 2}}, 4);
        assert_covered_from_every_corner(poses[i]);
        add_all((const int[][2]){{0, 0}, {2, 0}, {4, 0}, {4, 1}, {1, 1}, {1, 3}, {4, 3}, {4, 4}, {0, 4}, {0, 2}}, 10);
        assert_covered_from_every_corner(poses[i]);
    }
}

static void bridged_and_touching_holes_stay_open(void **state)
{
    (void)state;
    static const int bridged[][2] = {{0, 0}, {9, 0}, {9, 9}, {0, 9}, {0, 0}, {3, 3}, {3, 6}, {6, 6}, {6, 3}, {3, 3}};
    add_all(bridged, COUNT(bridged));
    assert_covered_from_every_corner(flat);
    static const int touching[][2] = {{0, 0}, {9, 0}, {9, 9}, {0, 9}, {0, 0}, {3, 6}, {6, 3}};
    add_all(touching, COUNT(touching));
    assert_covered_from_every_corner(flat);
    static const int bent_bridge[][2] = {{0, 0}, {9, 0}, {9, 9}, {0, 9}, {0, 0}, {1, 4},
                                         {5, 5}, {5, 7}, {7, 5}, {5, 5}, {1, 4}};
    add_all(bent_bridge, COUNT(bent_bridge));
    assert_covered_from_every_corner(flat);
}

static void islands_joined_by_a_line_are_covered(void **state)
{
    (void)state;
    static const int islands[][2] = {{0, 0}, {2, 0}, {2, 2}, {5, 1}, {6, 6}, {8, 6},
                                     {8, 8}, {6, 8}, {6, 6}, {5, 1}, {2, 2}, {0, 2}};
    add_all(islands, COUNT(islands));
    assert_covered_from_every_corner(flat);
}

static void face_with_no_area_gives_flat_triangles(void **state)
{
    (void)state;
    add_all((const int[][2]){{0, 0}, {1, 1}, {3, 3}, {3, 3}, {2, 2}}, 5);
    assert_covered_from_every_corner(flat);
}

static void random_stars_are_covered(void **state)
{
    (void)state;
    for (uint32_t trial = 0; trial < 1000; trial++) {
        make_star(4 + trial % 60);
        assert_covered(flat, 0);
    }
}

static void random_mazes_with_slits_and_repeats_are_covered(void **state)
{
    (void)state;
    const Pose tilted = {.origin = {{1e6, 0, 3}}, .x = {{0.3, 0.7, 0.1}}, .y = {{-0.7, 0.3, 0.9}}};
    for (int trial = 0; trial < 4000; trial++) {
        make_maze();
        assert_covered(trial % 2 ? flat : tilted, (uint32_t)(random_bits() % outline.count));
    }
}

/* The work is capped at a multiple of the corners, so these would be reported as tangled if it grew as their square. */
static void huge_faces_are_covered_within_the_cap_on_work(void **state)
{
    (void)state;
    make_star(50000);
    assert_covered(flat, 0);

    outline.count = 0;
    enum { TEETH = 12000 };
    for (int64_t tooth = TEETH; tooth > 0; tooth--) {
        add(2 * tooth, 1);
        add(2 * tooth + 5000, 9000);
        add(2 * tooth + 4999, 9000);
        add(2 * tooth - 1, 1);
    }
    add(0, 0);
    add(2 * TEETH, 0);
    assert_covered(flat, 0);

    outline.count = 0;
    enum { STEPS = 25000 };
    for (int i = -STEPS; i < STEPS; i++) {
        const double angle = 0.05 * (STEPS - abs(i)), radius = 1e4 * (angle + (i < 0 ? 10 : 7));
        add(llround(radius * cos(angle)), llround(radius * sin(angle)));
    }
    assert_covered(flat, 0);
}

static void tangled_face_is_reported_and_uses_every_corner(void **state)
{
    (void)state;
    outline.count = 0;
    while (outline.count < 2000)
        add((int64_t)(random_bits() % 1000), (int64_t)(random_bits() % 1000));
    assert_int_equal(triangulate(flat, 0), TRIANGULATION_TANGLED);
    bool used[2000] = {0};
    for (uint32_t i = 0; i < 3 * (outline.count - 2); i++)
        used[triangles[i / 3].corners[i % 3]] = true;
    assert_null(memchr(used, false, sizeof used));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(convex_face_keeps_its_fan),
        cmocka_unit_test(concave_face_is_covered_at_any_scale_place_and_tilt),
        cmocka_unit_test(bridged_and_touching_holes_stay_open),
        cmocka_unit_test(islands_joined_by_a_line_are_covered),
        cmocka_unit_test(face_with_no_area_gives_flat_triangles),
        cmocka_unit_test(random_stars_are_covered),
        cmocka_unit_test(random_mazes_with_slits_and_repeats_are_covered),
        cmocka_unit_test(huge_faces_are_covered_within_the_cap_on_work),
        cmocka_unit_test(tangled_face_is_reported_and_uses_every_corner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
