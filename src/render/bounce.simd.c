#include "render/bounce.h"

#include "render/beam.h"
#include "render/bsdf.h"
#include "render/lighting.h"

enum {
    /* Earlier bounces carry too much of the picture to gamble with. */
    FIRST_ROULETTE_BOUNCE = 3,
    /* Paths in glass count no bounces, and are not gambled with until they have taken this many steps. */
    FIRST_ROULETTE_STEP = 16
};

/* A path that carries at least this much is never ended. */
#define SAFE_WEIGHT 0.5F

/* The cosine with the facet below which a ray's start begins to be lifted. */
#define GRAZING 0.25F

SIMD_INLINE Ints bounces_of(const Cargo *cargo)
{
    return cargo->state & STATE_BOUNCES;
}

/* Rays go on through what is transparent, and the viewer's own go through hidden backs. */
SIMD_INLINE Mask find_ghosts(const Step *step, const Vertex *vertex, const Shading *shading)
{
    Mask ghosts = ints_eq(shading->traits & (TRAIT_HIDES_BACK | TRAIT_GLASSY), ints(TRAIT_HIDES_BACK)) &
                  ~ints_have(vertex->cargo.state, STATE_FRONT | STATE_SCATTERED);
    if (step->wave->is_survey)
        return ghosts | floats_lt(shading->opacity, floats(0.5F));
    if (shading->any & TRAIT_HAS_ALPHA)
        ghosts |= floats_lt(shading->opacity, draw_fraction(&step->opacity, vertex->cargo.sample));
    return ghosts;
}

static void note_first_hits(Wave *wave, const Vertex *vertex, const Shading *shading, unsigned bits)
{
    const Floats axial = float3_dot(vertex->direction, float3_of(wave->setting->lens.forward));
    FOR_EACH_LANE (lane, bits) {
        const float range = vertex->cargo.range[lane];
        wave->first_hits[vertex->cargo.slot[lane]] =
            (FirstHit){quad_from_vec3(float3_lane(&shading->normal, lane)),
                       quad_from_vec3(float3_lane(&shading->color, lane)),
                       shading->traits[lane] & TRAIT_GROUND ? SEES_GROUND : SEES_SUBJECT,
                       0,
                       range,
                       range * axial[lane],
                       vertex->object[lane],
                       vertex->primitive[lane]};
    }
}

SIMD_INLINE void note_unshaded(Wave *wave, const Vertex *vertex, const Shading *shading, Mask lanes, Float3 light)
{
    if (shading->any & TRAIT_GROUND)
        FOR_EACH_LANE (lane, mask_bits(lanes & ints_have(shading->traits, TRAIT_GROUND)))
            wave->first_hits[vertex->cargo.slot[lane]].unshaded +=
                brightness(quad_from_vec3(float3_lane(&light, lane)));
}

/* A ray that meets glass from behind has come through it. */
static void absorb(Vertex *vertex, const Shading *shading, Mask lanes)
{
    FOR_EACH_LANE (lane, mask_bits(lanes & ints_have(shading->traits, TRAIT_ABSORBS) &
                                   ~ints_have(vertex->cargo.state, STATE_FRONT)))
        for (int channel = 0; channel < 3; channel++)
            vertex->cargo.weight.at[channel][lane] *=
                (float)exp(-shading->materials[lane]->given.absorption[channel] * vertex->cargo.leg[lane]);
}

/* With which the vertex before would have picked these points. */
static Floats emitter_density(const Setting *setting, const Vertex *vertex, unsigned bits)
{
    const Wide3 direction = wide3_from_floats(vertex->direction),
                viewer = wide3_along(&vertex->position, &direction, wide_from_floats(-vertex->cargo.leg));
    const Wide3 normal = wide3_from_floats(
        float3_select(ints_have(vertex->cargo.state, STATE_FRONT), vertex->normal, float3_negate(vertex->normal)));
    Wide density = {0};
    for (int half = 0; half < 2; half++, bits >>= PACK) {
        if (!(bits & WHOLE_PACK))
            continue;
        Sighting sighting = {wide3_half(&viewer, half), wide3_half(&vertex->position, half), wide3_half(&normal, half)};
        memcpy(sighting.object, (const int32_t *)&vertex->object + half * PACK, sizeof sighting.object);
        memcpy(sighting.primitive, (const int32_t *)&vertex->primitive + half * PACK, sizeof sighting.primitive);
        density.half[half] = rl_beam_density(&setting->emitters, &sighting, bits & WHOLE_PACK);
    }
    return floats_from_wide(density);
}

