#include "io/yaml_tree.h"

#include "io/name_table.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

/* How large a value would be with its aliases written out. */
typedef struct Extent {
    size_t bytes;
    unsigned depth;
} Extent;

typedef struct Anchor {
    size_t node;
    Extent extent;
} Anchor;

typedef struct Builder {
    Yaml *yaml;
    const Input *input;
    yaml_parser_t parser;
    yaml_event_t event; /* the latest */
    NameTable anchor_places;
    LIST(Anchor) anchors;
    size_t aliased_bytes;
} Builder;

void rl_yaml_locate(const Yaml *yaml, const YamlNode *node)
{
    rl_prefix_error(yaml->error, "%s:%u:%u: ", yaml->name, node->line, node->column);
}

static YamlNode node_at(yaml_mark_t mark)
{
    return (YamlNode){.line = (uint32_t)mark.line + 1, .column = (uint32_t)mark.column + 1, .span = 1};
}

/* libyaml places a fault of encoding by its byte alone. */
static yaml_mark_t mark_of_byte(const Input *input, size_t offset)
{
    yaml_mark_t mark = {0};
    for (size_t i = 0; i < offset && i < input->size; i++) {
        mark.line += input->bytes[i] == '\n';
        mark.column = input->bytes[i] == '\n' ? 0 : mark.column + 1;
    }
    return mark;
}

static RaylaneStatus explain_syntax(const Builder *builder)
{
    const yaml_parser_t *parser = &builder->parser;
    const Yaml *yaml = builder->yaml;
    if (parser->error == YAML_MEMORY_ERROR)
        return rl_no_memory(yaml->error);
    if (parser->error == YAML_READER_ERROR) {
        const YamlNode place = node_at(mark_of_byte(builder->input, parser->problem_offset));
        return rl_yaml_fail(yaml, &place, "%s; save the file as UTF-8 text", parser->problem);
    }
    /* Text copied from a web page has these, and they trip the parser only lines later. */
    const char *bytes = builder->input->bytes;
    const char *hard_space = memmem(bytes, builder->input->size, ":\xc2\xa0", 3);
    if (hard_space) {
        const YamlNode place = node_at(mark_of_byte(builder->input, (size_t)(hard_space + 1 - bytes)));
        return rl_yaml_fail(yaml, &place, "this is a no-break space; YAML needs an ordinary one");
    }
    const YamlNode place = node_at(parser->problem_mark);
    if (parser->error == YAML_SCANNER_ERROR && *parser->buffer.pointer == '`')
        return rl_yaml_fail(yaml, &place, "a Markdown fence is not YAML; remove the backticks");
    if (parser->error == YAML_SCANNER_ERROR && *parser->buffer.pointer == '\t')
        return rl_yaml_fail(yaml, &place, "YAML does not allow a tab here; use spaces");
    if (!parser->context)
        return rl_yaml_fail(yaml, &place, "%s", parser->problem);
    return rl_yaml_fail(yaml, &place, "%s, %s from line %zu", parser->problem, parser->context,
                        parser->context_mark.line + 1);
}

static RaylaneStatus next_event(Builder *builder)
{
    yaml_event_delete(&builder->event);
    return yaml_parser_parse(&builder->parser, &builder->event) ? RAYLANE_OK : explain_syntax(builder);
}

