/* The container, the JSON's preamble, and the reader's life. */
#include "io/gltf/gltf.h"

#include "base/float_mode.h"
#include "io/gltf/reader.h"
#include "io/path.h"
#include "io/scalar.h"

#include <stdlib.h>

static const char *const known_extensions[] = {
    "EXT_mesh_gpu_instancing",    "EXT_meshopt_compression",
    "EXT_texture_webp",           "KHR_draco_mesh_compression",
    "KHR_lights_punctual",        "KHR_materials_emissive_strength",
    "KHR_materials_ior",          "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission", "KHR_materials_unlit",
    "KHR_materials_volume",       "KHR_mesh_quantization",
    "KHR_texture_transform",
};

bool rl_is_gltf_path(const char *path)
{
    return rl_has_extension(path, ".gltf") || rl_has_extension(path, ".glb");
}

static size_t word_at(const char *at)
{
    return scalar_bits(at, (ScalarType){SCALAR_UNSIGNED, 4});
}

static RaylaneStatus split_container(Gltf *gltf, const Input *input, Text *text)
{
    enum { HEADER = 12, CHUNK_HEADER = 8 };
    JsonReader *json = &gltf->json;
    if (input->size < HEADER)
        return rl_json_fail(json, NULL, "the file ends inside its header");
    const size_t version = word_at(input->bytes + 4), size = word_at(input->bytes + 8);
    if (version != 2)
        return rl_json_fail(json, NULL, "this is GLB version %zu; only version 2 is read", version);
    if (size > input->size)
        return rl_json_fail(json, NULL, "the header promises %s bytes but the file ends after %s",
                            rl_grouped(size).text, rl_grouped(input->size).text);
    for (size_t at = HEADER; at + CHUNK_HEADER <= size;) {
        const char *type = input->bytes + at + 4, *start = input->bytes + at + CHUNK_HEADER;
        const size_t length = word_at(input->bytes + at);
        if (length > size - at - CHUNK_HEADER)
            return rl_json_fail(json, NULL, "the chunk at byte %zu promises %s bytes but only %s follow", at,
                                rl_grouped(length).text, rl_grouped(size - at - CHUNK_HEADER).text);
        if (!text->at && memcmp(type, "JSON", 4) == 0)
            *text = (Text){start, start + length};
        if (!gltf->binary_chunk.at && memcmp(type, "BIN", 4) == 0)
            gltf->binary_chunk = (Text){start, start + length};
        at += CHUNK_HEADER + length;
    }
    return text->at ? RAYLANE_OK : rl_json_fail(json, NULL, "the file has no JSON chunk");
}

/* The content tells the two forms apart, as files often have each other's extension. */
static RaylaneStatus parse(Gltf *gltf, const Input *input)
{
    JsonReader *json = &gltf->json;
    const bool is_binary = text_starts_with((Text){input->bytes, input->bytes + input->size}, "glTF");
    Text text = {0};
    RL_TRY(is_binary ? split_container(gltf, input, &text) : rl_input_text(input, &text, json->error));
    /* Some writers pad the chunk with zeros. */
    text.end = text_trimmed(text).end;
    json_error_t fault;
    json->root = json_loadb(text.at, text_length(text), JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &fault);
    if (json->root)
        return RAYLANE_OK;
    if (json_error_code(&fault) == json_error_out_of_memory)
        return rl_no_memory(json->error);
    return rl_bad_input(json->error, "%s%s:%d:%d: not valid JSON: %s", json->path, is_binary ? ": JSON chunk" : "",
                        fault.line, fault.column, fault.text);
}

static bool is_known_extension(const char *name)
{
    for (size_t i = 0; i < sizeof known_extensions / sizeof *known_extensions; i++)
        if (strcmp(name, known_extensions[i]) == 0)
            return true;
    return false;
}

static RaylaneStatus check_preamble(JsonReader *json)
{
    const json_t *asset = rl_json_object(json, json->root, "asset");
    if (!asset)
        return rl_json_fail(json, NULL, "not a glTF 2.0 file: it has no \"asset\"");
    rl_json_require(json, asset, "version");
    const char *version = rl_json_string(json, asset, "version", "");
    if (strcmp(version, "2") != 0 && strncmp(version, "2.", 2) != 0)
        return rl_json_fail(json, asset, "this is glTF %.20s; only version 2 is read", version);
    const char *least = rl_json_string(json, asset, "minVersion", "2.0");
    if (strcmp(least, "2.0") != 0)
        return rl_json_fail(json, asset, "the file needs glTF %.20s; only 2.0 is supported", least);
    const json_t *required = rl_json_array(json, json->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (!name)
            return rl_json_fail(json, required, "an extension's name must be a string");
        if (!is_known_extension(name))
            return rl_json_fail(json, NULL, "the file requires the extension %.100s, which is not supported", name);
    }
    return json->status;
}

