/* DXF of AutoCAD 2000 (AC1015). Each section is a layer of LWPOLYLINEs.
 * A file is pairs of lines: a group code, then its value. Every record has a handle, in hexadecimal. */
#include "base/error.h"
#include "io/section/sheet.h"

#include <stdlib.h>

/* Handles below this are written out in the texts here. Then come three for each section, and one for each polyline. */
enum { FIRST_HANDLE = 0x100, LOOP_LAYER = 0, CHAIN_LAYER, LABEL, SECTION_HANDLES };

enum { RED = 1, BLACK_OR_WHITE = 7 };

#define TABLE(name, handle, count) "0\nTABLE\n2\n" name "\n5\n" handle "\n330\n0\n100\nAcDbSymbolTable\n70\n" count "\n"
#define RECORD_OF(table, class) "\n330\n" table "\n100\nAcDbSymbolTableRecord\n100\nAcDb" class "TableRecord\n2\n"
#define END_TABLE "0\nENDTAB\n"
#define LINE_TYPE(handle, name) \
    "0\nLTYPE\n5\n" handle RECORD_OF("2", "Linetype") name "\n70\n0\n3\n\n72\n65\n73\n0\n40\n0\n"
#define BLOCK(handle, end_handle, owner, name)                                                      \
    "0\nBLOCK\n5\n" handle "\n330\n" owner "\n100\nAcDbEntity\n8\n0\n100\nAcDbBlockBegin\n2\n" name \
    "\n70\n0\n10\n0\n20\n0\n30\n0\n3\n" name "\n1\n\n0\nENDBLK\n5\n" end_handle "\n330\n" owner     \
    "\n100\nAcDbEntity\n8\n0\n100\nAcDbBlockEnd\n"
#define MODEL_SPACE "17"
#define PLOT_STYLE "23"

/* clang-format off */
static const char before_layers[] =
    TABLE("LTYPE", "2", "3") LINE_TYPE("11", "ByBlock") LINE_TYPE("12", "ByLayer") LINE_TYPE("13", "Continuous") END_TABLE
    TABLE("LAYER", "3", "0");

static const char after_layers[] =
    END_TABLE
    TABLE("STYLE", "4", "1")
    "0\nSTYLE\n5\n14" RECORD_OF("4", "TextStyle") "Standard\n70\n0\n40\n0\n41\n1\n50\n0\n71\n0\n42\n2.5\n3\ntxt\n4\n\n"
    END_TABLE
    TABLE("VIEW", "5", "0") END_TABLE
    TABLE("UCS", "6", "0") END_TABLE
    TABLE("APPID", "7", "1") "0\nAPPID\n5\n15" RECORD_OF("7", "RegApp") "ACAD\n70\n0\n" END_TABLE
    TABLE("DIMSTYLE", "8", "1") "100\nAcDbDimStyleTable\n"
    "0\nDIMSTYLE\n105\n16" RECORD_OF("8", "DimStyle") "Standard\n70\n0\n" END_TABLE
    TABLE("BLOCK_RECORD", "9", "2")
    "0\nBLOCK_RECORD\n5\n" MODEL_SPACE RECORD_OF("9", "Block") "*Model_Space\n"
    "0\nBLOCK_RECORD\n5\n18" RECORD_OF("9", "Block") "*Paper_Space\n" END_TABLE
    "0\nENDSEC\n0\nSECTION\n2\nBLOCKS\n"
    BLOCK("19", "1A", MODEL_SPACE, "*Model_Space") BLOCK("1B", "1C", "18", "*Paper_Space")
    "0\nENDSEC\n0\nSECTION\n2\nENTITIES\n";

static const char after_entities[] =
    "0\nENDSEC\n0\nSECTION\n2\nOBJECTS\n"
    "0\nDICTIONARY\n5\n20\n330\n0\n100\nAcDbDictionary\n281\n1\n3\nACAD_GROUP\n350\n21\n3\nACAD_PLOTSTYLENAME\n350\n22\n"
    "0\nDICTIONARY\n5\n21\n330\n20\n100\nAcDbDictionary\n281\n1\n"
    "0\nACDBDICTIONARYWDFLT\n5\n22\n330\n20\n100\nAcDbDictionary\n281\n1\n3\nNormal\n350\n" PLOT_STYLE "\n"
    "100\nAcDbDictionaryWithDefault\n340\n" PLOT_STYLE "\n"
    "0\nACDBPLACEHOLDER\n5\n" PLOT_STYLE "\n330\n22\n"
    "0\nENDSEC\n0\nEOF\n";
/* clang-format on */

typedef struct Dxf {
    Sheet sheet;
    bool in_place;
    int name_digits; /* so that layers sort in order */
} Dxf;

static size_t section_handle(size_t section, int which)
{
    return FIRST_HANDLE + SECTION_HANDLES * section + which;
}

static size_t polyline_handle(const RaylaneSections *sections, bool is_loop, size_t line)
{
    return section_handle(sections->count, 0) + (is_loop ? 0 : sections->loops.count) + line;
}

enum { NAME_ROOM = 48 };

static void name_layer(const Dxf *dxf, size_t section, bool is_for_loops, char name[NAME_ROOM])
{
    snprintf(name, NAME_ROOM, "SECTION_%0*zu%s", dxf->name_digits, section, is_for_loops ? "" : "_OPEN");
}

static char *start_entity(char *at, const char *type, size_t handle, const char *layer)
{
    return at + sprintf(at, "0\n%s\n5\n%zX\n330\n" MODEL_SPACE "\n100\nAcDbEntity\n8\n%s\n", type, handle, layer);
}

static char *print_place(char *at, Vec3 place)
{
    return print_number_after(print_number_after(at, "\n10\n", place.x), "\n20\n", place.y);
}

