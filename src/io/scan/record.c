/* A trajectory, from poses to files. Each thread takes whole frames, so encoding is shared out as the tracing is. */
#include "base/memory.h"
#include "base/pool.h"
#include "base/transform.h"
#include "io/scan/frame.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct Recorder {
    const RaylaneScene *scene;
    const RaylaneSensor *sensor;
    const RaylaneRecording *recording;
    size_t step;
    unsigned fields;
    unsigned threads;               /* that each frame may use */
    RaylaneProgress within_a_frame; /* when there is only one */
    RaylaneScan *scans;             /* for each worker, allocated when it first needs one */
    atomic_size_t frames, empty_frames, returns, stalled_rays, zeroed;
    atomic_flag has_failed;
    RaylaneError failure; /* the first */
} Recorder;

RaylanePrecision raylane_precision_for_poses(const RaylaneTransform *poses, size_t count, bool in_world)
{
    const double reach_of_floats = 1000;
    for (size_t i = 0; in_world && i < count; i++)
        if (vec3_reach(transform_translation(&poses[i])) > reach_of_floats)
            return RAYLANE_FLOAT64;
    return RAYLANE_FLOAT32;
}

static bool provide(void **array, bool is_wanted, size_t count, size_t size)
{
    if (is_wanted && !*array)
        *array = rl_allocate(count, size);
    return !is_wanted || *array;
}

static bool provide_arrays(const Recorder *recorder, RaylaneScan *scan)
{
    const size_t pixels = pixel_count(recorder->sensor);
    const size_t real = precision_size(scan->precision = recorder->recording->precision);
    const unsigned fields = recorder->fields;
    void *object = scan->object, *primitive = scan->primitive;
    const bool has_memory = provide(&scan->depth, fields & FIELD_DEPTH, pixels, real) &&
                            provide(&scan->range, fields & FIELD_RANGE, pixels, real) &&
                            provide(&scan->position, fields & FIELD_POSITION, pixels, 3 * real) &&
                            provide(&scan->normal, fields & FIELD_NORMAL, pixels, 3 * real) &&
                            provide(&object, fields & FIELD_OBJECT, pixels, sizeof(int32_t)) &&
                            provide(&primitive, fields & FIELD_PRIMITIVE, pixels, sizeof(int32_t));
    scan->object = object;
    scan->primitive = primitive;
    return has_memory;
}

static void free_arrays(const RaylaneScan *scan)
{
    void *const arrays[] = {scan->depth, scan->range, scan->position, scan->normal, scan->object, scan->primitive};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
}

static RaylaneStatus save_output(Recorder *recorder, RaylaneScanOutput output, size_t frame, const RaylaneScan *scan,
                                 RaylaneError *error)
{
    char *numbered = NULL;
    if (recorder->recording->is_numbered && !(output.path = numbered = raylane_frame_path(output.path, frame)))
        return rl_no_memory(error);
    size_t zeroed = 0;
    const RaylaneStatus status =
        raylane_scan_save(&output, recorder->sensor, scan, &recorder->recording->save, &zeroed, error);
    recorder->zeroed += zeroed;
    free(numbered);
    return status;
}

static RaylaneStatus record_frame(Recorder *recorder, size_t frame, RaylaneScan *scan, RaylaneError *error)
{
    const RaylaneRecording *recording = recorder->recording;
    if (!provide_arrays(recorder, scan))
        return rl_no_memory(error);
    const RaylaneScanOptions options = {&recording->poses[frame], frame,
                                        recording->in_world,      recording->mask,
                                        recorder->threads,        recorder->within_a_frame};
    RL_TRY(raylane_scan(recorder->scene, recorder->sensor, &options, scan, error));
    for (size_t i = 0; i < recording->output_count; i++)
        RL_TRY(save_output(recorder, recording->outputs[i], frame, scan, error));
    recorder->frames++;
    recorder->empty_frames += scan->returns == 0;
    recorder->returns += scan->returns;
    recorder->stalled_rays += scan->stalled_rays;
    return RAYLANE_OK;
}

static bool take_frame(void *context, size_t item, unsigned worker)
{
    Recorder *recorder = context;
    RaylaneError error;
    const RaylaneStatus status =
        record_frame(recorder, recorder->recording->first + item * recorder->step, &recorder->scans[worker], &error);
    if (status != RAYLANE_OK && !atomic_flag_test_and_set(&recorder->has_failed))
        recorder->failure = error;
    return status == RAYLANE_OK;
}

/* Frames go one after another, each on all of the threads, if they are fewer than those or too large to hold at once.
 */
static RaylaneStatus share_frames(Recorder *recorder, Pool *pool, size_t frames, RaylaneError *error)
{
    const RaylaneRecording *recording = recorder->recording;
    const unsigned threads = rl_pool_size(pool);
    const bool is_shared =
        threads > 1 && frames >= threads && threads * pixel_count(recorder->sensor) <= RAYLANE_MAX_SCAN_RAYS;
    const unsigned workers = is_shared ? threads : 1;
    recorder->threads = is_shared ? 1 : recording->threads;
    recorder->within_a_frame = frames == 1 ? recording->progress : (RaylaneProgress){0};
    recorder->scans = calloc(workers, sizeof *recorder->scans);
    if (!recorder->scans)
        return rl_no_memory(error);
    const PoolJob job = {take_frame, recorder, frames, workers, frames == 1 ? NULL : &recording->progress};
    const PoolResult result = rl_pool_run(pool, &job);
    for (unsigned worker = 0; worker < workers; worker++)
        free_arrays(&recorder->scans[worker]);
    free(recorder->scans);
    if (result != POOL_TASK_FAILED)
        return rl_pool_status(result, error);
    if (error)
        *error = recorder->failure;
    return recorder->failure.status;
}

static RaylaneStatus record(Recorder *recorder, RaylaneError *error)
{
    const RaylaneRecording *recording = recorder->recording;
    for (size_t i = 0; i < recording->output_count; i++) {
        ScanFormat unused;
        RL_TRY(rl_scan_format(&recording->outputs[i], &unused, error));
        recorder->fields |= rl_fields_for(recording->outputs[i].content, recorder->sensor, &recording->save);
    }
    if (recording->first >= recording->end)
        return RAYLANE_OK;
    const size_t frames = (recording->end - recording->first - 1) / recorder->step + 1;
    if (frames > 1 && !recording->is_numbered)
        return rl_bad_input(error, "several frames need numbered paths");
    Pool *pool = rl_pool_create(recording->threads);
    const RaylaneStatus status = pool ? share_frames(recorder, pool, frames, error) : rl_no_memory(error);
    rl_pool_destroy(pool);
    return status;
}

RaylaneStatus raylane_record(const RaylaneScene *scene, const RaylaneSensor *sensor, RaylaneRecording *recording,
                             RaylaneError *error)
{
    if (!sensor || !recording || !recording->poses || (recording->output_count && !recording->outputs))
        return rl_bad_input(error, "a recording needs a sensor, poses and outputs");
    Recorder recorder = {scene, sensor, recording, recording->step ? recording->step : 1,
                         .has_failed = ATOMIC_FLAG_INIT};
    const RaylaneStatus status = record(&recorder, error);
    recording->frames = recorder.frames;
    recording->empty_frames = recorder.empty_frames;
    recording->returns = recorder.returns;
    recording->stalled_rays = recorder.stalled_rays;
    recording->zeroed = recorder.zeroed;
    return status;
}
