/* The ground, light and view for a document that brings none. */
#include "base/error.h"
#include "base/float_mode.h"
#include "io/document.h"

#include <raylane/cast.h>

/* Directions as someone facing the subject would name them. */
typedef struct Stage {
    Vec3 right, up, front;
} Stage;

/* The front is +z when y is up and -y when z is, as modelling programs have it. */
static Stage stage_around(Vec3 up)
{
    const Vec3 front = fabs(up.z) > sqrt(0.5) ? vec3(0, -copysign(1, up.z), 0) : vec3(0, 0, 1);
    const Vec3 right = vec3_unit(vec3_cross(up, front));
    return (Stage){right, up, vec3_cross(right, up)};
}

/* A unit vector, by degrees to the right of the front and degrees above the horizon. */
static Vec3 bearing(const Stage *stage, double azimuth, double elevation)
{
    const double turn = azimuth * PI / 180, rise = elevation * PI / 180;
    const Vec3 level = vec3_add(vec3_scale(stage->front, cos(turn)), vec3_scale(stage->right, sin(turn)));
    return vec3_add(vec3_scale(level, cos(rise)), vec3_scale(stage->up, sin(rise)));
}

static Vec3 corner_of(const RaylaneSceneInfo *info, int corner)
{
    return vec3(info->bounds[corner & 1][0], info->bounds[corner >> 1 & 1][1], info->bounds[corner >> 2][2]);
}

static bool has_bounds(const RaylaneSceneInfo *info)
{
    return info->bounds[0][0] <= info->bounds[1][0];
}

/* Never so small that a step of this length is lost in the rounding of the coordinates. */
static double size_of(const RaylaneSceneInfo *info)
{
    const Vec3 low = corner_of(info, 0), high = corner_of(info, 7);
    const double size = greater(vec3_reach(vec3_sub(high, low)), 1e-11 * vec3_reach(low));
    return size > 0 ? size : 1;
}

static RaylaneStatus add_ground(RaylaneDocument *document, const Stage *stage, const RaylaneSceneInfo *info,
                                RaylaneError *error)
{
    double lowest = INFINITY;
    for (int corner = 0; corner < 8; corner++)
        lowest = lesser(vec3_dot(corner_of(info, corner), stage->up), lowest);
    /* The gap keeps the ground from showing through a floor of the model's own. */
    RaylanePlane plane = {.offset = lowest - 1e-4 * size_of(info)};
    vec3_store(plane.normal, stage->up);

    const int32_t object = raylane_object_count(document->scene);
    /* Dark and a little blue, so that a grey model's shaded side stands out from it. */
    const RaylaneMaterial slate = {.color.colors = {{0.1, 0.13, 0.17}}};
    uint32_t material;
    RL_TRY(raylane_add_material(document->look, &slate, &material, error));
    RL_TRY(raylane_add_plane(document->scene, &plane, NULL, error));
    return raylane_set_material(document->look, object, material, error);
}

/* A soft key light over the viewer's left shoulder, and a white dome. The default grey stays just short of clipping. */
static RaylaneStatus add_studio_light(RaylaneLook *look, const Stage *stage, RaylaneError *error)
{
    RaylaneSun key = {.irradiance = {2.7, 2.7, 2.7}, .angle = 12};
    vec3_store(key.direction, vec3_scale(bearing(stage, -30, 48), -1));
    RL_TRY(raylane_add_sun(look, &key, error));
    return raylane_set_sky(look, &(RaylaneSky){.color = {0.36, 0.36, 0.36}}, error);
}

static RaylaneCamera camera_at(Vec3 target, Vec3 offset, Vec3 up, double fov)
{
    RaylaneCamera camera = {.fov = fov};
    vec3_store(camera.eye, vec3_add(target, offset));
    vec3_store(camera.target, target);
    vec3_store(camera.up, up);
    return camera;
}

