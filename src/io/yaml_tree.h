/* A YAML file as a compact tree in which every value knows its line and column. libyaml's own tree takes ten times the
 * memory, finds anchors by linear search, and sets no limit on nesting or on aliases. */
#pragma once

#include "base/error.h"
#include "base/list.h"
#include "io/input.h"

enum {
    YAML_MAX_DEPTH = 64,               /* counted through aliases */
    YAML_MAX_ALIASED_BYTES = 200000000 /* what aliases may add to a file, as if they were written out */
};

typedef enum YamlKind { YAML_NOTHING, YAML_SCALAR, YAML_LIST, YAML_MAPPING, YAML_ALIAS } YamlKind;

/* A node's children follow it in memory; a mapping's are its keys and values in turn. */
typedef struct YamlNode {
    YamlKind kind;
    uint32_t line, column; /* from 1 */
    uint32_t count;        /* of children */
    uint32_t span;         /* this node and all below it */
    uint32_t link;         /* where a scalar's text starts, or how far back an alias's target is */
} YamlNode;

typedef struct Yaml {
    const char *name; /* for messages */
    RaylaneError *error;
    LIST(YamlNode) nodes; /* the root is the first */
    LIST(char) text;
} Yaml;

/* `path` and `error` must outlive the tree, as every later failure names the one and is written to the other.
 * Free the tree even after a failure. */
RaylaneStatus rl_yaml_load(const char *path, Yaml *yaml, RaylaneError *error);
/* The same, for text in memory. Of the input, only its name must outlive the tree. */
RaylaneStatus rl_yaml_parse(const Input *input, Yaml *yaml, RaylaneError *error);
void rl_yaml_free(Yaml *yaml);

/* Puts the node's place before the error's message. */
void rl_yaml_locate(const Yaml *yaml, const YamlNode *node);

#define rl_yaml_fail(yaml, node, ...) \
    (rl_set_error((yaml)->error, RAYLANE_BAD_INPUT, __VA_ARGS__), rl_yaml_locate(yaml, node), RAYLANE_BAD_INPUT)

/* Empty for anything but a scalar. */
static inline const char *yaml_text(const Yaml *yaml, const YamlNode *node)
{
    return node->kind == YAML_SCALAR ? &yaml->text.items[node->link] : "";
}

typedef struct YamlCursor {
    const YamlNode *next, *end;
} YamlCursor;

static inline YamlCursor yaml_children(const YamlNode *node)
{
    return (YamlCursor){node + 1, node + node->span};
}

static inline bool yaml_has_more(const YamlCursor *cursor)
{
    return cursor->next < cursor->end;
}

/* The next child, or what it is an alias of. */
static inline const YamlNode *yaml_take(YamlCursor *cursor)
{
    const YamlNode *node = cursor->next;
    cursor->next += node->span;
    return node->kind == YAML_ALIAS ? node - node->link : node;
}
