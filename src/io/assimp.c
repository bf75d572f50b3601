/* FBX, COLLADA and 3MF, through assimp. It is opened only when it is needed, as linking it would slow every start. */
#include "io/model_draft.h"

#ifdef RAYLANE_ASSIMP_LIBRARY

#include "io/assimp.h"

#include <assimp/postprocess.h>
#include <dlfcn.h>
#include <limits.h>

typedef struct Assimp {
    __typeof__(aiImportFileFromMemory) *import;
    __typeof__(aiGetErrorString) *last_error;
    __typeof__(aiReleaseImport) *release;
} Assimp;

static bool find_function(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

/* From memory, so that assimp opens no file that the model names. */
static RaylaneStatus import(ModelDraft *draft, const Assimp *assimp)
{
    const Input *input = draft->input;
    if (input->size > UINT_MAX)
        return rl_bad_input(draft->error, "%s: a file of this format may have at most 4 GB", input->name);
    const struct aiScene *scene = assimp->import(input->bytes, (unsigned)input->size, aiProcess_ValidateDataStructure,
                                                 strrchr(input->name, '.') + 1);
    if (!scene)
        return rl_bad_input(draft->error, "%s: assimp cannot read it: %s", input->name, assimp->last_error());
    const RaylaneStatus status = rl_add_assimp_nodes(draft, scene);
    assimp->release(scene);
    return status;
}

RaylaneStatus rl_read_with_assimp(ModelDraft *draft)
{
    void *library = dlopen(RAYLANE_ASSIMP_LIBRARY, RTLD_LAZY | RTLD_NODELETE);
    Assimp assimp;
    const bool usable = library && find_function(library, "aiImportFileFromMemory", &assimp.import) &&
                        find_function(library, "aiGetErrorString", &assimp.last_error) &&
                        find_function(library, "aiReleaseImport", &assimp.release);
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
