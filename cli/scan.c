/* raylane scan: a sensor in a scene, to images and point clouds. */
#include "interrupt.h"
#include "progress.h"
#include "scan_request.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { PATH_SIZE = 4096 };

static bool makes_table(const ScanRequest *request)
{
    return request->pixels || request->points;
}

static RaylaneStatus load_sensor(ScanJob *job, RaylaneError *error)
{
    const ScanRequest *request = &job->request;
    RaylaneSensorSpec *spec = &job->file.spec;
    TRY(raylane_sensor_load(request->sensor, &job->file, error));
    if (request->axes != RAYLANE_AXES_OWN && job->file.has_mount)
        exit_with_usage(&scan_command, "%s has its own axes or mount, so leave out --axes", request->sensor);
    if (makes_table(request) && spec->lidar.beams)
        exit_with_usage(&scan_command, "only a camera has pixels, and %s is a LiDAR", request->sensor);
    spec->axes = job->file.has_mount ? spec->axes : request->axes;
    spec->noise.seed = request->seed < 0 ? spec->noise.seed : (uint64_t)request->seed;
    return raylane_sensor_create(spec, &job->sensor, error);
}

static RaylaneStatus load_poses(ScanJob *job, RaylaneError *error)
{
    RaylaneRecording *recording = &job->request.recording;
    recording->poses = &job->placement.pose;
    size_t count = 1;
    if (job->request.poses) {
        TRY(raylane_trajectory_load(job->request.poses, &printed_warnings, &job->trajectory, error));
        recording->poses = job->trajectory.poses;
        count = job->trajectory.count;
    }
    if (recording->first >= count)
        exit_with_usage(&scan_command, "there is no frame %zu; %s has %zu poses, from 0", recording->first,
                        job->request.poses, count);
    recording->end = recording->end < count ? recording->end : count;
    return RAYLANE_OK;
}

static void name_outputs(ScanJob *job)
{
    ScanRequest *request = &job->request;
    for (size_t i = 0; i < request->output_count; i++) {
        RaylaneError error;
        if (raylane_name_scan_output(request->outputs[i], job->file.spec.lidar.beams, &job->outputs[i], &error))
            exit_with_usage(&scan_command, "%s", error.message);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(job->outputs[earlier].path, job->outputs[i].path) == 0)
                exit_with_usage(&scan_command, "%s is given as an output twice", job->outputs[i].path);
    }
    request->recording.outputs = job->outputs;
    request->recording.output_count = request->output_count;
}

static void name_frame(const ScanJob *job, size_t output, size_t frame, char path[PATH_SIZE])
{
    const char *given = makes_table(&job->request) ? job->request.outputs[output] : job->outputs[output].path;
    const bool is_numbered = job->request.recording.is_numbered && !makes_table(&job->request);
    char *numbered = is_numbered ? raylane_frame_path(given, frame) : NULL;
    RaylaneError error;
    if (is_numbered && !numbered)
        exit(exit_status(no_memory(&error), &error));
    snprintf(path, PATH_SIZE, "%s", numbered ? numbered : given);
    free(numbered);
}

/* Once before loading the document, to fail early, and once when its files are known. */
static void require_outputs(const ScanJob *job)
{
    const ScanRequest *request = &job->request;
    const RaylaneRecording *frames = &request->recording;
    const char *const inputs[] = {request->arguments.file, request->sensor, request->poses, request->pixels,
                                  request->points};
    const size_t end = makes_table(request) ? frames->first + 1 : frames->end;
    for (size_t frame = frames->first; frame < end; frame += frames->step)
        for (size_t output = 0; output < request->output_count; output++) {
            char path[PATH_SIZE];
            name_frame(job, output, frame, path);
            if (job->document)
                protect_document(&scan_command, path, job->document);
            else
                require_output(&scan_command, path, inputs, sizeof inputs / sizeof *inputs);
        }
}

