/* A scene file's `camera`. */
#include "io/scan/intrinsics.h"
#include "io/scene_yaml.h"

static RaylaneStatus read_pose(const Yaml *yaml, const YamlNode *node, void *into)
{
    RaylaneTransform pose;
    RL_TRY(rl_read_matrix(yaml, node, &pose));
    return rl_yaml_blame(yaml, node, node, raylane_pose_camera(into, &pose, yaml->error));
}

RaylaneStatus rl_read_camera(SceneReader *reader, const YamlNode *node)
{
    const Yaml *yaml = reader->yaml;
    RaylaneCamera camera = {0};
    const YamlField aimed[] = {{"eye", rl_yaml_vector, camera.eye, .required = true},
                               {"target", rl_yaml_vector, camera.target},
                               {"up", rl_yaml_vector, camera.up},
                               {"pose"},
                               {0}};
    const YamlField posed[] = {{"pose", read_pose, &camera}, {0}};
    const bool is_posed = rl_yaml_find(yaml, node, "pose");
    const YamlField optics[] = {{"fov", rl_yaml_positive, &camera.fov},
                                {"view_height", rl_yaml_positive, &camera.view_height},
                                {"intrinsics", rl_read_intrinsics, &camera.intrinsics},
                                {"aperture", rl_yaml_number, &camera.aperture},
                                {"focus_distance", rl_yaml_positive, &camera.focus_distance},
                                {0}};
    RL_TRY(
        rl_yaml_fields(yaml, node, is_posed ? "a camera with a pose" : "the camera", is_posed ? posed : aimed, optics));
    const YamlNode *up = rl_yaml_find(yaml, node, "up");
    if (up && vec3_reach(vec3_load(camera.up)) == 0)
        return rl_yaml_fail(yaml, up, "a camera's up must not be zero");
    if (is_posed && camera.aperture > 0 && camera.focus_distance == 0)
        return rl_yaml_fail(yaml, node, "a camera with a pose and an aperture needs a focus_distance");
    RL_TRY(rl_yaml_blame(yaml, node, node, raylane_check_camera(&camera, yaml->error)));
    reader->document->cameras.count = 0;
    return list_push(&reader->document->cameras, camera) ? RAYLANE_OK : rl_no_memory(yaml->error);
}
