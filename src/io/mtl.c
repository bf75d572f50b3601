#include "io/mtl.h"

#include "io/linked_file.h"
#include "io/mtl_statement.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { MAX_LIBRARIES = 4096 };

typedef struct Definition {
    char *name;
    MtlMaterial material;
    size_t order;  /* among definitions of one name, the first counts */
    int32_t index; /* among the draft's materials; -1 until it is used */
} Definition;

typedef struct Library {
    char *path;
    dev_t device;
    ino_t inode;
} Library;

typedef struct Catalogue {
    ModelDraft *draft;
    LIST(Definition) definitions;
    LIST(Library) libraries; /* those read so far */
    bool incomplete;         /* a library could not be read */
    Textures textures;
} Catalogue;

static bool define(Catalogue *catalogue, Text name, bool from_blender)
{
    Definition definition = {strndup(name.at, text_length(name)), {rl_unknown_phong}, catalogue->definitions.count, -1};
    definition.material.phong.from_blender = from_blender;
    if (definition.name && list_push(&catalogue->definitions, definition))
        return true;
    free(definition.name);
    return false;
}

static RaylaneStatus read_definitions(Catalogue *catalogue, const Input *input, RaylaneError *error)
{
    Text text;
    RL_TRY(rl_input_text(input, &text, error));
    const bool from_blender = text_starts_with(text, "# Blender");
    MtlMaterial *current = NULL;
    bool warned = false;
    while (!text_is_empty(text)) {
        Text line = take_line(&text);
        const Text keyword = take_word(&line), values = text_trimmed(line);
        if (text_is(keyword, "newmtl")) {
            if (!define(catalogue, values, from_blender))
                return rl_no_memory(error);
            current = &catalogue->definitions.items[catalogue->definitions.count - 1].material;
            continue;
        }
        const RaylaneStatus status =
            current ? rl_read_mtl_statement(current, input->name, keyword, values) : RAYLANE_OK;
        if (status == RAYLANE_NO_MEMORY)
            return rl_no_memory(error);
        if (status != RAYLANE_OK && !warned) {
            rl_warn(catalogue->draft->warnings, "%s: ignored %.*s, as \"%.*s\" is not plain numbers",
                    rl_locate(input, values.at).text, TEXT_SHOWN(keyword), TEXT_SHOWN(values));
            warned = true;
        }
    }
    return RAYLANE_OK;
}

static bool has_been_read(const Catalogue *catalogue, const struct stat *file)
{
    for (size_t i = 0; i < catalogue->libraries.count; i++)
        if (catalogue->libraries.items[i].device == file->st_dev && catalogue->libraries.items[i].inode == file->st_ino)
            return true;
    return false;
}

/* This takes over `path`. */
static RaylaneStatus read_file_once(Catalogue *catalogue, char *path, RaylaneError *error)
{
    struct stat file = {0};
    const bool repeated = stat(path, &file) == 0 && has_been_read(catalogue, &file);
    if (repeated || !list_push(&catalogue->libraries, (Library){path, file.st_dev, file.st_ino})) {
        free(path);
        return repeated ? RAYLANE_OK : rl_no_memory(error);
    }
    Input input;
    RL_TRY(rl_input_open(path, &input, error));
    const RaylaneStatus status = read_definitions(catalogue, &input, error);
    rl_input_close(&input);
    return status;
}

/* Returns false if there is no memory. */
static bool read_library(Catalogue *catalogue, Text written)
{
    const ModelDraft *draft = catalogue->draft;
    const char *model = draft->input->name;
    char *name = strndup(written.at, text_length(written)), *path;
    if (!name)
        return false;
    RaylaneError error;
    const RaylaneStatus search = rl_find_linked_file(draft->options, model, model, name, &path, &error);
    const RaylaneStatus status = search == RAYLANE_OK ? read_file_once(catalogue, path, &error) : search;
    free(name);
    if (status == RAYLANE_OK || status == RAYLANE_NO_MEMORY)
        return status == RAYLANE_OK;
    if (search == RAYLANE_IO_FAILED)
        rl_warn(draft->warnings, "%s: cannot find the material library \"%.*s\"", model, TEXT_SHOWN(written));
    else
        rl_warn(draft->warnings, "%s: a material library is left out: %s", model, error.message);
    catalogue->incomplete = true;
    return true;
}

