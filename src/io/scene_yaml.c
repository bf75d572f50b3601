/* The top level of a scene file. */
#include "io/scene_yaml.h"

#include <stdlib.h>

enum { FORMAT_VERSION = 1 };

static RaylaneStatus read_scene(SceneReader *reader, const YamlNode *root)
{
    const YamlNode *camera = NULL, *sky = NULL, *lights = NULL, *materials = NULL, *objects = NULL;
    const YamlField fields[] = {{"version"},
                                {"camera", rl_yaml_node, &camera},
                                {"sky", rl_yaml_node, &sky},
                                {"lights", rl_yaml_node, &lights},
                                {"materials", rl_yaml_node, &materials},
                                {"objects", rl_yaml_node, &objects, .required = true},
                                {0}};
    RL_TRY(rl_yaml_check_version(reader->yaml, root, "scene", FORMAT_VERSION));
    RL_TRY(rl_yaml_fields(reader->yaml, root, "a scene", fields, NULL));
    reader->document->needs_light = !sky && !lights;
    if (camera)
        RL_TRY(rl_read_camera(reader, camera));
    if (sky)
        RL_TRY(rl_read_sky(reader, sky));
    if (lights)
        RL_TRY(rl_read_lights(reader, lights));
    if (materials)
        RL_TRY(rl_read_materials(reader, materials));
    return rl_read_objects(reader, objects);
}

RaylaneStatus rl_fill_from_scene_file(RaylaneDocument *document, const char *path, RaylaneError *error)
{
    Yaml yaml;
    SceneReader reader = {&yaml, document};
    RaylaneStatus status = rl_yaml_load(path, &yaml, error);
    if (status == RAYLANE_OK)
        status = read_scene(&reader, yaml.nodes.items);
    rl_name_table_free(&reader.material_ids);
    rl_name_table_free(&reader.objects_by_file);
    rl_name_table_free(&reader.color_bitmaps);
    rl_name_table_free(&reader.data_bitmaps);
    free(reader.material_names.items);
    rl_yaml_free(&yaml);
    return status;
}
