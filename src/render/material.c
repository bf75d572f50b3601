/* Checking a material, and putting it in the form that shading reads. */
#include "base/float_mode.h"
#include "render/look.h"

static const double default_ior = 1.5, greatest_ior = 10;

static RaylaneStatus check_texture(const RaylaneTexture *texture, RaylaneError *error)
{
    if ((unsigned)texture->type > RAYLANE_TEXTURE_STRIPES)
        return rl_bad_input(error, "unknown texture type %d", (int)texture->type);
    for (int i = 0; i < 6; i++)
        RL_TRY(rl_check_range(texture->colors[i / 3][i % 3], 0, 1, "each channel of a material's color", error));
    RL_TRY(rl_check_range(texture->width, 0, 1, "a pattern's width", error));
    return rl_check_range(texture->frequency, 0, DBL_MAX, "a pattern's frequency", error);
}

static RaylaneStatus check_map(const RaylaneLook *look, const RaylaneMap *map, RaylaneError *error)
{
    if (map->bitmap > look->bitmaps.count)
        return rl_bad_input(error, "there is no bitmap %u; the look has %zu", map->bitmap, look->bitmaps.count);
    if (map->channel > 3 || map->uv_set > 1 || (unsigned)map->wrap[0] > RAYLANE_WRAP_MIRROR ||
        (unsigned)map->wrap[1] > RAYLANE_WRAP_MIRROR)
        return rl_bad_input(error, "a map has an unknown channel, uv_set or wrap");
    if (!vec3_is_finite(vec3_load(map->transform[0])) || !vec3_is_finite(vec3_load(map->transform[1])))
        return rl_bad_input(error, "a map's transform must be finite");
    return RAYLANE_OK;
}

static RaylaneStatus check_material(const RaylaneLook *look, const RaylaneMaterial *material, RaylaneError *error)
{
    if ((unsigned)material->type > RAYLANE_MATERIAL_GLASS || (unsigned)material->alpha > RAYLANE_ALPHA_BLEND)
        return rl_bad_input(error, "unknown material type %d or alpha %d", (int)material->type, (int)material->alpha);
    RL_TRY(check_texture(&material->color, error));
    RL_TRY(check_brightness(material->emission, "a material's emission", error));
    RL_TRY(check_brightness(material->absorption, "a material's absorption", error));
    RL_TRY(rl_check_range(material->metallic, 0, 1, "a material's metallic", error));
    RL_TRY(rl_check_range(material->roughness, 0, 1, "a material's roughness", error));
    RL_TRY(rl_check_range(material->transmission, 0, 1, "a material's transmission", error));
    RL_TRY(rl_check_range(material->transparency, 0, 1, "a material's transparency", error));
    RL_TRY(rl_check_range(material->cutoff, 0, DBL_MAX, "a material's cutoff", error));
    if (material->ior != 0)
        RL_TRY(rl_check_range(material->ior, 1, greatest_ior, "a material's ior", error));
    if (!isfinite(material->normal_scale))
        return rl_bad_input(error, "a material's normal_scale must be finite");
    for (int use = 0; use < RAYLANE_MAP_USES; use++)
        RL_TRY(check_map(look, &material->maps[use], error));
    return RAYLANE_OK;
}

static void fill_defaults(RaylaneMaterial *given)
{
    RaylaneTexture *texture = &given->color;
    texture->frequency = texture->frequency > 0 ? texture->frequency : 1;
    texture->width = texture->width > 0 ? texture->width : texture->type == RAYLANE_TEXTURE_GRID ? 0.05 : 0.5;
    given->ior = given->ior > 0 ? given->ior : default_ior;
    given->normal_scale = given->normal_scale != 0 ? given->normal_scale : 1;
    if (given->type != RAYLANE_MATERIAL_PBR) {
        given->metallic = given->type == RAYLANE_MATERIAL_MIRROR;
        given->transmission = given->type == RAYLANE_MATERIAL_GLASS;
    }
    for (RaylaneMap *map = given->maps; map < given->maps + RAYLANE_MAP_USES; map++)
        if (vec3_reach(vec3_load(map->transform[0])) == 0 && vec3_reach(vec3_load(map->transform[1])) == 0)
            map->transform[0][0] = map->transform[1][1] = 1;
    if (given->alpha == RAYLANE_ALPHA_OPAQUE)
        given->maps[RAYLANE_MAP_OPACITY].bitmap = 0;
}

