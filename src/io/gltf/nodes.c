/* The node trees: where each node is, and what the scene's nodes hold. */
#include "io/gltf/accessor.h"

#include <stdlib.h>

typedef struct Trs {
    double translation[3], rotation[4], scale[3];
} Trs;

static const Trs at_rest = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};

/* The quaternion need not be unit, as it seldom is after rounding. */
static RaylaneTransform compose(const Trs *trs)
{
    const double x = trs->rotation[0], y = trs->rotation[1], z = trs->rotation[2], w = trs->rotation[3];
    const double norm = x * x + y * y + z * z + w * w, s = norm > 0 ? 2 / norm : 0;
    RaylaneTransform transform = {{{1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)},
                                   {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)},
                                   {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)}}};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            transform.rows[row][column] *= trs->scale[column];
        transform.rows[row][3] = trs->translation[row];
    }
    return transform;
}

static RaylaneTransform parent_from_node(JsonReader *json, const json_t *node)
{
    double matrix[16];
    if (rl_json_numbers(json, node, "matrix", matrix, 16))
        return transform_from_columns(matrix);
    Trs trs = at_rest;
    rl_json_numbers(json, node, "translation", trs.translation, 3);
    rl_json_numbers(json, node, "rotation", trs.rotation, 4);
    rl_json_numbers(json, node, "scale", trs.scale, 3);
    return compose(&trs);
}

typedef LIST(JsonItem) NodeStack;

/* Last first, so that they come off in order. */
static RaylaneStatus push_nodes(JsonReader *json, const json_t *indices, NodeStack *stack)
{
    for (size_t i = json_array_size(indices); i-- > 0;)
        if (!list_push(stack, rl_json_follow_entry(json, indices, i, "nodes")))
            return rl_no_memory(json->error);
    return json->status;
}

static RaylaneStatus push_roots(Gltf *gltf, NodeStack *stack)
{
    for (size_t i = rl_json_count(&gltf->json, "nodes"); i-- > 0;)
        if (!gltf->nodes[i].has_parent && !list_push(stack, rl_json_item(&gltf->json, "nodes", i)))
            return rl_no_memory(gltf->json.error);
    return gltf->json.status;
}

static RaylaneStatus find_parents(Gltf *gltf)
{
    JsonReader *json = &gltf->json;
    for (size_t i = 0, count = rl_json_count(json, "nodes"); i < count; i++) {
        const json_t *children = rl_json_array(json, rl_json_item(json, "nodes", i).json, "children");
        for (size_t k = 0; k < json_array_size(children); k++) {
            const JsonItem child = rl_json_follow_entry(json, children, k, "nodes");
            RL_TRY(json->status);
            GltfNode *node = &gltf->nodes[child.index];
            if (node->has_parent)
                return rl_json_fail(json, child.json,
                                    "it is a child of nodes[%zu] and again of nodes[%zu]; nodes must form trees, with "
                                    "no cycle or shared branch",
                                    node->parent, i);
            *node = (GltfNode){.has_parent = true, .parent = i};
        }
    }
    return json->status;
}

/* All of them, since a skin's joints need not be in the scene. With one parent each, those that no root leads to hang
 * from a cycle. */
static RaylaneStatus locate_nodes(Gltf *gltf, NodeStack *stack)
{
    JsonReader *json = &gltf->json;
    RL_TRY(find_parents(gltf));
    RL_TRY(push_roots(gltf, stack));
    while (stack->count) {
        const JsonItem item = stack->items[--stack->count];
        GltfNode *node = &gltf->nodes[item.index];
        const RaylaneTransform local = parent_from_node(json, item.json);
        node->world_from_node =
            node->has_parent ? rl_transform_multiply(&gltf->nodes[node->parent].world_from_node, &local) : local;
        node->is_located = true;
        RL_TRY(push_nodes(json, rl_json_array(json, item.json, "children"), stack));
    }
    for (size_t i = 0, count = rl_json_count(json, "nodes"); i < count; i++)
        if (!gltf->nodes[i].is_located)
            return rl_json_fail(json, rl_json_item(json, "nodes", i).json, "its ancestors form a cycle");
    return RAYLANE_OK;
}

