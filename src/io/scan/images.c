/* A scan's fields as .npy arrays, EXR channels and 16-bit PNG. */
#include "io/image/encoders.h"
#include "io/image/layers.h"
#include "io/npy.h"
#include "io/scan/frame.h"

#include <stdlib.h>

enum { FLOAT_LAYERS = RAYLANE_SCAN_NORMAL + 1 };

/* The content's one array, and how many numbers it has for each pixel. */
typedef struct Plane {
    const void *values;
    unsigned channels;
    bool is_integer;
} Plane;

static Plane plane_of(const RaylaneScan *scan, RaylaneScanContent content)
{
    const Plane planes[] = {[RAYLANE_SCAN_DEPTH] = {scan->depth, 1},
                            [RAYLANE_SCAN_RANGE] = {scan->range, 1},
                            [RAYLANE_SCAN_NORMAL] = {scan->normal, 3},
                            [RAYLANE_SCAN_OBJECT] = {scan->object, 1, true},
                            [RAYLANE_SCAN_PRIMITIVE] = {scan->primitive, 1, true},
                            [RAYLANE_SCAN_POSITION] = {scan->position, 3}};
    return planes[content];
}

/* The caller frees it. */
static int32_t *pair_ids(const ScanFile *file)
{
    int32_t *pairs = malloc(2 * file->pixels * sizeof *pairs);
    for (size_t pixel = 0; pairs && pixel < file->pixels; pixel++) {
        pairs[2 * pixel] = file->scan->object[pixel];
        pairs[2 * pixel + 1] = file->scan->primitive[pixel];
    }
    return pairs;
}

static RaylaneStatus write_array(Output *output, const ScanFile *file, Plane plane, RaylaneError *error)
{
    const size_t size = plane.is_integer ? sizeof(int32_t) : precision_size(file->scan->precision);
    const char *type = plane.is_integer ? "i4" : size == sizeof(float) ? "f4" : "f8";
    const size_t shape[] = {file->height, file->width, plane.channels};
    RL_TRY(rl_write_npy_header(output, type, shape, plane.channels > 1 ? 3 : 2, error));
    return rl_output_write(output, plane.values, file->pixels * plane.channels * size, error);
}

static RaylaneStatus save_array(const ScanFile *file, Plane plane, RaylaneError *error)
{
    Output output;
    RL_TRY(rl_output_open(file->path, &output, error));
    return rl_output_close(&output, write_array(&output, file, plane, error), error);
}

RaylaneStatus rl_save_scan_npy(ScanFile *file, RaylaneError *error)
{
    if (file->content != RAYLANE_SCAN_ID)
        return save_array(file, plane_of(file->scan, file->content), error);
    int32_t *pairs = pair_ids(file);
    const RaylaneStatus status = pairs ? save_array(file, (Plane){pairs, 2, true}, error) : rl_no_memory(error);
    free(pairs);
    return status;
}

/* Returns the content as floats, or null if there is no memory. The caller frees `copy`. */
static const void *as_floats(const ScanFile *file, RaylaneScanContent content, float **copy)
{
    const Plane plane = plane_of(file->scan, content);
    if (file->scan->precision == RAYLANE_FLOAT32)
        return plane.values;
    const size_t count = file->pixels * plane.channels;
    *copy = malloc(count * sizeof **copy);
    for (size_t i = 0; *copy && i < count; i++)
        (*copy)[i] = (float)scan_number(file->scan, plane.values, i);
    return *copy;
}

