/* A scene file's `materials`, and an object's use of one. */
#include "io/scene_yaml.h"

static RaylaneStatus read_reflectance(const Yaml *yaml, const YamlNode *node, void *into)
{
    const double *color = into;
    RL_TRY(rl_yaml_triple(yaml, node, into));
    for (int channel = 0; channel < 3; channel++)
        if (color[channel] < 0 || color[channel] > 1)
            return rl_yaml_fail(yaml, node, "a material's color must be from 0 to 1 in each channel");
    return RAYLANE_OK;
}

static RaylaneStatus read_color_pair(const Yaml *yaml, const YamlNode *node, void *into)
{
    return rl_yaml_tuple(yaml, node, 2, "colors", read_reflectance, into, sizeof(double[3]));
}

YAML_ENUM(read_pattern_type, int, "type of pattern", "checker", "grid", "stripes")
YAML_ENUM(read_material_type, RaylaneMaterialType, "type of material", "diffuse", "mirror", "pbr", "glass")
YAML_ENUM(read_emitting_sides, bool, "sides", "front", "both")

static RaylaneStatus read_pattern(const Yaml *yaml, const YamlNode *node, RaylaneTexture *texture)
{
    *texture = (RaylaneTexture){.colors = {{0.8, 0.8, 0.8}, {0.2, 0.2, 0.2}}};
    int type = 0;
    bool is_filtered = true;
    const YamlField fields[] = {{"type", read_pattern_type, &type, .required = true},
                                {"frequency", rl_yaml_positive, &texture->frequency},
                                {"colors", read_color_pair, texture->colors},
                                {"width", rl_yaml_positive, &texture->width},
                                {"filtered", rl_yaml_flag, &is_filtered},
                                {0}};
    RL_TRY(rl_yaml_fields(yaml, node, "a pattern", fields, NULL));
    texture->unfiltered = !is_filtered;
    texture->type = (RaylaneTextureType)(RAYLANE_TEXTURE_CHECKER + type);
    if (texture->width > (texture->type == RAYLANE_TEXTURE_CHECKER ? 0 : 1))
        return rl_yaml_fail(yaml, rl_yaml_find(yaml, node, "width"),
                            "only a grid or stripes have a width, and it is at most 1");
    return RAYLANE_OK;
}

/* A value that an image may stand for. */
typedef struct Mappable {
    YamlField field;
    int numbers;
} Mappable;

static RaylaneStatus read_mappable(SceneReader *reader, const YamlNode *owner, const Mappable *value, RaylaneMapUse use,
                                   RaylaneMaterial *material)
{
    const Yaml *yaml = reader->yaml;
    const YamlNode *node = rl_yaml_find(yaml, owner, value->field.key);
    if (!node)
        return RAYLANE_OK;
    if (node->kind != YAML_MAPPING && use != RAYLANE_MAP_NORMAL)
        return value->field.read(yaml, node, value->field.into);
    if (use == RAYLANE_MAP_COLOR && !rl_yaml_find(yaml, node, "image"))
        return read_pattern(yaml, node, &material->color);
    for (int i = 0; i < value->numbers; i++)
        ((double *)value->field.into)[i] = 1;
    return rl_read_map_keys(reader, node, use, (YamlField){"factor", value->field.read, value->field.into},
                            &material->maps[use]);
}

/* With no `type`, a material is diffuse unless it has a key that calls for more. A key that its type ignores is an
 * error. */
static RaylaneStatus settle_type(const Yaml *yaml, const YamlNode *node, RaylaneMaterialType *type)
{
    enum {
        MIRROR = 1 << RAYLANE_MATERIAL_MIRROR,
        PBR = 1 << RAYLANE_MATERIAL_PBR,
        GLASS = 1 << RAYLANE_MATERIAL_GLASS
    };
    static const struct {
        const char *key;
        unsigned types;
    } keys[] = {{"roughness", MIRROR | PBR | GLASS}, {"metallic", PBR},    {"transmission", PBR}, {"ior", PBR | GLASS},
                {"absorption", PBR | GLASS},         {"thin", PBR | GLASS}};
    const YamlNode *given = rl_yaml_find(yaml, node, "type");
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        const YamlNode *value = rl_yaml_find(yaml, node, keys[i].key);
        if (value && !given)
            *type = RAYLANE_MATERIAL_PBR;
        else if (value && !(keys[i].types >> *type & 1))
            return rl_yaml_fail(yaml, value, "a %s material has no \"%s\"; use the type \"pbr\"",
                                yaml_text(yaml, given), keys[i].key);
    }
    return RAYLANE_OK;
}

