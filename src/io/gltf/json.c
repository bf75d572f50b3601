#include "io/gltf/json.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Prefixes the steps from `from` down to `where`, the last first. Searching for the place of a fault spares every read
 * from carrying its own. The parser bounds the depth. */
static bool prefix_place(json_t *from, const json_t *where, bool is_root, RaylaneError *error)
{
    if (from == where)
        return true;
    for (size_t i = 0; i < json_array_size(from); i++) {
        if (prefix_place(json_array_get(from, i), where, false, error)) {
            rl_prefix_error(error, "[%zu]", i);
            return true;
        }
    }
    for (void *member = json_object_iter(from); member; member = json_object_iter_next(from, member)) {
        if (prefix_place(json_object_iter_value(member), where, false, error)) {
            rl_prefix_error(error, "%s%.60s", is_root ? "" : ".", json_object_iter_key(member));
            return true;
        }
    }
    return false;
}

void rl_json_locate_error(const JsonReader *reader, const json_t *where)
{
    if (where && where != reader->root) {
        rl_prefix_error(reader->error, ": ");
        prefix_place(reader->root, where, true, reader->error);
    }
    rl_prefix_error(reader->error, "%s: ", reader->path);
}

void rl_json_complain(JsonReader *reader, const json_t *where, const char *format, ...)
{
    if (reader->status != RAYLANE_OK)
        return;
    char message[RAYLANE_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    reader->status = rl_bad_input(reader->error, "%s", message);
    rl_json_locate_error(reader, where);
}

static const json_t *member(const json_t *owner, const char *key)
{
    const json_t *value = json_object_get(owner, key);
    return json_is_null(value) ? NULL : value;
}

void rl_json_require(JsonReader *reader, const json_t *owner, const char *key)
{
    if (!member(owner, key))
        rl_json_complain(reader, owner, "\"%s\" is missing", key);
}

static const json_t *typed_member(JsonReader *reader, const json_t *owner, const char *key, json_type type,
                                  const char *description)
{
    const json_t *value = member(owner, key);
    if (!value || (json_is_false(value) ? JSON_TRUE : json_typeof(value)) == type)
        return value;
    rl_json_complain(reader, owner, "\"%s\" must be %s", key, description);
    return NULL;
}

const json_t *rl_json_object(JsonReader *reader, const json_t *owner, const char *key)
{
    return typed_member(reader, owner, key, JSON_OBJECT, "an object");
}

const json_t *rl_json_array(JsonReader *reader, const json_t *owner, const char *key)
{
    return typed_member(reader, owner, key, JSON_ARRAY, "an array");
}

const json_t *rl_json_extension(JsonReader *reader, const json_t *owner, const char *name)
{
    return rl_json_object(reader, rl_json_object(reader, owner, "extensions"), name);
}

const char *rl_json_string(JsonReader *reader, const json_t *owner, const char *key, const char *otherwise)
{
    const json_t *value = typed_member(reader, owner, key, JSON_STRING, "a string");
    return value ? json_string_value(value) : otherwise;
}

/* The parser is told to make every number a real. */
double rl_json_number(JsonReader *reader, const json_t *owner, const char *key, double otherwise)
{
    const json_t *value = typed_member(reader, owner, key, JSON_REAL, "a number");
    return value ? json_real_value(value) : otherwise;
}

bool rl_json_flag(JsonReader *reader, const json_t *owner, const char *key)
{
    const json_t *value = typed_member(reader, owner, key, JSON_TRUE, "true or false");
    return json_is_true(value);
}

static bool is_size(double value)
{
    return value >= 0 && value <= 0x1p48 && value == floor(value);
}

size_t rl_json_size(JsonReader *reader, const json_t *owner, const char *key, size_t otherwise)
{
    const double value = rl_json_number(reader, owner, key, NAN);
    if (is_size(value))
        return (size_t)value;
    if (!isnan(value))
        rl_json_complain(reader, owner, "\"%s\" must be a whole number from 0 to 2^48, not %g", key, value);
    return otherwise;
}

size_t rl_json_required_size(JsonReader *reader, const json_t *owner, const char *key)
{
    rl_json_require(reader, owner, key);
    return rl_json_size(reader, owner, key, 0);
}

bool rl_json_numbers(JsonReader *reader, const json_t *owner, const char *key, double *values, size_t count)
{
    const json_t *array = rl_json_array(reader, owner, key);
    if (!array)
        return false;
    for (size_t i = 0; i < count; i++) {
        const json_t *value = json_array_get(array, i);
        if (json_array_size(array) != count || !json_is_real(value)) {
            rl_json_complain(reader, owner, "\"%s\" must be %zu numbers", key, count);
            return false;
        }
        values[i] = json_real_value(value);
    }
    return true;
}

unsigned rl_json_choice(JsonReader *reader, const json_t *owner, const char *key, const char *const *words)
{
    const char *word = rl_json_string(reader, owner, key, words[0]);
    for (unsigned i = 0; words[i]; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    char known[200] = "";
    for (unsigned i = 0; words[i]; i++)
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s%s", i ? ", " : "", words[i]);
    rl_json_complain(reader, owner, "\"%s\" must be one of %s, not \"%.60s\"", key, known, word);
    return 0;
}

static const json_t *table_named(JsonReader *reader, const char *name)
{
    const bool is_extension = strcmp(name, "lights") == 0;
    const json_t *owner = is_extension ? rl_json_extension(reader, reader->root, "KHR_lights_punctual") : reader->root;
    return rl_json_array(reader, owner, name);
}

size_t rl_json_count(JsonReader *reader, const char *table)
{
    return json_array_size(table_named(reader, table));
}

JsonItem rl_json_item(JsonReader *reader, const char *table, size_t index)
{
    const json_t *item = json_array_get(table_named(reader, table), index);
    if (json_is_object(item))
        return (JsonItem){item, index};
    rl_json_complain(reader, NULL, "%s[%zu]: must be an object", table, index);
    return (JsonItem){0};
}

static JsonItem follow(JsonReader *reader, const json_t *owner, const json_t *value, const char *table)
{
    const size_t count = rl_json_count(reader, table);
    const double index = json_real_value(value);
    if (!json_is_real(value))
        rl_json_complain(reader, owner, "an index into \"%s\" must be a number", table);
    else if (!is_size(index) || (size_t)index >= count)
        rl_json_complain(reader, owner, "there is no %s[%.15g]; the file has %zu", table, index, count);
    else
        return rl_json_item(reader, table, (size_t)index);
    return (JsonItem){0};
}

JsonItem rl_json_follow(JsonReader *reader, const json_t *owner, const char *key, const char *table)
{
    const json_t *value = member(owner, key);
    return value ? follow(reader, owner, value, table) : (JsonItem){0};
}

JsonItem rl_json_follow_entry(JsonReader *reader, const json_t *array, size_t place, const char *table)
{
    return follow(reader, array, json_array_get(array, place), table);
}
