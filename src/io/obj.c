/* Wavefront OBJ: vertices, faces, their attributes and the statements that name materials. */
#include "io/mtl.h"
#include "io/number.h"

#include <stdlib.h>

/* A vertex that could not be read. It is an error only if a face uses it. */
typedef struct BadVertex {
    size_t index;
    const char *fault;
} BadVertex;

/* The normals or the texture coordinates of the face being read. */
typedef struct FaceIndices {
    RaylaneAttributeUse use;
    size_t defined;         /* how many values have come so far */
    LIST(uint32_t) indices; /* it may stop short of the last corners */
} FaceIndices;

typedef struct ObjReader {
    ModelDraft *draft;
    Text text;
    bool reads_attributes;
    FaceIndices normals, texcoords;
    MaterialStatements materials;
    LIST(char *) joined_names; /* of statements that were continued */
    LIST(BadVertex) bad_vertices;
    int64_t highest_number; /* a face may name a vertex that comes later, so this is checked at the end */
    const char *highest_at;
    bool warned_of_statement;
} ObjReader;

/* Skips to the statement's next word, if there is one. A backslash continues a line, and # starts a comment. */
static inline bool has_argument(Text *text)
{
    skip_blanks(text);
    while (text_starts_with(*text, "\\")) {
        Text rest = {text->at + 1, text->end};
        skip_blanks(&rest);
        if (!at_line_end(rest))
            break;
        skip_line_end(&rest);
        skip_blanks(&rest);
        *text = rest;
    }
    return !at_line_end(*text) && *text->at != '#';
}

/* A comment or a continuation may follow a number with no space between. */
static inline bool at_argument_end(Text text)
{
    return at_word_end(text) || *text.at == '#' || *text.at == '\\';
}

static inline bool take_coordinate(Text *text, double *value)
{
    if (!has_argument(text))
        return false;
    if (rl_take_number(text, value))
        return true;
    const Text rest = {rl_scan_double(text->at, text->end, '.', value), text->end};
    if (!rest.at || !at_argument_end(rest))
        return false;
    *text = rest;
    return true;
}

/* Vertices that have no colour, among ones that have, get NaN. */
static bool pad_colors(ModelDraft *draft, size_t vertex_count)
{
    DraftAttribute *colors = &draft->attributes[RAYLANE_ATTRIBUTE_COLOR];
    colors->by_vertex = true;
    while (colors->values.count < 4 * vertex_count)
        if (!list_push(&colors->values, NAN))
            return false;
    return true;
}

/* What follows x, y and z is a colour, or a weight that only curves use. */
static RaylaneStatus read_color(ModelDraft *draft, Text *text)
{
    double color[4] = {[3] = 1};
    if (!take_coordinate(text, &color[0]) || !take_coordinate(text, &color[1]) || !take_coordinate(text, &color[2]))
        return RAYLANE_OK;
    if (!pad_colors(draft, draft->vertices.count))
        return rl_no_memory(draft->error);
    return rl_draft_add_value(draft, RAYLANE_ATTRIBUTE_COLOR, color);
}

/* Numbers that are missing or cannot be read are 0. */
static RaylaneStatus read_attribute(ObjReader *reader, FaceIndices *attribute)
{
    double value[3] = {0}, number;
    for (unsigned i = 0; i < raylane_attribute_width(attribute->use) && take_coordinate(&reader->text, &number); i++)
        value[i] = number;
    attribute->defined++;
    return rl_draft_add_value(reader->draft, attribute->use, value);
}

/* The group is a number, "off" or "on". */
static RaylaneStatus read_smoothing(ObjReader *reader)
{
    ModelDraft *draft = reader->draft;
    SmoothingRun run = {.first_triangle = draft->triangles.count};
    if (has_argument(&reader->text) && !scan_integer(reader->text.at, reader->text.end, &run.group))
        run.group = text_is(take_word(&reader->text), "on");
    const size_t count = draft->smoothing.count;
    if (run.group == (count ? draft->smoothing.items[count - 1].group : 0))
        return RAYLANE_OK;
    return list_push(&draft->smoothing, run) ? RAYLANE_OK : rl_no_memory(draft->error);
}

static RaylaneStatus read_vertex(ObjReader *reader)
{
    ModelDraft *draft = reader->draft;
    Text *text = &reader->text;
    Vec3 vertex;
    if (!take_coordinate(text, &vertex.x) || !take_coordinate(text, &vertex.y) || !take_coordinate(text, &vertex.z)) {
        vertex = vec3(NAN, NAN, NAN);
        if (!list_push(&reader->bad_vertices, (BadVertex){draft->vertices.count, text->at}))
            return rl_no_memory(draft->error);
    } else if (reader->reads_attributes) {
        RL_TRY(read_color(draft, text));
    }
    return list_push(&draft->vertices, vertex) ? RAYLANE_OK : rl_no_memory(draft->error);
}

/* Reads a slash and a number for the face's `corner`, if they are there. An index that is out of range is found once
 * all values are known. Returns false if there is no memory. */
