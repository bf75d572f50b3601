/* Model files as objects of a document. */
#include "base/error.h"
#include "io/document.h"
#include "io/path.h"
#include "io/upright.h"

#include <stdlib.h>

RaylaneStatus rl_document_read_model(RaylaneDocument *document, const char *path, RaylaneModel *model,
                                     RaylaneError *error)
{
    const RaylaneDocumentOptions *given = &document->options;
    const RaylaneModelOptions options = {given->scene.warnings, given->geometry_only, given->root,
                                         rl_document_file_log(document)};
    return raylane_model_load(path, &options, model, error);
}

/* Exporters also give a mirror's illumination model to glossy paint, so the stronger colour decides. */
static RaylaneMaterial convert_material(const RaylaneModelMaterial *given)
{
    const bool is_mirror = (given->illumination == 3 || given->illumination == 5) &&
                           vec3_reach(vec3_load(given->specular)) > vec3_reach(vec3_load(given->diffuse));
    const double *color = is_mirror ? given->specular : given->diffuse;
    RaylaneMaterial material = {.type = is_mirror ? RAYLANE_MATERIAL_MIRROR : RAYLANE_MATERIAL_DIFFUSE};
    for (int channel = 0; channel < 3; channel++)
        material.color.colors[0][channel] = lesser(greater(color[channel], 0), 1);
    return material;
}

static RaylaneStatus add_materials(RaylaneLook *look, const RaylaneModel *model, int32_t object, RaylaneError *error)
{
    uint32_t last = 0;
    for (size_t i = 0; i < model->material_count; i++) {
        const RaylaneMaterial material = convert_material(&model->materials[i]);
        RL_TRY(raylane_add_material(look, &material, &last, error));
    }
    const uint32_t first = last + 1 - (uint32_t)model->material_count;
    uint32_t *ids = malloc(model->triangle_count * sizeof *ids);
    if (!ids)
        return rl_no_memory(error);
    for (size_t i = 0; i < model->triangle_count; i++)
        ids[i] = model->triangle_materials[i] < 0 ? 0 : first + (uint32_t)model->triangle_materials[i];
    const RaylaneStatus status = raylane_set_primitive_materials(look, object, ids, model->triangle_count, error);
    free(ids);
    return status;
}

RaylaneStatus rl_document_add_model(RaylaneDocument *document, const RaylaneModel *model,
                                    const RaylaneObjectOptions *options, RaylaneError *error)
{
    const int32_t object = raylane_object_count(document->scene);
    const RaylaneMesh mesh = raylane_model_mesh(model);
    RL_TRY(raylane_add_mesh(document->scene, &mesh, options, error));
    return model->triangle_materials ? add_materials(document->look, model, object, error) : RAYLANE_OK;
}

RaylaneStatus rl_fill_from_model(RaylaneDocument *document, const char *path, RaylaneError *error)
{
    RaylaneModel model;
    RL_TRY(rl_document_read_model(document, path, &model, error));
    document->up = vec3(0, 0, 0);
    document->up.at[rl_has_extension(path, ".ply") ? rl_upright_axis(&model) : model.up] = 1;
    document->needs_ground = document->needs_light = true;
    const RaylaneStatus status = rl_document_add_model(document, &model, NULL, error);
    if (status != RAYLANE_OK)
        rl_prefix_error(error, "%s: ", path);
    raylane_model_free(&model);
    return status;
}