static void gather_emission(Wave *wave, const Vertex *vertex, const Shading *shading, Mask lanes)
{
    const Cargo *cargo = &vertex->cargo;
    lanes &= ints_have(shading->traits, TRAIT_EMITS) &
             (ints_have(cargo->state, STATE_FRONT) | ints_have(shading->traits, TRAIT_EMITS_FROM_BACK));
    const Floats density = emitter_density(wave->setting, vertex, mask_bits(lanes & floats_positive(cargo->density)));
    const Floats share = wave->setting->options.mode == RAYLANE_MODE_DIRECT
                             ? floats_only(~floats_positive(density), floats(1))
                             : share_of_light(cargo->density, density);
    const Float3 light = float3_scale(float3_multiply(cargo->weight, shading->emission), share);
    deposit(wave, mask_bits(lanes & floats_positive(share)), cargo->slot,
            tame(wave->setting, light, bounces_of(cargo)));
}

/* Starts rays from the vertex, and returns how far they were lifted. One that dips below its facet does not name it, so
 * that the facet can still block it. */
SIMD_INLINE Float3 depart(const Vertex *vertex, const Shading *shading, Float3 direction, Rays *rays)
{
    rays->origin = vertex->position;
    rays->object = vertex->object;
    rays->primitive = vertex->primitive;
    if (!(shading->any & TRAIT_LIFTED))
        return (Float3){0};
    const Floats rise = float3_dot(direction, vertex->normal);
    const Mask is_lifted =
        ints_have(shading->traits, TRAIT_LIFTED) & floats_positive(float3_dot(direction, shading->smooth));
    const Float3 lift =
        float3_scale(shading->lift, floats_only(is_lifted, floats_clamp(1 - rise * (1 / GRAZING), 0, 1)));
    const Wide3 shift = wide3_from_floats(lift);
    rays->origin = wide3_along(&vertex->position, &shift, (Wide){{doubles(1), doubles(1)}});
    rays->object = ints_select(is_lifted & floats_le(rise, floats(0)), ints(-1), vertex->object);
    return lift;
}

static void light_from_source(const Step *step, unsigned index, const Vertex *vertex, const Shading *shading,
                              const Bsdf *bsdf, Mask lanes)
{
    Wave *wave = step->wave;
    const Setting *setting = wave->setting;
    const Source *source = &setting->sources[index];
    Beams beams;
    rl_pick_beams(setting, source, &step->sources[index], vertex, &beams);
    Response response;
    rl_respond(bsdf, &beams.unit, &response);
    const Float3 whole = float3_multiply(float3_multiply(vertex->cargo.weight, response.value), beams.light);
    lanes &= floats_positive(whole.x + whole.y + whole.z);
    if (!mask_bits(lanes))
        return;
    /* In a preview, and for the ground alone, no scattered ray goes on to find an emitter. */
    const bool is_emitter = source->kind == SOURCE_EMITTERS;
    const Float3 light = is_emitter && setting->options.mode == RAYLANE_MODE_DIRECT
                             ? whole
                             : float3_scale(whole, share_of_light(beams.density, response.density));
    note_unshaded(wave, vertex, shading, lanes, is_emitter ? whole : light);

    Rays rays;
    const Float3 lift = depart(vertex, shading, beams.unit, &rays);
    rays.direction = beams.direction;
    if (shading->any & TRAIT_LIFTED) {
        /* It must still end where it did. */
        const Wide3 shift = wide3_from_floats(lift);
        rays.direction =
            wide3_along(&beams.direction, &shift, (Wide){{-1 / beams.tmax.half[0], -1 / beams.tmax.half[1]}});
    }
    push_shadow_rays(&wave->shadows[index], mask_bits(lanes), &rays, beams.tmax,
                     tame(setting, light, bounces_of(&vertex->cargo) + 1), vertex->cargo.slot);
}

