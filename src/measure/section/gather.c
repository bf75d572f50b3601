/* From the planes' outlines to the caller's flat arrays. */
#include "base/error.h"
#include "base/memory.h"
#include "measure/section/slicer.h"

#include <stdlib.h>

/* Where a section's points start. */
typedef struct Starts {
    size_t loops, chains;
} Starts;

typedef struct Gathering {
    const Slicer *slicer;
    RaylaneSections *sections;
    Starts *starts;
} Gathering;

static size_t count_points(const Paths *paths, bool are_loops)
{
    size_t count = 0;
    for (size_t i = 0; i < paths->paths.count; i++)
        count += paths->paths.items[i].count - are_loops;
    return count;
}

static void lay_out(const Gathering *gathering)
{
    const Slicer *slicer = gathering->slicer;
    RaylanePolylines *loops = &gathering->sections->loops, *chains = &gathering->sections->chains;
    Starts *starts = gathering->starts;
    for (size_t i = 0; i < slicer->count; i++) {
        const Outline *outline = &slicer->outlines[i];
        const size_t next = slicer->cutters[i].section + 1;
        loops->section_offsets[next] = outline->loops.paths.count;
        chains->section_offsets[next] = outline->chains.paths.count;
        starts[next] = (Starts){count_points(&outline->loops, true), count_points(&outline->chains, false)};
    }
    for (size_t i = 1; i <= slicer->count; i++) {
        loops->count = loops->section_offsets[i] += loops->count;
        chains->count = chains->section_offsets[i] += chains->count;
        loops->point_count = starts[i].loops += loops->point_count;
        chains->point_count = starts[i].chains += chains->point_count;
    }
}

static bool make_room(RaylanePolylines *lines)
{
    lines->point_offsets = calloc(lines->count + 1, sizeof *lines->point_offsets);
    lines->points = rl_allocate(lines->point_count, 3 * sizeof *lines->points);
    lines->lengths = rl_allocate(lines->count, sizeof *lines->lengths);
    lines->objects = rl_allocate(lines->count, sizeof *lines->objects);
    return lines->point_offsets && lines->points && lines->lengths && lines->objects;
}

/* Writes polyline `index`, with `count` of the path's points from `*place` on, and moves that past them. */
static void write_polyline(const Cutter *cutter, const Point *points, const Path *path, size_t count,
                           RaylanePolylines *lines, size_t index, size_t *place)
{
    const Cutter plane = *cutter; /* which the points cannot alias */
    for (size_t i = 0; i < count; i++)
        cutter_lift(&plane, points[path->first + i], lines->points + 3 * (*place + i));
    lines->point_offsets[index + 1] = *place += count;
    lines->lengths[index] = rl_polyline_length(cutter, points + path->first, path->count);
    lines->objects[index] = path->object;
}

typedef struct Ranked {
    double size;
    int32_t loop;
    int32_t rank; /* of the loop whose number is this item's place */
} Ranked;

static int compare_ranked(const void *left, const void *right)
{
    const Ranked *a = left, *b = right;
    return a->size != b->size ? compare_numbers(b->size, a->size) : a->loop - b->loop;
}

static bool write_loops(const Cutter *cutter, const Paths *loops, size_t place, RaylaneSections *sections)
{
    const size_t count = loops->paths.count, first = sections->loops.section_offsets[cutter->section];
    Ranked *order = malloc((count + 1) * sizeof *order);
    if (!order)
        return false;
    for (size_t i = 0; i < count; i++)
        order[i] = (Ranked){fabs(loops->paths.items[i].area), (int32_t)i};
    qsort(order, count, sizeof *order, compare_ranked);
    for (size_t i = 0; i < count; i++)
        order[order[i].loop].rank = (int32_t)i;
    double area = 0, perimeter = 0;
    for (size_t i = 0; i < count; i++) {
        const Path *path = &loops->paths.items[order[i].loop];
        write_polyline(cutter, loops->points.items, path, path->count - 1, &sections->loops, first + i, &place);
        const bool is_curved = path->bulge.area != 0;
        const double flat_length =
            is_curved ? rl_polyline_length(NULL, loops->points.items + path->first, path->count) : 0;
        /* In a hole that is smaller than the tolerance, the estimate of the bulge may be more than there is room for.
         */
        const double bulge = lesser(flat_length * path->bulge.area, path->area < 0 ? -path->area / 2 : INFINITY);
        area += sections->loop_areas[first + i] = (path->area + bulge) * cutter->area_scale;
        perimeter += sections->loops.lengths[first + i] += flat_length * path->bulge.length;
        sections->loop_parents[first + i] = path->parent < 0 ? -1 : order[path->parent].rank;
    }
    sections->areas[cutter->section] = area;
    sections->perimeters[cutter->section] = perimeter;
    free(order);
    return true;
}

static bool write_section(void *context, size_t index, unsigned worker)
{
    (void)worker;
    const Gathering *gathering = context;
    const Cutter *cutter = &gathering->slicer->cutters[index];
    Outline *outline = &gathering->slicer->outlines[index];
    RaylanePolylines *chains = &gathering->sections->chains;
    Starts starts = gathering->starts[cutter->section];
    for (size_t i = 0; i < outline->chains.paths.count; i++) {
        const Path *path = &outline->chains.paths.items[i];
        write_polyline(cutter, outline->chains.points.items, path, path->count, chains,
                       chains->section_offsets[cutter->section] + i, &starts.chains);
    }
    const bool has_room = write_loops(cutter, &outline->loops, starts.loops, gathering->sections);
    rl_free_paths(&outline->loops);
    rl_free_paths(&outline->chains);
    return has_room;
}

RaylaneStatus rl_gather_sections(const Slicer *slicer, RaylaneSections *sections, RaylaneError *error)
{
    Gathering gathering = {slicer, sections, calloc(slicer->count + 1, sizeof(Starts))};
    sections->loops.section_offsets = calloc(slicer->count + 1, sizeof(size_t));
    sections->chains.section_offsets = calloc(slicer->count + 1, sizeof(size_t));
    sections->areas = rl_allocate(slicer->count, sizeof(double));
    sections->perimeters = rl_allocate(slicer->count, sizeof(double));
    PoolResult result = POOL_TASK_FAILED;
    if (gathering.starts && sections->loops.section_offsets && sections->chains.section_offsets && sections->areas &&
        sections->perimeters) {
        lay_out(&gathering);
        sections->loop_areas = rl_allocate(sections->loops.count, sizeof(double));
        sections->loop_parents = rl_allocate(sections->loops.count, sizeof(int32_t));
        const PoolJob job = {write_section, &gathering, slicer->count, slicer->threads, .spreads = true};
        if (make_room(&sections->loops) && make_room(&sections->chains) && sections->loop_areas &&
            sections->loop_parents)
            result = rl_pool_run(slicer->pool, &job);
    }
    free(gathering.starts);
    return rl_pool_status(result, error);
}

static void free_polylines(const RaylanePolylines *lines)
{
    free(lines->section_offsets);
    free(lines->point_offsets);
    free(lines->points);
    free(lines->lengths);
    free(lines->objects);
}

void raylane_sections_free(RaylaneSections *sections)
{
    free(sections->planes);
    free(sections->areas);
    free(sections->perimeters);
    free_polylines(&sections->loops);
    free(sections->loop_areas);
    free(sections->loop_parents);
    free_polylines(&sections->chains);
    *sections = (RaylaneSections){0};
}