/* A three-quarter view from as near as shows every corner of the bounds. */
static RaylaneCamera frame_bounds(const Stage *stage, const RaylaneSceneInfo *info, double aspect)
{
    const double fov = 30, filled = 0.96;
    const double upward_slope = filled * tan(fov * PI / 360), sideways_slope = upward_slope * aspect;
    const Vec3 back = bearing(stage, 30, 20);
    const Vec3 right = vec3_unit(vec3_cross(stage->up, back)), up = vec3_cross(back, right);
    const Vec3 center = vec3_add(vec3_scale(corner_of(info, 0), 0.5), vec3_scale(corner_of(info, 7), 0.5));
    double distance = size_of(info);
    for (int corner = 0; corner < 8; corner++) {
        const Vec3 offset = vec3_sub(corner_of(info, corner), center);
        const double depth =
            greater(fabs(vec3_dot(offset, right)) / sideways_slope, fabs(vec3_dot(offset, up)) / upward_slope);
        distance = greater(depth + vec3_dot(offset, back), distance);
    }
    return camera_at(center, vec3_scale(back, distance), stage->up, fov);
}

/* Planes have no size to fit, so this looks at the front of the first one, from low enough to show a ground's horizon.
 * Rays along the axes find it. */
static RaylaneStatus frame_planes(RaylaneScene *scene, const Stage *stage, RaylaneCamera *camera, RaylaneError *error)
{
    RL_TRY(raylane_scene_commit(scene, NULL, error));
    static const double origin[3], axes[6][3] = {{0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}, {-1, 0, 0}, {1, 0, 0}};
    const RaylaneRays rays = {
        .count = 6, .origins = {origin, .shared = true}, .directions = {axes}, .both_sides = true};
    RaylaneHit found[6], nearest = {.t = INFINITY, .object = INT32_MAX};
    RaylaneHits hits = {&found->t,     found->position, found->normal,
                        &found->front, &found->object,  .stride = sizeof *found};
    RL_TRY(raylane_cast(scene, &rays, &hits, error));
    for (int i = 0; i < 6; i++)
        if (found[i].object >= 0 &&
            (found[i].object < nearest.object || (found[i].object == nearest.object && found[i].t < nearest.t)))
            nearest = found[i];

    const Vec3 target = vec3_load(nearest.position);
    const Vec3 normal = vec3_scale(vec3_load(nearest.normal), nearest.front ? 1 : -1);
    const Vec3 usual = bearing(stage, 30, 12);
    const double facing = vec3_dot(usual, normal), least_facing = 0.2;
    const Vec3 back = vec3_add(usual, vec3_scale(normal, greater(fabs(facing), least_facing) - facing));
    *camera = camera_at(target, vec3_scale(back, greater(8, 1e-9 * vec3_reach(target))), stage->up, 0);
    return RAYLANE_OK;
}

static RaylaneStatus stage_document(RaylaneDocument *document, const RaylaneStageOptions *options,
                                    RaylaneCamera *camera, RaylaneError *error)
{
    const Vec3 up = vec3_load(options->up);
    if (!vec3_is_finite(up) || !isfinite(options->aspect) || options->aspect < 0)
        return rl_bad_input(error, "a stage's up must be finite, and its aspect finite and not negative");
    const Stage stage = stage_around(vec3_reach(up) > 0 ? vec3_unit(up) : document->up);
    if (document->needs_light)
        RL_TRY(add_studio_light(document->look, &stage, error));
    document->needs_light = false;

    if (document->cameras.count) {
        *camera = document->cameras.items[0];
        if (vec3_reach(vec3_load(camera->up)) == 0)
            vec3_store(camera->up, up);
        return raylane_check_camera(camera, error);
    }
    const RaylaneSceneInfo info = raylane_scene_info(document->scene);
    if (!has_bounds(&info))
        return frame_planes(document->scene, &stage, camera, error);
    if (document->needs_ground)
        RL_TRY(add_ground(document, &stage, &info, error));
    document->needs_ground = false;
    *camera = frame_bounds(&stage, &info, options->aspect > 0 ? options->aspect : 1);
    return RAYLANE_OK;
}

RaylaneStatus raylane_document_stage(RaylaneDocument *document, const RaylaneStageOptions *options,
                                     RaylaneCamera *camera, RaylaneError *error)
{
    const FloatMode callers = float_mode_enter();
    const RaylaneStatus status = stage_document(document, options ? options : &(RaylaneStageOptions){0}, camera, error);
    float_mode_leave(callers);
    return status;
}

void raylane_document_picture_size(const RaylaneDocument *document, unsigned camera, unsigned *width, unsigned *height)
{
    const bool exists = camera < document->cameras.count;
    *width = exists ? document->cameras.items[camera].intrinsics.width : 0;
    *height = exists ? document->cameras.items[camera].intrinsics.height : 0;
}
