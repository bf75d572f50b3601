/* The keys of each shape. A new shape is a function here and a row in the table at the end. */
#include "io/path.h"
#include "io/scene_yaml.h"

#include <stdlib.h>

static const YamlNode *find(const ObjectEntry *entry, const char *key)
{
    return rl_yaml_find(entry->reader->yaml, entry->node, key);
}

static RaylaneStatus add_plane(ObjectEntry *entry)
{
    RaylanePlane plane = {0};
    const YamlField fields[] = {{"normal", rl_yaml_vector, plane.normal, .required = true},
                                {"point", rl_yaml_vector, plane.point},
                                {"offset", rl_yaml_number, &plane.offset},
                                {0}};
    RL_TRY(rl_read_object_keys(entry, "a plane", fields));
    if (find(entry, "point") && find(entry, "offset"))
        return rl_yaml_fail(entry->reader->yaml, find(entry, "offset"), "give a plane a point or an offset, not both");
    return rl_blame_object(entry, "normal", raylane_add_plane(entry->scene, &plane, &entry->options, entry->error));
}

static RaylaneStatus add_disc(ObjectEntry *entry)
{
    RaylaneDisc disc = {0};
    const YamlField fields[] = {{"center", rl_yaml_vector, disc.center},
                                {"normal", rl_yaml_vector, disc.normal, .required = true},
                                {"radius", rl_yaml_number, &disc.radius, .required = true},
                                {0}};
    RL_TRY(rl_read_object_keys(entry, "a disc", fields));
    return rl_blame_object(entry, "radius", raylane_add_disc(entry->scene, &disc, &entry->options, entry->error));
}

static RaylaneStatus add_box(ObjectEntry *entry)
{
    RaylaneBox box = {0};
    const YamlField fields[] = {
        {"min", rl_yaml_vector, box.min, .required = true}, {"max", rl_yaml_vector, box.max, .required = true}, {0}};
    RL_TRY(rl_read_object_keys(entry, "a box", fields));
    return rl_blame_object(entry, "max", raylane_add_box(entry->scene, &box, &entry->options, entry->error));
}

static RaylaneStatus add_sphere(ObjectEntry *entry)
{
    RaylaneSphere sphere = {0};
    const YamlField fields[] = {
        {"center", rl_yaml_vector, sphere.center}, {"radius", rl_yaml_number, &sphere.radius, .required = true}, {0}};
    RL_TRY(rl_read_object_keys(entry, "a sphere", fields));
    return rl_blame_object(entry, "radius", raylane_add_sphere(entry->scene, &sphere, &entry->options, entry->error));
}

static RaylaneStatus read_vertices(const Yaml *yaml, const YamlNode *node, void *into)
{
    return rl_yaml_array(yaml, node, rl_yaml_vector, sizeof(double[3]), into);
}

static RaylaneStatus add_polygon(ObjectEntry *entry)
{
    YamlArray vertices = {0};
    const YamlField fields[] = {{"vertices", read_vertices, &vertices, .required = true}, {0}};
    RaylaneStatus status = rl_read_object_keys(entry, "a polygon", fields);
    const RaylanePolygon polygon = {vertices.items, vertices.count};
    if (status == RAYLANE_OK)
        status = rl_blame_object(entry, "vertices",
                                 raylane_add_polygon(entry->scene, &polygon, &entry->options, entry->error));
    free(vertices.items);
    return status;
}

static RaylaneStatus read_triangle(const Yaml *yaml, const YamlNode *node, void *into)
{
    return rl_yaml_tuple(yaml, node, 3, "vertex indices", rl_yaml_unsigned, into, sizeof(uint32_t));
}

static RaylaneStatus read_triangles(const Yaml *yaml, const YamlNode *node, void *into)
{
    return rl_yaml_array(yaml, node, read_triangle, sizeof(uint32_t[3]), into);
}

