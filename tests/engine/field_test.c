/* Distance fields, against their analytic twins, closed forms, and their own values sampled along rays. */
#include "support.h"

#include <raylane/field.h>

static RaylaneScene *scene_of_field(RaylaneField field)
{
    RaylaneScene *scene = new_scene();
    assert_ok(raylane_add_field(scene, &field, NULL, NULL));
    return committed(scene);
}

static double dot(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void along(const TestRay *ray, double t, double point[3])
{
    for (int axis = 0; axis < 3; axis++)
        point[axis] = ray->origin[axis] + t * ray->direction[axis];
}

static TestRay random_ray(Random *random, double scale)
{
    TestRay ray = {.tmax = INFINITY};
    double target[3];
    random_direction(random, ray.direction);
    for (int axis = 0; axis < 3; axis++) {
        target[axis] = random_between(random, -1, 1) * scale;
        ray.origin[axis] = target[axis] - ray.direction[axis] * random_between(random, 0, 4) * scale;
    }
    return ray;
}

/* Comes to a hit's point at a slope of 1e-3. */
static TestRay graze(Random *random, const RaylaneHit *hit, double scale)
{
    TestRay ray = {.tmax = INFINITY};
    random_direction(random, ray.direction);
    const double rise = dot(ray.direction, hit->normal), level = sqrt(1 - rise * rise);
    for (int axis = 0; axis < 3; axis++) {
        ray.direction[axis] = (ray.direction[axis] - rise * hit->normal[axis]) / level - 1e-3 * hit->normal[axis];
        ray.origin[axis] = hit->position[axis] - 3 * scale * ray.direction[axis];
    }
    return ray;
}

static void assert_twins_agree(const RaylaneScene *marched, const RaylaneScene *exact, const TestRay *rays,
                               size_t count, double scale)
{
    const RaylaneRays batch = batch_of(rays, count);
    HitLists got = all_hits_of(marched, &batch), wanted = all_hits_of(exact, &batch);
    assert_memory_equal(got.offsets, wanted.offsets, (count + 1) * sizeof(size_t));
    assert_true(wanted.offsets[count] > count / 8);
    for (size_t i = 0; i < wanted.offsets[count]; i++) {
        const RaylaneHit *hit = &got.hits[i], *twin = &wanted.hits[i];
        assert_near(hit->t, twin->t, 1e-9 * twin->t + 1e-11 * scale);
        assert_int_equal(hit->front, twin->front);
        assert_vector(hit->normal, twin->normal[0], twin->normal[1], twin->normal[2], 1e-8);
        assert_near(hit->u, twin->u, 1e-8 * fmax(fmax(scale, 1), fabs(twin->u)));
        assert_near(hit->v, twin->v, 1e-8 * fmax(fmax(scale, 1), fabs(twin->v)));
    }
    free_hit_lists(&got);
    free_hit_lists(&wanted);
}

TEST(planes_spheres_and_boxes_agree_with_their_twins_at_any_scale_and_grazing)
{
    enum { RAYS = 200 };
    Random random = {1};
    for (int i = 0; i < 30; i++) {
        const double s = pow(1000, i % 5 - 2);
        const RaylaneField fields[] = {
            {RAYLANE_FIELD_PLANE, .plane = {{0, 0.1 * s, 0}, {i % 2, 5, -2 * (i % 2)}, 0.3 * s}},
            {RAYLANE_FIELD_SPHERE, .sphere = {{0.1 * s, 0, -0.2 * s}, 0.9 * s}},
            {RAYLANE_FIELD_BOX, .box = {{-s, -0.5 * s, -0.7 * s}, {0.6 * s, 0.8 * s, s}}}};
        const RaylaneField *field = &fields[i / 5 % 3];
        const RaylaneTransform transform = random_transform(&random, 1, 0.2 * s);
        const RaylaneObjectOptions options = {i < 15 ? NULL : &transform};
        RaylaneScene *marched = new_scene(), *exact = new_scene();
        assert_ok(raylane_add_field(marched, field, &options, NULL));
        assert_ok(field->type == RAYLANE_FIELD_PLANE    ? raylane_add_plane(exact, &field->plane, &options, NULL)
                  : field->type == RAYLANE_FIELD_SPHERE ? raylane_add_sphere(exact, &field->sphere, &options, NULL)
                                                        : raylane_add_box(exact, &field->box, &options, NULL));
        TestRay rays[RAYS];
        for (int ray = 0; ray < RAYS; ray++)
            rays[ray] = random_ray(&random, s);
        assert_twins_agree(committed(marched), committed(exact), rays, RAYS, s);
        const RaylaneRays batch = batch_of(rays, RAYS);
        RaylaneHit *hits = cast_batch(exact, &batch);
        for (int ray = 0; ray < RAYS; ray++)
            rays[ray] = hits[ray].object < 0 ? rays[ray] : graze(&random, &hits[ray], s);
        assert_twins_agree(marched, exact, rays, RAYS, s);
        free(hits);
        raylane_scene_destroy(marched);
        raylane_scene_destroy(exact);
    }
}

TEST(marched_ground_reaches_the_horizon_in_a_few_steps)
{
    const RaylaneField parts[] = {{RAYLANE_FIELD_PLANE, .plane.normal = {0, 1, 0}},
                                  {RAYLANE_FIELD_SPHERE, .sphere = {{5, 0, 0.5}, 0.9}}};
    RaylaneScene *scene = scene_of_field((RaylaneField){RAYLANE_FIELD_UNION, .smoothness = 0.1, parts, 2});
    for (int power = 2; power <= 12; power++) {
        const double slope = pow(10, -power);
        RaylaneMarch march = {0};
        assert_ok(raylane_march(scene, 0, &(RaylaneRay){{0, 1, 0}, {1, -slope, 0}}, &march, NULL));
        assert_near(march.t * slope, 1, 1e-12);
        assert_in_range(march.step_count, 2, 24);
        assert_ok(raylane_march(scene, 0, &(RaylaneRay){{0, 1, 0}, {1, slope, 0}}, &march, NULL));
        assert_int_equal(march.end, RAYLANE_MARCH_MISS);
    }
    raylane_scene_destroy(scene);
}

/* Over a plane, each plain step leaves 1 - sin of the height. */
TEST(plain_march_is_the_textbooks_and_stalls_when_it_grazes)
{
    RaylaneScene *scene = scene_of_field((RaylaneField){RAYLANE_FIELD_PLANE, .plane.normal = {0, 1, 0}});
    RaylaneStep steps[8];
    RaylaneMarch march = {true, steps, COUNT(steps)};
    assert_ok(raylane_march(scene, 0, &(RaylaneRay){{0, 2, 0}, {8, -6, 0}}, &march, NULL));
    assert_near(march.t, 1.0 / 3, 1e-12);
    for (int i = 0; i < 8; i++) {
        assert_near(steps[i].distance, 2 * pow(0.4, i), 1e-11);
        assert_vector(steps[i].position, 8 * steps[i].t, steps[i].distance, 0, 1e-12);
    }
    assert_ok(raylane_march(scene, 0, &(RaylaneRay){{0, 2, 0}, {1, -1e-5, 0}}, &march, NULL));
    assert_int_equal(march.end, RAYLANE_MARCH_STALLED);
    assert_int_equal(march.step_count, RAYLANE_MAX_FIELD_STEPS);
    raylane_scene_destroy(scene);
}

typedef struct Grower {
    Random *random;
    RaylaneField parts[4096];
    size_t count;
} Grower;

static RaylaneField random_primitive(Random *random, RaylaneFieldType type)
{
    double a[3], b[3];
    for (int axis = 0; axis < 3; axis++) {
        a[axis] = random_between(random, -0.8, 0.1);
        b[axis] = a[axis] + random_between(random, 0.4, 1);
    }
    const double r = random_between(random, 0.1, 0.5);
    switch (type) {
    case RAYLANE_FIELD_PLANE:
        return (RaylaneField){type, .plane = {{a[0], a[1], a[2]}, {b[0], b[1], b[2]}}};
    case RAYLANE_FIELD_SPHERE:
        return (RaylaneField){type, .sphere = {{b[0], a[1], b[2]}, 1.5 * r}};
    case RAYLANE_FIELD_BOX:
    case RAYLANE_FIELD_ROUNDED_BOX:
        return (RaylaneField){type, .rounded_box = {{a[0], a[1], a[2]}, {b[0], b[1], b[2]}, 0.4 * r}};
    case RAYLANE_FIELD_TORUS:
        return (RaylaneField){
            type, .torus = {{a[0], b[1], 0}, {b[0], a[1], b[2]}, random_between(random, 0.1, 0.8), 0.6 * r}};
    case RAYLANE_FIELD_GYROID:
        return (RaylaneField){type, .gyroid = {{a[0], a[1], a[2]}, 0.5 + 3 * r}};
    default:
        return (RaylaneField){
            type, .rod = {{a[0], a[1], b[2]}, {b[0], b[1], a[2]}, r, fmax(random_between(random, -0.6, 0.6), 0)}};
    }
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static RaylaneField random_field(Grower *grower, int depth, bool must_be_bounded)
{
    Random *random = grower->random;
    if (depth == 0)
        return random_primitive(
            random, (RaylaneFieldType)(must_be_bounded ? 1 + random_below(random, 7) : random_below(random, 9)));
    RaylaneField field = {(RaylaneFieldType)(RAYLANE_FIELD_UNION + random_below(random, 8))};
    RaylaneField *children = &grower->parts[grower->count];
    field.children = children;
    grower->count += field.child_count = field.type < RAYLANE_FIELD_OFFSET ? 2 + random_below(random, 3) : 1;
    /* Some have enough parts for a tree, or more at one point than it lists. */
    const size_t extra =
        field.child_count > 1 && depth == 1 && random_below(random, 3) == 0 ? 16 + random_below(random, 2) * 120 : 0;
    field.child_count += extra;
    grower->count += extra;
    for (size_t i = 0; i < field.child_count; i++) {
        const bool is_cutter = i > 0 && field.type != RAYLANE_FIELD_UNION;
        children[i] = random_field(grower, i == 0 ? depth - 1 : (int)random_below(random, depth), !is_cutter);
    }
    const double amount = random_between(random, 0.02, 0.2);
    if (field.type == RAYLANE_FIELD_TRANSFORM)
        field.parent_from_child = random_transform(random, 1, 0.3);
    else if (field.type == RAYLANE_FIELD_REPEAT)
        field.repeat = (RaylaneRepeat){{0.4 + 5 * amount, 1, 2},
                                       {(uint32_t)random_below(random, 7), (uint32_t)random_below(random, 3)}};
    else if (field.type == RAYLANE_FIELD_TWIST)
        field.rate = random_between(random, -150, 150);
    else if (field.type == RAYLANE_FIELD_OFFSET)
        field.distance = amount - 0.08;
    else
        field.smoothness = field.type == RAYLANE_FIELD_SHELL || random_below(random, 2) ? amount : 0;
    return field;
}

enum { FIELDS = 120, FIELD_RAYS = 48, SAMPLES = 100 };

typedef size_t FieldCheck(const RaylaneScene *scene, Random *random, const TestRay *rays, const HitLists *lists);

/* Each check returns how much it had to go on. */
static void check_random_fields(FieldCheck *check)
{
    size_t evidence = 0;
    for (uint64_t seed = 0; seed < FIELDS * test_rounds(); seed++) {
        Random random = {seed};
        Grower grower = {&random};
        RaylaneScene *scene = scene_of_field(random_field(&grower, (int)(seed % 4), true));
        TestRay rays[FIELD_RAYS];
        for (int ray = 0; ray < FIELD_RAYS; ray++)
            rays[ray] = random_ray(&random, 1);
        const RaylaneRays batch = batch_of(rays, FIELD_RAYS);
        HitLists lists = all_hits_of(scene, &batch);
        evidence += check(scene, &random, rays, &lists);
        free_hit_lists(&lists);
        raylane_scene_destroy(scene);
    }
    assert_true(evidence > FIELDS * FIELD_RAYS / 8);
}

static double distance_at(const RaylaneScene *scene, const double point[3])
{
    double distance;
    assert_ok(raylane_field_distances(scene, 0, point, 1, &distance, NULL));
    return distance;
}

static size_t check_sides(const RaylaneScene *scene, Random *random, const TestRay *rays, const HitLists *lists)
{
    (void)random;
    for (int ray = 0; ray < FIELD_RAYS; ray++) {
        double points[SAMPLES][3], values[SAMPLES];
        for (int i = 0; i < SAMPLES; i++)
            along(&rays[ray], 6.0 * i / SAMPLES, points[i]);
        assert_ok(raylane_field_distances(scene, 0, *points, SAMPLES, values, NULL));
        bool is_inside = values[0] < 0;
        size_t next = lists->offsets[ray];
        for (int i = 0; i < SAMPLES; i++) {
            for (; next < lists->offsets[ray + 1] && lists->hits[next].t < 6.0 * i / SAMPLES; next++) {
                assert_int_equal(lists->hits[next].front, is_inside = !is_inside);
                /* A march leaves out the distant parts of a smooth union, whose pull is nearly nothing. */
                assert_near(distance_at(scene, lists->hits[next].position), 0, 1e-8);
            }
            assert_int_equal(values[i] < 0, is_inside);
        }
    }
    return lists->offsets[FIELD_RAYS];
}

TEST(crossings_are_listed_once_each_and_none_is_stepped_over)
{
    check_random_fields(check_sides);
}

/* Points are taken off each hit along its normal, where a field that overstates is most likely to show it. */
static size_t check_distances(const RaylaneScene *scene, Random *random, const TestRay *rays, const HitLists *lists)
{
    (void)rays;
    for (const RaylaneHit *hit = lists->hits; hit < lists->hits + lists->offsets[FIELD_RAYS]; hit++)
        for (int power = -4; power <= 2; power++) {
            const double height = pow(4, power) * random_between(random, -1, 1);
            double point[3];
            for (int axis = 0; axis < 3; axis++)
                point[axis] = hit->position[axis] + height * hit->normal[axis];
            assert_near(distance_at(scene, point), 0, fabs(height) + 1e-8);
        }
    return lists->offsets[FIELD_RAYS];
}

TEST(no_field_or_operator_reports_more_than_the_true_distance)
{
    check_random_fields(check_distances);
}

static size_t check_alone_and_leaving(const RaylaneScene *scene, Random *random, const TestRay *rays,
                                      const HitLists *lists)
{
    (void)random;
    for (int ray = 0; ray < FIELD_RAYS; ray++) {
        RaylaneRay single = {0};
        memcpy(single.origin, rays[ray].origin, sizeof single.origin);
        memcpy(single.direction, rays[ray].direction, sizeof single.direction);
        RaylaneHit hit;
        for (size_t i = lists->offsets[ray]; i <= lists->offsets[ray + 1]; i++) {
            assert_ok(raylane_cast_one(scene, &single, &hit, NULL));
            if (i == lists->offsets[ray + 1]) {
                assert_int_equal(hit.object, -1);
                break;
            }
            if (!single.from)
                assert_same_record(&hit, &lists->hits[i]);
            assert_near(hit.t, lists->hits[i].t - (single.from ? single.from->t : 0), 1e-7);
            single.from = &lists->hits[i];
            memcpy(single.origin, single.from->position, sizeof single.origin);
        }
    }
    return lists->offsets[FIELD_RAYS];
}

TEST(lone_ray_gets_the_same_bits_and_one_that_leaves_finds_the_next_crossing)
{
    check_random_fields(check_alone_and_leaving);
}

static void assert_area(RaylaneField field, double area)
{
    RaylaneScene *scene = scene_of_field(field);
    assert_near(raylane_scene_info(scene).area / area, 1, 0.01);
    raylane_scene_destroy(scene);
}

TEST(solids_have_the_areas_of_their_closed_forms)
{
    const RaylaneRod rod = {{1, 0, 0}, {3, 3, 6}, 2, 0.5};
    const RaylaneField ball = {RAYLANE_FIELD_SPHERE, .sphere.radius = 1},
                       cube = {RAYLANE_FIELD_BOX, .box = {{0}, {1, 1, 1}}};
    assert_area((RaylaneField){RAYLANE_FIELD_CYLINDER, .rod = rod}, 28 * PI + 8 * PI);
    assert_area((RaylaneField){RAYLANE_FIELD_CAPSULE, .rod = rod}, 28 * PI + 16 * PI);
    assert_area((RaylaneField){RAYLANE_FIELD_CONE, .rod = rod}, PI * (2.5 * hypot(7, 1.5) + 4.25));
    assert_area((RaylaneField){RAYLANE_FIELD_TORUS, .torus = {.normal = {1, 2, 3}, 2, 0.5}}, 4 * PI * PI);
    assert_area((RaylaneField){RAYLANE_FIELD_ROUNDED_BOX, .rounded_box = {{0}, {3, 3, 3}, 1}}, 6 + 6 * PI + 4 * PI);
    assert_area((RaylaneField){RAYLANE_FIELD_OFFSET, .distance = 1, &cube, 1}, 6 + 6 * PI + 4 * PI);
    assert_area((RaylaneField){RAYLANE_FIELD_SHELL, .thickness = 1, &ball, 1}, 4 * PI * (0.25 + 2.25));
    assert_area((RaylaneField){RAYLANE_FIELD_REPEAT, .repeat = {{3, 2.5, 0}, {5, 2}}, &ball, 1}, 40 * PI);
    assert_area((RaylaneField){RAYLANE_FIELD_INTERSECTION, .children = (RaylaneField[]){ball, cube}, 2},
                PI / 2 + 3 * PI / 4);
    assert_area((RaylaneField){RAYLANE_FIELD_SUBTRACTION, .children = (RaylaneField[]){cube, ball}, 2},
                6 + PI / 2 - 3 * PI / 4);
}

TEST(twist_turns_anticlockwise_as_it_rises)
{
    const RaylaneField post = {RAYLANE_FIELD_CYLINDER, .rod = {{2, 0, 0}, {2, 2, 0}, 0.5}};
    RaylaneScene *scene = scene_of_field((RaylaneField){RAYLANE_FIELD_TWIST, .rate = 90, &post, 1});
    assert_near(cast(scene, 0, 1, 0, 0, 0, -1).t, 1.5, 1e-12);
    assert_int_equal(cast(scene, 0, 1, 0, 0, 0, 1).object, -1);
    raylane_scene_destroy(scene);
}

/* Midway between two balls a blend sinks the field by a quarter of its smoothness. */
TEST(smooth_union_fills_the_crease_by_a_quarter_of_its_smoothness)
{
    const RaylaneField balls[] = {{RAYLANE_FIELD_SPHERE, .sphere = {{-3}, 4.5}},
                                  {RAYLANE_FIELD_SPHERE, .sphere = {{3}, 4.5}}};
    RaylaneScene *scene = scene_of_field((RaylaneField){RAYLANE_FIELD_UNION, .smoothness = 2, balls, 2});
    const RaylaneHit hit = cast(scene, 0, 9, 0, 0, -1, 0);
    assert_near(hit.t, 5, 1e-12);
    assert_vector(hit.normal, 0, 1, 0, 1e-12);
    raylane_scene_destroy(scene);
}

TEST(hole_cut_flush_leaves_no_skin_and_abutting_parts_no_wall)
{
    const RaylaneField parts[] = {{RAYLANE_FIELD_BOX, .box = {{-1, 0.1, -1}, {1, 0.7, 1}}},
                                  {RAYLANE_FIELD_CYLINDER, .rod = {{0, 0.1, 0}, {0, 0.7, 0}, 0.5}}};
    RaylaneScene *washer = scene_of_field((RaylaneField){RAYLANE_FIELD_SUBTRACTION, .children = parts, 2});
    RaylaneScene *stack =
        scene_of_field((RaylaneField){RAYLANE_FIELD_REPEAT, .repeat = {{0, 0.6, 0}, {1, 9, 1}}, parts, 1});
    Random random = {2};
    for (int i = 0; i < 100; i++) {
        const double x = random_between(&random, -0.2, 0.2), lean = random_between(&random, -0.05, 0.05);
        assert_int_equal(cast(washer, x, 3, 0.1, lean, -1, 0).object, -1);
        assert_near(cast(stack, x, 0.3, 0.1, lean, 1, 0).t, 5.2, 1e-12);
    }
    raylane_scene_destroy(washer);
    raylane_scene_destroy(stack);
}

TEST(ray_that_starts_on_the_surface_hits_it_there_and_one_sided_backs_are_passed)
{
    RaylaneScene *scene = new_scene();
    const RaylaneField ball = {RAYLANE_FIELD_SPHERE, .sphere.radius = 2},
                       hollow = {RAYLANE_FIELD_SHELL, .thickness = 2, &ball, 1};
    assert_ok(raylane_add_field(scene, &hollow, &(RaylaneObjectOptions){.sides = RAYLANE_SIDES_FRONT}, NULL));
    assert_exactly(cast(committed(scene), 3, 0, 0, -1, 0, 0).t, 0);
    assert_near(cast(scene, 2, 0, 0, -1, 0, 0).t, 3, 1e-12);
    raylane_scene_destroy(scene);
}

TEST(large_union_agrees_with_its_parts_as_objects)
{
    enum { PARTS = 1000, RAYS = 500 };
    Random random = {3};
    RaylaneField *parts = allocate(PARTS, sizeof *parts);
    RaylaneScene *apart = new_scene();
    for (int i = 0; i < PARTS; i++) {
        parts[i] = (RaylaneField){RAYLANE_FIELD_SPHERE, .sphere.radius = random_between(&random, 0.01, 0.06)};
        for (int axis = 0; axis < 3; axis++)
            parts[i].sphere.center[axis] = random_between(&random, -1, 1);
        assert_ok(i % 2 ? raylane_add_field(apart, &parts[i], NULL, NULL)
                        : raylane_add_sphere(apart, &parts[i].sphere, NULL, NULL));
    }
    RaylaneScene *joined = scene_of_field((RaylaneField){RAYLANE_FIELD_UNION, .children = parts, PARTS});
    TestRay rays[RAYS];
    for (int i = 0; i < RAYS; i++) {
        rays[i] = random_ray(&random, 1);
        along(&rays[i], -4, rays[i].origin);
    }
    const RaylaneRays batch = batch_of(rays, RAYS);
    RaylaneHit *got = cast_batch(joined, &batch), *wanted = cast_batch(committed(apart), &batch);
    bool *blocked = occlusion_of(joined, &batch);
    for (int i = 0; i < RAYS; i++) {
        assert_int_equal(blocked[i], wanted[i].object >= 0);
        assert_near(1 / got[i].t, 1 / wanted[i].t, 1e-11);
    }
    free(blocked);
    free(got);
    free(wanted);
    free(parts);
    raylane_scene_destroy(joined);
    raylane_scene_destroy(apart);
}

/* x^2 + 4 y^2 + z^2 = 1, whose slope is at most 5 within its bounds. */
static void evaluate_spheroid(void *user, const double *points, size_t count, double *distances)
{
    (void)user;
    for (size_t i = 0; i < count; i++, points += 3)
        distances[i] = dot(points, points) + 3 * points[1] * points[1] - 1;
}

TEST(callback_is_marched_by_its_lipschitz_constant_and_its_stalls_are_counted)
{
    RaylaneField field = {RAYLANE_FIELD_CALLBACK,
                          .callback = {evaluate_spheroid, NULL, {{-1, -0.5, -1}, {1, 0.5, 1}}, 5}};
    RaylaneScene *scene = scene_of_field(field);
    const RaylaneHit hit = cast(scene, 0.6, 3, 0, 0, -1, 0);
    assert_near(hit.t, 2.6, 1e-10);
    assert_vector(hit.normal, 0.6 / hypot(0.6, 1.6), 1.6 / hypot(0.6, 1.6), 0, 1e-8);
    raylane_scene_destroy(scene);

    field.callback.lipschitz = 1e9;
    scene = scene_of_field(field);
    const TestRay rays[] = {{{0.6, 3, 0}, {0, -1, 0}, 0, INFINITY}, {{5, 3, 0}, {0, -1, 0}, 0, INFINITY}};
    const RaylaneRays batch = batch_of(rays, 2);
    int32_t objects[2];
    uint32_t steps[2];
    RaylaneHits hits = {.object = objects, .steps = steps};
    assert_ok(raylane_cast(scene, &batch, &hits, NULL));
    assert_true(hits.stalled_rays == 1 && objects[0] == 0 && objects[1] == -1);
    assert_true(steps[0] == RAYLANE_MAX_FIELD_STEPS && steps[1] == 0);
    raylane_scene_destroy(scene);
}

TEST(impossible_and_oversized_fields_are_refused)
{
    RaylaneScene *scene = new_scene();
    RaylaneError error;
    const RaylaneField ball = {RAYLANE_FIELD_SPHERE, .sphere.radius = 1},
                       lattice = {RAYLANE_FIELD_GYROID, .gyroid.period = 1};
    RaylaneField loop = {RAYLANE_FIELD_OFFSET, .children = &loop, 1}, doubling[40][2] = {{ball, ball}};
    for (int i = 1; i < 40; i++)
        doubling[i][0] = doubling[i][1] = (RaylaneField){RAYLANE_FIELD_UNION, .children = doubling[i - 1], 2};
    const struct {
        RaylaneField field;
        const char *words;
    } cases[] = {{loop, "64 deep"},
                 {doubling[39][0], "parts at most"},
                 {{RAYLANE_FIELD_SPHERE, .sphere.radius = NAN}, "radius"},
                 {{RAYLANE_FIELD_ROUNDED_BOX, .rounded_box = {{0}, {1, 1, 1}, 0.6}}, "radius"},
                 {{RAYLANE_FIELD_UNION}, "no fields"},
                 {{RAYLANE_FIELD_TWIST, .rate = 1, &lattice, 1}, "bounded"},
                 {{RAYLANE_FIELD_TRANSFORM, .children = &ball, 1}, "transform"},
                 {{RAYLANE_FIELD_REPEAT, .repeat = {{1e-3, 1e-3, 1e-3}, {999, 999, 999}}, &ball, 1}, "overlap"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(raylane_add_field(scene, &cases[i].field, NULL, &error), &error, cases[i].words);
    assert_int_equal(raylane_object_count(scene), 0);
    raylane_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planes_spheres_and_boxes_agree_with_their_twins_at_any_scale_and_grazing),
        cmocka_unit_test(marched_ground_reaches_the_horizon_in_a_few_steps),
        cmocka_unit_test(plain_march_is_the_textbooks_and_stalls_when_it_grazes),
        cmocka_unit_test(crossings_are_listed_once_each_and_none_is_stepped_over),
        cmocka_unit_test(no_field_or_operator_reports_more_than_the_true_distance),
        cmocka_unit_test(lone_ray_gets_the_same_bits_and_one_that_leaves_finds_the_next_crossing),
        cmocka_unit_test(solids_have_the_areas_of_their_closed_forms),
        cmocka_unit_test(twist_turns_anticlockwise_as_it_rises),
        cmocka_unit_test(smooth_union_fills_the_crease_by_a_quarter_of_its_smoothness),
        cmocka_unit_test(hole_cut_flush_leaves_no_skin_and_abutting_parts_no_wall),
        cmocka_unit_test(ray_that_starts_on_the_surface_hits_it_there_and_one_sided_backs_are_passed),
        cmocka_unit_test(large_union_agrees_with_its_parts_as_objects),
        cmocka_unit_test(callback_is_marched_by_its_lipschitz_constant_and_its_stalls_are_counted),
        cmocka_unit_test(impossible_and_oversized_fields_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
