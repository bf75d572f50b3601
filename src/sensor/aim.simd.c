/* From the pixels or beams of a chunk to their directions. */
#include "sensor/sheet.h"

/* It is passed by value, so that the compiler need not read the pose again after each store. */
typedef struct Aimer {
    RaylaneTransform world_from_sensor;
    Sheet *sheet;
    size_t place;
} Aimer;

SIMD_INLINE void set_directions(const Aimer *aimer, unsigned i, Pack3 own)
{
    const Pack3 world = turn_to_world(&aimer->world_from_sensor, own);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        doubles_to(aimer->sheet->own[axis] + aimer->place + i, own.at[axis]);
        doubles_to(aimer->sheet->world[axis] + aimer->place + i, world.at[axis]);
    }
}

SIMD_INLINE void aim_beam(const RaylaneSensor *sensor, unsigned x, unsigned y, unsigned length, Aimer aimer)
{
    const Vec3 beam = sensor->beams[y];
    const double *cosines = sensor->cosines + x, *sines = sensor->sines + x;
    for (unsigned i = 0; i < length; i += PACK) {
        const Doubles cosine = doubles_from(cosines + i), sine = doubles_from(sines + i);
        set_directions(&aimer, i,
                       pack3(beam.x * cosine - beam.y * sine, beam.x * sine + beam.y * cosine, doubles(beam.z)));
    }
}

SIMD_INLINE void aim_pinhole(const Lens *lens, unsigned x, unsigned y, unsigned length, Aimer aimer)
{
    const Lens pinhole = {.pixel_size = {lens->pixel_size[0], lens->pixel_size[1]},
                          .center = {lens->center[0], lens->center[1]},
                          .shear = lens->shear};
    Doubles columns = counting_from(x);
    for (unsigned i = 0; i < length; i += PACK, columns += (double)PACK)
        set_directions(&aimer, i, point_of_pixel(&pinhole, columns, doubles(y)));
}

SIMD_INLINE void aim_by_table(const RaylaneSensor *sensor, size_t pixel, unsigned length, Aimer aimer)
{
    const double *x = sensor->directions[0] + pixel, *y = sensor->directions[1] + pixel,
                 *z = sensor->directions[2] + pixel;
    for (unsigned i = 0; i < length; i += PACK)
        set_directions(&aimer, i, pack3(doubles_from(x + i), doubles_from(y + i), doubles_from(z + i)));
}

/* A stretch of `count` pixels from `first` on, which may run over the ends of rows. */
static void aim_own_rays(const Scanning *scanning, size_t first, unsigned count, Sheet *sheet, size_t place)
{
    const RaylaneSensor *sensor = scanning->sensor;
    Aimer aimer = {scanning->world_from_sensor, sheet, place};
    const unsigned width = sensor->info.width;
    for (unsigned x = (unsigned)first % width, y = (unsigned)first / width; count > 0; x = 0, y++) {
        const unsigned length = (unsigned)smaller_size(count, width - x);
        if (sensor->info.is_lidar)
            aim_beam(sensor, x, y, length, aimer);
        else if (sensor->lens.distortion.is_present)
            aim_by_table(sensor, (size_t)y * width + x, length, aimer);
        else
            aim_pinhole(&sensor->lens, x, y, length, aimer);
        aimer.place += length;
        count -= length;
    }
}

static void aim_at_pixels(const Scanning *scanning, size_t first, unsigned count, Sheet *sheet, size_t place)
{
    const RaylanePrecision precision = scanning->pixels->precision;
    const Strided pixels = strided(&scanning->pixels->coordinates, precision_size(precision), 2);
    const Aimer aimer = {scanning->world_from_sensor, sheet, place};
    for (unsigned i = 0; i < count; i += PACK) {
        Doubles at[2] = {0};
        for (unsigned lane = 0; lane < PACK && i + lane < count; lane++)
            for (int axis = 0; axis < 2; axis++) {
                const char *number = strided_item(pixels, first + i + lane) + axis * pixels.axis_stride;
                at[axis][lane] = precision == RAYLANE_FLOAT32 ? read_float(number) : read_double(number);
            }
        set_directions(&aimer, i, direction_of_pixel(&scanning->sensor->lens, at[0], at[1]));
    }
}

void rl_aim_sheet(const Scanning *scanning, const Chunk *chunk, Sheet *sheet)
{
    for (size_t row = 0; row < chunk->rows; row++)
        (scanning->pixels ? aim_at_pixels : aim_own_rays)(scanning, chunk->first + row * chunk->pitch, chunk->columns,
                                                          sheet, row * chunk->columns);
}
