/* Calibrations as other programs save them: the files of ROS's camera_calibration, a CameraInfo message as ROS 1 or 2
 * echoes it, and OpenCV's FileStorage. They describe the raw picture; what concerns rectifying it is passed over. */
#include "io/path.h"
#include "io/scan/intrinsics.h"
#include "io/text.h"

#include <stdlib.h>

typedef const char *const Keys[];

static Keys matrix_keys = {"camera_matrix", "K", "k", "cameraMatrix", NULL};
static Keys distortion_keys = {"distortion_coefficients", "D", "d", "distCoeffs", "dist_coeffs", "dist_coeff", NULL};
static Keys width_keys = {"image_width", "width", NULL}, height_keys = {"image_height", "height", NULL};

static const YamlNode *find_any(const Yaml *yaml, const YamlNode *root, Keys keys)
{
    const YamlNode *found = NULL;
    for (; !found && *keys; keys++)
        found = rl_yaml_find(yaml, root, *keys);
    return found;
}

static RaylaneStatus require_any(const Yaml *yaml, const YamlNode *root, Keys keys, const YamlNode **value)
{
    *value = find_any(yaml, root, keys);
    return *value ? RAYLANE_OK : rl_yaml_require(yaml, root, "a calibration", keys[0], value);
}

bool rl_is_calibration(const Yaml *yaml, const YamlNode *root)
{
    return find_any(yaml, root, matrix_keys) || find_any(yaml, root, distortion_keys);
}

/* A matrix is a list, or has one as its `data`. NumPy nests a list for each row. */
static const YamlNode *numbers_of(const Yaml *yaml, const YamlNode *matrix)
{
    const YamlNode *data = rl_yaml_find(yaml, matrix, "data");
    const bool is_one_row = matrix->kind == YAML_LIST && matrix->count == 1 && matrix[1].kind == YAML_LIST;
    return data ? data : is_one_row ? matrix + 1 : matrix;
}

static RaylaneStatus read_matrix(const Yaml *yaml, const YamlNode *node, RaylaneIntrinsics *intrinsics)
{
    double k[9];
    if (node->count == 3)
        RL_TRY(rl_yaml_tuple(yaml, node, 3, "rows", rl_yaml_vector, k, sizeof(double[3])));
    else
        RL_TRY(rl_yaml_tuple(yaml, node, 9, "numbers", rl_yaml_number, k, sizeof *k));
    if (k[0] == 0)
        return rl_yaml_fail(yaml, node, "the camera matrix has an fx of 0, so this camera is not calibrated");
    if (k[0] < 0 || k[4] <= 0 || k[3] != 0 || k[6] != 0 || k[7] != 0 || k[8] != 1)
        return rl_yaml_fail(yaml, node,
                            "a camera matrix is [fx, skew, cx, 0, fy, cy, 0, 0, 1], with fx and fy above 0");
    *intrinsics = (RaylaneIntrinsics){.fx = k[0], .fy = k[4], .cx = k[2], .cy = k[5], .skew = k[1]};
    return RAYLANE_OK;
}

static RaylaneStatus read_model(const Yaml *yaml, const YamlNode *root, RaylaneLensModel *model)
{
    const YamlNode *name = rl_yaml_find(yaml, root, "distortion_model");
    if (name && *yaml_text(yaml, name))
        return rl_read_lens_model(yaml, name, model);
    const YamlNode *flag = rl_yaml_find(yaml, root, "fisheye_model"); /* from OpenCV's calibration tutorial */
    *model = flag && strcmp(yaml_text(yaml, flag), "1") == 0 ? RAYLANE_LENS_FISHEYE : RAYLANE_LENS_STANDARD;
    return RAYLANE_OK;
}

static RaylaneStatus read_count(const Yaml *yaml, const YamlNode *mapping, const char *key, unsigned *count)
{
    const YamlNode *node = mapping ? rl_yaml_find(yaml, mapping, key) : NULL;
    *count = 0;
    return node ? rl_yaml_unsigned(yaml, node, count) : RAYLANE_OK;
}

