#include "io/yaml_read.h"

#include "io/number.h"

#include <raylane/spelling.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PHRASE_SIZE = 256 };

static RaylaneStatus fail_expecting(const Yaml *yaml, const YamlNode *node, const char *wanted)
{
    switch (node->kind) {
    case YAML_SCALAR:
        return rl_yaml_fail(yaml, node, "expected %s, not \"%.60s\"", wanted, yaml_text(yaml, node));
    case YAML_LIST:
        return rl_yaml_fail(yaml, node, "expected %s, not a list of %u", wanted, node->count);
    case YAML_MAPPING:
        return rl_yaml_fail(yaml, node, "expected %s, not a mapping", wanted);
    default:
        return rl_yaml_fail(yaml, node, "expected %s, but the value is missing", wanted);
    }
}

RaylaneStatus rl_yaml_expect(const Yaml *yaml, const YamlNode *node, YamlKind kind, const char *wanted)
{
    const bool is_empty_collection = node->kind == YAML_NOTHING && kind != YAML_SCALAR;
    return node->kind == kind || is_empty_collection ? RAYLANE_OK : fail_expecting(yaml, node, wanted);
}

RaylaneStatus rl_yaml_number(const Yaml *yaml, const YamlNode *node, void *into)
{
    const char *text = yaml_text(yaml, node);
    double *value = into;
    if (!parse_double(text, strlen(text), value))
        return fail_expecting(yaml, node, strchr(text, ',') ? "a number with a decimal point" : "a number");
    return isfinite(*value) ? RAYLANE_OK : fail_expecting(yaml, node, "a finite number");
}

RaylaneStatus rl_yaml_positive(const Yaml *yaml, const YamlNode *node, void *into)
{
    RL_TRY(rl_yaml_number(yaml, node, into));
    return *(double *)into > 0 ? RAYLANE_OK : fail_expecting(yaml, node, "a number above 0");
}

RaylaneStatus rl_yaml_unsigned(const Yaml *yaml, const YamlNode *node, void *into)
{
    const char *text = yaml_text(yaml, node);
    const int base = text[0] != '0' ? 10 : text[1] == 'x' ? 16 : text[1] == 'o' ? 8 : text[1] == 'b' ? 2 : 10;
    const char *digits = base == 10 ? text : text + 2;
    char *end;
    const long long value = strtoll(digits, &end, base);
    if (end == digits || *end != '\0' || value < 0 || value > UINT32_MAX)
        return fail_expecting(yaml, node, "a whole number from 0 to 4294967295");
    *(uint32_t *)into = (uint32_t)value;
    return RAYLANE_OK;
}

static RaylaneStatus read_items(const Yaml *yaml, const YamlNode *list, YamlRead *read, char *into, size_t size)
{
    for (YamlCursor items = yaml_children(list); yaml_has_more(&items); into += size)
        RL_TRY(read(yaml, yaml_take(&items), into));
    return RAYLANE_OK;
}

RaylaneStatus rl_yaml_tuple(const Yaml *yaml, const YamlNode *node, size_t count, const char *items, YamlRead *read,
                            void *into, size_t size)
{
    if (node->kind == YAML_LIST && node->count == count)
        return read_items(yaml, node, read, into, size);
    char wanted[PHRASE_SIZE];
    snprintf(wanted, sizeof wanted, "%zu %s in brackets, with commas between", count, items);
    return fail_expecting(yaml, node, wanted);
}

RaylaneStatus rl_yaml_array(const Yaml *yaml, const YamlNode *node, YamlRead *read, size_t size, YamlArray *array)
{
    RL_TRY(rl_yaml_expect(yaml, node, YAML_LIST, "a list"));
    *array = (YamlArray){calloc((size_t)node->count + 1, size), node->count};
    return array->items ? read_items(yaml, node, read, array->items, size) : rl_no_memory(yaml->error);
}

RaylaneStatus rl_yaml_vector(const Yaml *yaml, const YamlNode *node, void *into)
{
    return rl_yaml_tuple(yaml, node, 3, "numbers", rl_yaml_number, into, sizeof(double));
}

RaylaneStatus rl_yaml_triple(const Yaml *yaml, const YamlNode *node, void *into)
{
    double *values = into;
    if (node->kind == YAML_LIST)
        return rl_yaml_vector(yaml, node, values);
    if (!parse_double(yaml_text(yaml, node), strlen(yaml_text(yaml, node)), values))
        return fail_expecting(yaml, node, "a number such as 0.5, or 3 numbers in brackets");
    values[1] = values[2] = values[0];
    return rl_yaml_number(yaml, node, values);
}

RaylaneStatus rl_yaml_node(const Yaml *yaml, const YamlNode *node, void *into)
{
    (void)yaml;
    *(const YamlNode **)into = node;
    return RAYLANE_OK;
}

