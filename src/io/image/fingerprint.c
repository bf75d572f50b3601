/* A fingerprint is words such as "size=640x480 spp=64 seed=7". Stored files depend on every letter of them. An option
 * at its default has no word, so that adding an option changes no fingerprint that exists. */
#include "io/image/fingerprint.h"

#include "base/error.h"
#include "io/input.h"
#include "io/number.h"
#include "io/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

static RaylaneStatus add_file(RaylaneDigest *digest, const char *path, RaylaneError *error)
{
    struct stat file;
    if (strcmp(path, "-") == 0 || (stat(path, &file) == 0 && !S_ISREG(file.st_mode)))
        return rl_bad_input(error, "%s: checkpoints and parts need a file that can be read twice", path);
    Input input;
    RL_TRY(rl_input_open(path, &input, error));
    uint8_t size[8];
    for (size_t i = 0; i < sizeof size; i++)
        size[i] = (uint8_t)((uint64_t)input.size >> 8 * i);
    digest->crc = (uint32_t)crc32_z(crc32_z(digest->crc, size, sizeof size), (const Bytef *)input.bytes, input.size);
    digest->size += input.size;
    rl_input_close(&input);
    return RAYLANE_OK;
}

RaylaneStatus raylane_document_digest(const RaylaneDocument *document, RaylaneDigest *digest, RaylaneError *error)
{
    *digest = (RaylaneDigest){0};
    const char *path;
    for (size_t i = 0; (path = raylane_document_file(document, i)); i++)
        RL_TRY(add_file(digest, path, error));
    return RAYLANE_OK;
}

const char *rl_background_name(RaylaneBackground background)
{
    static const char *const names[] = {"sky", "transparent", "white"};
    return (unsigned)background < sizeof names / sizeof *names ? names[background] : NULL;
}

/* With every option given, the words fill two thirds of a fingerprint. */
__attribute__((format(printf, 2, 3))) static void append(char *fingerprint, const char *format, ...)
{
    const size_t length = strlen(fingerprint);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fingerprint + length, RAYLANE_FINGERPRINT_SIZE - length, format, arguments);
    va_end(arguments);
}

/* Null `values` are the default. */
static void append_numbers(char *fingerprint, const char *key, const double *values, int count)
{
    for (int i = 0; values && i < count; i++) {
        char number[NUMBER_ROOM + 1];
        *rl_print_double(number, values[i] + 0.0) = '\0';
        if (i == 0)
            append(fingerprint, " %s=%s", key, number);
        else
            append(fingerprint, ",%s", number);
    }
}

static void append_unless_zero(char *fingerprint, const char *key, double value)
{
    append_numbers(fingerprint, key, value != 0 ? &value : NULL, 1);
}

static void append_name(char *fingerprint, const char *key, unsigned value, const char *const *names, size_t count)
{
    if (value > 0 && value < count)
        append(fingerprint, " %s=%s", key, names[value]);
}

static void append_stage(char *fingerprint, const RaylaneStageOptions *stage)
{
    static const char *const views[] = {"", "three-quarter", "front", "back", "left", "right", "top", "bottom", "iso"};
    const bool has_up = stage->up[0] != 0 || stage->up[1] != 0 || stage->up[2] != 0;
    append_numbers(fingerprint, "up", has_up ? stage->up : NULL, 3);
    append_name(fingerprint, "view", stage->view, views, sizeof views / sizeof *views);
    append_unless_zero(fingerprint, "camera", stage->camera);
    append_numbers(fingerprint, "eye", stage->eye, 3);
    append_numbers(fingerprint, "target", stage->target, 3);
    append_unless_zero(fingerprint, "fov", stage->fov);
    append_unless_zero(fingerprint, "orthographic", stage->orthographic);
    append_unless_zero(fingerprint, "turntable", stage->turntable);
    append_unless_zero(fingerprint, "turn", stage->turn);
    append_unless_zero(fingerprint, "sky-image", stage->sky_image != NULL);
    append_numbers(fingerprint, "sky", stage->sky_color, 3);
    append_unless_zero(fingerprint, "no-ground", stage->no_ground);
}

