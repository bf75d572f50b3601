#include "render/setting.h"

#include "base/memory.h"
#include "scene/dispatch.h"

#include <stdlib.h>

/* More samples smooth a texture by themselves, so their footprints shrink, to this share of a pixel at least. */
static const double least_footprint = 1.0 / 16;

static double default_ao_distance(const RaylaneScene *scene)
{
    double bounds[2][3];
    raylane_scene_bounds(scene, bounds);
    const Vec3 size = vec3_sub(vec3_load(bounds[1]), vec3_load(bounds[0]));
    return size.x >= 0 ? vec3_length(size) / 4 : INFINITY;
}

static RaylaneStatus fill_options(const RaylaneScene *scene, RaylaneRenderOptions *options, RaylaneError *error)
{
    if (options->samples > RAYLANE_MAX_SAMPLES)
        return rl_bad_input(error, "a pixel can have up to %d samples, not %u", RAYLANE_MAX_SAMPLES, options->samples);
    if (options->bounces > RAYLANE_MAX_BOUNCES)
        return rl_bad_input(error, "a path can have up to %d bounces, not %u", RAYLANE_MAX_BOUNCES, options->bounces);
    if ((unsigned)options->mode > RAYLANE_MODE_STEPS)
        return rl_bad_input(error, "unknown mode %d", (int)options->mode);
    RL_TRY(rl_check_range(options->ao_distance, 0, INFINITY, "ao_distance", error));
    RL_TRY(rl_check_range(options->clamp, 0, INFINITY, "clamp", error));
    options->samples = options->samples ? options->samples : RAYLANE_DEFAULT_SAMPLES;
    options->bounces = options->bounces ? options->bounces : RAYLANE_DEFAULT_BOUNCES;

    options->parts = options->parts ? options->parts : 1;
    if (options->parts > options->samples)
        return rl_bad_input(error, "%u samples cannot be shared among %u parts", options->samples, options->parts);
    if (options->part >= options->parts)
        return rl_bad_input(error, "there is no part %u of %u, counting from 0", options->part, options->parts);
    if (options->mode == RAYLANE_MODE_AO && options->ao_distance == 0)
        options->ao_distance = default_ao_distance(scene);
    return RAYLANE_OK;
}

static RaylaneStatus place_suns(Setting *setting, RaylaneError *error)
{
    const RaylaneLook *look = setting->look;
    const size_t count = look->suns.count, groups = smaller_size(count, MAX_OWN_RAYS);
    for (size_t group = 0; group < groups; group++) {
        const size_t first = count * group / groups, size = count * (group + 1) / groups - first;
        setting->sources[setting->source_count++] = (Source){SOURCE_SUNS, (uint32_t)first, (uint32_t)size};
        for (const Sun *sun = &look->suns.items[first]; sun < &look->suns.items[first + size]; sun++) {
            const double radius = setting->options.mode == RAYLANE_MODE_DIRECT ? 0 : sun->radius;
            const PlacedSun placed = {quad_from_vec3(vec3_turn(sun->axis, look->daylight_axis, look->daylight_turn)),
                                      quad_from_vec3(vec3_scale(sun->irradiance, (double)size)), (float)radius,
                                      radius > 0 ? (float)(1 / (PI * radius * radius * (double)size)) : 0,
                                      sun->has_caustics};
            if (!list_push(&setting->suns, placed))
                return rl_no_memory(error);
        }
    }
    return RAYLANE_OK;
}

static RaylaneStatus plan_lighting(Setting *setting, RaylaneError *error)
{
    const RaylaneLook *look = setting->look;
    if (setting->options.mode >= RAYLANE_MODE_AO) {
        setting->sky.color = vec3(1, 1, 1);
        return RAYLANE_OK;
    }
    setting->sky = look->sky;
    setting->sky.frame = basis_turn(look->sky.frame, look->daylight_axis, look->daylight_turn);
    if (setting->sky.texels.sums)
        setting->sources[setting->source_count++] = (Source){SOURCE_SKY};
    RL_TRY(place_suns(setting, error));

    const bool has_few_lamps = look->lamps.count <= MAX_OWN_RAYS;
    for (uint32_t i = 0; has_few_lamps && i < look->lamps.count; i++)
        setting->sources[setting->source_count++] = (Source){SOURCE_LAMP, i};
    RL_TRY(rl_find_emitters(&setting->emitters, !has_few_lamps, error));
    if (setting->emitters.all.count)
        setting->sources[setting->source_count++] = (Source){SOURCE_EMITTERS};
    return RAYLANE_OK;
}

RaylaneStatus rl_prepare_setting(const RaylaneScene *scene, const RaylaneLook *look, const RaylaneCamera *camera,
                                 const RaylaneRenderOptions *options, const RaylaneFilm *film, Setting *setting,
                                 RaylaneError *error)
{
    *setting = (Setting){scene, look, options ? *options : (RaylaneRenderOptions){0}, .emitters = {scene, look}};
    RL_TRY(rl_check_rays(scene, &(RaylaneRays){0}, error));
    RL_TRY(fill_options(scene, &setting->options, error));
    RL_TRY(rl_lens_from_camera(camera, film->width, film->height, &setting->lens, error));
    const double share = greater(1 / sqrt(setting->options.samples), least_footprint);
    *(setting->lens.is_orthographic ? &setting->footprint : &setting->spread) =
        (float)(share * setting->lens.pixel_size[1]);
    while (1U << setting->stride_bits < setting->options.samples)
        setting->stride_bits++;
    setting->has_matte = film->matte;
    setting->notes_first_hits = film->matte || film->normal || film->albedo;
    return plan_lighting(setting, error);
}

void rl_free_setting(Setting *setting)
{
    free(setting->suns.items);
    rl_free_emitters(&setting->emitters);
}
