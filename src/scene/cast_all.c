/* All hits: one pass finds and counts them, and a second writes their records once the caller has made room. */
#include "base/error.h"
#include "scene/dispatch.h"

#include <stdlib.h>

typedef struct AllHits {
    HitList *lists; /* some belong to no chunk */
    size_t *offsets;
} AllHits;

static size_t count_lists(const RaylaneRays *rays)
{
    return rays->count / CHUNK_COLUMNS + 2;
}

/* Chunks start at least CHUNK_COLUMNS rays apart, but for the first stretch after an image's rectangles. */
static HitList *list_of(const AllHits *all, const Chunk *chunk)
{
    return &all->lists[chunk->first / CHUNK_COLUMNS + (chunk->pitch == 0)];
}

/* Leaves each ray's count in the offset after its own. */
static RaylaneStatus find_hits(const RaylaneScene *scene, Chunk *chunk, void *context, RaylaneError *error)
{
    const AllHits *all = context;

    chunk->all = list_of(all, chunk);
    chunk->hit_counts = all->offsets + 1;
    return scene->kernels->trace_chunk(chunk, error);
}

/* The records of a row lie together. */
static RaylaneStatus write_hits(const RaylaneScene *scene, Chunk *chunk, void *context, RaylaneError *error)
{
    (void)error;
    const AllHits *all = context;
    HitList hits = {list_of(all, chunk)->items};
    Chunk row = *chunk;

    row.rows = 1;
    row.all = &hits;
    for (uint32_t i = 0; i < chunk->rows; i++, row.first += chunk->pitch) {
        hits.count = all->offsets[row.first + row.columns] - all->offsets[row.first];
        if (hits.count == 0)
            continue;
        scene->kernels->write_all_hits(&row, all->offsets[row.first]);
        hits.items += hits.count;
    }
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
    AllHits found = {calloc(count_lists(rays), sizeof *found.lists), all->offsets};
    if (!found.lists)
        return rl_no_memory(error);
    const RaylaneStatus status = run_passes(scene, rays, all, &found, error);
    for (size_t i = 0; i < count_lists(rays); i++)
        free(found.lists[i].items);
    free(found.lists);
    return status;
}
