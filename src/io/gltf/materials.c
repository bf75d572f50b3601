/* Materials and their textures. Factors beyond their range are clamped, as viewers do. */
#include "io/gltf/reader.h"

static RaylaneWrap read_wrap(JsonReader *json, const json_t *sampler, const char *key)
{
    enum { CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };
    const size_t code = rl_json_size(json, sampler, key, 0);
    return code == CLAMP_TO_EDGE     ? RAYLANE_WRAP_CLAMP
           : code == MIRRORED_REPEAT ? RAYLANE_WRAP_MIRROR
                                     : RAYLANE_WRAP_REPEAT;
}

/* glTF's transform works on (u, 1 - v), so it goes between two such flips. */
static void read_transform(JsonReader *json, const json_t *given, double transform[2][3])
{
    double offset[2] = {0, 0}, scale[2] = {1, 1};
    rl_json_numbers(json, given, "offset", offset, 2);
    rl_json_numbers(json, given, "scale", scale, 2);
    const double angle = rl_json_number(json, given, "rotation", 0), c = cos(angle), s = sin(angle);
    const double flipped[2][3] = {{c * scale[0], -s * scale[1], offset[0] + s * scale[1]},
                                  {s * scale[0], c * scale[1], 1 - offset[1] - c * scale[1]}};
    memcpy(transform, flipped, sizeof flipped);
}

static RaylaneMap read_map(Gltf *gltf, const json_t *owner, const char *key, unsigned channel)
{
    enum { NEAREST = 9728 };
    JsonReader *json = &gltf->json;
    const json_t *use = gltf->options->geometry_only ? NULL : rl_json_object(json, owner, key);
    const JsonItem texture = rl_json_follow(json, use, "index", "textures");
    JsonItem image =
        rl_json_follow(json, rl_json_extension(json, texture.json, "EXT_texture_webp"), "source", "images");
    if (!image.json)
        image = rl_json_follow(json, texture.json, "source", "images");
    const json_t *transform = rl_json_extension(json, use, "KHR_texture_transform");
    const size_t set = rl_json_size(json, transform, "texCoord", rl_json_size(json, use, "texCoord", 0));
    if (!image.json || set > 1) {
        gltf->unusable_textures += texture.json != NULL;
        return (RaylaneMap){0};
    }
    const json_t *sampler = rl_json_follow(json, texture.json, "sampler", "samplers").json;
    RaylaneMap map = {.bitmap = (uint32_t)image.index + 1,
                      .channel = channel,
                      .uv_set = (unsigned)set,
                      .wrap = {read_wrap(json, sampler, "wrapS"), read_wrap(json, sampler, "wrapT")},
                      .nearest = rl_json_size(json, sampler, "magFilter", 0) == NEAREST};
    if (transform)
        read_transform(json, transform, map.transform);
    return map;
}

static double read_factor(JsonReader *json, const json_t *owner, const char *key, double otherwise)
{
    return unit_clamp(rl_json_number(json, owner, key, otherwise));
}

/* White unless it is given. Returns the alpha. */
static double read_color(JsonReader *json, const json_t *owner, const char *key, size_t width, double color[3])
{
    double values[4] = {1, 1, 1, 1};
    rl_json_numbers(json, owner, key, values, width);
    for (int channel = 0; channel < 3; channel++)
        color[channel] = unit_clamp(values[channel]);
    return unit_clamp(values[3]);
}

static void read_metallic_roughness(Gltf *gltf, const json_t *given, RaylaneMaterial *material)
{
    JsonReader *json = &gltf->json;
    material->transparency = 1 - read_color(json, given, "baseColorFactor", 4, material->color.colors[0]);
    material->metallic = read_factor(json, given, "metallicFactor", 1);
    material->roughness = read_factor(json, given, "roughnessFactor", 1);
    material->maps[RAYLANE_MAP_COLOR] = read_map(gltf, given, "baseColorTexture", 0);
    material->maps[RAYLANE_MAP_ROUGHNESS] = read_map(gltf, given, "metallicRoughnessTexture", 1);
    if (material->metallic > 0) {
        material->maps[RAYLANE_MAP_METALLIC] = material->maps[RAYLANE_MAP_ROUGHNESS];
        material->maps[RAYLANE_MAP_METALLIC].channel = 2;
    }
}

static void read_specular_glossiness(Gltf *gltf, const json_t *given, GltfMaterial *result)
{
    JsonReader *json = &gltf->json;
    result->is_specular = true;
    result->material.transparency = 1 - read_color(json, given, "diffuseFactor", 4, result->specular.diffuse);
    read_color(json, given, "specularFactor", 3, result->specular.specular);
    result->specular.glossiness = read_factor(json, given, "glossinessFactor", 1);
    result->material.maps[RAYLANE_MAP_COLOR] = read_map(gltf, given, "diffuseTexture", 0);
    result->material.maps[RAYLANE_MAP_ROUGHNESS] = read_map(gltf, given, "specularGlossinessTexture", 1);
}

static void read_alpha(JsonReader *json, const json_t *given, RaylaneMaterial *material)
{
    static const char *const modes[] = {"OPAQUE", "MASK", "BLEND", NULL};
    material->alpha = rl_json_choice(json, given, "alphaMode", modes);
    if (material->alpha == RAYLANE_ALPHA_OPAQUE) {
        material->transparency = 0;
        return;
    }
    material->maps[RAYLANE_MAP_OPACITY] = material->maps[RAYLANE_MAP_COLOR];
    material->maps[RAYLANE_MAP_OPACITY].channel = 3;
    if (material->alpha != RAYLANE_ALPHA_MASK)
        return;
    const double cutoff = rl_json_number(json, given, "alphaCutoff", 0.5);
    material->cutoff = unit_clamp(cutoff);
    if (cutoff > 1)
        material->transparency = 1;
}

