/* Parallel planes. One pass finds the planes that each item spans, and then each plane cuts only its own items. */
#include "base/memory.h"
#include "measure/section/curves.h"
#include "measure/section/slicer.h"

#include <stdlib.h>

typedef LIST(Span) Spans;

typedef struct Sweep {
    Slicer *slicer;
    Ladder ladder;
    Outline *outlines;
    Spans *chunks;
    size_t chunk_count;
    size_t *places; /* rung k has items places[k] to places[k + 1] - 1 */
    Item *items;
} Sweep;

bool rl_visit_chunk(const Slicer *slicer, size_t chunk, Vec3 direction, BodyVisitor *visit, void *context)
{
    const Bodies *bodies = &slicer->bodies;
    const size_t end = smaller_size((chunk + 1) * CHUNK_ITEMS, bodies->item_count);
    for (size_t item = chunk * CHUNK_ITEMS, index = rl_find_body(bodies, item); item < end; index++) {
        const Body *body = &bodies->list.items[index];
        const size_t next = smaller_size(body_end_item(bodies, index), end);
        Form form;
        body_form(body, &form);
        const Facets facets = {&form, rl_body_gauge(body, direction), (uint32_t)index,
                               (uint32_t)(item - body->first_item), (uint32_t)(next - body->first_item)};
        if (!visit(context, body, &facets))
            return false;
        item = next;
    }
    return true;
}

static Ladder ladder_of(const Cutter *rungs, uint32_t count)
{
    const double rungs_per_unit = (count - 1) / (rungs[count - 1].offset - rungs[0].offset);
    if (!isnormal(rungs_per_unit))
        return (Ladder){rungs, count, 0, count};
    double unevenness = 0;
    for (uint32_t i = 0; i < count; i++)
        unevenness = greater(unevenness, fabs((rungs[i].offset - rungs[0].offset) * rungs_per_unit - i));
    /* More than the rounding of any number of rungs within the limit. */
    return (Ladder){rungs, count, rungs_per_unit, unevenness + 0x1p-24};
}

