#include "sensor/camera.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "sensor/pose.h"

#include <float.h>

static const double default_fov = 40;

/* Both are unit. Below this sine, their cross product is only rounding. */
static bool are_parallel(Vec3 a, Vec3 b)
{
    return vec3_length(vec3_cross(a, b)) <= 8 * DBL_EPSILON;
}

static Vec3 default_up(Vec3 forward)
{
    return are_parallel(forward, vec3(0, 1, 0)) ? vec3(0, 0, -1) : vec3(0, 1, 0);
}

static RaylaneStatus aim(const RaylaneCamera *camera, Lens *lens, RaylaneError *error)
{
    lens->eye = vec3_load(camera->eye);
    const Vec3 sight = vec3_sub(vec3_load(camera->target), lens->eye);
    const Vec3 given_up = vec3_load(camera->up);
    if (!vec3_is_finite(sight) || !vec3_is_finite(given_up))
        return rl_bad_input(error, "a camera's eye, target and up must be finite");
    if (vec3_reach(sight) == 0)
        return rl_bad_input(error, "a camera's target must differ from its eye");

    lens->forward = vec3_unit(sight);
    const Vec3 up = vec3_reach(given_up) > 0 ? vec3_unit(given_up) : default_up(lens->forward);
    if (are_parallel(lens->forward, up))
        return rl_bad_input(error, "a camera's up must not lie along its line of sight");
    lens->right = vec3_unit(vec3_cross(lens->forward, up));
    lens->down = vec3_cross(lens->forward, lens->right);
    lens->focus_distance = camera->focus_distance > 0 ? camera->focus_distance : vec3_dot(sight, lens->forward);
    return RAYLANE_OK;
}

static RaylaneStatus check_optics(const RaylaneCamera *camera, RaylaneError *error)
{
    if (!(camera->fov >= 0 && camera->fov < 180))
        return rl_bad_input(error, "a camera's fov must be between 0 and 180 degrees, not %g", camera->fov);
    RL_TRY(rl_check_range(camera->view_height, 0, DBL_MAX, "a camera's view_height", error));
    RL_TRY(rl_check_range(camera->aperture, 0, DBL_MAX, "a camera's aperture", error));
    RL_TRY(rl_check_range(camera->focus_distance, 0, DBL_MAX, "a camera's focus_distance", error));
    if ((camera->fov > 0) + (camera->view_height > 0) + (camera->intrinsics.fx != 0) > 1)
        return rl_bad_input(error, "a camera takes only one of fov, view_height and intrinsics");
    return RAYLANE_OK;
}

/* Scaling a picture keeps its edges in place, and those are half a pixel from the first centre. */
static void scale_axis(Lens *lens, int axis, double focal_length, double center, unsigned measured, unsigned size)
{
    const double scale = measured ? (double)size / measured : 1;
    lens->pixel_size[axis] = 1 / (focal_length * scale);
    lens->center[axis] = (center + 0.5) * scale - 0.5;
}

RaylaneStatus rl_lens_from_intrinsics(const RaylaneIntrinsics *intrinsics, unsigned width, unsigned height, Lens *lens,
                                      RaylaneError *error)
{
    RL_TRY(rl_check_range(intrinsics->fx, 0, DBL_MAX, "a camera's fx", error));
    RL_TRY(rl_check_range(intrinsics->fy, 0, DBL_MAX, "a camera's fy", error));
    if (!isfinite(intrinsics->cx) || !isfinite(intrinsics->cy) || !isfinite(intrinsics->skew))
        return rl_bad_input(error, "a camera's cx, cy and skew must be finite");
    scale_axis(lens, 0, intrinsics->fx, intrinsics->cx, intrinsics->width, width);
    scale_axis(lens, 1, intrinsics->fy > 0 ? intrinsics->fy : intrinsics->fx, intrinsics->cy, intrinsics->height,
               height);
    lens->shear = intrinsics->skew / intrinsics->fx * lens->pixel_size[1] / lens->pixel_size[0];
    return rl_prepare_distortion(intrinsics, &lens->distortion, error);
}

RaylaneStatus rl_lens_from_camera(const RaylaneCamera *camera, unsigned width, unsigned height, Lens *lens,
                                  RaylaneError *error)
{
    *lens = (Lens){0};
    RL_TRY(aim(camera, lens, error));
    RL_TRY(check_optics(camera, error));
    lens->radius = camera->aperture / 2;
    lens->is_orthographic = camera->view_height > 0;
    if (camera->intrinsics.fx != 0)
        return rl_lens_from_intrinsics(&camera->intrinsics, width, height, lens, error);
    const double fov = camera->fov > 0 ? camera->fov : default_fov;
    lens->pixel_size[0] = lens->pixel_size[1] =
        (lens->is_orthographic ? camera->view_height : 2 * tan(fov * PI / 360)) / height;
    lens->center[0] = (width - 1) / 2.0;
    lens->center[1] = (height - 1) / 2.0;
    return RAYLANE_OK;
}

RaylaneStatus raylane_check_camera(const RaylaneCamera *camera, RaylaneError *error)
{
    Lens unused;
    const FloatMode callers = float_mode_enter();
    const RaylaneStatus status = rl_lens_from_camera(camera, 1, 1, &unused, error);
    float_mode_leave(callers);
    return status;
}

RaylaneStatus raylane_pose_camera(RaylaneCamera *camera, const RaylaneTransform *world_from_camera, RaylaneError *error)
{
    RL_TRY(rl_check_rigid(world_from_camera, "a camera's pose", error));
    const Vec3 down = transform_column(world_from_camera, 1), forward = transform_column(world_from_camera, 2);
    const Vec3 eye = transform_translation(world_from_camera);
    vec3_store(camera->eye, eye);
    /* A near target would lose the axis's digits in those of a distant eye. */
    vec3_store(camera->target, vec3_add(eye, vec3_scale(forward, greater(vec3_reach(eye), 1))));
    vec3_store(camera->up, vec3_scale(down, -1));
    return RAYLANE_OK;
}