/* A path's last ray can find nothing but daylight, so it is a shadow ray or, in a preview, is not traced at all. */
static void end_in_daylight(Wave *wave, const Vertex *vertex, const Shading *shading, const Rays *rays,
                            const Cargo *cargo, Mask is_rough, Mask is_last)
{
    const Setting *setting = wave->setting;
    const Mask lanes = is_last | (is_rough & ints_have(shading->traits, TRAIT_GROUND));
    if (!mask_bits(lanes))
        return;
    const Float3 direction = float3_from_wide(&rays->direction);
    Float3 light;
    rl_find_daylight(setting, &direction, cargo, mask_bits(lanes), &light);
    note_unshaded(wave, vertex, shading, lanes, light);
    light = tame(setting, light, bounces_of(cargo));
    const unsigned bits = mask_bits(is_last & floats_positive(float3_greatest(light)));
    const Doubles tmax = doubles(setting->options.mode == RAYLANE_MODE_AO ? setting->options.ao_distance : INFINITY);
    if (setting->options.mode == RAYLANE_MODE_DIRECT)
        deposit(wave, bits, cargo->slot, light);
    else
        push_shadow_rays(&wave->shadows[setting->source_count], bits, rays, (Wide){{tmax, tmax}}, light, cargo->slot);
}

SIMD_INLINE Mask find_last_rays(const Setting *setting, const Cargo *cargo, Mask is_rough, Mask is_glass)
{
    if (setting->options.mode != RAYLANE_MODE_PATH)
        return is_rough & ~is_glass;
    return setting->look->traits & TRAIT_EMITS
               ? (Mask){0}
               : is_rough & ints_eq(bounces_of(cargo), ints((int32_t)setting->options.bounces));
}

/* Russian roulette: faint paths mostly end, and those that go on make up for them. Returns those. */
SIMD_INLINE Mask play_roulette(const Step *step, Mask is_rough, Floats luck, Cargo *cargo)
{
    const Mask plays = (is_rough & ints_lt(ints(FIRST_ROULETTE_BOUNCE - 1), bounces_of(cargo))) |
                       ints_lt(ints(FIRST_ROULETTE_STEP), ints((int32_t)step->number));
    const Floats strength = float3_greatest(cargo->weight);
    const Floats chance = floats_select(plays, floats_min(strength * (1 / SAFE_WEIGHT), floats(1)), floats(1));
    cargo->weight = float3_scale(cargo->weight, 1 / chance);
    return floats_lt(luck, chance) & floats_positive(strength);
}

