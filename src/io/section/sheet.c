#include "io/section/sheet.h"

#include "base/error.h"

#include <stdlib.h>

/* As shares of a section's longest side. */
static const double margin_share = 0.05, label_share = 0.05;

/* DXF's "arbitrary axis algorithm": z is up on the drawing, or y if the plane is level. */
static Basis axes_of(const double *plane)
{
    const Vec3 normal = vec3_unit(vec3_load(plane));
    const bool is_level = fabs(normal.x) < 1.0 / 64 && fabs(normal.y) < 1.0 / 64;
    const Vec3 right = vec3_unit(vec3_cross(is_level ? vec3(0, 1, 0) : vec3(0, 0, 1), normal));
    return (Basis){right, vec3_cross(normal, right), normal};
}

static Bounds with_points(Bounds bounds, const View *view, const RaylanePolylines *lines, size_t section)
{
    for (size_t i = first_point_of(lines, section); i < first_point_of(lines, section + 1); i++)
        bounds = bounds_with(bounds, view_point(view, lines->points + 3 * i));
    return bounds;
}

static Bounds or_origin(Bounds bounds)
{
    return bounds.min.x <= bounds.max.x ? bounds : (Bounds){0};
}

/* Parallel sections that follow each other are framed together, so that layers line up. Shifts each frame's corner to
 * the origin, and returns a size that holds any of them. `all` holds them before the shift. */
static Vec3 frame_views(const Sheet *sheet, Bounds *all)
{
    const RaylaneSections *sections = sheet->sections;
    Vec3 size = {0};
    for (size_t first = 0, end = 0; first < sections->count; first = end) {
        const View view = {axes_of(sections->planes + 4 * first)};
        Bounds frame = bounds_empty();
        for (; end < sections->count && vec3_reach(vec3_sub(axes_of(sections->planes + 4 * end).z, view.axes.z)) == 0;
             end++)
            frame = with_points(with_points(frame, &view, &sections->loops, end), &view, &sections->chains, end);
        *all = bounds_union(*all, frame);
        frame = or_origin(frame);
        for (size_t i = first; i < end; i++)
            sheet->views[i] = (View){view.axes, vec3_scale(frame.min, -1)};
        size = vec3(greater(size.x, frame.max.x - frame.min.x), greater(size.y, frame.max.y - frame.min.y), 0);
    }
    return size;
}

/* In reading order, in a grid that is about square. Returns the bounds of the cells. */
static Bounds place_in_grid(Sheet *sheet, Vec3 size)
{
    const size_t count = sheet->sections->count;
    const double gap = 2 * margin_share * sheet->size, caption = 2 * sheet->label_height;
    sheet->cell = vec3(greater(size.x, sheet->size / 2), size.y + caption, 0);
    const Vec3 pitch = vec3(sheet->cell.x + gap, sheet->cell.y + gap, 0);
    const size_t columns = (size_t)lesser(ceil(sqrt((double)count * pitch.y / pitch.x)), (double)count);
    const size_t rows = (count + columns - 1) / columns;
    for (size_t i = 0; i < count; i++) {
        const size_t rows_below = rows - 1 - i / columns;
        View *view = &sheet->views[i];
        view->label = vec3((double)(i % columns) * pitch.x, (double)rows_below * pitch.y, 0);
        view->shift = vec3_add(view->shift, vec3(view->label.x, view->label.y + caption, 0));
    }
    return (Bounds){.max = vec3((double)columns * pitch.x - gap, (double)rows * pitch.y - gap, 0)};
}

RaylaneStatus rl_lay_out_sheet(const SectionFile *file, Sheet *sheet, RaylaneError *error)
{
    const size_t count = file->sections->count;
    *sheet =
        (Sheet){file->sections, calloc(count + 1, sizeof(View)), .has_labels = count > 1 && !file->options.in_place};
    if (!sheet->views)
        return rl_no_memory(error);
    Bounds all = bounds_empty();
    const Vec3 size = frame_views(sheet, &all);
    sheet->size = vec3_reach(size) > 0 ? vec3_reach(size) : 1;
    sheet->label_height = label_share * sheet->size;
    if (sheet->has_labels)
        all = place_in_grid(sheet, size);
    else
        for (size_t i = 0; i < count; i++)
            sheet->views[i].shift = vec3(0, 0, 0);
    const Vec3 margin = vec3(margin_share * sheet->size, margin_share * sheet->size, 0);
    sheet->page = (Bounds){vec3_sub(or_origin(all).min, margin), vec3_add(or_origin(all).max, margin)};
    return RAYLANE_OK;
}

double rl_rounding_scale(double size, int digits)
{
    return size == 0 ? 1 : pow(10, lesser(digits - 1 - floor(log10(fabs(size))), 300));
}

static char *print_short(char *at, const char *before, double value)
{
    return print_number_after(at, before, round_to(value, rl_rounding_scale(value, 7)));
}

char *rl_print_label(char *at, const RaylaneSections *sections, size_t section)
{
    static const char *const equations[] = {": x = ", ": y = ", ": z = "};
    const double *plane = sections->planes + 4 * section;
    at = print_count_after(at, "", section);
    for (int axis = 0; axis < 3; axis++)
        if (plane[(axis + 1) % 3] == 0 && plane[(axis + 2) % 3] == 0)
            return print_short(at, equations[axis], plane[3] / plane[axis]);
    return print_short(at, ": d = ", plane[3]);
}
