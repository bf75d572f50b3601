/* OpenCV's two models of distortion, as one. The standard model bends a direction's point at a depth of 1. The fisheye
 * bends the point that lies as far from the middle as the direction's angle from the axis. */
#pragma once

#include "base/vec3.h"

#include <raylane/camera.h>

typedef struct Distortion {
    bool is_present, is_fisheye, is_tilted;
    double above[4], below[3]; /* the radial factor is (1 + above[0] r^2 + ...) / (1 + below[0] r^2 + ...) */
    double tangential[2], prism[4];
    Vec3 tilt[3], untilt[3]; /* the rows of two homographies */
    double fold;             /* the r^2 up to which the distorted radius grows */
} Distortion;

RaylaneStatus rl_prepare_distortion(const RaylaneIntrinsics *intrinsics, Distortion *distortion, RaylaneError *error);
