/* The tree of a distance field. */
#include "io/scene_yaml.h"

#include <raylane/field.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct FieldReader {
    const Yaml *yaml;
    LIST(RaylaneField *) blocks;
    size_t parts;
} FieldReader;

/* Each level of a field may take a list, a mapping and a transform, within the limits of both YAML and the engine. */
enum { MAX_NESTING = 24 };

static const struct {
    const char *name;
    RaylaneFieldType type;
} types[] = {
    {"plane", RAYLANE_FIELD_PLANE},
    {"sphere", RAYLANE_FIELD_SPHERE},
    {"box", RAYLANE_FIELD_BOX},
    {"rounded_box", RAYLANE_FIELD_ROUNDED_BOX},
    {"torus", RAYLANE_FIELD_TORUS},
    {"cylinder", RAYLANE_FIELD_CYLINDER},
    {"capsule", RAYLANE_FIELD_CAPSULE},
    {"cone", RAYLANE_FIELD_CONE},
    {"gyroid", RAYLANE_FIELD_GYROID},
    {"union", RAYLANE_FIELD_UNION},
    {"intersection", RAYLANE_FIELD_INTERSECTION},
    {"subtraction", RAYLANE_FIELD_SUBTRACTION},
    {"smooth_union", RAYLANE_FIELD_UNION},
    {"smooth_intersection", RAYLANE_FIELD_INTERSECTION},
    {"smooth_subtraction", RAYLANE_FIELD_SUBTRACTION},
    {"offset", RAYLANE_FIELD_OFFSET},
    {"shell", RAYLANE_FIELD_SHELL},
    {"transform", RAYLANE_FIELD_TRANSFORM},
    {"repeat", RAYLANE_FIELD_REPEAT},
    {"twist", RAYLANE_FIELD_TWIST},
};

enum { TYPES = sizeof types / sizeof *types, MOST_KEYS = 5 };

typedef struct Keys {
    YamlField fields[MOST_KEYS];
} Keys;

static RaylaneStatus read_count(const Yaml *yaml, const YamlNode *node, void *into)
{
    RL_TRY(rl_yaml_unsigned(yaml, node, into));
    return *(uint32_t *)into ? RAYLANE_OK : rl_yaml_fail(yaml, node, "a repeat's count must be at least 1");
}

static RaylaneStatus read_counts(const Yaml *yaml, const YamlNode *node, void *into)
{
    return rl_yaml_tuple(yaml, node, 3, "whole numbers", read_count, into, sizeof(uint32_t));
}

#define NEEDED(key, read, into) \
    {                           \
        key, read, into, true   \
    }

static Keys keys_of(RaylaneField *field, bool is_smooth)
{
    RaylaneRoundedBox *box = &field->rounded_box;
    RaylaneTorus *torus = &field->torus;
    RaylaneRod *rod = &field->rod;
    switch (field->type) {
    case RAYLANE_FIELD_PLANE:
        return (Keys){{NEEDED("normal", rl_yaml_vector, field->plane.normal),
                       {"point", rl_yaml_vector, field->plane.point},
                       {"offset", rl_yaml_number, &field->plane.offset}}};
    case RAYLANE_FIELD_SPHERE:
        return (Keys){{{"center", rl_yaml_vector, field->sphere.center},
                       NEEDED("radius", rl_yaml_number, &field->sphere.radius)}};
    case RAYLANE_FIELD_BOX:
        return (Keys){{NEEDED("min", rl_yaml_vector, field->box.min), NEEDED("max", rl_yaml_vector, field->box.max)}};
    case RAYLANE_FIELD_ROUNDED_BOX:
        return (Keys){{NEEDED("min", rl_yaml_vector, box->min), NEEDED("max", rl_yaml_vector, box->max),
                       NEEDED("radius", rl_yaml_number, &box->radius)}};
    case RAYLANE_FIELD_TORUS:
        return (Keys){{{"center", rl_yaml_vector, torus->center},
                       {"normal", rl_yaml_vector, torus->normal},
                       NEEDED("radius", rl_yaml_number, &torus->radius),
                       NEEDED("tube_radius", rl_yaml_number, &torus->tube_radius)}};
    case RAYLANE_FIELD_CYLINDER:
    case RAYLANE_FIELD_CAPSULE:
    case RAYLANE_FIELD_CONE:
        return (Keys){{NEEDED("from", rl_yaml_vector, rod->from),
                       NEEDED("to", rl_yaml_vector, rod->to),
                       NEEDED("radius", rl_yaml_number, &rod->radius),
                       {field->type == RAYLANE_FIELD_CONE ? "tip_radius" : NULL, rl_yaml_number, &rod->tip_radius}}};
    case RAYLANE_FIELD_GYROID:
        return (Keys){{{"center", rl_yaml_vector, field->gyroid.center},
                       NEEDED("period", rl_yaml_number, &field->gyroid.period)}};
    case RAYLANE_FIELD_OFFSET:
        return (Keys){{{"field"}, NEEDED("distance", rl_yaml_number, &field->distance)}};
    case RAYLANE_FIELD_SHELL:
        return (Keys){{{"field"}, NEEDED("thickness", rl_yaml_number, &field->thickness)}};
    case RAYLANE_FIELD_TRANSFORM:
        return (Keys){{{"field"}}};
    case RAYLANE_FIELD_REPEAT:
        return (Keys){{{"field"},
                       NEEDED("spacing", rl_yaml_triple, field->repeat.spacing),
                       NEEDED("count", read_counts, field->repeat.count)}};
    case RAYLANE_FIELD_TWIST:
        return (Keys){{{"field"}, NEEDED("rate", rl_yaml_number, &field->rate)}};
    default:
        return (Keys){
            {{"fields"}, {"smoothness", is_smooth ? rl_yaml_positive : rl_yaml_number, &field->smoothness, is_smooth}}};
    }
}

