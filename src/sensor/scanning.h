/* Between the public calls and the kernels that serve them. */
#pragma once

#include "base/strided.h"
#include "scene/dispatch.h"
#include "sensor/sensor.h"
#include "sensor/silhouette.h"
#include "simd/isa.h"

#include <stdatomic.h>

/* One frame, as its chunks share it. */
typedef struct Scanning {
    const RaylaneSensor *sensor;
    const RaylanePixels *pixels; /* in place of the sensor's own rays; may be null */
    const RaylaneScanOptions *options;
    const RaylaneScan *scan;
    RaylaneTransform world_from_sensor;
    Silhouette silhouette; /* empty unless the rays of a chunk lie between those of its corners */
    double min_range, max_range;
    const RaylaneNoise *noise; /* null if there is none */
    uint64_t seed;             /* of this frame's noise */
    atomic_size_t returns;
} Scanning;

/* The context is a Scanning. The chunk says only which pixels; its rays are made here. */
ChunkTask SIMD_VARIANTS(rl_scan_chunk);

/* Fills in the sensor's directions, and counts its blind pixels. */
typedef void PixelUndistorter(RaylaneSensor *sensor);
PixelUndistorter SIMD_VARIANTS(rl_undistort_pixels);

typedef void PointProjector(const Lens *lens, const RaylaneTransform *world_from_sensor,
                            const RaylaneProjection *projection, size_t first, size_t end);
PointProjector SIMD_VARIANTS(rl_project_points);

static inline void store_number(void *array, size_t index, double value, RaylanePrecision precision)
{
    if (precision == RAYLANE_FLOAT32)
        memcpy((char *)array + index * sizeof(float), &(float){(float)value}, sizeof(float));
    else
        memcpy((char *)array + index * sizeof value, &value, sizeof value);
}
