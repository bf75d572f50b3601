/* One frame of a scan on its way to a file. */
#pragma once

#include "base/error.h"
#include "base/strided.h"
#include "io/scan/names.h"
#include "sensor/sensor.h"

/* A scan's arrays. */
enum {
    FIELD_DEPTH = 1,
    FIELD_RANGE = 2,
    FIELD_POSITION = 4,
    FIELD_NORMAL = 8,
    FIELD_OBJECT = 16,
    FIELD_PRIMITIVE = 32
};

unsigned rl_fields_for(RaylaneScanContent content, const RaylaneSensor *sensor, const RaylaneScanSaveOptions *options);

/* It has been checked, and has the fields that the content needs. */
typedef struct ScanFile {
    const char *path;
    RaylaneScanContent content;
    ScanFormat format;
    const RaylaneSensor *sensor;
    const RaylaneScan *scan;
    RaylaneScanSaveOptions options; /* with its defaults filled in */
    unsigned width, height;
    size_t pixels;
    size_t zeroed; /* set by the writer */
} ScanFile;

typedef RaylaneStatus ScanWriter(ScanFile *file, RaylaneError *error);
ScanWriter rl_save_scan_npy, rl_save_scan_exr, rl_save_scan_png, rl_save_scan_preview, rl_save_scan_cloud;

static inline double scan_number(const RaylaneScan *scan, const void *array, size_t index)
{
    return scan->precision == RAYLANE_FLOAT32 ? ((const float *)array)[index] : ((const double *)array)[index];
}
