/* A partial render as an EXR file. docs/pictures.md lists its attributes and channels. */
#include "base/error.h"
#include "io/image/fingerprint.h"
#include "io/image/layers.h"

#include <string.h>

enum { FORMAT_VERSION = 1 };

static ExrPicture film_channels(const RaylaneFilm *film)
{
    ExrPicture picture = {film->width, film->height};
    rl_add_channels(&picture, (FilmArray){film->color, {"R", "G", "B"}});
    rl_add_channels(&picture, (FilmArray){film->samples, {"samples.count"}, .is_integer = true});
    rl_add_channels(&picture,
                    (FilmArray){film->matte, {"matte.subject", "matte.ground", "matte.lit", "matte.unshaded"}});
    rl_add_layer_channels(&picture, film, film->layers);
    return picture;
}

static RaylaneStatus check_partial(const RaylanePartial *partial, RaylaneError *error)
{
    if (partial->part >= partial->parts || partial->parts > partial->samples ||
        partial->samples > RAYLANE_MAX_SAMPLES || partial->frame > INT32_MAX || !partial->fingerprint[0] ||
        !rl_background_name(partial->film.background) || partial->layers & ~partial->film.layers)
        return rl_bad_input(error, "the description of the partial render is incomplete or damaged");
    return raylane_check_image_size(partial->film.width, partial->film.height, error);
}

RaylaneStatus raylane_partial_save(const char *path, const RaylanePartial *partial, unsigned threads,
                                   RaylaneError *error)
{
    RL_TRY(check_partial(partial, error));
    const ExrAttribute attributes[] = {
        {"raylaneVersion", .integer = FORMAT_VERSION},
        {"raylanePart", .integer = (int32_t)partial->part + 1},
        {"raylaneParts", .integer = (int32_t)partial->parts},
        {"raylaneSamples", .integer = (int32_t)partial->samples},
        {"raylaneFrame", .integer = (int32_t)partial->frame},
        {"raylaneLayers", .integer = (int32_t)partial->layers},
        {"raylaneBackground", rl_background_name(partial->film.background)},
        {"raylaneFingerprint", partial->fingerprint},
    };
    ExrPicture picture = film_channels(&partial->film);
    picture.attributes = attributes;
    picture.attribute_count = sizeof attributes / sizeof *attributes;
    return rl_save_exr(path, &picture, threads, error);
}

/* Past the last background if there is none of that name. */
static RaylaneBackground find_background(const char *name)
{
    RaylaneBackground background = 0;
    while (rl_background_name(background) && !(name && strcmp(name, rl_background_name(background)) == 0))
        background++;
    return background;
}

static RaylaneStatus read_partial(ExrReader *reader, RaylanePartial *partial, RaylaneError *error)
{
    const int32_t version = rl_exr_integer(reader, "raylaneVersion", 0);
    if (version < 1)
        return rl_bad_input(error, "this is a finished picture, not a part or a checkpoint");
    if (version > FORMAT_VERSION)
        return rl_bad_input(error, "this partial render has format version %d, which needs a newer Raylane", version);
    partial->part = (unsigned)rl_exr_integer(reader, "raylanePart", 0) - 1;
    partial->parts = (unsigned)rl_exr_integer(reader, "raylaneParts", 0);
    partial->samples = (unsigned)rl_exr_integer(reader, "raylaneSamples", 0);
    partial->frame = (unsigned)rl_exr_integer(reader, "raylaneFrame", -1);
    partial->layers = (unsigned)rl_exr_integer(reader, "raylaneLayers", -1);
    const char *fingerprint = rl_exr_text(reader, "raylaneFingerprint");
    if (fingerprint && strlen(fingerprint) < RAYLANE_FINGERPRINT_SIZE)
        memcpy(partial->fingerprint, fingerprint, strlen(fingerprint) + 1);

    RaylaneFilm *film = &partial->film;
    film->background = find_background(rl_exr_text(reader, "raylaneBackground"));
    for (RaylaneLayer layer = 1; raylane_layer_name(layer); layer *= 2)
        film->layers |= rl_exr_has_channel(reader, rl_layer_array(film, layer).channels[0]) ? layer : 0;
    RL_TRY(check_partial(partial, error));
    RL_TRY(raylane_film_create(film, error));
    const ExrPicture picture = film_channels(film);
    RL_TRY(rl_exr_read(reader, &picture, error));
    if (raylane_film_sample_range(film).most > partial->samples)
        return rl_bad_input(error, "a pixel has more samples than the whole render");
    return RAYLANE_OK;
}

RaylaneStatus raylane_partial_load(const char *path, RaylanePartial *partial, RaylaneError *error)
{
    *partial = (RaylanePartial){0};
    Input input;
    RL_TRY(rl_input_open(path, &input, error));
    ExrReader *reader;
    RaylaneStatus status = rl_exr_open(&input, &reader, &partial->film.width, &partial->film.height, error);
    if (status == RAYLANE_OK) {
        status = read_partial(reader, partial, error);
        rl_exr_close(reader);
    }
    if (status != RAYLANE_OK) {
        rl_prefix_error(error, "%s: ", input.name);
        raylane_film_free(&partial->film);
    }
    rl_input_close(&input);
    return status;
}

RaylaneSampleRange raylane_film_sample_range(const RaylaneFilm *film)
{
    RaylaneSampleRange range = {UINT32_MAX, 0};
    for (size_t i = 0; i < (size_t)film->width * film->height; i++) {
        range.fewest = film->samples[i] < range.fewest ? film->samples[i] : range.fewest;
        range.most = film->samples[i] > range.most ? film->samples[i] : range.most;
    }
    return range;
}
