/* The usual case: one segment leaves each point, and one arrives. */
#include "measure/section/join.h"
#include "measure/section/point_set.h"

#define TAKEN UINT32_MAX

/* Whether it is that case. If so, segment i starts at point i of `starts`, and is followed by segment next[i]. */
static bool link_simply(const Cuttings *cuttings, PointSet *starts, uint32_t *next)
{
    for (size_t i = 0; i < cuttings->count; i++)
        if (point_set_add(starts, cuttings->segments[i].from) != i)
            return false;
    for (size_t i = 0; i < cuttings->count; i++)
        next[i] = point_set_find(starts, cuttings->segments[i].to);
    return true;
}

/* Clears `is_simple` at a walk that does not come back to its start, or that goes only there and back. */
static bool follow_links(const Cuttings *cuttings, const Point *starts, uint32_t *next, Paths *loops, bool *is_simple)
{
    if (!list_reserve(&loops->points, cuttings->count + cuttings->count / 3 + 1))
        return false;
    for (uint32_t first = 0, walked = 0; walked < cuttings->count && *is_simple; first++) {
        *is_simple = first < cuttings->count;
        if (!*is_simple || next[first] == TAKEN)
            continue;
        const Path path = {loops->points.count, .object = cuttings->object};
        uint32_t at = first, count = 0;
        while (next[at] != TAKEN) {
            const uint32_t following = next[at];
            loops->points.items[path.first + count++] = starts[at];
            next[at] = TAKEN;
            at = following;
        }
        walked += count;
        loops->points.count += count;
        *is_simple = at == first && count > 2;
        if (*is_simple && !rl_end_loop(loops, path, NULL))
            return false;
    }
    return true;
}

bool rl_join_segments(const Cuttings *cuttings, Outline *outline)
{
    Paths *loops = &outline->loops;
    const size_t point_count = loops->points.count, loop_count = loops->paths.count;
    PointSet starts;
    uint32_t *next = malloc((cuttings->count + 1) * sizeof *next);
    bool has_room = point_set_create(&starts, cuttings->count) && next;
    bool is_simple = has_room && link_simply(cuttings, &starts, next);
    if (is_simple)
        has_room = follow_links(cuttings, starts.points, next, loops, &is_simple);
    point_set_free(&starts);
    free(next);
    if (!has_room || is_simple)
        return has_room;
    loops->points.count = point_count;
    loops->paths.count = loop_count;
    return rl_untangle_segments(cuttings, outline);
}
