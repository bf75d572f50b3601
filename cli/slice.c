/* raylane slice: sections by planes, or layers. */
#include "cli.h"
#include "progress.h"

#include <raylane/section_file.h>
#include <raylane/table.h>

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const RaylaneColumn plane_columns[] = {
    {"nx", "normalx a"}, {"ny", "normaly b"}, {"nz", "normalz c"}, {"d", "offset distance"}};

static const RaylaneTableLayout plane_layout = {plane_columns, 4, .required = 4};

typedef struct Request {
    double (*planes)[4];
    size_t plane_count;
    const char *planes_path, *direction, *output;
    bool json;
    RaylaneSlice slice;
    RaylaneSectionFileOptions file;
} Request;

/* 0, 1 or 2 for the letter of an axis, else -1. */
static int axis_named(char letter)
{
    const char *axes = "xyzXYZ", *found = letter ? strchr(axes, letter) : NULL;
    return found ? (int)(found - axes) % 3 : -1;
}

static bool is_zero(const double vector[3])
{
    return vector[0] == 0 && vector[1] == 0 && vector[2] == 0;
}

static void add_plane(void *user, const char *value)
{
    Request *request = user;
    double plane[4] = {0};
    const int axis = axis_named(value[0]);
    if (axis >= 0 && value[1] == '=' && parse_numbers(value + 2, plane + 3, 1))
        plane[axis] = 1;
    else if (!parse_numbers(value, plane, 4))
        exit_with_usage(&slice_command, "--plane takes nx,ny,nz,d such as 0,0,1,2.5, or z=2.5, not \"%s\"", value);
    if (is_zero(plane))
        exit_with_usage(&slice_command, "--plane %s has a normal of zero", value);

    RaylaneError error;
    double(*planes)[4] = realloc(request->planes, (request->plane_count + 1) * sizeof plane);
    if (!planes)
        exit(exit_status(no_memory(&error), &error));
    memcpy(planes[request->plane_count++], plane, sizeof plane);
    request->planes = planes;
}

static void set_direction(const char *value, double direction[3])
{
    const char *letter = value + (value[0] == '-' || value[0] == '+');
    const int axis = axis_named(letter[0]);
    if (axis >= 0 && !letter[1])
        direction[axis] = value[0] == '-' ? -1 : 1;
    else if (!parse_numbers(value, direction, 3) || is_zero(direction))
        exit_with_usage(&slice_command, "--direction takes an axis such as y or -z, or x,y,z, not \"%s\"", value);
}

static void check_request(Request *request)
{
    const int sources = (request->plane_count > 0) + (request->planes_path != NULL) + (request->slice.layer_height > 0);
    if (sources == 0)
        exit_with_usage(&slice_command, "slice needs planes: --plane 0,0,1,2.5, --planes FILE or --layer-height 0.2");
    if (sources > 1)
        exit_with_usage(&slice_command, "give only one of --plane, --planes and --layer-height");
    if (request->direction && request->slice.layer_height == 0)
        exit_with_usage(&slice_command, "--direction goes with --layer-height");
    if (request->direction)
        set_direction(request->direction, request->slice.layer_direction);
    if (request->json && !request->output)
        request->output = "-";
    if (!request->output)
        return;
    const RaylaneSectionFormat format = raylane_section_format(request->output);
    if (format == RAYLANE_SECTION_FORMAT_UNKNOWN)
        exit_with_usage(&slice_command, "the output's name must end in .svg, .dxf or .json, unlike \"%s\"",
                        request->output);
    if (request->json && format != RAYLANE_SECTION_FORMAT_JSON)
        exit_with_usage(&slice_command, "give --json or a drawing to write, not both");
}

static Arguments read_request(Request *request, char **words)
{
    int unit = 0;
    const Option options[] = {
        {"--plane", NULL, "P", "nx,ny,nz,d for the plane n.P = d, or such as z=2.5; may be repeated", .each = add_plane,
         .user = request},
        {"--planes", NULL, "PATH", "rows of nx,ny,nz,d: CSV, .npy, or - for standard input",
         .text = &request->planes_path},
        {"--layer-height", NULL, "H", "cut into layers this thick, each at its mid-height",
         .number = &request->slice.layer_height, .lowest = DBL_MIN, .highest = INFINITY},
        {"--direction", NULL, "D", "which way layers go up: an axis such as y or -z, or x,y,z (default: z)",
         .text = &request->direction},
        {"--json", NULL, NULL, "print every loop as JSON", .flag = &request->json},
        {"--output", "-o", "PATH", "write a .svg, .dxf or .json file", .text = &request->output},
        {"--unit", NULL, "mm|cm|m|um|in|ft", "the model's unit, for drawing at true scale (default: mm)",
         .choice = &unit},
        {"--in-place", NULL, NULL, "draw sections where they were cut, not flat and side by side",
         .flag = &request->file.in_place},
        {"--tolerance", NULL, "T", "how far a polyline may stray from a curve, over its radius (default: 1e-4)",
         .number = &request->slice.tolerance, .lowest = 1e-9, .highest = 0.1},
        {0},
    };
    const Arguments arguments = parse_arguments(&slice_command, options, words);
    request->file.unit = (RaylaneUnit)unit;
    request->file.threads = arguments.threads;
    check_request(request);
    if (request->output)
        require_output(&slice_command, request->output, (const char *[]){arguments.file, request->planes_path}, 2);
    return arguments;
}

