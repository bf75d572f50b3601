/* One plane. Each body's loops are united by themselves first, so that one that is inside out adds to the others. */
#include "measure/section/curves.h"
#include "measure/section/join.h"
#include "measure/section/slicer.h"
#include "measure/section/unite.h"

#include <stdlib.h>

/* The items are all of one body. */
static bool cut_body(const Slicer *slicer, const Cutter *cutter, const Item *items, size_t count, Outline *outline)
{
    const Body *body = &slicer->bodies.list.items[items->body];
    if (body->kind == FORM_ROUND)
        return rl_cut_round(body, cutter, slicer->tolerance, outline);
    Segments segments = {0};
    bool has_room;
    if (body->kind == FORM_FIELD) {
        has_room = rl_contour_field(body, cutter, slicer->tolerance, &segments);
    } else {
        has_room = list_reserve(&segments, count);
        segments.count = has_room ? slicer->kernels->cut(body, cutter, items, count, segments.items) : 0;
    }
    const Cuttings cuttings = {segments.items, segments.count, body->id,
                               point_reach(cutter_flatten(cutter, body->reach))};
    has_room = has_room && rl_join_segments(&cuttings, outline);
    free(segments.items);
    return has_room && rl_unite_loops(&outline->loops);
}

bool rl_cut_items(const Slicer *slicer, const Cutter *cutter, const Item *items, size_t count, Outline *outline)
{
    size_t solids = 0;
    bool has_room = true;
    for (size_t first = 0, end = 0; has_room && first < count; first = end) {
        while (end < count && items[end].body == items[first].body)
            end++;
        Outline own = {.chains = outline->chains};
        has_room = cut_body(slicer, cutter, items + first, end - first, &own);
        outline->chains = own.chains;
        solids += own.loops.paths.count > 0;
        has_room = has_room && rl_append_paths(&outline->loops, &own.loops);
        rl_free_paths(&own.loops);
    }
    return has_room && (solids < 2 || rl_unite_loops(&outline->loops));
}
