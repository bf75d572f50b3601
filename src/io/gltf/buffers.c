/* Where a file's bytes come from: URIs, buffers, and buffer views, which meshoptimizer may have packed. */
#include "io/gltf/reader.h"
#include "io/linked_file.h"

#include <meshoptimizer.h>
#include <stdlib.h>

/* Accessors may be used any number of times, or have no data behind them, so a file's size bounds nothing by itself. */
RaylaneStatus rl_gltf_spend(Gltf *gltf, const json_t *where, size_t count, size_t size)
{
    gltf->bytes_unpacked += (double)count * (double)size;
    if (gltf->bytes_unpacked <= 0x1p30 + 256.0 * (double)gltf->bytes_read)
        return RAYLANE_OK;
    return rl_json_fail(&gltf->json, where, "the geometry unpacks to more than 1 GiB plus 256 times the file's size");
}

static int hex_digit(char c)
{
    const char lower = lower_case(c);
    return c >= '0' && c <= '9' ? c - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

/* In place. A percent sign that starts no escape stands for itself. Returns the new length. */
static size_t decode_percents(char *text)
{
    char *to = text;
    for (const char *at = text; *at; to++) {
        const bool is_escape = at[0] == '%' && hex_digit(at[1]) >= 0 && hex_digit(at[2]) >= 0;
        *to = is_escape ? (char)(16 * hex_digit(at[1]) + hex_digit(at[2])) : *at;
        at += is_escape ? 3 : 1;
    }
    *to = '\0';
    return (size_t)(to - text);
}

/* In place. Both alphabets are read, with or without padding and line breaks. */
static RaylaneStatus decode_base64(char *text, size_t *size, RaylaneError *error)
{
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t ranks[256] = {['-'] = 63, ['_'] = 64}; /* 1 more than the digit's value */
    for (int i = 0; i < 64; i++)
        ranks[(uint8_t)alphabet[i]] = (uint8_t)(i + 1);
    size_t length = 0;
    uint32_t bits = 0, bit_count = 0;
    for (size_t i = 0; i < *size; i++) {
        const unsigned rank = ranks[(uint8_t)text[i]];
        if (!rank && (text[i] == '=' || is_space(text[i])))
            continue;
        if (!rank)
            return rl_bad_input(error, "the data URI is not valid base64 at character %s", rl_grouped(i + 1).text);
        bits = bits << 6 | (rank - 1);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            text[length++] = (char)(bits >> bit_count);
        }
    }
    *size = length;
    return RAYLANE_OK;
}

static RaylaneStatus open_data(const char *uri, Input *input, RaylaneError *error)
{
    const char *comma = strchr(uri, ',');
    if (!comma)
        return rl_bad_input(error, "the data URI has no comma before its data");
    char *bytes = strdup(comma + 1);
    if (!bytes)
        return rl_no_memory(error);
    size_t size = decode_percents(bytes);
    const bool is_base64 = comma - uri >= 7 && text_is((Text){comma - 7, comma}, ";base64");
    const RaylaneStatus status = is_base64 ? decode_base64(bytes, &size, error) : RAYLANE_OK;
    if (status == RAYLANE_OK)
        *input = (Input){.bytes = bytes, .size = size};
    else
        free(bytes);
    return status;
}

static RaylaneStatus open_file(Gltf *gltf, const char *uri, Input *input, RaylaneError *error)
{
    char *name = strdup(uri), *path = NULL;
    if (!name)
        return rl_no_memory(error);
    decode_percents(name);
    RaylaneStatus status = rl_find_linked_file(gltf->options, gltf->json.path, gltf->json.path, name, &path, error);
    if (status == RAYLANE_OK)
        status = rl_input_open(path, input, error);
    if (status == RAYLANE_OK)
        gltf->bytes_read += input->size;
    free(name);
    free(path);
    return status;
}

RaylaneStatus rl_gltf_open_uri(Gltf *gltf, const char *uri, Input *input, RaylaneError *error)
{
    const bool is_data = text_is((Text){uri, uri + strnlen(uri, 5)}, "data:");
    const RaylaneStatus status = is_data ? open_data(uri, input, error) : open_file(gltf, uri, input, error);
    input->name = is_data ? "its data URI" : uri;
    return status;
}

static RaylaneStatus buffer_bytes(Gltf *gltf, JsonItem buffer, Text *bytes)
{
    JsonReader *json = &gltf->json;
    const size_t promised = rl_json_required_size(json, buffer.json, "byteLength");
    const char *uri = rl_json_string(json, buffer.json, "uri", NULL);
    RL_TRY(json->status);
    Input *input = &gltf->buffers[buffer.index];
    if (uri && !input->bytes) {
        const RaylaneStatus status = rl_gltf_open_uri(gltf, uri, input, json->error);
        if (status != RAYLANE_OK) {
            rl_json_locate_error(json, buffer.json);
            return status;
        }
    }
    if (!uri && (buffer.index > 0 || !gltf->binary_chunk.at))
        return rl_json_fail(json, buffer.json, "it has no \"uri\", and is not the binary chunk of a GLB file");
    *bytes = uri ? (Text){input->bytes, input->bytes + input->size} : gltf->binary_chunk;
    if (promised > text_length(*bytes))
        return rl_json_fail(json, buffer.json, "it promises %s bytes but its data end after %s",
                            rl_grouped(promised).text, rl_grouped(text_length(*bytes)).text);
    return RAYLANE_OK;
}

