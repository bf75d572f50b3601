#include "io/scan/intrinsics.h"

#include <raylane/look.h>

RaylaneStatus rl_read_lens_model(const Yaml *yaml, const YamlNode *node, void *into)
{
    static const char *const names[] = {"standard", "fisheye", "plumb_bob", "equidistant", "rational_polynomial"};
    size_t choice;
    RL_TRY(rl_yaml_choice(yaml, node, "lens model", names, sizeof names / sizeof *names, &choice));
    *(RaylaneLensModel *)into = choice % 2 ? RAYLANE_LENS_FISHEYE : RAYLANE_LENS_STANDARD;
    return RAYLANE_OK;
}

RaylaneStatus rl_read_distortion(const Yaml *yaml, const YamlNode *node, RaylaneIntrinsics *intrinsics)
{
    RL_TRY(rl_yaml_expect(yaml, node, YAML_LIST, "a list of coefficients in brackets"));
    const unsigned count = node->count;
    if (count == 0)
        return RAYLANE_OK;
    if (count != 4 && count != 5 && count != 8 && count != 12 && count != RAYLANE_DISTORTION_TERMS)
        return rl_yaml_fail(yaml, node, "distortion has %s coefficients, not %u",
                            intrinsics->model == RAYLANE_LENS_FISHEYE ? "4" : "4, 5, 8, 12 or 14", count);
    return rl_yaml_tuple(yaml, node, count, "numbers", rl_yaml_number, intrinsics->distortion, sizeof(double));
}

RaylaneStatus rl_check_intrinsics(const Yaml *yaml, const YamlNode *node, const RaylaneIntrinsics *intrinsics)
{
    const RaylaneCamera camera = {.target = {0, 0, 1}, .intrinsics = *intrinsics};
    return rl_yaml_blame(yaml, node, node, raylane_check_camera(&camera, yaml->error));
}

RaylaneStatus rl_read_intrinsics(const Yaml *yaml, const YamlNode *node, void *into)
{
    RaylaneIntrinsics *intrinsics = into;
    const YamlNode *distortion = NULL;
    const YamlField fields[] = {{"fx", rl_yaml_positive, &intrinsics->fx, .required = true},
                                {"fy", rl_yaml_positive, &intrinsics->fy},
                                {"cx", rl_yaml_number, &intrinsics->cx, .required = true},
                                {"cy", rl_yaml_number, &intrinsics->cy, .required = true},
                                {"width", rl_yaml_unsigned, &intrinsics->width},
                                {"height", rl_yaml_unsigned, &intrinsics->height},
                                {"skew", rl_yaml_number, &intrinsics->skew},
                                {"model", rl_read_lens_model, &intrinsics->model},
                                {"distortion", rl_yaml_node, &distortion},
                                {0}};
    RL_TRY(rl_yaml_fields(yaml, node, "the intrinsics", fields, NULL));
    if (distortion)
        RL_TRY(rl_read_distortion(yaml, distortion, intrinsics));
    RL_TRY(rl_check_intrinsics(yaml, node, intrinsics));
    if (!rl_yaml_find(yaml, node, "width") && !rl_yaml_find(yaml, node, "height"))
        return RAYLANE_OK;
    return rl_yaml_blame(yaml, node, node,
                         raylane_check_image_size(intrinsics->width, intrinsics->height, yaml->error));
}
