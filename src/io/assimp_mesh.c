/* From assimp's tree of nodes to one mesh. */
#include "io/assimp.h"

#include "base/transform.h"

static RaylaneStatus add_mesh(ModelDraft *draft, const struct aiMesh *mesh, const RaylaneTransform *world_from_mesh)
{
    const size_t first = draft->vertices.count;
    RL_TRY(rl_draft_check_count(draft, first + mesh->mNumVertices, "vertices"));
    RL_TRY(rl_draft_reserve(draft, mesh->mNumVertices, 0));
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        const struct aiVector3D at = mesh->mVertices[i];
        draft->vertices.items[draft->vertices.count++] = rl_transform_point(world_from_mesh, vec3(at.x, at.y, at.z));
    }
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        for (unsigned i = 0; i < face->mNumIndices; i++)
            if (!list_push(&draft->corners, (uint32_t)first + face->mIndices[i]))
                return rl_no_memory(draft->error);
        RL_TRY(rl_draft_end_face(draft));
    }
    return RAYLANE_OK;
}

static RaylaneStatus add_node(ModelDraft *draft, const struct aiScene *scene, const struct aiNode *node,
                              const RaylaneTransform *world_from_parent)
{
    const struct aiMatrix4x4 m = node->mTransformation;
    const RaylaneTransform parent_from_node = {
        {{m.a1, m.a2, m.a3, m.a4}, {m.b1, m.b2, m.b3, m.b4}, {m.c1, m.c2, m.c3, m.c4}}};
    const RaylaneTransform world_from_node = rl_transform_multiply(world_from_parent, &parent_from_node);
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        RL_TRY(add_mesh(draft, scene->mMeshes[node->mMeshes[i]], &world_from_node));
    for (unsigned i = 0; i < node->mNumChildren; i++)
        RL_TRY(add_node(draft, scene, node->mChildren[i], &world_from_node));
    return RAYLANE_OK;
}

RaylaneStatus rl_add_assimp_nodes(ModelDraft *draft, const struct aiScene *scene)
{
    return add_node(draft, scene, scene->mRootNode, &rl_identity);
}
