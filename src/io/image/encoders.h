/* The picture formats that are written, other than EXR. */
#pragma once

#include "io/output.h"

/* Pixels in rows from the top, with their channels together. The size has been checked. */
typedef struct Raster {
    unsigned width, height, channels;
    void *values;
} Raster;

typedef RaylaneStatus Encoder(Output *output, const Raster *raster, RaylaneError *error);

Encoder rl_write_png16; /* uint16_t measurements: one channel or three */
Encoder rl_write_png;   /* sRGB bytes: three channels, or four with straight alpha */
Encoder rl_write_jpeg;  /* sRGB bytes: three channels */
Encoder rl_write_pfm;   /* floats: one channel or three */

RaylaneStatus rl_save_raster(const char *path, Encoder *encode, const Raster *raster, RaylaneError *error);
