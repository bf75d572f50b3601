/* raylane_slice. A section goes through this folder as follows:
 *
 *   sweep      finds the triangles and curved bodies that each of some parallel planes may cut
 *   cut        takes one plane, body by body: `facets`, `round` and `contour` give segments
 *   join       links those into loops and chains, or has `untangle` do so where the mesh has faults
 *   unite      turns loops into the boundary of their union: by `nest` if none touch, else `share_points` and `overlay`
 *   gather     measures them and lifts them into the world
 */
#include "base/error.h"
#include "base/float_mode.h"
#include "base/memory.h"
#include "measure/section/slicer.h"
#include "simd/isa.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

extern const FacetKernels SIMD_VARIANTS(rl_facet_kernels);

/* Fewer parallel planes than this are too few to share among threads, so each such family goes to one. */
enum { LEAST_SHARED_FAMILY = 16 };

static const double default_tolerance = 1e-4;

static RaylaneStatus check_request(const RaylaneSlice *slice, RaylaneError *error)
{
    if (slice->tolerance != 0)
        RL_TRY(rl_check_range(slice->tolerance, 1e-9, 0.1, "the tolerance", error));
    if (!(slice->layer_height >= 0 && slice->layer_height <= DBL_MAX))
        return rl_bad_input(error, "the layer height must be finite and above 0, not %g", slice->layer_height);
    if (slice->layer_height > 0 && slice->plane_count)
        return rl_bad_input(error, "give planes or a layer height, not both");
    if (slice->plane_count > RAYLANE_MAX_SECTIONS)
        return rl_bad_input(error, "there are %zu planes; the limit is %d", slice->plane_count, RAYLANE_MAX_SECTIONS);
    return slice->plane_count && !slice->planes ? rl_bad_input(error, "the planes are null") : RAYLANE_OK;
}

static RaylaneStatus copy_planes(const RaylaneSlice *slice, RaylaneSections *sections, RaylaneError *error)
{
    sections->count = slice->plane_count;
    sections->planes = rl_allocate(sections->count, 4 * sizeof(double));
    if (sections->planes && sections->count)
        memcpy(sections->planes, slice->planes, sections->count * 4 * sizeof(double));
    return sections->planes ? RAYLANE_OK : rl_no_memory(error);
}

static int compare_normals(const Cutter *a, const Cutter *b)
{
    int order = 0;
    for (int axis = 0; axis < 3 && !order; axis++)
        order = compare_numbers(a->normal.at[axis], b->normal.at[axis]);
    return order;
}

static int compare_cutters(const void *left, const void *right)
{
    const Cutter *a = left, *b = right;
    const int order = compare_normals(a, b);
    return order ? order : compare_numbers(a->offset, b->offset);
}

static RaylaneStatus set_cutters(Slicer *slicer, const RaylaneSections *sections, RaylaneError *error)
{
    slicer->cutters = rl_allocate(sections->count, sizeof(Cutter));
    slicer->outlines = calloc(sections->count + 1, sizeof(Outline));
    if (!slicer->cutters || !slicer->outlines)
        return rl_no_memory(error);
    for (size_t i = 0; i < sections->count; i++) {
        const double *plane = sections->planes + 4 * i;
        const char *fault = !vec3_is_finite(vec3_load(plane)) || !isfinite(plane[3]) ? "is not finite"
                            : vec3_reach(vec3_load(plane)) == 0                      ? "has a normal of zero"
                            : !rl_set_cutter(&slicer->cutters[i], plane) ? "has numbers that differ too much in size"
                                                                         : NULL;
        if (fault)
            return rl_bad_input(error, "plane %zu (%g,%g,%g,%g) %s", i, plane[0], plane[1], plane[2], plane[3], fault);
        slicer->cutters[i].section = i;
    }
    slicer->count = sections->count;
    qsort(slicer->cutters, slicer->count, sizeof(Cutter), compare_cutters);
    return RAYLANE_OK;
}

/* Cutters with one normal. */
typedef struct Family {
    size_t first, count;
} Family;

