/* OpenEXR files, as named channels and attributes. */
#pragma once

#include "io/input.h"

/* One four-byte value for each pixel, in rows from the top. */
typedef struct ExrChannel {
    const char *name;
    void *values;
    unsigned stride; /* in values, from a pixel to the next */
    bool is_integer; /* and otherwise a float */
} ExrChannel;

typedef struct ExrAttribute {
    const char *name;
    const char *text; /* null for an integer */
    int32_t integer;
} ExrAttribute;

enum { EXR_MAX_CHANNELS = 24 };

typedef struct ExrPicture {
    unsigned width, height;
    ExrChannel channels[EXR_MAX_CHANNELS];
    size_t channel_count;
    const ExrAttribute *attributes; /* only for writing: those beyond the required ones */
    size_t attribute_count;
    bool is_plain; /* only for writing: not compressed, which is many times quicker */
} ExrPicture;

/* Lossless. 0 threads means every core. */
RaylaneStatus rl_save_exr(const char *path, const ExrPicture *picture, unsigned threads, RaylaneError *error);

/* The first part of a file. Errors from reading do not name the file. */
typedef struct ExrReader ExrReader;

/* `input` must outlive the reader. The size has been checked. On failure there is nothing to close. */
RaylaneStatus rl_exr_open(const Input *input, ExrReader **reader, unsigned *width, unsigned *height,
                          RaylaneError *error);
void rl_exr_close(ExrReader *reader);

/* In alphabetical order; null past the last. */
const char *rl_exr_channel_name(const ExrReader *reader, size_t index);
bool rl_exr_has_channel(const ExrReader *reader, const char *name);

/* Null, or `fallback`, unless there is an attribute of that name and type. */
const char *rl_exr_text(const ExrReader *reader, const char *name);
int32_t rl_exr_integer(const ExrReader *reader, const char *name, int32_t fallback);

/* Fills the channels of a picture of the file's size, converting from whatever type they have. Each must exist. */
RaylaneStatus rl_exr_read(ExrReader *reader, const ExrPicture *picture, RaylaneError *error);
