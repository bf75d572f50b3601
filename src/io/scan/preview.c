/* A scan as a picture for people: near is red and far is blue. A camera's is its own picture. A LiDAR's shows the
 * points from above, with forward at the top, over a panorama of its rows. */
#include "io/image/encoders.h"
#include "io/scan/frame.h"

#include <stdlib.h>

enum { SHADES = 256, MAX_SAMPLES = 4096, LIDAR_WIDTH = 1024, MAP_HEIGHT = 768, PANORAMA_HEIGHT = 128, DOT = 2 };

/* The share of the returns that may lie beyond each end of the colours, so that a far horizon does not take them all.
 */
static const double outliers = 0.02;

typedef struct Color {
    uint8_t at[3];
} Color;

static const Color background = {{16, 17, 22}};

typedef struct Palette {
    const RaylaneScan *scan;
    const void *distances;
    double near, far;
    Color shades[SHADES];
} Palette;

static double distance_at(const Palette *palette, size_t pixel)
{
    return scan_number(palette->scan, palette->distances, pixel);
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* From evenly spaced returns. */
static void fit_range(Palette *palette, size_t pixels)
{
    size_t returns = 0, count = 0;
    for (size_t pixel = 0; pixel < pixels; pixel++)
        returns += distance_at(palette, pixel) < INFINITY;
    double samples[MAX_SAMPLES] = {0};
    for (size_t pixel = 0, wait = 0; pixel < pixels; pixel++)
        if (distance_at(palette, pixel) < INFINITY && wait-- == 0) {
            samples[count++] = distance_at(palette, pixel);
            wait = returns / MAX_SAMPLES;
        }
    qsort(samples, count, sizeof *samples, compare_numbers);
    const size_t skipped = (size_t)(outliers * (double)count);
    palette->near = samples[skipped];
    palette->far = samples[count ? count - 1 - skipped : 0];
}

static void mix_shades(Palette *palette)
{
    static const double stops[][3] = {{215, 48, 39},  {250, 150, 50}, {245, 225, 85}, {110, 205, 110},
                                      {45, 180, 205}, {60, 105, 215}, {70, 55, 150}};
    const int spans = sizeof stops / sizeof *stops - 1;
    for (int shade = 0; shade < SHADES; shade++) {
        const double place = (double)shade * spans / SHADES;
        const int stop = (int)place;
        for (int i = 0; i < 3; i++)
            palette->shades[shade].at[i] =
                (uint8_t)(stops[stop][i] + (stops[stop + 1][i] - stops[stop][i]) * (place - stop));
    }
}

/* The root gives more of the colours to near surfaces, where most returns are. */
static Color color_of(const Palette *palette, double distance)
{
    if (!(distance < INFINITY))
        return background;
    const double share = lesser(greater((distance - palette->near) / (palette->far - palette->near), 0), 1);
    return palette->shades[(int)(sqrt(share) * (SHADES - 1))];
}

/* Surfaces darken as they slant away from the sensor, which brings out their shapes. */
static void paint_picture(const ScanFile *file, const Palette *palette, Color *picture)
{
    const double *pixel_size = file->sensor->lens.pixel_size;
    for (size_t y = 0, pixel = 0; y < file->height; y++)
        for (size_t x = 0; x < file->width; x++, pixel++) {
            const double here = distance_at(palette, pixel);
            picture[pixel] = color_of(palette, here);
            if (!(here < INFINITY && here > 0) || x == 0 || y == 0)
                continue;
            const double across = (distance_at(palette, pixel - 1) - here) / (here * pixel_size[0]);
            const double down = (distance_at(palette, pixel - file->width) - here) / (here * pixel_size[1]);
            const double light = 0.55 + 0.45 / sqrt(1 + across * across + down * down);
            for (int i = 0; i < 3; i++)
                picture[pixel].at[i] = (uint8_t)(picture[pixel].at[i] * light);
        }
}

static void paint_dot(Color *map, double x, double y, int size, Color color)
{
    if (!(x >= 0 && x + size <= LIDAR_WIDTH && y >= 0 && y + size <= MAP_HEIGHT))
        return;
    for (int i = 0; i < size * size; i++)
        map[((size_t)y + i / size) * LIDAR_WIDTH + (size_t)x + i % size] = color;
}

/* Higher beams are painted over lower ones. */
static void paint_map(const ScanFile *file, const Palette *palette, Color *map)
{
    const RaylaneSensor *sensor = file->sensor;
    const double scale = MAP_HEIGHT / 2.0 / (1.05 * palette->far), middle[2] = {LIDAR_WIDTH / 2.0, MAP_HEIGHT / 2.0};
    for (size_t i = 0; i < (size_t)LIDAR_WIDTH * MAP_HEIGHT; i++)
        map[i] = background;
    for (size_t row = file->height; row-- > 0;)
        for (size_t column = 0; column < file->width; column++) {
            const double range = distance_at(palette, row * file->width + column);
            const Vec3 beam = sensor->beams[row];
            const double forward = beam.x * sensor->cosines[column] - beam.y * sensor->sines[column];
            const double left = beam.x * sensor->sines[column] + beam.y * sensor->cosines[column];
            paint_dot(map, middle[0] - left * range * scale, middle[1] - forward * range * scale, DOT,
                      color_of(palette, range));
        }
    paint_dot(map, middle[0] - DOT, middle[1] - DOT, 3 * DOT, (Color){{255, 255, 255}});
}

static void paint_panorama(const ScanFile *file, const Palette *palette, Color *panorama)
{
    for (size_t y = 0; y < PANORAMA_HEIGHT; y++)
        for (size_t x = 0; x < LIDAR_WIDTH; x++) {
            const size_t pixel = y * file->height / PANORAMA_HEIGHT * file->width + x * file->width / LIDAR_WIDTH;
            panorama[y * LIDAR_WIDTH + x] = color_of(palette, distance_at(palette, pixel));
        }
}

RaylaneStatus rl_save_scan_preview(ScanFile *file, RaylaneError *error)
{
    Palette palette = {file->scan, measures_range(file->sensor) ? file->scan->range : file->scan->depth,
                       file->options.preview_range[0], file->options.preview_range[1]};
    if (palette.far == 0)
        fit_range(&palette, file->pixels);
    mix_shades(&palette);
    const bool is_lidar = file->sensor->info.is_lidar;
    const unsigned width = is_lidar ? LIDAR_WIDTH : file->width;
    const unsigned height = is_lidar ? MAP_HEIGHT + PANORAMA_HEIGHT : file->height;
    Color *picture = malloc((size_t)width * height * sizeof *picture);
    if (!picture)
        return rl_no_memory(error);
    if (is_lidar) {
        paint_map(file, &palette, picture);
        paint_panorama(file, &palette, picture + (size_t)LIDAR_WIDTH * MAP_HEIGHT);
    } else {
        paint_picture(file, &palette, picture);
    }
    const RaylaneStatus status = rl_save_raster(file->path, file->format == SCAN_PNG ? rl_write_png : rl_write_jpeg,
                                                &(Raster){width, height, 3, picture}, error);
    free(picture);
    return status;
}
