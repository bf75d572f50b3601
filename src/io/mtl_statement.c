#include "io/mtl_statement.h"

#include <stdlib.h>

/* One number stands for all three. */
static bool read_color(Text values, Vec3 *color)
{
    Vec3 read;
    if (!rl_take_number(&values, &read.x))
        return false;
    if (!rl_take_number(&values, &read.y))
        read = vec3(read.x, read.x, read.x);
    else if (!rl_take_number(&values, &read.z))
        return false;
    if (!vec3_is_finite(read))
        return false;
    *color = read;
    return true;
}

static bool read_number(Text values, double *number)
{
    double read;
    if (!rl_take_number(&values, &read) || !isfinite(read))
        return false;
    *number = read;
    return true;
}

static bool read_value(MtlMaterial *material, Text keyword, Text values)
{
    Phong *phong = &material->phong;
    static const char *const color_keywords[] = {"kd", "ks", "ke", "tf"};
    static const char *const number_keywords[] = {"ns", "ni", "pr", "pm"};
    Vec3 *const colors[] = {&phong->diffuse, &phong->specular, &phong->emission, &phong->filter};
    double *const numbers[] = {&phong->shininess, &phong->ior, &phong->roughness, &phong->metallic};
    for (size_t i = 0; i < sizeof colors / sizeof *colors; i++)
        if (text_is(keyword, color_keywords[i]))
            return read_color(values, colors[i]);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (text_is(keyword, number_keywords[i]))
            return read_number(values, numbers[i]);

    const bool is_d = text_is(keyword, "d"), is_illum = text_is(keyword, "illum");
    if (!is_d && !is_illum && (!text_is(keyword, "tr") || material->has_d))
        return true;
    double value;
    if (!read_number(values, &value))
        return false;
    if (is_illum)
        phong->illumination = value >= 0 && value <= 10 ? (int)value : 0;
    else
        phong->opacity = is_d ? value : 1 - value;
    material->has_d |= is_d;
    return true;
}

/* The options of a map that take one word. Others take up to three numbers. */
static bool takes_word(Text option)
{
    return text_is(option, "-clamp") || text_is(option, "-imfchan") || text_is(option, "-blendu") ||
           text_is(option, "-blendv") || text_is(option, "-cc") || text_is(option, "-type") ||
           text_is(option, "-colorspace") || text_is(option, "-texres") || text_is(option, "-boost");
}

static void read_word_option(Text option, Text word, MapSource *source)
{
    static const char *const channels[] = {"r", "g", "b", "m"};
    if (text_is(option, "-clamp"))
        source->map.wrap[0] = source->map.wrap[1] = text_is(word, "on") ? RAYLANE_WRAP_CLAMP : RAYLANE_WRAP_REPEAT;
    for (unsigned i = 0; i < 4 && text_is(option, "-imfchan"); i++) {
        if (text_is(word, channels[i])) {
            source->map.channel = i;
            source->has_channel = true;
        }
    }
}

static void read_option(Text *text, MapSource *source, double *bump_scale)
{
    const Text option = take_word(text);
    if (takes_word(option)) {
        read_word_option(option, take_word(text), source);
        return;
    }
    const int most = text_is(option, "-bm") ? 1 : text_is(option, "-mm") ? 2 : 3;
    double number;
    for (int i = 0; i < most && rl_take_number(text, &number); i++) {
        if (text_is(option, "-bm"))
            *bump_scale = number;
        else if (text_is(option, "-s") && i < 2)
            source->map.transform[i][i] = attribute_number(number);
        else if (text_is(option, "-o") && i < 2)
            source->map.transform[i][2] = attribute_number(number);
    }
}

/* A dash and letters, with a value after them. */
static bool at_option(Text text)
{
    const Text word = take_word(&text);
    for (size_t i = 1; i < text_length(word); i++)
        if (lower_case(word.at[i]) < 'a' || lower_case(word.at[i]) > 'z')
            return false;
    return text_length(word) > 1 && *word.at == '-' && !text_is_empty(text);
}

/* A name may hold spaces, dashes and #, so only an option or a comment that follows its extension ends it. */
static Text take_picture_name(Text *text)
{
    Text name = take_word(text), word = name;
    for (skip_blanks(text); !text_is_empty(*text); skip_blanks(text)) {
        if (memchr(word.at, '.', text_length(word)) && (*text->at == '#' || at_option(*text)))
            break;
        word = take_word(text);
        name.end = word.end;
    }
    return name;
}

static RaylaneStatus read_map(MtlMaterial *material, RaylaneMapUse use, const char *from, Text values)
{
    MapSource source = {.from = from, .map.transform = {{1, 0, 0}, {0, 1, 0}}};
    double bump_scale = 1;
    while (at_option(values))
        read_option(&values, &source, &bump_scale);
    const Text name = take_picture_name(&values);
    while (at_option(values))
        read_option(&values, &source, &bump_scale);
    if (text_is_empty(name) || (use == RAYLANE_MAP_NORMAL && attribute_number(bump_scale) == 0))
        return RAYLANE_OK;
    if (!material->maps)
        material->maps = calloc(RAYLANE_MAP_USES, sizeof *material->maps);
    if (!material->maps || !(source.name = strndup(name.at, text_length(name))))
        return RAYLANE_NO_MEMORY;
    free(material->maps[use].name);
    material->maps[use] = source;
    if (use == RAYLANE_MAP_NORMAL)
        material->phong.normal_scale = attribute_number(bump_scale);
    return RAYLANE_OK;
}

RaylaneStatus rl_read_mtl_statement(MtlMaterial *material, const char *from, Text keyword, Text values)
{
    static const struct {
        const char *keyword;
        RaylaneMapUse use;
    } maps[] = {{"map_kd", RAYLANE_MAP_COLOR},     {"map_ke", RAYLANE_MAP_EMISSION}, {"map_d", RAYLANE_MAP_OPACITY},
                {"map_pr", RAYLANE_MAP_ROUGHNESS}, {"map_pm", RAYLANE_MAP_METALLIC}, {"norm", RAYLANE_MAP_NORMAL},
                {"bump", RAYLANE_MAP_NORMAL},      {"map_bump", RAYLANE_MAP_NORMAL}};
    const bool is_norm = text_is(keyword, "norm");
    material->has_norm |= is_norm;
    for (size_t i = 0; i < sizeof maps / sizeof *maps; i++)
        if (text_is(keyword, maps[i].keyword) && (maps[i].use != RAYLANE_MAP_NORMAL || is_norm || !material->has_norm))
            return read_map(material, maps[i].use, from, values);
    return read_value(material, keyword, values) ? RAYLANE_OK : RAYLANE_BAD_INPUT;
}

void rl_mtl_material_free(MtlMaterial *material)
{
    for (int use = 0; material->maps && use < RAYLANE_MAP_USES; use++)
        free(material->maps[use].name);
    free(material->maps);
}
