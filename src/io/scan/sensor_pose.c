#include "io/scan/sensor_pose.h"

#include "io/scene_yaml.h"
#include "sensor/pose.h"

#include <raylane/scan_files.h>

static RaylaneStatus read_quaternion(const Yaml *yaml, const YamlNode *node, void *into)
{
    return rl_yaml_tuple(yaml, node, 4, "numbers (x, y, z, w)", rl_yaml_number, into, sizeof(double));
}

/* `also` has further keys to suggest, and may be null. */
static RaylaneStatus read_motion(const Yaml *yaml, const YamlNode *node, const char *what, const YamlField *also,
                                 RaylaneTransform *transform)
{
    if (node->kind == YAML_LIST)
        return rl_read_matrix(yaml, node, transform);
    double position[3] = {0}, quaternion[4] = {0};
    const YamlField fields[] = {{"translate", rl_yaml_vector, position},
                                {"rotate"},
                                {"quaternion", read_quaternion, quaternion},
                                {"matrix"},
                                {0}};
    RL_TRY(rl_yaml_fields(yaml, node, what, fields, also));
    const YamlNode *given = rl_yaml_find(yaml, node, "quaternion");
    if (!given)
        return rl_read_transform(yaml, node, transform, &given);
    if (rl_yaml_find(yaml, node, "rotate") || rl_yaml_find(yaml, node, "matrix"))
        return rl_yaml_fail(yaml, given, "give only one of quaternion, rotate and matrix");
    return rl_yaml_blame(yaml, node, node, raylane_pose_from_quaternion(position, quaternion, transform, yaml->error));
}

static RaylaneStatus read_rigid(const Yaml *yaml, const YamlNode *node, const char *what, const YamlField *also,
                                RaylaneTransform *transform)
{
    RL_TRY(read_motion(yaml, node, what, also, transform));
    return rl_yaml_blame(yaml, node, node, rl_check_rigid(transform, what, yaml->error));
}

RaylaneStatus rl_read_mount(const Yaml *yaml, const YamlNode *node, void *into)
{
    return read_rigid(yaml, node, "a mount", NULL, into);
}

RaylaneStatus rl_read_viewpoint(const Yaml *yaml, const YamlNode *node, void *into)
{
    RaylaneViewpoint *viewpoint = into;
    const YamlField aimed[] = {{"eye", rl_yaml_vector, viewpoint->eye},
                               {"target", rl_yaml_vector, viewpoint->target},
                               {"up", rl_yaml_vector, viewpoint->up},
                               {0}};
    const YamlNode *up = rl_yaml_find(yaml, node, "up");
    viewpoint->has_eye = rl_yaml_find(yaml, node, "eye");
    viewpoint->has_target = rl_yaml_find(yaml, node, "target");
    viewpoint->has_pose = !viewpoint->has_eye && !viewpoint->has_target && !up;
    if (viewpoint->has_pose)
        return read_rigid(yaml, node, "a pose", aimed, &viewpoint->pose);
    RL_TRY(rl_yaml_fields(yaml, node, "a pose that is aimed", aimed, NULL));
    if (up && vec3_reach(vec3_load(viewpoint->up)) == 0)
        return rl_yaml_fail(yaml, up, "a pose's up must not be zero");
    if (!viewpoint->has_eye || !viewpoint->has_target)
        return RAYLANE_OK;
    RaylaneCamera view = {0};
    vec3_store(view.eye, vec3_load(viewpoint->eye));
    vec3_store(view.target, vec3_load(viewpoint->target));
    vec3_store(view.up, vec3_load(viewpoint->up));
    return rl_yaml_blame(yaml, node, node, raylane_check_camera(&view, yaml->error));
}
