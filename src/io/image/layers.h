/* A film's arrays, and their names in files. */
#pragma once

#include "io/image/exr.h"

#include <raylane/image.h>

typedef struct FilmArray {
    void *values;
    const char *channels[4]; /* as an EXR names them; null past the last */
    bool is_integer;
} FilmArray;

static inline unsigned channel_count(const FilmArray *array)
{
    unsigned count = 0;
    while (count < 4 && array->channels[count])
        count++;
    return count;
}

/* `layer` is one bit. */
FilmArray rl_layer_array(const RaylaneFilm *film, RaylaneLayer layer);

/* An array with no values adds nothing. */
void rl_add_channels(ExrPicture *picture, FilmArray array);
void rl_add_layer_channels(ExrPicture *picture, const RaylaneFilm *film, unsigned layers);
