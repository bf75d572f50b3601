/* The public collision queries: they check their arguments, cut them into parcels and share those among threads. */
#include "base/error.h"
#include "base/memory.h"
#include "measure/lid.h"
#include "measure/parcel.h"
#include "scene/dispatch.h"
#include "simd/isa.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

extern const MeasureKernels SIMD_VARIANTS(rl_measure_kernels);

/* The more points a parcel has, the nearer its neighbours lie. Slow work needs small ones, to be cancelled in time. */
enum { SMALL_PARCEL = 256, LARGE_PARCEL = 1 << 16, PARCELS_PER_THREAD = 4 };

/* With fewer points than that, drums take longer to make than they save. They change no answer. */
enum { TREE_BYTES_FOR_A_POINT = 1024 };

typedef struct Delivery {
    Parcel pattern;
    ParcelKernel *kernel;
    size_t count, parcel_size;
    atomic_size_t invalid, stalled;
} Delivery;

static const MeasureKernels *kernels_of(const RaylaneScene *scene)
{
    return SIMD_VARIANT(rl_measure_kernels, scene->isa);
}

static bool run_parcel(void *context, size_t index, unsigned worker)
{
    (void)worker;
    Delivery *delivery = context;
    Parcel parcel = delivery->pattern;
    parcel.first = index * delivery->parcel_size;
    parcel.count = (uint32_t)smaller_size(delivery->parcel_size, delivery->count - parcel.first);
    if (parcel.overlaps)
        parcel.overlaps += index;
    const bool has_succeeded = delivery->kernel(&parcel);
    delivery->invalid += parcel.invalid;
    delivery->stalled += parcel.stalled;
    return has_succeeded;
}

static size_t parcel_count(const Delivery *delivery)
{
    return parts_of(delivery->count, delivery->parcel_size);
}

static RaylaneStatus deliver(Delivery *delivery, unsigned threads, const RaylaneProgress *progress, RaylaneError *error)
{
    const PoolJob job = {run_parcel, delivery, parcel_count(delivery), threads, progress};
    return rl_pool_status(rl_pool_run(delivery->pattern.scene->pool, &job), error);
}

static size_t points_per_parcel(const RaylaneScene *scene, const RaylanePoints *points)
{
    const size_t all = rl_pool_size(scene->pool), threads = points->threads ? smaller_size(points->threads, all) : all;
    const size_t share = parts_of(points->count, threads == 1 ? 1 : PARCELS_PER_THREAD * threads);
    return scene->world.has_searches || share < SMALL_PARCEL ? SMALL_PARCEL : smaller_size(share, LARGE_PARCEL);
}

static RaylaneStatus check_points(const RaylaneScene *scene, const RaylanePoints *points, RaylaneError *error)
{
    if (!scene || !points || (points->count && !points->positions.data))
        return rl_bad_input(error, "a query needs a scene and points");
    if ((unsigned)points->precision > RAYLANE_FLOAT32)
        return rl_bad_input(error, "the precision of points must be RAYLANE_FLOAT32 or RAYLANE_FLOAT64");
    return rl_check_committed(scene, error);
}

static void warn_of_sheets(const RaylaneScene *scene, const RaylaneWarnings *warnings)
{
    const World *world = &scene->world;
    if (!world->sheet_count)
        return;
    const char *name = object_shape(scene, &world->objects[world->first_sheet])->name;
    if (world->sheet_count == 1)
        rl_warn(warnings, "object %d is a %s, which has no inside", world->first_sheet, name);
    else
        rl_warn(warnings, "object %d, a %s, and %d more are flat, and have no inside", world->first_sheet, name,
                world->sheet_count - 1);
}

RaylaneStatus raylane_nearest(const RaylaneScene *scene, const RaylanePoints *points, RaylaneNearest *nearest,
                              RaylaneError *error)
{
    RL_TRY(check_points(scene, points, error));
    if (!nearest)
        return rl_bad_input(error, "raylane_nearest needs a place for the answers");
    if (wants_inside(nearest)) {
        warn_of_sheets(scene, &points->warnings);
        RL_TRY(rl_make_annexes(scene, ANNEX_LID, rl_make_lid, points->threads, error));
    }
    if (wants_closest(nearest) && points->count > scene->world.tree_bytes / TREE_BYTES_FOR_A_POINT)
        RL_TRY(rl_make_annexes(scene, ANNEX_DRUMS, kernels_of(scene)->make_drums, points->threads, error));
    Delivery delivery = {{scene, .points = points, .nearest = nearest},
                         kernels_of(scene)->find_nearest,
                         points->count,
                         points_per_parcel(scene, points)};
    const RaylaneStatus status = deliver(&delivery, points->threads, &points->progress, error);
    nearest->invalid_points = delivery.invalid;
    return status;
}