/* The engine takes no transform that flattens, so a mesh pressed into a plane becomes a mesh of its own. */
static RaylaneStatus add_pressed_part(Gltf *gltf, const json_t *node, const Part *part)
{
    Assembly *assembly = gltf->assembly;
    const Motion motion = rl_motion(&part->world_from_mesh);
    double area_scale = 0;
    for (int row = 0; row < 3; row++)
        area_scale += vec3_reach(transform_row(&motion.normals, row));
    if (area_scale == 0) /* the usual way to hide a part */
        return RAYLANE_OK;
    const RaylaneModel *mesh = &assembly->meshes.items[part->mesh];
    RL_TRY(rl_gltf_spend(gltf, node, mesh->vertex_count + mesh->triangle_count, sizeof(Vec3)));
    if (!list_reserve(&assembly->meshes, 1) ||
        !list_push(&assembly->parts, (Part){assembly->meshes.count, rl_identity}))
        return rl_no_memory(gltf->json.error);
    RL_TRY(rl_join_parts(assembly->meshes.items, part, 1, &assembly->meshes.items[assembly->meshes.count],
                         gltf->json.error));
    assembly->meshes.count++;
    return RAYLANE_OK;
}

static RaylaneStatus add_part(Gltf *gltf, const json_t *node, Part part)
{
    for (int i = 0; i < 12; i++)
        if (!isfinite(part.world_from_mesh.rows[i / 4][i % 4]))
            return rl_json_fail(&gltf->json, node, "its transform is not finite");
    Placement unused;
    if (rl_place(&part.world_from_mesh, &unused, NULL) != RAYLANE_OK)
        return add_pressed_part(gltf, node, &part);
    return list_push(&gltf->assembly->parts, part) ? RAYLANE_OK : rl_no_memory(gltf->json.error);
}

static RaylaneStatus add_instances(Gltf *gltf, const json_t *node, const json_t *attributes, const Part *whole)
{
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    static const unsigned widths[] = {3, 4, 3};
    Accessor accessors[3];
    size_t count = 1;
    bool is_counted = false;
    for (int k = 0; k < 3; k++) {
        RL_TRY(rl_gltf_accessor(gltf, attributes, names[k], widths[k], widths[k], &accessors[k]));
        if (!accessors[k].json)
            continue;
        if (is_counted && accessors[k].count != count)
            return rl_json_fail(&gltf->json, attributes, "%s has %s elements for %s instances", names[k],
                                rl_grouped(accessors[k].count).text, rl_grouped(count).text);
        count = accessors[k].count;
        is_counted = true;
    }
    RL_TRY(rl_gltf_spend(gltf, node, count, sizeof(Part) + sizeof(Placement)));
    for (size_t i = 0; i < count; i++) {
        Trs trs = at_rest;
        double *const values[] = {trs.translation, trs.rotation, trs.scale};
        for (int k = 0; k < 3; k++)
            if (accessors[k].json)
                rl_accessor_read(&accessors[k], i, values[k]);
        const RaylaneTransform node_from_mesh = compose(&trs);
        RL_TRY(
            add_part(gltf, node, (Part){whole->mesh, rl_transform_multiply(&whole->world_from_mesh, &node_from_mesh)}));
    }
    return RAYLANE_OK;
}

static RaylaneStatus show_node(Gltf *gltf, const json_t *node, const RaylaneTransform *world_from_node)
{
    JsonReader *json = &gltf->json;
    RL_TRY(rl_gltf_add_camera(gltf, node, world_from_node));
    RL_TRY(rl_gltf_add_light(gltf, node, world_from_node));
    const json_t *instances =
        rl_json_object(json, rl_json_extension(json, node, "EXT_mesh_gpu_instancing"), "attributes");
    Part part;
    bool is_skinned;
    RL_TRY(rl_gltf_mesh(gltf, node, &part.mesh, &is_skinned));
    if (part.mesh == NO_MESH)
        return RAYLANE_OK;
    part.world_from_mesh = is_skinned ? rl_identity : *world_from_node;
    return instances ? add_instances(gltf, node, instances, &part) : add_part(gltf, node, part);
}

static RaylaneStatus show_scene(Gltf *gltf, NodeStack *stack)
{
    JsonReader *json = &gltf->json;
    const json_t *scene = rl_json_follow(json, json->root, "scene", "scenes").json;
    if (!scene && rl_json_count(json, "scenes"))
        scene = rl_json_item(json, "scenes", 0).json;
    RL_TRY(scene ? push_nodes(json, rl_json_array(json, scene, "nodes"), stack) : push_roots(gltf, stack));
    while (stack->count) {
        const JsonItem item = stack->items[--stack->count];
        GltfNode *node = &gltf->nodes[item.index];
        if (node->is_shown) /* some writers list children in the scene as well */
            continue;
        node->is_shown = true;
        RL_TRY(show_node(gltf, item.json, &node->world_from_node));
        RL_TRY(push_nodes(json, rl_json_array(json, item.json, "children"), stack));
    }
    return RAYLANE_OK;
}

RaylaneStatus rl_gltf_read_scene(Gltf *gltf)
{
    NodeStack stack = {0};
    RaylaneStatus status = locate_nodes(gltf, &stack);
    if (status == RAYLANE_OK)
        status = show_scene(gltf, &stack);
    free(stack.items);
    return status;
}