static void read_emission(Gltf *gltf, const json_t *given, RaylaneMaterial *material)
{
    JsonReader *json = &gltf->json;
    const json_t *extension = rl_json_extension(json, given, "KHR_materials_emissive_strength");
    const double strength = rl_json_number(json, extension, "emissiveStrength", 1);
    rl_json_numbers(json, given, "emissiveFactor", material->emission, 3);
    for (int channel = 0; channel < 3; channel++)
        material->emission[channel] = greater(material->emission[channel] * strength, 0);
    if (vec3_reach(vec3_load(material->emission)) > 0)
        material->maps[RAYLANE_MAP_EMISSION] = read_map(gltf, given, "emissiveTexture", 0);
}

static void read_glass(Gltf *gltf, const json_t *given, RaylaneMaterial *material)
{
    JsonReader *json = &gltf->json;
    /* An index of 0 stands for an infinite one. */
    const double ior = rl_json_number(json, rl_json_extension(json, given, "KHR_materials_ior"), "ior", 1.5);
    material->ior = ior == 0 ? 10 : lesser(greater(ior, 1), 10);
    const json_t *transmission = rl_json_extension(json, given, "KHR_materials_transmission");
    material->transmission = read_factor(json, transmission, "transmissionFactor", 0);
    if (material->transmission == 0)
        return;
    material->maps[RAYLANE_MAP_TRANSMISSION] = read_map(gltf, transmission, "transmissionTexture", 0);

    const json_t *volume = rl_json_extension(json, given, "KHR_materials_volume");
    material->thin = !(rl_json_number(json, volume, "thicknessFactor", 0) > 0);
    if (material->thin)
        return;
    material->hides_back = false; /* rays leave a solid through the backs of its faces */
    double color[3];
    read_color(json, volume, "attenuationColor", 3, color);
    const double distance = rl_json_number(json, volume, "attenuationDistance", 0);
    for (int channel = 0; distance > 0 && channel < 3; channel++)
        material->absorption[channel] = log(1 / greater(color[channel], 1e-9)) / distance;
}

static void read_normal_map(Gltf *gltf, const json_t *given, RaylaneMaterial *material)
{
    JsonReader *json = &gltf->json;
    material->normal_scale = rl_json_number(json, rl_json_object(json, given, "normalTexture"), "scale", 1);
    if (material->normal_scale != 0)
        material->maps[RAYLANE_MAP_NORMAL] = read_map(gltf, given, "normalTexture", 0);
}

/* Vertex colours do not tint emission, so a surface that has them shows its colour by being matt instead. */
static void make_unlit(bool has_vertex_colors, RaylaneMaterial *material)
{
    material->type = RAYLANE_MATERIAL_DIFFUSE;
    material->metallic = material->roughness = 0;
    material->maps[RAYLANE_MAP_METALLIC] = material->maps[RAYLANE_MAP_ROUGHNESS] = (RaylaneMap){0};
    if (has_vertex_colors)
        return;
    memcpy(material->emission, material->color.colors[0], sizeof material->emission);
    material->maps[RAYLANE_MAP_EMISSION] = material->maps[RAYLANE_MAP_COLOR];
    material->color = (RaylaneTexture){0};
    material->maps[RAYLANE_MAP_COLOR] = (RaylaneMap){0};
}

/* With a null `given` this is the specification's default material. */
static GltfMaterial read_material(Gltf *gltf, const json_t *given, bool is_unlit, bool has_vertex_colors)
{
    JsonReader *json = &gltf->json;
    const bool is_double_sided = rl_json_flag(json, given, "doubleSided");
    GltfMaterial result = {
        .name = rl_json_string(json, given, "name", ""),
        .material = {.type = RAYLANE_MATERIAL_PBR, .hides_back = !is_double_sided, .emits_from_back = is_double_sided},
        .is_unlit = is_unlit};
    const json_t *specular = rl_json_extension(json, given, "KHR_materials_pbrSpecularGlossiness");
    if (specular && !is_unlit)
        read_specular_glossiness(gltf, specular, &result);
    else
        read_metallic_roughness(gltf, rl_json_object(json, given, "pbrMetallicRoughness"), &result.material);
    read_alpha(json, given, &result.material);
    if (is_unlit) {
        make_unlit(has_vertex_colors, &result.material);
    } else {
        read_emission(gltf, given, &result.material);
        read_glass(gltf, given, &result.material);
        read_normal_map(gltf, given, &result.material);
    }
    return result;
}

RaylaneStatus rl_gltf_material(Gltf *gltf, const json_t *primitive, int32_t *id)
{
    JsonReader *json = &gltf->json;
    const JsonItem given = rl_json_follow(json, primitive, "material", "materials");
    const bool is_unlit = rl_json_extension(json, given.json, "KHR_materials_unlit");
    const bool has_vertex_colors = json_object_get(rl_json_object(json, primitive, "attributes"), "COLOR_0");
    int32_t *known = &gltf->material_ids[2 * (given.json ? given.index + 1 : 0) + (is_unlit && has_vertex_colors)];
    if (!*known) {
        if (!list_push(&gltf->materials, read_material(gltf, given.json, is_unlit, has_vertex_colors)))
            return rl_no_memory(json->error);
        *known = (int32_t)gltf->materials.count;
    }
    *id = *known - 1;
    return json->status;
}
