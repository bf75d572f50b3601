/* Typed values from a glTF file's JSON. The first fault is kept in the reader, and a getter that meets one yields its
 * default, so a caller reads a run of values and then checks `status` once. Every `owner` may be null. */
#pragma once

#include "base/error.h"

#include <jansson.h>

typedef struct JsonReader {
    const char *path;
    json_t *root;
    RaylaneError *error;
    RaylaneStatus status;
} JsonReader;

/* Notes a fault in `where`, an object or array of the tree, unless there has been one. */
__attribute__((format(printf, 3, 4), cold)) void rl_json_complain(JsonReader *reader, const json_t *where,
                                                                  const char *format, ...);

#define rl_json_fail(reader, where, ...) (rl_json_complain(reader, where, __VA_ARGS__), RAYLANE_BAD_INPUT)

/* Puts the file and the place of `where` before the message that the reader's error holds. */
void rl_json_locate_error(const JsonReader *reader, const json_t *where);

/* Notes a fault if the key is absent. */
void rl_json_require(JsonReader *reader, const json_t *owner, const char *key);

/* These yield null, false or `otherwise` if the key is absent or null. */
const json_t *rl_json_object(JsonReader *reader, const json_t *owner, const char *key);
const json_t *rl_json_array(JsonReader *reader, const json_t *owner, const char *key);
const json_t *rl_json_extension(JsonReader *reader, const json_t *owner, const char *name);
const char *rl_json_string(JsonReader *reader, const json_t *owner, const char *key, const char *otherwise);
double rl_json_number(JsonReader *reader, const json_t *owner, const char *key, double otherwise);
bool rl_json_flag(JsonReader *reader, const json_t *owner, const char *key);

/* A whole number up to 2^48, so that its product with a stride cannot overflow. */
size_t rl_json_size(JsonReader *reader, const json_t *owner, const char *key, size_t otherwise);
size_t rl_json_required_size(JsonReader *reader, const json_t *owner, const char *key);

/* Leaves `values` as they are, and yields false, if the key is absent. */
bool rl_json_numbers(JsonReader *reader, const json_t *owner, const char *key, double *values, size_t count);

/* The place in the null-ended `words` of the key's string; 0 if it is absent. */
unsigned rl_json_choice(JsonReader *reader, const json_t *owner, const char *key, const char *const *words);

/* An element of one of the file's arrays of objects, such as "nodes". `json` is null if there is none. */
typedef struct JsonItem {
    const json_t *json;
    size_t index;
} JsonItem;

size_t rl_json_count(JsonReader *reader, const char *table);
JsonItem rl_json_item(JsonReader *reader, const char *table, size_t index);

/* The element of `table` whose index is the key's value, or is at a place in an array. */
JsonItem rl_json_follow(JsonReader *reader, const json_t *owner, const char *key, const char *table);
JsonItem rl_json_follow_entry(JsonReader *reader, const json_t *array, size_t place, const char *table);
