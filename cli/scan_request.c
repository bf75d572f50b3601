#include "scan_request.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The options that need more reading than the parser gives them. A choice that was not made is -1. */
typedef struct Given {
    const char *eye, *target, *ground, *frames, *preview_range;
    int64_t mask;
    int up, axes, frame, precision;
} Given;

static void add_output(void *user, const char *name)
{
    ScanRequest *request = user;
    if (request->output_count == MAX_SCAN_OUTPUTS)
        exit_with_usage(&scan_command, "a scan takes up to %d outputs", MAX_SCAN_OUTPUTS);
    request->outputs[request->output_count++] = name;
}

/* Returns whether there is any text. */
static bool read_numbers(const char *option, const char *text, double *values, int count, const char *example)
{
    if (text && !parse_numbers(text, values, count))
        exit_with_usage(&scan_command, "%s takes %d numbers, such as %s, not \"%s\"", option, count, example, text);
    return text;
}

/* "5" is one frame. "5:9", ":9", "5:" and "::2" are as Python has them. */
static void read_frames(const char *text, RaylaneRecording *recording)
{
    size_t *const parts[] = {&recording->first, &recording->end, &recording->step};
    const char *at = text;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        const size_t digits = strspn(at, "0123456789");
        if (digits > 0 && digits < 10)
            *parts[i] = strtoul(at, NULL, 10);
        at += digits < 10 ? digits : 0;
        if (*at != ':' || i == 2)
            break;
        at++;
    }
    if (!strchr(text, ':'))
        recording->end = recording->first + 1;
    if (*at || recording->step == 0 || recording->end <= recording->first)
        exit_with_usage(&scan_command,
                        "--frames takes a number from 0, or FIRST:END[:STEP] such as 0:100:5, not \"%s\"", text);
}

static void read_place(const Given *given, ScanRequest *request)
{
    RaylaneViewpoint *viewpoint = &request->viewpoint;
    viewpoint->has_eye = read_numbers("--eye", given->eye, viewpoint->eye, 3, "0,1.5,-4");
    viewpoint->has_target = read_numbers("--target", given->target, viewpoint->target, 3, "0,1.5,-4");
    if (given->up >= 0)
        viewpoint->up[given->up % 3] = given->up < 3 ? 1 : -1;
    if (request->poses && (given->eye || given->target || given->up >= 0))
        exit_with_usage(&scan_command, "--poses places the sensor, so leave out --eye, --target and --up");
    if (given->frames && !request->poses)
        exit_with_usage(&scan_command, "--frames picks among --poses, so it needs them");
    if (given->frames)
        read_frames(given->frames, &request->recording);
    request->axes = (RaylaneAxes)(given->axes + 1);
}

static void read_table_job(const Given *given, ScanRequest *request)
{
    double plane[4] = {0};
    request->has_ground = read_numbers("--ground", given->ground, plane, 4, "0,0,1,0");
    request->ground = (RaylanePlane){.normal = {plane[0], plane[1], plane[2]}, .offset = plane[3]};
    if (request->has_ground && plane[0] == 0 && plane[1] == 0 && plane[2] == 0)
        exit_with_usage(&scan_command, "--ground needs a normal that is not zero");
    if (request->has_ground && !request->pixels)
        exit_with_usage(&scan_command, "--ground is what --pixels meet, so it needs them");
    if (request->pixels && request->points)
        exit_with_usage(&scan_command, "give --pixels or --project, not both");
    if (!request->pixels && !request->points)
        return;
    if (request->output_count == 0)
        add_output(request, "-");
    if (request->output_count > 1 || !raylane_is_table_path(request->outputs[0]))
        exit_with_usage(&scan_command, "pixels make one table, whose name must end in .csv or .npy");
}

