/* A sensor file's `mount` and `pose`. */
#pragma once

#include "io/yaml_read.h"

YamlRead rl_read_mount;     /* a rigid RaylaneTransform */
YamlRead rl_read_viewpoint; /* a RaylaneViewpoint */
