/* Adding, changing and removing objects. */
#include "base/error.h"
#include "base/float_mode.h"
#include "scene/scene.h"
#include "shapes/field/outline.h"

#include <stdlib.h>

void rl_release_annexes(Asset *asset)
{
    for (int kind = 0; kind < ANNEX_KINDS; kind++) {
        Annex *annex = asset->annexes[kind];
        if (annex)
            annex->release(annex);
        asset->annexes[kind] = NULL;
    }
}

void rl_release_object(Object *object)
{
    free(object->placement);
    if (!object->asset || --object->asset->references > 0)
        return;
    rl_release_annexes(object->asset);
    free(object->data.block);
    free(object->asset->tree.rows);
    free(object->asset);
}

static bool is_identity(const RaylaneTransform *transform)
{
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            if (transform->rows[row][column] != rl_identity.rows[row][column])
                return false;
    return true;
}

static RaylaneStatus apply_options(const RaylaneObjectOptions *options, Object *object, RaylaneError *error)
{
    if ((unsigned)options->sides > RAYLANE_SIDES_FRONT)
        return rl_bad_input(error, "sides must be RAYLANE_SIDES_BOTH or RAYLANE_SIDES_FRONT");
    object->mask = options->mask ? options->mask : UINT32_MAX;
    object->front_only = options->sides == RAYLANE_SIDES_FRONT;
    if (!options->world_from_object || is_identity(options->world_from_object))
        return RAYLANE_OK;
    object->placement = malloc(sizeof *object->placement);
    return object->placement ? rl_place(options->world_from_object, object->placement, error) : rl_no_memory(error);
}

static RaylaneStatus define_geometry(const RaylaneScene *scene, const void *description, Object *object,
                                     RaylaneError *error)
{
    const Shape *shape = object_shape(scene, object);
    if (shape->has_block) {
        object->asset = calloc(1, sizeof *object->asset);
        if (!object->asset)
            return rl_no_memory(error);
        object->asset->references = 1;
    }
    return shape->define(description, &scene->warnings, &object->data, error);
}

/* Adds `object`, first defining its geometry if there is a `description`. On failure it releases the object. */
static RaylaneStatus add(RaylaneScene *scene, Object object, const void *description,
                         const RaylaneObjectOptions *options, RaylaneError *error)
{
    const FloatMode callers = float_mode_enter();
    RaylaneStatus status = apply_options(options ? options : &(RaylaneObjectOptions){0}, &object, error);
    if (status == RAYLANE_OK && description)
        status = define_geometry(scene, description, &object, error);
    float_mode_leave(callers);
    if (status == RAYLANE_OK && scene->objects.count == MAX_OBJECTS)
        status = rl_bad_input(error, "a scene may have at most %d objects", MAX_OBJECTS);
    if (status == RAYLANE_OK && !list_push(&scene->objects, object))
        status = rl_no_memory(error);
    if (status == RAYLANE_OK)
        scene->is_committed = false;
    else
        rl_release_object(&object);
    return status;
}

static RaylaneStatus add_shape(RaylaneScene *scene, ShapeKind kind, const void *description,
                               const RaylaneObjectOptions *options, RaylaneError *error)
{
    if (!scene || !description)
        return rl_bad_input(error, "adding an object needs a scene and a shape");
    return add(scene, (Object){.kind = (uint8_t)kind}, description, options, error);
}

RaylaneStatus raylane_add_plane(RaylaneScene *scene, const RaylanePlane *plane, const RaylaneObjectOptions *options,
                                RaylaneError *error)
{
    return add_shape(scene, SHAPE_PLANE, plane, options, error);
}

RaylaneStatus raylane_add_disc(RaylaneScene *scene, const RaylaneDisc *disc, const RaylaneObjectOptions *options,
                               RaylaneError *error)
{
    return add_shape(scene, SHAPE_DISC, disc, options, error);
}

RaylaneStatus raylane_add_polygon(RaylaneScene *scene, const RaylanePolygon *polygon,
                                  const RaylaneObjectOptions *options, RaylaneError *error)
{
    return add_shape(scene, SHAPE_POLYGON, polygon, options, error);
}