static int compare_ids(const void *a, const void *b)
{
    return *(const int32_t *)a - *(const int32_t *)b;
}

/* Each sphere's offset runs from the end of its objects down to their start. */
static RaylaneStatus list_overlaps(const Delivery *delivery, RaylaneOverlaps *overlaps, RaylaneError *error)
{
    const OverlapList *lists = delivery->pattern.overlaps;
    size_t *offsets = overlaps->offsets;
    memset(offsets, 0, (delivery->count + 1) * sizeof *offsets);
    for (size_t parcel = 0; parcel < parcel_count(delivery); parcel++)
        for (size_t i = 0; i < lists[parcel].count; i++)
            offsets[parcel * delivery->parcel_size + lists[parcel].items[i].sphere]++;
    for (size_t sphere = 0; sphere < delivery->count; sphere++)
        offsets[sphere + 1] += offsets[sphere];
    const bool wants_ids = overlaps->allocate && offsets[delivery->count] > 0;
    int32_t *ids = wants_ids ? overlaps->allocate(overlaps->user, offsets[delivery->count]) : NULL;
    if (wants_ids && !ids)
        return rl_no_memory(error);
    for (size_t parcel = 0; parcel < parcel_count(delivery); parcel++) {
        for (size_t i = 0; i < lists[parcel].count; i++) {
            const size_t place = --offsets[parcel * delivery->parcel_size + lists[parcel].items[i].sphere];
            if (ids)
                ids[place] = lists[parcel].items[i].object;
        }
    }
    for (size_t sphere = 0; ids && sphere < delivery->count; sphere++)
        if (offsets[sphere + 1] - offsets[sphere] > 1)
            qsort(ids + offsets[sphere], offsets[sphere + 1] - offsets[sphere], sizeof *ids, compare_ids);
    return RAYLANE_OK;
}

RaylaneStatus raylane_overlap(const RaylaneScene *scene, const RaylanePoints *spheres, RaylaneOverlaps *overlaps,
                              RaylaneError *error)
{
    RL_TRY(check_points(scene, spheres, error));
    if (!overlaps || !overlaps->offsets)
        return rl_bad_input(error, "raylane_overlap needs a place for the offsets");
    RL_TRY(rl_make_annexes(scene, ANNEX_LID, rl_make_lid, spheres->threads, error));
    Delivery delivery = {{scene, .points = spheres},
                         kernels_of(scene)->find_overlaps,
                         spheres->count,
                         points_per_parcel(scene, spheres)};
    OverlapList *lists = delivery.pattern.overlaps = calloc(parcel_count(&delivery) + 1, sizeof *lists);
    if (!lists)
        return rl_no_memory(error);
    RaylaneStatus status = deliver(&delivery, spheres->threads, &spheres->progress, error);
    overlaps->invalid_points = delivery.invalid;
    if (status == RAYLANE_OK)
        status = list_overlaps(&delivery, overlaps, error);
    for (size_t parcel = 0; parcel < parcel_count(&delivery); parcel++)
        free(lists[parcel].items);
    free(lists);
    return status;
}

RaylaneStatus raylane_sweep(const RaylaneScene *scene, const RaylaneSweep *sweep, RaylaneHits *hits,
                            RaylaneError *error)
{
    RL_TRY(rl_check_rays(scene, sweep ? &sweep->rays : NULL, error));
    if (!hits || (sweep->rays.count && !sweep->radii.data))
        return rl_bad_input(error, "raylane_sweep needs radii and a place for the hits");
    Delivery delivery = {
        {scene, .sweep = sweep, .hits = hits}, kernels_of(scene)->sweep, sweep->rays.count, SMALL_PARCEL};
    const RaylaneStatus status = deliver(&delivery, sweep->rays.threads, &sweep->rays.progress, error);
    hits->invalid_rays = delivery.invalid;
    hits->stalled_rays = delivery.stalled;
    return status;
}
