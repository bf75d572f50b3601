#include "render_request.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_FRAMES = 10000 };

/* The options that need more reading than the parser gives them. A choice that was not made is -1. */
typedef struct Given {
    const char *size, *eye, *target, *sky, *part;
    int64_t samples, bounces, seed, camera, frames;
    int mode, view, up, background;
} Given;

/* Two whole numbers, with one of the `separators` between them. */
static bool parse_pair(const char *text, const char *separators, unsigned *first, unsigned *second)
{
    char digits[2][10], separator;
    int length = 0;
    if (sscanf(text, "%9[0-9]%c%9[0-9]%n", digits[0], &separator, digits[1], &length) != 3 || text[length] != '\0')
        return false;
    *first = (unsigned)strtoul(digits[0], NULL, 10);
    *second = (unsigned)strtoul(digits[1], NULL, 10);
    return strchr(separators, separator);
}

static void read_size(const char *text, Request *request)
{
    if (!parse_pair(text, "xX", &request->width, &request->height))
        exit_with_usage(&render_command, "--size takes a width and a height, such as 1920x1080, not \"%s\"", text);
    RaylaneError error;
    if (raylane_check_image_size(request->width, request->height, &error) != RAYLANE_OK)
        exit_with_usage(&render_command, "--size %s: %s", text, error.message);
}

/* Returns `point`, or null if there is no text. */
static const double *read_point(const char *option, const char *text, double point[3])
{
    if (text && !parse_numbers(text, point, 3))
        exit_with_usage(&render_command, "%s takes three numbers, such as 0,1.5,-4, not \"%s\"", option, text);
    return text ? point : NULL;
}

static void read_sky(const char *text, Request *request)
{
    if (text[strspn(text, "0123456789.,+-eE ")] != '\0') {
        request->stage.sky_image = text;
        return;
    }
    double *color = request->sky_color;
    const bool is_grey = parse_numbers(text, color, 1);
    if (is_grey)
        color[1] = color[2] = color[0];
    if (!(is_grey || parse_numbers(text, color, 3)) || color[0] < 0 || color[1] < 0 || color[2] < 0)
        exit_with_usage(&render_command, "--sky takes a picture, or one or three numbers from 0 up, not \"%s\"", text);
    request->stage.sky_color = color;
}

static void read_stage(const Given *given, Request *request)
{
    RaylaneStageOptions *stage = &request->stage;
    if (given->view >= 0 && given->camera >= 0)
        exit_with_usage(&render_command, "give --view or --camera, not both");
    if (given->up >= 0)
        stage->up[given->up % 3] = given->up < 3 ? 1 : -1;
    stage->view = (RaylaneView)(RAYLANE_VIEW_THREE_QUARTER + given->view);
    stage->camera = given->camera < 0 ? 0 : (unsigned)given->camera;
    stage->eye = read_point("--eye", given->eye, request->eye);
    stage->target = read_point("--target", given->target, request->target);
    stage->background = (RaylaneBackground)given->background;
    stage->turntable = given->frames > 0;
    request->frames = stage->turntable ? (unsigned)given->frames : 1;
    if (given->sky)
        read_sky(given->sky, request);
}

static void read_sampling(const Given *given, Request *request)
{
    RaylaneRenderOptions *render = &request->render;
    const unsigned usual_samples = request->time_limit > 0 ? RAYLANE_MAX_SAMPLES : RAYLANE_DEFAULT_SAMPLES;
    render->samples = given->samples ? (unsigned)given->samples : usual_samples;
    render->bounces = (unsigned)given->bounces;
    render->seed = (uint64_t)given->seed;
    render->threads = request->arguments.threads;
    render->mode = (RaylaneMode)given->mode;
    if (render->ao_distance > 0 && render->mode != RAYLANE_MODE_AO)
        exit_with_usage(&render_command, "--ao-distance needs --mode ao");
}

