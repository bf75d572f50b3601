/* Common LiDARs at 10 turns a second, by their nominal figures. The beams of each are evenly spaced. */
#include "base/error.h"
#include "base/float_mode.h"

#include <raylane/scan.h>

static const struct Preset {
    const char *name;
    unsigned beams, columns;
    double lowest, highest;
    double min_range, max_range;
} presets[] = {
    {"vlp-16", 16, 1800, -15, 15, 0.5, 100},
    {"hdl-32e", 32, 2170, -92.0 / 3, 32.0 / 3, 1, 100},
    {"os1-128", 128, 1024, -22.5, 22.5, 0.8, 120},
};

enum { PRESET_COUNT = sizeof presets / sizeof *presets };

/* In lower case; 0 at the end. */
static char take_symbol(const char **name)
{
    while (**name == '-' || **name == '_' || **name == ' ')
        ++*name;
    const char symbol = *(*name)++;
    return symbol >= 'A' && symbol <= 'Z' ? (char)(symbol - 'A' + 'a') : symbol;
}

static bool is_same_name(const char *a, const char *b)
{
    for (char symbol = take_symbol(&a); symbol == take_symbol(&b); symbol = take_symbol(&a))
        if (!symbol)
            return true;
    return false;
}

const char *raylane_sensor_preset_name(size_t index)
{
    return index < PRESET_COUNT ? presets[index].name : NULL;
}

RaylaneStatus raylane_sensor_preset(const char *name, RaylaneSensorSpec *spec, RaylaneError *error)
{
    for (const struct Preset *preset = presets; preset < presets + PRESET_COUNT; preset++) {
        if (!is_same_name(name, preset->name))
            continue;
        *spec = (RaylaneSensorSpec){
            .lidar = {preset->beams, preset->columns}, .min_range = preset->min_range, .max_range = preset->max_range};
        raylane_spread_beams(&spec->lidar, preset->lowest, preset->highest);
        return RAYLANE_OK;
    }
    return rl_bad_input(error, "unknown preset \"%.60s\"", name);
}

void raylane_spread_beams(RaylaneLidar *lidar, double first, double last)
{
    const FloatMode callers = float_mode_enter();
    for (unsigned beam = 0; beam < lidar->beams && beam < RAYLANE_MAX_BEAMS; beam++)
        lidar->elevations[beam] = beam == 0                  ? first
                                  : beam + 1 == lidar->beams ? last
                                                             : first + (last - first) * beam / (lidar->beams - 1);
    float_mode_leave(callers);
}
