/* Exposes a film in passes, and shares each pass out among threads as tiles. */
#include "base/float_mode.h"
#include "base/memory.h"
#include "base/pool.h"
#include "render/tile.h"

#include <stdlib.h>

/* The samples of each pixel that a film is to get. */
typedef struct Share {
    unsigned first, count;
} Share;

typedef struct Worker {
    Easel *easel; /* made by the thread that first needs it */
    RaylaneError error;
} Worker;

typedef struct Exposure {
    const Setting *setting;
    const RaylaneFilm *film;
    Share share;
    Pass pass;
    size_t first_tile; /* of the pass; those before it were done by an earlier call */
    Worker *workers;
    bool is_cancelled;
} Exposure;

/* Passes end at the same counts wherever a call starts, so that sums are rounded alike. */
static unsigned end_of_pass(unsigned done)
{
    return done < 1 ? 1 : done < 4 ? 4 : done < 16 ? 16 : (unsigned)round_up(done + 1, MOST_IN_A_PASS);
}

static bool expose_tile(void *context, size_t tile, unsigned thread)
{
    const Exposure *exposure = context;
    Worker *worker = &exposure->workers[thread];
    if (!worker->easel)
        worker->easel = rl_easel_create(exposure->setting);
    return worker->easel && rl_expose_tile(worker->easel, exposure->film, exposure->first_tile + tile, &exposure->pass,
                                           &worker->error) == RAYLANE_OK;
}

static size_t tile_count(const RaylaneFilm *film)
{
    return (size_t)tiles_along(film->width) * tiles_along(film->height);
}

static bool report_pass(void *context, double done)
{
    Exposure *exposure = context;
    const RaylaneProgress *progress = &exposure->setting->options.progress;
    const double rest = 1 - (double)exposure->first_tile / (double)tile_count(exposure->film);
    const double samples = exposure->pass.done + (1 - (1 - done) * rest) * exposure->pass.count;
    exposure->is_cancelled = progress->report && !progress->report(progress->user, samples / exposure->share.count);
    return !exposure->is_cancelled;
}

/* Goes on from the first tile that has a pixel with the fewest samples. */
static void find_place(Exposure *exposure)
{
    const RaylaneFilm *film = exposure->film;
    exposure->pass.done = exposure->share.count;
    for (unsigned y = 0; y < film->height; y++)
        for (unsigned x = 0; x < film->width; x++) {
            const uint32_t samples = film->samples[(size_t)y * film->width + x];
            const size_t tile = (size_t)(y / TILE_SIDE) * tiles_along(film->width) + x / TILE_SIDE;
            if (samples < exposure->pass.done || (samples == exposure->pass.done && tile < exposure->first_tile)) {
                exposure->pass.done = samples;
                exposure->first_tile = tile;
            }
        }
}

static void plan_pass(const RaylaneRenderOptions *options, Share share, Pass *pass)
{

    pass->count = (unsigned)smaller_size(end_of_pass(pass->done), share.count) - pass->done;
    pass->first = share.first + pass->done;
    for (unsigned i = 0; i < pass->count; i++)
        pass->offsets[i] = rl_find_offset(options, pass->first + i);
}

static PoolResult run_passes(Exposure *exposure, Pool *pool)
{
    PoolResult result = POOL_DONE;
    Pass *pass = &exposure->pass;
    for (find_place(exposure); result == POOL_DONE && pass->done < exposure->share.count; pass->done += pass->count) {
        /* The pool ignores the answer to its last report. */
        if (exposure->is_cancelled)
            return POOL_CANCELLED;
        plan_pass(&exposure->setting->options, exposure->share, pass);
        result = rl_pool_run(pool,
                             &(PoolJob){expose_tile, exposure, tile_count(exposure->film) - exposure->first_tile,
                                        exposure->setting->options.threads, &(RaylaneProgress){report_pass, exposure}});
        exposure->first_tile = 0;
    }
    return result;
}

static Share share_of_part(const RaylaneRenderOptions *options)
{
    const uint64_t samples = options->samples, first = samples * options->part / options->parts;
    return (Share){(unsigned)first, (unsigned)(samples * (options->part + 1) / options->parts - first)};
}

static RaylaneStatus expose(const Setting *setting, const RaylaneFilm *film, RaylaneError *error)
{
    Pool *pool = rl_scene_pool(setting->scene);
    Exposure exposure = {setting, film, share_of_part(&setting->options),
                         .workers = calloc(rl_pool_size(pool), sizeof(Worker))};
    if (!exposure.workers)
        return rl_no_memory(error);
    RaylaneStatus status = rl_pool_status(run_passes(&exposure, pool), error);
    size_t stalled_rays = 0;
    for (const Worker *worker = exposure.workers; worker < exposure.workers + rl_pool_size(pool); worker++) {
        if (worker->error.status != RAYLANE_OK)
            status = rl_fail(error, worker->error.status, "%s", worker->error.message);
        stalled_rays += rl_easel_destroy(worker->easel);
    }
    if (stalled_rays)
        rl_warn(&setting->scene->warnings,
                "marches through a field that ran out of steps, and count as hits there: %zu", stalled_rays);
    free(exposure.workers);
    return status;
}

RaylaneStatus raylane_expose(const RaylaneScene *scene, const RaylaneLook *look, const RaylaneCamera *camera,
                             const RaylaneRenderOptions *options, RaylaneFilm *film, RaylaneError *error)
{
    if (!film->samples || !film->color)
        return rl_bad_input(error, "the film has no pixels; call raylane_film_create first");
    Setting setting;
    const FloatMode callers = float_mode_enter();
    RaylaneStatus status = rl_prepare_setting(scene, look, camera, options, film, &setting, error);
    if (status == RAYLANE_OK)
        status = expose(&setting, film, error);
    float_mode_leave(callers);
    rl_free_setting(&setting);
    return status;
}

RaylaneStatus raylane_render(const RaylaneScene *scene, const RaylaneLook *look, const RaylaneCamera *camera,
                             const RaylaneRenderOptions *options, const RaylaneImage *image, RaylaneError *error)
{
    RL_TRY(raylane_check_image_size(image->width, image->height, error));
    if (!image->pixels)
        return rl_bad_input(error, "the image has no pixels");
    const size_t count = (size_t)image->width * image->height;
    RaylaneFilm film = {image->width, image->height, .samples = calloc(count, sizeof(uint32_t)), image->pixels};
    if (!film.samples)
        return rl_no_memory(error);
    memset(image->pixels, 0, count * sizeof(float[3]));
    const RaylaneStatus status = raylane_expose(scene, look, camera, options, &film, error);
    free(film.samples);
    return status;
}
