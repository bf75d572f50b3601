#include "base/error.h"
#include "base/float_mode.h"
#include "io/path.h"
#include "io/section/printing.h"

const Unit rl_units[] = {
    [RAYLANE_UNIT_MILLIMETRE] = {1, 4},     [RAYLANE_UNIT_CENTIMETRE] = {10, 5}, [RAYLANE_UNIT_METRE] = {1000, 6},
    [RAYLANE_UNIT_MICROMETRE] = {1e-3, 13}, [RAYLANE_UNIT_INCH] = {25.4, 1},     [RAYLANE_UNIT_FOOT] = {304.8, 2},
};

RaylaneSectionFormat raylane_section_format(const char *path)
{
    const char *dot = strrchr(path, '.');
    return !dot || strchr(dot, '/') || rl_has_extension(path, ".json") ? RAYLANE_SECTION_FORMAT_JSON
           : rl_has_extension(path, ".svg")                            ? RAYLANE_SECTION_FORMAT_SVG
           : rl_has_extension(path, ".dxf")                            ? RAYLANE_SECTION_FORMAT_DXF
                                                                       : RAYLANE_SECTION_FORMAT_UNKNOWN;
}

RaylaneStatus raylane_sections_save(const char *path, const RaylaneSections *sections,
                                    const RaylaneSectionFileOptions *options, RaylaneError *error)
{
    if (!path || !sections)
        return rl_bad_input(error, "raylane_sections_save needs a path and sections");
    SectionFile file = {.sections = sections, .options = options ? *options : (RaylaneSectionFileOptions){0}};
    const RaylaneSectionFormat format = raylane_section_format(path);
    if (format == RAYLANE_SECTION_FORMAT_UNKNOWN)
        return rl_bad_input(error, "%s: sections are saved as .json, .svg or .dxf", path);
    if ((size_t)file.options.unit >= sizeof rl_units / sizeof *rl_units)
        return rl_bad_input(error, "%d is not a RaylaneUnit", file.options.unit);
    RL_TRY(rl_output_open(path, &file.output, error));
    const FloatMode callers = float_mode_enter();
    const RaylaneStatus status = format == RAYLANE_SECTION_FORMAT_SVG   ? rl_write_svg_sections(&file, error)
                                 : format == RAYLANE_SECTION_FORMAT_DXF ? rl_write_dxf_sections(&file, error)
                                                                        : rl_write_json_sections(&file, error);
    float_mode_leave(callers);
    return rl_output_close(&file.output, status, error);
}
