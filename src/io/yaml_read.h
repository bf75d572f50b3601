/* Typed values from a YAML tree. Every failure names the file, line and column, and what would be right. */
#pragma once

#include "io/yaml_tree.h"

typedef RaylaneStatus YamlRead(const Yaml *yaml, const YamlNode *node, void *into);

YamlRead rl_yaml_number;   /* a finite double */
YamlRead rl_yaml_positive; /* the same, above zero */
YamlRead rl_yaml_unsigned; /* a uint32_t, in decimal or after 0x, 0o or 0b */
YamlRead rl_yaml_flag;     /* a bool */
YamlRead rl_yaml_vector;   /* double[3] */
YamlRead rl_yaml_triple;   /* the same, or one number for all three */
YamlRead rl_yaml_node;     /* the const YamlNode * itself, to be read later */

/* A list of exactly `count` items, each read into the next `size` bytes. `items` names them, as in "numbers". */
RaylaneStatus rl_yaml_tuple(const Yaml *yaml, const YamlNode *node, size_t count, const char *items, YamlRead *read,
                            void *into, size_t size);

/* A list of any length, in memory that the caller frees, even after a failure. */
typedef struct YamlArray {
    void *items;
    size_t count;
} YamlArray;

RaylaneStatus rl_yaml_array(const Yaml *yaml, const YamlNode *node, YamlRead *read, size_t size, YamlArray *array);

/* A key with no value passes for an empty list or mapping. `wanted` is as in "a list of objects". */
RaylaneStatus rl_yaml_expect(const Yaml *yaml, const YamlNode *node, YamlKind kind, const char *wanted);

/* Sets `choice` to the place of the node's text among `names`. `kind` is as in "shape". */
RaylaneStatus rl_yaml_choice(const Yaml *yaml, const YamlNode *node, const char *kind, const char *const *names,
                             size_t count, size_t *choice);

/* Defines a YamlRead that sets an enum to the place of the node's text among the names that follow. */
#define YAML_ENUM(function, type, kind, ...)                                                    \
    static RaylaneStatus function(const Yaml *yaml, const YamlNode *node, void *into)           \
    {                                                                                           \
        static const char *const names[] = {__VA_ARGS__};                                       \
        size_t choice;                                                                          \
        RL_TRY(rl_yaml_choice(yaml, node, kind, names, sizeof names / sizeof *names, &choice)); \
        *(type *)into = (type)choice; /* NOLINT(bugprone-macro-parentheses): a type */          \
        return RAYLANE_OK;                                                                      \
    }

typedef struct YamlField {
    const char *key;
    YamlRead *read; /* null for a key that is allowed here and read elsewhere */
    void *into;     /* keeps its value if the key is absent */
    bool required;
} YamlField;

enum { YAML_MAX_FIELDS = 32 };

/* Reads a mapping, with what it merges through "<<". Each of its keys must be in `fields` or in `more`, which end with
 * a zeroed entry; `more` may be null. `what` names the mapping, as in "a sphere". */
RaylaneStatus rl_yaml_fields(const Yaml *yaml, const YamlNode *mapping, const char *what, const YamlField *fields,
                             const YamlField *more);

/* The value of a key, or null if it is absent or the node is no mapping. */
const YamlNode *rl_yaml_find(const Yaml *yaml, const YamlNode *mapping, const char *key);

/* The value of the key, such as "shape", that decides what other keys a mapping takes. */
RaylaneStatus rl_yaml_require(const Yaml *yaml, const YamlNode *mapping, const char *what, const char *key,
                              const YamlNode **value);

/* Returns `status`, which a call made with a mapping's values gave. If it is a failure, the message gets the place of
 * the first of the mapping's keys that it mentions, or else of `otherwise`. */
RaylaneStatus rl_yaml_blame(const Yaml *yaml, const YamlNode *mapping, const YamlNode *otherwise, RaylaneStatus status);

/* The optional key "version" of a file. `kind` is as in "scene". Check it first, since a later version may have keys
 * that this one lacks. */
RaylaneStatus rl_yaml_check_version(const Yaml *yaml, const YamlNode *root, const char *kind, int known);