/* The channels are named as a render's layers are. Returns false if there is no memory. */
static bool add_layers(const ScanFile *file, ExrPicture *picture, float *copies[FLOAT_LAYERS])
{
    static const RaylaneLayer layers[] = {[RAYLANE_SCAN_DEPTH] = RAYLANE_LAYER_DEPTH,
                                          [RAYLANE_SCAN_RANGE] = RAYLANE_LAYER_RANGE,
                                          [RAYLANE_SCAN_NORMAL] = RAYLANE_LAYER_NORMAL};
    const bool has_all = file->content == RAYLANE_SCAN_LAYERS;
    for (RaylaneScanContent content = 0; content <= RAYLANE_SCAN_NORMAL; content++) {
        if (!has_all && content != file->content)
            continue;
        FilmArray array = rl_layer_array(&(RaylaneFilm){0}, layers[content]);
        array.values = (void *)as_floats(file, content, &copies[content]);
        if (!array.values)
            return false;
        rl_add_channels(picture, array);
    }
    if (has_all || file->content == RAYLANE_SCAN_ID) {
        const FilmArray ids = rl_layer_array(&(RaylaneFilm){0}, RAYLANE_LAYER_ID);
        rl_add_channels(picture, (FilmArray){file->scan->object, {ids.channels[0]}, .is_integer = true});
        rl_add_channels(picture, (FilmArray){file->scan->primitive, {ids.channels[1]}, .is_integer = true});
    }
    return true;
}

/* Compression would only halve the file, and take longer than the scan. */
RaylaneStatus rl_save_scan_exr(ScanFile *file, RaylaneError *error)
{
    ExrPicture picture = {file->width, file->height, .is_plain = true};
    float *copies[FLOAT_LAYERS] = {0};
    const bool has_memory = add_layers(file, &picture, copies);
    /* The standard name for distance, which programs that know nothing of layers look for. */
    if (picture.channel_count == 1)
        picture.channels[0].name = "Z";
    const RaylaneStatus status = has_memory ? rl_save_exr(file->path, &picture, 1, error) : rl_no_memory(error);
    for (int i = 0; i < FLOAT_LAYERS; i++)
        free(copies[i]);
    return status;
}

/* These three return how many values did not fit. 0 stands for a miss too. */
static size_t count_distances(const ScanFile *file, const void *distances, uint16_t *restrict counts)
{
    const RaylaneScan scan = *file->scan;
    const double scale = file->options.depth_scale;
    size_t zeroed = 0;
    for (size_t i = 0, end = file->pixels; i < end; i++) {
        const double distance = scan_number(&scan, distances, i), rounded = distance * scale + 0.5;
        const bool fits = rounded >= 1 && rounded < UINT16_MAX + 1.0;
        counts[i] = (uint16_t)(fits ? rounded : 0);
        zeroed += !fits && distance < INFINITY;
    }
    return zeroed;
}

static size_t count_ids(const ScanFile *file, const int32_t *ids, uint16_t *counts)
{
    size_t zeroed = 0;
    for (size_t i = 0; i < file->pixels; i++) {
        counts[i] = ids[i] < UINT16_MAX ? (uint16_t)(ids[i] + 1) : 0;
        zeroed += ids[i] >= UINT16_MAX;
    }
    return zeroed;
}

static size_t count_normals(const ScanFile *file, const void *normals, uint16_t *counts)
{
    for (size_t i = 0; i < 3 * file->pixels; i++)
        counts[i] = (uint16_t)lesser(greater((scan_number(file->scan, normals, i) + 1) * (UINT16_MAX / 2.0) + 0.5, 0),
                                     UINT16_MAX);
    return 0;
}

RaylaneStatus rl_save_scan_png(ScanFile *file, RaylaneError *error)
{
    const Plane plane = plane_of(file->scan, file->content);
    uint16_t *counts = malloc(file->pixels * plane.channels * sizeof *counts);
    if (!counts)
        return rl_no_memory(error);
    file->zeroed = plane.is_integer     ? count_ids(file, plane.values, counts)
                   : plane.channels > 1 ? count_normals(file, plane.values, counts)
                                        : count_distances(file, plane.values, counts);
    const Raster raster = {file->width, file->height, plane.channels, counts};
    const RaylaneStatus status = rl_save_raster(file->path, rl_write_png16, &raster, error);
    free(counts);
    return status;
}
