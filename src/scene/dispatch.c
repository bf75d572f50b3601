#include "scene/dispatch.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    MIN_CHUNKS_TO_SHARE = 3,  /* waking threads costs about as much as tracing one */
    MAX_CHUNKS_PER_TASK = 8,  /* a thread that takes neighbouring chunks can fetch ahead */
    STACK_SCRATCH = 24 << 10, /* bytes; enough for a few rays */
};

RaylaneStatus rl_check_committed(const RaylaneScene *scene, RaylaneError *error)
{
    if (!scene->is_committed)
        return rl_bad_input(error, "the scene has changes that are not committed; call raylane_scene_commit first");
    return RAYLANE_OK;
}

RaylaneStatus rl_check_rays(const RaylaneScene *scene, const RaylaneRays *rays, RaylaneError *error)
{
    if (!scene || !rays)
        return rl_bad_input(error, "a query needs a scene and rays");
    RL_TRY(rl_check_committed(scene, error));
    if (rays->count && (!rays->origins.data || !rays->directions.data))
        return rl_bad_input(error, "rays need origins and directions");
    if ((unsigned)rays->precision > RAYLANE_FLOAT32)
        return rl_bad_input(error, "the precision of rays must be RAYLANE_FLOAT32 or RAYLANE_FLOAT64");
    return RAYLANE_OK;
}

/* The whole rows of an image are cut into rectangles, and the other rays into stretches. */
typedef struct Cutting {
    size_t width, rows;
    size_t across, rectangles;
    size_t chunks;
} Cutting;

static Cutting plan_cuts(const Chunk *pattern)
{
    const RaylaneRays *rays = pattern->rays;
    Cutting cutting = {0};
    if (rays->count >= CHUNK_RAYS)
        cutting.width = rays->image_width ? rays->image_width : rl_guess_image_width(rays);
    /* The rows of a narrower image make compact groups as they come. */
    if (cutting.width > 2 * CHUNK_ROWS && rays->count / cutting.width >= CHUNK_ROWS / 4) {
        cutting.rows = rays->count / cutting.width;
        cutting.across = parts_of(cutting.width, CHUNK_COLUMNS);
        cutting.rectangles = cutting.across * parts_of(cutting.rows, CHUNK_ROWS);
    }
    cutting.chunks = cutting.rectangles + parts_of(rays->count - cutting.rows * cutting.width, CHUNK_RAYS);
    return cutting;
}

static void cut_chunk(const Cutting *cutting, size_t index, Chunk *chunk)
{
    if (index >= cutting->rectangles) {
        chunk->first = cutting->rows * cutting->width + (index - cutting->rectangles) * CHUNK_RAYS;
        chunk->columns = (uint32_t)smaller_size(CHUNK_RAYS, chunk->rays->count - chunk->first);
        chunk->rows = 1;
        return;
    }
    const size_t row = index / cutting->across * CHUNK_ROWS, column = index % cutting->across * CHUNK_COLUMNS;
    chunk->first = row * cutting->width + column;
    chunk->pitch = cutting->width;
    chunk->columns = (uint32_t)smaller_size(CHUNK_COLUMNS, cutting->width - column);
    chunk->rows = (uint32_t)smaller_size(CHUNK_ROWS, cutting->rows - row);
}

typedef struct Dispatch {
    const RaylaneScene *scene;
    const Chunk *pattern;
    ChunkTask *task;
    void *context;
    Cutting cutting;
    size_t chunks_per_task;
    void **scratch; /* for each worker, allocated when it first needs it */
    atomic_size_t invalid_rays, stalled_rays;
    atomic_flag has_failed;
    RaylaneError failure; /* the first */
} Dispatch;

/* A render makes thousands of calls, and malloc may take memory of this size from the system for each. */
static void *take_scratch(const RaylaneScene *scene)
{
    for (unsigned i = 0; i < rl_pool_size(scene->pool); i++) {
        void *spare = scene->spare_scratch[i] ? atomic_exchange(&scene->spare_scratch[i], NULL) : NULL;
        if (spare)
            return spare;
    }
    return rl_allocate(1, scene->kernels->scratch_size(&scene->world, CHUNK_RAYS));
}

