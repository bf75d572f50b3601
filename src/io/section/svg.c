/* SVG 1.1 in millimetres, with a group for each section. Viewers work in float32, so coordinates start at the page's
 * corner. Its y runs down. */
#include "base/error.h"
#include "io/section/sheet.h"

#include <stdlib.h>

typedef struct Svg {
    Sheet sheet;
    double millimetres; /* in a unit of the scene */
    double rounding;
} Svg;

static char *print_length(char *at, const char *before, const Svg *svg, double length)
{
    return print_number_after(at, before, round_to(length * svg->millimetres, svg->rounding));
}

static char *print_place(char *at, const char *before_x, const char *before_y, const Svg *svg, Vec3 place)
{
    at = print_length(at, before_x, svg, place.x - svg->sheet.page.min.x);
    return print_length(at, before_y, svg, svg->sheet.page.max.y - place.y);
}

/* All of a section's loops are one path, so that its holes are left unfilled. */
static char *print_path(char *at, const Svg *svg, size_t section, bool are_loops)
{
    const RaylanePolylines *lines = are_loops ? &svg->sheet.sections->loops : &svg->sheet.sections->chains;
    if (!polylines_of(lines, section))
        return at;
    at = stpcpy(at, are_loops ? "<path class=\"loops\" d=\""
                              : "<path class=\"open\" fill=\"none\" stroke=\"#d62718\" d=\"");
    for (size_t line = lines->section_offsets[section]; line < lines->section_offsets[section + 1]; line++) {
        const size_t first = lines->point_offsets[line];
        for (size_t i = first; i < lines->point_offsets[line + 1]; i++)
            at = print_place(at, i == first ? "M" : "L", ",", svg,
                             view_point(&svg->sheet.views[section], lines->points + 3 * i));
        at = stpcpy(at, are_loops ? "Z " : " ");
    }
    return stpcpy(at - 1, "\"/>\n");
}

static char *print_section(const void *context, size_t section, char *at)
{
    const Svg *svg = context;
    const RaylaneSections *sections = svg->sheet.sections;
    at = print_count_after(at, "<g id=\"section-", section);
    at = rl_print_label(stpcpy(at, "\" inkscape:groupmode=\"layer\" inkscape:label=\""), sections, section);
    at = stpcpy(rl_print_label(stpcpy(at, "\">\n<title>"), sections, section), "</title>\n");
    return stpcpy(print_path(print_path(at, svg, section, true), svg, section, false), "</g>\n");
}

/* It shows which section a label belongs to. */
static char *print_frame(char *at, const Svg *svg, Vec3 label)
{
    const double margin = 0.7 * svg->sheet.label_height;
    const Vec3 cell = svg->sheet.cell;
    at = print_place(at, "<rect x=\"", "\" y=\"", svg, vec3_add(label, vec3(-margin, cell.y + margin, 0)));
    at = print_length(at, "\" width=\"", svg, cell.x + 2 * margin);
    return stpcpy(print_length(at, "\" height=\"", svg, cell.y + 2 * margin), "\" fill=\"none\" stroke=\"#ccc\"/>\n");
}

/* Text is set at a usual size and then scaled, since browsers have a least and a greatest font size. */
static void write_labels(const Svg *svg, FILE *stream)
{
    fputs("<g id=\"labels\" inkscape:groupmode=\"layer\" inkscape:label=\"labels\" font-family=\"sans-serif\" "
          "font-size=\"16\" fill=\"#555\" stroke=\"none\">\n",
          stream);
    for (size_t i = 0; i < svg->sheet.sections->count; i++) {
        char text[SECTION_ROOM];
        char *at = print_frame(text, svg, svg->sheet.views[i].label);
        at = print_place(at, "<text transform=\"translate(", ",", svg, svg->sheet.views[i].label);
        at = print_length(at, ") scale(", svg, svg->sheet.label_height / 16);
        stpcpy(rl_print_label(stpcpy(at, ")\">"), svg->sheet.sections, i), "</text>\n");
        fputs(text, stream);
    }
    fputs("</g>\n", stream);
}

static void write_head(const Svg *svg, FILE *stream)
{
    const Sheet *sheet = &svg->sheet;
    const Vec3 size = vec3_sub(sheet->page.max, sheet->page.min);
    const bool is_pile = sheet->sections->count > 1 && !sheet->has_labels;
    char text[SECTION_ROOM];
    char *at = stpcpy(text, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" "
                            "xmlns:inkscape=\"http://www.inkscape.org/namespaces/inkscape\" version=\"1.1\"");
    at = print_length(print_length(at, " width=\"", svg, size.x), "mm\" height=\"", svg, size.y);
    at = print_length(print_length(at, "mm\" viewBox=\"0 0 ", svg, size.x), " ", svg, size.y);
    at = print_length(at, "\" stroke=\"#14304f\" stroke-linejoin=\"round\" stroke-width=\"", svg, sheet->size / 400);
    stpcpy(at, is_pile ? "\" fill=\"none\">\n" : "\" fill=\"#bcd3ea\">\n");
    fputs(text, stream);
}

RaylaneStatus rl_write_svg_sections(SectionFile *file, RaylaneError *error)
{
    Svg svg = {.millimetres = rl_units[file->options.unit].millimetres};
    RL_TRY(rl_lay_out_sheet(file, &svg.sheet, error));
    svg.rounding = rl_rounding_scale(svg.sheet.size * svg.millimetres, 9);
    write_head(&svg, file->output.stream);
    const RaylaneStatus status = rl_print_sections(file, print_section, &svg, error);
    if (status == RAYLANE_OK) {
        if (svg.sheet.has_labels)
            write_labels(&svg, file->output.stream);
        fputs("</svg>\n", file->output.stream);
    }
    free(svg.sheet.views);
    return status;
}
