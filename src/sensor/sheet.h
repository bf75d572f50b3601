/* The rays and hits of one chunk of a scan. They never leave the cache. Arrays are filled in order, so a last pack may
 * spill over into what comes next. */
#pragma once

#include "base/memory.h"
#include "sensor/packs.h"

/* The extra cache line also keeps the arrays out of each other's sets in the cache. */
enum { ROOM = CHUNK_RAYS + SPARE_ITEMS };

/* The chunk's rows, one straight after another. */
typedef struct Sheet {
    _Alignas(CACHE_LINE) double own[3][ROOM]; /* directions in the sensor's axes */
    double world[3][ROOM];
    double t[ROOM];
    double normals[ROOM][3];
    int32_t objects[ROOM], primitives[ROOM];
} Sheet;

SIMD_INLINE Pack3 load_pack3(const double arrays[3][ROOM], size_t place)
{
    return pack3(doubles_from(arrays[0] + place), doubles_from(arrays[1] + place), doubles_from(arrays[2] + place));
}

#define rl_aim_sheet SIMD_NAME(rl_aim_sheet)
#define rl_report_sheet SIMD_NAME(rl_report_sheet)
#define rl_report_misses SIMD_NAME(rl_report_misses)

/* Sets the directions of the chunk's pixels. */
void rl_aim_sheet(const Scanning *scanning, const Chunk *chunk, Sheet *sheet);

/* These two write the chunk's part of the caller's arrays. The first counts the returns. */
size_t rl_report_sheet(const Scanning *scanning, const Chunk *chunk, const Sheet *sheet);
void rl_report_misses(const RaylaneScan *scan, const Chunk *chunk);