static void read_part(const char *text, Request *request)
{
    RaylaneRenderOptions *render = &request->render;
    unsigned part;
    if (!parse_pair(text, "/", &part, &render->parts) || part < 1 || part > render->parts)
        exit_with_usage(&render_command, "--part takes K/N with K from 1 to N, such as 2/8, not \"%s\"", text);
    render->part = part - 1;
    if (render->parts > render->samples)
        exit_with_usage(&render_command, "%u samples cannot make %u parts; raise --spp", render->samples,
                        render->parts);
    const char *extension = strrchr(request->picture.path, '.');
    if (!extension || strcasecmp(extension, ".exr") != 0)
        exit_with_usage(&render_command, "--part needs an .exr output, such as -o part-%u.exr", part);

    request->picture.denoise = false;
}

void parse_request(char **words, Request *request)
{
    *request = (Request){.checkpoint_interval = 60};
    Given given = {.camera = -1, .view = -1, .up = -1};
    RaylaneStageOptions *stage = &request->stage;
    const Option options[] = {
        {.group = picture_options(&request->picture)},
        {"--size", NULL, "WxH", "in pixels, each up to 16384; by default the camera's own, or 1280x720",
         .text = &given.size},
        {"--background", NULL, "sky|transparent|white", "the last two keep the shadow on the ground",
         .choice = &given.background},

        {"--spp", NULL, "N", "samples for each pixel; 32 by default", .integer = &given.samples, 1,
         RAYLANE_MAX_SAMPLES},
        {"--time", NULL, "SECONDS", "stop after this long, or sooner if --spp is given and reached",
         .number = &request->time_limit, DBL_MIN, INFINITY},
        {"--bounces", NULL, "N", "the most reflections on a path: 1 is direct light alone; 6 by default",
         .integer = &given.bounces, 1, RAYLANE_MAX_BOUNCES},
        {"--seed", NULL, "N", "picks the noise; the same seed gives the same picture", .integer = &given.seed, 0,
         UINT32_MAX},
        {"--clamp", NULL, "X", "cap the light of each later bounce, against fireflies; 0, the default, is no cap",
         .number = &request->render.clamp, 0, INFINITY},
        {"--mode", NULL, "path|direct|ao|steps", "path tracing, a preview, or a heat map of marching",
         .choice = &given.mode},
        {"--ao-distance", NULL, "X", "how far occlusion reaches; a quarter of the scene's diagonal by default",
         .number = &request->render.ao_distance, DBL_MIN, INFINITY},

        {"--view", NULL, "three-quarter|front|back|left|right|top|bottom|iso", "frame the scene from there",
         .choice = &given.view},
        {"--camera", NULL, "N", "which of FILE's cameras, from 0", .integer = &given.camera, 0, INT32_MAX},
        {"--eye", NULL, "X,Y,Z", "where the camera is", .text = &given.eye},
        {"--target", NULL, "X,Y,Z", "what it looks at", .text = &given.target},
        {"--fov", NULL, "DEGREES", "its field of view, from top to bottom", .number = &stage->fov, DBL_MIN, 179.999},
        {"--orthographic", NULL, NULL, "no perspective", .flag = &stage->orthographic},
        {"--up", NULL, "x|y|z|-x|-y|-z", "which way is up in FILE", .choice = &given.up},
        {"--turntable", NULL, "N", "N views from all round, as out.0000.png and so on", .integer = &given.frames, 1,
         MAX_FRAMES},
        {"--sky", NULL, "FILE|COLOUR", "light by a panorama, or evenly by one number or R,G,B", .text = &given.sky},
        {"--no-ground", NULL, NULL, "put no ground under a model", .flag = &stage->no_ground},

        {"--checkpoint", NULL, "SECONDS", "how often to save PATH.checkpoint.exr; 60 by default, 0 only on Ctrl-C",
         .number = &request->checkpoint_interval, 0, INFINITY},
        {"--resume", NULL, NULL, "continue from the checkpoint, if there is one", .flag = &request->resume},

        {"--part", NULL, "K/N", "render share K, from 1, of N shares of the samples, for raylane merge",
         .text = &given.part},
        {0}};
    request->arguments = parse_arguments(&render_command, options, words);
    if (given.size)
        read_size(given.size, request);
    read_stage(&given, request);
    read_sampling(&given, request);
    request->render.independent_pixels = request->picture.denoise;
    if (given.part)
        read_part(given.part, request);
    settle_picture(&render_command, &request->picture, request->arguments.threads);
    require_format(&render_command, &request->picture, stage->background);
}
