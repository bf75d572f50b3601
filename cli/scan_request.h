/* What the words of `raylane scan` ask for, and what is loaded to serve them. */
#pragma once

#include "cli.h"

#include <raylane/scan_files.h>
#include <raylane/table.h>

enum { MAX_SCAN_OUTPUTS = 16 };

typedef struct ScanRequest {
    Arguments arguments;
    const char *sensor, *poses, *pixels, *points;
    const char *outputs[MAX_SCAN_OUTPUTS];
    size_t output_count;
    RaylaneViewpoint viewpoint;
    RaylaneAxes axes;
    int64_t seed; /* -1 keeps the sensor's */
    bool has_precision, has_ground;
    RaylanePlane ground;
    RaylaneRecording recording; /* all but its poses, outputs and progress; `end` may lie past the last pose */
} ScanRequest;

/* Exits on bad usage. */
void read_scan_request(char **words, ScanRequest *request);

typedef struct ScanJob {
    ScanRequest request;
    RaylaneSensorFile file;
    RaylaneSensor *sensor;
    RaylaneTrajectory trajectory;
    RaylanePlacement placement; /* when there is no trajectory */
    RaylaneDocument *document;  /* null when there is no FILE */
    RaylaneScanOutput outputs[MAX_SCAN_OUTPUTS];
    RaylaneTable table; /* of pixels or points */
} ScanJob;

/* For --pixels and --project: the first reads the table, and the second writes the answers. */
RaylaneStatus load_pixel_table(ScanJob *job, RaylaneError *error);
RaylaneStatus write_pixel_table(const ScanJob *job, RaylaneError *error);