static bool is_nothing(const yaml_event_t *event)
{
    if (event->type != YAML_SCALAR_EVENT || event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
        return false;
    const char *text = (const char *)event->data.scalar.value;
    return text[0] == '\0' || strcmp(text, "~") == 0 || strcmp(text, "null") == 0;
}

static RaylaneStatus build_scalar(Builder *builder, YamlNode *node, Extent *extent)
{
    Yaml *yaml = builder->yaml;
    const char *text = (const char *)builder->event.data.scalar.value;
    const size_t size = builder->event.data.scalar.length + 1;
    if (strlen(text) + 1 != size)
        return rl_yaml_fail(yaml, node, "text must not hold a null character");
    if (!list_reserve(&yaml->text, size))
        return rl_no_memory(yaml->error);
    node->kind = is_nothing(&builder->event) ? YAML_NOTHING : YAML_SCALAR;
    node->link = (uint32_t)yaml->text.count;
    memcpy(&yaml->text.items[yaml->text.count], text, size);
    yaml->text.count += size;
    *extent = (Extent){.bytes = size + 1};
    return RAYLANE_OK;
}

static RaylaneStatus build_alias(Builder *builder, YamlNode *node, Extent *extent)
{
    const Yaml *yaml = builder->yaml;
    const char *name = (const char *)builder->event.data.alias.anchor;
    size_t place;
    if (!rl_name_table_get(&builder->anchor_places, name, &place))
        return rl_yaml_fail(yaml, node, "no value that ends before this point has the anchor &%s", name);
    const Anchor *anchor = &builder->anchors.items[place];
    node->kind = YAML_ALIAS;
    node->link = (uint32_t)(node - &yaml->nodes.items[anchor->node]);
    *extent = anchor->extent;
    builder->aliased_bytes += extent->bytes;
    if (builder->aliased_bytes > YAML_MAX_ALIASED_BYTES)
        return rl_yaml_fail(yaml, node, "aliases expand to more than the limit of %d MB",
                            YAML_MAX_ALIASED_BYTES / 1000000);
    return RAYLANE_OK;
}

static RaylaneStatus build_value(Builder *builder, unsigned depth, Extent *extent);

/* Nodes move as the list grows, so this one goes by its place. */
static RaylaneStatus build_collection(Builder *builder, size_t place, unsigned depth, Extent *extent)
{
    Yaml *yaml = builder->yaml;
    const bool is_list = builder->event.type == YAML_SEQUENCE_START_EVENT;
    yaml->nodes.items[place].kind = is_list ? YAML_LIST : YAML_MAPPING;
    *extent = (Extent){.bytes = 2, .depth = 1};
    RL_TRY(next_event(builder));
    while (builder->event.type != (is_list ? YAML_SEQUENCE_END_EVENT : YAML_MAPPING_END_EVENT)) {
        Extent child;
        RL_TRY(build_value(builder, depth + 1, &child));
        extent->bytes += child.bytes;
        if (child.depth >= extent->depth)
            extent->depth = child.depth + 1;
        yaml->nodes.items[place].count++;
        RL_TRY(next_event(builder));
    }
    yaml->nodes.items[place].span = (uint32_t)(yaml->nodes.count - place);
    return RAYLANE_OK;
}

static RaylaneStatus check_depth(const Yaml *yaml, size_t place, unsigned depth)
{
    if (depth > YAML_MAX_DEPTH)
        return rl_yaml_fail(yaml, &yaml->nodes.items[place], "values are nested more than %d deep", YAML_MAX_DEPTH);
    return RAYLANE_OK;
}

static RaylaneStatus build_node(Builder *builder, unsigned depth, Extent *extent)
{
    Yaml *yaml = builder->yaml;
    const size_t place = yaml->nodes.count;
    if (place >= UINT32_MAX || yaml->text.count >= UINT32_MAX)
        return rl_bad_input(yaml->error, "%s: the file holds more than the limit of 4 GB", yaml->name);
    if (!list_push(&yaml->nodes, node_at(builder->event.start_mark)))
        return rl_no_memory(yaml->error);
    if (builder->event.type == YAML_SCALAR_EVENT)
        return build_scalar(builder, &yaml->nodes.items[place], extent);
    if (builder->event.type == YAML_ALIAS_EVENT) {
        RL_TRY(build_alias(builder, &yaml->nodes.items[place], extent));
        return check_depth(yaml, place, depth + extent->depth);
    }
    RL_TRY(check_depth(yaml, place, depth + 1));
    return build_collection(builder, place, depth, extent);
}

static const char *anchor_of(const yaml_event_t *event)
{
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return (const char *)event->data.scalar.anchor;
    case YAML_SEQUENCE_START_EVENT:
        return (const char *)event->data.sequence_start.anchor;
    case YAML_MAPPING_START_EVENT:
        return (const char *)event->data.mapping_start.anchor;
    default:
        return NULL;
    }
}

/* Builds the value that the latest event starts. Its anchor counts from its end, so no value can hold itself. */
static RaylaneStatus build_value(Builder *builder, unsigned depth, Extent *extent)
{
    if (!anchor_of(&builder->event))
        return build_node(builder, depth, extent);
    char *name = strdup(anchor_of(&builder->event));
    const size_t place = builder->yaml->nodes.count;
    RaylaneStatus status = name ? build_node(builder, depth, extent) : rl_no_memory(builder->yaml->error);
    if (status == RAYLANE_OK && !(rl_name_table_set(&builder->anchor_places, name, builder->anchors.count) &&
                                  list_push(&builder->anchors, (Anchor){place, *extent})))
        status = rl_no_memory(builder->yaml->error);
    free(name);
    return status;
}

/* Empty documents, as a stray "---" makes, are passed over. */
static RaylaneStatus build_stream(Builder *builder)
{
    const Yaml *yaml = builder->yaml;
    do {
        RL_TRY(next_event(builder));
        if (builder->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        RL_TRY(next_event(builder));
        if (is_nothing(&builder->event))
            continue;
        const YamlNode place = node_at(builder->event.start_mark);
        if (yaml->nodes.count > 0)
            return rl_yaml_fail(yaml, &place, "a second YAML document starts here; a file holds only one");
        RL_TRY(build_value(builder, 0, &(Extent){0}));
    } while (builder->event.type != YAML_STREAM_END_EVENT);
    return yaml->nodes.count > 0 ? RAYLANE_OK : rl_bad_input(yaml->error, "%s: the file is empty", yaml->name);
}

RaylaneStatus rl_yaml_parse(const Input *input, Yaml *yaml, RaylaneError *error)
{
    *yaml = (Yaml){.name = input->name, .error = error};
    Builder builder = {.yaml = yaml, .input = input};
    RaylaneStatus status = yaml_parser_initialize(&builder.parser) ? RAYLANE_OK : rl_no_memory(error);
    if (status == RAYLANE_OK) {
        yaml_parser_set_input_string(&builder.parser, (const unsigned char *)input->bytes, input->size);
        status = build_stream(&builder);
        yaml_event_delete(&builder.event);
        yaml_parser_delete(&builder.parser);
    }
    rl_name_table_free(&builder.anchor_places);
    free(builder.anchors.items);
    return status;
}

RaylaneStatus rl_yaml_load(const char *path, Yaml *yaml, RaylaneError *error)
{
    *yaml = (Yaml){0};
    Input input;
    RL_TRY(rl_input_open(path, &input, error));
    const RaylaneStatus status = rl_yaml_parse(&input, yaml, error);
    rl_input_close(&input);
    return status;
}

void rl_yaml_free(Yaml *yaml)
{
    free(yaml->nodes.items);
    free(yaml->text.items);
}
