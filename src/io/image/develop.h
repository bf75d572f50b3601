/* From a film's radiance and matte to the pixels of a picture. */
#pragma once

#include <raylane/image.h>

/* Red, green and blue, and alpha if the background is transparent. A white one is laid behind the colours. */
static inline unsigned developed_channels(const RaylaneFilm *film)
{
    return film->background == RAYLANE_BACKGROUND_TRANSPARENT ? 4 : 3;
}

RaylaneStatus rl_check_development(const RaylaneSaveOptions *options, RaylaneError *error);
