/* Checking a sensor and working out its rays. */
#include "base/error.h"
#include "base/float_mode.h"
#include "base/memory.h"
#include "sensor/pose.h"
#include "sensor/scanning.h"

#include <float.h>
#include <stdlib.h>

static RaylaneStatus check_measuring(const RaylaneSensor *sensor, RaylaneError *error)
{
    RL_TRY(rl_check_range(sensor->min_range, 0, DBL_MAX, "the start of a sensor's range", error));
    if (!(sensor->max_range > sensor->min_range))
        return rl_bad_input(error, "a sensor's range must end beyond its start");
    RL_TRY(rl_check_range(sensor->noise.sigma, 0, DBL_MAX, "the sigma of noise", error));
    RL_TRY(rl_check_range(sensor->noise.linear, 0, DBL_MAX, "the linear term of noise", error));
    RL_TRY(rl_check_range(sensor->noise.quadratic, 0, DBL_MAX, "the quadratic term of noise", error));
    return rl_check_range(sensor->noise.dropout, 0, 1, "the dropout of noise", error);
}

/* All but the arrays. */
static RaylaneStatus describe(const RaylaneSensorSpec *spec, RaylaneSensor *sensor, RaylaneError *error)
{
    const RaylaneIntrinsics *camera = &spec->camera;
    const bool is_lidar = spec->lidar.beams > 0;
    *sensor = (RaylaneSensor){.info = {is_lidar ? spec->lidar.columns : camera->width,
                                       is_lidar ? spec->lidar.beams : camera->height, is_lidar},
                              .min_range = spec->min_range,
                              .max_range = spec->max_range == 0 ? INFINITY : spec->max_range,
                              .noise = spec->noise};
    if (is_lidar == (camera->fx != 0))
        return rl_bad_input(error, "a sensor needs either a camera's fx or a LiDAR's beams");
    if (is_lidar) {
        RL_TRY(rl_check_lidar(&spec->lidar, error));
    } else {
        RL_TRY(rl_check_range(camera->width, 1, RAYLANE_MAX_SCAN_SIDE, "a camera's width", error));
        RL_TRY(rl_check_range(camera->height, 1, RAYLANE_MAX_SCAN_SIDE, "a camera's height", error));
        RL_TRY(rl_lens_from_intrinsics(camera, camera->width, camera->height, &sensor->lens, error));
    }
    if ((uint64_t)sensor->info.width * sensor->info.height > RAYLANE_MAX_SCAN_RAYS)
        return rl_bad_input(error, "a scan can have up to %d rays, not %u by %u", RAYLANE_MAX_SCAN_RAYS,
                            sensor->info.width, sensor->info.height);
    RL_TRY(check_measuring(sensor, error));
    return rl_body_from_sensor(spec, &sensor->body_from_sensor, error);
}

RaylaneStatus raylane_check_sensor(const RaylaneSensorSpec *spec, RaylaneError *error)
{
    RaylaneSensor unused;
    const FloatMode callers = float_mode_enter();
    const RaylaneStatus status = describe(spec, &unused, error);
    float_mode_leave(callers);
    return status;
}

static bool lay_out_pixels(RaylaneSensor *sensor)
{
    if (!sensor->lens.distortion.is_present)
        return true;
    const size_t room = pixel_count(sensor) + SPARE_ITEMS;
    double *directions = rl_allocate(3 * room, sizeof *directions);
    if (!directions)
        return false;
    for (size_t axis = 0; axis < 3; axis++) {
        sensor->directions[axis] = directions + axis * room;
        memset(sensor->directions[axis] + room - SPARE_ITEMS, 0, SPARE_ITEMS * sizeof *directions);
    }
    SIMD_VARIANT(rl_undistort_pixels, sensor->isa)(sensor);
    return true;
}

static RaylaneStatus prepare(const RaylaneSensorSpec *spec, RaylaneSensor *sensor, RaylaneError *error)
{
    RL_TRY(describe(spec, sensor, error));
    RL_TRY(rl_choose_isa(RAYLANE_ISA_BEST, &sensor->isa, error));
    const bool has_memory = sensor->info.is_lidar ? rl_lay_out_lidar(&spec->lidar, sensor) : lay_out_pixels(sensor);
    return has_memory ? RAYLANE_OK : rl_no_memory(error);
}

RaylaneStatus raylane_sensor_create(const RaylaneSensorSpec *spec, RaylaneSensor **sensor, RaylaneError *error)
{
    *sensor = malloc(sizeof **sensor);
    if (!*sensor)
        return rl_no_memory(error);
    const FloatMode callers = float_mode_enter();
    const RaylaneStatus status = prepare(spec, *sensor, error);
    float_mode_leave(callers);
    if (status != RAYLANE_OK) {
        raylane_sensor_destroy(*sensor);
        *sensor = NULL;
    }
    return status;
}

void raylane_sensor_destroy(RaylaneSensor *sensor)
{
    if (!sensor)
        return;
    free(sensor->directions[0]);
    free(sensor->beams);
    free(sensor->cosines);
    free(sensor);
}

RaylaneSensorInfo raylane_sensor_info(const RaylaneSensor *sensor)
{
    return sensor->info;
}