/* Names may hold spaces and are also parted by them, so one runs to the first word that ends in ".mtl". */
static Text take_library_name(Text *names)
{
    Text name = take_word(names);
    while (!text_is_empty(*names)) {
        const char *end = name.end - (name.end[-1] == '"');
        if (end - name.at >= 4 && text_is((Text){end - 4, end}, ".mtl"))
            break;
        name.end = take_word(names).end;
    }
    return name;
}

static bool is_among(Text name, const Text *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text_equals(name, names[i]))
            return true;
    return false;
}

/* Returns false if there is no memory. */
static bool read_libraries(Catalogue *catalogue, const MaterialStatements *statements)
{
    LIST(Text) seen = {0};
    bool done = true;
    for (size_t i = 0; i < statements->libraries.count; i++) {
        Text names = statements->libraries.items[i];
        while (!text_is_empty(names) && seen.count < MAX_LIBRARIES && done) {
            const Text name = take_library_name(&names);
            if (text_starts_with(name, "#"))
                break;
            if (!is_among(name, seen.items, seen.count))
                done = list_push(&seen, name) && read_library(catalogue, name);
        }
    }
    free(seen.items);
    return done;
}

static int compare_definitions(const void *first, const void *second)
{
    const Definition *a = first, *b = second;
    const int by_name = strcmp(a->name, b->name);
    return by_name ? by_name : (a->order > b->order) - (a->order < b->order);
}

/* The definitions are sorted. */
static Definition *find_definition(const Catalogue *catalogue, Text name)
{
    Definition *definitions = catalogue->definitions.items;
    size_t low = 0, high = catalogue->definitions.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (strncmp(definitions[middle].name, name.at, text_length(name)) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == catalogue->definitions.count)
        return NULL;
    const char *found = definitions[low].name;
    return text_equals(name, (Text){found, found + strlen(found)}) ? &definitions[low] : NULL;
}

static RaylaneStatus paint(Catalogue *catalogue, Definition *definition, size_t first, size_t end)
{
    MtlMaterial *material = &definition->material;
    if (definition->index < 0) {
        if (material->maps)
            RL_TRY(rl_load_maps(&catalogue->textures, material->maps, &material->phong));
        RL_TRY(rl_draft_add_phong(catalogue->draft, &material->phong, definition->name, &definition->index));
    }
    return rl_draft_paint(catalogue->draft, definition->index, first, end);
}

static RaylaneStatus paint_all(Catalogue *catalogue, const MaterialStatements *statements)
{
    ModelDraft *draft = catalogue->draft;
    if (catalogue->definitions.count)
        qsort(catalogue->definitions.items, catalogue->definitions.count, sizeof(Definition), compare_definitions);
    bool gaps_explained = catalogue->incomplete || statements->libraries.count == 0;
    for (size_t i = 0; i < statements->uses.count; i++) {
        const MaterialUse *use = &statements->uses.items[i];
        const size_t end = i + 1 < statements->uses.count ? use[1].first_triangle : draft->triangles.count;
        if (use->first_triangle == end || text_is_empty(use->name))
            continue;
        Definition *definition = find_definition(catalogue, use->name);
        if (definition)
            RL_TRY(paint(catalogue, definition, use->first_triangle, end));
        if (!definition && !gaps_explained) {
            rl_warn(draft->warnings, "%s: no library defines the material \"%.*s\"",
                    rl_locate(draft->input, use->at).text, TEXT_SHOWN(use->name));
            gaps_explained = true;
        }
    }
    return RAYLANE_OK;
}

RaylaneStatus rl_apply_materials(ModelDraft *draft, const MaterialStatements *statements)
{
    Catalogue catalogue = {.draft = draft, .textures.draft = draft};
    const RaylaneStatus status =
        read_libraries(&catalogue, statements) ? paint_all(&catalogue, statements) : rl_no_memory(draft->error);
    for (size_t i = 0; i < catalogue.definitions.count; i++) {
        free(catalogue.definitions.items[i].name);
        rl_mtl_material_free(&catalogue.definitions.items[i].material);
    }
    for (size_t i = 0; i < catalogue.libraries.count; i++)
        free(catalogue.libraries.items[i].path);
    free(catalogue.definitions.items);
    free(catalogue.libraries.items);
    rl_textures_free(&catalogue.textures);
    return status;
}
