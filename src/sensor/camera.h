/* A camera, worked out for a picture's size. */
#pragma once

#include "sensor/distortion.h"

/* Pose and intrinsics as in OpenCV: x right, y down, z forward, the first pixel's centre at (0, 0). */
typedef struct Lens {
    Vec3 eye;
    Vec3 right, down, forward; /* unit, in the world */
    double pixel_size[2];      /* along x and y: at a depth of 1 or, if it is orthographic, at any */
    double center[2];
    double shear; /* how far x moves, in pixels, for each pixel of y */
    Distortion distortion;
    bool is_orthographic;
    double radius, focus_distance;
} Lens;

RaylaneStatus rl_lens_from_camera(const RaylaneCamera *camera, unsigned width, unsigned height, Lens *lens,
                                  RaylaneError *error);

/* The part of that which needs no pose. */
RaylaneStatus rl_lens_from_intrinsics(const RaylaneIntrinsics *intrinsics, unsigned width, unsigned height, Lens *lens,
                                      RaylaneError *error);