static void require_inputs(const ScanRequest *request)
{
    if (!request->arguments.file && !request->has_ground && !request->points)
        exit_with_usage(&scan_command, "scan needs a scene or model file%s", request->pixels ? ", or --ground" : "");
    if (!request->sensor)
        exit_with_usage(&scan_command, "scan needs a sensor: --sensor camera.yaml, or a preset such as --sensor %s",
                        raylane_sensor_preset_name(0));
    if (request->output_count == 0)
        exit_with_usage(&scan_command, "scan needs an output, such as -o preview.png, -o depth.npy or -o cloud.ply");
    const char *const inputs[] = {request->sensor, request->poses, request->pixels, request->points};
    int piped = 0;
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++)
        piped += inputs[i] && strcmp(inputs[i], "-") == 0;
    if (piped > 1)
        exit_with_usage(&scan_command, "only one input can be standard input");
}

static void read_saving(const Given *given, ScanRequest *request)
{
    RaylaneRecording *recording = &request->recording;
    double *range = recording->save.preview_range;
    if (read_numbers("--preview-range", given->preview_range, range, 2, "0.5,20") &&
        !(range[0] >= 0 && range[1] > range[0]))
        exit_with_usage(&scan_command, "--preview-range must run upward, from 0 or more");
    recording->in_world = given->frame < 0 ? request->pixels != NULL : given->frame == 1;
    request->has_precision = given->precision >= 0;
    recording->precision = given->precision == 1 ? RAYLANE_FLOAT64 : RAYLANE_FLOAT32;
    recording->mask = (uint32_t)given->mask;
    recording->threads = request->arguments.threads;
    recording->is_numbered = request->poses;
}

void read_scan_request(char **words, ScanRequest *request)
{
    *request = (ScanRequest){.seed = -1, .recording = {.end = SIZE_MAX, .step = 1}};
    Given given = {.up = -1, .axes = -1, .frame = -1, .precision = -1};
    RaylaneScanSaveOptions *save = &request->recording.save;
    const Option options[] = {
        {"--sensor", NULL, "S", "a sensor file, a ROS or OpenCV calibration, or a preset", .text = &request->sensor},
        {"--output", "-o", "[WHAT=]PATH", "a file to write; give it once for each", .each = add_output,
         .user = request},
        {"--poses", NULL, "T", "a TUM or KITTI trajectory: a numbered frame for each pose", .text = &request->poses},
        {"--frames", NULL, "FIRST:END[:STEP]", "only these poses, from 0 and short of END", .text = &given.frames},
        {"--axes", NULL, "camera|robot", "what a pose is of: z forward and y down, or x forward and z up",
         .choice = &given.axes},
        {"--eye", NULL, "X,Y,Z", "where the sensor is, in place of a pose", .text = &given.eye},
        {"--target", NULL, "X,Y,Z", "what it faces", .text = &given.target},
        {"--up", NULL, "x|y|z|-x|-y|-z", "which way is up in FILE", .choice = &given.up},
        {"--frame", NULL, "sensor|world", "of points and normals (default: sensor; world for --pixels)",
         .choice = &given.frame},
        {"--precision", NULL, "32|64", "bits in .npy files and clouds (default: 32; 64 far out in the world)",
         .choice = &given.precision},
        {"--normals", NULL, NULL, "give clouds normals too", .flag = &save->cloud_normals},
        {"--depth-scale", NULL, "N", "a PNG's counts for each unit (default: 1000, metres to millimetres)",
         .number = &save->depth_scale, DBL_MIN, INFINITY},
        {"--preview-range", NULL, "NEAR,FAR", "the ends of a preview's colours (default: each frame's own)",
         .text = &given.preview_range},
        {"--seed", NULL, "N", "of the noise, in place of the sensor's", .integer = &request->seed, .max = INT64_MAX},
        {"--mask", NULL, "BITS", "see only the objects whose mask shares a bit with this", .integer = &given.mask, 1,
         UINT32_MAX},
        {"--pixels", NULL, "P", "where the pixels u,v in a CSV or .npy table meet FILE", .text = &request->pixels},
        {"--ground", NULL, "NX,NY,NZ,D", "meet them with the plane n.P = d instead", .text = &given.ground},
        {"--project", NULL, "P", "the pixels at which the points x,y,z in a table appear", .text = &request->points},
        {0},
    };
    request->arguments = parse_arguments(&scan_command, options, words);
    read_place(&given, request);
    read_table_job(&given, request);
    require_inputs(request);
    read_saving(&given, request);
}
