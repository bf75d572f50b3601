/* From a table of beam angles to the rows and columns of a scan. Rows go by elevation, so that neighbouring rays are
 * close in direction and the engine can trace them as one frustum. */
#include "base/error.h"
#include "sensor/sensor.h"
#include "simd/angle.h"

#include <stdlib.h>

typedef struct Beam {
    double elevation, offset;
} Beam;

RaylaneStatus rl_check_lidar(const RaylaneLidar *lidar, RaylaneError *error)
{
    if (lidar->beams > RAYLANE_MAX_BEAMS)
        return rl_bad_input(error, "a LiDAR can have up to %d beams, not %u", RAYLANE_MAX_BEAMS, lidar->beams);
    RL_TRY(rl_check_range(lidar->columns, 1, RAYLANE_MAX_SCAN_SIDE, "a LiDAR's columns", error));
    if (!(fabs(lidar->azimuths[1] - lidar->azimuths[0]) <= 360))
        return rl_bad_input(error, "a LiDAR's azimuths can span up to 360 degrees");
    for (unsigned beam = 0; beam < lidar->beams; beam++) {
        RL_TRY(rl_check_range(lidar->elevations[beam], -90, 90, "a LiDAR's elevations", error));
        RL_TRY(rl_check_range(lidar->azimuth_offsets[beam], -360, 360, "a LiDAR's azimuth_offsets", error));
    }
    return RAYLANE_OK;
}

static Vec3 direction_of(double azimuth, double elevation)
{
    const Circle around = doubles_circle(doubles(azimuth / 360)), up = doubles_circle(doubles(elevation / 360));
    return vec3_unit(vec3(up.cosine[0] * around.cosine[0], up.cosine[0] * around.sine[0], up.sine[0]));
}

/* The highest first, and then the leftmost. */
static int compare_beams(const void *first, const void *second)
{
    const Beam *a = first, *b = second;
    const double lead = a->elevation != b->elevation ? a->elevation - b->elevation : a->offset - b->offset;
    return (lead < 0) - (lead > 0);
}

static void lay_out_rows(const RaylaneLidar *lidar, Vec3 *rows)
{
    Beam beams[RAYLANE_MAX_BEAMS];
    for (unsigned i = 0; i < lidar->beams; i++)
        beams[i] = (Beam){lidar->elevations[i], lidar->azimuth_offsets[i]};
    qsort(beams, lidar->beams, sizeof *beams, compare_beams);
    for (unsigned i = 0; i < lidar->beams; i++)
        rows[i] = direction_of(beams[i].offset, beams[i].elevation);
}

static void lay_out_columns(const RaylaneLidar *lidar, double *cosines, double *sines)
{
    const bool is_given = lidar->azimuths[0] != 0 || lidar->azimuths[1] != 0;
    const double first = is_given ? lidar->azimuths[0] : 180, span = is_given ? lidar->azimuths[1] - first : -360;
    const unsigned steps = fabs(span) == 360 || lidar->columns == 1 ? lidar->columns : lidar->columns - 1;
    for (unsigned column = 0; column < lidar->columns; column++) {
        const Vec3 heading = direction_of(first + span * column / steps, 0);
        cosines[column] = heading.x;
        sines[column] = heading.y;
    }
}

bool rl_lay_out_lidar(const RaylaneLidar *lidar, RaylaneSensor *sensor)
{
    const size_t room = lidar->columns + SPARE_ITEMS;
    sensor->beams = calloc(lidar->beams, sizeof *sensor->beams);
    sensor->cosines = calloc(2 * room, sizeof *sensor->cosines);
    if (!sensor->beams || !sensor->cosines)
        return false;
    sensor->sines = sensor->cosines + room;
    lay_out_rows(lidar, sensor->beams);
    lay_out_columns(lidar, sensor->cosines, sensor->sines);
    return true;
}
