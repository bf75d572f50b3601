/* Sensor files. docs/sensors.md describes the format. */
#include "base/float_mode.h"
#include "base/vec3.h"
#include "io/scan/intrinsics.h"
#include "io/scan/sensor_pose.h"

#include <raylane/scan_files.h>
#include <raylane/spelling.h>

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1, MAX_PRESETS = 16, DEFAULT_COLUMNS = 1024 };

YAML_ENUM(read_axes, RaylaneAxes, "axes", "own", "camera", "robot")

static size_t list_presets(const char *names[MAX_PRESETS])
{
    size_t count = 0;
    while (count < MAX_PRESETS && (names[count] = raylane_sensor_preset_name(count)))
        count++;
    return count;
}

static RaylaneStatus read_preset(const Yaml *yaml, const YamlNode *node, void *into)
{
    if (raylane_sensor_preset(yaml_text(yaml, node), into, NULL) == RAYLANE_OK)
        return RAYLANE_OK;
    const char *names[MAX_PRESETS];
    size_t unused;
    return rl_yaml_choice(yaml, node, "preset", names, list_presets(names), &unused);
}

static RaylaneStatus read_pair(const Yaml *yaml, const YamlNode *node, void *into)
{
    return rl_yaml_tuple(yaml, node, 2, "numbers", rl_yaml_number, into, sizeof(double));
}

static RaylaneStatus read_elevations(const Yaml *yaml, const YamlNode *node, void *into)
{
    RaylaneLidar *lidar = into;
    double from = 0, to = 0;
    const YamlField spread[] = {{"from", rl_yaml_number, &from, .required = true},
                                {"to", rl_yaml_number, &to, .required = true},
                                {"count", rl_yaml_unsigned, &lidar->beams, .required = true},
                                {0}};
    lidar->beams = node->count;
    RL_TRY(node->kind == YAML_MAPPING ? rl_yaml_fields(yaml, node, "evenly spaced elevations", spread, NULL)
                                      : rl_yaml_expect(yaml, node, YAML_LIST, "a list of angles in brackets"));
    if (lidar->beams < 1 || lidar->beams > RAYLANE_MAX_BEAMS)
        return rl_yaml_fail(yaml, node, "a LiDAR has 1 to %d beams, not %u", RAYLANE_MAX_BEAMS, lidar->beams);
    if (node->kind == YAML_LIST)
        return rl_yaml_tuple(yaml, node, node->count, "angles", rl_yaml_number, lidar->elevations, sizeof(double));
    raylane_spread_beams(lidar, from, to);
    return RAYLANE_OK;
}

static RaylaneStatus read_azimuth_offsets(const Yaml *yaml, const YamlNode *node, void *into)
{
    RaylaneLidar *lidar = into;
    return rl_yaml_tuple(yaml, node, lidar->beams, "angles, one for each beam,", rl_yaml_number, lidar->azimuth_offsets,
                         sizeof(double));
}

static RaylaneStatus read_lidar(const Yaml *yaml, const YamlNode *node, void *into)
{
    RaylaneSensorSpec *spec = into;
    if (node->kind == YAML_SCALAR)
        return read_preset(yaml, node, spec);
    RaylaneLidar *lidar = &spec->lidar;
    lidar->columns = DEFAULT_COLUMNS;
    const YamlField fields[] = {{"preset", read_preset, spec},
                                {"elevations", read_elevations, lidar, .required = !rl_yaml_find(yaml, node, "preset")},
                                {"azimuth_offsets", read_azimuth_offsets, lidar},
                                {"columns", rl_yaml_unsigned, &lidar->columns},
                                {"azimuths", read_pair, lidar->azimuths},
                                {0}};
    RL_TRY(rl_yaml_fields(yaml, node, "a LiDAR", fields, NULL));
    return rl_yaml_blame(yaml, node, node, raylane_check_sensor(spec, yaml->error));
}

static RaylaneStatus read_ideal_camera(const Yaml *yaml, const YamlNode *node, RaylaneIntrinsics *camera)
{
    double fov = 0;
    const YamlField fields[] = {{"width", rl_yaml_unsigned, &camera->width, .required = true},
                                {"height", rl_yaml_unsigned, &camera->height, .required = true},
                                {"fov", rl_yaml_positive, &fov},
                                {0}};
    RL_TRY(rl_yaml_fields(yaml, node, "a camera with a fov", fields, NULL));
    RL_TRY(rl_yaml_blame(yaml, node, node,
                         raylane_check_camera(&(RaylaneCamera){.target = {0, 0, 1}, .fov = fov}, yaml->error)));
    RL_TRY(rl_yaml_blame(yaml, node, node, raylane_check_image_size(camera->width, camera->height, yaml->error)));
    camera->fx = camera->fy = camera->height / (2 * tan(fov * PI / 360));
    camera->cx = (camera->width - 1) / 2.0;
    camera->cy = (camera->height - 1) / 2.0;
    return RAYLANE_OK;
}

static RaylaneStatus read_camera(const Yaml *yaml, const YamlNode *node, void *into)
{
    RaylaneSensorSpec *spec = into;
    RL_TRY(node->kind == YAML_SCALAR         ? rl_load_calibration(yaml, node, &spec->camera)
           : rl_is_calibration(yaml, node)   ? rl_read_calibration(yaml, node, &spec->camera)
           : rl_yaml_find(yaml, node, "fov") ? read_ideal_camera(yaml, node, &spec->camera)
                                             : rl_read_intrinsics(yaml, node, &spec->camera));
    if (spec->camera.width == 0)
        return rl_yaml_fail(yaml, node, "a camera needs a width and a height");
    return rl_yaml_blame(yaml, node, node, raylane_check_sensor(spec, yaml->error));
}

