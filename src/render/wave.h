/* A wave: a few thousand paths that are traced together, one step at a time. A step is one batch of closest-hit rays,
 * a pass of vector shading, and a batch of shadow rays for each source of light. Queues keep their order, so the sums
 * do not depend on the width of a vector. */
#pragma once

#include "render/setting.h"
#include "simd/isa.h"

enum {
    /* Large enough for the batch API to reach its speed, and small enough to stay in the second-level cache. */
    WAVE_SIZE = 2048,
    /* Whole vectors may be written past the end, and the gap keeps the arrays out of each other's sets in the cache. */
    WAVE_ROOM = WAVE_SIZE + 16,
    /* So that no task keeps progress or a cancel waiting for long. */
    MOST_IN_A_PASS = 32
};

/* What a ray carries, in words of four bytes; queue.h names them. A shadow ray has only the first few. */
enum { SHADOW_WORDS = 4, CARGO_WORDS = 9 };

typedef struct Queue {
    double origin[3][WAVE_ROOM], direction[3][WAVE_ROOM];
    double tmax[WAVE_ROOM];                          /* of a shadow ray */
    int32_t object[WAVE_ROOM], primitive[WAVE_ROOM]; /* the surface that the ray leaves, or -1 */
    int32_t cargo[CARGO_WORDS][WAVE_ROOM];
    size_t count;
    bool leaves_surfaces; /* all but the camera's rays may */
} Queue;

typedef struct WaveHits {
    double t[WAVE_ROOM], normal[WAVE_ROOM][3], u[WAVE_ROOM], v[WAVE_ROOM];
    int32_t object[WAVE_ROOM], primitive[WAVE_ROOM];
    uint32_t steps[WAVE_ROOM];
    bool front[WAVE_ROOM], blocked[WAVE_ROOM];
} WaveHits;

/* What a path first stopped at. */
typedef struct FirstHit {
    Quad normal, albedo;
    enum { SEES_NOTHING, SEES_SUBJECT, SEES_GROUND } kind;
    float unshaded; /* the light that the ground would get alone */
    float range, depth;
    int32_t object, primitive;
} FirstHit;

/* A slot is a path's place in the wave as it started. */
typedef struct Wave {
    const Setting *setting;
    uint64_t seed;
    /* The paths go through their pixels' centres, and end at the first surface that is more there than not. */
    bool is_survey;
    size_t count;
    /* By slot. */
    float x[WAVE_ROOM], y[WAVE_ROOM]; /* in pixels from `left` and `top` */
    uint32_t indices[WAVE_ROOM];      /* in the sequences */
    int left, top;

    float radiance[3][WAVE_ROOM];
    FirstHit first_hits[WAVE_SIZE];

    size_t stalled_rays; /* in all the waves so far */

    Queue paths;
    WaveHits hits;
    Queue *shadows; /* one for each source, and one for the sky at a path's end */
} Wave;

/* Follows a path for each of the wave's indices, and sets its radiance and, if they are wanted, its first hits. */
typedef RaylaneStatus TraceWave(Wave *wave, RaylaneError *error);
TraceWave SIMD_VARIANTS(rl_trace_wave);