typedef struct Schedule {
    Slicer *slicer;
    const RaylaneProgress *progress;
    size_t done, under_way; /* planes */
    LIST(Family) small_families;
} Schedule;

static bool report_share(void *user, double share)
{
    const Schedule *schedule = user;
    const double planes = (double)schedule->done + share * (double)schedule->under_way;
    return !schedule->progress->report ||
           schedule->progress->report(schedule->progress->user, planes / (double)schedule->slicer->count);
}

static bool sweep_small_family(void *context, size_t index, unsigned worker)
{
    (void)worker;
    const Schedule *schedule = context;
    const Family family = schedule->small_families.items[index];
    return rl_sweep_planes(schedule->slicer, family.first, family.count, NULL) == POOL_DONE;
}

static PoolResult sweep_families(Schedule *schedule)
{
    Slicer *slicer = schedule->slicer;
    const RaylaneProgress progress = {report_share, schedule};
    for (size_t first = 0, end = 0; first < slicer->count; first = end) {
        while (end < slicer->count && compare_normals(&slicer->cutters[first], &slicer->cutters[end]) == 0)
            end++;
        schedule->under_way = end - first;
        if (end - first < smaller_size(LEAST_SHARED_FAMILY, slicer->count)) {
            if (!list_push(&schedule->small_families, (Family){first, end - first}))
                return POOL_TASK_FAILED;
            continue;
        }
        const PoolResult result = rl_sweep_planes(slicer, first, end - first, &progress);
        if (result != POOL_DONE)
            return result;
        schedule->done += end - first;
    }
    schedule->under_way = slicer->count - schedule->done;
    const PoolJob job = {sweep_small_family, schedule, schedule->small_families.count, slicer->threads, &progress};
    return job.count ? rl_pool_run(slicer->pool, &job) : POOL_DONE;
}

static RaylaneStatus find_sections(Slicer *slicer, const RaylaneScene *scene, const RaylaneSlice *slice,
                                   RaylaneSections *sections, RaylaneError *error)
{
    RL_TRY(check_request(slice, error));
    RL_TRY(rl_list_bodies(scene, slice, &slicer->bodies, error));
    RL_TRY(slice->layer_height > 0 ? rl_plan_layers(slicer, slice, sections, error)
                                   : copy_planes(slice, sections, error));
    RL_TRY(set_cutters(slicer, sections, error));
    Schedule schedule = {slicer, &slice->progress};
    const PoolResult result = sweep_families(&schedule);
    free(schedule.small_families.items);
    if (slicer->point_count > RAYLANE_MAX_SECTION_POINTS)
        return rl_bad_input(error, "the %zu sections would have more than %d points; take fewer at a time",
                            slicer->count, RAYLANE_MAX_SECTION_POINTS);
    RL_TRY(rl_pool_status(result, error));
    return rl_gather_sections(slicer, sections, error);
}

RaylaneStatus raylane_slice(const RaylaneScene *scene, const RaylaneSlice *slice, RaylaneSections *sections,
                            RaylaneError *error)
{
    if (sections)
        *sections = (RaylaneSections){0};
    if (!scene || !slice || !sections)
        return rl_bad_input(error, "raylane_slice needs a scene, what to slice it by, and a place for the sections");
    const FloatMode callers = float_mode_enter();
    Slicer slicer = {rl_scene_pool(scene), slice->threads, SIMD_VARIANT(rl_facet_kernels, scene->isa),
                     slice->tolerance == 0 ? default_tolerance : slice->tolerance};
    const RaylaneStatus status = find_sections(&slicer, scene, slice, sections, error);
    for (size_t i = 0; i < slicer.count; i++) {
        rl_free_paths(&slicer.outlines[i].loops);
        rl_free_paths(&slicer.outlines[i].chains);
    }
    free(slicer.bodies.list.items);
    free(slicer.cutters);
    free(slicer.outlines);
    if (status != RAYLANE_OK)
        raylane_sections_free(sections);
    float_mode_leave(callers);
    return status;
}