static RaylaneStatus read_limit(const Yaml *yaml, const YamlNode *node, void *into)
{
    const char *text = yaml_text(yaml, node);
    *(double *)into = INFINITY;
    return strcasecmp(text + (*text == '.'), "inf") == 0 ? RAYLANE_OK : rl_yaml_number(yaml, node, into);
}

static RaylaneStatus read_range(const Yaml *yaml, const YamlNode *node, void *into)
{
    RaylaneSensorSpec *spec = into;
    double limits[2];
    RL_TRY(rl_yaml_tuple(yaml, node, 2, "distances", read_limit, limits, sizeof *limits));
    if (!(limits[0] >= 0 && limits[1] > limits[0]))
        return rl_yaml_fail(yaml, node, "a range is [nearest, farthest], from 0 up");
    spec->min_range = limits[0];
    spec->max_range = limits[1];
    return RAYLANE_OK;
}

static RaylaneStatus read_noise(const Yaml *yaml, const YamlNode *node, void *into)
{
    RaylaneSensorSpec *spec = into;
    RaylaneNoise *noise = &spec->noise;
    uint32_t seed = 0;
    const YamlField fields[] = {{"sigma", rl_yaml_number, &noise->sigma},
                                {"linear", rl_yaml_number, &noise->linear},
                                {"quadratic", rl_yaml_number, &noise->quadratic},
                                {"dropout", rl_yaml_number, &noise->dropout},
                                {"seed", rl_yaml_unsigned, &seed},
                                {0}};
    RL_TRY(node->kind == YAML_SCALAR ? rl_yaml_number(yaml, node, &noise->sigma)
                                     : rl_yaml_fields(yaml, node, "the noise", fields, NULL));
    noise->seed = seed;
    return rl_yaml_blame(yaml, node, node, raylane_check_sensor(spec, yaml->error));
}

static RaylaneStatus read_sensor(const Yaml *yaml, const YamlNode *root, RaylaneSensorFile *file)
{
    RaylaneSensorSpec *spec = &file->spec;
    if (rl_is_calibration(yaml, root))
        return read_camera(yaml, root, spec);
    RL_TRY(rl_yaml_check_version(yaml, root, "sensor", FORMAT_VERSION));
    const YamlNode *camera = NULL, *lidar = NULL, *range = NULL, *noise = NULL, *axes = NULL, *mount = NULL;
    const YamlField fields[] = {{"camera", rl_yaml_node, &camera},
                                {"lidar", rl_yaml_node, &lidar},
                                {"range", rl_yaml_node, &range},
                                {"noise", rl_yaml_node, &noise},
                                {"axes", rl_yaml_node, &axes},
                                {"mount", rl_yaml_node, &mount},
                                {"pose", rl_read_viewpoint, &file->viewpoint},
                                {"version"},
                                {0}};
    RL_TRY(rl_yaml_fields(yaml, root, "a sensor", fields, NULL));
    if (!camera == !lidar)
        return rl_yaml_fail(yaml, lidar ? lidar : root, "a sensor needs one of the keys \"camera\" and \"lidar\"");
    RL_TRY(camera ? read_camera(yaml, camera, spec) : read_lidar(yaml, lidar, spec));
    if (range)
        RL_TRY(read_range(yaml, range, spec));
    if (noise)
        RL_TRY(read_noise(yaml, noise, spec));
    if (axes)
        RL_TRY(read_axes(yaml, axes, &spec->axes));
    file->has_mount = axes || mount;
    return mount ? rl_read_mount(yaml, mount, &spec->mount) : RAYLANE_OK;
}

static RaylaneStatus read_input(const Input *input, RaylaneSensorFile *file, RaylaneError *error)
{
    const FloatMode callers = float_mode_enter();
    Yaml yaml;
    RaylaneStatus status = rl_parse_sensor_yaml(input, &yaml, error);
    if (status == RAYLANE_OK)
        status = read_sensor(&yaml, yaml.nodes.items, file);
    rl_yaml_free(&yaml);
    float_mode_leave(callers);
    return status;
}

RaylaneStatus raylane_sensor_parse(const char *text, RaylaneSensorFile *file, RaylaneError *error)
{
    memset(file, 0, sizeof *file);
    return read_input(&(Input){"sensor", text, strlen(text)}, file, error);
}

static RaylaneStatus fail_unknown_name(const char *name, RaylaneError *error)
{
    const char *names[MAX_PRESETS];
    const size_t count = list_presets(names);
    const char *closest = raylane_closest_name(name, names, count);
    if (closest)
        return rl_bad_input(error, "%s: there is no such file or preset; did you mean \"%s\"?", name, closest);
    char list[RAYLANE_MESSAGE_SIZE / 2] = "";
    for (size_t i = 0; i < count; i++)
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", i ? ", " : "", names[i]);
    return rl_bad_input(error, "%s: there is no such file or preset; the presets are %s", name, list);
}

RaylaneStatus raylane_sensor_load(const char *path, RaylaneSensorFile *file, RaylaneError *error)
{
    memset(file, 0, sizeof *file);
    if (raylane_sensor_preset(path, &file->spec, NULL) == RAYLANE_OK)
        return RAYLANE_OK;
    if (!strpbrk(path, "./") && strcmp(path, "-") != 0 && access(path, F_OK) != 0)
        return fail_unknown_name(path, error);
    Input input;
    RL_TRY(rl_input_open(path, &input, error));
    const RaylaneStatus status = read_input(&input, file, error);
    rl_input_close(&input);
    return status;
}
