#include "io/image/develop.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "base/srgb.h"

#include <float.h>
#include <math.h>

/* Codes are at least 1 / (255 * 12.92) apart in linear light, so no cell of this size spans more than two. */
enum { SRGB_CELLS = 4096 };

/* Rounds to the nearest code by two look-ups, where a power would take most of the encoding time. */
typedef struct SrgbTable {
    uint8_t lowest_code[SRGB_CELLS];
    float next_code_from[256];
} SrgbTable;

static void fill_srgb_table(SrgbTable *table)
{
    for (int code = 0; code < 256; code++)
        table->next_code_from[code] = (float)linear_from_srgb((code + 0.5) / 255);
    for (int cell = 0, code = 0; cell < SRGB_CELLS; cell++) {
        code += (float)cell / SRGB_CELLS >= table->next_code_from[code];
        table->lowest_code[cell] = (uint8_t)code;
    }
}

/* NaN is black. */
static inline uint8_t srgb_code(const SrgbTable *table, float linear)
{
    if (!(linear > 0 && linear < 1))
        return linear >= 1 ? 255 : 0;
    const uint8_t code = table->lowest_code[(int)(linear * SRGB_CELLS)];
    return code + (linear >= table->next_code_from[code]);
}

static inline float least(float a, float b)
{
    return a < b ? a : b;
}

static inline float most(float a, float b)
{
    return a > b ? a : b;
}

/* Khronos PBR Neutral: takes off the 4% that a dielectric's gloss adds, and rolls highlights off toward white. */
static inline void map_neutrally(float color[3])
{
    const float gloss = 0.04f, knee = 0.8f - gloss, desaturation = 0.15f;
    const float darkest = least(color[0], least(color[1], color[2]));
    const float offset = darkest < 2 * gloss ? darkest - darkest * darkest / (4 * gloss) : gloss;
    const float peak = most(color[0], most(color[1], color[2])) - offset;
    float scale = 1, white = 0;
    if (peak > knee) {
        const float new_peak = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
        const float kept = 1 / (desaturation * (peak - new_peak) + 1);
        scale = kept * new_peak / peak;
        white = (1 - kept) * new_peak;
    }
    for (int i = 0; i < 3; i++)
        color[i] = (color[i] - offset) * scale + white;
}

/* The colour of what covers a pixel, from 0 to 1. NaN is black. */
static inline void display_color(const float radiance[3], float gain, RaylaneToneMap tone_map, float color[3])
{
    for (int i = 0; i < 3; i++)
        color[i] = least(most(radiance[i] * gain, 0), tone_map == RAYLANE_TONE_MAP_NONE ? 1 : FLT_MAX);
    if (tone_map == RAYLANE_TONE_MAP_NEUTRAL)
        map_neutrally(color);
}

/* Viewers blend sRGB codes, not light, which would make a shadow far too dark. So the veil gets the alpha that, over
 * white, gives the code that its light would. */
static inline float alpha_for_viewers(const SrgbTable *srgb, float subject, float alpha)
{
    if (!(alpha > subject))
        return most(alpha, 0);
    const float let_through = (float)srgb_code(srgb, (1 - alpha) / (1 - subject)) / 255;
    return 1 - (1 - subject) * let_through;
}

/* sRGB, with straight alpha. The white comes after the tone map, so it stays 255. */
static void develop_bytes(const RaylaneFilm *film, double exposure, RaylaneToneMap tone_map, uint8_t *bytes)
{
    SrgbTable srgb;
    fill_srgb_table(&srgb);
    const float gain = (float)exp2(exposure), *radiance = film->color;
    const bool keeps_alpha = film->background == RAYLANE_BACKGROUND_TRANSPARENT;
    for (unsigned y = 0; y < film->height; y++)
        for (unsigned x = 0; x < film->width; x++, radiance += 3) {
            float alpha = raylane_film_alpha(film, x, y), color[3];
            if (keeps_alpha) {
                const float *matte = &film->matte[RAYLANE_MATTE_CHANNELS * ((size_t)y * film->width + x)];
                alpha = alpha_for_viewers(&srgb, matte[RAYLANE_MATTE_SUBJECT], alpha);
            }
            display_color(radiance, alpha > 0 ? gain / alpha : 0, tone_map, color);
            for (int i = 0; i < 3; i++)
                *bytes++ = srgb_code(&srgb, keeps_alpha ? color[i] : color[i] * alpha + (1 - alpha));
            if (keeps_alpha)
                *bytes++ = (uint8_t)lrintf(255 * alpha);
        }
}

/* Linear, and multiplied by alpha. */
static void develop_floats(const RaylaneFilm *film, float *floats)
{
    const float *radiance = film->color;
    const bool keeps_alpha = film->background == RAYLANE_BACKGROUND_TRANSPARENT;
    for (unsigned y = 0; y < film->height; y++)
        for (unsigned x = 0; x < film->width; x++, radiance += 3) {
            const float alpha = raylane_film_alpha(film, x, y);
            for (int i = 0; i < 3; i++)
                *floats++ = keeps_alpha ? radiance[i] : radiance[i] + (1 - alpha);
            if (keeps_alpha)
                *floats++ = alpha;
        }
}

RaylaneStatus rl_check_development(const RaylaneSaveOptions *options, RaylaneError *error)
{
    if (!(fabs(options->exposure) <= RAYLANE_MAX_EXPOSURE) || (unsigned)options->tone_map > RAYLANE_TONE_MAP_NONE)
        return rl_bad_input(error, "the exposure must be within %d stops, and the tone map a known one",
                            RAYLANE_MAX_EXPOSURE);
    return RAYLANE_OK;
}

RaylaneStatus raylane_film_develop(const RaylaneFilm *film, const RaylaneSaveOptions *options, bool is_linear,
                                   void *pixels, RaylaneError *error)
{
    const RaylaneSaveOptions chosen = options ? *options : (RaylaneSaveOptions){0};
    RL_TRY(rl_check_development(&chosen, error));
    const FloatMode callers = float_mode_enter();
    if (is_linear)
        develop_floats(film, pixels);
    else
        develop_bytes(film, chosen.exposure, chosen.tone_map, pixels);
    float_mode_leave(callers);
    return RAYLANE_OK;
}
