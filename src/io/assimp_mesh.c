/* From assimp's tree of nodes to one mesh. */
#include "io/assimp.h"

#include "base/transform.h"

/* One mesh at one node. */
typedef struct Instance {
    const struct aiMesh *mesh;
    RaylaneTransform world_from_mesh;
    RaylaneTransform for_normals; /* the inverse transpose, at some positive scale */
    bool mirrored;
    size_t first_vertex;
    size_t first_values[RAYLANE_ATTRIBUTE_USES];
    bool has[RAYLANE_ATTRIBUTE_USES];
} Instance;

static Instance instance_at(const struct aiMesh *mesh, const RaylaneTransform *world_from_mesh)
{
    Instance instance = {mesh, *world_from_mesh};
    Vec3 cofactors[3];
    for (int row = 0; row < 3; row++)
        cofactors[row] =
            vec3_cross(transform_row(world_from_mesh, (row + 1) % 3), transform_row(world_from_mesh, (row + 2) % 3));
    instance.mirrored = vec3_dot(cofactors[0], transform_row(world_from_mesh, 0)) < 0;
    for (int row = 0; row < 3; row++)
        vec3_store(instance.for_normals.rows[row], vec3_scale(cofactors[row], instance.mirrored ? -1 : 1));
    return instance;
}

static Vec3 vector_of(struct aiVector3D vector)
{
    return vec3(vector.x, vector.y, vector.z);
}

static RaylaneStatus add_values(ModelDraft *draft, const Instance *instance, RaylaneAttributeUse use)
{
    const struct aiMesh *mesh = instance->mesh;
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        double value[4] = {[3] = 1};
        if (use == RAYLANE_ATTRIBUTE_NORMAL)
            vec3_store(value, vec3_unit(rl_transform_vector(&instance->for_normals, vector_of(mesh->mNormals[i]))));
        else if (use == RAYLANE_ATTRIBUTE_COLOR)
            vec3_store(value, vec3(mesh->mColors[0][i].r, mesh->mColors[0][i].g, mesh->mColors[0][i].b));
        else
            vec3_store(value, vector_of(mesh->mTextureCoords[use - RAYLANE_ATTRIBUTE_UV0][i]));
        RL_TRY(rl_draft_add_value(draft, use, value));
    }
    return RAYLANE_OK;
}

static RaylaneStatus add_vertices(ModelDraft *draft, Instance *instance)
{
    const struct aiMesh *mesh = instance->mesh;
    instance->first_vertex = draft->vertices.count;
    for (unsigned i = 0; i < mesh->mNumVertices; i++)
        if (!list_push(&draft->vertices, rl_transform_point(&instance->world_from_mesh, vector_of(mesh->mVertices[i]))))
            return rl_no_memory(draft->error);
    const void *const arrays[RAYLANE_ATTRIBUTE_USES] = {[RAYLANE_ATTRIBUTE_NORMAL] = mesh->mNormals,
                                                        [RAYLANE_ATTRIBUTE_COLOR] = mesh->mColors[0],
                                                        [RAYLANE_ATTRIBUTE_UV0] = mesh->mTextureCoords[0],
                                                        [RAYLANE_ATTRIBUTE_UV1] = mesh->mTextureCoords[1]};
    for (RaylaneAttributeUse use = 0; use < RAYLANE_ATTRIBUTE_USES; use++) {
        instance->has[use] = arrays[use] && !draft->options->geometry_only;
        instance->first_values[use] = rl_draft_value_count(draft, use);
        if (instance->has[use])
            RL_TRY(add_values(draft, instance, use));
    }
    return RAYLANE_OK;
}

/* Fills the draft's `corners`, counting from `first`. A mirror would turn the face inside out, so there it runs back.
 */
static void list_corners(ModelDraft *draft, const Instance *instance, const struct aiFace *face, size_t first)
{
    const unsigned count = face->mNumIndices;
    for (unsigned i = 0; i < count; i++)
        draft->corners.items[i] = (uint32_t)first + face->mIndices[instance->mirrored && i > 0 ? count - i : i];
}

static RaylaneStatus add_face(ModelDraft *draft, const Instance *instance, const struct aiFace *face)
{
    const size_t first_triangle = draft->triangles.count;
    if (!list_reserve(&draft->corners, face->mNumIndices))
        return rl_no_memory(draft->error);
    list_corners(draft, instance, face, instance->first_vertex);
    draft->corners.count = face->mNumIndices;
    RL_TRY(rl_draft_end_face(draft));
    for (RaylaneAttributeUse use = 0; use < RAYLANE_ATTRIBUTE_USES; use++) {
        if (instance->has[use]) {
            list_corners(draft, instance, face, instance->first_values[use]);
            RL_TRY(rl_draft_set_corners(draft, use, first_triangle, draft->corners.items));
        }
    }
    return RAYLANE_OK;
}

/* Points and lines are passed over, as in an OBJ file. */
static RaylaneStatus add_mesh(AssimpReader *reader, const struct aiMesh *mesh, const RaylaneTransform *world_from_mesh)
{
    ModelDraft *draft = reader->draft;
    const size_t first_triangle = draft->triangles.count;
    Instance instance = instance_at(mesh, world_from_mesh);
    RL_TRY(add_vertices(draft, &instance));
    for (unsigned i = 0; i < mesh->mNumFaces; i++)
        if (mesh->mFaces[i].mNumIndices >= 3)
            RL_TRY(add_face(draft, &instance, &mesh->mFaces[i]));
    const AssimpPart part = {mesh->mMaterialIndex, first_triangle, draft->triangles.count};
    return part.end == first_triangle || list_push(&reader->parts, part) ? RAYLANE_OK : rl_no_memory(draft->error);
}

static RaylaneStatus add_node(AssimpReader *reader, const struct aiNode *node,
                              const RaylaneTransform *world_from_parent)
{
    const RaylaneTransform parent_from_node = transform_of_node(node);
    const RaylaneTransform world_from_node = rl_transform_multiply(world_from_parent, &parent_from_node);
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        RL_TRY(add_mesh(reader, reader->scene->mMeshes[node->mMeshes[i]], &world_from_node));
    for (unsigned i = 0; i < node->mNumChildren; i++)
        RL_TRY(add_node(reader, node->mChildren[i], &world_from_node));
    return RAYLANE_OK;
}

static uint64_t count_vertices(const struct aiScene *scene, const struct aiNode *node)
{
    uint64_t count = 0;
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        count += scene->mMeshes[node->mMeshes[i]]->mNumVertices;
    for (unsigned i = 0; i < node->mNumChildren; i++)
        count += count_vertices(scene, node->mChildren[i]);
    return count;
}

RaylaneStatus rl_add_assimp_nodes(AssimpReader *reader)
{
    const uint64_t vertex_count = count_vertices(reader->scene, reader->scene->mRootNode);
    RL_TRY(rl_draft_check_count(reader->draft, vertex_count, "vertices"));
    RL_TRY(rl_draft_reserve(reader->draft, vertex_count, 0));
    RL_TRY(add_node(reader, reader->scene->mRootNode, &rl_identity));
    rl_draft_decode_colors(reader->draft, 1, reader->is_3mf);
    return RAYLANE_OK;
}
