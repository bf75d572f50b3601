/* Depth cameras and spinning LiDARs. docs/sensors.md has the axes, the presets and examples.
 *
 * A camera's own axes are OpenCV's: x right, y down, z forward. A LiDAR's are those of ROS: x forward, y left, z up.
 * A sensor is mounted on a body, and a pose places that body in the world. By default the body is the sensor itself. */
#ifndef RAYLANE_SCAN_H
#define RAYLANE_SCAN_H

#include "camera.h"

enum { RAYLANE_MAX_BEAMS = 2048, RAYLANE_MAX_SCAN_SIDE = 65535, RAYLANE_MAX_SCAN_RAYS = 1 << 27 };

/* Angles are in degrees. A scan has a row for each beam, the highest first, and a column for each firing. */
typedef struct RaylaneLidar {
    unsigned beams;
    unsigned columns;
    /* Of the first and the last column, anticlockwise from x as seen from above. A whole turn leaves out its end.
     * Zeros mean 180 to -180, so that a scan reads as a panorama with forward in the middle. */
    double azimuths[2];
    double elevations[RAYLANE_MAX_BEAMS];      /* of each beam, in any order: from -90 to 90 */
    double azimuth_offsets[RAYLANE_MAX_BEAMS]; /* of each beam, added to its column's azimuth */
} RaylaneLidar;

/* Spaces the elevations of its `beams` evenly from one angle to another. */
RAYLANE_API void raylane_spread_beams(RaylaneLidar *lidar, double first, double last);

/* Gaussian, along the ray, with a deviation of sigma + linear * d + quadratic * d^2 at the distance d. */
typedef struct RaylaneNoise {
    double sigma, linear, quadratic;
    double dropout; /* the share of returns that are lost, from 0 to 1 */
    uint64_t seed;
} RaylaneNoise;

typedef enum RaylaneAxes {
    RAYLANE_AXES_OWN,    /* the sensor's */
    RAYLANE_AXES_CAMERA, /* x right, y down, z forward */
    RAYLANE_AXES_ROBOT   /* x forward, y left, z up */
} RaylaneAxes;

/* Set either `camera`, with its width and height, or `lidar`. Limits and noise apply to the distance that the sensor
 * measures: depth for a standard camera, and range for a fisheye or a LiDAR. */
typedef struct RaylaneSensorSpec {
    RaylaneIntrinsics camera;
    RaylaneLidar lidar;
    double min_range; /* a nearer surface still blocks the ray, and gives no return */
    double max_range; /* 0 means infinity */
    RaylaneNoise noise;
    RaylaneAxes axes; /* the body's. The sensor starts at its origin, upright and facing forward, */
    RaylaneTransform
        mount; /* and is then moved by this, which is rigid and in the body's axes; zeros mean not at all */
} RaylaneSensorSpec;

/* Fills in a common LiDAR, with ranges in metres and no noise. Case and punctuation in the name do not matter. */
RAYLANE_API RaylaneStatus raylane_sensor_preset(const char *name, RaylaneSensorSpec *spec, RaylaneError *error);

/* Such as "vlp-16". Null past the last. */
RAYLANE_API const char *raylane_sensor_preset_name(size_t index);

/* Says what is wrong with a sensor, if anything. */
RAYLANE_API RaylaneStatus raylane_check_sensor(const RaylaneSensorSpec *spec, RaylaneError *error);

/* A sensor with its rays worked out. It never changes, so many threads may use it at once, on any scenes. */
typedef struct RaylaneSensor RaylaneSensor;

RAYLANE_API RaylaneStatus raylane_sensor_create(const RaylaneSensorSpec *spec, RaylaneSensor **sensor,
                                                RaylaneError *error);

/* `sensor` may be null. */
RAYLANE_API void raylane_sensor_destroy(RaylaneSensor *sensor);

typedef struct RaylaneSensorInfo {
    unsigned width, height; /* of a scan */
    bool is_lidar;
    size_t blind_pixels; /* those that no direction maps to, which always miss */
} RaylaneSensorInfo;

