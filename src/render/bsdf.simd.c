/* A lane's result never depends on whether its neighbours made a lobe be worked out. */
#include "render/bsdf.h"

#include "render/microfacet.h"

/* Keller and others, "The Iray Light Transport Simulation and Rendering System", 2017, appendix A.3. */
SIMD_INLINE Float3 bend_normal(const Bsdf *bsdf, Mask is_shaped)
{
    const Floats least = floats_min(0.9F * float3_dot(bsdf->view, bsdf->geometric), floats(0.01F));
    const Float3 mirrored = reflect(bsdf->view, bsdf->normal);
    const Floats lack = least - float3_dot(mirrored, bsdf->geometric);
    const Float3 raised = float3_unit(float3_along(mirrored, bsdf->geometric, floats_max(lack, floats(0))));
    const Mask is_bad = floats_positive(lack) | floats_le(float3_dot(bsdf->view, bsdf->normal), floats(0));
    return float3_select(is_shaped & is_bad, float3_unit(float3_add(bsdf->view, raised)), bsdf->normal);
}

typedef struct Albedos {
    Floats head_on, grazing, glass;
} Albedos;

SIMD_INLINE Albedos find_albedos(const Vertex *vertex, const Shading *shading, const Bsdf *bsdf)
{
    const Floats grazing = schlick_weight(bsdf->cos_view), root_cosine = floats_sqrt(bsdf->cos_view);
    Quad cells[LANES] = {0};
    FOR_EACH_LANE (lane, mask_bits(~bsdf->is_sharp)) {
        const Quad cell = look_up_albedo(shading->materials[lane]->albedo, shading->roughness[lane], root_cosine[lane]);
        cells[lane] = (Quad){cell[ALBEDO_HEAD_ON], cell[ALBEDO_GRAZING],
                             vertex->cargo.state[lane] & STATE_FRONT ? cell[ALBEDO_ENTERING] : cell[ALBEDO_LEAVING]};
    }
    const Float3 all =
        float3_select(bsdf->is_sharp, float3(1 - grazing, grazing, floats(1)), float3_from_points(cells));
    return (Albedos){all.x, all.y, floats_select(ints_have(shading->traits, TRAIT_THIN), all.x + all.y, all.z)};
}

static void prepare_gloss(const Vertex *vertex, const Shading *shading, Bsdf *bsdf)
{
    const Mask is_glossy = ints_have(shading->traits, TRAIT_GLOSSY);
    bsdf->bent =
        shading->any & TRAIT_SHAPED ? bend_normal(bsdf, ints_have(shading->traits, TRAIT_SHAPED)) : bsdf->normal;
    bsdf->cos_view = floats_clamp(float3_dot(bsdf->view, bsdf->bent), 1e-6F, 1);
    bsdf->alpha = shading->roughness * shading->roughness;
    /* Glass that does not bend light cannot blur it. */
    const Mask is_like_air = ints_have(shading->traits, TRAIT_GLASSY) & floats_lt(shading->ior, floats(1.001F));
    bsdf->is_sharp = ~is_glossy | ~floats_le(floats(LEAST_ALPHA), bsdf->alpha) | is_like_air;
    const Albedos albedos = find_albedos(vertex, shading, bsdf);

    const Floats metal = shading->metallic, glass = (1 - metal) * shading->transmission, dielectric = 1 - metal - glass;
    const Floats contrast = (shading->ior - 1) / (shading->ior + 1), coat = contrast * contrast;
    const Floats coat_grazing = floats_min(50 * coat, floats(1));
    const Floats lost = 1 / (albedos.head_on + albedos.grazing) - 1;
    const Mask is_mirror = ints_have(shading->traits, TRAIT_MIRROR);
    for (int channel = 0; channel < 3; channel++) {
        const Floats color = shading->color.at[channel], restored = metal * (1 + color * lost);
        bsdf->head_on.at[channel] = floats_only(is_glossy, dielectric * coat + restored * color);
        bsdf->grazing.at[channel] =
            floats_only(is_glossy, dielectric * coat_grazing + floats_select(is_mirror, restored * color, restored));
    }
    const Floats under_coat = dielectric * (1 - coat * albedos.head_on - coat_grazing * albedos.grazing);
    bsdf->matt = float3_scale(shading->color, floats_select(is_glossy, under_coat, floats(1)));
    bsdf->glass = floats_only(is_glossy, glass / albedos.glass);

    /* A faint coat gets more than its share of rays, since what it shows may be bright. */
    const Floats matt = float3_greatest(bsdf->matt);
    const Floats gloss = float3_greatest(bsdf->head_on) * albedos.head_on +
                         float3_greatest(bsdf->grazing) * albedos.grazing + 0.1F * matt * coat_grazing;
    const Floats scale = 1 / floats_max(matt + gloss + glass, floats(FLT_MIN));
    /* Very rough facets send many rays into the surface, and Lambert's lobe is then the better guide. */
    const Floats handed_over =
        gloss * floats_only(~bsdf->is_sharp, floats_clamp(1.3F * (1 - albedos.head_on - albedos.grazing), 0, 0.9F));
    bsdf->matt_chance = floats_select(is_glossy, (matt + handed_over) * scale, floats(1));
    bsdf->gloss_chance = floats_only(is_glossy, (gloss - handed_over) * scale);
    bsdf->glass_chance = floats_only(is_glossy, glass * scale);
    bsdf->is_rough = ~bsdf->is_sharp | floats_positive(matt);
}

