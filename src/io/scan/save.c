/* From a scan's output to the writer of its format. */
#include "base/float_mode.h"
#include "io/scan/frame.h"

#include <float.h>

static const double millimetres_in_a_metre = 1000;

unsigned rl_fields_for(RaylaneScanContent content, const RaylaneSensor *sensor, const RaylaneScanSaveOptions *options)
{
    const unsigned ids = FIELD_OBJECT | FIELD_PRIMITIVE;
    const unsigned fields[] = {
        [RAYLANE_SCAN_DEPTH] = FIELD_DEPTH,
        [RAYLANE_SCAN_RANGE] = FIELD_RANGE,
        [RAYLANE_SCAN_NORMAL] = FIELD_NORMAL,
        [RAYLANE_SCAN_ID] = ids,
        [RAYLANE_SCAN_OBJECT] = FIELD_OBJECT,
        [RAYLANE_SCAN_PRIMITIVE] = FIELD_PRIMITIVE,
        [RAYLANE_SCAN_POSITION] = FIELD_POSITION,
        [RAYLANE_SCAN_LAYERS] = FIELD_DEPTH | FIELD_RANGE | FIELD_NORMAL | ids,
        [RAYLANE_SCAN_PREVIEW] = measures_range(sensor) ? FIELD_RANGE : FIELD_DEPTH,
        [RAYLANE_SCAN_CLOUD] = FIELD_POSITION | FIELD_RANGE | ids | (options->cloud_normals ? FIELD_NORMAL : 0),
    };
    return fields[content];
}

static RaylaneStatus check_fields(const ScanFile *file, RaylaneError *error)
{
    static const char *const names[] = {"depth", "range", "position", "normal", "object", "primitive"};
    const RaylaneScan *scan = file->scan;
    const void *arrays[] = {scan->depth, scan->range, scan->position, scan->normal, scan->object, scan->primitive};
    const unsigned needed = rl_fields_for(file->content, file->sensor, &file->options);
    for (size_t field = 0; field < sizeof names / sizeof *names; field++)
        if (needed >> field & 1 && !arrays[field])
            return rl_bad_input(error, "%s: the scan lacks its %s", file->path, names[field]);
    return RAYLANE_OK;
}

static RaylaneStatus fill_options(RaylaneScanSaveOptions *options, RaylaneError *error)
{
    RL_TRY(rl_check_range(options->depth_scale, 0, DBL_MAX, "depth_scale", error));
    options->depth_scale = options->depth_scale > 0 ? options->depth_scale : millimetres_in_a_metre;
    const double near = options->preview_range[0], far = options->preview_range[1];
    if ((near != 0 || far != 0) && !(near >= 0 && far > near && far <= FLT_MAX))
        return rl_bad_input(error, "a preview's range must be finite, and run upward from 0 or more");
    return RAYLANE_OK;
}

static RaylaneStatus save(const RaylaneScanOutput *output, ScanFile *file, RaylaneError *error)
{
    static ScanWriter *const writers[] = {[SCAN_NPY] = rl_save_scan_npy,
                                          [SCAN_EXR] = rl_save_scan_exr,
                                          [SCAN_PNG] = rl_save_scan_png,
                                          [SCAN_PLY] = rl_save_scan_cloud,
                                          [SCAN_PCD] = rl_save_scan_cloud};
    RL_TRY(rl_scan_format(output, &file->format, error));
    RL_TRY(fill_options(&file->options, error));
    RL_TRY(check_fields(file, error));
    return (file->content == RAYLANE_SCAN_PREVIEW ? rl_save_scan_preview : writers[file->format])(file, error);
}

RaylaneStatus raylane_scan_save(const RaylaneScanOutput *output, const RaylaneSensor *sensor, const RaylaneScan *scan,
                                const RaylaneScanSaveOptions *options, size_t *zeroed, RaylaneError *error)
{
    if (!output || !sensor || !scan)
        return rl_bad_input(error, "saving needs an output, a sensor and a scan");
    ScanFile file = {output->path,
                     output->content,
                     .sensor = sensor,
                     .scan = scan,
                     .options = options ? *options : (RaylaneScanSaveOptions){0},
                     .width = sensor->info.width,
                     .height = sensor->info.height,
                     .pixels = pixel_count(sensor)};
    const FloatMode callers = float_mode_enter();
    const RaylaneStatus status = save(output, &file, error);
    float_mode_leave(callers);
    if (zeroed)
        *zeroed = file.zeroed;
    return status;
}
