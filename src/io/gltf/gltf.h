/* glTF 2.0, as JSON or as a GLB container. docs/gltf.md says what is read. */
#pragma once

#include "io/assembly.h"

bool rl_is_gltf_path(const char *path);

/* `threads` caps those that decode pictures; 0 means no cap. On failure `assembly` is left empty. */
RaylaneStatus rl_read_gltf(const char *path, const RaylaneModelOptions *options, unsigned threads, Assembly *assembly,
                           RaylaneError *error);

/* The same as one model, without the cameras and lights. */
RaylaneStatus rl_read_flat_gltf(const char *path, const RaylaneModelOptions *options, unsigned threads,
                                RaylaneModel *model, RaylaneError *error);
