/* FBX, COLLADA and 3MF, through assimp. It is opened only when it is needed, as linking it would slow every start.
 * It runs in a child process, as a wrong count or index in a file can crash it. */
#include "io/model_draft.h"

#ifdef RAYLANE_ASSIMP_LIBRARY

#include "base/transform.h"
#include "io/assimp.h"
#include "io/isolate.h"
#include "io/path.h"

#include <assimp/postprocess.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>

static bool find_function(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

/* assimp turns a COLLADA file so that y is up. An FBX file names its axis, which later versions also turn. */
static RaylaneAxis up_axis(const AssimpReader *reader)
{
    const struct aiMetadata *data = reader->scene->mMetaData;
    for (unsigned i = 0; data && i < data->mNumProperties; i++) {
        if (strcmp(data->mKeys[i].data, "UpAxis") == 0 && data->mValues[i].mType == AI_INT32) {
            const int32_t axis = *(const int32_t *)data->mValues[i].mData;
            const RaylaneTransform turn = transform_of_node(reader->scene->mRootNode);
            const Vec3 up = rl_transform_vector(&turn, vec3(axis == 0, axis == 1, axis == 2));
            const double most = vec3_reach(up);
            return fabs(up.y) == most ? RAYLANE_AXIS_Y : fabs(up.z) == most ? RAYLANE_AXIS_Z : RAYLANE_AXIS_X;
        }
    }
    return reader->is_3mf ? RAYLANE_AXIS_Z : RAYLANE_AXIS_Y;
}

/* From memory, so that assimp opens no file that the model names. The scene goes when the child process does. */
static RaylaneStatus read_scene(AssimpReader *reader)
{
    ModelDraft *draft = reader->draft;
    const Input *input = draft->input;
    reader->scene = reader->assimp->import(input->bytes, (unsigned)input->size, aiProcess_ValidateDataStructure,
                                           strrchr(input->name, '.') + 1);
    if (!reader->scene)
        return rl_bad_input(draft->error, "%s: assimp cannot read it: %s", input->name, reader->assimp->last_error());
    /* Where a file has no meshes, assimp makes some up to show its nodes. */
    if (reader->scene->mFlags & AI_SCENE_FLAGS_INCOMPLETE)
        return RAYLANE_OK;
    draft->up = up_axis(reader);
    RL_TRY(rl_add_assimp_nodes(reader));
    return rl_list_assimp_materials(reader);
}

static void read_in_child(void *context)
{
    AssimpReader *reader = context;
    reader->status = read_scene(reader);
}

static void pass_results(void *context, Channel *channel)
{
    AssimpReader *reader = context;
    ModelDraft *draft = reader->draft;
    rl_pass(channel, &reader->status, sizeof reader->status);
    if (reader->status != RAYLANE_OK) {
        rl_pass(channel, draft->error, draft->error ? sizeof *draft->error : 0);
        return;
    }
    rl_pass(channel, &draft->up, sizeof draft->up);
    pass_list(channel, &draft->vertices);
    pass_list(channel, &draft->triangles);
    pass_list(channel, &draft->polygons);
    for (int use = 0; use < RAYLANE_ATTRIBUTE_USES; use++) {
        pass_list(channel, &draft->attributes[use].values);
        pass_list(channel, &draft->attributes[use].corners);
    }
    pass_list(channel, &reader->parts);
    pass_list(channel, &reader->materials);
    pass_list(channel, &reader->pictures);
    pass_list(channel, &reader->names);
    pass_list(channel, &reader->picture_bytes);
}

static RaylaneStatus read_all(AssimpReader *reader)
{
    const ModelDraft *draft = reader->draft;
    if (draft->input->size > UINT_MAX)
        return rl_bad_input(draft->error, "%s: a file of this format may have at most 4 GB", draft->input->name);
    const Isolation outcome = rl_isolate(read_in_child, pass_results, reader);
    if (outcome == ISOLATION_NO_RESOURCES)
        return rl_fail(draft->error, RAYLANE_NO_MEMORY, "%s: out of memory, or of processes to run assimp in",
                       draft->input->name);
    if (outcome == ISOLATION_CRASHED)
        return rl_bad_input(draft->error, "%s: assimp crashed on it; the file is probably damaged", draft->input->name);
    RL_TRY(reader->status);
    return rl_paint_assimp_parts(reader);
}

static RaylaneStatus import(ModelDraft *draft, const Assimp *assimp)
{
    AssimpReader reader = {draft, assimp, .is_3mf = rl_has_extension(draft->input->name, ".3mf")};
    const RaylaneStatus status = read_all(&reader);
    free(reader.parts.items);
    free(reader.materials.items);
    free(reader.pictures.items);
    free(reader.names.items);
    free(reader.picture_bytes.items);
    return status;
}

RaylaneStatus rl_read_with_assimp(ModelDraft *draft)
{
    void *library = dlopen(RAYLANE_ASSIMP_LIBRARY, RTLD_LAZY | RTLD_NODELETE);
    Assimp assimp;
    const bool usable = library && find_function(library, "aiImportFileFromMemory", &assimp.import) &&
                        find_function(library, "aiGetErrorString", &assimp.last_error) &&
                        find_function(library, "aiGetMaterialFloatArray", &assimp.material_floats) &&
                        find_function(library, "aiGetMaterialIntegerArray", &assimp.material_integers) &&
                        find_function(library, "aiGetMaterialString", &assimp.material_string);
    const RaylaneStatus status =
        usable ? import(draft, &assimp)
               : rl_fail(draft->error, RAYLANE_IO_FAILED, "%s: this format needs assimp; install libassimp-dev (%s)",
                         draft->input->name, dlerror());
    if (library)
        dlclose(library);
    return status;
}

#else

RaylaneStatus rl_read_with_assimp(ModelDraft *draft)
{
    return rl_fail(draft->error, RAYLANE_IO_FAILED,
                   "%s: this format needs assimp; install libassimp-dev and build Raylane again", draft->input->name);
}

#endif