void rl_prepare_bsdf(const Vertex *vertex, const Shading *shading, Bsdf *bsdf)
{
    bsdf->any = shading->any;
    bsdf->view = float3_negate(vertex->direction);
    bsdf->geometric = vertex->normal;
    bsdf->normal = shading->normal;
    bsdf->smooth = shading->any & TRAIT_SHAPED ? shading->smooth : shading->normal;
    bsdf->is_lifted = ints_have(shading->traits, TRAIT_LIFTED);
    bsdf->matt = shading->color;
    bsdf->matt_chance = floats(1);
    bsdf->is_rough = floats_positive(float3_greatest(shading->color));
    if (shading->any & TRAIT_GLOSSY)
        prepare_gloss(vertex, shading, bsdf);
    if (!(shading->any & TRAIT_GLASSY))
        return;
    bsdf->is_thin = ints_have(shading->traits, TRAIT_THIN);
    bsdf->eta =
        floats_select(bsdf->is_thin | ints_have(vertex->cargo.state, STATE_FRONT), shading->ior, 1 / shading->ior);
    /* Radiance grows with the square of the index that it travels in. */
    bsdf->tint = float3_scale(shading->color, floats_select(bsdf->is_thin, floats(1), 1 / (bsdf->eta * bsdf->eta)));
}

/* Whether a direction leads through the surface. From a lifted point it may dip below the facet and not do so. */
SIMD_INLINE Mask leads_through(const Bsdf *bsdf, Float3 direction)
{
    const Mask is_below = floats_le(float3_dot(direction, bsdf->geometric), floats(0));
    return bsdf->any & TRAIT_LIFTED
               ? is_below & ~(bsdf->is_lifted & floats_positive(float3_dot(direction, bsdf->smooth)))
               : is_below;
}

/* Fades a normal map's light out before the horizon cuts it off. Chiang, Li and Burley, "Taming the Shadow Terminator",
 * 2019. It is exactly 1 where there is no map. */
SIMD_INLINE Floats bump_shadow(const Bsdf *bsdf, Float3 light)
{
    const Floats mapped =
        float3_dot(light, bsdf->normal) * floats_min(float3_dot(bsdf->normal, bsdf->smooth), floats(1));
    const Floats smooth = floats_max(float3_dot(light, bsdf->smooth), floats(0)), share = smooth / mapped;
    return floats_select(floats_lt(smooth, mapped), share * (1 + share * (1 - share)), floats(1));
}

