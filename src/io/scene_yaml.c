/* The top level of a scene file. */
#include "io/scene_yaml.h"

#include "base/float_mode.h"

#include <stdlib.h>
#include <string.h>

enum { FORMAT_VERSION = 1 };

static RaylaneStatus read_scene(SceneReader *reader, const YamlNode *root, bool is_whole)
{
    const YamlNode *camera = NULL, *sky = NULL, *lights = NULL, *materials = NULL, *objects = NULL;
    const YamlField fields[] = {{"version"},
                                {"camera", rl_yaml_node, &camera},
                                {"sky", rl_yaml_node, &sky},
                                {"lights", rl_yaml_node, &lights},
                                {"materials", rl_yaml_node, &materials},
                                {"objects", rl_yaml_node, &objects, .required = is_whole},
                                {0}};
    RL_TRY(rl_yaml_check_version(reader->yaml, root, "scene", FORMAT_VERSION));
    RL_TRY(rl_yaml_fields(reader->yaml, root, "a scene", fields, NULL));
    reader->document->needs_light = (is_whole || reader->document->needs_light) && !sky && !lights;
    if (camera)
        RL_TRY(rl_read_camera(reader, camera));
    if (sky)
        RL_TRY(rl_read_sky(reader, sky));
    if (lights)
        RL_TRY(rl_read_lights(reader, lights));
    if (materials)
        RL_TRY(rl_read_materials(reader, materials));
    return objects ? rl_read_objects(reader, objects) : RAYLANE_OK;
}

static void close_reader(SceneReader *reader, Yaml *yaml)
{
    rl_name_table_free(&reader->material_ids);
    rl_name_table_free(&reader->objects_by_file);
    rl_name_table_free(&reader->color_bitmaps);
    rl_name_table_free(&reader->data_bitmaps);
    free(reader->material_names.items);
    rl_yaml_free(yaml);
}

RaylaneStatus rl_fill_from_scene_file(RaylaneDocument *document, const char *path, RaylaneError *error)
{
    Yaml yaml;
    SceneReader reader = {&yaml, document};
    RaylaneStatus status = rl_yaml_load(path, &yaml, error);
    if (status == RAYLANE_OK)
        status = read_scene(&reader, yaml.nodes.items, true);
    close_reader(&reader, &yaml);
    return status;
}

/* The text is one material if there is a place for its id, and otherwise a part of a scene. */
static RaylaneStatus read_text(RaylaneDocument *document, const char *text, uint32_t *material, RaylaneError *error)
{
    Yaml yaml;
    SceneReader reader = {&yaml, document};
    const FloatMode callers = float_mode_enter();
    RaylaneStatus status = rl_yaml_parse(&(Input){"text", text, strlen(text)}, &yaml, error);
    if (status == RAYLANE_OK)
        status = material ? rl_read_material_use(&reader, yaml.nodes.items, material)
                          : read_scene(&reader, yaml.nodes.items, false);
    float_mode_leave(callers);
    close_reader(&reader, &yaml);
    return status;
}

RaylaneStatus raylane_document_add(RaylaneDocument *document, const char *text, int32_t *first_object,
                                   RaylaneError *error)
{
    if (first_object)
        *first_object = raylane_object_count(document->scene);
    return read_text(document, text, NULL, error);
}

RaylaneStatus raylane_document_add_material(RaylaneDocument *document, const char *text, uint32_t *id,
                                            RaylaneError *error)
{
    return read_text(document, text, id, error);
}