/* With one to spare, which is the default material's, and keeps an empty table from looking like a failure. */
static void *allocate_table(Gltf *gltf, const char *table, size_t item_size)
{
    return calloc(rl_json_count(&gltf->json, table) + 1, item_size);
}

static RaylaneStatus allocate_tables(Gltf *gltf)
{
    gltf->buffers = allocate_table(gltf, "buffers", sizeof *gltf->buffers);
    gltf->unpacked_views = allocate_table(gltf, "bufferViews", sizeof *gltf->unpacked_views);
    gltf->nodes = allocate_table(gltf, "nodes", sizeof *gltf->nodes);
    gltf->meshes = allocate_table(gltf, "meshes", sizeof *gltf->meshes);
    gltf->material_ids = allocate_table(gltf, "materials", 2 * sizeof *gltf->material_ids);
    gltf->images.items = allocate_table(gltf, "images", sizeof *gltf->images.items);
    if (!gltf->buffers || !gltf->unpacked_views || !gltf->nodes || !gltf->meshes || !gltf->material_ids ||
        !gltf->images.items)
        return rl_no_memory(gltf->json.error);
    gltf->images.count = gltf->images.capacity = rl_json_count(&gltf->json, "images");
    return gltf->json.status;
}

static void release(Gltf *gltf)
{
    for (size_t i = 0; gltf->buffers && i < rl_json_count(&gltf->json, "buffers"); i++)
        rl_input_close(&gltf->buffers[i]);
    for (size_t i = 0; gltf->unpacked_views && i < rl_json_count(&gltf->json, "bufferViews"); i++)
        free(gltf->unpacked_views[i]);
    free(gltf->buffers);
    free(gltf->unpacked_views);
    free(gltf->nodes);
    free(gltf->meshes);
    free(gltf->material_ids);
    free(gltf->images.items);
    free(gltf->materials.items);
    free(gltf->renumbering.items);
    json_decref(gltf->json.root);
}

static void warn_of(const Gltf *gltf, size_t count, const char *what)
{
    if (count)
        rl_warn(&gltf->options->warnings, "%s: %s: %s", gltf->json.path, what, rl_grouped(count).text);
}

static RaylaneStatus read_input(Gltf *gltf, const Input *input, unsigned threads)
{
    RL_TRY(parse(gltf, input));
    RL_TRY(check_preamble(&gltf->json));
    RL_TRY(allocate_tables(gltf));
    RL_TRY(rl_gltf_read_scene(gltf));
    if (gltf->assembly->parts.count == 0)
        return rl_json_fail(&gltf->json, NULL, "no surface: the scene has %s",
                            gltf->points_and_lines ? "only points and lines" : "no triangles");
    RL_TRY(rl_gltf_aim_cameras(gltf));
    warn_of(gltf, gltf->points_and_lines, "primitives left out for being points or lines");
    warn_of(gltf, gltf->cut_primitives, "primitives that end in an incomplete triangle");
    warn_of(gltf, gltf->unusable_textures,
            "textures left out for having no PNG, JPEG or WebP source, or coordinates beyond TEXCOORD_1");
    return rl_gltf_make_palette(gltf, threads);
}

RaylaneStatus rl_read_gltf(const char *path, const RaylaneModelOptions *options, unsigned threads, Assembly *assembly,
                           RaylaneError *error)
{
    *assembly = (Assembly){.palette.up = RAYLANE_AXIS_Y};
    Input input;
    RL_TRY(rl_input_open(path, &input, error));
    if (options->files.report)
        options->files.report(options->files.user, path);
    Gltf gltf = {
        .json = {.path = path, .error = error}, .options = options, .assembly = assembly, .bytes_read = input.size};
    const FloatMode callers = float_mode_enter();
    const RaylaneStatus status = read_input(&gltf, &input, threads);
    float_mode_leave(callers);
    release(&gltf);
    rl_input_close(&input);
    if (status != RAYLANE_OK)
        rl_assembly_free(assembly);
    return status;
}

RaylaneStatus rl_read_flat_gltf(const char *path, const RaylaneModelOptions *options, unsigned threads,
                                RaylaneModel *model, RaylaneError *error)
{
    *model = (RaylaneModel){0};
    Assembly assembly;
    RL_TRY(rl_read_gltf(path, options, threads, &assembly, error));
    const FloatMode callers = float_mode_enter();
    const RaylaneStatus status = rl_assembly_flatten(&assembly, model, error);
    float_mode_leave(callers);
    if (status != RAYLANE_OK)
        rl_prefix_error(error, "%s: ", path);
    rl_assembly_free(&assembly);
    return status;
}
