/* Where a sensor stands when it is not told, or is told only in part. */
#include "base/error.h"
#include "base/float_mode.h"
#include "io/stage.h"

#include <raylane/cast.h>
#include <raylane/scan_files.h>

/* A car's roof, in metres; and the widest view that still shows a framed model at a useful size. */
static const double lidar_height = 1.8, widest_framing_fov = 100;

typedef struct Placer {
    const RaylaneDocument *document;
    const RaylaneSensorSpec *spec;
    RaylaneStageOptions options;
    Stage stage;
    RaylaneCamera view;
    RaylanePlacing placing;
} Placer;

/* Its target is far enough that the eye's digits do not bend the axis. */
static void stand_level(Placer *placer, Vec3 eye)
{
    vec3_store(placer->view.eye, eye);
    vec3_store(placer->view.target, vec3_add(eye, vec3_scale(placer->stage.axes.x, greater(vec3_reach(eye), 1))));
    vec3_store(placer->view.up, placer->stage.axes.y);
}

/* From the middle of the scene to where the whole of it lies beyond the sensor's least range. */
static double clear_distance(const Placer *placer)
{
    return placer->spec->min_range + vec3_length(vec3_sub(placer->stage.bounds.max, placer->stage.bounds.min)) / 2;
}

static RaylaneStatus place_camera(Placer *placer, RaylaneError *error)
{
    const RaylaneIntrinsics *camera = &placer->spec->camera;
    const double high = camera->height / (camera->fy > 0 ? camera->fy : camera->fx);
    placer->options.fov = lesser(atan(high / 2) * 360 / PI, widest_framing_fov);
    placer->options.aspect = camera->width / camera->fx / high;
    RL_TRY(rl_choose_view(placer->document, &placer->stage, &placer->view, error));
    placer->placing = placer->document->cameras.count ? RAYLANE_PLACED_AT_CAMERA : RAYLANE_PLACED_OUTSIDE;
    const Vec3 target = vec3_load(placer->view.target), back = vec3_sub(vec3_load(placer->view.eye), target);
    if (placer->placing == RAYLANE_PLACED_OUTSIDE && stage_has_bounds(&placer->stage) &&
        vec3_length(back) < clear_distance(placer))
        vec3_store(placer->view.eye, vec3_add(target, vec3_scale(vec3_unit(back), clear_distance(placer))));
    return RAYLANE_OK;
}

/* The middle of a room has a floor under it, and that of a landscape has ground on one side only. The middle of a thing
 * has its inside all round, or nothing. */
static RaylaneStatus place_lidar(Placer *placer, RaylaneError *error)
{
    const Stage *stage = &placer->stage;
    if (placer->document->cameras.count) {
        placer->placing = RAYLANE_PLACED_AT_CAMERA;
        stand_level(placer, vec3_load(placer->document->cameras.items[0].eye));
        return RAYLANE_OK;
    }
    const Vec3 middle = stage_has_bounds(stage) ? stage_center(stage) : vec3(0, 0, 0), up = stage->axes.y;
    const Vec3 directions[2] = {vec3_scale(up, -1), up};
    double t[2];
    bool front[2];
    const RaylaneRays rays = {2, .origins = {middle.at, .shared = true}, .directions = {directions},
                              .both_sides = true};
    RL_TRY(raylane_cast(placer->document->scene, &rays, &(RaylaneHits){t, .front = front}, error));
    const bool has_floor = t[0] < INFINITY, has_roof = t[1] < INFINITY && t[1] > 0;
    const bool is_thing = has_floor == has_roof && !front[0];
    const bool is_small = stage_has_bounds(stage) && stage_size(stage) < 2 * lidar_height;
    if (is_thing || is_small) {
        const double distance = stage_has_bounds(stage) ? clear_distance(placer) + stage_size(stage) : 0;
        placer->placing = RAYLANE_PLACED_OUTSIDE;
        stand_level(placer, vec3_sub(middle, vec3_scale(stage->axes.x, distance)));
        return RAYLANE_OK;
    }
    const double rise = lidar_height + (has_floor ? -t[0] : t[1]);
    placer->placing = RAYLANE_PLACED_ON_GROUND;
    stand_level(placer, vec3_add(middle, vec3_scale(up, has_floor && has_roof ? lesser(rise, 0) : rise)));
    return RAYLANE_OK;
}

static void face(Placer *placer, Vec3 target)
{
    vec3_store(placer->view.target, target);
    vec3_store(placer->view.up, rl_up_in_picture(&placer->stage, vec3_sub(vec3_load(placer->view.eye), target)));
}

static RaylaneStatus choose_view(Placer *placer, const RaylaneViewpoint *given, RaylaneError *error)
{
    const bool is_lidar = placer->spec->lidar.beams > 0;
    if (given->has_eye) {
        const Vec3 eye = vec3_load(given->eye);
        const Vec3 middle = stage_has_bounds(&placer->stage) ? stage_center(&placer->stage) : vec3(0, 0, 0);
        stand_level(placer, eye);
        if (!is_lidar && vec3_reach(vec3_sub(middle, eye)) > 0)
            face(placer, middle);
    } else if (placer->document) {
        RL_TRY((is_lidar ? place_lidar : place_camera)(placer, error));
    } else {
        return rl_bad_input(error, "with no scene to go by, a sensor needs a pose or an eye");
    }
    if (given->has_target)
        face(placer, vec3_load(given->target));
    return RAYLANE_OK;
}

static RaylaneStatus place(const RaylaneDocument *document, const RaylaneSensorSpec *spec,
                           const RaylaneViewpoint *given, RaylanePlacement *placement, RaylaneError *error)
{
    RL_TRY(raylane_check_sensor(spec, error));
    Vec3 up = vec3_load(given->up);
    if (!vec3_is_finite(up))
        return rl_bad_input(error, "a viewpoint's up must be finite");
    up = vec3_reach(up) > 0 ? vec3_unit(up) : document ? document->up : vec3(0, 1, 0);
    *placement = (RaylanePlacement){given->pose, RAYLANE_PLACED_AS_GIVEN, {up.x, up.y, up.z}};
    if (given->has_pose)
        return RAYLANE_OK;

    Placer placer = {document, spec, .stage = {&placer.options, basis_upright(up), bounds_empty()}};
    vec3_store(placer.options.up, vec3_load(given->up));
    if (document) {
        double bounds[2][3];
        raylane_scene_bounds(document->scene, bounds);
        placer.stage.bounds = (Bounds){vec3_load(bounds[0]), vec3_load(bounds[1])};
    }
    RL_TRY(choose_view(&placer, given, error));
    placement->placing = placer.placing;
    return raylane_aim_sensor(spec, &placer.view, &placement->pose, error);
}

RaylaneStatus raylane_place_sensor(RaylaneDocument *document, const RaylaneSensorSpec *spec,
                                   const RaylaneViewpoint *viewpoint, RaylanePlacement *placement, RaylaneError *error)
{
    const FloatMode callers = float_mode_enter();
    const RaylaneStatus status =
        place(document, spec, viewpoint ? viewpoint : &(RaylaneViewpoint){0}, placement, error);
    float_mode_leave(callers);
    return status;
}
