/* Closest hit and any hit. */
#include "base/error.h"
#include "scene/dispatch.h"

static RaylaneStatus trace(const RaylaneScene *scene, Chunk *chunk, void *context, RaylaneError *error)
{
    (void)context;
    return scene->kernels->trace_chunk(chunk, error);
}

RaylaneStatus raylane_cast(const RaylaneScene *scene, const RaylaneRays *rays, RaylaneHits *hits, RaylaneError *error)
{
    RL_TRY(rl_check_rays(scene, rays, error));
    if (!hits)
        return rl_bad_input(error, "raylane_cast needs a place for the hits");
    for (size_t ray = 0; hits->steps && ray < rays->count; ray++)
        *steps_of(hits, ray) = 0;
    Chunk pattern = {.rays = rays, .query = QUERY_CLOSEST, .hits = hits};
    const RaylaneStatus status = rl_dispatch(scene, &pattern, trace, NULL, error);
    hits->invalid_rays = pattern.invalid_rays;
    hits->stalled_rays = pattern.stalled_rays;
    return status;
}

RaylaneStatus raylane_occluded(const RaylaneScene *scene, const RaylaneRays *rays, RaylaneOcclusion *occlusion,
                               RaylaneError *error)
{
    RL_TRY(rl_check_rays(scene, rays, error));
    if (!occlusion || (rays->count && !occlusion->blocked))
        return rl_bad_input(error, "raylane_occluded needs a place for the answers");
    Chunk pattern = {.rays = rays, .query = QUERY_ANY, .blocked = occlusion->blocked};
    const RaylaneStatus status = rl_dispatch(scene, &pattern, trace, NULL, error);
    occlusion->invalid_rays = pattern.invalid_rays;
    occlusion->stalled_rays = pattern.stalled_rays;
    return status;
}

static RaylaneRays batch_of_one(const RaylaneRay *ray)
{
    return (RaylaneRays){.count = 1,
                         .origins = {ray->origin},
                         .directions = {ray->direction},
                         .tmin = {&ray->tmin},
                         .tmax = {ray->tmax == 0 ? NULL : &ray->tmax},
                         .masks = {ray->mask ? &ray->mask : NULL},
                         .from_object = {ray->from ? &ray->from->object : NULL},
                         .from_primitive = {ray->from ? &ray->from->primitive : NULL}};
}

RaylaneStatus raylane_cast_one(const RaylaneScene *scene, const RaylaneRay *ray, RaylaneHit *hit, RaylaneError *error)
{
    if (!ray || !hit)
        return rl_bad_input(error, "raylane_cast_one needs a ray and a place for the hit");
    const RaylaneRays rays = batch_of_one(ray);
    RaylaneHits hits = {&hit->t,      hit->position,   hit->normal, &hit->front,
                        &hit->object, &hit->primitive, &hit->u,     &hit->v};
    return raylane_cast(scene, &rays, &hits, error);
}

RaylaneStatus raylane_occluded_one(const RaylaneScene *scene, const RaylaneRay *ray, bool *blocked, RaylaneError *error)
{
    if (!ray)
        return rl_bad_input(error, "raylane_occluded_one needs a ray");
    const RaylaneRays rays = batch_of_one(ray);
    RaylaneOcclusion occlusion = {0};
    occlusion.blocked = blocked;
    return raylane_occluded(scene, &rays, &occlusion, error);
}
