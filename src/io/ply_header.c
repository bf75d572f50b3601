#include "io/ply_header.h"

#include "io/number.h"

#include <stdlib.h>

typedef struct HeaderReader {
    const Input *input;
    PlyHeader *header;
    RaylaneError *error;
    bool has_format, big_endian, has_vertices;
    bool geometry_only;
} HeaderReader;

static RaylaneStatus take_type(const HeaderReader *reader, Text *text, ScalarType *type)
{
    static const struct {
        const char *name, *sized_name;
        ScalarType type;
    } types[] = {
        {"char", "int8", {SCALAR_SIGNED, 1}},    {"uchar", "uint8", {SCALAR_UNSIGNED, 1}},
        {"short", "int16", {SCALAR_SIGNED, 2}},  {"ushort", "uint16", {SCALAR_UNSIGNED, 2}},
        {"int", "int32", {SCALAR_SIGNED, 4}},    {"uint", "uint32", {SCALAR_UNSIGNED, 4}},
        {"int64", "int64", {SCALAR_SIGNED, 8}},  {"uint64", "uint64", {SCALAR_UNSIGNED, 8}},
        {"float", "float32", {SCALAR_FLOAT, 4}}, {"double", "float64", {SCALAR_FLOAT, 8}},
    };
    const Text before = *text, word = take_word(text);
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (text_is(word, types[i].name) || text_is(word, types[i].sized_name)) {
            *type = types[i].type;
            type->big_endian = reader->big_endian;
            return RAYLANE_OK;
        }
    }
    return rl_unexpected(reader->input, before, "a type such as float, int or uchar", reader->error);
}

static RaylaneStatus read_format(HeaderReader *reader, Text text)
{
    const Text before = text, word = take_word(&text);
    reader->has_format = true;
    reader->big_endian = text_is(word, "binary_big_endian");
    reader->header->binary = reader->big_endian || text_is(word, "binary_little_endian");
    if (reader->header->binary || text_is(word, "ascii"))
        return RAYLANE_OK;
    return rl_unexpected(reader->input, before, "ascii, binary_little_endian or binary_big_endian", reader->error);
}

static RaylaneStatus read_element(HeaderReader *reader, Text text)
{
    PlyElement element = {.name = take_word(&text)};
    if (!reader->has_format)
        return rl_bad_input_at(reader->error, reader->input, element.name.at, "no format line comes before this");
    const Text before = text, word = take_word(&text);
    int64_t count;
    if (scan_integer(word.at, word.end, &count) != word.end || count < 0)
        return rl_unexpected(reader->input, before, "a count", reader->error);
    element.count = (uint64_t)count;
    element.holds_vertices = text_is(element.name, "vertex");
    if (element.holds_vertices) {
        if (reader->has_vertices)
            return rl_bad_input_at(reader->error, reader->input, element.name.at, "there is already a vertex element");
        reader->has_vertices = true;
        reader->header->vertex_count = element.count;
    }
    return list_push(&reader->header->elements, element) ? RAYLANE_OK : rl_no_memory(reader->error);
}

static PlyRole color_role(Text name)
{
    static const char *const names[3][3] = {
        {"red", "diffuse_red", "r"}, {"green", "diffuse_green", "g"}, {"blue", "diffuse_blue", "b"}};
    for (int i = 0; i < 9; i++)
        if (text_is(name, names[i / 3][i % 3]))
            return PLY_RED + i / 3;
    return PLY_UNUSED;
}

static PlyRole vertex_role(Text name)
{
    static const struct {
        const char *name;
        PlyRole role;
    } roles[] = {{"x", PLY_X},         {"y", PLY_Y},         {"z", PLY_Z},         {"nx", PLY_NX},      {"ny", PLY_NY},
                 {"nz", PLY_NZ},       {"s", PLY_U},         {"t", PLY_V},         {"u", PLY_U},        {"v", PLY_V},
                 {"texture_u", PLY_U}, {"texture_v", PLY_V}, {"texture_s", PLY_U}, {"texture_t", PLY_V}};
    for (size_t i = 0; i < sizeof roles / sizeof *roles; i++)
        if (text_is(name, roles[i].name))
            return roles[i].role;
    return color_role(name);
}

static PlyRole role_of(const PlyElement *element, Text name, bool is_list)
{
    const bool names_corners = is_list && (text_is(name, "vertex_indices") || text_is(name, "vertex_index"));
    if (element->holds_vertices)
        return is_list ? PLY_UNUSED : vertex_role(name);
    if (!text_is(element->name, "face"))
        return names_corners && text_is(element->name, "tristrips") ? PLY_STRIPS : PLY_UNUSED;
    if (is_list)
        return names_corners ? PLY_FACE : text_is(name, "texcoord") ? PLY_TEXCOORDS : PLY_UNUSED;
    return text_is(name, "texnumber") ? PLY_TEXNUMBER : color_role(name);
}

static RaylaneStatus read_property(HeaderReader *reader, Text text)
{
    PlyHeader *header = reader->header;
    if (header->elements.count == 0)
        return rl_bad_input_at(reader->error, reader->input, text.at, "no element line comes before this property");
    PlyElement *element = &header->elements.items[header->elements.count - 1];

    Text after_list = text;
    PlyProperty property = {.is_list = text_is(take_word(&after_list), "list")};
    if (property.is_list) {
        text = after_list;
        RL_TRY(take_type(reader, &text, &property.length_type));
    }
    RL_TRY(take_type(reader, &text, &property.type));
    property.role = role_of(element, take_word(&text), property.is_list);
    if (ply_has(element, property.role) || (reader->geometry_only && property.role >= PLY_NX))
        property.role = PLY_UNUSED;
    if (property.role != PLY_UNUSED)
        element->roles |= 1U << property.role;

    enum { DIGIT_AND_SPACE = 2 };
    element->least_size +=
        !header->binary ? DIGIT_AND_SPACE : (property.is_list ? property.length_type : property.type).size;
    element->has_list |= property.is_list;
    return list_push(&element->properties, property) ? RAYLANE_OK : rl_no_memory(reader->error);
}

