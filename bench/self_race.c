/* Races with no peer: a hard job against an easy one of the same size. */
#include "races.h"

#include <raylane/field.h>

#include <math.h>
#include <string.h>

typedef struct Cast {
    const RaylaneScene *scene;
    RaylaneRays rays;
    RaylaneHits hits;
} Cast;

static void run_cast(void *context)
{
    Cast *cast = context;
    MUST(raylane_cast(cast->scene, &cast->rays, &cast->hits, &error));
}

static const void *widened(const float *numbers, size_t count)
{
    double *wide = allocate(count, sizeof *wide);
    for (size_t i = 0; i < count; i++)
        wide[i] = numbers[i];
    return wide;
}

void race_records(const Heat *heat)
{
    const RaylaneScene *scene = build_ours(heat->subject, &heat->terms);
    const Answers answers = new_answers();
    const RaylaneHits record = {allocate(MAX_RAYS, sizeof(double)),
                                allocate(MAX_RAYS, sizeof(double[3])),
                                allocate(MAX_RAYS, sizeof(double[3])),
                                answers.blocked,
                                answers.object,
                                answers.primitive,
                                allocate(MAX_RAYS, sizeof(double)),
                                allocate(MAX_RAYS, sizeof(double))};
    for (Work work = WORK_BOUNCE; work < WORKS; work += WORK_RANDOM - WORK_BOUNCE) {
        const RaySet rays = make_rays(heat->subject, scene, work);
        Cast full = {scene,
                     {rays.count,
                      RAYLANE_FLOAT64,
                      {widened(rays.origins[0], 3 * rays.count)},
                      {widened(rays.directions[0], 3 * rays.count)},
                      .threads = 1},
                     record};
        Contender sides[] = {{run_cast, &full}, {trace_ours, &(OurTrace){scene, &rays, &answers, 1}}};
        race(sides, 2);
        report_times(heat, work_names[work], 1, sides, rays.count, "ns/ray");
    }
}

/* Reads every ray and writes every result of a float32 cast, with next to no arithmetic. */
static void stream_through(void *context)
{
    typedef int32_t Words __attribute__((vector_size(16)));
    const Cast *cast = context;
    const Words *origins = cast->rays.origins.data, *directions = cast->rays.directions.data;
    Words *t = cast->hits.t, *object = (Words *)cast->hits.object, *primitive = (Words *)cast->hits.primitive;
    for (size_t i = 0, count = cast->rays.count / 4; i < count; i++) {
        t[i] = origins[3 * i] ^ directions[3 * i];
        object[i] = origins[3 * i + 1] ^ directions[3 * i + 1];
        primitive[i] = origins[3 * i + 2] ^ directions[3 * i + 2];
    }
}

void race_plane(const Heat *heat)
{
    enum { RAYS = 16 << 20 }; /* far more than a cache holds */
    float *origins = allocate(RAYS, sizeof(float[3])), *directions = allocate(RAYS, sizeof(float[3]));
    Random random = {8};
    for (size_t i = 0; i < 3 * (size_t)RAYS; i++) {
        origins[i] = (float)random_between(&random, -1, 1);
        directions[i] = (float)random_between(&random, -1, 1);
    }
    RaylaneScene *scene;
    MUST(raylane_scene_create(NULL, &scene, &error));
    MUST(raylane_add_plane(scene, &(RaylanePlane){{0.1, 0.2, 0.3}, {1, 2, 3}}, NULL, &error));
    MUST(raylane_scene_commit(scene, NULL, &error));
    Cast cast = {scene,
                 {RAYS, RAYLANE_FLOAT32, {origins}, {directions}, .threads = 1},
                 {.t = allocate(RAYS, sizeof(float)),
                  .object = allocate(RAYS, sizeof(int32_t)),
                  .primitive = allocate(RAYS, sizeof(int32_t))}};
    Contender sides[] = {{run_cast, &cast}, {stream_through, &cast}};
    race(sides, 2);
    report_times(heat, "plane", 1, sides, RAYS, "ns/ray");
}

/* Straight down from above each of a grid's vertices, moved by `shift` of a cell along x and twice that along z. */
static RaySet rays_over_grid(const Subject *grid, float shift)
{
    RaySet rays = new_rays(WORK_CAMERA);
    const float cell = grid->vertices[1][0];
    for (; rays.count < MAX_RAYS; rays.count++) {
        const float *vertex = grid->vertices[rays.count];
        memcpy(rays.origins[rays.count], (float[]){vertex[0] + shift * cell, 20, vertex[2] + 2 * shift * cell},
               sizeof(float[3]));
        rays.directions[rays.count][1] = -1;
    }
    return rays;
}

