/* A camera's work that needs no scene. */
#include "base/memory.h"
#include "sensor/packs.h"

/* A row's last pack spills into the next row, which then overwrites it. */
void SIMD_NAME(rl_undistort_pixels)(RaylaneSensor *sensor)
{
    const unsigned width = sensor->info.width, height = sensor->info.height;
    for (unsigned y = 0; y < height; y++)
        for (unsigned x = 0; x < width; x += PACK) {
            const Pack3 direction = direction_of_pixel(&sensor->lens, counting_from(x), doubles(y));
            for (int axis = 0; axis < 3; axis++)
                doubles_to(sensor->directions[axis] + (size_t)y * width + x, direction.at[axis]);
            const unsigned within = (1U << smaller_size(width - x, PACK)) - 1;
            sensor->info.blind_pixels += bit_count(~flags_bits(doubles_le(direction.z, doubles(INFINITY))) & within);
        }
}

void SIMD_NAME(rl_project_points)(const Lens *lens, const RaylaneTransform *world_from_sensor,
                                  const RaylaneProjection *projection, size_t first, size_t end)
{
    const RaylanePrecision precision = projection->precision;
    const Strided points = strided(&projection->points, precision_size(precision), 3);
    for (; first < end; first += PACK) {
        const size_t count = smaller_size(end - first, PACK);
        Pack3 offset = {0};
        for (size_t lane = 0; lane < count; lane++) {
            const Vec3 point = strided_vec3(points, first + lane, precision);
            for (int axis = 0; axis < 3; axis++)
                offset.at[axis][lane] = point.at[axis] - world_from_sensor->rows[axis][3];
        }
        const Pack3 own = turn_to_sensor(world_from_sensor, offset), pixel = pixel_of_direction(lens, own);
        for (size_t lane = 0; lane < count; lane++) {
            store_number(projection->pixels, 2 * (first + lane), pixel.x[lane], precision);
            store_number(projection->pixels, 2 * (first + lane) + 1, pixel.y[lane], precision);
            if (projection->depth)
                store_number(projection->depth, first + lane, own.z[lane], precision);
        }
    }
}
