#include "io/phong.h"

#include <float.h>

const Phong rl_unknown_phong = {.diffuse = {{NAN, NAN, NAN}},
                                .specular = {{NAN, NAN, NAN}},
                                .emission = {{NAN, NAN, NAN}},
                                .filter = {{NAN, NAN, NAN}},
                                .shininess = NAN,
                                .opacity = NAN,
                                .ior = NAN,
                                .roughness = NAN,
                                .metallic = NAN,
                                .illumination = -1};

static double within(double value, double most, double otherwise)
{
    return isnan(value) ? otherwise : lesser(greater(value, 0), most);
}

static Vec3 color_within(Vec3 color, double most, double otherwise)
{
    return vec3(within(color.x, most, otherwise), within(color.y, most, otherwise), within(color.z, most, otherwise));
}

static double strength(Vec3 color)
{
    return vec3_reach(color_within(color, INFINITY, 0));
}

static bool has_map(const Phong *phong, RaylaneMapUse use)
{
    return phong->maps[use].bitmap != 0;
}

/* A map multiplies its colour, but exporters write black, or nothing, for a colour that a map replaces. */
static Vec3 mapped_color(const Phong *phong, RaylaneMapUse use, Vec3 color, double otherwise)
{
    return has_map(phong, use) && strength(color) == 0 ? vec3(1, 1, 1) : color_within(color, FLT_MAX, otherwise);
}

static Vec3 diffuse_color(const Phong *phong)
{
    return mapped_color(phong, RAYLANE_MAP_COLOR, phong->diffuse, 0.8);
}

/* Models 6 and 7 refract. Models 4 and 9 are glass too, but Maya gives 4 to everything and Blender gives 9 to cut-outs,
 * so these need a second sign. */
static bool is_glass(const Phong *phong)
{
    const int model = phong->illumination;
    const bool clear = phong->opacity < 1 || (phong->ior > 1 && strength(diffuse_color(phong)) <= 0.1);
    return !has_map(phong, RAYLANE_MAP_OPACITY) && (model == 6 || model == 7 || ((model == 4 || model == 9) && clear));
}

/* Exporters also give a mirror's illumination model to glossy paint, so the stronger colour decides. */
static bool is_mirror(const Phong *phong)
{
    return (phong->illumination == 3 || phong->illumination == 5) &&
           strength(phong->specular) > strength(diffuse_color(phong));
}

static RaylaneMaterialType type_of(const Phong *phong)
{
    if (is_glass(phong))
        return RAYLANE_MATERIAL_GLASS;
    if (!isnan(phong->roughness) || !isnan(phong->metallic) || has_map(phong, RAYLANE_MAP_ROUGHNESS) ||
        has_map(phong, RAYLANE_MAP_METALLIC))
        return RAYLANE_MATERIAL_PBR;
    if (is_mirror(phong))
        return RAYLANE_MATERIAL_MIRROR;
    const bool matte = strength(phong->specular) == 0 || phong->illumination == 0 || phong->illumination == 1;
    return matte ? RAYLANE_MATERIAL_DIFFUSE : RAYLANE_MATERIAL_PBR;
}

/* Only the filter's hue counts, as exporters disagree on whether a dark one means dark glass or clear glass. */
static Vec3 glass_color(const Phong *phong)
{
    const Vec3 filter = color_within(phong->filter, 1, 0), white = vec3(1, 1, 1);
    const double most = vec3_reach(filter);
    if (most > 0)
        return vec3(filter.x / most, filter.y / most, filter.z / most);
    const double paint = phong->opacity < 1 ? greater(phong->opacity, 0) : 0;
    return vec3_add(white, vec3_scale(vec3_sub(diffuse_color(phong), white), paint));
}

/* A highlight of exponent n is as wide as a microfacet one with alpha^2 = 2 / (n + 2): Walter et al., 2007. */
static double highlight_roughness(const Phong *phong)
{
    if (isnan(phong->shininess))
        return 0.5;
    if (phong->from_blender)
        return 1 - sqrt(within(phong->shininess / 1000, 1, 0));
    return pow(2 / (greater(phong->shininess, 0) + 2), 0.25);
}

static double mapped_share(const Phong *phong, RaylaneMapUse use, double share, double otherwise)
{
    return has_map(phong, use) && !(share > 0) ? 1 : within(share, 1, otherwise);
}

static RaylaneMaterial rendered(const Phong *phong)
{
    const RaylaneMaterialType type = type_of(phong);
    const bool glass = type == RAYLANE_MATERIAL_GLASS, pbr = type == RAYLANE_MATERIAL_PBR;
    RaylaneMaterial material = {
        .type = type,
        .metallic = pbr ? mapped_share(phong, RAYLANE_MAP_METALLIC, phong->metallic, 0) : 0,
        .roughness = mapped_share(phong, RAYLANE_MAP_ROUGHNESS, phong->roughness, pbr ? highlight_roughness(phong) : 0),
        .ior = phong->ior > 1 ? lesser(phong->ior, 10) : 0,
        .thin = glass && (phong->illumination == 4 || phong->illumination == 9),
        .normal_scale = phong->normal_scale};
    const Vec3 color = glass                             ? glass_color(phong)
                       : type == RAYLANE_MATERIAL_MIRROR ? phong->specular
                                                         : diffuse_color(phong);
    vec3_store(material.color.colors[0], color_within(color, 1, 0));
    vec3_store(material.emission, mapped_color(phong, RAYLANE_MAP_EMISSION, phong->emission, 0));
    for (int use = 0; use < RAYLANE_MAP_USES; use++)
        material.maps[use] = phong->maps[use];

    /* No opacity at all comes from exporters that have the scale the wrong way round. */
    material.transparency = !glass && phong->opacity > 0 ? 1 - lesser(phong->opacity, 1) : 0;
    if (phong->cut_out && material.transparency == 0) {
        material.alpha = RAYLANE_ALPHA_MASK;
        material.cutoff = 0.5;
    } else if (material.transparency > 0 || has_map(phong, RAYLANE_MAP_OPACITY)) {
        material.alpha = RAYLANE_ALPHA_BLEND;
    }
    return material;
}

RaylaneModelMaterial rl_convert_phong(const Phong *phong)
{
    RaylaneModelMaterial converted = {.opacity = within(phong->opacity, 1, 1),
                                      .illumination = phong->illumination < 0 ? 0 : phong->illumination,
                                      .material = rendered(phong)};
    vec3_store(converted.diffuse, color_within(phong->diffuse, INFINITY, 0.8));
    vec3_store(converted.specular, color_within(phong->specular, INFINITY, 0));
    vec3_store(converted.emission, color_within(phong->emission, INFINITY, 0));
    return converted;
}
