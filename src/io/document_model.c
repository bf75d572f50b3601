/* Model files as objects of a document. */
#include "base/error.h"
#include "io/document.h"
#include "io/gltf/gltf.h"
#include "io/path.h"
#include "io/upright.h"

#include <stdlib.h>

static RaylaneModelOptions model_options(RaylaneDocument *document)
{
    const RaylaneDocumentOptions *given = &document->options;
    return (RaylaneModelOptions){given->scene.warnings, given->geometry_only, given->root,
                                 rl_document_file_log(document)};
}

RaylaneStatus rl_document_read_model(RaylaneDocument *document, const char *path, RaylaneModel *model,
                                     RaylaneError *error)
{
    const RaylaneModelOptions options = model_options(document);
    if (rl_is_gltf_path(path)) /* the only reader with threads to cap */
        return rl_read_flat_gltf(path, &options, document->options.scene.threads, model, error);
    return raylane_model_load(path, &options, model, error);
}

/* Adds a model's bitmaps and materials, and sets the id of its first material. */
static RaylaneStatus add_palette(RaylaneLook *look, const RaylaneModel *model, uint32_t *first, RaylaneError *error)
{
    uint32_t last = 0;
    for (size_t i = 0; i < model->bitmap_count; i++)
        RL_TRY(raylane_add_bitmap(look, &model->bitmaps[i], &last, error));
    const uint32_t earlier_bitmaps = last - (uint32_t)model->bitmap_count;
    for (size_t i = 0; i < model->material_count; i++) {
        RaylaneMaterial material = model->materials[i].material;
        for (RaylaneMapUse use = 0; use < RAYLANE_MAP_USES; use++)
            material.maps[use].bitmap += material.maps[use].bitmap ? earlier_bitmaps : 0;
        const RaylaneStatus status = raylane_add_material(look, &material, &last, error);
        if (status != RAYLANE_OK) {
            rl_prefix_error(error, "the material \"%s\": ", model->materials[i].name);
            return status;
        }
    }
    *first = last + 1 - (uint32_t)model->material_count;
    return RAYLANE_OK;
}

static RaylaneStatus assign_materials(RaylaneLook *look, int32_t object, const RaylaneModel *model, uint32_t first,
                                      RaylaneError *error)
{
    uint32_t *ids = calloc(model->triangle_count, sizeof *ids);
    if (!ids)
        return rl_no_memory(error);
    bool is_uniform = true;
    for (size_t i = 0; i < model->triangle_count; i++) {
        ids[i] = model->triangle_materials[i] < 0 ? 0 : first + (uint32_t)model->triangle_materials[i];
        is_uniform &= ids[i] == ids[0];
    }
    const RaylaneStatus status = is_uniform
                                     ? raylane_set_material(look, object, ids[0], error)
                                     : raylane_set_primitive_materials(look, object, ids, model->triangle_count, error);
    free(ids);
    return status;
}

static RaylaneStatus add_surface(RaylaneDocument *document, const RaylaneModel *model, uint32_t first_material,
                                 const RaylaneObjectOptions *options, RaylaneError *error)
{
    const int32_t object = raylane_object_count(document->scene);
    const RaylaneMesh mesh = raylane_model_mesh(model);
    RL_TRY(raylane_add_mesh(document->scene, &mesh, options, error));
    if (model->triangle_materials)
        RL_TRY(assign_materials(document->look, object, model, first_material, error));
    for (RaylaneAttributeUse use = 0; use < RAYLANE_ATTRIBUTE_USES; use++)
        if (model->attributes[use].values)
            return raylane_set_attributes(document->look, object, model->attributes, model->triangle_count, error);
    return RAYLANE_OK;
}

RaylaneStatus rl_document_add_model(RaylaneDocument *document, const RaylaneModel *model,
                                    const RaylaneObjectOptions *options, RaylaneError *error)
{
    uint32_t first_material;
    RL_TRY(add_palette(document->look, model, &first_material, error));
    return add_surface(document, model, first_material, options, error);
}

/* A mesh's first part brings its geometry, which is then released, and the others are instances of that object. */
static RaylaneStatus add_parts(RaylaneDocument *document, Assembly *assembly, int32_t *first_objects,
                               RaylaneError *error)
{
    uint32_t first_material;
    RL_TRY(add_palette(document->look, &assembly->palette, &first_material, error));
    raylane_model_free(&assembly->palette);
    for (size_t i = 0; i < assembly->parts.count; i++) {
        const Part *part = &assembly->parts.items[i];
        const RaylaneObjectOptions options = {&part->world_from_mesh};
        const int32_t object = raylane_object_count(document->scene);
        RaylaneModel *mesh = &assembly->meshes.items[part->mesh];
        if (mesh->triangles) {
            RL_TRY(add_surface(document, mesh, first_material, &options, error));
            raylane_model_free(mesh);
            first_objects[part->mesh] = object;
        } else {
            RL_TRY(raylane_add_instance(document->scene, first_objects[part->mesh], &options, error));
            RL_TRY(raylane_share_materials(document->look, object, first_objects[part->mesh], error));
        }
    }
    return RAYLANE_OK;
}

static RaylaneStatus add_assembly(RaylaneDocument *document, Assembly *assembly, RaylaneError *error)
{
    for (size_t i = 0; i < assembly->cameras.count; i++)
        if (!list_push(&document->cameras, assembly->cameras.items[i]))
            return rl_no_memory(error);
    for (size_t i = 0; i < assembly->suns.count; i++)
        RL_TRY(raylane_add_sun(document->look, &assembly->suns.items[i], error));
    for (size_t i = 0; i < assembly->point_lights.count; i++)
        RL_TRY(raylane_add_point_light(document->look, &assembly->point_lights.items[i], error));
    for (size_t i = 0; i < assembly->spot_lights.count; i++)
        RL_TRY(raylane_add_spot_light(document->look, &assembly->spot_lights.items[i], error));
    int32_t *first_objects = calloc(assembly->meshes.count, sizeof *first_objects);
    const RaylaneStatus status =
        first_objects ? add_parts(document, assembly, first_objects, error) : rl_no_memory(error);
    free(first_objects);
    return status;
}

static RaylaneStatus fill_from_gltf(RaylaneDocument *document, const char *path, RaylaneError *error)
{
    const RaylaneModelOptions options = model_options(document);
    Assembly assembly;
    RL_TRY(rl_read_gltf(path, &options, document->options.scene.threads, &assembly, error));
    document->up.at[assembly.palette.up] = 1;
    const RaylaneStatus status = add_assembly(document, &assembly, error);
    if (status != RAYLANE_OK)
        rl_prefix_error(error, "%s: ", path);
    rl_assembly_free(&assembly);
    return status;
}

static RaylaneStatus fill_from_mesh(RaylaneDocument *document, const char *path, RaylaneError *error)
{
    RaylaneModel model;
    RL_TRY(rl_document_read_model(document, path, &model, error));
    document->up.at[rl_has_extension(path, ".ply") ? rl_upright_axis(&model) : model.up] = 1;
    const RaylaneStatus status = rl_document_add_model(document, &model, NULL, error);
    if (status != RAYLANE_OK)
        rl_prefix_error(error, "%s: ", path);
    raylane_model_free(&model);
    return status;
}

RaylaneStatus rl_fill_from_model(RaylaneDocument *document, const char *path, RaylaneError *error)
{
    document->up = vec3(0, 0, 0);
    document->needs_ground = document->needs_light = true;
    return (rl_is_gltf_path(path) ? fill_from_gltf : fill_from_mesh)(document, path, error);
}