SIMD_INLINE Float3 gloss_color(const Bsdf *bsdf, Floats cosine)
{
    return float3_along(bsdf->head_on, float3_sub(bsdf->grazing, bsdf->head_on), schlick_weight(cosine));
}

/* Refraction is by Walter and others, "Microfacet Models for Refraction through Rough Surfaces", 2007. A sheet passes
 * light as it would reflect its mirror image. */
SIMD_INLINE void add_facets(const Bsdf *bsdf, Float3 light, Mask is_through, Response *response)
{
    const bool has_glass = bsdf->any & TRAIT_GLASSY;
    const Floats cos_light = float3_dot(light, bsdf->bent);
    const Mask refracts = has_glass ? is_through & ~bsdf->is_thin : (Mask){0};
    Float3 facet = float3_add(bsdf->view, light);
    if (has_glass) {
        const Float3 imaged = float3_along(facet, bsdf->bent, -2 * cos_light);
        const Float3 bent = float3_along(bsdf->view, light, bsdf->eta);
        facet = float3_select(refracts, float3_scale(bent, floats_times_sign(floats(1), 1 - bsdf->eta)),
                              float3_select(is_through, imaged, facet));
    }
    const Floats squared_length = float3_dot(facet, facet);
    facet = float3_scale(facet, 1 / floats_sqrt(squared_length));
    const Floats view_on_facet = float3_dot(bsdf->view, facet), light_on_facet = float3_dot(light, facet);
    const Floats height = floats_select(is_through, -cos_light, cos_light);
    const Mask counts = ~bsdf->is_sharp & floats_positive(height) & floats_positive(view_on_facet) &
                        floats_positive(float3_dot(facet, bsdf->bent)) &
                        (~refracts | floats_lt(light_on_facet, floats(0)));

    Floats density = ggx_distribution(bsdf->alpha, bsdf->bent, facet) /
                     (2 * (bsdf->cos_view + ggx_slant(bsdf->alpha, bsdf->cos_view)));
    Float3 color = float3_only(~is_through, gloss_color(bsdf, view_on_facet));
    Floats chance = floats_only(~is_through, bsdf->gloss_chance);
    if (has_glass) {
        const Floats reflected = fresnel(view_on_facet, bsdf->eta).reflected,
                     share = floats_select(is_through, 1 - reflected, reflected);
        density *= floats_select(refracts, -4 * view_on_facet * light_on_facet * bsdf->eta * bsdf->eta / squared_length,
                                 floats(1));
        color = float3_along(color, float3_select(is_through, bsdf->tint, float3_all(floats(1))), bsdf->glass * share);
        chance += bsdf->glass_chance * share;
    }
    const Float3 value = float3_scale(color, density * ggx_unshadowed(bsdf->alpha, bsdf->cos_view, height));
    const Mask is_picked = counts & floats_positive(chance);
    response->value = float3_add(response->value, float3_only(is_picked, value));
    response->density += floats_only(is_picked, density * chance);
}

void rl_respond(const Bsdf *bsdf, const Float3 *light, Response *response)
{
    const Mask is_through = leads_through(bsdf, *light);
    const Floats lambert =
        floats_only(~is_through, floats_max(float3_dot(*light, bsdf->normal), floats(0)) * (1 / PI_F));
    *response = (Response){float3_scale(bsdf->matt, lambert), bsdf->matt_chance * lambert};
    if (bsdf->any & TRAIT_GLOSSY && mask_bits(~bsdf->is_sharp))
        add_facets(bsdf, *light, is_through, response);
    if (bsdf->any & TRAIT_SHAPED)
        response->value =
            float3_scale(response->value, floats_select(is_through, floats(1), bump_shadow(bsdf, *light)));
}

/* Turns the lanes that did not pick the matt lobe, and returns those that are meant to go through. The weight that it
 * sets is a sharp lobe's. */