static void go_on(const Step *step, const Vertex *vertex, const Shading *shading, const Bsdf *bsdf, Mask ghosts,
                  Mask solids, Mask may_bounce)
{
    Wave *wave = step->wave;
    const Cargo *before = &vertex->cargo;
    const bool has_choice = shading->any & TRAIT_GLOSSY || step->number + 1 >= FIRST_ROULETTE_BOUNCE;
    const Float2 choice = has_choice ? draw_point(&step->choice, before->sample) : (Float2){0},
                 point = draw_point(&step->direction, before->sample);
    Scattering scattering;
    rl_scatter(bsdf, &choice.x, &point, &scattering);

    const Mask goes_straight = ghosts | (solids & scattering.goes_straight), turns = may_bounce & ~goes_straight;
    const Mask is_rough = turns & floats_positive(scattering.density);
    const Ints state = (before->state & ~STATE_UNTOUCHED) + ints_select(turns & ~scattering.is_glass, ints(1), ints(0));
    Cargo cargo = {{float3_select(ghosts, before->weight, float3_multiply(before->weight, scattering.weight)),
                    before->slot, before->sample,
                    ints_select(ghosts, before->state, ints_select(is_rough, state | STATE_SCATTERED, state)),
                    floats_select(goes_straight, before->density, scattering.density),
                    floats_only(goes_straight, before->leg), before->range}};
    Rays rays;
    rays.direction = wide3_from_floats(float3_select(goes_straight, vertex->direction, scattering.direction));
    depart(vertex, shading, float3_only(turns, scattering.direction), &rays);

    const Mask survives = play_roulette(step, is_rough, choice.y, &cargo) & (goes_straight | turns);
    const Mask is_last = find_last_rays(wave->setting, &cargo, is_rough, scattering.is_glass);
    end_in_daylight(wave, vertex, shading, &rays, &cargo, survives & is_rough, survives & is_last);
    const unsigned bits = mask_bits(survives & ~is_last);
    if (bits)
        push_rays(&wave->paths, bits, &rays, &cargo, CARGO_WORDS);
}

/* In a preview, an even sky lights a plain matt surface with no ray at all. Returns the lanes that it has ended. */
SIMD_INLINE Mask end_under_even_sky(Wave *wave, const Vertex *vertex, const Shading *shading, Mask lanes)
{
    const Sky *sky = &wave->setting->sky;
    if (wave->setting->options.mode != RAYLANE_MODE_DIRECT || sky->image || vec3_reach(sky->haze) > 0)
        return (Mask){0};
    lanes &= ~ints_have(shading->traits, TRAIT_GLOSSY | TRAIT_SHAPED | TRAIT_GROUND);
    const Float3 light = float3_multiply(float3_multiply(vertex->cargo.weight, shading->color), float3_of(sky->color));
    deposit(wave, mask_bits(lanes), vertex->cargo.slot, tame(wave->setting, light, bounces_of(&vertex->cargo) + 1));
    return lanes;
}

void rl_bounce(Step *step, Vertex *vertex, size_t count)
{
    Wave *wave = step->wave;
    const Setting *setting = wave->setting;
    const Mask is_live = lanes_below(0, count);
    Shading shading;
    rl_find_materials(setting, vertex, mask_bits(is_live), &shading);
    const Mask has_bounces_left = ints_lt(bounces_of(&vertex->cargo), ints((int32_t)setting->options.bounces));
    const Mask matters =
        is_live &
        (has_bounces_left | ints_have(shading.traits, TRAIT_EMITS | TRAIT_HAS_ALPHA | TRAIT_THIN | TRAIT_HIDES_BACK));
    if (!mask_bits(matters))
        return;
    rl_find_shading(setting, vertex, mask_bits(matters), &step->facet, &shading);

    const Mask ghosts = matters & find_ghosts(step, vertex, &shading);
    Mask solids = matters & ~ghosts;
    if (setting->notes_first_hits || wave->is_survey)
        note_first_hits(wave, vertex, &shading, mask_bits(solids & ints_have(vertex->cargo.state, STATE_UNTOUCHED)));
    solids = wave->is_survey ? (Mask){0} : solids;
    if (shading.any & TRAIT_ABSORBS)
        absorb(vertex, &shading, solids);
    if (shading.any & TRAIT_EMITS)
        gather_emission(wave, vertex, &shading, solids);

    Bsdf bsdf;
    rl_prepare_bsdf(vertex, &shading, &bsdf);
    const Mask may_bounce = solids & has_bounces_left;
    for (unsigned source = 0; source < setting->source_count && mask_bits(may_bounce & bsdf.is_rough); source++)
        light_from_source(step, source, vertex, &shading, &bsdf, may_bounce & bsdf.is_rough);
    solids &= ~end_under_even_sky(wave, vertex, &shading, may_bounce);
    if (mask_bits(ghosts | solids))
        go_on(step, vertex, &shading, &bsdf, ghosts, solids, may_bounce & solids);
}
