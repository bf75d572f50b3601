/* The public calls that use a sensor. */
#include "base/error.h"
#include "base/float_mode.h"
#include "base/memory.h"
#include "base/seed.h"
#include "sensor/pose.h"
#include "sensor/scanning.h"

enum { POINTS_PER_TASK = 1 << 14 };

static RaylaneStatus check_precision(RaylanePrecision precision, RaylaneError *error)
{
    return (unsigned)precision > RAYLANE_FLOAT32
               ? rl_bad_input(error, "a precision must be RAYLANE_FLOAT32 or RAYLANE_FLOAT64")
               : RAYLANE_OK;
}

static RaylaneStatus check_camera(const RaylaneSensor *sensor, RaylaneError *error)
{
    return sensor && !sensor->info.is_lidar ? RAYLANE_OK : rl_bad_input(error, "only a camera has pixels");
}

static RaylaneStatus place(const RaylaneSensor *sensor, const RaylaneTransform *pose,
                           RaylaneTransform *world_from_sensor, RaylaneError *error)
{
    const FloatMode callers = float_mode_enter();
    const RaylaneStatus status = rl_world_from_sensor(pose, &sensor->body_from_sensor, world_from_sensor, error);
    float_mode_leave(callers);
    return status;
}

/* The engine cuts an image of `count` rays into chunks, and each chunk then makes its own rays. */
static RaylaneStatus run(const RaylaneScene *scene, Scanning *scanning, size_t count, size_t width, RaylaneScan *scan,
                         RaylaneError *error)
{
    RL_TRY(rl_check_rays(scene, &(RaylaneRays){0}, error));
    if (!scan)
        return rl_bad_input(error, "a scan needs a place for its results");
    RL_TRY(check_precision(scan->precision, error));
    static const RaylaneScanOptions defaults;
    const RaylaneScanOptions *options = scanning->options = scanning->options ? scanning->options : &defaults;
    RL_TRY(place(scanning->sensor, options->pose, &scanning->world_from_sensor, error));
    if (!scanning->pixels && !scanning->sensor->info.is_lidar && !scanning->sensor->lens.distortion.is_present) {
        const FloatMode callers = float_mode_enter();
        scanning->silhouette = rl_find_silhouette(scene, &scanning->world_from_sensor);
        float_mode_leave(callers);
    }
    scanning->scan = scan;
    scanning->seed = split_seed(scanning->sensor->noise.seed, options->frame);

    const RaylaneRays rays = {count, .image_width = width, .threads = options->threads, .progress = options->progress};
    Chunk pattern = {.rays = &rays, .query = QUERY_CLOSEST};
    const RaylaneStatus status = rl_dispatch(scene, &pattern, SIMD_VARIANT(rl_scan_chunk, scene->isa), scanning, error);
    scan->returns = scanning->returns;
    scan->stalled_rays = pattern.stalled_rays;
    return status;
}

RaylaneStatus raylane_scan(const RaylaneScene *scene, const RaylaneSensor *sensor, const RaylaneScanOptions *options,
                           RaylaneScan *scan, RaylaneError *error)
{
    if (!sensor)
        return rl_bad_input(error, "a scan needs a sensor");
    const RaylaneNoise *noise = &sensor->noise;
    const bool is_noisy = noise->sigma > 0 || noise->linear > 0 || noise->quadratic > 0 || noise->dropout > 0;
    Scanning scanning = {sensor, .options = options, .min_range = sensor->min_range, .max_range = sensor->max_range,
                         .noise = is_noisy ? noise : NULL};
    return run(scene, &scanning, pixel_count(sensor), sensor->info.width, scan, error);
}

RaylaneStatus raylane_locate_pixels(const RaylaneScene *scene, const RaylaneSensor *camera, const RaylanePixels *pixels,
                                    const RaylaneScanOptions *options, RaylaneScan *scan, RaylaneError *error)
{
    RL_TRY(check_camera(camera, error));
    if (!pixels || (pixels->count && !pixels->coordinates.data))
        return rl_bad_input(error, "pixels need coordinates");
    RL_TRY(check_precision(pixels->precision, error));
    Scanning scanning = {camera, pixels, options, .max_range = INFINITY};
    return run(scene, &scanning, pixels->count, 1, scan, error);
}

RaylaneStatus raylane_locate_pixels_on_plane(const RaylanePlane *ground, const RaylaneSensor *camera,
                                             const RaylanePixels *pixels, const RaylaneScanOptions *options,
                                             RaylaneScan *scan, RaylaneError *error)
{
    RaylaneScene *scene;
    RL_TRY(raylane_scene_create(&(RaylaneSceneOptions){options ? options->threads : 0}, &scene, error));
    RaylaneStatus status = raylane_add_plane(scene, ground, NULL, error);
    if (status == RAYLANE_OK)
        status = raylane_scene_commit(scene, NULL, error);
    if (status == RAYLANE_OK)
        status = raylane_locate_pixels(scene, camera, pixels, options, scan, error);
    raylane_scene_destroy(scene);
    return status;
}

typedef struct Projecting {
    const RaylaneSensor *camera;
    const RaylaneProjection *projection;
    RaylaneTransform world_from_sensor;
} Projecting;

static bool project_stretch(void *context, size_t task, unsigned worker)
{
    (void)worker;
    const Projecting *job = context;
    PointProjector *project = SIMD_VARIANT(rl_project_points, job->camera->isa);
    project(&job->camera->lens, &job->world_from_sensor, job->projection, task * POINTS_PER_TASK,
            smaller_size((task + 1) * POINTS_PER_TASK, job->projection->count));
    return true;
}

RaylaneStatus raylane_project_points(const RaylaneSensor *camera, const RaylaneProjection *projection,
                                     RaylaneError *error)
{
    RL_TRY(check_camera(camera, error));
    if (!projection || (projection->count && (!projection->points.data || !projection->pixels)))
        return rl_bad_input(error, "a projection needs points and a place for their pixels");
    RL_TRY(check_precision(projection->precision, error));
    Projecting projecting = {camera, projection};
    RL_TRY(place(camera, projection->pose, &projecting.world_from_sensor, error));
    Pool *pool = rl_pool_create(projection->threads);
    if (!pool)
        return rl_no_memory(error);
    const PoolJob job = {project_stretch, &projecting, parts_of(projection->count, POINTS_PER_TASK),
                         .progress = &projection->progress};
    const PoolResult result = rl_pool_run(pool, &job);
    rl_pool_destroy(pool);
    return rl_pool_status(result, error);
}
