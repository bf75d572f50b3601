/* Sensor files, pose files, and the images and point clouds of scans. Part of libraylane-io; docs/sensors.md describes
 * the formats. Each file that is written appears whole or not at all, as output.h describes. */
#ifndef RAYLANE_SCAN_FILES_H
#define RAYLANE_SCAN_FILES_H

#include "document.h"
#include "scan.h"

/* As much as is known of where a sensor's body stands. A pose leaves the rest unused. */
typedef struct RaylaneViewpoint {
    bool has_pose, has_eye, has_target;
    RaylaneTransform pose;
    double eye[3], target[3];
    double up[3]; /* zero means the document's */
} RaylaneViewpoint;

typedef struct RaylaneSensorFile {
    RaylaneSensorSpec spec;
    RaylaneViewpoint viewpoint;
    bool has_mount; /* it gives `axes` or a `mount`, and so says what a pose is of */
} RaylaneSensorFile;

/* Reads a sensor file, or a camera's calibration as ROS or OpenCV saves it. "-" is standard input. The name of a preset
 * serves in place of a path. */
RAYLANE_API RaylaneStatus raylane_sensor_load(const char *path, RaylaneSensorFile *file, RaylaneError *error);

/* The same, from a file's text. A calibration that it names is looked for from the working folder. */
RAYLANE_API RaylaneStatus raylane_sensor_parse(const char *text, RaylaneSensorFile *file, RaylaneError *error);

/* What gave a sensor its place. */
typedef enum RaylanePlacing {
    RAYLANE_PLACED_AS_GIVEN,
    RAYLANE_PLACED_AT_CAMERA, /* the document's own */
    RAYLANE_PLACED_OUTSIDE,   /* facing the middle of the scene */
    RAYLANE_PLACED_ON_GROUND  /* a LiDAR, over the ground in the middle of the scene */
} RaylanePlacing;

typedef struct RaylanePlacement {
    RaylaneTransform pose;
    RaylanePlacing placing;
    double up[3]; /* the one that was used */
} RaylanePlacement;

/* Supplies what a viewpoint leaves out. With no target, a camera faces the middle of the scene and a LiDAR stands
 * level. The document's scene must be committed. `viewpoint` may be null, and so may `document` if there is a pose or
 * an eye. */
RAYLANE_API RaylaneStatus raylane_place_sensor(RaylaneDocument *document, const RaylaneSensorSpec *spec,
                                               const RaylaneViewpoint *viewpoint, RaylanePlacement *placement,
                                               RaylaneError *error);

typedef struct RaylaneTrajectory {
    RaylaneTransform *poses; /* world from body */
    size_t count;
} RaylaneTrajectory;

/* Reads a pose from each row of a text file: in TUM's form, with or without the time, in KITTI's, or as a whole 4 x 4
 * matrix. "-" is standard input. On failure `trajectory` is left empty. `warnings` may be null. */
RAYLANE_API RaylaneStatus raylane_trajectory_load(const char *path, const RaylaneWarnings *warnings,
                                                  RaylaneTrajectory *trajectory, RaylaneError *error);

/* Releases the poses and leaves the trajectory empty. */
RAYLANE_API void raylane_trajectory_free(RaylaneTrajectory *trajectory);

typedef enum RaylaneScanContent {
    RAYLANE_SCAN_DEPTH,     /* .npy, .exr or .png */
    RAYLANE_SCAN_RANGE,     /* the same */
    RAYLANE_SCAN_NORMAL,    /* the same */
    RAYLANE_SCAN_ID,        /* object and primitive: .npy or .exr */
    RAYLANE_SCAN_OBJECT,    /* .npy or .png */
    RAYLANE_SCAN_PRIMITIVE, /* the same */
    RAYLANE_SCAN_POSITION,  /* .npy */
    RAYLANE_SCAN_LAYERS,    /* depth, range, normal and id: .exr */
    RAYLANE_SCAN_PREVIEW,   /* distance as colour: .png or .jpg */
    RAYLANE_SCAN_CLOUD      /* position, range, ids, and each point's place in the scan: .ply or .pcd */
} RaylaneScanContent;

/* Such as "depth". Null past the last. */
RAYLANE_API const char *raylane_scan_content_name(RaylaneScanContent content);

typedef struct RaylaneScanOutput {
    const char *path; /* its extension gives the format */
    RaylaneScanContent content;
} RaylaneScanOutput;

/* Works out what a name asks for: "normal=out.npy" says so, "normals.npy" and "depth/0.png" have a telling word, and
 * otherwise the extension and the kind of sensor decide. The output's path points into `name`. */
RAYLANE_API RaylaneStatus raylane_name_scan_output(const char *name, bool is_lidar, RaylaneScanOutput *output,
                                                   RaylaneError *error);

typedef struct RaylaneScanSaveOptions {
    double depth_scale;      /* a PNG's counts for each unit of distance; 0 means 1000, for metres to millimetres */
    double preview_range[2]; /* the distances at the two ends of the colours; zeros mean those of the scan itself */
    bool cloud_normals;
} RaylaneScanSaveOptions;

/* Writes one frame, which must have the fields that the content needs. A preview needs a camera's depth, but the range
 * of a fisheye or a LiDAR. `zeroed` gets the number of returns that a 16-bit PNG cannot hold, and has as 0. It and
 * `options` may be null. */
RAYLANE_API RaylaneStatus raylane_scan_save(const RaylaneScanOutput *output, const RaylaneSensor *sensor,
                                            const RaylaneScan *scan, const RaylaneScanSaveOptions *options,
                                            size_t *zeroed, RaylaneError *error);

/* A path with a frame's number in place of its "%d", "%06d" or "####", or else as in "depth.000012.png". Release it
 * with free(). Null if there is no memory. */
RAYLANE_API char *raylane_frame_path(const char *path, uint64_t frame);

/* A frame for each of the poses first, first + step, and so on below end. A frame's number is its pose's place. */
typedef struct RaylaneRecording {
    const RaylaneTransform *poses;
    size_t first, end;
    size_t step; /* 0 means 1 */
    const RaylaneScanOutput *outputs;
    size_t output_count;
    bool is_numbered; /* paths go through raylane_frame_path; several frames need it */

    bool in_world; /* as in RaylaneScanOptions */
    uint32_t mask; /* the same */
    RaylanePrecision precision;
    RaylaneScanSaveOptions save;
    unsigned threads; /* 0 means every core */
    RaylaneProgress progress;

    size_t frames, empty_frames;  /* set by the call: those that were written, and those of them with no return */
    size_t returns, stalled_rays; /* set by the call: sums over the frames */
    size_t zeroed;                /* set by the call: the sum over the frames and the outputs */
} RaylaneRecording;

/* Float32, which every program reads, unless positions are in the world's frame and a pose lies more than 1,000 from
 * its origin, where float32 would begin to lose the millimetres of a scene in metres. */
RAYLANE_API RaylanePrecision raylane_precision_for_poses(const RaylaneTransform *poses, size_t count, bool in_world);

/* Scans and saves every frame. Memory does not grow with their number. */
RAYLANE_API RaylaneStatus raylane_record(const RaylaneScene *scene, const RaylaneSensor *sensor,
                                         RaylaneRecording *recording, RaylaneError *error);

#endif