static inline bool read_index(FaceIndices *face, size_t corner, Text *text)
{
    if (!text_starts_with(*text, "/"))
        return true;
    int64_t number;
    const char *end = scan_integer(++text->at, text->end, &number);
    if (!end)
        return true;
    text->at = end;
    while (face->indices.count < corner)
        if (!list_push(&face->indices, RAYLANE_NO_CORNER))
            return false;
    const int64_t index = number > 0 ? number - 1 : (int64_t)face->defined + number;
    const uint32_t stored = index >= 0 && index < MAX_MODEL_ITEMS ? (uint32_t)index : MAX_MODEL_ITEMS;
    return list_push(&face->indices, number == 0 ? RAYLANE_NO_CORNER : stored);
}

/* A corner is v, v/vt, v//vn or v/vt/vn. Vertices count from 1, or back from the latest as -1. */
static inline RaylaneStatus read_corner(ObjReader *reader, Text *text)
{
    ModelDraft *draft = reader->draft;
    int64_t number;
    Text rest = {scan_integer(text->at, text->end, &number), text->end};
    if (rest.at && text_starts_with(rest, "/")) {
        const size_t corner = draft->corners.count;
        if (reader->reads_attributes &&
            !(read_index(&reader->texcoords, corner, &rest) && read_index(&reader->normals, corner, &rest)))
            return rl_no_memory(draft->error);
        while (!at_argument_end(rest))
            rest.at++;
    }
    if (!rest.at || !at_argument_end(rest) || number == 0)
        return rl_unexpected(draft->input, *text, "a vertex number (they start at 1)", draft->error);
    if (number > reader->highest_number) {
        reader->highest_number = number;
        reader->highest_at = text->at;
    }
    const int64_t index = number > 0 ? number - 1 : (int64_t)draft->vertices.count + number;
    if (index < 0)
        return rl_bad_input_at(draft->error, draft->input, text->at, "this counts back past the first of %s vertices",
                               rl_grouped(draft->vertices.count).text);
    *text = rest;
    return list_push(&draft->corners, (uint32_t)index) ? RAYLANE_OK : rl_no_memory(draft->error);
}

static inline RaylaneStatus end_indices(ModelDraft *draft, FaceIndices *face, size_t first_triangle)
{
    if (face->indices.count == 0)
        return RAYLANE_OK;
    while (face->indices.count < draft->triangles.count - first_triangle + 2)
        if (!list_push(&face->indices, RAYLANE_NO_CORNER))
            return rl_no_memory(draft->error);
    face->indices.count = 0;
    return rl_draft_set_corners(draft, face->use, first_triangle, face->indices.items);
}

static RaylaneStatus read_face(ObjReader *reader)
{
    Text text = reader->text;
    while (has_argument(&text))
        RL_TRY(read_corner(reader, &text));
    reader->text = text;
    const size_t first_triangle = reader->draft->triangles.count;
    RL_TRY(rl_draft_end_face(reader->draft));
    RL_TRY(end_indices(reader->draft, &reader->texcoords, first_triangle));
    return end_indices(reader->draft, &reader->normals, first_triangle);
}

/* Whether leaving the statement out leaves the surface as it is. */
static bool is_harmless(Text keyword)
{
    static const char *const keywords[] = {
        "g",    "o",     "l",        "p",        "vp",     "vc",     "mg",         "lod",       "cstype", "deg",
        "bmat", "step",  "curv",     "curv2",    "parm",   "trim",   "hole",       "scrv",      "sp",     "end",
        "con",  "bevel", "c_interp", "d_interp", "maplib", "usemap", "shadow_obj", "trace_obj", "ctech",  "stech"};
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++)
        if (text_is(keyword, keywords[i]))
            return true;
    return false;
}

/* Only a backslash that stands alone counts here: one that ends a name or a comment is more likely part of a path. */
static inline bool is_continued(Text line)
{
    line = text_trimmed(line);
    const size_t length = text_length(line);
    return length > 0 && line.end[-1] == '\\' && (length == 1 || is_space(line.end[-2])) &&
           !memchr(line.at, '#', length);
}

static inline void skip_rest_of_statement(Text *text)
{
    while (is_continued(take_line(text)))
        continue;
}

/* Names may hold spaces, so they run to the end of the statement. Its lines are joined with one space. Returns false
 * if there is no memory. */
static bool read_names(ObjReader *reader, Text *names)
{
    Text statement = reader->text, rest = statement;
    *names = text_trimmed(take_line(&rest));
    if (!is_continued(*names))
        return true;
    rest = statement;
    skip_rest_of_statement(&rest);
    statement.end = rest.at;
    char *joined = list_reserve(&reader->joined_names, 1) ? malloc(text_length(statement)) : NULL, *end = joined;
    if (!joined)
        return false;
    reader->joined_names.items[reader->joined_names.count++] = joined;
    while (!text_is_empty(statement)) {
        Text line = text_trimmed(take_line(&statement));
        const bool continued = is_continued(line);
        line = text_trimmed((Text){line.at, line.end - continued});
        end = mempcpy(end, line.at, text_length(line));
        if (continued && !text_is_empty(line))
            *end++ = ' ';
    }
    *names = text_trimmed((Text){joined, end});
    return true;
}

