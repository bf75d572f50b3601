#include "render/shading.h"

void rl_find_materials(const Setting *setting, const Vertex *vertex, unsigned bits, Shading *shading)
{
    const RaylaneLook *look = setting->look;
    const World *world = &setting->scene->world;
    const Ints objects = vertex->object, primitives = vertex->primitive;
    int32_t traits[LANES], any = 0;
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++) {
        const Coat *coat = look_coat(look, bits >> lane & 1 ? objects[lane] : -1);
        const Material *material = coat_material(look, coat, primitives[lane]);
        shading->materials[lane] = material;
        any |= traits[lane] = material->traits | (coat->attributes ? TRAIT_HAS_ATTRIBUTES : 0);
    }
    if (world->has_one_sided || setting->has_matte)
        FOR_EACH_LANE (lane, bits) {
            const Object *object = &world->objects[objects[lane]];
            const bool is_ground = setting->has_matte && vertex->cargo.state[lane] & STATE_UNTOUCHED &&
                                   !object_shape(setting->scene, object)->bounds;
            any |= traits[lane] |= object->front_only * TRAIT_HIDES_BACK | is_ground * TRAIT_GROUND;
        }
#define TRAITS(lane) traits[lane]
    shading->traits = (Ints){EACH_IN_VECTOR(TRAITS)};
#undef TRAITS
    shading->any = any;
}

SIMD_INLINE Float3 gather_field(const Finish *const finishes[LANES], size_t offset)
{
    Quad values[LANES];
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++)
        values[lane] = *(const Quad *)((const char *)finishes[lane] + offset);
    return float3_from_points(values);
}

static void vary_finishes(const Setting *setting, const Vertex *vertex, unsigned bits, Facet *facet, Shading *shading,
                          Finish varied[LANES], const Finish *finishes[LANES])
{
    const Floats footprints = find_footprints(setting, &vertex->cargo);
    FOR_EACH_LANE (lane, bits) {
        const Approach approach = approach_of(vertex, lane, footprints[lane]);
        Spot spot = {setting->look,
                     look_coat(setting->look, approach.object),
                     shading->materials[lane],
                     vertex->primitive[lane],
                     {{vertex->u.at[lane], vertex->v.at[lane]}}};
        const int32_t traits = rl_find_finish(setting->scene, &spot, &approach, facet, &varied[lane]);
        shading->traits[lane] |= traits;
        shading->any |= traits;
        finishes[lane] = &varied[lane];
    }
}

/* Makes lanes white and matt. */
SIMD_INLINE void whiten(Mask lanes, Shading *shading)
{
    const int32_t dropped = TRAIT_GLOSSY | TRAIT_MIRROR | TRAIT_GLASSY | TRAIT_THIN | TRAIT_ABSORBS | TRAIT_EMITS;
    shading->traits = ints_select(lanes, shading->traits & ~dropped, shading->traits);
    shading->color = float3_select(lanes, float3_all(floats(1)), shading->color);
}

void rl_find_shading(const Setting *setting, const Vertex *vertex, unsigned bits, Facet *facet, Shading *shading)
{
    Finish varied[LANES];
    const Finish *finishes[LANES];
    for (int lane = 0; lane < LANES; lane++)
        finishes[lane] = &shading->materials[lane]->finish;
    bits &= mask_bits(ints_have(shading->traits, TRAIT_HAS_MAPS | TRAIT_HAS_ATTRIBUTES | TRAIT_HAS_ALPHA));
    if (bits)
        vary_finishes(setting, vertex, bits, facet, shading, varied, finishes);

    /* Attributes and float bitmaps may hold anything. */
    const Float3 color = gather_field(finishes, offsetof(Finish, color));
    shading->color = float3(floats_clamp(color.x, 0, 1), floats_clamp(color.y, 0, 1), floats_clamp(color.z, 0, 1));
    if (shading->any & TRAIT_HAS_PATTERN)
        rl_apply_patterns(setting, vertex, ints_have(shading->traits, TRAIT_HAS_PATTERN), facet, shading);
    shading->opacity = floats(1);
    for (int lane = 0; shading->any & TRAIT_HAS_ALPHA && lane < LANES; lane++)
        shading->opacity[lane] = (float)lesser(greater(finishes[lane]->color[3], 0), 1);
    if (shading->any & TRAIT_EMITS)
        shading->emission = gather_field(finishes, offsetof(Finish, emission));
    if (shading->any & TRAIT_GLOSSY) {
        const Float3 blend = gather_field(finishes, offsetof(Finish, blend));
        shading->metallic = blend.at[BLEND_METALLIC];
        shading->roughness = blend.at[BLEND_ROUGHNESS];
        shading->transmission = blend.at[BLEND_TRANSMISSION];
        for (int lane = 0; lane < LANES; lane++)
            shading->ior[lane] = shading->materials[lane]->ior;
    }
    shading->normal = vertex->normal;
    if (shading->any & TRAIT_SHAPED) {
        const Mask is_shaped = ints_have(shading->traits, TRAIT_SHAPED);
        shading->normal = float3_select(is_shaped, gather_field(finishes, offsetof(Finish, normal)), vertex->normal);
        shading->smooth = float3_select(is_shaped, gather_field(finishes, offsetof(Finish, smooth)), vertex->normal);
        shading->lift =
            float3_only(ints_have(shading->traits, TRAIT_LIFTED), gather_field(finishes, offsetof(Finish, lift)));
    }
    if (setting->options.mode == RAYLANE_MODE_AO)
        whiten(ints_eq(ints(0), ints(0)), shading);
    else if (shading->any & TRAIT_GROUND)
        whiten(ints_have(shading->traits, TRAIT_GROUND), shading);
}
