/* Hands a queue to the batch API. */
#include "render/bsdf.h"

#include <raylane/cast.h>

/* A shadow ray that meets more see-through surfaces than this is blocked. */
enum { MAX_VEILS = 256 };

static RaylaneRays rays_of(const Wave *wave, const Queue *queue)
{
    return (RaylaneRays){.count = queue->count,
                         .origins = {queue->origin, sizeof(double), sizeof *queue->origin},
                         .directions = {queue->direction, sizeof(double), sizeof *queue->direction},
                         .tmax = {queue == &wave->paths ? NULL : queue->tmax},
                         .from_object = {queue->leaves_surfaces ? queue->object : NULL},
                         .from_primitive = {queue->leaves_surfaces ? queue->primitive : NULL},
                         .image_width = queue->count, /* one row, which spares the engine its guess */
                         .threads = 1};
}

RaylaneStatus rl_cast_queue(Wave *wave, const Queue *queue, bool both_sides, RaylaneError *error)
{
    RaylaneRays rays = rays_of(wave, queue);
    rays.both_sides = both_sides;
    WaveHits *found = &wave->hits;
    const bool wants_uv = needs_uv(wave->setting->look);
    RaylaneHits hits = {found->t,
                        NULL,
                        found->normal,
                        found->front,
                        found->object,
                        found->primitive,
                        wants_uv ? found->u : NULL,
                        wants_uv ? found->v : NULL};
    hits.steps = wave->setting->options.mode == RAYLANE_MODE_STEPS ? found->steps : NULL;
    RL_TRY(raylane_cast(wave->setting->scene, &rays, &hits, error));
    wave->stalled_rays += hits.stalled_rays;
    return RAYLANE_OK;
}

static RaylaneStatus trace_among_solids(Wave *wave, Queue *queue, RaylaneError *error)
{
    const RaylaneRays rays = rays_of(wave, queue);
    RaylaneOcclusion occlusion = {wave->hits.blocked};
    RL_TRY(raylane_occluded(wave->setting->scene, &rays, &occlusion, error));
    wave->stalled_rays += occlusion.stalled_rays;
    for (size_t first = 0; first < queue->count; first += LANES) {
        const Cargo cargo = load_cargo(queue, first, SHADOW_WORDS);
        const Mask is_clear = ints_eq(ints_from_bools(wave->hits.blocked + first), ints(0));
        deposit(wave, mask_bits(is_clear & lanes_below(first, queue->count)), cargo.slot, cargo.weight);
    }
    queue->count = 0;
    return RAYLANE_OK;
}

/* Sends rays that have met a see-through surface on, dimmed. */
static void pass_veils(const Wave *wave, Queue *queue, size_t first, Vertex *vertex, Mask has_hit, Facet *facet)
{
    Shading shading;
    rl_find_materials(wave->setting, vertex, mask_bits(has_hit), &shading);
    const Mask is_veil = ints_have(shading.traits, TRAIT_HAS_ALPHA | TRAIT_THIN);
    if (!mask_bits(is_veil))
        return;
    rl_find_shading(wave->setting, vertex, mask_bits(is_veil), facet, &shading);
    Float3 share = float3_all(1 - shading.opacity);
    if (shading.any & TRAIT_THIN) {
        Bsdf bsdf;
        Float3 straight;
        rl_prepare_bsdf(vertex, &shading, &bsdf);
        rl_straight_share(&bsdf, &straight);
        share = float3_along(share, straight, shading.opacity);
    }
    const Rays rays = {vertex->position, wide3_load(queue->direction, first), vertex->object, vertex->primitive};
    const Wide tmax = wide_load(queue->tmax + first), t = wide_load(wave->hits.t + first);
    push_shadow_rays(queue, mask_bits(is_veil & floats_positive(float3_greatest(share))), &rays,
                     (Wide){{tmax.half[0] - t.half[0], tmax.half[1] - t.half[1]}},
                     float3_multiply(vertex->cargo.weight, share), vertex->cargo.slot);
}

static RaylaneStatus trace_among_veils(Wave *wave, Queue *queue, RaylaneError *error)
{
    Facet facet = {.object = -1};
    for (int veils = 0; queue->count > 0 && veils <= MAX_VEILS; veils++) {
        RL_TRY(rl_cast_queue(wave, queue, true, error));
        const size_t count = queue->count;
        queue->count = 0;
        for (size_t first = 0; first < count; first += LANES) {
            Vertex vertex;
            vertex.cargo = load_cargo(queue, first, SHADOW_WORDS);
            vertex.cargo.state = ints(STATE_SCATTERED);
            arrive(queue, &wave->hits, first, &vertex);
            const Mask is_live = lanes_below(first, count), is_clear = ints_lt(vertex.object, ints(0));
            deposit(wave, mask_bits(is_live & is_clear), vertex.cargo.slot, vertex.cargo.weight);
            pass_veils(wave, queue, first, &vertex, is_live & ~is_clear, &facet);
        }
    }
    queue->count = 0;
    return RAYLANE_OK;
}

RaylaneStatus rl_trace_shadows(Wave *wave, Queue *queue, RaylaneError *error)
{
    const bool has_veils = wave->setting->look->traits & (TRAIT_HAS_ALPHA | TRAIT_THIN);
    return has_veils ? trace_among_veils(wave, queue, error) : trace_among_solids(wave, queue, error);
}