/* A polyline's points are in the axes that its normal gives, which are those of the view. */
static char *print_polylines(char *at, const Dxf *dxf, size_t section, bool are_loops)
{
    const RaylaneSections *sections = dxf->sheet.sections;
    const RaylanePolylines *lines = are_loops ? &sections->loops : &sections->chains;
    const View *view = &dxf->sheet.views[section];
    const double *plane = sections->planes + 4 * section;
    char layer[NAME_ROOM];
    name_layer(dxf, section, are_loops, layer);
    for (size_t line = lines->section_offsets[section]; line < lines->section_offsets[section + 1]; line++) {
        at = start_entity(at, "LWPOLYLINE", polyline_handle(sections, are_loops, line), layer);
        at = print_count_after(at, "100\nAcDbPolyline\n90\n",
                               lines->point_offsets[line + 1] - lines->point_offsets[line]);
        at = print_count_after(at, "\n70\n", are_loops);
        if (dxf->in_place)
            at = print_number_after(at, "\n38\n", plane[3] / vec3_dot(vec3_load(plane), view->axes.z));
        for (size_t i = lines->point_offsets[line]; i < lines->point_offsets[line + 1]; i++)
            at = print_place(at, view_point(view, lines->points + 3 * i));
        if (dxf->in_place) {
            at = print_number_after(print_number_after(at, "\n210\n", view->axes.z.x), "\n220\n", view->axes.z.y);
            at = print_number_after(at, "\n230\n", view->axes.z.z);
        }
        *at++ = '\n';
    }
    return at;
}

static char *print_section(const void *context, size_t section, char *at)
{
    const Dxf *dxf = context;
    at = print_polylines(print_polylines(at, dxf, section, true), dxf, section, false);
    if (!dxf->sheet.has_labels)
        return at;
    at = stpcpy(start_entity(at, "TEXT", section_handle(section, LABEL), "LABELS"), "100\nAcDbText");
    /* The height of a DXF text is that of its capitals. */
    at = print_number_after(print_place(at, dxf->sheet.views[section].label), "\n30\n0\n40\n",
                            0.7 * dxf->sheet.label_height);
    return stpcpy(rl_print_label(stpcpy(at, "\n1\n"), dxf->sheet.sections, section), "\n100\nAcDbText\n");
}

/* The header, and a first view that shows the whole sheet. */
static void write_head(const Dxf *dxf, RaylaneUnit unit, FILE *stream)
{
    const RaylaneSections *sections = dxf->sheet.sections;
    fprintf(stream,
            "0\nSECTION\n2\nHEADER\n9\n$ACADVER\n1\nAC1015\n9\n$HANDSEED\n5\n%zX\n9\n$INSUNITS\n70\n%d\n"
            "9\n$MEASUREMENT\n70\n%d\n0\nENDSEC\n0\nSECTION\n2\nCLASSES\n0\nENDSEC\n0\nSECTION\n2\nTABLES\n",
            polyline_handle(sections, false, sections->chains.count), rl_units[unit].dxf_code,
            unit != RAYLANE_UNIT_INCH && unit != RAYLANE_UNIT_FOOT);
    const Bounds page = dxf->sheet.page;
    char text[SECTION_ROOM];
    char *at = stpcpy(text, TABLE("VPORT", "1", "1") "0\nVPORT\n5\n10" RECORD_OF("1", "Viewport") "*Active\n");
    at = print_number_after(at, "70\n0\n10\n0\n20\n0\n11\n1\n21\n1\n12\n", (page.min.x + page.max.x) / 2);
    at = print_number_after(at, "\n22\n", (page.min.y + page.max.y) / 2);
    at = print_number_after(at, "\n16\n0\n26\n0\n36\n1\n40\n", vec3_reach(vec3_sub(page.max, page.min)));
    stpcpy(at, "\n41\n1\n" END_TABLE);
    fputs(text, stream);
}

static void write_layer(FILE *stream, size_t handle, const char *name, int color)
{
    fprintf(stream,
            "0\nLAYER\n5\n%zX" RECORD_OF("3", "Layer") "%s\n70\n0\n62\n%d\n6\nContinuous\n390\n" PLOT_STYLE "\n",
            handle, name, color);
}

static void write_layers(const Dxf *dxf, FILE *stream)
{
    write_layer(stream, FIRST_HANDLE - 2, "0", BLACK_OR_WHITE);
    if (dxf->sheet.has_labels)
        write_layer(stream, FIRST_HANDLE - 1, "LABELS", BLACK_OR_WHITE);
    for (size_t i = 0; i < dxf->sheet.sections->count; i++) {
        char name[NAME_ROOM];
        name_layer(dxf, i, true, name);
        write_layer(stream, section_handle(i, LOOP_LAYER), name, BLACK_OR_WHITE);
        name_layer(dxf, i, false, name);
        if (polylines_of(&dxf->sheet.sections->chains, i))
            write_layer(stream, section_handle(i, CHAIN_LAYER), name, RED);
    }
}

RaylaneStatus rl_write_dxf_sections(SectionFile *file, RaylaneError *error)
{
    Dxf dxf = {.in_place = file->options.in_place, .name_digits = 1};
    for (size_t named = 10; named < file->sections->count; named *= 10)
        dxf.name_digits++;
    RL_TRY(rl_lay_out_sheet(file, &dxf.sheet, error));
    FILE *stream = file->output.stream;
    write_head(&dxf, file->options.unit, stream);
    fputs(before_layers, stream);
    write_layers(&dxf, stream);
    fputs(after_layers, stream);
    const RaylaneStatus status = rl_print_sections(file, print_section, &dxf, error);
    if (status == RAYLANE_OK)
        fputs(after_entities, stream);
    free(dxf.sheet.views);
    return status;
}