static RaylaneStatus read_values(SceneReader *reader, const YamlNode *node, RaylaneMaterial *material)
{
    double opacity = 1;
    const double grey = material->type == RAYLANE_MATERIAL_GLASS ? 1 : 0.8;
    material->color = (RaylaneTexture){.colors = {{grey, grey, grey}}};
    material->roughness = material->type == RAYLANE_MATERIAL_PBR ? 0.5 : 0;
    const Mappable values[RAYLANE_MAP_USES] = {
        [RAYLANE_MAP_COLOR] = {{"color", read_reflectance, material->color.colors[0]}, 3},
        [RAYLANE_MAP_EMISSION] = {{"emission", rl_yaml_triple, material->emission}, 3},
        [RAYLANE_MAP_METALLIC] = {{"metallic", rl_yaml_number, &material->metallic}, 1},
        [RAYLANE_MAP_ROUGHNESS] = {{"roughness", rl_yaml_number, &material->roughness}, 1},
        [RAYLANE_MAP_TRANSMISSION] = {{"transmission", rl_yaml_number, &material->transmission}, 1},
        [RAYLANE_MAP_OPACITY] = {{"opacity", rl_yaml_number, &opacity}, 1},
        [RAYLANE_MAP_NORMAL] = {{"normal", rl_yaml_number, &material->normal_scale}, 1},
    };
    for (int use = 0; use < RAYLANE_MAP_USES; use++)
        RL_TRY(read_mappable(reader, node, &values[use], (RaylaneMapUse)use, material));
    material->transparency = 1 - opacity;
    material->alpha = material->cutoff > 0                          ? RAYLANE_ALPHA_MASK
                      : rl_yaml_find(reader->yaml, node, "opacity") ? RAYLANE_ALPHA_BLEND
                                                                    : RAYLANE_ALPHA_OPAQUE;
    return rl_yaml_blame(reader->yaml, node, node,
                         rl_check_range(opacity, 0, 1, "a material's opacity", reader->yaml->error));
}

static RaylaneStatus add_material(SceneReader *reader, const YamlNode *node, uint32_t *id)
{
    const Yaml *yaml = reader->yaml;
    RaylaneMaterial material = {0};
    const YamlField fields[] = {{"type", read_material_type, &material.type},
                                {"ior", rl_yaml_positive, &material.ior},
                                {"absorption", rl_yaml_triple, material.absorption},
                                {"thin", rl_yaml_flag, &material.thin},
                                {"cutoff", rl_yaml_positive, &material.cutoff},
                                {"emits_from", read_emitting_sides, &material.emits_from_back},
                                {0}};
    const YamlField mappable[] = {{"color"},        {"emission"}, {"metallic"}, {"roughness"},
                                  {"transmission"}, {"opacity"},  {"normal"},   {0}};
    RL_TRY(rl_yaml_fields(yaml, node, "a material", fields, mappable));
    RL_TRY(settle_type(yaml, node, &material.type));
    RL_TRY(read_values(reader, node, &material));
    return rl_yaml_blame(yaml, node, node, raylane_add_material(reader->document->look, &material, id, yaml->error));
}

RaylaneStatus rl_read_materials(SceneReader *reader, const YamlNode *node)
{
    const Yaml *yaml = reader->yaml;
    RL_TRY(rl_yaml_expect(yaml, node, YAML_MAPPING, "materials as \"name: material\" pairs"));
    for (YamlCursor pairs = yaml_children(node); yaml_has_more(&pairs);) {
        const YamlNode *key = yaml_take(&pairs), *value = yaml_take(&pairs);
        const char *name = yaml_text(yaml, key);
        RL_TRY(rl_yaml_expect(yaml, key, YAML_SCALAR, "a material's name"));
        if (rl_name_table_get(&reader->material_ids, name, &(size_t){0}))
            return rl_yaml_fail(yaml, key, "duplicate material \"%.60s\"", name);
        uint32_t id;
        RL_TRY(add_material(reader, value, &id));
        if (!rl_name_table_set(&reader->material_ids, name, id) || !list_push(&reader->material_names, name))
            return rl_no_memory(yaml->error);
    }
    return RAYLANE_OK;
}

RaylaneStatus rl_read_material_use(SceneReader *reader, const YamlNode *node, uint32_t *id)
{
    if (node->kind == YAML_MAPPING)
        return add_material(reader, node, id);
    size_t found;
    if (node->kind != YAML_SCALAR || !rl_name_table_get(&reader->material_ids, yaml_text(reader->yaml, node), &found))
        return rl_yaml_choice(reader->yaml, node, "material", reader->material_names.items,
                              reader->material_names.count, &found);
    *id = (uint32_t)found;
    return RAYLANE_OK;
}
