/* What the parts of the scene file reader share. docs/scenes.md describes the format. */
#pragma once

#include "io/document.h"
#include "io/name_table.h"
#include "io/yaml_read.h"

typedef struct SceneReader {
    const Yaml *yaml;
    RaylaneDocument *document;
    NameTable material_ids;
    LIST(const char *) material_names;     /* for suggestions */
    NameTable objects_by_file;             /* the object that first loaded each model */
    NameTable color_bitmaps, data_bitmaps; /* their ids, by the names of their files */
} SceneReader;

/* Each reads the value of the top-level key of its name. */
typedef RaylaneStatus SectionRead(SceneReader *reader, const YamlNode *node);
SectionRead rl_read_camera, rl_read_sky, rl_read_lights, rl_read_materials, rl_read_objects;

/* A material's name, or a material written in place. */
RaylaneStatus rl_read_material_use(SceneReader *reader, const YamlNode *node, uint32_t *id);

/* Loads the picture that `file` names. */
RaylaneStatus rl_read_image_file(SceneReader *reader, const YamlNode *file, RaylaneBitmap *bitmap);

/* Reads `{image: ...}` as one of a material's maps. `factor` reads the key of that name into the value that it scales.
 */
RaylaneStatus rl_read_map_keys(SceneReader *reader, const YamlNode *node, RaylaneMapUse use, YamlField factor,
                               RaylaneMap *map);

/* Three or four rows, into a RaylaneTransform. */
YamlRead rl_read_matrix;

/* Reads `matrix`, or `scale`, `rotate` and `translate`, from an object. `given` is one of those values, or null. */
RaylaneStatus rl_read_transform(const Yaml *yaml, const YamlNode *object, RaylaneTransform *transform,
                                const YamlNode **given);

/* One item of `objects`, as its shape's function gets it. */
typedef struct ObjectEntry {
    SceneReader *reader;
    const YamlNode *node;
    RaylaneScene *scene;
    RaylaneError *error;
    RaylaneObjectOptions options; /* set by rl_read_object_keys */
    RaylaneTransform transform;
    const YamlNode *transform_node;
} ObjectEntry;

/* Reads a shape's own keys together with those that every object takes. `what` is as in "a sphere". */
RaylaneStatus rl_read_object_keys(ObjectEntry *entry, const char *what, const YamlField *fields);

/* Returns the status of adding the object, with a refusal placed at the value that it mentions or else at `key`. */
RaylaneStatus rl_blame_object(const ObjectEntry *entry, const char *key, RaylaneStatus status);

RaylaneStatus rl_add_field_object(ObjectEntry *entry);

/* Reads the entry by its `shape` and adds it to the scene. */
RaylaneStatus rl_add_shape(ObjectEntry *entry);
