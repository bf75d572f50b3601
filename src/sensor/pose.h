/* Rigid poses, and how a sensor sits on its body. */
#pragma once

#include "base/transform.h"

#include <raylane/scan.h>

static inline Vec3 transform_column(const RaylaneTransform *transform, int column)
{
    return vec3(transform->rows[0][column], transform->rows[1][column], transform->rows[2][column]);
}

/* `name` is as in "a camera's pose". */
RaylaneStatus rl_check_rigid(const RaylaneTransform *transform, const char *name, RaylaneError *error);

RaylaneStatus rl_body_from_sensor(const RaylaneSensorSpec *spec, RaylaneTransform *body_from_sensor,
                                  RaylaneError *error);

/* Its rotation is square to within rounding, even if the pose's was printed with few digits. `pose` may be null. */
RaylaneStatus rl_world_from_sensor(const RaylaneTransform *pose, const RaylaneTransform *body_from_sensor,
                                   RaylaneTransform *world_from_sensor, RaylaneError *error);