/* Returns `count` if the word is not there. */
static size_t place_among(const char *word, const char *const *names, size_t count)
{
    size_t place = 0;
    while (place < count && strcmp(word, names[place]) != 0)
        place++;
    return place;
}

static void advise(const char *word, const char *const *names, size_t count, char advice[PHRASE_SIZE])
{
    const char *closest = raylane_closest_name(word, names, count);
    if (strchr(word, ':')) {
        snprintf(advice, PHRASE_SIZE, "a colon needs a space after it");
    } else if (is_digit(word[0])) {
        snprintf(advice, PHRASE_SIZE, "decimals need a point, and lists need brackets");
    } else if (closest) {
        snprintf(advice, PHRASE_SIZE, "did you mean \"%s\"?", closest);
    } else {
        size_t length = (size_t)snprintf(advice, PHRASE_SIZE, "%s", count ? "expected " : "none is defined");
        for (size_t i = 0; i < count && length < PHRASE_SIZE; i++) {
            const char *separator = i == 0 ? "" : i + 1 < count ? ", " : " or ";
            length += (size_t)snprintf(advice + length, PHRASE_SIZE - length, "%s%s", separator, names[i]);
        }
    }
}

RaylaneStatus rl_yaml_choice(const Yaml *yaml, const YamlNode *node, const char *kind, const char *const *names,
                             size_t count, size_t *choice)
{
    RL_TRY(rl_yaml_expect(yaml, node, YAML_SCALAR, "a name"));
    const char *word = yaml_text(yaml, node);
    *choice = place_among(word, names, count);
    if (*choice < count)
        return RAYLANE_OK;
    char advice[PHRASE_SIZE];
    advise(word, names, count, advice);
    return rl_yaml_fail(yaml, node, "unknown %s \"%.60s\"; %s", kind, word, advice);
}

RaylaneStatus rl_yaml_flag(const Yaml *yaml, const YamlNode *node, void *into)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (strcasecmp(yaml_text(yaml, node), words[i]) == 0) {
            *(bool *)into = i % 2;
            return RAYLANE_OK;
        }
    return rl_yaml_fail(yaml, node, "expected true or false");
}

static bool is_merge_key(const Yaml *yaml, const YamlNode *key)
{
    return strcmp(yaml_text(yaml, key), "<<") == 0;
}

/* The value of "<<" is one mapping or a list of them. */
static YamlCursor merged_mappings(const YamlNode *value)
{
    return value->kind == YAML_LIST ? yaml_children(value) : (YamlCursor){value, value + value->span};
}

/* A mapping's own keys come before merged ones, and earlier merges before later. */
const YamlNode *rl_yaml_find(const Yaml *yaml, const YamlNode *mapping, const char *key)
{
    YamlCursor merged = {mapping, mapping};
    for (YamlCursor pairs = yaml_children(mapping); mapping->kind == YAML_MAPPING && yaml_has_more(&pairs);) {
        const YamlNode *own_key = yaml_take(&pairs), *value = yaml_take(&pairs);
        if (strcmp(yaml_text(yaml, own_key), key) == 0)
            return value;
        if (is_merge_key(yaml, own_key))
            merged = merged_mappings(value);
    }
    const YamlNode *found = NULL;
    while (!found && yaml_has_more(&merged))
        found = rl_yaml_find(yaml, yaml_take(&merged), key);
    return found;
}

/* The fields of one mapping, and the values found for them so far. */
typedef struct Form {
    const char *what;
    size_t count;
    const char *keys[YAML_MAX_FIELDS + 1]; /* then "<<" */
    const YamlField *fields[YAML_MAX_FIELDS];
    const YamlNode *values[YAML_MAX_FIELDS];
} Form;

static void add_fields(Form *form, const YamlField *field)
{
    for (; field && field->key && form->count < YAML_MAX_FIELDS; field++, form->count++) {
        form->keys[form->count] = field->key;
        form->fields[form->count] = field;
    }
    form->keys[form->count] = "<<";
}

static RaylaneStatus fail_unknown_key(const Yaml *yaml, const YamlNode *key, const Form *form)
{
    char advice[PHRASE_SIZE];
    advise(yaml_text(yaml, key), form->keys, form->count, advice);
    return rl_yaml_fail(yaml, key, "unknown key \"%.60s\" in %s; %s", yaml_text(yaml, key), form->what, advice);
}

static RaylaneStatus expect_mapping(const Yaml *yaml, const YamlNode *node, const char *what)
{
    if (node->kind == YAML_MAPPING || node->kind == YAML_NOTHING)
        return RAYLANE_OK;
    char wanted[PHRASE_SIZE];
    snprintf(wanted, sizeof wanted, "%s as \"key: value\" pairs", what);
    return fail_expecting(yaml, node, wanted);
}

