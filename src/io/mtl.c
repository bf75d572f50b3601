#include "io/mtl.h"

#include "io/path.h"
#include "io/phong.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MAX_LIBRARIES = 4096 };

typedef struct Definition {
    char *name;
    Phong phong;
    size_t order;  /* among definitions of one name, the first counts */
    bool has_d;    /* `d` outranks `Tr` */
    int32_t index; /* among the draft's materials, which then own the name; -1 until it is used */
} Definition;

typedef struct Catalogue {
    ModelDraft *draft;
    LIST(Definition) definitions;
    LIST(struct stat) files; /* those read so far */
    bool incomplete;         /* a library could not be read */
} Catalogue;

/* One number stands for all three. */
static bool read_colour(Text values, Vec3 *colour)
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
    *colour = read;
    return true;
}

/* Returns false for a value that cannot be read. Statements that we have no use for pass. */
static bool read_property(Definition *definition, Text keyword, Text values)
{
    Phong *material = &definition->phong;
    if (text_is(keyword, "kd"))
        return read_colour(values, &material->diffuse);
    if (text_is(keyword, "ks"))
        return read_colour(values, &material->specular);
    if (text_is(keyword, "ke"))
        return read_colour(values, &material->emission);

    const bool is_d = text_is(keyword, "d"), is_illum = text_is(keyword, "illum");
    if (!is_d && !is_illum && (!text_is(keyword, "tr") || definition->has_d))
        return true;
    double value;
    if (!rl_take_number(&values, &value) || !isfinite(value))
        return false;
    if (is_illum)
        material->illumination = value >= 0 && value <= 10 ? (int)value : 0;
    else
        material->opacity = lesser(greater(is_d ? value : 1 - value, 0), 1);
    definition->has_d |= is_d;
    return true;
}

static bool define(Catalogue *catalogue, Text name)
{
    char *copy = strndup(name.at, text_length(name));
    const Definition definition = {
        .name = copy, .phong = rl_unknown_phong, .order = catalogue->definitions.count, .index = -1};
    if (copy && list_push(&catalogue->definitions, definition))
        return true;
    free(copy);
    return false;
}

static RaylaneStatus read_definitions(Catalogue *catalogue, const Input *input, RaylaneError *error)
{
    Text text;
    RL_TRY(rl_input_text(input, &text, error));
    Definition *current = NULL;
    bool warned = false;
    while (!text_is_empty(text)) {
        Text line = take_line(&text);
        const Text keyword = take_word(&line), values = text_trimmed(line);
        if (text_is(keyword, "newmtl")) {
            if (!define(catalogue, values))
                return rl_no_memory(error);
            current = &catalogue->definitions.items[catalogue->definitions.count - 1];
        } else if (current && !read_property(current, keyword, values) && !warned) {
            rl_warn(catalogue->draft->warnings, "%s: ignored %.*s, as \"%.*s\" is not plain numbers",
                    rl_locate(input, values.at).text, TEXT_SHOWN(keyword), TEXT_SHOWN(values));
            warned = true;
        }
    }
    return RAYLANE_OK;
}

static RaylaneStatus read_file_once(Catalogue *catalogue, const char *path, const struct stat *file)
{
    for (size_t i = 0; i < catalogue->files.count; i++)
        if (catalogue->files.items[i].st_dev == file->st_dev && catalogue->files.items[i].st_ino == file->st_ino)
            return RAYLANE_OK;
    if (!list_push(&catalogue->files, *file))
        return RAYLANE_NO_MEMORY;
    RaylaneError error;
    Input input;
    RaylaneStatus status = rl_input_open(path, &input, &error);
    if (status == RAYLANE_OK) {
        status = read_definitions(catalogue, &input, &error);
        rl_input_close(&input);
    }
    if (status == RAYLANE_OK || status == RAYLANE_NO_MEMORY)
        return status;
    rl_warn(catalogue->draft->warnings, "%s", error.message);
    catalogue->incomplete = true;
    return RAYLANE_OK;
}