RAYLANE_API RaylaneSensorInfo raylane_sensor_info(const RaylaneSensor *sensor);

/* The pose at a position, turned by a quaternion in the order x, y, z, w, whose length must be within 1% of 1. */
RAYLANE_API RaylaneStatus raylane_pose_from_quaternion(const double position[3], const double quaternion[4],
                                                       RaylaneTransform *pose, RaylaneError *error);

/* The pose in which the sensor's body is at the view's eye, faces its target, and has its up. */
RAYLANE_API RaylaneStatus raylane_aim_sensor(const RaylaneSensorSpec *spec, const RaylaneCamera *view,
                                             RaylaneTransform *pose, RaylaneError *error);

typedef struct RaylaneScanOptions {
    const RaylaneTransform *pose; /* world from body, rigid; null means the identity */
    uint64_t frame;               /* noise depends on this, the seed and the pixel, and on nothing else */
    bool in_world;                /* positions and normals are in the world's frame, and not in the sensor's own */
    uint32_t mask;                /* the sensor sees objects whose mask shares a bit with it; 0 means all bits */
    unsigned threads;             /* a cap on the scene's threads; 0 means none */
    RaylaneProgress progress;
} RaylaneScanOptions;

/* Where results go: packed arrays with an item for each pixel, row by row from the top. Leave null the fields that you
 * do not want. A miss has infinite distances, ids of -1, and NaN elsewhere. */
typedef struct RaylaneScan {
    RaylanePrecision precision; /* of the `void *` fields. Rays are traced in doubles either way. */
    void *depth;                /* along the sensor's forward axis; negative behind it */
    void *range;                /* along the ray */
    void *position;             /* x, y, z */
    void *normal;               /* x, y, z: geometric, unit, turned to face the sensor */
    int32_t *object;
    int32_t *primitive;
    size_t returns;      /* set by the call: how many pixels did not miss */
    size_t stalled_rays; /* set by the call, as in RaylaneHits */
} RaylaneScan;

/* One frame of a committed scene. `options` may be null. */
RAYLANE_API RaylaneStatus raylane_scan(const RaylaneScene *scene, const RaylaneSensor *sensor,
                                       const RaylaneScanOptions *options, RaylaneScan *scan, RaylaneError *error);

/* Places in a camera's picture, as x and y. They may lie between the pixels' centres, or outside the picture. */
typedef struct RaylanePixels {
    size_t count;
    RaylanePrecision precision;
    RaylaneArray coordinates;
} RaylanePixels;

/* Where the line of sight through each meets the scene, with no range limits and no noise. `scan` gets an item for
 * each. `options` may be null. */
RAYLANE_API RaylaneStatus raylane_locate_pixels(const RaylaneScene *scene, const RaylaneSensor *camera,
                                                const RaylanePixels *pixels, const RaylaneScanOptions *options,
                                                RaylaneScan *scan, RaylaneError *error);

/* The same for one plane, which is object 0. A pixel on or above its horizon misses. */
RAYLANE_API RaylaneStatus raylane_locate_pixels_on_plane(const RaylanePlane *ground, const RaylaneSensor *camera,
                                                         const RaylanePixels *pixels, const RaylaneScanOptions *options,
                                                         RaylaneScan *scan, RaylaneError *error);

typedef struct RaylaneProjection {
    size_t count;
    RaylanePrecision precision;   /* of the points and the results */
    RaylaneArray points;          /* in the world */
    const RaylaneTransform *pose; /* as in RaylaneScanOptions */
    void *pixels;                 /* receives x and y for each; NaN where the lens cannot see, as behind the camera */
    void *depth;                  /* optional */
    unsigned threads;             /* 0 means every core */
    RaylaneProgress progress;
} RaylaneProjection;

/* From the world to a camera's picture, as cv::projectPoints does. A pixel may lie outside the picture. */
RAYLANE_API RaylaneStatus raylane_project_points(const RaylaneSensor *camera, const RaylaneProjection *projection,
                                                 RaylaneError *error);

#endif
