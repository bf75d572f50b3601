/* The ground and the light for a document that brings none. */
#include "io/stage.h"

#include "base/error.h"
#include "base/float_mode.h"

#include <float.h>
#include <stdlib.h>

/* Infinite if nothing is bounded. */
static double lowest_level(const Stage *stage)
{
    double lowest = INFINITY;
    for (int corner = 0; stage_has_bounds(stage) && corner < 8; corner++)
        lowest = lesser(vec3_dot(stage_corner(stage, corner), stage->axes.y), lowest);
    return lowest;
}

static RaylaneStatus add_ground(RaylaneDocument *document, const Stage *stage, const RaylaneCamera *camera,
                                RaylaneError *error)
{

    /* The gap keeps the ground from showing through a floor of the model's own. */
    RaylanePlane plane = {.offset = lowest_level(stage) - 1e-4 * stage_size(stage)};
    if (vec3_dot(vec3_load(camera->eye), stage->axes.y) <= plane.offset)
        return RAYLANE_OK;
    vec3_store(plane.normal, stage->axes.y);

    /* One that is seen is darker than a grey model's shaded side. One that is not shows only in reflections, as the
     * page. */
    const RaylaneMaterial slate = {.color.colors = {{0.2, 0.215, 0.24}}}, paper = {.color.colors = {{0.6, 0.6, 0.6}}};
    const int32_t object = raylane_object_count(document->scene);
    uint32_t material;
    RL_TRY(raylane_add_material(document->look, stage->options->background == RAYLANE_BACKGROUND_SKY ? &slate : &paper,
                                &material, error));
    RL_TRY(raylane_add_plane(document->scene, &plane, NULL, error));
    return raylane_set_material(document->look, object, material, error);
}

/* A soft key light over the viewer's left shoulder, and a white dome that is brightest overhead. */
static RaylaneStatus add_studio_light(RaylaneLook *look, const Stage *stage, const RaylaneCamera *camera,
                                      RaylaneError *error)
{
    /* A model's own lights may be in any unit, and would often burn the picture out. */
    RaylaneSphere ball = {.radius = stage_size(stage) / 2};
    vec3_store(ball.center, stage_center(stage));
    raylane_limit_lights(look, &ball, 1.5);

    const Vec3 back = vec3_unit(vec3_sub(vec3_load(camera->eye), vec3_load(camera->target)));
    const double height = vec3_dot(back, stage->axes.y);
    const double azimuth =
        fabs(height) > 0.999 ? 0 : atan2(vec3_dot(back, stage->axes.x), vec3_dot(back, stage->axes.z)) * 180 / PI;
    /* A viewer who is under everything needs light from below. */
    const bool is_beneath = height < 0 && vec3_dot(vec3_load(camera->eye), stage->axes.y) < lowest_level(stage);
    RaylaneSun key = {.irradiance = {2.3, 2.3, 2.3}, .angle = 28, .caustics = true};
    vec3_store(key.direction, vec3_scale(stage_bearing(stage, azimuth - 55, is_beneath ? -54 : 54), -1));
    RL_TRY(raylane_add_sun(look, &key, error));
    RaylaneSky dome = {RAYLANE_SKY_GRADIENT, {0.53, 0.53, 0.53}, {0.2, 0.2, 0.2}};
    vec3_store(dome.up, stage->axes.y);
    return raylane_set_sky(look, &dome, error);
}

static RaylaneStatus replace_sky(RaylaneDocument *document, const Stage *stage, RaylaneError *error)
{
    const RaylaneStageOptions *options = stage->options;
    RaylaneBitmap image = {0};
    RaylaneSky sky = {options->sky_image ? RAYLANE_SKY_IMAGE : RAYLANE_SKY_UNIFORM, .image = &image};
    vec3_store(sky.color, options->sky_color ? vec3_load(options->sky_color) : vec3(1, 1, 1));
    vec3_store(sky.up, stage->axes.y);
    if (options->sky_image)
        RL_TRY(rl_document_read_bitmap(document, options->sky_image, &image, error));
    const RaylaneStatus status = raylane_set_sky(document->look, &sky, error);
    free(image.pixels);
    return status;
}

static RaylaneStatus furnish(RaylaneDocument *document, const Stage *stage, const RaylaneCamera *camera,
                             RaylaneError *error)
{
    const RaylaneStageOptions *options = stage->options;
    if (options->sky_image || options->sky_color)
        RL_TRY(replace_sky(document, stage, error));
    else if (document->needs_light)
        RL_TRY(add_studio_light(document->look, stage, camera, error));
    if (document->needs_ground && !options->no_ground && stage_has_bounds(stage))
        RL_TRY(add_ground(document, stage, camera, error));
    document->is_staged = true;
    return RAYLANE_OK;
}

static RaylaneStatus stage_document(RaylaneDocument *document, const RaylaneStageOptions *options,
                                    RaylaneCamera *camera, RaylaneError *error)
{
    const Vec3 up = vec3_load(options->up);
    if (!vec3_is_finite(up) || !isfinite(options->turn))
        return rl_bad_input(error, "a stage's up and turn must be finite");
    RL_TRY(rl_check_range(options->aspect, 0, DBL_MAX, "a stage's aspect", error));
    double bounds[2][3];
    raylane_scene_bounds(document->scene, bounds);
    const Stage stage = {options,
                         basis_upright(vec3_reach(up) > 0 ? vec3_unit(up) : document->up),
                         {vec3_load(bounds[0]), vec3_load(bounds[1])}};
    RL_TRY(rl_choose_view(document, &stage, camera, error));
    if (!document->is_staged)
        RL_TRY(furnish(document, &stage, camera, error));
    if (!options->turntable)
        return RAYLANE_OK;
    const Vec3 target = vec3_load(camera->target);
    vec3_store(camera->eye,
               vec3_add(target, vec3_turn(vec3_sub(vec3_load(camera->eye), target), stage.axes.y, options->turn)));
    vec3_store(camera->up, vec3_turn(vec3_load(camera->up), stage.axes.y, options->turn));
    return document->needs_light ? raylane_turn_daylight(document->look, stage.axes.y.at, options->turn, error)
                                 : RAYLANE_OK;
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
