/* What render and merge share: the options that turn a film into files, and doing so. */
#pragma once

#include "cli.h"

#include <raylane/denoise.h>
#include <raylane/image.h>

enum { PICTURE_OPTION_COUNT = 5 };

/* Zero it, and give the parser the options of picture_options(). */
typedef struct Picture {
    const char *path, *layer_names;
    double exposure;
    int tone_map;
    bool denoise;
    Option options[PICTURE_OPTION_COUNT + 1];

    RaylaneSaveOptions save;   /* from settle_picture */
    RaylaneDenoiser *denoiser; /* from start_denoiser; the caller destroys it */
} Picture;

const Option *picture_options(Picture *picture);

/* Call it after parsing. It exits on bad usage. */
void settle_picture(const Command *command, Picture *picture, unsigned threads);

/* Exits unless the format at the picture's path can hold the background. */
void require_format(const Command *command, const Picture *picture, RaylaneBackground background);

/* As require_output, for the file at `path` and each layer's file. `document` may be null. */
void require_picture_files(const Command *command, const char *path, unsigned layers, const Arguments *arguments,
                           const RaylaneDocument *document);

/* Does nothing unless denoising was asked for. */
RaylaneStatus start_denoiser(Picture *picture, RaylaneError *error);

/* Denoising changes the film. */
RaylaneStatus save_picture(const Picture *picture, const char *path, RaylaneFilm *film, RaylaneError *error);