/* The stretch of a buffer that a view, or its meshopt extension, names. */
static RaylaneStatus slice(Gltf *gltf, const json_t *owner, Text *bytes)
{
    JsonReader *json = &gltf->json;
    rl_json_require(json, owner, "buffer");
    const JsonItem buffer = rl_json_follow(json, owner, "buffer", "buffers");
    const size_t offset = rl_json_size(json, owner, "byteOffset", 0);
    const size_t length = rl_json_required_size(json, owner, "byteLength");
    RL_TRY(json->status);
    Text whole;
    RL_TRY(buffer_bytes(gltf, buffer, &whole));
    if (offset + length > text_length(whole))
        return rl_json_fail(json, owner, "it ends at byte %s of a buffer of %s", rl_grouped(offset + length).text,
                            rl_grouped(text_length(whole)).text);
    *bytes = (Text){whole.at + offset, whole.at + offset + length};
    return RAYLANE_OK;
}

typedef enum PackingMode { PACKED_ATTRIBUTES, PACKED_TRIANGLES, PACKED_INDICES } PackingMode;
typedef enum PackingFilter { FILTER_NONE, FILTER_OCTAHEDRAL, FILTER_QUATERNION, FILTER_EXPONENTIAL } PackingFilter;

/* The decoders assert these. */
static bool is_valid_packing(PackingMode mode, PackingFilter filter, size_t count, size_t stride)
{
    if (mode != PACKED_ATTRIBUTES)
        return filter == FILTER_NONE && (stride == 2 || stride == 4) && (mode == PACKED_INDICES || count % 3 == 0);
    if (filter == FILTER_OCTAHEDRAL || filter == FILTER_QUATERNION)
        return stride == 8 || (stride == 4 && filter == FILTER_OCTAHEDRAL);
    return stride > 0 && stride % 4 == 0 && stride <= 256;
}

static RaylaneStatus unpack(Gltf *gltf, const json_t *packing, char **unpacked, Text *bytes)
{
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};
    static int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    static void (*const unfilters[])(void *, size_t, size_t) = {NULL, meshopt_decodeFilterOct, meshopt_decodeFilterQuat,
                                                                meshopt_decodeFilterExp};
    JsonReader *json = &gltf->json;
    const size_t count = rl_json_required_size(json, packing, "count");
    const size_t stride = rl_json_required_size(json, packing, "byteStride");
    const PackingMode mode = rl_json_choice(json, packing, "mode", modes);
    const PackingFilter filter = rl_json_choice(json, packing, "filter", filters);
    RL_TRY(json->status);
    if (!is_valid_packing(mode, filter, count, stride))
        return rl_json_fail(json, packing, "the mode %s and the filter %s do not suit %s elements of %zu bytes",
                            modes[mode], filters[filter], rl_grouped(count).text, stride);
    if (!*unpacked) {
        Text packed;
        RL_TRY(slice(gltf, packing, &packed));
        RL_TRY(rl_gltf_spend(gltf, packing, count, stride));
        *unpacked = malloc(count * stride + 1);
        if (!*unpacked)
            return rl_no_memory(json->error);
        if (decoders[mode](*unpacked, count, stride, (const unsigned char *)packed.at, text_length(packed)) != 0)
            return rl_json_fail(json, packing, "the compressed data are damaged");
        if (unfilters[filter])
            unfilters[filter](*unpacked, count, stride);
    }
    *bytes = (Text){*unpacked, *unpacked + count * stride};
    return RAYLANE_OK;
}

RaylaneStatus rl_gltf_view(Gltf *gltf, const json_t *owner, Text *bytes, size_t *stride)
{
    JsonReader *json = &gltf->json;
    rl_json_require(json, owner, "bufferView");
    const JsonItem view = rl_json_follow(json, owner, "bufferView", "bufferViews");
    const json_t *packing = rl_json_extension(json, view.json, "EXT_meshopt_compression");
    const size_t given_stride = rl_json_size(json, view.json, "byteStride", 0);
    RL_TRY(json->status);
    if (given_stride > 256)
        return rl_json_fail(json, view.json, "\"byteStride\" must be at most 256, not %zu", given_stride);
    if (stride)
        *stride = given_stride;
    return packing ? unpack(gltf, packing, &gltf->unpacked_views[view.index], bytes) : slice(gltf, view.json, bytes);
}
