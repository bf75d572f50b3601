/* The pictures that a scene file names. */
#include "io/path.h"
#include "io/scene_yaml.h"

#include <stdlib.h>

RaylaneStatus rl_read_image_file(SceneReader *reader, const YamlNode *file, RaylaneBitmap *bitmap)
{
    const Yaml *yaml = reader->yaml;
    RL_TRY(rl_yaml_expect(yaml, file, YAML_SCALAR, "a file's name"));
    char *path = rl_path_beside(yaml->name, yaml_text(yaml, file));
    const RaylaneStatus status =
        path ? rl_document_read_bitmap(reader->document, path, bitmap, yaml->error) : rl_no_memory(yaml->error);
    free(path);
    return rl_yaml_blame(yaml, file, file, status);
}

/* A file is loaded once as colours, and once as other numbers. */
static RaylaneStatus find_bitmap(SceneReader *reader, const YamlNode *file, bool is_color, uint32_t *id)
{
    NameTable *known = is_color ? &reader->color_bitmaps : &reader->data_bitmaps;
    const char *name = yaml_text(reader->yaml, file);
    size_t found;
    if (rl_name_table_get(known, name, &found)) {
        *id = (uint32_t)found;
        return RAYLANE_OK;
    }
    RaylaneBitmap bitmap = {0};
    RL_TRY(rl_read_image_file(reader, file, &bitmap));
    if (!is_color && bitmap.encoding == RAYLANE_ENCODING_SRGB)
        bitmap.encoding = RAYLANE_ENCODING_LINEAR;
    const RaylaneStatus status = raylane_add_bitmap(reader->document->look, &bitmap, id, reader->yaml->error);
    free(bitmap.pixels);
    RL_TRY(status);
    return rl_name_table_set(known, name, *id) ? RAYLANE_OK : rl_no_memory(reader->yaml->error);
}

/* For u and v, or one number for both. */
static RaylaneStatus read_pair(const Yaml *yaml, const YamlNode *node, void *into)
{
    double *pair = into;
    if (node->kind == YAML_LIST)
        return rl_yaml_tuple(yaml, node, 2, "numbers", rl_yaml_number, pair, sizeof *pair);
    RL_TRY(rl_yaml_number(yaml, node, pair));
    pair[1] = pair[0];
    return RAYLANE_OK;
}

YAML_ENUM(read_wrap, RaylaneWrap, "wrap", "repeat", "clamp", "mirror")
YAML_ENUM(read_filter, bool, "filter", "linear", "nearest")
YAML_ENUM(read_channel, unsigned, "channel", "red", "green", "blue", "alpha")

RaylaneStatus rl_read_map_keys(SceneReader *reader, const YamlNode *node, RaylaneMapUse use, YamlField factor,
                               RaylaneMap *map)
{
    const bool is_color = use == RAYLANE_MAP_COLOR || use == RAYLANE_MAP_EMISSION;
    const YamlNode *file = NULL;
    double frequency[2] = {1, 1}, offset[2] = {0, 0};
    const YamlField fields[] = {{"image", rl_yaml_node, &file, .required = true},
                                factor,
                                {"frequency", read_pair, frequency},
                                {"offset", read_pair, offset},
                                {"wrap", read_wrap, map->wrap},
                                {"filter", read_filter, &map->nearest},
                                {is_color || use == RAYLANE_MAP_NORMAL ? NULL : "channel", read_channel, &map->channel},
                                {0}};
    RL_TRY(rl_yaml_fields(reader->yaml, node, "an image", fields, NULL));
    map->wrap[1] = map->wrap[0];
    for (int axis = 0; axis < 2; axis++) {
        map->transform[axis][axis] = frequency[axis];
        map->transform[axis][2] = offset[axis];
    }
    return reader->document->options.geometry_only ? RAYLANE_OK : find_bitmap(reader, file, is_color, &map->bitmap);
}
