/* From a film's radiance and matte to the pixels of a picture. */
#pragma once

#include <raylane/image.h>

/* Red, green and blue, and alpha if the background is transparent. A white one is laid behind the colours. */
static inline unsigned developed_channels(const RaylaneFilm *film)
{
    return film->background == RAYLANE_BACKGROUND_TRANSPARENT ? 4 : 3;
}

/* sRGB, with straight alpha. The white comes after the tone map, so it stays 255. */
void rl_develop_bytes(const RaylaneFilm *film, double exposure, RaylaneToneMap tone_map, uint8_t *bytes);

/* Linear, and multiplied by alpha. */
void rl_develop_floats(const RaylaneFilm *film, float *floats);