SIMD_INLINE Mask scatter_from_facets(const Bsdf *bsdf, Mask is_matt, Floats choice, Floats share, Float2 circle,
                                     Scattering *scattering)
{
    Float3 facet = bsdf->bent;
    if (mask_bits(~is_matt & ~bsdf->is_sharp)) {
        const Axes axes = axes_around(bsdf->bent);
        Float3 view = axes_from_world(&axes, bsdf->view);
        view.z = bsdf->cos_view;
        facet = float3_select(bsdf->is_sharp, facet,
                              axes_to_world(&axes, ggx_pick_facet(bsdf->alpha, view, share, circle)));
    }
    const Floats cosine = float3_dot(bsdf->view, facet);
    Float3 direction = reflect(bsdf->view, facet);
    Mask transmits = (Mask){0};
    scattering->weight = float3_scale(gloss_color(bsdf, cosine), 1 / bsdf->gloss_chance);
    if (bsdf->any & TRAIT_GLASSY) {
        const Fresnel split = fresnel(cosine, bsdf->eta);
        scattering->is_glass = ~is_matt & floats_lt(1 - choice, bsdf->glass_chance);
        transmits = ~is_matt & floats_lt(1 - choice, bsdf->glass_chance * (1 - split.reflected));
        scattering->goes_straight = transmits & bsdf->is_thin & bsdf->is_sharp;
        const Float3 imaged = float3_along(direction, bsdf->bent, -2 * float3_dot(direction, bsdf->bent));
        const Float3 through =
            float3_select(bsdf->is_thin, imaged, refract(bsdf->view, facet, bsdf->eta, split.cos_beyond));
        direction = float3_select(transmits, through, direction);
        const Float3 color = float3_select(transmits, bsdf->tint, float3_all(floats(1)));
        scattering->weight = float3_select(scattering->is_glass, float3_scale(color, bsdf->glass / bsdf->glass_chance),
                                           scattering->weight);
    }
    /* Rounding would otherwise build up over a long path. */
    direction = float3_scale(direction, 1.5F - 0.5F * float3_dot(direction, direction));
    scattering->direction = float3_select(
        is_matt, scattering->direction, float3_select(scattering->goes_straight, float3_negate(bsdf->view), direction));
    return transmits;
}

void rl_scatter(const Bsdf *bsdf, const Floats *choice, const Float2 *point, Scattering *scattering)
{
    const Float2 circle = floats_circle(point->y - 0.5F);
    const Floats girth = floats_sqrt(point->x);
    const Axes axes = axes_around(bsdf->normal);
    scattering->direction = axes_to_world(&axes, float3(girth * circle.x, girth * circle.y, floats_sqrt(1 - point->x)));
    scattering->weight = bsdf->matt;
    scattering->is_glass = scattering->goes_straight = (Mask){0};
    Mask is_sharp = (Mask){0}, is_valid = (Mask){0}, transmits = (Mask){0};
    const Mask is_matt = floats_lt(*choice, bsdf->matt_chance);
    if (bsdf->any & TRAIT_GLOSSY && mask_bits(~is_matt)) {
        transmits = scatter_from_facets(bsdf, is_matt, *choice, point->x, circle, scattering);
        is_sharp = ~is_matt & bsdf->is_sharp;
        is_valid = floats_positive(floats_select(transmits, floats(-1), floats(1)) *
                                   float3_dot(scattering->direction, bsdf->bent));
    }
    is_valid = (is_valid | is_matt) & ~(transmits ^ leads_through(bsdf, scattering->direction));

    Response response;
    rl_respond(bsdf, &scattering->direction, &response);
    const Float3 weight =
        float3_select(is_sharp, scattering->weight, float3_scale(response.value, 1 / response.density));
    scattering->weight = float3_only(
        (is_valid | scattering->goes_straight) & floats_lt(weight.x + weight.y + weight.z, floats(INFINITY)), weight);
    scattering->density = floats_only(~is_sharp, response.density);
}

void rl_straight_share(const Bsdf *bsdf, Float3 *share)
{
    const Floats passed = bsdf->glass * (1 - fresnel(float3_dot(bsdf->view, bsdf->bent), bsdf->eta).reflected);
    *share = float3_only(bsdf->is_thin & bsdf->is_sharp, float3_scale(bsdf->tint, passed));
}