/* A CameraInfo may say that its pictures are a region of the calibrated one, with pixels binned together. */
static RaylaneStatus crop_and_bin(const Yaml *yaml, const YamlNode *root, int axis, RaylaneIntrinsics *intrinsics)
{
    const YamlNode *region = rl_yaml_find(yaml, root, "roi");
    unsigned offset, length, binning;
    RL_TRY(read_count(yaml, region, axis ? "y_offset" : "x_offset", &offset));
    RL_TRY(read_count(yaml, region, axis ? "height" : "width", &length));
    RL_TRY(read_count(yaml, root, axis ? "binning_y" : "binning_x", &binning));
    double *center = axis ? &intrinsics->cy : &intrinsics->cx;
    unsigned *size = axis ? &intrinsics->height : &intrinsics->width;
    *center -= offset;
    *size = length ? length : *size;
    if (binning > 1) {
        *center = (*center + 0.5) / binning - 0.5;
        *size /= binning;
        *(axis ? &intrinsics->fy : &intrinsics->fx) /= binning;
        intrinsics->skew /= axis ? 1 : binning;
    }
    return RAYLANE_OK;
}

RaylaneStatus rl_read_calibration(const Yaml *yaml, const YamlNode *root, RaylaneIntrinsics *intrinsics)
{
    const YamlNode *node;
    RL_TRY(require_any(yaml, root, matrix_keys, &node));
    RL_TRY(read_matrix(yaml, numbers_of(yaml, node), intrinsics));
    RL_TRY(require_any(yaml, root, width_keys, &node));
    RL_TRY(rl_yaml_unsigned(yaml, node, &intrinsics->width));
    RL_TRY(require_any(yaml, root, height_keys, &node));
    RL_TRY(rl_yaml_unsigned(yaml, node, &intrinsics->height));
    RL_TRY(read_model(yaml, root, &intrinsics->model));
    RL_TRY(require_any(yaml, root, distortion_keys, &node));
    RL_TRY(rl_read_distortion(yaml, numbers_of(yaml, node), intrinsics));
    RL_TRY(rl_check_intrinsics(yaml, node, intrinsics));
    RL_TRY(crop_and_bin(yaml, root, 0, intrinsics));
    return crop_and_bin(yaml, root, 1, intrinsics);
}

static size_t size_of_first_message(const Input *input)
{
    static const char key[] = "distortion_model:", divider[] = "\n---";
    const char *model = memmem(input->bytes, input->size, key, strlen(key));
    const char *end =
        model ? memmem(model, input->size - (size_t)(model - input->bytes), divider, strlen(divider)) : NULL;
    return end ? (size_t)(end - input->bytes) : input->size;
}

RaylaneStatus rl_parse_sensor_yaml(const Input *input, Yaml *yaml, RaylaneError *error)
{
    enum { MARK_SIZE = 3 };
    static const char opencv[] = "%YAML:";
    Input first = {input->name, input->bytes, size_of_first_message(input)};
    const char *directive = memmem(first.bytes, first.size, opencv, strlen(opencv));
    if (directive && directive - first.bytes <= MARK_SIZE) {
        /* The line's end stays, so that lines keep their numbers. */
        Text rest = {directive, first.bytes + first.size};
        first.bytes = take_line(&rest).end;
        first.size = (size_t)(rest.end - first.bytes);
    }
    return rl_yaml_parse(&first, yaml, error);
}

static RaylaneStatus load(const char *path, RaylaneIntrinsics *intrinsics, RaylaneError *error)
{
    Input input;
    RL_TRY(rl_input_open(path, &input, error));
    Yaml yaml;
    RaylaneStatus status = rl_parse_sensor_yaml(&input, &yaml, error);
    if (status == RAYLANE_OK)
        status = rl_read_calibration(&yaml, yaml.nodes.items, intrinsics);
    rl_yaml_free(&yaml);
    rl_input_close(&input);
    return status;
}

RaylaneStatus rl_load_calibration(const Yaml *yaml, const YamlNode *name, RaylaneIntrinsics *intrinsics)
{
    char *path = rl_path_beside(yaml->name, yaml_text(yaml, name));
    const RaylaneStatus status = path ? load(path, intrinsics, yaml->error) : rl_no_memory(yaml->error);
    if (status != RAYLANE_OK)
        rl_yaml_locate(yaml, name);
    free(path);
    return status;
}