static RaylaneStatus read_comment(HeaderReader *reader, Text text)
{
    if (!text_is(take_word(&text), "texturefile") ||
        list_push(&reader->header->textures, text_trimmed(take_line(&text))))
        return RAYLANE_OK;
    return rl_no_memory(reader->error);
}

/* Lines of any other kind are comments: some exporters leave out the word. */
static RaylaneStatus read_lines(HeaderReader *reader, Text *text)
{
    skip_space(text);
    Text first = *text;
    if (!text_is(take_word(&first), "ply"))
        return rl_bad_input(reader->error, "%s: not a PLY file, which would start with \"ply\"", reader->input->name);
    skip_blanks(&first);
    const bool ends_in_cr = text_starts_with(first, "\r") && !text_starts_with(first, "\r\n");

    while (!text_is_empty(*text)) {
        const Text keyword = take_word(text);
        if (text_is(keyword, "format"))
            RL_TRY(read_format(reader, *text));
        else if (text_is(keyword, "element"))
            RL_TRY(read_element(reader, *text));
        else if (text_is(keyword, "property"))
            RL_TRY(read_property(reader, *text));
        else if (text_is(keyword, "comment"))
            RL_TRY(read_comment(reader, *text));
        const Text rest = take_line(text);
        if (text_is(keyword, "end_header")) {
            /* An LF after this CR would be the first byte of the data. */
            if (ends_in_cr && rest.end < text->end)
                text->at = rest.end + 1;
            return RAYLANE_OK;
        }
    }
    return rl_bad_input(reader->error, "%s: the file ends before end_header", reader->input->name);
}

/* Drops the roles from `first` to `last` unless the element has them all and they are `wanted`. */
static void keep_whole(PlyElement *element, PlyRole first, PlyRole last, bool wanted)
{
    const unsigned roles = (2U << last) - (1U << first);
    if (!wanted || (element->roles & roles) != roles)
        element->roles &= ~roles;
    for (size_t i = 0; i < element->properties.count; i++)
        if (!ply_has(element, element->properties.items[i].role))
            element->properties.items[i].role = PLY_UNUSED;
}

/* Where both have them, the colours of vertices count, and the texture coordinates of faces. */
static void choose_attributes(PlyHeader *header)
{
    PlyElement *elements = header->elements.items;
    const PlyElement *colored = NULL;
    bool has_texcoords = false;
    for (size_t i = 0; i < header->elements.count; i++) {
        keep_whole(&elements[i], PLY_NX, PLY_NZ, true);
        keep_whole(&elements[i], PLY_RED, PLY_BLUE, true);
        has_texcoords |= ply_has(&elements[i], PLY_TEXCOORDS);
        if (ply_has(&elements[i], PLY_RED) && (!colored || elements[i].holds_vertices))
            colored = &elements[i];
    }
    for (size_t i = 0; i < header->elements.count; i++) {
        keep_whole(&elements[i], PLY_RED, PLY_BLUE, &elements[i] == colored);
        keep_whole(&elements[i], PLY_U, PLY_V, !has_texcoords);
    }
    for (size_t i = 0; colored && i < colored->properties.count; i++)
        if (colored->properties.items[i].role == PLY_RED)
            header->color_type = colored->properties.items[i].type;
}

static RaylaneStatus check_promises(const HeaderReader *reader)
{
    const PlyHeader *header = reader->header;
    const char *name = reader->input->name;
    size_t room = text_length(header->body) + !header->binary; /* the last number needs no space after it */
    for (size_t i = 0; i < header->elements.count; i++) {
        const PlyElement *element = &header->elements.items[i];
        for (PlyRole axis = PLY_X; axis <= PLY_Z; axis++)
            if (element->count > 0 && element->holds_vertices && !ply_has(element, axis))
                return rl_bad_input(reader->error, "%s: the vertex element has no property %c", name, "xyz"[axis]);
        if (element->count > 0 && text_is(element->name, "face") && !ply_has(element, PLY_FACE))
            return rl_bad_input(reader->error, "%s: the face element has no list named vertex_indices", name);
        if (element->least_size > 0 && element->count > room / element->least_size)
            return rl_bad_input(reader->error, "%s: the header promises %s %.*s records but the file has room for %s",
                                name, rl_grouped(element->count).text, TEXT_SHOWN(element->name),
                                rl_grouped(room / element->least_size).text);
        room -= element->count * element->least_size;
    }
    return RAYLANE_OK;
}

RaylaneStatus rl_ply_header_read(const Input *input, bool geometry_only, PlyHeader *header, RaylaneError *error)
{
    *header = (PlyHeader){0};
    HeaderReader reader = {input, header, error, .geometry_only = geometry_only};
    RL_TRY(rl_input_text(input, &header->body, error));
    RL_TRY(read_lines(&reader, &header->body));
    choose_attributes(header);
    return check_promises(&reader);
}

void rl_ply_header_free(PlyHeader *header)
{
    for (size_t i = 0; i < header->elements.count; i++)
        free(header->elements.items[i].properties.items);
    free(header->elements.items);
    free(header->textures.items);
}
