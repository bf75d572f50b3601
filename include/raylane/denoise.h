/* Denoising through Open Image Denoise 2, which is loaded only when it is asked for. Part of libraylane-io. */
#ifndef RAYLANE_DENOISE_H
#define RAYLANE_DENOISE_H

#include "film.h"

typedef struct RaylaneDenoiser RaylaneDenoiser;

/* The layers that a film needs in order to be denoised. */
enum { RAYLANE_DENOISE_GUIDES = RAYLANE_LAYER_NORMAL | RAYLANE_LAYER_ALBEDO };

/* Where the library is not installed, the error says how to get it. 0 threads means every core. */
RAYLANE_API RaylaneStatus raylane_denoiser_create(unsigned threads, RaylaneDenoiser **denoiser, RaylaneError *error);

/* `denoiser` may be null. */
RAYLANE_API void raylane_denoiser_destroy(RaylaneDenoiser *denoiser);

/* Cleans the film's colour, and the shadows in its matte. After that it should not be continued or merged. */
RAYLANE_API RaylaneStatus raylane_denoise(RaylaneDenoiser *denoiser, RaylaneFilm *film, RaylaneError *error);

#endif