RaylaneStatus raylane_add_box(RaylaneScene *scene, const RaylaneBox *box, const RaylaneObjectOptions *options,
                              RaylaneError *error)
{
    return add_shape(scene, SHAPE_BOX, box, options, error);
}

RaylaneStatus raylane_add_sphere(RaylaneScene *scene, const RaylaneSphere *sphere, const RaylaneObjectOptions *options,
                                 RaylaneError *error)
{
    return add_shape(scene, SHAPE_SPHERE, sphere, options, error);
}

RaylaneStatus raylane_add_mesh(RaylaneScene *scene, const RaylaneMesh *mesh, const RaylaneObjectOptions *options,
                               RaylaneError *error)
{
    return add_shape(scene, SHAPE_MESH, mesh, options, error);
}

RaylaneStatus raylane_add_field(RaylaneScene *scene, const RaylaneField *field, const RaylaneObjectOptions *options,
                                RaylaneError *error)
{
    Outline outline = {0};
    if (field)
        RL_TRY(rl_outline_field(field, NULL, &outline, error));
    return add_shape(scene, bounds_are_finite(outline.bounds) ? SHAPE_FIELD : SHAPE_ENDLESS_FIELD, field, options,
                     error);
}

RaylaneStatus rl_find_object(const RaylaneScene *scene, int32_t id, Object **object, RaylaneError *error)
{
    if (!scene || id < 0 || (size_t)id >= scene->objects.count || scene->objects.items[id].is_removed)
        return rl_bad_input(error, "the scene has no object %d", id);
    *object = &scene->objects.items[id];
    return RAYLANE_OK;
}

RaylaneStatus raylane_add_instance(RaylaneScene *scene, int32_t source, const RaylaneObjectOptions *options,
                                   RaylaneError *error)
{
    Object *original;
    RL_TRY(rl_find_object(scene, source, &original, error));
    if (original->asset)
        original->asset->references++;
    return add(scene, (Object){.asset = original->asset, .kind = original->kind, .data = original->data}, NULL, options,
               error);
}

RaylaneStatus raylane_place_object(RaylaneScene *scene, int32_t object, const RaylaneObjectOptions *options,
                                   RaylaneError *error)
{
    Object *found;
    RL_TRY(rl_find_object(scene, object, &found, error));
    Object placed = {.asset = found->asset, .kind = found->kind, .data = found->data};
    const FloatMode callers = float_mode_enter();
    const RaylaneStatus status = apply_options(options ? options : &(RaylaneObjectOptions){0}, &placed, error);
    float_mode_leave(callers);
    free(status == RAYLANE_OK ? found->placement : placed.placement);
    RL_TRY(status);
    *found = placed;
    scene->is_committed = false;
    return RAYLANE_OK;
}

RaylaneStatus raylane_remove_object(RaylaneScene *scene, int32_t object, RaylaneError *error)
{
    Object *found;
    RL_TRY(rl_find_object(scene, object, &found, error));
    rl_release_object(found);
    *found = (Object){.is_removed = true};
    scene->is_committed = false;
    return RAYLANE_OK;
}

RaylaneStatus raylane_move_vertices(RaylaneScene *scene, int32_t object, const RaylaneMovedVertices *moved,
                                    RaylaneError *error)
{
    Object *found;
    RL_TRY(rl_find_object(scene, object, &found, error));
    if (found->kind != SHAPE_MESH || !moved)
        return rl_bad_input(error, "raylane_move_vertices needs a mesh and its new vertices");
    Mesh *mesh = found->data.block;
    const bool was_finite = mesh->all_finite;
    const FloatMode callers = float_mode_enter();
    const RaylaneStatus status = rl_mesh_move(moved, &scene->warnings, mesh, error);
    float_mode_leave(callers);
    RL_TRY(status);
    /* A tree has no place for triangles that were left out, and no way to leave others out. */
    Asset *asset = found->asset;
    const bool can_refit = asset->state != TREE_MISSING && asset->tree.rows && was_finite && mesh->all_finite;
    asset->state = can_refit && !moved->rebuild ? TREE_STALE : TREE_MISSING;
    scene->is_committed = false;
    return RAYLANE_OK;
}
