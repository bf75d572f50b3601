/* A camera's intrinsics, as sensor files, scene files and calibration files give them. */
#pragma once

#include "io/yaml_read.h"

#include <raylane/camera.h>

/* Into a RaylaneIntrinsics: a mapping of fx, cx and so on. */
YamlRead rl_read_intrinsics;

YamlRead rl_read_lens_model; /* a RaylaneLensModel, by our name or by that of ROS */

/* A list of as many coefficients as the intrinsics' model may have. */
RaylaneStatus rl_read_distortion(const Yaml *yaml, const YamlNode *node, RaylaneIntrinsics *intrinsics);

/* Places any fault of the intrinsics within `node`. */
RaylaneStatus rl_check_intrinsics(const Yaml *yaml, const YamlNode *node, const RaylaneIntrinsics *intrinsics);

/* Parses YAML that may be a calibration: OpenCV's first line is not valid YAML, and a ROS topic repeats its message.
 * Free the tree even after a failure. */
RaylaneStatus rl_parse_sensor_yaml(const Input *input, Yaml *yaml, RaylaneError *error);

bool rl_is_calibration(const Yaml *yaml, const YamlNode *root);
RaylaneStatus rl_read_calibration(const Yaml *yaml, const YamlNode *root, RaylaneIntrinsics *intrinsics);

/* Reads the calibration file that a value names, from the folder of the value's own file. */
RaylaneStatus rl_load_calibration(const Yaml *yaml, const YamlNode *name, RaylaneIntrinsics *intrinsics);
