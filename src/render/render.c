/* Shares a picture out among threads as tiles, and turns each tile into waves of camera paths. A pixel's value depends
 * only on the seed and on its place, never on which thread took its tile. */
#include "base/error.h"
#include "base/float_mode.h"
#include "base/pool.h"
#include "render/wave.h"
#include "scene/scene.h"
#include "sensor/camera.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_SAMPLES = 32,
    DEFAULT_BOUNCES = 6,
    TILE_SIDE = 16,
    TILE_PIXELS = TILE_SIDE * TILE_SIDE,
    /* A pass gives every pixel this many samples, so that no task keeps progress or a cancel waiting for long. */
    PASS_SAMPLES = 256
};

_Static_assert((uint64_t)TILE_PIXELS *(uint64_t)RAYLANE_MAX_SAMPLES - 1 <= UINT32_MAX, "sample indices have 32 bits");

/* The parts of a tile's seed. */
enum { SEED_PIXELS, SEED_PATHS };

typedef struct Worker {
    Wave wave;
    Color sums[TILE_PIXELS];
    uint32_t samples[WAVE_SIZE];
    RaylaneError error;
} Worker;

typedef struct Render {
    const RaylaneScene *scene;
    const RaylaneLook *look;
    const RaylaneImage *image;
    RaylaneRenderOptions options;
    Pinhole pinhole;
    uint32_t sample_stride; /* from one pixel's stretch of the sequence to the next: a power of two */
    unsigned samples_done, pass_samples;
    Worker **workers; /* each is made by the thread that first needs it */
} Render;

typedef struct Tile {
    unsigned left, top;
    uint64_t seed;
} Tile;

typedef struct Pixel {
    unsigned x, y;
} Pixel;

static unsigned tiles_along(unsigned pixels)
{
    return (pixels + TILE_SIDE - 1) / TILE_SIDE;
}

/* Bits 0, 2, 4 and 6, packed. */
static unsigned even_bits(unsigned bits)
{
    return (bits & 1) | (bits >> 1 & 2) | (bits >> 2 & 4) | (bits >> 3 & 8);
}

/* Finds a tile's pixel by its place in Z order. Returns false if it lies beyond the picture's edge. */
static bool find_pixel(const Render *render, const Tile *tile, unsigned place, Pixel *pixel)
{
    *pixel = (Pixel){tile->left + even_bits(place), tile->top + even_bits(place >> 1)};
    return pixel->x < render->image->width && pixel->y < render->image->height;
}

/* Spreads (0, 1) over (-1, 1) with a tent's density. Such a filter shows far less moire than a box. */
static inline float tent(float fraction)
{
    const float centred = 2 * fraction - 1;
    return copysignf(1 - sqrtf(1 - fabsf(centred)), centred);
}

/* Starts a path for each of this pass's samples of as many pixels as fit, from `first`. Returns the next pixel. */
static unsigned start_wave(const Render *render, const Tile *tile, unsigned first, Worker *worker)
{
    Wave *wave = &worker->wave;
    unsigned count = 0, place = first;
    for (Pixel pixel; place < TILE_PIXELS && count + render->pass_samples <= WAVE_SIZE; place++)
        if (find_pixel(render, tile, place, &pixel))
            for (unsigned i = 0; i < render->pass_samples; i++)
                worker->samples[count++] = place * render->sample_stride + render->samples_done + i;

    wave->sampler->square(split_seed(tile->seed, SEED_PIXELS), worker->samples, count, wave->x, wave->y);
    for (unsigned i = 0; i < count; i++) {
        wave->x[i] = tent(wave->x[i]);
        wave->y[i] = tent(wave->y[i]);
    }

    for (unsigned i = 0; i < count;) {
        const unsigned owner = worker->samples[i] / render->sample_stride;
        Pixel pixel;
        find_pixel(render, tile, owner, &pixel);
        for (const unsigned end = i + render->pass_samples; i < end; i++) {
            const Vec3 sight =
                pinhole_direction(&render->pinhole, pixel.x + (double)wave->x[i], pixel.y + (double)wave->y[i]);
            const Vec3 direction = vec3_scale(sight, 1 / vec3_length(sight));
            wave->paths.items[i] =
                (Path){render->pinhole.eye, direction, vec3(1, 1, 1), -1, -1, owner, worker->samples[i]};
        }
    }
    wave->paths.count = wave->paths.viewing = count;
    return place;
}

/* Blends this pass into the mean of the earlier ones. */
static void develop_tile(const Render *render, const Tile *tile, const Color *sums)
{
    const double total = render->samples_done + render->pass_samples;
    for (unsigned place = 0; place < TILE_PIXELS; place++) {
        Pixel pixel;
        if (!find_pixel(render, tile, place, &pixel))
            continue;
        float *mean = &render->image->pixels[3 * ((size_t)pixel.y * render->image->width + pixel.x)];
        for (int channel = 0; channel < 3; channel++) {
            const double earlier = render->samples_done ? (double)mean[channel] * render->samples_done : 0;
            mean[channel] = (float)lesser((earlier + sums[place].at[channel]) / total, FLT_MAX);
        }
    }
}

