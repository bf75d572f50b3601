/* The sensor behind the public handle. */
#pragma once

#include "sensor/camera.h"

#include <raylane/scan.h>

/* Arrays that are read a vector at a time end with this many spare items. */
enum { SPARE_ITEMS = 8 };

struct RaylaneSensor {
    RaylaneSensorInfo info;
    RaylaneIsa isa;
    RaylaneTransform body_from_sensor;
    double min_range, max_range;
    RaylaneNoise noise;

    Lens lens;             /* a camera's, with no pose */
    double *directions[3]; /* x, y and z for each pixel, if it has distortion; they share the first's allocation */

    Vec3 *beams;             /* a LiDAR's: the unit direction of each row at azimuth 0 */
    double *cosines, *sines; /* of each column's azimuth; they share the first's allocation */
};

static inline size_t pixel_count(const RaylaneSensor *sensor)
{
    return (size_t)sensor->info.width * sensor->info.height;
}

/* Its directions are then unit. Otherwise they advance by 1 along its axis, and it measures depth. */
static inline bool measures_range(const RaylaneSensor *sensor)
{
    return sensor->info.is_lidar || sensor->lens.distortion.is_fisheye;
}

RaylaneStatus rl_check_lidar(const RaylaneLidar *lidar, RaylaneError *error);

/* Sets `beams`, `cosines` and `sines`. Returns false if there is no memory. */
bool rl_lay_out_lidar(const RaylaneLidar *lidar, RaylaneSensor *sensor);