static int32_t find_traits(const RaylaneMaterial *given)
{
    const bool is_glassy = given->transmission > 0;
    bool has_maps = false;
    for (int use = 0; use < RAYLANE_MAP_USES; use++)
        has_maps |= given->maps[use].bitmap != 0;
    return (given->type != RAYLANE_MATERIAL_DIFFUSE) * TRAIT_GLOSSY |
           (given->type == RAYLANE_MATERIAL_MIRROR) * TRAIT_MIRROR | is_glassy * TRAIT_GLASSY |
           (is_glassy && given->thin) * TRAIT_THIN |
           (is_glassy && !given->thin && vec3_reach(vec3_load(given->absorption)) > 0) * TRAIT_ABSORBS |
           (vec3_reach(vec3_load(given->emission)) > 0) * TRAIT_EMITS |
           (given->alpha != RAYLANE_ALPHA_OPAQUE) * TRAIT_HAS_ALPHA | given->hides_back * TRAIT_HIDES_BACK |
           given->emits_from_back * TRAIT_EMITS_FROM_BACK |
           (given->color.type != RAYLANE_TEXTURE_SOLID) * TRAIT_HAS_PATTERN | has_maps * TRAIT_HAS_MAPS;
}

/* A checker is where just one of two sets of bands lies, each with a period of two cells. */
static Pattern make_pattern(const RaylaneTexture *texture)
{
    const bool is_checker = texture->type == RAYLANE_TEXTURE_CHECKER;
    return (Pattern){{quad_from_vec3(vec3_load(texture->colors[0])), quad_from_vec3(vec3_load(texture->colors[1]))},
                     is_checker ? (Quad){0.75F, 0.5F, 2}
                                : (Quad){0, (float)texture->width, texture->type == RAYLANE_TEXTURE_GRID},
                     is_checker ? texture->frequency / 2 : texture->frequency};
}

/* Null if there is no memory. */
static const AlbedoTable *find_albedo_table(RaylaneLook *look, double ior)
{
    const long step = lround(ALBEDO_IOR_STEPS / ior);
    if (!look->albedo_tables[step]) {
        AlbedoTable *table = rl_look_allocate(look, 1, sizeof *table);
        if (table)
            rl_fill_albedo_table((float)ALBEDO_IOR_STEPS / (float)step, table);
        look->albedo_tables[step] = table;
    }
    return look->albedo_tables[step];
}

static RaylaneStatus add_material(RaylaneLook *look, const RaylaneMaterial *source, RaylaneError *error)
{
    RL_TRY(check_material(look, source, error));
    Material material = {.given = *source};
    const RaylaneMaterial *given = &material.given;
    fill_defaults(&material.given);
    material.traits = find_traits(given);
    material.ior = (float)given->ior;
    material.pattern = make_pattern(&given->color);
    material.finish =
        (Finish){.color = material.traits & TRAIT_HAS_PATTERN ? (Quad){1, 1, 1}
                                                              : quad_from_vec3(vec3_load(given->color.colors[0])),
                 .emission = quad_from_vec3(vec3_load(given->emission)),
                 .blend = quad_from_vec3(vec3(given->metallic, given->roughness, given->transmission))};
    material.finish.color[3] = given->alpha == RAYLANE_ALPHA_OPAQUE ? 1 : (float)(1 - given->transparency);
    if (material.traits & TRAIT_GLOSSY && given->roughness > 0) {
        material.albedo = find_albedo_table(look, material.traits & TRAIT_GLASSY ? given->ior : default_ior);
        if (!material.albedo)
            return rl_no_memory(error);
    }
    return list_push(&look->materials, material) ? RAYLANE_OK : rl_no_memory(error);
}

RaylaneStatus raylane_add_material(RaylaneLook *look, const RaylaneMaterial *material, uint32_t *id,
                                   RaylaneError *error)
{
    const FloatMode callers = float_mode_enter();
    const RaylaneStatus status = add_material(look, material, error);
    float_mode_leave(callers);
    if (status == RAYLANE_OK)
        *id = (uint32_t)(look->materials.count - 1);
    return status;
}