static Worker *create_worker(const Render *render)
{
    Worker *worker = calloc(1, sizeof *worker);
    if (worker) {
        worker->wave.scene = render->scene;
        worker->wave.look = render->look;
        worker->wave.sampler = SIMD_VARIANT(rl_sampler, render->scene->isa);
        worker->wave.sums = worker->sums;
    }
    return worker;
}

static bool render_tile(void *context, size_t index, unsigned thread)
{
    const Render *render = context;
    if (!render->workers[thread])
        render->workers[thread] = create_worker(render);
    Worker *worker = render->workers[thread];
    if (!worker)
        return false;

    const unsigned columns = tiles_along(render->image->width);
    const Tile tile = {index % columns * TILE_SIDE, index / columns * TILE_SIDE,
                       split_seed(render->options.seed, index)};
    const uint64_t path_seed = split_seed(tile.seed, SEED_PATHS);
    memset(worker->sums, 0, sizeof worker->sums);
    for (unsigned place = 0; place < TILE_PIXELS;) {
        place = start_wave(render, &tile, place, worker);
        if (rl_trace_wave(&worker->wave, render->options.bounces, path_seed, &worker->error) != RAYLANE_OK)
            return false;
    }
    develop_tile(render, &tile, worker->sums);
    return true;
}

static bool report_pass(void *context, double done)
{
    const Render *render = context;
    const RaylaneProgress *progress = &render->options.progress;
    const double samples = render->samples_done + done * render->pass_samples;
    return !progress->report || progress->report(progress->user, samples / render->options.samples);
}

static PoolResult run_passes(Render *render, Pool *pool)
{
    const PoolJob pass = {.task = render_tile,
                          .context = render,
                          .count = (size_t)tiles_along(render->image->width) * tiles_along(render->image->height),
                          .threads = render->options.threads,
                          .progress = &(RaylaneProgress){report_pass, render}};
    PoolResult result = POOL_DONE;
    while (result == POOL_DONE && render->samples_done < render->options.samples) {
        const unsigned left = render->options.samples - render->samples_done;
        render->pass_samples = left < PASS_SAMPLES ? left : PASS_SAMPLES;
        result = rl_pool_run(pool, &pass);
        render->samples_done += render->pass_samples;
    }
    return result;
}

static RaylaneStatus run(Render *render, RaylaneError *error)
{
    Pool *pool = rl_scene_pool(render->scene);
    render->workers = calloc(rl_pool_size(pool), sizeof(Worker *));
    if (!render->workers)
        return rl_no_memory(error);
    RaylaneStatus status = rl_pool_status(run_passes(render, pool), error);
    for (unsigned i = 0; i < rl_pool_size(pool); i++) {
        Worker *worker = render->workers[i];
        if (worker && worker->error.status != RAYLANE_OK)
            status = rl_fail(error, worker->error.status, "%s", worker->error.message);
        free(worker);
    }
    free(render->workers);
    return status;
}

static RaylaneStatus prepare(Render *render, const RaylaneCamera *camera, RaylaneError *error)
{
    const RaylaneImage *image = render->image;
    RaylaneRenderOptions *options = &render->options;
    RL_TRY(raylane_check_image_size(image->width, image->height, error));
    if (!image->pixels)
        return rl_bad_input(error, "the image has no pixels");
    if (options->samples > RAYLANE_MAX_SAMPLES)
        return rl_bad_input(error, "a pixel can have up to %d samples, not %u", RAYLANE_MAX_SAMPLES, options->samples);
    if (options->bounces > RAYLANE_MAX_BOUNCES)
        return rl_bad_input(error, "a path can have up to %d bounces, not %u", RAYLANE_MAX_BOUNCES, options->bounces);

    options->samples = options->samples ? options->samples : DEFAULT_SAMPLES;
    options->bounces = options->bounces ? options->bounces : DEFAULT_BOUNCES;
    render->sample_stride = 1;
    while (render->sample_stride < options->samples)
        render->sample_stride *= 2;
    return rl_pinhole_from_camera(camera, image->width, image->height, &render->pinhole, error);
}

RaylaneStatus raylane_render(const RaylaneScene *scene, const RaylaneLook *look, const RaylaneCamera *camera,
                             const RaylaneRenderOptions *options, const RaylaneImage *image, RaylaneError *error)
{
    Render render = {scene, look, image, options ? *options : (RaylaneRenderOptions){0}};
    const FloatMode callers = float_mode_enter();
    RaylaneStatus status = prepare(&render, camera, error);
    if (status == RAYLANE_OK)
        status = run(&render, error);
    float_mode_leave(callers);
    return status;
}