void race_grazing(const Heat *heat)
{
    Subject grid = {0};
    make_terrain(&grid, IMAGE_SIDE - 1);
    const RaylaneScene *scene = build_ours(&grid, &heat->terms);
    const RaySet on = rays_over_grid(&grid, 0), beside = rays_over_grid(&grid, 0.3f);
    const Answers answers = new_answers();
    Contender sides[] = {{trace_ours, &(OurTrace){scene, &on, &answers, 1}},
                         {trace_ours, &(OurTrace){scene, &beside, &answers, 1}}};
    race(sides, 2);
    report_times(heat, "grazing", 1, sides, MAX_RAYS, "ns/ray");
}

static void build_and_cast(void *context)
{
    const Heat *heat = context;
    RaylaneScene *scene = build_ours(heat->subject, &heat->terms);
    bool blocked;
    MUST(raylane_occluded_one(scene, &(RaylaneRay){{0, 100, 0}, {0, -1, 0}}, &blocked, &error));
    if (!blocked)
        die("a ray through a corner of the mesh misses");
    raylane_scene_destroy(scene);
}

/* Ten million copies of one triangle, against a terrain of as many. */
void race_coincident(const Heat *heat)
{
    Subject terrain = {0};
    make_terrain(&terrain, 2237);
    Subject stack = terrain;
    stack.triangles = allocate(stack.triangle_count, sizeof stack.triangles[0]);
    for (size_t i = 0; i < stack.triangle_count; i++)
        memcpy(stack.triangles[i], terrain.triangles[0], sizeof stack.triangles[0]);
    Contender sides[] = {{build_and_cast, &(Heat){.subject = &stack, .terms = heat->terms}},
                         {build_and_cast, &(Heat){.subject = &terrain, .terms = heat->terms}}};
    race(sides, 2);
    report_times(heat, "build", heat->terms.threads, sides, stack.triangle_count, "ns/triangle");
}

/* Balls, boxes, rings and capsules in the cube from -1 to 1, which fill the same share of it whatever their number. */
static RaylaneScene *scatter_parts(size_t count)
{
    RaylaneField *parts = allocate(count, sizeof *parts);
    const double r = 0.5 / cbrt((double)count);
    Random random = {9};
    for (size_t i = 0; i < count; i++) {
        const double x = random_between(&random, -1, 1), y = random_between(&random, -1, 1),
                     z = random_between(&random, -1, 1);
        const RaylaneField kinds[] = {
            {RAYLANE_FIELD_SPHERE, .sphere = {{x, y, z}, r}},
            {RAYLANE_FIELD_ROUNDED_BOX, .rounded_box = {{x - r, y - r, z - r}, {x + r, y + r, z + r}, r / 3}},
            {RAYLANE_FIELD_TORUS, .torus = {{x, y, z}, {z, x, y}, r, r / 3}},
            {RAYLANE_FIELD_CAPSULE, .rod = {{x - r, y, z}, {x, y + r, z}, r / 2}}};
        parts[i] = kinds[i % COUNT(kinds)];
    }
    RaylaneScene *scene;
    MUST(raylane_scene_create(NULL, &scene, &error));
    MUST(raylane_add_field(scene, &(RaylaneField){RAYLANE_FIELD_UNION, .children = parts, count}, NULL, &error));
    MUST(raylane_scene_commit(scene, NULL, &error));
    return scene;
}

/* A picture that the cube fills, and rays from anywhere in it. */
void race_union(const Heat *heat)
{
    enum { SIDE = 512, RAYS = SIDE * SIDE };
    const RaylaneScene *many = scatter_parts(1000), *few = scatter_parts(10);
    double(*origins)[3] = allocate(RAYS, sizeof *origins), (*directions)[3] = allocate(RAYS, sizeof *directions);
    const RaylaneHits hits = {.t = allocate(RAYS, sizeof(double))};
    Random random = {10};
    for (int is_random = 0; is_random < 2; is_random++) {
        for (int i = 0; i < RAYS; i++) {
            const int row = i / SIDE;
            memcpy(origins[i], (double[]){0, 0, 5}, sizeof *origins);
            memcpy(directions[i], (double[]){2.0 * (i % SIDE) / SIDE - 1, 2.0 * row / SIDE - 1, -4},
                   sizeof *directions);
            for (int axis = 0; is_random && axis < 3; axis++)
                origins[i][axis] = random_between(&random, -1, 1);
            if (is_random)
                random_direction(&random, directions[i]);
        }
        const RaylaneRays rays = {RAYS, RAYLANE_FLOAT64, {origins}, {directions}, .threads = 1};
        Contender sides[] = {{run_cast, &(Cast){many, rays, hits}}, {run_cast, &(Cast){few, rays, hits}}};
        race(sides, 2);
        report_times(heat, is_random ? "random" : "camera", 1, sides, RAYS, "ns/ray");
    }
}
