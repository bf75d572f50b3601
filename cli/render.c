/* raylane render: a scene in, a picture, a turntable or a part out. */
#include "interrupt.h"
#include "progress.h"
#include "render_request.h"

#include <raylane/partial.h>

#include <errno.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 720 };

/* A name that is cut to this size is still too long to open. */
enum { PATH_SIZE = PATH_MAX + 32 };

typedef struct Job {
    Request request;
    double started;
    char checkpoint[PATH_SIZE];
    RaylaneDocument *document;
    RaylaneDigest digest;
    RaylaneSitting sitting;
    RaylanePartial partial; /* the frame in hand; between frames its film has no arrays */
    ProgressBar bar;
} Job;

static void name_frame(const Request *request, unsigned frame, char path[PATH_SIZE])
{
    const char *output = request->picture.path, *extension = strrchr(output, '.');
    if (request->stage.turntable)
        snprintf(path, PATH_SIZE, "%.*s.%04u%s", (int)(extension - output), output, frame, extension);
    else
        snprintf(path, PATH_SIZE, "%s", output);
}

/* Once before loading, to fail early, and once when the document's files are known. */
static void require_outputs(const Job *job)
{
    const Request *request = &job->request;
    for (unsigned frame = 0; frame < request->frames; frame++) {
        char path[PATH_SIZE];
        name_frame(request, frame, path);
        require_picture_files(&render_command, path, request->picture.save.layers, &request->arguments, job->document);
    }
    if (job->document)
        protect_document(&render_command, job->checkpoint, job->document);
}

/* A checkpoint may hold hours of work, so one that is not to be continued is kept under another name. */
static RaylaneStatus set_checkpoint_aside(const Job *job, RaylaneError *error)
{
    if (job->request.resume || access(job->checkpoint, F_OK) != 0)
        return RAYLANE_OK;
    char aside[PATH_SIZE];
    snprintf(aside, sizeof aside, "%s.checkpoint.old.exr", job->request.picture.path);
    if (rename(job->checkpoint, aside) != 0) {
        snprintf(error->message, sizeof error->message, "%.800s: cannot rename: %s", job->checkpoint, strerror(errno));
        return RAYLANE_IO_FAILED;
    }
    print_warning("starting afresh, since --resume was not given; the unfinished render is now %s", aside);
    return RAYLANE_OK;
}

static void remove_checkpoint(const Job *job)
{
    if (access(job->checkpoint, F_OK) == 0 && unlink(job->checkpoint) != 0)
        print_warning("%s: cannot remove: %s", job->checkpoint, strerror(errno));
}

static void choose_size(Request *request, const RaylaneDocument *document)
{
    if (request->width == 0 && request->stage.view == RAYLANE_VIEW_DEFAULT)
        raylane_document_picture_size(document, request->stage.camera, &request->width, &request->height);
    if (request->width == 0) {
        request->width = DEFAULT_WIDTH;
        request->height = DEFAULT_HEIGHT;
    }
    request->stage.aspect = (double)request->width / request->height;
}

static bool report_progress(void *user, double done)
{
    Job *job = user;
    if (done > 0)
        draw_progress(&job->bar, (job->partial.frame + done) / job->request.frames);
    return !is_interrupted();
}

static void report_warning(void *user, const char *message)
{
    erase_progress(&((Job *)user)->bar);
    print_warning("%s", message);
}

/* A model that came through a pipe has no digest. It can be rendered, but not stored or continued. */
static RaylaneStatus start_sitting(Job *job, RaylaneError *error)
{
    const Request *request = &job->request;
    const RaylaneStatus status = raylane_document_digest(job->document, &job->digest, error);
    job->sitting = (RaylaneSitting){.checkpoint = status == RAYLANE_OK ? job->checkpoint : NULL,
                                    .interval = request->checkpoint_interval ? request->checkpoint_interval : INFINITY,
                                    .warnings = {report_warning, job}};
    return request->resume || request->render.parts ? status : RAYLANE_OK;
}

static RaylaneStatus prepare(Job *job, RaylaneError *error)
{
    Request *request = &job->request;
    TRY(start_denoiser(&request->picture, error));
    if (request->resume && access(job->checkpoint, F_OK) == 0)
        TRY(raylane_partial_load(job->checkpoint, &job->partial, error));
    TRY(load_document(&request->arguments, FOR_PICTURES, &job->document, error));
    choose_size(request, job->document);
    RaylaneCamera camera;
    TRY(raylane_document_stage(job->document, &request->stage, &camera, error));
    require_outputs(job);
    TRY(start_sitting(job, error));
    return raylane_scene_commit(raylane_document_scene(job->document), NULL, error);
}

/* Keeps the checkpoint's film if there is one, and otherwise makes a blank one. */
static RaylaneStatus start_film(Job *job, unsigned frame, RaylaneError *error)
{
    const Request *request = &job->request;
    const unsigned layers = request->picture.save.layers;
    const unsigned guides = request->picture.denoise || request->render.parts ? RAYLANE_DENOISE_GUIDES : 0;
    RaylanePartial wanted = {
        {request->width, request->height, request->stage.background, layers | guides}, layers, frame};
    raylane_partial_identify(&wanted, job->digest, &request->stage, &request->render);
    if (!job->partial.film.samples) {
        job->partial = wanted;
        return raylane_film_create(&job->partial.film, error);
    }
    RaylaneError difference;
    if (raylane_check_resumable(&job->partial, &wanted, &difference) == RAYLANE_OK) {
        job->partial.layers = layers;
        return RAYLANE_OK;
    }
    snprintf(error->message, sizeof error->message,
             "%.600s cannot be resumed: %.300s; leave out --resume to start afresh", job->checkpoint,
             difference.message);
    return RAYLANE_BAD_INPUT;
}

