/* Linear blend skinning, in the pose that the joints' nodes have. */
#include "io/gltf/primitive.h"

#include <stdio.h>
#include <stdlib.h>

RaylaneStatus rl_gltf_read_joints(Gltf *gltf, const json_t *skin, Pose *pose)
{
    JsonReader *json = &gltf->json;
    const json_t *joints = rl_json_array(json, skin, "joints");
    const size_t count = json_array_size(joints);
    Accessor bindings;
    RL_TRY(rl_gltf_accessor(gltf, skin, "inverseBindMatrices", 16, 16, &bindings));
    if (count == 0)
        return rl_json_fail(json, skin, "it has no joints");
    if (bindings.json && bindings.count < count)
        return rl_json_fail(json, skin, "it has %zu joints but %zu inverse bind matrices", count, bindings.count);
    RL_TRY(rl_gltf_spend(gltf, skin, count, sizeof(RaylaneTransform)));
    for (size_t i = 0; i < count; i++) {
        const JsonItem node = rl_json_follow_entry(json, joints, i, "nodes");
        RL_TRY(json->status);
        double matrix[16] = {[0] = 1, [5] = 1, [10] = 1};
        if (bindings.json)
            rl_accessor_read(&bindings, i, matrix);
        const RaylaneTransform joint_from_mesh = transform_from_columns(matrix);
        if (!list_push(&pose->joints,
                       rl_transform_multiply(&gltf->nodes[node.index].world_from_node, &joint_from_mesh)))
            return rl_no_memory(json->error);
    }
    return RAYLANE_OK;
}

/* Each set gives a vertex four joints. */
enum { MAX_JOINT_SETS = 16 };

typedef struct Influences {
    Accessor joints[MAX_JOINT_SETS], weights[MAX_JOINT_SETS];
    unsigned sets;
} Influences;

static RaylaneStatus open_influences(Primitive *primitive, Influences *influences)
{
    for (unsigned set = 0; set < MAX_JOINT_SETS; influences->sets = ++set) {
        char name[24];
        snprintf(name, sizeof name, "JOINTS_%u", set);
        RL_TRY(rl_primitive_attribute(primitive, NULL, name, 4, 4, &influences->joints[set]));
        snprintf(name, sizeof name, "WEIGHTS_%u", set);
        RL_TRY(rl_primitive_attribute(primitive, NULL, name, 4, 4, &influences->weights[set]));
        if (!influences->joints[set].json || !influences->weights[set].json)
            break;
    }
    return RAYLANE_OK;
}

/* Rounded weights do not quite sum to 1, which would pull a vertex toward the origin. One with no weight follows the
 * first joint. */
static RaylaneStatus blend_joints(Primitive *primitive, const Pose *pose, const Influences *influences, size_t source,
                                  RaylaneTransform *blend)
{
    double total = 0;
    *blend = (RaylaneTransform){0};
    for (unsigned set = 0; set < influences->sets; set++) {
        double joints[4], weights[4];
        rl_accessor_read(&influences->joints[set], source, joints);
        rl_accessor_read(&influences->weights[set], source, weights);
        for (int k = 0; k < 4; k++) {
            if (!(weights[k] > 0))
                continue;
            if (!(joints[k] >= 0 && joints[k] < (double)pose->joints.count))
                return rl_json_fail(&primitive->gltf->json, primitive->json,
                                    "vertex %s follows joint %g, but the skin has %zu", rl_grouped(source).text,
                                    joints[k], pose->joints.count);
            for (int i = 0; i < 12; i++)
                blend->rows[i / 4][i % 4] += weights[k] * pose->joints.items[(size_t)joints[k]].rows[i / 4][i % 4];
            total += weights[k];
        }
    }
    for (int i = 0; total > 0 && i < 12; i++)
        blend->rows[i / 4][i % 4] /= total;
    if (total == 0)
        *blend = pose->joints.items[0];
    return RAYLANE_OK;
}

static RaylaneStatus move_vertices(Primitive *primitive, const Pose *pose, bool *is_mirrored)
{
    Influences influences = {0};
    RL_TRY(open_influences(primitive, &influences));
    for (size_t i = 0; i < primitive->sources.count; i++) {
        RaylaneTransform blend;
        RL_TRY(blend_joints(primitive, pose, &influences, primitive->sources.items[i], &blend));
        const Motion motion = rl_motion(&blend);
        rl_move_vertex(&primitive->mesh, i, &motion);
        is_mirrored[i] = motion.mirrors;
    }
    return RAYLANE_OK;
}

RaylaneStatus rl_primitive_skin(Primitive *primitive, const Pose *pose)
{
    RaylaneModel *mesh = &primitive->mesh;
    bool *is_mirrored = calloc(mesh->vertex_count, sizeof *is_mirrored);
    if (!is_mirrored)
        return rl_no_memory(primitive->gltf->json.error);
    const RaylaneStatus status = move_vertices(primitive, pose, is_mirrored);
    for (uint32_t *corners = mesh->triangles; corners < mesh->triangles + 3 * mesh->triangle_count; corners += 3)
        if (is_mirrored[corners[0]] && is_mirrored[corners[1]] && is_mirrored[corners[2]])
            reverse_corners(corners);
    free(is_mirrored);
    return status;
}