static RaylaneStatus read_keys(const Yaml *yaml, const YamlNode *node, RaylaneField *field)
{
    const char *names[TYPES];
    for (size_t i = 0; i < TYPES; i++)
        names[i] = types[i].name;
    const YamlNode *name;
    size_t choice;
    RL_TRY(rl_yaml_require(yaml, node, "a field", "type", &name));
    RL_TRY(rl_yaml_choice(yaml, name, "type of field", names, TYPES, &choice));
    field->type = types[choice].type;

    char what[64];
    snprintf(what, sizeof what, "a field of the type %s", names[choice]);
    const Keys keys = keys_of(field, strncmp(names[choice], "smooth", strlen("smooth")) == 0);
    RL_TRY(rl_yaml_fields(yaml, node, what, keys.fields,
                          (YamlField[]){{"type"}, {"scale"}, {"rotate"}, {"translate"}, {"matrix"}, {0}}));
    if (rl_yaml_find(yaml, node, "point") && rl_yaml_find(yaml, node, "offset"))
        return rl_yaml_fail(yaml, rl_yaml_find(yaml, node, "offset"), "give a plane a point or an offset, not both");
    return RAYLANE_OK;
}

static RaylaneStatus make_children(FieldReader *reader, const YamlNode *node, size_t count, RaylaneField **children)
{
    reader->parts += count;
    if (reader->parts > RAYLANE_MAX_FIELD_PARTS)
        return rl_yaml_fail(reader->yaml, node, "a field may have %d parts at most", RAYLANE_MAX_FIELD_PARTS);
    *children = list_reserve(&reader->blocks, 1) ? calloc(count, sizeof **children) : NULL;
    if (!*children)
        return rl_no_memory(reader->yaml->error);
    reader->blocks.items[reader->blocks.count++] = *children;
    return RAYLANE_OK;
}

static RaylaneStatus read_field(FieldReader *reader, const YamlNode *node, int depth, RaylaneField *field);

/* NOLINTBEGIN(misc-no-recursion): the depth is limited */
static RaylaneStatus read_children(FieldReader *reader, const YamlNode *node, int depth, RaylaneField *field)
{
    const Yaml *yaml = reader->yaml;
    const bool has_one = field->type >= RAYLANE_FIELD_OFFSET;
    const YamlNode *value;
    RL_TRY(rl_yaml_require(yaml, node, "an operator", has_one ? "field" : "fields", &value));
    if (!has_one && (value->kind != YAML_LIST || value->count == 0))
        return rl_yaml_fail(yaml, value, "expected a list of one field or more");
    RaylaneField *children;
    field->child_count = has_one ? 1 : value->count;
    RL_TRY(make_children(reader, value, field->child_count, &children));
    field->children = children;
    YamlCursor items = yaml_children(value);
    for (size_t i = 0; i < field->child_count; i++)
        RL_TRY(read_field(reader, has_one ? value : yaml_take(&items), depth + 1, &children[i]));
    return RAYLANE_OK;
}

/* Any field may have a transform, and is then the child of one. */
static RaylaneStatus read_field(FieldReader *reader, const YamlNode *node, int depth, RaylaneField *field)
{
    const Yaml *yaml = reader->yaml;
    if (depth > MAX_NESTING)
        return rl_yaml_fail(yaml, node, "a field may be nested %d deep at most", MAX_NESTING);
    RL_TRY(read_keys(yaml, node, field));
    if (field->type >= RAYLANE_FIELD_UNION)
        RL_TRY(read_children(reader, node, depth, field));
    RaylaneTransform transform;
    const YamlNode *given;
    RL_TRY(rl_read_transform(yaml, node, &transform, &given));
    if (field->type != RAYLANE_FIELD_TRANSFORM) {
        RL_TRY(rl_yaml_blame(yaml, node, node, raylane_check_field(field, yaml->error)));
        if (!given)
            return RAYLANE_OK;
        RaylaneField *child;
        RL_TRY(make_children(reader, node, 1, &child));
        *child = *field;
        *field = (RaylaneField){RAYLANE_FIELD_TRANSFORM, .children = child, 1};
    }
    field->parent_from_child = transform;
    const YamlNode *culprit = given ? given : node;
    return rl_yaml_blame(yaml, culprit, culprit, raylane_check_field(field, yaml->error));
}
/* NOLINTEND(misc-no-recursion) */

RaylaneStatus rl_add_field_object(ObjectEntry *entry)
{
    const YamlNode *root = NULL;
    RL_TRY(rl_read_object_keys(entry, "an sdf", (YamlField[]){{"field", rl_yaml_node, &root, .required = true}, {0}}));
    FieldReader reader = {entry->reader->yaml};
    RaylaneField field = {0};
    RaylaneStatus status = read_field(&reader, root, 1, &field);
    if (status == RAYLANE_OK)
        status =
            rl_blame_object(entry, "field", raylane_add_field(entry->scene, &field, &entry->options, entry->error));
    for (size_t i = 0; i < reader.blocks.count; i++)
        free(reader.blocks.items[i]);
    free(reader.blocks.items);
    return status;
}