/* The first rung from `first` on that is at `height` or above it, or else `end`. */
static uint32_t rung_from(const Ladder *ladder, uint32_t first, uint32_t end, double height)
{
    while (first < end) {
        const uint32_t middle = first + (end - first) / 2;
        if (ladder->rungs[middle].offset < height)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static Span narrowed(const Ladder *ladder, Span span, Interval heights, double slack)
{
    const uint32_t first = rung_from(ladder, span.first, span.end, heights.low - slack);
    return (Span){span.item, first, rung_from(ladder, first, span.end, heights.high + slack)};
}

static Interval facet_heights(const Facets *facets, uint32_t facet)
{
    Interval heights = {INFINITY, -INFINITY};
    for (int corner = 0; corner < 3; corner++) {
        const Vec3 vertex = facets->form->vertices[facet_vertex(facets->form, facet, corner)];
        const double height = vec3_dot(facets->gauge.direction, vertex) + facets->gauge.shift;
        heights = (Interval){lesser(heights.low, height), greater(heights.high, height)};
    }
    return heights;
}

typedef struct Spanner {
    const Sweep *sweep;
    Spans *spans;
    size_t point_count;
} Spanner;

static bool add_span(Spanner *spanner, Span span, size_t points_per_rung)
{
    spanner->point_count += points_per_rung * (span.end - span.first);
    return span.first == span.end || list_push(spanner->spans, span);
}

static bool span_facets(Spanner *spanner, const Facets *facets)
{
    enum { AT_ONCE = 256 };
    const Ladder *ladder = &spanner->sweep->ladder;
    /* Where rungs are uneven, the kernel's guess takes in too many of them. */
    const bool needs_narrowing = ladder->unevenness > 0.25;
    for (Facets some = *facets; some.first < facets->end; some.first = some.end) {
        some.end = (uint32_t)smaller_size(some.first + AT_ONCE, facets->end);
        Span found[AT_ONCE];
        const size_t count = spanner->sweep->slicer->kernels->find_spans(&some, ladder, found);
        for (size_t i = 0; i < count; i++) {
            if (needs_narrowing)
                found[i] = narrowed(ladder, found[i], facet_heights(facets, found[i].item.facet), facets->gauge.slack);
            if (!add_span(spanner, found[i], 1))
                return false;
        }
    }
    return true;
}

static bool span_body(void *context, const Body *body, const Facets *facets)
{
    Spanner *spanner = context;
    const Ladder *ladder = &spanner->sweep->ladder;
    const Span whole = narrowed(ladder, (Span){{facets->body}, 0, ladder->count},
                                rl_gauge_bounds(&facets->gauge, body->bounds), facets->gauge.slack);
    if (whole.first == whole.end)
        return true;
    if (body->kind == FORM_FACETS)
        return span_facets(spanner, facets);
    const double tolerance = spanner->sweep->slicer->tolerance;
    const size_t points = body->kind == FORM_FIELD ? 4 * (size_t)rl_contour_cells(tolerance)
                          : facets->form->is_sheet ? 2
                                                   : rl_ellipse_points(tolerance);
    return add_span(spanner, whole, points);
}

static bool span_chunk(void *context, size_t chunk, unsigned worker)
{
    (void)worker;
    Sweep *sweep = context;
    Spans spans = {0};
    Spanner spanner = {sweep, &spans};
    const bool has_room = rl_visit_chunk(sweep->slicer, chunk, sweep->ladder.rungs[0].normal, span_body, &spanner);
    sweep->chunks[chunk] = spans;
    const size_t earlier = atomic_fetch_add(&sweep->slicer->point_count, spanner.point_count);
    return has_room && earlier + spanner.point_count <= RAYLANE_MAX_SECTION_POINTS;
}

/* A counting sort, which keeps each rung's items in their order. */
static bool deal_items(Sweep *sweep)
{
    size_t *changes = sweep->places + 1, total = 0;
    for (size_t chunk = 0; chunk < sweep->chunk_count; chunk++)
        for (size_t i = 0; i < sweep->chunks[chunk].count; i++) {
            changes[sweep->chunks[chunk].items[i].first]++;
            changes[sweep->chunks[chunk].items[i].end]--;
        }
    size_t *next = changes;
    for (size_t rung = 0, count = 0; rung < sweep->ladder.count; rung++, total += count) {
        count += changes[rung];
        next[rung] = total;
    }
    Item *items = sweep->items = rl_allocate(total, sizeof *items);
    for (size_t chunk = 0; items && chunk < sweep->chunk_count; chunk++)
        for (size_t i = 0; i < sweep->chunks[chunk].count; i++) {
            /* Where rungs are uneven, the kernel's guess takes in too many of them. */
            const Span span = sweep->chunks[chunk].items[i];
            for (uint32_t rung = span.first; rung < span.end; rung++)
                items[next[rung]++] = span.item;
        }
    return items;
}

static bool cut_rung(void *context, size_t rung, unsigned worker)
{
    (void)worker;
    const Sweep *sweep = context;
    Outline outline = {0};
    const bool has_room = rl_cut_items(sweep->slicer, &sweep->ladder.rungs[rung], sweep->items + sweep->places[rung],
                                       sweep->places[rung + 1] - sweep->places[rung], &outline);
    sweep->outlines[rung] = outline;
    return has_room;
}

PoolResult rl_sweep_planes(Slicer *slicer, size_t first, size_t count, const RaylaneProgress *progress)
{
    const size_t chunk_count = parts_of(slicer->bodies.item_count, CHUNK_ITEMS);
    Sweep sweep = {slicer,
                   ladder_of(slicer->cutters + first, (uint32_t)count),
                   slicer->outlines + first,
                   calloc(chunk_count + 1, sizeof(Spans)),
                   chunk_count,
                   calloc(count + 2, sizeof(size_t))};
    PoolResult result = POOL_TASK_FAILED;
    if (sweep.chunks && sweep.places)
        result = rl_pool_run(slicer->pool, &(PoolJob){span_chunk, &sweep, chunk_count, slicer->threads});
    if (result == POOL_DONE && !deal_items(&sweep))
        result = POOL_TASK_FAILED;
    for (size_t i = 0; sweep.chunks && i < chunk_count; i++)
        free(sweep.chunks[i].items);
    if (result == POOL_DONE)
        result = rl_pool_run(slicer->pool, &(PoolJob){cut_rung, &sweep, count, slicer->threads, progress});
    free(sweep.chunks);
    free(sweep.places);
    free(sweep.items);
    return result;
}
