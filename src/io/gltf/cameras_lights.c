/* Cameras and KHR_lights_punctual. Both look along their node's -z, and take no notice of its scale. */
#include "io/gltf/reader.h"

#include <stdlib.h>

/* Not finite where the node's scale is zero. */
static Vec3 world_direction(const RaylaneTransform *world_from_node, Vec3 direction)
{
    return vec3_unit(rl_transform_vector(world_from_node, direction));
}

static RaylaneStatus read_projection(JsonReader *json, const json_t *given, RaylaneCamera *camera)
{
    static const char *const types[] = {"perspective", "orthographic", NULL};
    const unsigned is_orthographic = rl_json_choice(json, given, "type", types);
    rl_json_require(json, given, types[is_orthographic]);
    const json_t *projection = rl_json_object(json, given, types[is_orthographic]);
    const char *key = is_orthographic ? "ymag" : "yfov";
    rl_json_require(json, projection, key);
    const double value = rl_json_number(json, projection, key, 0);
    if (is_orthographic)
        camera->view_height = 2 * fabs(value);
    else
        camera->fov = value * 180 / PI;
    return json->status;
}

/* Until the cameras are aimed, `target` holds the direction of sight. */
RaylaneStatus rl_gltf_add_camera(Gltf *gltf, const json_t *node, const RaylaneTransform *world_from_node)
{
    JsonReader *json = &gltf->json;
    const JsonItem given = rl_json_follow(json, node, "camera", "cameras");
    if (!given.json)
        return json->status;
    RaylaneCamera camera = {0};
    RL_TRY(read_projection(json, given.json, &camera));
    vec3_store(camera.target, world_direction(world_from_node, vec3(0, 0, -1)));
    vec3_store(camera.up, world_direction(world_from_node, vec3(0, 1, 0)));
    RaylaneError fault = {.message = "its view has no height"};
    const Vec3 eye = transform_translation(world_from_node);
    if (camera.fov + camera.view_height == 0 || raylane_check_camera(&camera, &fault) != RAYLANE_OK) {
        rl_warn(&gltf->options->warnings, "%s: cameras[%zu]: left out: %s", json->path, given.index, fault.message);
        return RAYLANE_OK;
    }
    vec3_store(camera.eye, eye);
    return list_push(&gltf->assembly->cameras, camera) ? RAYLANE_OK : rl_no_memory(json->error);
}

static Bounds mesh_bounds(const RaylaneModel *mesh)
{
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < mesh->vertex_count; i++)
        if (vec3_is_finite(vec3_load(mesh->vertices + 3 * i)))
            bounds = bounds_with(bounds, vec3_load(mesh->vertices + 3 * i));
    return bounds;
}

RaylaneStatus rl_gltf_aim_cameras(Gltf *gltf)
{
    Assembly *assembly = gltf->assembly;
    if (assembly->cameras.count == 0)
        return RAYLANE_OK;
    Bounds *of_mesh = calloc(assembly->meshes.count, sizeof *of_mesh), bounds = bounds_empty();
    if (!of_mesh)
        return rl_no_memory(gltf->json.error);
    for (size_t i = 0; i < assembly->meshes.count; i++)
        of_mesh[i] = mesh_bounds(&assembly->meshes.items[i]);
    for (const Part *part = assembly->parts.items; part < assembly->parts.items + assembly->parts.count; part++)
        if (vec3_is_finite(of_mesh[part->mesh].min))
            bounds = bounds_union(bounds, rl_transform_bounds(&part->world_from_mesh, of_mesh[part->mesh]));
    free(of_mesh);

    const Vec3 middle = vec3_scale(vec3_add(bounds.min, bounds.max), 0.5);
    const double size = vec3_reach(vec3_sub(bounds.max, bounds.min));
    for (size_t i = 0; i < assembly->cameras.count; i++) {
        RaylaneCamera *camera = &assembly->cameras.items[i];
        const Vec3 eye = vec3_load(camera->eye), sight = vec3_load(camera->target);
        /* A nearer target would lose the direction in the rounding of the eye's coordinates. */
        const double least = 1e-7 * vec3_reach(eye), depth = vec3_dot(vec3_sub(middle, eye), sight);
        const double distance = depth > least ? depth : greater(isfinite(size) && size > 0 ? size / 2 : 1, least);
        vec3_store(camera->target, vec3_add(eye, vec3_scale(sight, distance)));
    }
    return RAYLANE_OK;
}

/* glTF gives half angles, in radians. */
static double cone_width(JsonReader *json, const json_t *spot, const char *key, double otherwise)
{
    return 180 * unit_clamp(rl_json_number(json, spot, key, otherwise) / (PI / 2));
}

RaylaneStatus rl_gltf_add_light(Gltf *gltf, const json_t *node, const RaylaneTransform *world_from_node)
{
    enum { DIRECTIONAL, POINT, SPOT };
    static const char *const types[] = {"directional", "point", "spot", NULL};
    JsonReader *json = &gltf->json;
    const json_t *given =
        rl_json_follow(json, rl_json_extension(json, node, "KHR_lights_punctual"), "light", "lights").json;
    if (!given)
        return json->status;
    rl_json_require(json, given, "type");
    const unsigned type = rl_json_choice(json, given, "type", types);
    const json_t *cone = rl_json_object(json, given, "spot");
    RaylaneSpotLight light = {.intensity = {1, 1, 1}, .angle = cone_width(json, cone, "outerConeAngle", PI / 4)};
    light.inner_angle = lesser(cone_width(json, cone, "innerConeAngle", 0), light.angle);
    rl_json_numbers(json, given, "color", light.intensity, 3);
    const double intensity = rl_json_number(json, given, "intensity", 1);
    RL_TRY(json->status);
    for (int channel = 0; channel < 3; channel++)
        light.intensity[channel] = greater(light.intensity[channel] * intensity, 0);
    vec3_store(light.position, transform_translation(world_from_node));
    vec3_store(light.direction, world_direction(world_from_node, vec3(0, 0, -1)));
    const bool has_direction = vec3_is_finite(vec3_load(light.direction));
    if (vec3_reach(vec3_load(light.intensity)) == 0 || (type != POINT && !has_direction) ||
        (type == SPOT && light.angle == 0))
        return RAYLANE_OK;

    RaylaneSun sun = {0};
    memcpy(sun.direction, light.direction, sizeof sun.direction);
    memcpy(sun.irradiance, light.intensity, sizeof sun.irradiance);
    RaylanePointLight point;
    memcpy(point.position, light.position, sizeof point.position);
    memcpy(point.intensity, light.intensity, sizeof point.intensity);
    Assembly *assembly = gltf->assembly;
    const bool is_added = type == DIRECTIONAL ? list_push(&assembly->suns, sun)
                          : type == POINT     ? list_push(&assembly->point_lights, point)
                                              : list_push(&assembly->spot_lights, light);
    return is_added ? RAYLANE_OK : rl_no_memory(json->error);
}
