/* Sections as JSON, SVG and DXF files. Part of libraylane-io; docs/slicing.md describes the formats. */
#ifndef RAYLANE_SECTION_FILE_H
#define RAYLANE_SECTION_FILE_H

#include "section.h"

typedef enum RaylaneUnit {
    RAYLANE_UNIT_MILLIMETRE,
    RAYLANE_UNIT_CENTIMETRE,
    RAYLANE_UNIT_METRE,
    RAYLANE_UNIT_MICROMETRE,
    RAYLANE_UNIT_INCH,
    RAYLANE_UNIT_FOOT
} RaylaneUnit;

typedef struct RaylaneSectionFileOptions {
    RaylaneUnit unit; /* of the scene's coordinates, for drawing at true scale */
    /* Drawings lay sections flat and side by side. This leaves them where they were cut: in space in a DXF, and over
     * each other in an SVG. */
    bool in_place;
    unsigned threads; /* for printing numbers; 0 means every core that the process may use */
} RaylaneSectionFileOptions;

typedef enum RaylaneSectionFormat {
    RAYLANE_SECTION_FORMAT_UNKNOWN,
    RAYLANE_SECTION_FORMAT_JSON, /* .json, or no extension */
    RAYLANE_SECTION_FORMAT_SVG,
    RAYLANE_SECTION_FORMAT_DXF
} RaylaneSectionFormat;

/* By the name's extension, in any case. */
RAYLANE_API RaylaneSectionFormat raylane_section_format(const char *path);

/* raylane/output.h says how files are written. `options` may be null. */
RAYLANE_API RaylaneStatus raylane_sections_save(const char *path, const RaylaneSections *sections,
                                                const RaylaneSectionFileOptions *options, RaylaneError *error);

#endif
