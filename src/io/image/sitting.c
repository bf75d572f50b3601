/* Checkpoints and time limits. The renderer is cancelled whenever there is something to do, and then called again. */
#include <raylane/partial.h>

#include "base/error.h"

#include <math.h>
#include <time.h>

static const double default_interval = 60;

/* How long to go on past the limit before looking again for pixels that have no sample. */
static const double overtime_step = 0.05;

typedef struct Watch {
    RaylaneProgress callers;
    double started, time_limit;
    double pause_at;
    double paused_done; /* the share that was done at the last pause */
    bool is_cancelled;
} Watch;

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool caller_goes_on(Watch *watch, double done)
{
    watch->is_cancelled |= watch->callers.report && !watch->callers.report(watch->callers.user, done);
    return !watch->is_cancelled;
}

/* Each pause must come further on than the last, or a short interval could stall the render. */
static bool report(void *user, double done)
{
    Watch *watch = user;
    const double now = seconds_now();
    const bool pauses = now >= watch->pause_at && done > watch->paused_done;
    if (pauses)
        watch->paused_done = done;
    return caller_goes_on(watch, fmax(done, fmin((now - watch->started) / watch->time_limit, 1))) && !pauses;
}

static double checkpoint_time(const RaylaneSitting *sitting)
{
    const double interval = sitting->interval > 0 ? sitting->interval : default_interval;
    return sitting->checkpoint ? sitting->interval_start + interval : INFINITY;
}

static void save_checkpoint(RaylaneSitting *sitting, const RaylanePartial *partial, unsigned threads)
{
    RaylaneError error;
    sitting->has_saved = raylane_partial_save(sitting->checkpoint, partial, threads, &error) == RAYLANE_OK;
    if (!sitting->has_saved)
        rl_warn(&sitting->warnings, "no checkpoint was saved: %s", error.message);
    sitting->interval_start = seconds_now();
}

RaylaneStatus raylane_partial_expose(const RaylaneScene *scene, const RaylaneLook *look, const RaylaneCamera *camera,
                                     const RaylaneRenderOptions *options, RaylaneSitting *sitting,
                                     RaylanePartial *partial, RaylaneError *error)
{
    RaylaneRenderOptions watched = options ? *options : (RaylaneRenderOptions){0};
    Watch watch = {watched.progress, seconds_now(), sitting->time_limit > 0 ? sitting->time_limit : INFINITY};
    watched.progress = (RaylaneProgress){report, &watch};
    if (sitting->interval_start == 0)
        sitting->interval_start = watch.started;

    double stop_at = watch.started + watch.time_limit;
    caller_goes_on(&watch, 0);
    while (!watch.is_cancelled) {
        if (seconds_now() >= checkpoint_time(sitting))
            save_checkpoint(sitting, partial, watched.threads);
        watch.pause_at = fmin(stop_at, checkpoint_time(sitting));
        RaylaneError failure;
        const RaylaneStatus status = raylane_expose(scene, look, camera, &watched, &partial->film, &failure);
        if (status != RAYLANE_CANCELLED)
            return status == RAYLANE_OK ? status : rl_fail(error, status, "%s", failure.message);
        if (!watch.is_cancelled && seconds_now() >= stop_at) {
            if (raylane_film_sample_range(&partial->film).fewest > 0)
                return RAYLANE_OK;
            stop_at = seconds_now() + overtime_step;
        }
    }
    if (sitting->checkpoint)
        save_checkpoint(sitting, partial, watched.threads);
    return rl_cancelled(error);
}
