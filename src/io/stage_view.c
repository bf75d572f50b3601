/* The view of a staged document. */
#include "base/error.h"
#include "io/stage.h"

#include <raylane/cast.h>

/* A long lens, as product photographs have, and the share of the picture that the bounds may fill. */
static const double framing_fov = 30, filled = 0.96;

enum { TURNTABLE_STEPS = 72 };

static const struct {
    double azimuth, elevation;
    bool is_orthographic;
} views[] = {
    [RAYLANE_VIEW_DEFAULT] = {30, 20},
    [RAYLANE_VIEW_THREE_QUARTER] = {30, 20},
    [RAYLANE_VIEW_FRONT] = {0, 0, true},
    [RAYLANE_VIEW_BACK] = {180, 0, true},
    [RAYLANE_VIEW_LEFT] = {-90, 0, true},
    [RAYLANE_VIEW_RIGHT] = {90, 0, true},
    [RAYLANE_VIEW_TOP] = {0, 90, true},
    [RAYLANE_VIEW_BOTTOM] = {0, -90, true},
    [RAYLANE_VIEW_ISO] = {45, 35.264389682754654, true},
};

Vec3 rl_up_in_picture(const Stage *stage, Vec3 offset)
{
    const Vec3 back = vec3_unit(offset);
    return vec3_length(vec3_cross(back, stage->axes.y)) > 1e-12
               ? stage->axes.y
               : vec3_scale(stage->axes.z, -vec3_dot(back, stage->axes.y));
}

static RaylaneCamera camera_at(const Stage *stage, Vec3 target, Vec3 offset)
{
    RaylaneCamera camera = {0};
    vec3_store(camera.eye, vec3_add(target, offset));
    vec3_store(camera.target, target);
    vec3_store(camera.up, rl_up_in_picture(stage, offset));
    return camera;
}

/* A view from as near as shows every corner of the bounds. */
static RaylaneCamera frame_bounds(const Stage *stage)
{
    const RaylaneStageOptions *options = stage->options;
    const double fov = options->fov > 0 ? options->fov : framing_fov,
                 aspect = options->aspect > 0 ? options->aspect : 1;
    const Vec3 back = stage_bearing(stage, views[options->view].azimuth, views[options->view].elevation);
    const Vec3 right = vec3_unit(vec3_cross(rl_up_in_picture(stage, back), back)), up = vec3_cross(back, right);
    const Vec3 center = stage_center(stage);
    double distance = stage_size(stage), half_height = 1e-3 * distance;
    for (int i = 0; i < 8 * (options->turntable ? TURNTABLE_STEPS : 1); i++) {
        const int step = i / 8;
        const Vec3 offset =
            vec3_turn(vec3_sub(stage_corner(stage, i % 8), center), stage->axes.y, 360.0 * step / TURNTABLE_STEPS);
        const double reach = greater(fabs(vec3_dot(offset, right)) / aspect, fabs(vec3_dot(offset, up))) / filled;
        half_height = greater(reach, half_height);
        distance = greater(reach / tan(fov * PI / 360) + vec3_dot(offset, back), distance);
    }
    const bool is_orthographic =
        options->orthographic || (views[options->view].is_orthographic && options->fov == 0 && !options->eye);
    /* Far enough for the picture's lower edge to start above the ground. */
    RaylaneCamera camera =
        camera_at(stage, center, vec3_scale(back, is_orthographic ? 3 * half_height + stage_size(stage) : distance));
    *(is_orthographic ? &camera.view_height : &camera.fov) = is_orthographic ? 2 * half_height : fov;
    return camera;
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
    const Vec3 usual = stage_bearing(stage, 30, 12);
    const double facing = vec3_dot(usual, normal), least_facing = 0.2;
    const Vec3 back = vec3_add(usual, vec3_scale(normal, greater(fabs(facing), least_facing) - facing));
    *camera = camera_at(stage, target, vec3_scale(back, greater(8, 1e-9 * vec3_reach(target))));
    return RAYLANE_OK;
}

static void apply_options(const Stage *stage, RaylaneCamera *camera)
{
    const RaylaneStageOptions *options = stage->options;
    if (options->eye)
        vec3_store(camera->eye, vec3_load(options->eye));
    if (options->target)
        vec3_store(camera->target, vec3_load(options->target));
    const Vec3 offset = vec3_sub(vec3_load(camera->eye), vec3_load(camera->target));
    if ((options->eye || options->target) && vec3_reach(offset) > 0)
        vec3_store(camera->up, rl_up_in_picture(stage, offset));
    const bool turns_orthographic = options->orthographic && camera->view_height == 0;
    if (options->fov == 0 && !turns_orthographic)
        return;
    const double fov = options->fov > 0 ? options->fov : camera->fov > 0 ? camera->fov : framing_fov;
    camera->intrinsics = (RaylaneIntrinsics){0};
    camera->fov = options->orthographic ? 0 : fov;
    camera->view_height = options->orthographic ? 2 * vec3_length(offset) * tan(fov * PI / 360) : 0;
}

RaylaneStatus rl_choose_view(const RaylaneDocument *document, const Stage *stage, RaylaneCamera *camera,
                             RaylaneError *error)
{
    const RaylaneStageOptions *options = stage->options;
    if ((unsigned)options->view > RAYLANE_VIEW_ISO)
        return rl_bad_input(error, "unknown view %d", (int)options->view);
    if (!(options->fov >= 0 && options->fov < 180))
        return rl_bad_input(error, "a view's fov must be between 0 and 180 degrees, not %g", options->fov);
    if (options->camera > 0 && options->camera >= document->cameras.count)
        return rl_bad_input(error, "there is no camera %u; the file has %zu, from 0", options->camera,
                            document->cameras.count);

    if (options->view == RAYLANE_VIEW_DEFAULT && document->cameras.count) {
        *camera = document->cameras.items[options->camera];
        if (vec3_reach(vec3_load(camera->up)) == 0)
            vec3_store(camera->up, vec3_load(options->up));
    } else if (stage_has_bounds(stage)) {
        *camera = frame_bounds(stage);
    } else {
        RL_TRY(frame_planes(document->scene, stage, camera, error));
    }
    apply_options(stage, camera);
    return raylane_check_camera(camera, error);
}
