/* A mesh: its primitives, joined. Nodes share it unless they pose it. */
#include "io/gltf/primitive.h"

#include <stdlib.h>

static RaylaneStatus read_pieces(Gltf *gltf, const json_t *mesh, const Pose *pose, Assembly *pieces)
{
    JsonReader *json = &gltf->json;
    const json_t *primitives = rl_json_array(json, mesh, "primitives");
    const size_t count = json_array_size(primitives);
    RL_TRY(rl_gltf_spend(gltf, mesh, count, sizeof(RaylaneModel) + sizeof(Part)));
    if (!list_reserve(&pieces->meshes, count) || !list_reserve(&pieces->parts, count))
        return rl_no_memory(json->error);
    for (size_t i = 0; i < count; i++) {
        const json_t *primitive = json_array_get(primitives, i);
        if (!json_is_object(primitive))
            return rl_json_fail(json, primitives, "a primitive must be an object");
        RaylaneModel *piece = &pieces->meshes.items[pieces->meshes.count];
        RL_TRY(rl_gltf_read_primitive(gltf, primitive, pose, piece));
        if (piece->triangle_count)
            pieces->parts.items[pieces->parts.count++] = (Part){pieces->meshes.count++, rl_identity};
    }
    return json->status;
}

static RaylaneStatus add_joined(Gltf *gltf, const json_t *mesh, Assembly *pieces, size_t *id)
{
    Assembly *assembly = gltf->assembly;
    if (!list_reserve(&assembly->meshes, 1))
        return rl_no_memory(gltf->json.error);
    RaylaneModel *joined = &assembly->meshes.items[assembly->meshes.count];
    if (pieces->meshes.count == 1) {
        *joined = pieces->meshes.items[--pieces->meshes.count];
    } else {
        const RaylaneStatus status =
            rl_join_parts(pieces->meshes.items, pieces->parts.items, pieces->parts.count, joined, gltf->json.error);
        if (status != RAYLANE_OK) {
            rl_json_locate_error(&gltf->json, mesh);
            return status;
        }
    }
    *id = assembly->meshes.count++;
    return RAYLANE_OK;
}

static RaylaneStatus read_mesh(Gltf *gltf, const json_t *mesh, const json_t *weights, const json_t *skin, size_t *id)
{
    Pose pose = {.weights = weights ? weights : rl_json_array(&gltf->json, mesh, "weights")};
    Assembly pieces = {0};
    RaylaneStatus status = skin ? rl_gltf_read_joints(gltf, skin, &pose) : RAYLANE_OK;
    if (status == RAYLANE_OK)
        status = read_pieces(gltf, mesh, &pose, &pieces);
    if (status == RAYLANE_OK && pieces.meshes.count)
        status = add_joined(gltf, mesh, &pieces, id);
    rl_assembly_free(&pieces);
    free(pose.joints.items);
    return status;
}

/* Exporters also give a skin to rigid meshes, which then stay with their nodes. */
static bool has_joints(JsonReader *json, const json_t *mesh)
{
    const json_t *first = json_array_get(rl_json_array(json, mesh, "primitives"), 0);
    return json_object_get(rl_json_object(json, first, "attributes"), "JOINTS_0");
}

RaylaneStatus rl_gltf_mesh(Gltf *gltf, const json_t *node, size_t *id, bool *is_skinned)
{
    JsonReader *json = &gltf->json;
    const JsonItem mesh = rl_json_follow(json, node, "mesh", "meshes");
    const json_t *weights = rl_json_array(json, node, "weights");
    const json_t *skin = has_joints(json, mesh.json) ? rl_json_follow(json, node, "skin", "skins").json : NULL;
    *id = NO_MESH;
    *is_skinned = skin;
    if (!mesh.json || json->status != RAYLANE_OK)
        return json->status;
    if (weights || skin)
        return read_mesh(gltf, mesh.json, weights, skin, id);
    GltfMesh *shared = &gltf->meshes[mesh.index];
    if (!shared->is_read) {
        *shared = (GltfMesh){true, NO_MESH};
        RL_TRY(read_mesh(gltf, mesh.json, NULL, NULL, &shared->id));
    }
    *id = shared->id;
    return RAYLANE_OK;
}
