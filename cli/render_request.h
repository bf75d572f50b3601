/* What raylane render has been asked for. */
#pragma once

#include "picture.h"

typedef struct Request {
    Arguments arguments;
    Picture picture;
    unsigned width, height; /* 0 leaves them to the file */
    RaylaneStageOptions stage;
    double eye[3], target[3], sky_color[3]; /* `stage` may point at these */
    RaylaneRenderOptions render;            /* `parts` is 0 unless the output is a part */
    unsigned frames;                        /* 1 without a turntable */
    double time_limit;                      /* in seconds; 0 means none */
    double checkpoint_interval;             /* the same */
    bool resume;
} Request;

/* Exits on bad usage. */
void parse_request(char **words, Request *request);