void raylane_partial_identify(RaylanePartial *partial, RaylaneDigest digest, const RaylaneStageOptions *stage,
                              const RaylaneRenderOptions *render)
{
    static const char *const modes[] = {"path", "direct", "ao", "steps"};
    partial->part = render->part;
    partial->parts = render->parts ? render->parts : 1;
    partial->samples = render->samples ? render->samples : RAYLANE_DEFAULT_SAMPLES;

    const RaylaneFilm *film = &partial->film;
    char *fingerprint = partial->fingerprint;
    snprintf(fingerprint, RAYLANE_FINGERPRINT_SIZE,
             "files=%" PRIu64 ":%08" PRIx32 " size=%ux%u spp=%u bounces=%u seed=%" PRIu64, digest.size, digest.crc,
             film->width, film->height, partial->samples, render->bounces ? render->bounces : RAYLANE_DEFAULT_BOUNCES,
             render->seed);
    if (film->background != RAYLANE_BACKGROUND_SKY && rl_background_name(film->background))
        append(fingerprint, " background=%s", rl_background_name(film->background));
    append_name(fingerprint, "mode", render->mode, modes, sizeof modes / sizeof *modes);
    append_unless_zero(fingerprint, "ao-distance", render->ao_distance);
    append_unless_zero(fingerprint, "clamp", render->clamp);
    append_unless_zero(fingerprint, "denoise", render->independent_pixels);
    append_unless_zero(fingerprint, "aspect", stage->aspect == (double)film->width / film->height ? 0 : stage->aspect);
    append_stage(fingerprint, stage);
}

/* The first word of `fingerprint` that `other` lacks; empty if there is none. */
static Text first_own_word(const char *fingerprint, const char *other)
{
    Text rest = {fingerprint, strchr(fingerprint, '\0')}, word;
    while (!text_is_empty(word = take_word(&rest))) {
        Text others = {other, strchr(other, '\0')}, match;
        do
            match = take_word(&others);
        while (!text_is_empty(match) && !text_equals(match, word));
        if (text_is_empty(match))
            break;
    }
    return word;
}

static RaylaneStatus explain_difference(const char *fingerprint, const char *other, RaylaneError *error)
{
    const Text own = first_own_word(fingerprint, other), others = first_own_word(other, fingerprint);
    if (text_starts_with(own, "files="))
        return rl_bad_input(error, "it is of another scene, or a file of the scene has changed");
    if (text_is_empty(own))
        return rl_bad_input(error, "it was rendered without %.*s", TEXT_SHOWN(others));
    if (text_is_empty(others))
        return rl_bad_input(error, "it was rendered with %.*s", TEXT_SHOWN(own));
    return rl_bad_input(error, "it was rendered with %.*s, not %.*s", TEXT_SHOWN(own), TEXT_SHOWN(others));
}

RaylaneStatus rl_check_same_render(const RaylanePartial *partial, const RaylanePartial *other, RaylaneError *error)
{
    if (strcmp(partial->fingerprint, other->fingerprint) != 0)
        return explain_difference(partial->fingerprint, other->fingerprint, error);
    if (partial->parts != other->parts)
        return rl_bad_input(error, "it is one of %u parts, not of %u", partial->parts, other->parts);
    if (partial->film.layers != other->film.layers)
        return rl_bad_input(error, "it holds other layers, or was rendered with another choice of denoising");
    return RAYLANE_OK;
}

RaylaneStatus raylane_check_resumable(const RaylanePartial *stored, const RaylanePartial *wanted, RaylaneError *error)
{
    RL_TRY(rl_check_same_render(stored, wanted, error));
    if (stored->part != wanted->part)
        return rl_bad_input(error, "it is part %u, not part %u", stored->part + 1, wanted->part + 1);
    if (stored->frame != wanted->frame)
        return rl_bad_input(error, "it is a frame of another sequence");
    if (stored->film.width != wanted->film.width || stored->film.height != wanted->film.height ||
        stored->film.background != wanted->film.background)
        return rl_bad_input(error, "its size or background is not the one in its fingerprint");
    return RAYLANE_OK;
}
