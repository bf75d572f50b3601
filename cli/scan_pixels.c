/* raylane scan --pixels and --project: tables from a camera's picture to the world, and back. */
#include "scan_request.h"

#include <stdlib.h>

enum { BATCH = 1 << 14 };

static const RaylaneColumn pixel_columns[] = {{"u", "x px col column"}, {"v", "y py row"}};
static const RaylaneColumn point_columns[] = {
    {"x", "px posx positionx"}, {"y", "py posy positiony"}, {"z", "pz posz positionz"}};

static const char *const located_names[] = {"frame", "pixel", "u",  "v",  "x",  "y",      "z",
                                            "depth", "range", "nx", "ny", "nz", "object", "primitive"};
static const char *const projected_names[] = {"frame", "point", "u", "v", "depth"};

enum {
    LOCATED_COLUMNS = sizeof located_names / sizeof *located_names,
    PROJECTED_COLUMNS = sizeof projected_names / sizeof *projected_names
};

typedef struct Batch {
    size_t frame, first, count;
    double depth[BATCH], range[BATCH], position[BATCH][3], normal[BATCH][3], pixels[BATCH][2];
    int32_t object[BATCH], primitive[BATCH];
    double rows[BATCH * LOCATED_COLUMNS];
} Batch;

RaylaneStatus load_pixel_table(ScanJob *job, RaylaneError *error)
{
    static const RaylaneTableLayout pixels = {pixel_columns, 2, 2}, points = {point_columns, 3, 3};
    const ScanRequest *request = &job->request;
    return raylane_table_load(request->pixels ? request->pixels : request->points, request->pixels ? &pixels : &points,
                              &printed_warnings, &job->table, error);
}

static double *put_row(double *to, const double *row, size_t columns)
{
    for (size_t i = 0; i < columns; i++)
        *to++ = row[i];
    return to;
}

static RaylaneStatus locate(const ScanJob *job, Batch *batch, RaylaneError *error)
{
    const ScanRequest *request = &job->request;
    const double *given = job->table.values + 2 * batch->first;
    const RaylanePixels pixels = {batch->count, .coordinates = {given}};
    const RaylaneScanOptions options = {&request->recording.poses[batch->frame],
                                        .in_world = request->recording.in_world, .mask = request->recording.mask,
                                        .threads = request->arguments.threads};
    RaylaneScan scan = {RAYLANE_FLOAT64, batch->depth,  batch->range,    batch->position,
                        batch->normal,   batch->object, batch->primitive};
    TRY(request->has_ground
            ? raylane_locate_pixels_on_plane(&request->ground, job->sensor, &pixels, &options, &scan, error)
            : raylane_locate_pixels(raylane_document_scene(job->document), job->sensor, &pixels, &options, &scan,
                                    error));
    double *to = batch->rows;
    for (size_t i = 0; i < batch->count; i++) {
        const double *position = batch->position[i], *normal = batch->normal[i];
        const double row[] = {(double)batch->frame,
                              (double)(batch->first + i),
                              given[2 * i],
                              given[2 * i + 1],
                              position[0],
                              position[1],
                              position[2],
                              batch->depth[i],
                              batch->range[i],
                              normal[0],
                              normal[1],
                              normal[2],
                              batch->object[i],
                              batch->primitive[i]};
        to = put_row(to, row, LOCATED_COLUMNS);
    }
    return RAYLANE_OK;
}

static RaylaneStatus project(const ScanJob *job, Batch *batch, RaylaneError *error)
{
    const RaylaneProjection projection = {.count = batch->count,
                                          .points = {job->table.values + 3 * batch->first},
                                          .pose = &job->request.recording.poses[batch->frame],
                                          .pixels = batch->pixels,
                                          .depth = batch->depth,
                                          .threads = job->request.arguments.threads};
    TRY(raylane_project_points(job->sensor, &projection, error));
    double *to = batch->rows;
    for (size_t i = 0; i < batch->count; i++) {
        const double row[] = {(double)batch->frame, (double)(batch->first + i), batch->pixels[i][0],
                              batch->pixels[i][1], batch->depth[i]};
        to = put_row(to, row, PROJECTED_COLUMNS);
    }
    return RAYLANE_OK;
}

static RaylaneStatus write_batches(const ScanJob *job, Batch *batch, RaylaneTableWriter *writer, RaylaneError *error)
{
    const RaylaneRecording *frames = &job->request.recording;
    for (batch->frame = frames->first; batch->frame < frames->end; batch->frame += frames->step)
        for (batch->first = 0; batch->first < job->table.rows; batch->first += BATCH) {
            batch->count = job->table.rows - batch->first < BATCH ? job->table.rows - batch->first : BATCH;
            TRY((job->request.pixels ? locate : project)(job, batch, error));
            TRY(raylane_table_writer_append(writer, batch->rows, batch->count, error));
        }
    return RAYLANE_OK;
}

RaylaneStatus write_pixel_table(const ScanJob *job, RaylaneError *error)
{
    const ScanRequest *request = &job->request;
    const RaylaneTableWriterOptions options = {request->pixels ? located_names : projected_names,
                                               request->pixels ? LOCATED_COLUMNS : PROJECTED_COLUMNS,
                                               request->arguments.threads};
    RaylaneTableWriter *writer;
    TRY(raylane_table_writer_open(request->outputs[0], &options, &writer, error));
    Batch *batch = malloc(sizeof *batch);
    const RaylaneStatus status = batch ? write_batches(job, batch, writer, error) : no_memory(error);
    free(batch);
    return raylane_table_writer_close(writer, status, error);
}
