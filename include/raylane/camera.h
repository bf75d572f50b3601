/* Cameras: perspective, orthographic and thin-lens, with OpenCV's models of distortion. */
#ifndef RAYLANE_CAMERA_H
#define RAYLANE_CAMERA_H

#include "scene.h"

typedef enum RaylaneLensModel {
    RAYLANE_LENS_STANDARD, /* OpenCV's usual one; in ROS, plumb_bob and rational_polynomial */
    RAYLANE_LENS_FISHEYE   /* cv::fisheye; in ROS, equidistant. It may see beyond 90 degrees from its axis. */
} RaylaneLensModel;

enum { RAYLANE_DISTORTION_TERMS = 14, RAYLANE_FISHEYE_TERMS = 4 };

/* As in OpenCV, in pixels: x right, y down, and the first pixel's centre at (0, 0). */
typedef struct RaylaneIntrinsics {
    double fx, fy; /* fx = 0 means that there are none; fy = 0 means fx */
    double cx, cy;
    unsigned width, height; /* the size that they were measured at, to be scaled from; 0 means the picture's */
    double skew;            /* the camera matrix's entry between fx and cx */
    RaylaneLensModel model;
    /* k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4, tau x, tau y; for a fisheye, k1 to k4. Past the angle at which
     * the distortion folds back, the lens sees nothing. */
    double distortion[RAYLANE_DISTORTION_TERMS];
} RaylaneIntrinsics;

/* At most one of `fov`, `view_height` and `intrinsics` may be set. */
typedef struct RaylaneCamera {
    double eye[3];
    double target[3];   /* a point on its axis */
    double up[3];       /* zero means +y, or -z for a camera that looks along y */
    double fov;         /* vertical, in degrees, below 180; 0 means 40 */
    double view_height; /* makes it orthographic: the length that the picture spans from top to bottom */
    RaylaneIntrinsics intrinsics;
    double aperture;       /* the lens's diameter; 0 is a pinhole */
    double focus_distance; /* the depth that is sharp; 0 means the target's */
} RaylaneCamera;

/* Says what is wrong with a camera, if anything. */
RAYLANE_API RaylaneStatus raylane_check_camera(const RaylaneCamera *camera, RaylaneError *error);

/* Sets eye, target and up from a rigid pose in OpenCV's axes: x right, y down and z forward. */
RAYLANE_API RaylaneStatus raylane_pose_camera(RaylaneCamera *camera, const RaylaneTransform *world_from_camera,
                                              RaylaneError *error);

#endif