static void print_summary(const RaylaneSections *sections, double layer_height)
{
    printf("%7s  %-24s %16s %16s %8s %6s %5s\n", "section", "plane", "area", "perimeter", "outlines", "holes", "open");
    const size_t *loops = sections->loops.section_offsets, *chains = sections->chains.section_offsets;
    double volume = 0;
    for (size_t i = 0; i < sections->count; i++) {
        const double *plane = sections->planes + 4 * i;
        char equation[128];
        snprintf(equation, sizeof equation, "%g,%g,%g,%.12g", plane[0], plane[1], plane[2], plane[3]);
        size_t holes = 0;
        for (size_t loop = loops[i]; loop < loops[i + 1]; loop++)
            holes += sections->loop_areas[loop] < 0;
        printf("%7zu  %-24s %16.10g %16.10g %8zu %6zu %5zu\n", i, equation, sections->areas[i], sections->perimeters[i],
               loops[i + 1] - loops[i] - holes, holes, chains[i + 1] - chains[i]);
        volume += sections->areas[i] * layer_height;
    }
    if (layer_height > 0)
        printf("volume of the layers: %.10g\n", volume);
}

static RaylaneStatus save(const Request *request, const RaylaneSections *sections, RaylaneError *error)
{
    TRY(raylane_sections_save(request->output, sections, &request->file, error));
    if (raylane_section_format(request->output) == RAYLANE_SECTION_FORMAT_JSON)
        return RAYLANE_OK;
    if (sections->chains.count)
        print_note("open chains, drawn in red, where a sheet or a mesh with gaps was cut: %zu", sections->chains.count);
    else if (!sections->loops.count)
        print_warning("no plane cuts anything, so the drawing is empty; `raylane info` gives the bounds");
    return RAYLANE_OK;
}

static bool show_progress(void *user, double done)
{
    draw_progress(user, done);
    return true;
}

static RaylaneStatus slice_scene(const Request *request, const RaylaneScene *scene, RaylaneError *error)
{
    RaylaneTable table = {0};
    if (request->planes_path)
        TRY(raylane_table_load(request->planes_path, &plane_layout, &printed_warnings, &table, error));
    if (request->planes_path && table.rows == 0)
        print_warning("%s has no planes", request->planes_path);
    ProgressBar bar = {"slicing"};
    RaylaneSlice slice = request->slice;
    slice.planes = request->planes_path ? table.values : (const double *)request->planes;
    slice.plane_count = request->planes_path ? table.rows : request->plane_count;
    slice.progress = (RaylaneProgress){show_progress, &bar};
    slice.warnings = printed_warnings;
    RaylaneSections sections;
    RaylaneStatus status = raylane_slice(scene, &slice, &sections, error);
    erase_progress(&bar);
    raylane_table_free(&table);
    if (status == RAYLANE_OK && request->output)
        status = save(request, &sections, error);
    else if (status == RAYLANE_OK)
        print_summary(&sections, slice.layer_height);
    raylane_sections_free(&sections);
    return status;
}

static int run(char **words)
{
    Request request = {0};
    const Arguments arguments = read_request(&request, words);

    RaylaneError error;
    RaylaneDocument *document = NULL;
    RaylaneStatus status = load_document(&arguments, FOR_GEOMETRY, &document, &error);
    if (status == RAYLANE_OK && request.output)
        protect_document(&slice_command, request.output, document);
    if (status == RAYLANE_OK)
        status = slice_scene(&request, raylane_document_scene(document), &error);
    raylane_document_destroy(document);
    free(request.planes);
    return status == RAYLANE_OK ? finish_printing() : exit_status(status, &error);
}

const Command slice_command = {
    .name = "slice",
    .summary = "cut a scene or model by planes or into layers, as JSON, SVG or DXF",
    .usage = "FILE (--plane P... | --planes PATH | --layer-height H) [--json | -o PATH]",
    .description =
        "Finds the outlines and holes where planes cut FILE, with their area and perimeter.\n" ABOUT_FILE "\n"
        "A plane that lies on a face gives the section just beyond it, along the normal.\n"
        "Solids that overlap are united. What does not close is reported as open chains.\n",
    .examples = "raylane slice part.stl --plane z=2.5\n"
                "raylane slice part.stl --plane 0,1,0,10 --plane 1,1,0,0 --json\n"
                "raylane slice part.stl --layer-height 0.2 -o layers.svg\n"
                "raylane slice terrain.ply --layer-height 5 --unit m --in-place -o contours.dxf\n",
    .run = run,
};