static RaylaneStatus read_statement(ObjReader *reader)
{
    ModelDraft *draft = reader->draft;
    if (!has_argument(&reader->text))
        return RAYLANE_OK;
    const Text keyword = take_word(&reader->text);
    if (text_is(keyword, "v"))
        return read_vertex(reader);
    if (text_is(keyword, "f") || text_is(keyword, "fo"))
        return read_face(reader);
    if (text_is(keyword, "vn") || text_is(keyword, "vt")) {
        FaceIndices *attribute = text_is(keyword, "vn") ? &reader->normals : &reader->texcoords;
        return reader->reads_attributes ? read_attribute(reader, attribute) : RAYLANE_OK;
    }
    if (text_is(keyword, "s"))
        return reader->reads_attributes ? read_smoothing(reader) : RAYLANE_OK;

    bool stored = true;
    Text names;
    if (text_is(keyword, "usemtl")) {
        skip_blanks(&reader->text);
        stored = read_names(reader, &names) &&
                 list_push(&reader->materials.uses, (MaterialUse){names, reader->text.at, draft->triangles.count});
    } else if (text_is(keyword, "mtllib")) {
        stored = read_names(reader, &names) && list_push(&reader->materials.libraries, names);
    } else if (!reader->warned_of_statement && !is_harmless(keyword)) {
        rl_warn(draft->warnings, "%s: ignored \"%.*s\"; only faces (f) give a surface",
                rl_locate(draft->input, keyword.at).text, TEXT_SHOWN(keyword));
        reader->warned_of_statement = true;
    }
    return stored ? RAYLANE_OK : rl_no_memory(draft->error);
}

static int compare_with_bad_vertex(const void *key, const void *item)
{
    const size_t index = *(const uint32_t *)key, bad = ((const BadVertex *)item)->index;
    return (index > bad) - (index < bad);
}

static RaylaneStatus check_bad_vertices(const ObjReader *reader)
{
    const ModelDraft *draft = reader->draft;
    const BadVertex *first = reader->bad_vertices.items;
    const size_t count = reader->bad_vertices.count;
    if (count == 0)
        return RAYLANE_OK;
    for (size_t i = 0; i < 3 * draft->triangles.count; i++) {
        const uint32_t *corner = &draft->triangles.items[i / 3].corners[i % 3];
        const BadVertex *used = bsearch(corner, first, count, sizeof *first, compare_with_bad_vertex);
        if (used)
            return rl_unexpected(draft->input, (Text){used->fault, reader->text.end}, "a coordinate", draft->error);
    }
    RaylaneError fault;
    rl_unexpected(draft->input, (Text){first->fault, reader->text.end}, "a coordinate", &fault);
    rl_warn(draft->warnings, "%s; unreadable vertices, which no face uses: %s", fault.message, rl_grouped(count).text);
    return RAYLANE_OK;
}

static RaylaneStatus read_all(ObjReader *reader)
{
    ModelDraft *draft = reader->draft;
    RL_TRY(rl_input_text(draft->input, &reader->text, draft->error));
    while (!text_is_empty(reader->text)) {
        RL_TRY(read_statement(reader));
        skip_rest_of_statement(&reader->text);
    }
    if ((uint64_t)reader->highest_number > draft->vertices.count) {
        Text corner = {reader->highest_at, reader->text.end};
        corner.end = scan_integer(corner.at, corner.end, &reader->highest_number);
        return rl_bad_input_at(draft->error, draft->input, corner.at, "there is no vertex %.*s; the file has %s",
                               TEXT_SHOWN(corner), rl_grouped(draft->vertices.count).text);
    }
    RL_TRY(check_bad_vertices(reader));
    if (draft->attributes[RAYLANE_ATTRIBUTE_COLOR].by_vertex && !pad_colors(draft, draft->vertices.count))
        return rl_no_memory(draft->error);
    rl_draft_decode_colors(draft, 1, true);
    return rl_apply_materials(draft, &reader->materials);
}

RaylaneStatus rl_read_obj(ModelDraft *draft)
{
    ObjReader reader = {.draft = draft,
                        .reads_attributes = !draft->options->geometry_only,
                        .normals.use = RAYLANE_ATTRIBUTE_NORMAL,
                        .texcoords.use = RAYLANE_ATTRIBUTE_UV0};
    const RaylaneStatus status = read_all(&reader);
    for (size_t i = 0; i < reader.joined_names.count; i++)
        free(reader.joined_names.items[i]);
    free(reader.joined_names.items);
    free(reader.normals.indices.items);
    free(reader.texcoords.indices.items);
    free(reader.materials.libraries.items);
    free(reader.materials.uses.items);
    free(reader.bad_vertices.items);
    return status;
}