static void tell_placement(const RaylanePlacement *placement)
{
    static const char *const places[] = {[RAYLANE_PLACED_AT_CAMERA] = "at the file's camera",
                                         [RAYLANE_PLACED_OUTSIDE] = "outside the scene, facing it",
                                         [RAYLANE_PLACED_ON_GROUND] = "over the ground in the middle of the scene"};
    if (placement->placing == RAYLANE_PLACED_AS_GIVEN)
        return;
    const double(*rows)[4] = placement->pose.rows;
    const double *up = placement->up;
    const int axis = fabs(up[0]) > 0.7 ? 0 : fabs(up[2]) > 0.7 ? 2 : 1;
    print_note("no pose was given, so the sensor is %s: --eye %.9g,%.9g,%.9g --up %s%c", places[placement->placing],
               rows[0][3], rows[1][3], rows[2][3], up[axis] < 0 ? "-" : "", "xyz"[axis]);
}

/* The command line's words go over those of the sensor file. */
static RaylaneStatus place_sensor(ScanJob *job, RaylaneError *error)
{
    const RaylaneViewpoint *given = &job->request.viewpoint;
    RaylaneViewpoint viewpoint = job->file.viewpoint;
    viewpoint.has_pose &= !given->has_eye && !given->has_target;
    viewpoint.has_eye |= given->has_eye;
    viewpoint.has_target |= given->has_target;
    const bool has_up = given->up[0] != 0 || given->up[1] != 0 || given->up[2] != 0;
    const bool goes_by_ground = !job->document && viewpoint.up[0] == 0 && viewpoint.up[1] == 0 && viewpoint.up[2] == 0;
    for (int i = 0; i < 3; i++) {
        viewpoint.eye[i] = given->has_eye ? given->eye[i] : viewpoint.eye[i];
        viewpoint.target[i] = given->has_target ? given->target[i] : viewpoint.target[i];
        viewpoint.up[i] = has_up ? given->up[i] : goes_by_ground ? job->request.ground.normal[i] : viewpoint.up[i];
    }
    TRY(raylane_place_sensor(job->document, &job->file.spec, &viewpoint, &job->placement, error));
    tell_placement(&job->placement);
    return RAYLANE_OK;
}

static const char *detail_of(const RaylaneScanOutput *output, const RaylaneRecording *recording)
{
    const RaylaneScanContent content = output->content;
    if (content == RAYLANE_SCAN_CLOUD || content == RAYLANE_SCAN_POSITION || content == RAYLANE_SCAN_NORMAL ||
        content == RAYLANE_SCAN_LAYERS)
        return recording->in_world ? ", in the world's frame" : ", in the sensor's frame";
    if (content == RAYLANE_SCAN_PREVIEW || strcasecmp(strrchr(output->path, '.'), ".png") != 0)
        return "";
    if (content == RAYLANE_SCAN_OBJECT || content == RAYLANE_SCAN_PRIMITIVE)
        return " + 1, in 16 bits";
    return recording->save.depth_scale > 0 ? ", scaled, in 16 bits"
                                           : " x 1000, in 16 bits; -o preview.png is for looking at";
}

static void tell_outputs(const ScanJob *job)
{
    const RaylaneRecording *recording = &job->request.recording;
    for (size_t i = 0; i < recording->output_count; i++) {
        char first[PATH_SIZE], more[64] = "";
        name_frame(job, i, recording->first, first);
        if (recording->frames > 1)
            snprintf(more, sizeof more, " and %zu more", recording->frames - 1);
        print_note("wrote %s%s: %s%s", first, more, raylane_scan_content_name(job->outputs[i].content),
                   detail_of(&job->outputs[i], recording));
    }
}

static void tell_faults(const ScanJob *job)
{
    const RaylaneRecording *recording = &job->request.recording;
    const RaylaneSensorSpec *spec = &job->file.spec;
    const RaylaneSensorInfo info = raylane_sensor_info(job->sensor);
    if (info.blind_pixels)
        print_note("%zu of %u pixels lie beyond what the lens's distortion reaches, and miss", info.blind_pixels,
                   info.width * info.height);
    if (recording->zeroed)
        print_warning("%zu values do not fit a 16-bit PNG and are 0 there; use --depth-scale for distances, or .npy",
                      recording->zeroed);
    if (recording->empty_frames)
        print_warning("in %zu of %zu frames the sensor saw nothing from %g to %g away", recording->empty_frames,
                      recording->frames, spec->min_range, spec->max_range > 0 ? spec->max_range : INFINITY);
    if (recording->stalled_rays)
        print_warning("marches through a field that ran out of steps, and count as hits there: %zu",
                      recording->stalled_rays);
}

