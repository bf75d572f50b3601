/* A scene file's `sky` and `lights`. */
#include "io/scene_yaml.h"

#include <stdlib.h>

static RaylaneStatus read_panorama(SceneReader *reader, const YamlNode *node, const YamlNode *file)
{
    const Yaml *yaml = reader->yaml;
    RaylaneBitmap image;
    RaylaneSky sky = {RAYLANE_SKY_IMAGE, {1, 1, 1}, .image = &image};
    const YamlField fields[] = {{"image"},
                                {"color", rl_yaml_triple, sky.color},
                                {"up", rl_yaml_vector, sky.up},
                                {"turn", rl_yaml_number, &sky.turn},
                                {0}};
    RL_TRY(rl_yaml_fields(yaml, node, "a sky with an image", fields, NULL));
    if (reader->document->options.geometry_only)
        return RAYLANE_OK;
    RL_TRY(rl_read_image_file(reader, file, &image));
    const RaylaneStatus status = raylane_set_sky(reader->document->look, &sky, yaml->error);
    free(image.pixels);
    return rl_yaml_blame(yaml, node, node, status);
}

RaylaneStatus rl_read_sky(SceneReader *reader, const YamlNode *node)
{
    const Yaml *yaml = reader->yaml;
    const YamlNode *image = rl_yaml_find(yaml, node, "image");
    if (image)
        return read_panorama(reader, node, image);
    RaylaneSky sky = {.type = rl_yaml_find(yaml, node, "horizon") ? RAYLANE_SKY_GRADIENT : RAYLANE_SKY_UNIFORM};
    const YamlField fields[] = {{"color", rl_yaml_triple, sky.color, .required = true},
                                {"horizon", rl_yaml_triple, sky.horizon},
                                {"up", rl_yaml_vector, sky.up},
                                {"image"},
                                {0}};
    RL_TRY(rl_yaml_fields(yaml, node, "the sky", fields, NULL));
    return rl_yaml_blame(yaml, node, node, raylane_set_sky(reader->document->look, &sky, yaml->error));
}

/* Reads a light's own keys, then tints `strength` by its `color`. */
static RaylaneStatus read_light_keys(const Yaml *yaml, const YamlNode *node, const char *what, const YamlField *fields,
                                     double strength[3])
{
    double color[3] = {1, 1, 1};
    RL_TRY(rl_yaml_fields(yaml, node, what, fields, (YamlField[]){{"type"}, {"color", rl_yaml_triple, color}, {0}}));
    for (int channel = 0; channel < 3; channel++) {
        if (color[channel] < 0)
            return rl_yaml_fail(yaml, rl_yaml_find(yaml, node, "color"), "a light's color must not be negative");
        strength[channel] *= color[channel];
    }
    return RAYLANE_OK;
}

static RaylaneStatus add_sun(const Yaml *yaml, const YamlNode *node, RaylaneLook *look)
{
    RaylaneSun sun = {0};
    const YamlField fields[] = {{"direction", rl_yaml_vector, sun.direction, .required = true},
                                {"irradiance", rl_yaml_triple, sun.irradiance, .required = true},
                                {"angle", rl_yaml_number, &sun.angle},
                                {"caustics", rl_yaml_flag, &sun.caustics},
                                {0}};
    RL_TRY(read_light_keys(yaml, node, "a sun", fields, sun.irradiance));
    return rl_yaml_blame(yaml, node, node, raylane_add_sun(look, &sun, yaml->error));
}

static RaylaneStatus add_point_light(const Yaml *yaml, const YamlNode *node, RaylaneLook *look)
{
    RaylanePointLight light = {0};
    const YamlField fields[] = {{"position", rl_yaml_vector, light.position, .required = true},
                                {"intensity", rl_yaml_triple, light.intensity, .required = true},
                                {0}};
    RL_TRY(read_light_keys(yaml, node, "a point light", fields, light.intensity));
    return rl_yaml_blame(yaml, node, node, raylane_add_point_light(look, &light, yaml->error));
}

static RaylaneStatus add_spot_light(const Yaml *yaml, const YamlNode *node, RaylaneLook *look)
{
    RaylaneSpotLight light = {.angle = 45};
    const YamlField fields[] = {{"position", rl_yaml_vector, light.position, .required = true},
                                {"direction", rl_yaml_vector, light.direction, .required = true},
                                {"intensity", rl_yaml_triple, light.intensity, .required = true},
                                {"inner_angle", rl_yaml_number, &light.inner_angle},
                                {"angle", rl_yaml_number, &light.angle},
                                {0}};
    RL_TRY(read_light_keys(yaml, node, "a spot light", fields, light.intensity));
    if (!rl_yaml_find(yaml, node, "inner_angle"))
        light.inner_angle = 0.75 * light.angle;
    return rl_yaml_blame(yaml, node, node, raylane_add_spot_light(look, &light, yaml->error));
}

RaylaneStatus rl_read_lights(SceneReader *reader, const YamlNode *node)
{
    enum { SUN, POINT, SPOT, TYPES };
    static const char *const type_names[TYPES] = {[SUN] = "sun", [POINT] = "point", [SPOT] = "spot"};
    const Yaml *yaml = reader->yaml;
    RL_TRY(rl_yaml_expect(yaml, node, YAML_LIST, "a list of lights, each after a dash"));
    for (YamlCursor lights = yaml_children(node); yaml_has_more(&lights);) {
        const YamlNode *light = yaml_take(&lights), *type_name;
        size_t type;
        RL_TRY(rl_yaml_require(yaml, light, "a light", "type", &type_name));
        RL_TRY(rl_yaml_choice(yaml, type_name, "type of light", type_names, TYPES, &type));
        RL_TRY((type == SUN     ? add_sun
                : type == POINT ? add_point_light
                                : add_spot_light)(yaml, light, reader->document->look));
    }
    return RAYLANE_OK;
}
