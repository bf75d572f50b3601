/* From a path to the reader of its format. */
#include "base/float_mode.h"
#include "io/gltf/gltf.h"
#include "io/model_draft.h"
#include "io/path.h"

typedef struct ModelFormat {
    const char *extension;
    RaylaneStatus (*read)(ModelDraft *draft);
    RaylaneAxis up;
} ModelFormat;

static const ModelFormat formats[] = {
    {".obj", rl_read_obj, RAYLANE_AXIS_Y},         {".ply", rl_read_ply, RAYLANE_AXIS_Z},
    {".stl", rl_read_stl, RAYLANE_AXIS_Z},         {".fbx", rl_read_with_assimp, RAYLANE_AXIS_Y},
    {".dae", rl_read_with_assimp, RAYLANE_AXIS_Y}, {".3mf", rl_read_with_assimp, RAYLANE_AXIS_Z},
};

static const ModelFormat *format_of(const char *path)
{
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (rl_has_extension(path, formats[i].extension))
            return &formats[i];
    return NULL;
}

bool raylane_is_model_path(const char *path)
{
    return rl_is_gltf_path(path) || format_of(path);
}

RaylaneStatus raylane_model_load(const char *path, const RaylaneModelOptions *options, RaylaneModel *model,
                                 RaylaneError *error)
{
    *model = (RaylaneModel){0};
    static const RaylaneModelOptions defaults;
    options = options ? options : &defaults;
    if (rl_is_gltf_path(path))
        return rl_read_flat_gltf(path, options, 0, model, error);
    const ModelFormat *format = format_of(path);
    if (!format)
        return rl_bad_input(error,
                            "%s: unknown model format; the name must end in .obj, .ply or .stl, in .glb or .gltf, "
                            "or in .fbx, .dae or .3mf",
                            path);
    Input input;
    RL_TRY(rl_input_open(path, &input, error));
    if (options->files.report)
        options->files.report(options->files.user, path);

    const FloatMode callers = float_mode_enter();
    ModelDraft draft = {
        .input = &input, .options = options, .warnings = &options->warnings, .error = error, .up = format->up};
    const RaylaneStatus status = rl_draft_finish(&draft, input.size ? format->read(&draft) : RAYLANE_OK, model);
    float_mode_leave(callers);

    rl_input_close(&input);
    return status;
}

RaylaneMesh raylane_model_mesh(const RaylaneModel *model)
{
    return (RaylaneMesh){.vertices = {model->vertices},
                         .vertex_count = model->vertex_count,
                         .triangles = model->triangles,
                         .triangle_count = model->triangle_count};
}
