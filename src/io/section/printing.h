/* What the writers of sections share: printing them on many threads. */
#pragma once

#include "io/number.h"
#include "io/output.h"

#include <raylane/section_file.h>

#include <string.h>

/* The most that a printer may write for a section, and besides for each polyline and each point. */
enum { SECTION_ROOM = 2048, POLYLINE_ROOM = 512, POINT_ROOM = 3 * NUMBER_ROOM + 16 };

/* Prints one section, and returns the end of the text. */
typedef char *SectionPrinter(const void *context, size_t section, char *at);

typedef struct SectionFile {
    Output output;
    const RaylaneSections *sections;
    RaylaneSectionFileOptions options;
} SectionFile;

RaylaneStatus rl_print_sections(SectionFile *file, SectionPrinter *print, const void *context, RaylaneError *error);

RaylaneStatus rl_write_json_sections(SectionFile *file, RaylaneError *error);
RaylaneStatus rl_write_svg_sections(SectionFile *file, RaylaneError *error);
RaylaneStatus rl_write_dxf_sections(SectionFile *file, RaylaneError *error);

typedef struct Unit {
    double millimetres;
    int dxf_code; /* of $INSUNITS */
} Unit;

extern const Unit rl_units[];

static inline char *print_number_after(char *at, const char *text, double value)
{
    return rl_print_double(stpcpy(at, text), value + 0.0);
}

static inline char *print_count_after(char *at, const char *text, size_t count)
{
    return rl_print_integer(stpcpy(at, text), (int64_t)count);
}

static inline size_t polylines_of(const RaylanePolylines *lines, size_t section)
{
    return lines->section_offsets[section + 1] - lines->section_offsets[section];
}

/* The place of a section's first point, or with `section` one past the last, the end of them all. */
static inline size_t first_point_of(const RaylanePolylines *lines, size_t section)
{
    return lines->point_offsets[lines->section_offsets[section]];
}
