/* Saving a film: which format a name asks for, and which files that makes. */
#include "base/error.h"

#include "io/image/develop.h"
#include "io/image/encoders.h"
#include "io/image/layers.h"
#include "io/path.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Every whole number up to this is a float. */
enum { LARGEST_EXACT_ID = 1 << 24 };

typedef struct Format {
    const char *extension;
    Encoder *encode; /* null for EXR, which takes the layers as well */
    bool is_linear, has_alpha;
} Format;

static const Format *find_format(const char *path)
{
    static const Format formats[] = {
        {".png", rl_write_png, .has_alpha = true},
        {".jpg", rl_write_jpeg},
        {".jpeg", rl_write_jpeg},
        {".exr", NULL, .is_linear = true, .has_alpha = true},
        {".pfm", rl_write_pfm, .is_linear = true},
    };
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (rl_has_extension(path, formats[i].extension))
            return &formats[i];
    return NULL;
}

RaylaneStatus raylane_check_film_path(const char *path, RaylaneBackground background, RaylaneError *error)
{
    const Format *format = find_format(path);
    if (!format)
        return rl_bad_input(error, "%s: a picture's name must end in .png, .jpg, .exr or .pfm", path);
    if (background == RAYLANE_BACKGROUND_TRANSPARENT && !format->has_alpha)
        return rl_bad_input(error, "%s: a transparent background needs a .png or .exr file", path);
    return RAYLANE_OK;
}

RaylaneStatus raylane_check_image_path(const char *path, RaylaneError *error)
{
    return raylane_check_film_path(path, RAYLANE_BACKGROUND_SKY, error);
}

bool raylane_is_linear_path(const char *path)
{
    const Format *format = find_format(path);
    return format && format->is_linear;
}

char *raylane_layer_path(const char *path, RaylaneLayer layer)
{
    const Format *format = find_format(path);
    if (!format || !raylane_layer_name(layer))
        return NULL;
    if (!format->encode)
        return strdup(path);
    const int stem = (int)(strlen(path) - strlen(format->extension));
    char *beside;
    return asprintf(&beside, "%.*s.%s.pfm", stem, path, raylane_layer_name(layer)) < 0 ? NULL : beside;
}

RaylaneStatus rl_save_raster(const char *path, Encoder *encode, const Raster *raster, RaylaneError *error)
{
    Output output;
    RL_TRY(rl_output_open(path, &output, error));
    return rl_output_close(&output, encode(&output, raster, error), error);
}

static RaylaneStatus save_exr(const char *path, const Raster *colors, const RaylaneFilm *film,
                              const RaylaneSaveOptions *options, RaylaneError *error)
{
    ExrPicture picture = {film->width, film->height};
    rl_add_channels(&picture, (FilmArray){colors->values, {"R", "G", "B", colors->channels == 4 ? "A" : NULL}});
    rl_add_layer_channels(&picture, film, options->layers);
    return rl_save_exr(path, &picture, options->threads, error);
}

static RaylaneStatus save_picture(const char *path, const Format *format, const RaylaneFilm *film,
                                  const RaylaneSaveOptions *options, RaylaneError *error)
{
    Raster colors = {film->width, film->height, developed_channels(film), film->color};
    void *developed = NULL;
    if (film->matte || !format->is_linear) {
        const size_t count = (size_t)film->width * film->height * colors.channels;
        colors.values = developed = malloc(count * (format->is_linear ? sizeof(float) : 1));
        if (!developed)
            return rl_no_memory(error);
        raylane_film_develop(film, options, format->is_linear, developed, NULL);
    }
    const RaylaneStatus status = format->encode ? rl_save_raster(path, format->encode, &colors, error)
                                                : save_exr(path, &colors, film, options, error);
    free(developed);
    return status;
}

/* PFM has only floats, in ones or threes, so the third is zero. */
static RaylaneStatus save_ids(const char *path, const RaylaneFilm *film, RaylaneError *error)
{
    const size_t count = (size_t)film->width * film->height;
    for (size_t i = 0; i < 2 * count; i++)
        if (film->id[i] > LARGEST_EXACT_ID)
            return rl_bad_input(error, "%s: PFM cannot hold the id %d exactly; save the picture as .exr", path,
                                film->id[i]);
    float(*ids)[3] = calloc(count, sizeof *ids);
    if (!ids)
        return rl_no_memory(error);
    for (size_t i = 0; i < 2 * count; i++)
        ids[i / 2][i % 2] = (float)film->id[i];
    const RaylaneStatus status =
        rl_save_raster(path, rl_write_pfm, &(Raster){film->width, film->height, 3, ids}, error);
    free(ids);
    return status;
}

static RaylaneStatus save_layer_beside(const char *picture_path, const RaylaneFilm *film, RaylaneLayer layer,
                                       RaylaneError *error)
{
    char *path = raylane_layer_path(picture_path, layer);
    if (!path)
        return rl_no_memory(error);
    const FilmArray array = rl_layer_array(film, layer);
    const Raster raster = {film->width, film->height, channel_count(&array), array.values};
    const RaylaneStatus status =
        layer == RAYLANE_LAYER_ID ? save_ids(path, film, error) : rl_save_raster(path, rl_write_pfm, &raster, error);
    free(path);
    return status;
}

RaylaneStatus raylane_film_save(const char *path, const RaylaneFilm *film, const RaylaneSaveOptions *options,
                                RaylaneError *error)
{
    const RaylaneSaveOptions chosen = options ? *options : (RaylaneSaveOptions){0};
    RL_TRY(raylane_check_film_path(path, film->background, error));
    RL_TRY(raylane_check_image_size(film->width, film->height, error));
    RL_TRY(rl_check_development(&chosen, error));
    if (chosen.layers & ~film->layers)
        return rl_bad_input(error, "%s: a layer to be saved was not rendered", path);

    const Format *format = find_format(path);
    RL_TRY(save_picture(path, format, film, &chosen, error));
    for (RaylaneLayer layer = 1; format->encode && raylane_layer_name(layer); layer *= 2)
        if (chosen.layers & layer)
            RL_TRY(save_layer_beside(path, film, layer, error));
    return RAYLANE_OK;
}

RaylaneStatus raylane_image_save(const char *path, const RaylaneImage *image, RaylaneError *error)
{
    const RaylaneFilm film = {image->width, image->height, .color = image->pixels};
    return raylane_film_save(path, &film, &(RaylaneSaveOptions){.tone_map = RAYLANE_TONE_MAP_NONE}, error);
}
