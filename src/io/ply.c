/* The body of a PLY file. One general loop reads any record; two tight ones take the usual binary layouts. */
#include "io/ply_attributes.h"

#include <stdlib.h>

typedef struct PlyReader {
    ModelDraft *draft;
    const PlyHeader *header;
    const PlyElement *element;
    uint64_t record; /* how many of the element's have been read */
    Text body;
    const char *value_at; /* the latest value */
    PlyRecord *latest;
} PlyReader;

static RaylaneStatus ends_early(const PlyReader *reader)
{
    const ModelDraft *draft = reader->draft;
    return rl_bad_input(draft->error, "%s: the header promises %s %.*s records but the file ends after %s",
                        draft->input->name, rl_grouped(reader->element->count).text, TEXT_SHOWN(reader->element->name),
                        rl_grouped(reader->record).text);
}

/* Puts the place of the latest value before the error's message. */
static RaylaneStatus locate_error(const PlyReader *reader)
{
    const ModelDraft *draft = reader->draft;
    rl_prefix_error(draft->error, "%s: %.*s %s: ",
                    reader->header->binary ? draft->input->name : rl_locate(draft->input, reader->value_at).text,
                    TEXT_SHOWN(reader->element->name), rl_grouped(reader->record).text);
    return RAYLANE_BAD_INPUT;
}

#define bad_value(reader, ...) \
    (rl_set_error((reader)->draft->error, RAYLANE_BAD_INPUT, __VA_ARGS__), locate_error(reader))

/* A double holds every index and length that a model can have. */
static inline RaylaneStatus read_value(PlyReader *reader, ScalarType type, double *value)
{
    Text *body = &reader->body;
    if (reader->header->binary) {
        if (text_length(*body) < type.size)
            return ends_early(reader);
        *value = scalar_value(body->at, type);
        body->at += type.size;
        return RAYLANE_OK;
    }
    skip_space(body);
    reader->value_at = body->at;
    if (rl_take_number(body, value))
        return RAYLANE_OK;
    return text_is_empty(*body) ? ends_early(reader)
                                : rl_unexpected(reader->draft->input, *body, "a number", reader->draft->error);
}

static inline bool is_whole_below(double value, uint64_t limit)
{
    return value >= 0 && value < (double)(int64_t)limit && value == (double)(int64_t)value;
}

static inline RaylaneStatus add_corner(PlyReader *reader, double index)
{
    if (!is_whole_below(index, reader->header->vertex_count))
        return bad_value(reader, "there is no vertex %.17g; the file has %s, counted from 0", index,
                         rl_grouped(reader->header->vertex_count).text);
    return list_push(&reader->draft->corners, (uint32_t)index) ? RAYLANE_OK : rl_no_memory(reader->draft->error);
}

/* Every second triangle is turned over. One that repeats a vertex only joins two strips, and is not a face. */
static RaylaneStatus end_strip(ModelDraft *draft)
{
    const uint32_t *strip = draft->corners.items;
    for (size_t i = 2; i < draft->corners.count; i++) {
        const uint32_t a = strip[i - 2 + i % 2], b = strip[i - 1 - i % 2], c = strip[i];
        if (a != b && b != c && c != a && !list_push(&draft->triangles, (Triangle){{a, b, c}}))
            return rl_no_memory(draft->error);
    }
    draft->corners.count = 0;
    return rl_draft_check_count(draft, draft->triangles.count, "triangles");
}

static RaylaneStatus read_texcoords(PlyReader *reader, ScalarType type, int64_t length)
{
    reader->latest->texcoords.count = 0;
    for (int64_t i = 0; i < length; i++) {
        double value = 0;
        RL_TRY(read_value(reader, type, &value));
        if (!list_push(&reader->latest->texcoords, value))
            return rl_no_memory(reader->draft->error);
    }
    return RAYLANE_OK;
}

static RaylaneStatus read_list(PlyReader *reader, const PlyProperty *property)
{
    double length = 0;
    RL_TRY(read_value(reader, property->length_type, &length));
    if (!is_whole_below(length, INT64_MAX))
        return bad_value(reader, "a list cannot have %.17g items", length);
    if (property->role == PLY_TEXCOORDS)
        return read_texcoords(reader, property->type, (int64_t)length);
    for (int64_t i = 0; i < (int64_t)length; i++) {
        double index = 0;
        RL_TRY(read_value(reader, property->type, &index));
        if (property->role == PLY_STRIPS && (index == -1 || index == UINT32_MAX))
            RL_TRY(end_strip(reader->draft));
        else if (property->role != PLY_UNUSED)
            RL_TRY(add_corner(reader, index));
    }
    if (property->role == PLY_UNUSED)
        return RAYLANE_OK;
    return property->role == PLY_FACE ? rl_draft_end_face(reader->draft) : end_strip(reader->draft);
}

static RaylaneStatus read_record(PlyReader *reader)
{
    const PlyElement *element = reader->element;
    const size_t first_triangle = reader->draft->triangles.count;
    double *values = reader->latest->values;
    for (size_t i = 0; i < element->properties.count; i++) {
        const PlyProperty *property = &element->properties.items[i];
        RL_TRY(property->is_list ? read_list(reader, property)
                                 : read_value(reader, property->type, &values[property->role]));
    }
    if (element->holds_vertices)
        reader->draft->vertices.items[reader->record] = vec3_load(&values[PLY_X]);
    if (ply_has_attributes(element))
        RL_TRY(element->holds_vertices
                   ? rl_add_ply_vertex_attributes(reader->draft, element, reader->latest)
                   : rl_add_ply_face_attributes(reader->draft, element, reader->latest, first_triangle));
    if (reader->header->binary)
        return RAYLANE_OK;

    /* Without this check, one value too few or too many would shift all that follow. */
    skip_blanks(&reader->body);
    reader->value_at = reader->body.at;
    if (!at_line_end(reader->body) && *reader->body.at != '#')
        return bad_value(reader, "the values on this line or the one before do not match the header's properties");
    take_line(&reader->body);
    return RAYLANE_OK;
}

