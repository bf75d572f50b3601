#include "picture.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const Option *picture_options(Picture *picture)
{
    picture->path = "render.png";
    picture->tone_map = -1;
    const Option options[PICTURE_OPTION_COUNT] = {
        {"--output", "-o", "PATH", "a .png or .jpg (sRGB), or .exr or .pfm (linear) file; render.png by default",
         .text = &picture->path},
        {"--exposure", NULL, "STOPS", "brightens a PNG or JPEG, or if negative darkens it",
         .number = &picture->exposure, -RAYLANE_MAX_EXPOSURE, RAYLANE_MAX_EXPOSURE},
        {"--tone-map", NULL, "neutral|none", "for PNG and JPEG: roll highlights off (the default), or clip them",
         .choice = &picture->tone_map},
        {"--layers", NULL, "LIST", "also save any of depth,range,normal,albedo,id", .text = &picture->layer_names},
        {"--denoise", NULL, NULL, "clean the picture with Open Image Denoise 2", .flag = &picture->denoise},
    };
    return memcpy(picture->options, options, sizeof options);
}

static RaylaneLayer find_layer(const Command *command, const char *name, size_t length)
{
    for (RaylaneLayer layer = 1; raylane_layer_name(layer); layer *= 2)
        if (strlen(raylane_layer_name(layer)) == length && strncasecmp(name, raylane_layer_name(layer), length) == 0)
            return layer;
    exit_with_usage(command, "--layers takes any of depth,range,normal,albedo,id, not \"%.*s\"", (int)length, name);
}

static unsigned parse_layers(const Command *command, const char *names)
{
    unsigned layers = 0;
    while (names && *names) {
        const size_t length = strcspn(names, ", ");
        layers |= find_layer(command, names, length);
        names += length + strspn(names + length, ", ");
    }
    return layers;
}

void require_format(const Command *command, const Picture *picture, RaylaneBackground background)
{
    RaylaneError error;
    if (raylane_check_film_path(picture->path, background, &error) != RAYLANE_OK)
        exit_with_usage(command, "%s", error.message);
}

void settle_picture(const Command *command, Picture *picture, unsigned threads)
{
    require_format(command, picture, RAYLANE_BACKGROUND_SKY);
    picture->save = (RaylaneSaveOptions){.exposure = picture->exposure,
                                         .tone_map = picture->tone_map < 0 ? RAYLANE_TONE_MAP_NEUTRAL
                                                                           : (RaylaneToneMap)picture->tone_map,
                                         .layers = parse_layers(command, picture->layer_names),
                                         .threads = threads};
    if (raylane_is_linear_path(picture->path) &&
        (picture->exposure != 0 || picture->tone_map == RAYLANE_TONE_MAP_NEUTRAL))
        print_warning("%s is linear, so it gets no exposure or tone map", picture->path);
}

static void require_file(const Command *command, const char *path, const Arguments *arguments,
                         const RaylaneDocument *document)
{
    require_output(command, path, arguments->files, arguments->file_count);
    if (document)
        protect_document(command, path, document);
}

void require_picture_files(const Command *command, const char *path, unsigned layers, const Arguments *arguments,
                           const RaylaneDocument *document)
{
    require_file(command, path, arguments, document);
    for (RaylaneLayer layer = 1; raylane_layer_name(layer); layer *= 2)
        if (layers & layer) {
            char layer_path[PATH_MAX], *made = raylane_layer_path(path, layer);
            RaylaneError error;
            if (!made)
                exit(exit_status(no_memory(&error), &error));
            /* A refusal exits, and should leave nothing allocated. */
            snprintf(layer_path, sizeof layer_path, "%s", made);
            free(made);
            require_file(command, layer_path, arguments, document);
        }
}

RaylaneStatus start_denoiser(Picture *picture, RaylaneError *error)
{
    return picture->denoise ? raylane_denoiser_create(picture->save.threads, &picture->denoiser, error) : RAYLANE_OK;
}

RaylaneStatus save_picture(const Picture *picture, const char *path, RaylaneFilm *film, RaylaneError *error)
{
    if (picture->denoiser)
        TRY(raylane_denoise(picture->denoiser, film, error));
    return raylane_film_save(path, film, &picture->save, error);
}
