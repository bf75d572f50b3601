/* Cutting a batch of rays into chunks and sharing them among threads. */
#pragma once

#include "scene/scene.h"

/* Works on one chunk, whose rays and `scratch` are set. */
typedef RaylaneStatus ChunkTask(const RaylaneScene *scene, Chunk *chunk, void *context, RaylaneError *error);

RaylaneStatus rl_check_committed(const RaylaneScene *scene, RaylaneError *error);
RaylaneStatus rl_check_rays(const RaylaneScene *scene, const RaylaneRays *rays, RaylaneError *error);

/* How many rays make a row of the image that they seem to form, or 0. */
size_t rl_guess_image_width(const RaylaneRays *rays);

/* Runs `task` on a copy of `pattern` for each chunk, and adds up the invalid rays in `pattern`. */
RaylaneStatus rl_dispatch(const RaylaneScene *scene, Chunk *pattern, ChunkTask *task, void *context,
                          RaylaneError *error);