static bool show_progress(void *user, double done)
{
    draw_progress(user, done);
    return !is_interrupted();
}

static RaylaneStatus record(ScanJob *job, RaylaneError *error)
{
    RaylaneRecording *recording = &job->request.recording;
    if (job->request.poses && job->file.spec.lidar.beams && !job->file.has_mount && !job->request.axes)
        print_note("the poses are taken as the LiDAR's own, x forward and z up; for a camera's, give --axes camera");
    if (!job->request.has_precision)
        recording->precision = raylane_precision_for_poses(
            recording->poses, job->request.poses ? job->trajectory.count : 1, recording->in_world);
    ProgressBar bar = {"scanning"};
    recording->progress = (RaylaneProgress){show_progress, &bar};
    defer_interrupts();
    const RaylaneStatus status = raylane_record(raylane_document_scene(job->document), job->sensor, recording, error);
    recording->progress = (RaylaneProgress){0};
    erase_progress(&bar);
    if (status == RAYLANE_OK) {
        tell_outputs(job);
        tell_faults(job);
    }
    return status;
}

static RaylaneStatus run_job(ScanJob *job, RaylaneError *error)
{
    const ScanRequest *request = &job->request;
    TRY(load_sensor(job, error));
    TRY(load_poses(job, error));
    if (makes_table(request))
        TRY(load_pixel_table(job, error));
    else
        name_outputs(job);
    require_outputs(job);
    if (request->arguments.file) {
        TRY(load_document(&request->arguments, FOR_GEOMETRY, &job->document, error));
        require_outputs(job);
        TRY(raylane_scene_commit(raylane_document_scene(job->document), NULL, error));
    }
    if (!request->poses)
        TRY(place_sensor(job, error));
    return makes_table(request) ? write_pixel_table(job, error) : record(job, error);
}

static int run(char **words)
{
    ScanJob job = {0};
    read_scan_request(words, &job.request);
    RaylaneError error;
    const RaylaneStatus status = run_job(&job, &error);
    raylane_table_free(&job.table);
    raylane_document_destroy(job.document);
    raylane_trajectory_free(&job.trajectory);
    raylane_sensor_destroy(job.sensor);
    end_if_interrupted();
    return exit_status(status, &error);
}

const Command scan_command = {
    .name = "scan",
    .summary = "simulate a depth camera or a LiDAR",
    .usage = "FILE --sensor S [--poses T] -o PATH [-o PATH ...]",
    .description =
        "Shows FILE to a depth camera or a spinning LiDAR. The presets are vlp-16, hdl-32e and os1-128.\n" ABOUT_FILE
        "\n"
        "An output's name says what goes in it, or else give WHAT=PATH:\n"
        "  depth, range, normal   .npy, .exr or 16-bit .png (distances in millimetres)\n"
        "  id, object, primitive  .npy, .exr or 16-bit .png\n"
        "  position               .npy\n"
        "  preview                .png or .jpg, in colour\n"
        "  any other name         .ply or .pcd: a cloud; .exr: all layers; else depth, or a LiDAR's range\n"
        "With --poses, the frame's number goes before the extension, or in place of %06d or ####.\n",
    .examples = "raylane scan room.yaml --sensor vlp-16 -o cloud.ply -o preview.png\n"
                "raylane scan room.yaml --sensor calibration.yaml --poses tum.txt -o depth/%06d.png\n"
                "raylane scan town.ply --sensor os1-128 --poses kitti.txt --axes camera --frame world -o cloud.pcd\n"
                "raylane scan --sensor camera.yaml --eye 0,0,2 --target 9,0,0 --pixels feet.csv --ground 0,0,1,0\n",
    .files = MAY_TAKE_MODEL,
    .run = run,
};
