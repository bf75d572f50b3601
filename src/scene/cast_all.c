/* All hits: one pass finds and counts them, and a second writes their records once the caller has made room. */
#include "base/error.h"
#include "base/memory.h"
#include "scene/dispatch.h"

#include <stdlib.h>

typedef struct AllHits {
    ContactList *lists; /* for each chunk */
    size_t *offsets;
} AllHits;

/* Leaves each ray's count in the offset after its own. */
static RaylaneStatus find_hits(const RaylaneScene *scene, Chunk *chunk, void *context, RaylaneError *error)
{
    const AllHits *all = context;
    chunk->all = &all->lists[chunk->first / CHUNK_RAYS];
    RL_TRY(scene->kernels->trace_chunk(chunk, error));
    size_t *counts = all->offsets + chunk->first + 1;
    for (uint32_t ray = 0; ray < chunk->columns; ray++)
        counts[ray] = 0;
    for (size_t i = 0; i < chunk->all->count; i++)
        counts[chunk->all->items[i].ray]++;
    return RAYLANE_OK;
}

static RaylaneStatus write_hits(const RaylaneScene *scene, Chunk *chunk, void *context, RaylaneError *error)
{
    (void)error;
    const AllHits *all = context;
    chunk->all = &all->lists[chunk->first / CHUNK_RAYS];
    scene->kernels->write_all_hits(chunk, all->offsets[chunk->first]);
    return RAYLANE_OK;
}

static RaylaneStatus run_passes(const RaylaneScene *scene, const RaylaneRays *rays, RaylaneAllHits *all, AllHits *found,
                                RaylaneError *error)
{
    Chunk pattern = {.rays = rays, .query = QUERY_ALL};
    RL_TRY(rl_dispatch(scene, &pattern, find_hits, found, error));
    all->invalid_rays = pattern.invalid_rays;
    all->stalled_rays = pattern.stalled_rays;
    all->offsets[0] = 0;
    for (size_t ray = 0; ray < rays->count; ray++)
        all->offsets[ray + 1] += all->offsets[ray];
    if (!all->allocate)
        return RAYLANE_OK;
    RaylaneHits hits = {0};
    if (!all->allocate(all->user, all->offsets[rays->count], &hits))
        return rl_no_memory(error);
    RaylaneRays unwatched = *rays;
    unwatched.progress = (RaylaneProgress){0};
    return rl_dispatch(scene, &(Chunk){.rays = &unwatched, .query = QUERY_ALL, .hits = &hits}, write_hits, found,
                       error);
}

RaylaneStatus raylane_cast_all(const RaylaneScene *scene, const RaylaneRays *rays, RaylaneAllHits *all,
                               RaylaneError *error)
{
    RL_TRY(rl_check_rays(scene, rays, error));
    if (!all || !all->offsets)
        return rl_bad_input(error, "raylane_cast_all needs a place for the offsets");
    const size_t chunks = parts_of(rays->count, CHUNK_RAYS);
    AllHits found = {calloc(chunks + 1, sizeof *found.lists), all->offsets};
    if (!found.lists)
        return rl_no_memory(error);
    const RaylaneStatus status = run_passes(scene, rays, all, &found, error);
    for (size_t chunk = 0; chunk < chunks; chunk++)
        free(found.lists[chunk].items);
    free(found.lists);
    return status;
}