/* The time that is left is shared among the frames that are left. */
static RaylaneStatus expose(Job *job, const RaylaneCamera *camera, RaylaneError *error)
{
    const Request *request = &job->request;
    if (request->time_limit > 0)
        job->sitting.time_limit = fmax(
            (job->started + request->time_limit - seconds_now()) / (request->frames - job->partial.frame), DBL_MIN);
    RaylaneRenderOptions options = request->render;
    options.progress = (RaylaneProgress){report_progress, job};
    return raylane_partial_expose(raylane_document_scene(job->document), raylane_document_look(job->document), camera,
                                  &options, &job->sitting, &job->partial, error);
}

static RaylaneStatus save(Job *job, const char *path, RaylaneError *error)
{
    const Request *request = &job->request;
    return request->render.parts ? raylane_partial_save(path, &job->partial, request->arguments.threads, error)
                                 : save_picture(&request->picture, path, &job->partial.film, error);
}

static void note_samples(Job *job, const char *path)
{
    const RaylaneSampleRange range = raylane_film_sample_range(&job->partial.film);
    erase_progress(&job->bar);
    if (range.fewest == range.most)
        print_note("wrote %s with %u %s for each pixel", path, range.most, range.most == 1 ? "sample" : "samples");
    else
        print_note("wrote %s with %u to %u samples for each pixel", path, range.fewest, range.most);
}

static RaylaneStatus save_unfinished(Job *job, const char *path, RaylaneError *error)
{
    erase_progress(&job->bar);
    if (job->sitting.has_saved)
        print_note("interrupted; add --resume to continue from %s", job->checkpoint);
    else
        print_note("interrupted");
    if (raylane_film_sample_range(&job->partial.film).most > 0) {
        TRY(save(job, path, error));
        note_samples(job, path);
    }
    return RAYLANE_CANCELLED;
}

static RaylaneStatus render_frame(Job *job, unsigned frame, const RaylaneCamera *camera, RaylaneError *error)
{
    char path[PATH_SIZE];
    name_frame(&job->request, frame, path);
    TRY(start_film(job, frame, error));
    const RaylaneStatus status = expose(job, camera, error);
    if (status == RAYLANE_CANCELLED)
        return save_unfinished(job, path, error);
    TRY(status);
    TRY(save(job, path, error));
    if (job->request.time_limit > 0)
        note_samples(job, path);
    raylane_film_free(&job->partial.film);
    return RAYLANE_OK;
}

/* A checkpoint's frame tells that those before it are written. */
static RaylaneStatus render_frames(Job *job, RaylaneError *error)
{
    Request *request = &job->request;
    const unsigned first = job->partial.frame < request->frames ? job->partial.frame : 0;
    TRY(set_checkpoint_aside(job, error));
    defer_interrupts();
    for (unsigned frame = first; frame < request->frames; frame++) {
        RaylaneCamera camera;
        request->stage.turn = 360.0 * frame / request->frames;
        TRY(raylane_document_stage(job->document, &request->stage, &camera, error));

        TRY(render_frame(job, frame, &camera, error));
    }
    remove_checkpoint(job);
    return RAYLANE_OK;
}

static int run(char **words)
{
    Job job = {.started = seconds_now(), .bar = {"rendering"}};
    parse_request(words, &job.request);
    snprintf(job.checkpoint, sizeof job.checkpoint, "%s.checkpoint.exr", job.request.picture.path);
    require_outputs(&job);

    RaylaneError error;
    RaylaneStatus status = prepare(&job, &error);
    if (status == RAYLANE_OK)
        status = render_frames(&job, &error);
    erase_progress(&job.bar);
    raylane_film_free(&job.partial.film);
    raylane_document_destroy(job.document);
    raylane_denoiser_destroy(job.request.picture.denoiser);
    const int result = status == RAYLANE_CANCELLED ? EXIT_BAD_INPUT : exit_status(status, &error);
    end_if_interrupted();
    return result;
}

const Command render_command = {
    .name = "render",
    .summary = "draw a picture of a scene or a model",
    .usage = "[FILE] [-o PATH] [options]",
    .description =
        "Path-traces FILE, or with none the built-in scene. A model is framed, lit and stood on a ground.\n" ABOUT_FILE
        "Ctrl-C writes what is done, and keeps a checkpoint for --resume.\n",
    .examples = "raylane render -o demo.png\n"
                "raylane render chair.glb -o chair.png --size 1024x1024 --background white --denoise\n"
                "raylane render part.stl -o part.png --view iso --layers depth,id\n"
                "raylane render shoe.glb -o shoe.jpg --sky studio.hdr --turntable 36\n"
                "raylane render room.yaml -o room.exr --spp 4096 --resume\n"
                "raylane render room.yaml -o part-2.exr --spp 4096 --part 2/8\n",
    .files = MAY_TAKE_MODEL,
    .run = run,
};