/* For binary records with no list. */
static RaylaneStatus read_vertex_block(PlyReader *reader)
{
    const PlyElement *element = reader->element;
    const size_t stride = element->least_size, room = text_length(reader->body) / stride;
    const size_t count = element->count < room ? element->count : room;
    size_t offsets[PLY_UNUSED + 1] = {0}, offset = 0;
    ScalarType types[PLY_UNUSED + 1] = {0};
    for (size_t i = 0; i < element->properties.count; i++) {
        const PlyProperty *property = &element->properties.items[i];
        offsets[property->role] = offset;
        types[property->role] = property->type;
        offset += property->type.size;
    }
    const char *at = reader->body.at;
    Vec3 *vertices = reader->draft->vertices.items;
    for (size_t i = 0; i < count; i++, at += stride)
        for (int axis = PLY_X; axis <= PLY_Z; axis++)
            vertices[i].at[axis] = scalar_value(at + offsets[axis], types[axis]);
    for (size_t i = 0; i < count && ply_has_attributes(element); i++) {
        for (PlyRole role = PLY_NX; role <= PLY_V; role++)
            if (ply_has(element, role))
                reader->latest->values[role] = scalar_value(reader->body.at + i * stride + offsets[role], types[role]);
        RL_TRY(rl_add_ply_vertex_attributes(reader->draft, element, reader->latest));
    }
    reader->body.at = at;
    reader->record = count;
    return RAYLANE_OK;
}

/* Whether a binary record starts with a one-byte length and little-endian 32-bit corners, and has no other list. */
static bool has_packed_faces(const PlyElement *element)
{
    const PlyProperty *properties = element->properties.items;
    for (size_t i = 1; i < element->properties.count; i++)
        if (properties[i].is_list)
            return false;
    const ScalarType corner = properties[0].type;
    return properties[0].role == PLY_FACE && properties[0].length_type.size == 1 && corner.size == 4 &&
           corner.kind != SCALAR_FLOAT && !corner.big_endian;
}

/* Stops at the first record that is anything but a sound triangle, and leaves that to read_record. */
static RaylaneStatus read_packed_triangles(PlyReader *reader)
{
    ModelDraft *draft = reader->draft;
    const size_t stride = reader->element->least_size + sizeof(Triangle), room = text_length(reader->body) / stride;
    const size_t left = reader->element->count - reader->record, most = left < room ? left : room;
    RL_TRY(rl_draft_reserve(draft, 0, most));
    const uint64_t limit = reader->header->vertex_count;
    const char *at = reader->body.at;
    size_t count = 0;
    for (; count < most && *at == 3; count++, at += stride) {
        Triangle *triangle = &draft->triangles.items[draft->triangles.count + count];
        memcpy(triangle, at + 1, sizeof *triangle);
        if (triangle->corners[0] >= limit || triangle->corners[1] >= limit || triangle->corners[2] >= limit)
            break;
    }
    reader->body.at = at;
    reader->record += count;
    draft->triangles.count += count;
    return rl_draft_check_count(draft, draft->triangles.count, "triangles");
}

static RaylaneStatus read_element(PlyReader *reader, const PlyElement *element)
{
    if (element->properties.count == 0 || element->count == 0)
        return RAYLANE_OK;
    reader->element = element;
    reader->record = 0;
    if (reader->header->binary && element->holds_vertices && !element->has_list)
        RL_TRY(read_vertex_block(reader));
    const bool packed = reader->header->binary && has_packed_faces(element) && !ply_has_attributes(element);
    for (; reader->record < element->count; reader->record++) {
        if (packed)
            RL_TRY(read_packed_triangles(reader));
        if (reader->record == element->count)
            break;
        RL_TRY(read_record(reader));
    }
    return RAYLANE_OK;
}

static RaylaneStatus read_body(PlyReader *reader)
{
    ModelDraft *draft = reader->draft;
    const PlyHeader *header = reader->header;
    RL_TRY(rl_draft_check_count(draft, header->vertex_count, "vertices"));
    RL_TRY(rl_draft_reserve(draft, header->vertex_count, 0));
    draft->vertices.count = header->vertex_count;

    for (size_t i = 0; i < header->elements.count; i++)
        RL_TRY(read_element(reader, &header->elements.items[i]));
    skip_space(&reader->body);
    if (!text_is_empty(reader->body))
        rl_warn(draft->warnings, "%s: ignored %s bytes beyond what the header promises", draft->input->name,
                rl_grouped(text_length(reader->body)).text);
    return rl_finish_ply_attributes(draft, header, reader->latest);
}

RaylaneStatus rl_read_ply(ModelDraft *draft)
{
    PlyHeader header;
    RaylaneStatus status = rl_ply_header_read(draft->input, draft->options->geometry_only, &header, draft->error);
    PlyRecord latest = {0};
    PlyReader reader = {.draft = draft, .header = &header, .body = header.body, .latest = &latest};
    if (status == RAYLANE_OK)
        status = read_body(&reader);
    free(latest.texcoords.items);
    free(latest.indices.items);
    free(latest.textures.items);
    rl_ply_header_free(&header);
    return status;
}