/* RAYLANE_IO_FAILED means that there is no such file. A pipe or device does not count, as it might never end. */
static RaylaneStatus read_beside_model(Catalogue *catalogue, const char *name)
{
    char *path = rl_path_beside(catalogue->draft->input->name, name);
    if (!path)
        return RAYLANE_NO_MEMORY;
    struct stat file;
    const bool found = strcmp(path, "-") != 0 && stat(path, &file) == 0 && S_ISREG(file.st_mode);
    const RaylaneStatus status = found ? read_file_once(catalogue, path, &file) : RAYLANE_IO_FAILED;
    free(path);
    return status;
}

/* Exporters quote names, escape spaces, use backslashes, and name folders of the machine that they ran on. */
static RaylaneStatus read_library(Catalogue *catalogue, Text written)
{
    char name[PATH_MAX];
    size_t length = 0;
    for (; !text_is_empty(written) && length + 1 < sizeof name; written.at++)
        if (*written.at != '"' && !text_starts_with(written, "\\ "))
            name[length++] = *written.at == '\\' ? '/' : *written.at;
    name[length] = '\0';
    const RaylaneStatus status = read_beside_model(catalogue, name);
    const char *slash = strrchr(name, '/');
    return status == RAYLANE_IO_FAILED && slash ? read_beside_model(catalogue, slash + 1) : status;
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
    const ModelDraft *draft = catalogue->draft;
    LIST(Text) seen = {0};
    RaylaneStatus status = RAYLANE_OK;
    for (size_t i = 0; i < statements->libraries.count; i++) {
        Text names = statements->libraries.items[i];
        while (!text_is_empty(names) && seen.count < MAX_LIBRARIES && status != RAYLANE_NO_MEMORY) {
            const Text name = take_library_name(&names);
            if (text_starts_with(name, "#"))
                break;
            if (is_among(name, seen.items, seen.count))
                continue;
            status = list_push(&seen, name) ? read_library(catalogue, name) : RAYLANE_NO_MEMORY;
            if (status == RAYLANE_IO_FAILED) {
                rl_warn(draft->warnings, "%s: cannot find the material library \"%.*s\"", draft->input->name,
                        TEXT_SHOWN(name));
                catalogue->incomplete = true;
            }
        }
    }
    free(seen.items);
    return status != RAYLANE_NO_MEMORY;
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

/* Returns false if there is no memory. */
static bool paint(ModelDraft *draft, Definition *definition, size_t first, size_t end)
{
    if (!draft->triangle_materials) {
        draft->triangle_materials = malloc(draft->triangles.count * sizeof(int32_t));
        if (!draft->triangle_materials)
            return false;
        memset(draft->triangle_materials, -1, draft->triangles.count * sizeof(int32_t));
    }
    if (definition->index < 0) {
        RaylaneModelMaterial material = rl_convert_phong(&definition->phong);
        material.name = definition->name;
        if (!list_push(&draft->materials, material))
            return false;
        definition->index = (int32_t)draft->materials.count - 1;
    }
    for (size_t i = first; i < end; i++)
        draft->triangle_materials[i] = definition->index;
    return true;
}

static bool paint_all(Catalogue *catalogue, const MaterialStatements *statements)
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
        if (definition && !paint(draft, definition, use->first_triangle, end))
            return false;
        if (!definition && !gaps_explained) {
            rl_warn(draft->warnings, "%s: no library defines the material \"%.*s\"",
                    rl_locate(draft->input, use->name.at).text, TEXT_SHOWN(use->name));
            gaps_explained = true;
        }
    }
    return true;
}

RaylaneStatus rl_apply_materials(ModelDraft *draft, const MaterialStatements *statements)
{
    Catalogue catalogue = {.draft = draft};
    const bool done = read_libraries(&catalogue, statements) && paint_all(&catalogue, statements);
    for (size_t i = 0; i < catalogue.definitions.count; i++)
        if (catalogue.definitions.items[i].index < 0)
            free(catalogue.definitions.items[i].name);
    free(catalogue.definitions.items);
    free(catalogue.files.items);
    return done ? RAYLANE_OK : rl_no_memory(draft->error);
}
