/* A scene file's `objects`, and the keys that they all take. */
#include "io/scene_yaml.h"

#include <stdlib.h>
#include <string.h>

YAML_ENUM(read_sides, RaylaneSides, "sides", "both", "front")

/* The API takes 0 to mean every bit, which is the opposite of what someone who writes it expects. */
static RaylaneStatus read_mask(const Yaml *yaml, const YamlNode *node, void *into)
{
    RL_TRY(rl_yaml_unsigned(yaml, node, into));
    return *(uint32_t *)into ? RAYLANE_OK : rl_yaml_fail(yaml, node, "a mask must have at least one bit set");
}

RaylaneStatus rl_read_object_keys(ObjectEntry *entry, const char *what, const YamlField *fields)
{
    const Yaml *yaml = entry->reader->yaml;
    const YamlField common[] = {{"shape"},
                                {"material"},
                                {"sides", read_sides, &entry->options.sides},
                                {"mask", read_mask, &entry->options.mask},
                                {"scale"},
                                {"rotate"},
                                {"translate"},
                                {"matrix"},
                                {0}};
    RL_TRY(rl_yaml_fields(yaml, entry->node, what, fields, common));
    RL_TRY(rl_read_transform(yaml, entry->node, &entry->transform, &entry->transform_node));
    entry->options.world_from_object = entry->transform_node ? &entry->transform : NULL;
    return RAYLANE_OK;
}

RaylaneStatus rl_blame_object(const ObjectEntry *entry, const char *key, RaylaneStatus status)
{
    if (status == RAYLANE_OK || !entry->error)
        return status;
    const Yaml *yaml = entry->reader->yaml;
    const bool is_transform = entry->transform_node && strstr(entry->error->message, "transform");
    const YamlNode *value = is_transform ? entry->transform_node : rl_yaml_find(yaml, entry->node, key);
    return rl_yaml_blame(yaml, entry->node, value ? value : entry->node, status);
}

static RaylaneStatus add_objects(SceneReader *reader, const YamlNode *list, uint32_t *materials)
{
    const RaylaneDocument *document = reader->document;
    RaylaneError *error = reader->yaml->error;
    const int32_t first = raylane_object_count(document->scene);
    size_t count = 0;
    for (YamlCursor objects = yaml_children(list); yaml_has_more(&objects); count++) {
        ObjectEntry entry = {reader, yaml_take(&objects), document->scene, error};
        RL_TRY(rl_add_shape(&entry));
        const YamlNode *material = rl_yaml_find(reader->yaml, entry.node, "material");
        if (material)
            RL_TRY(rl_read_material_use(reader, material, &materials[count]));
    }
    /* Only now, so that every instance of a model has been able to share the model's own materials. */
    for (size_t object = 0; object < count; object++)
        if (materials[object])
            RL_TRY(raylane_set_material(document->look, first + (int32_t)object, materials[object], error));
    return RAYLANE_OK;
}

RaylaneStatus rl_read_objects(SceneReader *reader, const YamlNode *node)
{
    RL_TRY(rl_yaml_expect(reader->yaml, node, YAML_LIST, "a list of objects, each after a dash"));
    uint32_t *materials = calloc((size_t)node->count + 1, sizeof *materials);
    const RaylaneStatus status = materials ? add_objects(reader, node, materials) : rl_no_memory(reader->yaml->error);
    free(materials);
    return status;
}
