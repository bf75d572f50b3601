/* Adding lights and a sky to a look. */
#include "base/float_mode.h"
#include "render/look.h"

/* Directions in float32 could not tell a smaller sun's disc from its centre. */
static const double least_sun_radius = 1e-5;

static RaylaneStatus check_direction(const double direction[3], const char *name, RaylaneError *error)
{
    if (!vec3_is_finite(vec3_load(direction)) || vec3_reach(vec3_load(direction)) == 0)
        return rl_bad_input(error, "%s must be finite and not zero", name);
    return RAYLANE_OK;
}

RaylaneStatus raylane_add_sun(RaylaneLook *look, const RaylaneSun *sun, RaylaneError *error)
{
    RL_TRY(check_direction(sun->direction, "a sun's direction", error));
    if (!(sun->angle >= 0 && sun->angle < 180))
        return rl_bad_input(error, "a sun's angle must be from 0 to under 180 degrees, not %g", sun->angle);
    RL_TRY(check_brightness(sun->irradiance, "a sun's irradiance", error));

    const FloatMode callers = float_mode_enter();
    const double radius = sin(sun->angle * PI / 360);
    const Sun kept = {vec3_scale(vec3_unit(vec3_load(sun->direction)), -1), vec3_load(sun->irradiance),
                      radius < least_sun_radius ? 0 : radius, sun->caustics};
    float_mode_leave(callers);
    return list_push(&look->suns, kept) ? RAYLANE_OK : rl_no_memory(error);
}

static RaylaneStatus add_lamp(RaylaneLook *look, Lamp lamp, RaylaneError *error)
{
    if (!vec3_is_finite(lamp.position))
        return rl_bad_input(error, "a light's position must be finite");
    RL_TRY(check_brightness(lamp.intensity.at, "a light's intensity", error));
    return list_push(&look->lamps, lamp) ? RAYLANE_OK : rl_no_memory(error);
}

RaylaneStatus raylane_add_point_light(RaylaneLook *look, const RaylanePointLight *light, RaylaneError *error)
{
    return add_lamp(look, (Lamp){vec3_load(light->position), .intensity = vec3_load(light->intensity), -1, 1}, error);
}

RaylaneStatus raylane_add_spot_light(RaylaneLook *look, const RaylaneSpotLight *light, RaylaneError *error)
{
    RL_TRY(check_direction(light->direction, "a spot light's direction", error));
    if (!(light->angle > 0 && light->angle <= 180))
        return rl_bad_input(error, "a spot light's angle must be above 0 and up to 180 degrees, not %g", light->angle);
    RL_TRY(rl_check_range(light->inner_angle, 0, light->angle, "a spot light's inner_angle", error));

    const FloatMode callers = float_mode_enter();
    const double cos_outer = cos(light->angle * PI / 360), edge = cos(light->inner_angle * PI / 360) - cos_outer;
    const Lamp lamp = {vec3_load(light->position), vec3_unit(vec3_load(light->direction)), vec3_load(light->intensity),
                       cos_outer, 1 / greater(edge, DBL_EPSILON)};
    float_mode_leave(callers);
    return add_lamp(look, lamp, error);
}

void raylane_limit_lights(RaylaneLook *look, const RaylaneSphere *ball, double irradiance)
{
    const FloatMode callers = float_mode_enter();
    double total = 0;
    for (size_t i = 0; i < look->suns.count; i++)
        total += vec3_reach(look->suns.items[i].irradiance);
    for (size_t i = 0; i < look->lamps.count; i++) {
        const double distance =
            greater(vec3_length(vec3_sub(look->lamps.items[i].position, vec3_load(ball->center))), ball->radius);
        total += vec3_reach(look->lamps.items[i].intensity) / (distance * distance);
    }
    const double factor = lesser(irradiance / total, 1);
    for (size_t i = 0; i < look->suns.count; i++)
        look->suns.items[i].irradiance = vec3_scale(look->suns.items[i].irradiance, factor);
    for (size_t i = 0; i < look->lamps.count; i++)
        look->lamps.items[i].intensity = vec3_scale(look->lamps.items[i].intensity, factor);
    float_mode_leave(callers);
}

RaylaneStatus raylane_set_sky(RaylaneLook *look, const RaylaneSky *sky, RaylaneError *error)
{
    Sky made;
    const FloatMode callers = float_mode_enter();
    const RaylaneStatus status = rl_sky_create(sky, &made, error);
    float_mode_leave(callers);
    RL_TRY(status);
    rl_sky_free(&look->sky);
    look->sky = made;
    return RAYLANE_OK;
}

RaylaneStatus raylane_turn_daylight(RaylaneLook *look, const double axis[3], double degrees, RaylaneError *error)
{
    RL_TRY(check_direction(axis, "the axis", error));
    if (!isfinite(degrees))
        return rl_bad_input(error, "the turn must be finite");
    const FloatMode callers = float_mode_enter();
    look->daylight_axis = vec3_unit(vec3_load(axis));
    look->daylight_turn = degrees;
    float_mode_leave(callers);
    return RAYLANE_OK;
}
