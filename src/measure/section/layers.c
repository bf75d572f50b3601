/* The planes of layers: at the mid-heights, from the lowest point of the bodies for as long as they are below the top.
 */
#include "base/error.h"
#include "base/memory.h"
#include "measure/section/slicer.h"

#include <stdlib.h>

typedef struct Survey {
    const Slicer *slicer;
    Vec3 up;
    Interval *extents; /* one for each worker */
} Survey;

typedef struct Surveyor {
    const FacetKernels *kernels;
    Interval extent;
} Surveyor;

static Interval interval_union(Interval a, Interval b)
{
    return (Interval){lesser(a.low, b.low), greater(a.high, b.high)};
}

static Interval round_extent(const Form *form, const Gauge *gauge)
{
    const double center = vec3_dot(gauge->direction, form->center) + gauge->shift;
    const double rise =
        form->radius *
        vec3_length(form->is_sheet ? vec3_cross(gauge->direction, vec3_unit(form->normal)) : gauge->direction);
    return (Interval){center - rise, center + rise};
}

static bool survey_body(void *context, const Body *body, const Facets *facets)
{
    Surveyor *surveyor = context;
    const Interval extent = body->kind == FORM_FACETS  ? surveyor->kernels->measure(facets)
                            : body->kind == FORM_ROUND ? round_extent(facets->form, &facets->gauge)
                                                       : rl_gauge_bounds(&facets->gauge, body->bounds);
    surveyor->extent = interval_union(surveyor->extent, extent);
    return true;
}

static bool survey_chunk(void *context, size_t chunk, unsigned worker)
{
    const Survey *survey = context;
    Surveyor surveyor = {survey->slicer->kernels, survey->extents[worker]};
    rl_visit_chunk(survey->slicer, chunk, survey->up, survey_body, &surveyor);
    survey->extents[worker] = surveyor.extent;
    return true;
}

static Interval find_extent(const Slicer *slicer, Vec3 up)
{
    Interval extents[POOL_MAX_THREADS], extent = {INFINITY, -INFINITY};
    const unsigned workers = rl_pool_size(slicer->pool);
    for (unsigned i = 0; i < workers; i++)
        extents[i] = extent;
    rl_pool_run(slicer->pool, &(PoolJob){survey_chunk, &(Survey){slicer, up, extents},
                                         parts_of(slicer->bodies.item_count, CHUNK_ITEMS), slicer->threads});
    for (unsigned i = 0; i < workers; i++)
        extent = interval_union(extent, extents[i]);
    return extent;
}

RaylaneStatus rl_plan_layers(const Slicer *slicer, const RaylaneSlice *slice, RaylaneSections *sections,
                             RaylaneError *error)
{
    const Vec3 direction = vec3_load(slice->layer_direction);
    if (!vec3_is_finite(direction))
        return rl_bad_input(error, "the layers' direction must be finite");
    const Vec3 up = vec3_reach(direction) == 0 ? vec3(0, 0, 1) : vec3_unit(direction);
    const Interval extent = find_extent(slicer, up);
    const double depth = extent.high - extent.low, count = greater(ceil(depth / slice->layer_height - 0.5), 0);
    if (count > RAYLANE_MAX_SECTIONS)
        return rl_bad_input(error, "layers of height %g through a depth of %g would number %.3g; the limit is %d",
                            slice->layer_height, depth, count, RAYLANE_MAX_SECTIONS);
    if (count == 0 && depth >= 0)
        rl_warn(&slice->warnings, "there are no layers: the scene is %g deep, no more than half of the layer height %g",
                depth, slice->layer_height);
    sections->count = (size_t)count;
    sections->planes = rl_allocate(sections->count, 4 * sizeof(double));
    if (!sections->planes)
        return rl_no_memory(error);
    for (size_t i = 0; i < sections->count; i++) {
        vec3_store(sections->planes + 4 * i, up);
        sections->planes[4 * i + 3] = extent.low + ((double)i + 0.5) * slice->layer_height;
    }
    return RAYLANE_OK;
}
