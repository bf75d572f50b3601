#include "sensor/pose.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "sensor/camera.h"

/* Room for a rotation that was printed to three decimals. */
static const double tolerance = 0.01;

static const RaylaneTransform robot_from_camera = {{{0, 0, 1}, {-1, 0, 0}, {0, -1, 0}}};
static const RaylaneTransform camera_from_robot = {{{0, -1, 0}, {0, 0, -1}, {1, 0, 0}}};

static RaylaneTransform from_columns(Vec3 x, Vec3 y, Vec3 z, Vec3 origin)
{
    return (RaylaneTransform){{{x.x, y.x, z.x, origin.x}, {x.y, y.y, z.y, origin.y}, {x.z, y.z, z.z, origin.z}}};
}

RaylaneStatus rl_check_rigid(const RaylaneTransform *transform, const char *name, RaylaneError *error)
{
    const Vec3 x = transform_column(transform, 0), y = transform_column(transform, 1);
    if (fabs(vec3_length(x) - 1) < tolerance && fabs(vec3_length(y) - 1) < tolerance &&
        fabs(vec3_dot(x, y)) < tolerance &&
        vec3_length(vec3_sub(vec3_cross(x, y), transform_column(transform, 2))) < tolerance &&
        vec3_is_finite(transform_translation(transform)))
        return RAYLANE_OK;
    return rl_bad_input(error, "%s must be a rotation and a translation, with no scale or mirror", name);
}

static RaylaneAxes own_axes(const RaylaneSensorSpec *spec)
{
    return spec->lidar.beams ? RAYLANE_AXES_ROBOT : RAYLANE_AXES_CAMERA;
}

static RaylaneAxes body_axes(const RaylaneSensorSpec *spec)
{
    return spec->axes == RAYLANE_AXES_OWN ? own_axes(spec) : spec->axes;
}

static const RaylaneTransform *change_of_axes(RaylaneAxes to, RaylaneAxes from)
{
    return to == from ? &rl_identity : to == RAYLANE_AXES_ROBOT ? &robot_from_camera : &camera_from_robot;
}

RaylaneStatus rl_body_from_sensor(const RaylaneSensorSpec *spec, RaylaneTransform *body_from_sensor,
                                  RaylaneError *error)
{
    if ((unsigned)spec->axes > RAYLANE_AXES_ROBOT)
        return rl_bad_input(error, "unknown axes %d", (int)spec->axes);
    bool is_given = false;
    for (int i = 0; i < 12; i++)
        is_given |= spec->mount.rows[i / 4][i % 4] != 0;
    const RaylaneTransform *mount = is_given ? &spec->mount : &rl_identity;
    RL_TRY(rl_check_rigid(mount, "a mount", error));
    *body_from_sensor = rl_transform_multiply(mount, change_of_axes(body_axes(spec), own_axes(spec)));
    return RAYLANE_OK;
}

RaylaneStatus rl_world_from_sensor(const RaylaneTransform *pose, const RaylaneTransform *body_from_sensor,
                                   RaylaneTransform *world_from_sensor, RaylaneError *error)
{
    pose = pose ? pose : &rl_identity;
    RL_TRY(rl_check_rigid(pose, "a pose", error));
    const RaylaneTransform rough = rl_transform_multiply(pose, body_from_sensor);
    const Vec3 z = vec3_unit(transform_column(&rough, 2)), x = vec3_unit(vec3_cross(transform_column(&rough, 1), z));
    *world_from_sensor = from_columns(x, vec3_cross(z, x), z, transform_translation(&rough));
    return RAYLANE_OK;
}

static RaylaneStatus pose_from_quaternion(Vec3 position, Vec3 v, double w, RaylaneTransform *pose, RaylaneError *error)
{
    const double square = vec3_dot(v, v) + w * w, s = 2 / square;
    if (!(fabs(sqrt(square) - 1) < tolerance))
        return rl_bad_input(error, "a quaternion's length must be 1, not %g", sqrt(square));
    if (!vec3_is_finite(position))
        return rl_bad_input(error, "a position must be finite");
    *pose = from_columns(vec3(1 - s * (v.y * v.y + v.z * v.z), s * (v.x * v.y + v.z * w), s * (v.x * v.z - v.y * w)),
                         vec3(s * (v.x * v.y - v.z * w), 1 - s * (v.x * v.x + v.z * v.z), s * (v.y * v.z + v.x * w)),
                         vec3(s * (v.x * v.z + v.y * w), s * (v.y * v.z - v.x * w), 1 - s * (v.x * v.x + v.y * v.y)),
                         position);
    return RAYLANE_OK;
}

RaylaneStatus raylane_pose_from_quaternion(const double position[3], const double quaternion[4], RaylaneTransform *pose,
                                           RaylaneError *error)
{
    const FloatMode callers = float_mode_enter();
    const RaylaneStatus status =
        pose_from_quaternion(vec3_load(position), vec3_load(quaternion), quaternion[3], pose, error);
    float_mode_leave(callers);
    return status;
}

RaylaneStatus raylane_aim_sensor(const RaylaneSensorSpec *spec, const RaylaneCamera *view, RaylaneTransform *pose,
                                 RaylaneError *error)
{
    const FloatMode callers = float_mode_enter();
    Lens lens;
    const RaylaneStatus status = rl_lens_from_camera(view, 1, 1, &lens, error);
    if (status == RAYLANE_OK) {
        const RaylaneTransform world_from_view = from_columns(lens.right, lens.down, lens.forward, lens.eye);
        *pose = rl_transform_multiply(&world_from_view, change_of_axes(RAYLANE_AXES_CAMERA, body_axes(spec)));
    }
    float_mode_leave(callers);
    return status;
}