static void return_scratch(const RaylaneScene *scene, void *scratch)
{
    for (unsigned i = 0; scratch && i < rl_pool_size(scene->pool); i++)
        if (!scene->spare_scratch[i])
            scratch = atomic_exchange(&scene->spare_scratch[i], scratch);
    free(scratch);
}

static bool run_chunks(void *context, size_t task, unsigned worker)
{
    Dispatch *dispatch = context;
    if (!dispatch->scratch[worker])
        dispatch->scratch[worker] = take_scratch(dispatch->scene);
    RaylaneError error;
    RaylaneStatus status = dispatch->scratch[worker] ? RAYLANE_OK : rl_no_memory(&error);
    const size_t end = smaller_size((task + 1) * dispatch->chunks_per_task, dispatch->cutting.chunks);
    for (size_t index = task * dispatch->chunks_per_task; index < end && status == RAYLANE_OK; index++) {
        Chunk chunk = *dispatch->pattern;
        cut_chunk(&dispatch->cutting, index, &chunk);
        chunk.scratch = dispatch->scratch[worker];
        status = dispatch->task(dispatch->scene, &chunk, dispatch->context, &error);
        if (chunk.invalid_rays)
            dispatch->invalid_rays += chunk.invalid_rays;
        if (chunk.stalled_rays)
            dispatch->stalled_rays += chunk.stalled_rays;
    }
    if (status != RAYLANE_OK && !atomic_flag_test_and_set(&dispatch->has_failed))
        dispatch->failure = error;
    return status == RAYLANE_OK;
}

static RaylaneStatus run_on_pool(Dispatch *dispatch, Chunk *pattern, RaylaneError *error)
{
    const RaylaneRays *rays = pattern->rays;
    dispatch->cutting = plan_cuts(pattern);
    const size_t chunks = dispatch->cutting.chunks, workers = smaller_size(chunks, rl_pool_size(dispatch->scene->pool));
    dispatch->chunks_per_task = smaller_size(parts_of(chunks, 16 * workers), MAX_CHUNKS_PER_TASK);
    dispatch->scratch = calloc(workers, sizeof *dispatch->scratch);
    if (!dispatch->scratch)
        return rl_no_memory(error);
    const PoolJob job = {run_chunks, dispatch, parts_of(chunks, dispatch->chunks_per_task),
                         chunks < MIN_CHUNKS_TO_SHARE ? 1 : rays->threads, &rays->progress};
    const PoolResult result = rl_pool_run(dispatch->scene->pool, &job);
    for (size_t worker = 0; worker < workers; worker++)
        return_scratch(dispatch->scene, dispatch->scratch[worker]);
    free(dispatch->scratch);
    pattern->invalid_rays = dispatch->invalid_rays;
    pattern->stalled_rays = dispatch->stalled_rays;
    if (result != POOL_TASK_FAILED)
        return rl_pool_status(result, error);
    if (error)
        *error = dispatch->failure;
    return dispatch->failure.status;
}

RaylaneStatus rl_dispatch(const RaylaneScene *scene, Chunk *pattern, ChunkTask *task, void *context,
                          RaylaneError *error)
{
    const size_t count = pattern->rays->count;
    pattern->world = &scene->world;
    pattern->invalid_rays = pattern->stalled_rays = 0;
    if (count == 0)
        return RAYLANE_OK;
    const size_t scratch_size = scene->kernels->scratch_size(&scene->world, (uint32_t)smaller_size(count, CHUNK_RAYS));
    if (scratch_size > STACK_SCRATCH)
        return run_on_pool(&(Dispatch){scene, pattern, task, context, .has_failed = ATOMIC_FLAG_INIT}, pattern, error);
    _Alignas(CACHE_LINE) char scratch[STACK_SCRATCH];
    pattern->columns = (uint32_t)count;
    pattern->rows = 1;
    pattern->scratch = scratch;
    const FloatMode callers = float_mode_enter();
    const RaylaneStatus status = task(scene, pattern, context, error);
    float_mode_leave(callers);
    pattern->scratch = NULL;
    return status;
}
