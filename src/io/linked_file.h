/* The files that a model names: materials, textures and buffers. */
#pragma once

#include <raylane/model.h>

/* Finds the file that the file at `from` calls `name`, also where an exporter on another machine wrote that name, and
 * tells `options->files` of it. `model` is the path of the model itself, which with `options->root` says where files
 * may lie. Sets `path`, which the caller frees. The message says why there is none, without naming `from`; the status
 * is RAYLANE_IO_FAILED if there is no such file, and RAYLANE_BAD_INPUT if it is refused. */
RaylaneStatus rl_find_linked_file(const RaylaneModelOptions *options, const char *model, const char *from,
                                  const char *name, char **path, RaylaneError *error);
