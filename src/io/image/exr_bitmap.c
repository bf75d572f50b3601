/* An EXR file as a bitmap: which of its channels are the colour. */
#include "io/image/decoders.h"
#include "io/image/exr.h"

#include <stdio.h>
#include <string.h>

enum { NAME_SIZE = 256 };

/* R itself, or else that of a layer, as in Blender's "ViewLayer.Combined.R". Null for a grey picture. */
static const char *find_red(const ExrReader *reader)
{
    if (rl_exr_has_channel(reader, "R"))
        return "R";
    if (rl_exr_has_channel(reader, "Y"))
        return NULL;
    const char *red = NULL, *name;
    for (size_t i = 0; (name = rl_exr_channel_name(reader, i)); i++) {
        const char *dot = strrchr(name, '.');
        if (dot && strcmp(dot, ".R") == 0 && (!red || strstr(name, "Combined")))
            red = name;
    }
    return red;
}

/* Names red, green, blue and alpha. Grey goes in the place of red, and the names after it are left empty. */
static RaylaneStatus choose_channels(const ExrReader *reader, char names[4][NAME_SIZE], RaylaneError *error)
{
    if (rl_exr_has_channel(reader, "RY"))
        return rl_bad_input(error, "this EXR holds luminance and chroma; save it as RGB");
    const char *red = find_red(reader);
    if (red) {
        for (int i = 0; i < 4; i++)
            snprintf(names[i], NAME_SIZE, "%.*s%c", (int)strlen(red) - 1, red, "RGBA"[i]);
        return RAYLANE_OK;
    }
    const char *only = rl_exr_channel_name(reader, 1) ? NULL : rl_exr_channel_name(reader, 0);
    if (!only && !rl_exr_has_channel(reader, "Y"))
        return rl_bad_input(error, "this EXR has neither R, G and B nor a grey channel");
    snprintf(names[0], NAME_SIZE, "%s", only ? only : "Y");
    snprintf(names[3], NAME_SIZE, "%s", only ? "" : "A");
    return RAYLANE_OK;
}

/* EXR's colours are multiplied by alpha, and a bitmap's are not. */
static void finish_pixels(const RaylaneBitmap *bitmap, bool is_grey, bool has_alpha)
{
    float *pixel = bitmap->pixels;
    for (size_t i = 0; i < (size_t)bitmap->width * bitmap->height; i++, pixel += 4) {
        if (is_grey)
            pixel[1] = pixel[2] = pixel[0];
        if (!has_alpha)
            pixel[3] = 1;
        for (int channel = 0; channel < 3 && pixel[3] > 0 && pixel[3] < 1; channel++)
            pixel[channel] /= pixel[3];
    }
}

static RaylaneStatus read_colors(ExrReader *reader, const RaylaneBitmap *bitmap, RaylaneError *error)
{
    char names[4][NAME_SIZE] = {0};
    RL_TRY(choose_channels(reader, names, error));
    ExrPicture picture = {bitmap->width, bitmap->height};
    for (int i = 0; i < 4; i++)
        if (rl_exr_has_channel(reader, names[i]))
            picture.channels[picture.channel_count++] = (ExrChannel){names[i], (float *)bitmap->pixels + i, 4};
    RL_TRY(rl_exr_read(reader, &picture, error));
    const bool is_grey = !rl_exr_has_channel(reader, names[1]) && !rl_exr_has_channel(reader, names[2]);
    finish_pixels(bitmap, is_grey, rl_exr_has_channel(reader, names[3]));
    return RAYLANE_OK;
}

RaylaneStatus rl_decode_exr(const Input *input, RaylaneBitmap *bitmap, RaylaneError *error)
{
    ExrReader *reader;
    unsigned width, height;
    RL_TRY(rl_exr_open(input, &reader, &width, &height, error));
    RaylaneStatus status = rl_start_bitmap(bitmap, input, width, height, RAYLANE_ENCODING_FLOAT, 0, error);
    if (status == RAYLANE_OK)
        status = read_colors(reader, bitmap, error);
    rl_exr_close(reader);
    return status;
}
