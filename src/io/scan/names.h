/* Which format a scan's output has. */
#pragma once

#include <raylane/scan_files.h>

typedef enum ScanFormat { SCAN_NPY, SCAN_EXR, SCAN_PNG, SCAN_JPEG, SCAN_PLY, SCAN_PCD } ScanFormat;

/* Fails unless the path's extension names a format that can hold the content. */
RaylaneStatus rl_scan_format(const RaylaneScanOutput *output, ScanFormat *format, RaylaneError *error);