static RaylaneStatus fill_form(const Yaml *yaml, const YamlNode *mapping, Form *form)
{
    RL_TRY(expect_mapping(yaml, mapping, form->what));
    const YamlNode *seen[YAML_MAX_FIELDS + 1] = {0};
    YamlCursor merged = {mapping, mapping};
    for (YamlCursor pairs = yaml_children(mapping); yaml_has_more(&pairs);) {
        const YamlNode *key = yaml_take(&pairs), *value = yaml_take(&pairs);
        RL_TRY(rl_yaml_expect(yaml, key, YAML_SCALAR, "a key"));
        const size_t place = place_among(yaml_text(yaml, key), form->keys, form->count + 1);
        if (place > form->count)
            return fail_unknown_key(yaml, key, form);
        if (seen[place])
            return rl_yaml_fail(yaml, key, "duplicate key \"%s\" in %s; the first is on line %u", form->keys[place],
                                form->what, seen[place]->line);
        seen[place] = key;
        if (place == form->count)
            merged = merged_mappings(value);
        else if (!form->values[place])
            form->values[place] = value;
    }
    while (yaml_has_more(&merged))
        RL_TRY(fill_form(yaml, yaml_take(&merged), form));
    return RAYLANE_OK;
}

static RaylaneStatus fail_missing_key(const Yaml *yaml, const YamlNode *mapping, const char *what, const char *key)
{
    return rl_yaml_fail(yaml, mapping, "%s needs the key \"%s\"", what, key);
}

RaylaneStatus rl_yaml_fields(const Yaml *yaml, const YamlNode *mapping, const char *what, const YamlField *fields,
                             const YamlField *more)
{
    Form form = {.what = what};
    add_fields(&form, fields);
    add_fields(&form, more);
    RL_TRY(fill_form(yaml, mapping, &form));
    for (size_t i = 0; i < form.count; i++) {
        const YamlField *field = form.fields[i];
        if (!form.values[i] && field->required)
            return fail_missing_key(yaml, mapping, what, field->key);
        if (form.values[i] && field->read)
            RL_TRY(field->read(yaml, form.values[i], field->into));
    }
    return RAYLANE_OK;
}

static bool is_letter(char c)
{
    return c >= 'a' && c <= 'z';
}

RaylaneStatus rl_yaml_require(const Yaml *yaml, const YamlNode *mapping, const char *what, const char *key,
                              const YamlNode **value)
{
    RL_TRY(expect_mapping(yaml, mapping, what));
    *value = rl_yaml_find(yaml, mapping, key);
    if (*value)
        return RAYLANE_OK;
    for (YamlCursor pairs = yaml_children(mapping); yaml_has_more(&pairs);) {
        const YamlNode *given = yaml_take(&pairs);
        const char *word = yaml_text(yaml, given);
        const bool holds_a_name = is_letter(*yaml_text(yaml, yaml_take(&pairs)));
        if (strncmp(word, key, strlen(key)) == 0 || (holds_a_name && raylane_closest_name(word, &key, 1)))
            return fail_unknown_key(yaml, given, &(Form){what, 1, {key}});
    }
    return fail_missing_key(yaml, mapping, what, key);
}

static const YamlNode *first_mentioned(const Yaml *yaml, const YamlNode *mapping, const char *message)
{
    const YamlNode *value = NULL;
    while (!value && *message) {
        char word[PHRASE_SIZE];
        size_t length = 0;
        while ((is_letter(*message) || (length && *message == '_')) && length + 1 < sizeof word)
            word[length++] = *message++;
        word[length] = '\0';
        value = length ? rl_yaml_find(yaml, mapping, word) : NULL;
        message += !length;
    }
    return value;
}

RaylaneStatus rl_yaml_blame(const Yaml *yaml, const YamlNode *mapping, const YamlNode *otherwise, RaylaneStatus status)
{
    if (status != RAYLANE_OK && yaml->error) {
        const YamlNode *mentioned = first_mentioned(yaml, mapping, yaml->error->message);
        rl_yaml_locate(yaml, mentioned ? mentioned : otherwise);
    }
    return status;
}

RaylaneStatus rl_yaml_check_version(const Yaml *yaml, const YamlNode *root, const char *kind, int known)
{
    const YamlNode *node = rl_yaml_find(yaml, root, "version");
    if (!node)
        return RAYLANE_OK;
    double version;
    RL_TRY(rl_yaml_number(yaml, node, &version));
    if (version != known)
        return rl_yaml_fail(yaml, node, "this release reads %s files of version %d, not %s", kind, known,
                            yaml_text(yaml, node));
    return RAYLANE_OK;
}