/* The engine checks this too, but cannot say on which line. */
static RaylaneStatus check_indices(const ObjectEntry *entry, const RaylaneMesh *mesh)
{
    YamlCursor triangles = yaml_children(find(entry, "triangles"));
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const YamlNode *triangle = yaml_take(&triangles);
        for (int corner = 0; corner < 3; corner++)
            if (mesh->triangles[3 * i + corner] >= mesh->vertex_count)
                return rl_yaml_fail(entry->reader->yaml, triangle, "there is no vertex %u; the mesh has %zu, from 0",
                                    mesh->triangles[3 * i + corner], mesh->vertex_count);
    }
    return RAYLANE_OK;
}

static RaylaneStatus add_listed_mesh(ObjectEntry *entry)
{
    YamlArray vertices = {0}, triangles = {0};
    const YamlField fields[] = {{"file"},
                                {"vertices", read_vertices, &vertices, .required = true},
                                {"triangles", read_triangles, &triangles, .required = true},
                                {0}};
    RaylaneStatus status = rl_read_object_keys(entry, "a mesh with no file", fields);
    const RaylaneMesh mesh = {{vertices.items}, vertices.count, RAYLANE_FLOAT64, triangles.items, triangles.count};
    if (status == RAYLANE_OK)
        status = check_indices(entry, &mesh);
    if (status == RAYLANE_OK)
        status =
            rl_blame_object(entry, "triangles", raylane_add_mesh(entry->scene, &mesh, &entry->options, entry->error));
    free(vertices.items);
    free(triangles.items);
    return status;
}

/* A file is loaded once; later objects that name it are instances. */
static RaylaneStatus add_model(ObjectEntry *entry, const char *path)
{
    SceneReader *reader = entry->reader;
    const int32_t object = raylane_object_count(entry->scene);
    size_t source;
    if (rl_name_table_get(&reader->objects_by_file, path, &source)) {
        RL_TRY(rl_blame_object(entry, "file",
                               raylane_add_instance(entry->scene, (int32_t)source, &entry->options, entry->error)));
        return raylane_share_materials(reader->document->look, object, (int32_t)source, entry->error);
    }
    if (!rl_name_table_set(&reader->objects_by_file, path, (size_t)object))
        return rl_no_memory(entry->error);
    RaylaneModel model;
    RaylaneStatus status = rl_document_read_model(reader->document, path, &model, entry->error);
    if (status != RAYLANE_OK) {
        rl_yaml_locate(reader->yaml, find(entry, "file"));
        return status;
    }
    status = rl_document_add_model(reader->document, &model, &entry->options, entry->error);
    raylane_model_free(&model);
    return rl_blame_object(entry, "file", status);
}

static RaylaneStatus add_mesh(ObjectEntry *entry)
{
    const Yaml *yaml = entry->reader->yaml;
    const YamlNode *file = find(entry, "file");
    if (!file)
        return add_listed_mesh(entry);
    RL_TRY(rl_read_object_keys(entry, "a mesh from a file", (YamlField[]){{"file"}, {0}}));
    RL_TRY(rl_yaml_expect(yaml, file, YAML_SCALAR, "a file's name"));
    char *path = rl_path_beside(yaml->name, yaml_text(yaml, file));
    const RaylaneStatus status = path ? add_model(entry, path) : rl_no_memory(entry->error);
    free(path);
    return status;
}

static const struct {
    const char *name;
    RaylaneStatus (*add)(ObjectEntry *entry);
} shapes[] = {
    {"plane", add_plane},   {"disc", add_disc}, {"polygon", add_polygon},     {"box", add_box},
    {"sphere", add_sphere}, {"mesh", add_mesh}, {"sdf", rl_add_field_object},
};

RaylaneStatus rl_add_shape(ObjectEntry *entry)
{
    enum { SHAPES = sizeof shapes / sizeof *shapes };
    const Yaml *yaml = entry->reader->yaml;
    const YamlNode *name;
    RL_TRY(rl_yaml_require(yaml, entry->node, "an object", "shape", &name));
    const char *names[SHAPES];
    for (size_t i = 0; i < SHAPES; i++)
        names[i] = shapes[i].name;
    size_t shape;
    RL_TRY(rl_yaml_choice(yaml, name, "shape", names, SHAPES, &shape));
    return shapes[shape].add(entry);
}
