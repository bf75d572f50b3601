/* One chunk of a scan: make its rays, trace them, and report the hits. */
#include "base/error.h"
#include "sensor/sheet.h"

static bool is_outside_silhouette(const Scanning *scanning, const Chunk *chunk)
{
    if (scanning->silhouette.count == 0 || chunk->rows == 1)
        return false;
    const size_t width = scanning->sensor->info.width, left = chunk->first % width, top = chunk->first / width;
    Vec3 corners[4];
    for (size_t i = 0; i < 4; i++) {
        const size_t x = left + i % 2 * (chunk->columns - 1), y = top + i / 2 * (chunk->rows - 1);
        const Pack3 corner = point_of_pixel(&scanning->sensor->lens, doubles((double)x), doubles((double)y));
        corners[i] = pack3_lane(&corner, 0);
    }
    return rl_is_outside_silhouette(&scanning->silhouette, corners);
}

static RaylaneStatus trace_sheet(const RaylaneScene *scene, const Scanning *scanning, Chunk *chunk, Sheet *sheet,
                                 RaylaneError *error)
{
    const Vec3 origin = transform_translation(&scanning->world_from_sensor);
    const RaylaneRays rays = {.count = (size_t)chunk->rows * chunk->columns,
                              .origins = {origin.at, .shared = true},
                              .directions = {sheet->world, sizeof(double), sizeof *sheet->world},
                              .tmax = {&scanning->max_range, .shared = true},
                              .masks = {scanning->options->mask ? &scanning->options->mask : NULL, .shared = true}};
    const RaylaneHits hits = {.t = sheet->t,
                              .normal = scanning->scan->normal ? sheet->normals : NULL,
                              .object = scanning->scan->object ? sheet->objects : NULL,
                              .primitive = scanning->scan->primitive ? sheet->primitives : NULL};
    Chunk own = *chunk;
    own.rays = &rays;
    own.hits = &hits;
    own.rounds_results = scanning->scan->precision == RAYLANE_FLOAT32 && !scanning->scan->position;
    own.first = 0;
    own.pitch = chunk->columns;
    const RaylaneStatus status = scene->kernels->trace_chunk(&own, error);
    chunk->stalled_rays = own.stalled_rays;
    memset(sheet->t + rays.count, 0, SPARE_ITEMS * sizeof *sheet->t);
    memset(sheet->normals + rays.count, 0, SPARE_ITEMS * sizeof *sheet->normals);
    return status;
}

RaylaneStatus SIMD_NAME(rl_scan_chunk)(const RaylaneScene *scene, Chunk *chunk, void *context, RaylaneError *error)
{
    Scanning *scanning = context;
    if (is_outside_silhouette(scanning, chunk)) {
        rl_report_misses(scanning->scan, chunk);
        return RAYLANE_OK;
    }
    Sheet sheet;
    rl_aim_sheet(scanning, chunk, &sheet);
    RL_TRY(trace_sheet(scene, scanning, chunk, &sheet, error));
    scanning->returns += rl_report_sheet(scanning, chunk, &sheet);
    return RAYLANE_OK;
}
