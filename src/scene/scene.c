/* A scene's life, and its measurements. */
#include "scene/scene.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "simd/isa.h"

#include <stdlib.h>

extern const Kernels SIMD_VARIANTS(rl_kernels);

RaylaneStatus raylane_scene_create(const RaylaneSceneOptions *options, RaylaneScene **scene, RaylaneError *error)
{
    if (!scene)
        return rl_bad_input(error, "raylane_scene_create needs a place for the scene");
    *scene = NULL;
    const RaylaneSceneOptions given = options ? *options : (RaylaneSceneOptions){0};
    if ((unsigned)given.quality > RAYLANE_QUALITY_HIGH)
        return rl_bad_input(error, "%d is not a quality", (int)given.quality);
    RaylaneIsa isa;
    RL_TRY(rl_choose_isa(given.isa, &isa, error));
    RaylaneScene *made = malloc(sizeof *made);
    Pool *pool = made ? rl_pool_create(given.threads) : NULL;
    void *_Atomic *spares = pool ? calloc(rl_pool_size(pool), sizeof *spares) : NULL;
    if (!spares) {
        rl_pool_destroy(pool);
        free(made);
        return rl_no_memory(error);
    }
    *made = (RaylaneScene){.kernels = SIMD_VARIANT(rl_kernels, isa),
                           .isa = isa,
                           .quality = given.quality,
                           .pool = pool,
                           .spare_scratch = spares,
                           .warnings = given.warnings};
    *scene = made;
    return RAYLANE_OK;
}

void raylane_scene_destroy(RaylaneScene *scene)
{
    if (!scene)
        return;
    for (size_t i = 0; i < scene->objects.count; i++)
        rl_release_object(&scene->objects.items[i]);
    rl_release_world(scene);
    rl_pool_destroy(scene->pool);
    free((void *)scene->spare_scratch);
    free(scene->objects.items);
    free(scene);
}

int32_t raylane_object_count(const RaylaneScene *scene)
{
    return (int32_t)scene->objects.count;
}

void raylane_scene_bounds(const RaylaneScene *scene, double bounds[2][3])
{
    const FloatMode callers = float_mode_enter();
    Bounds all = bounds_empty();
    for (size_t i = 0; i < scene->objects.count; i++) {
        const Object *object = &scene->objects.items[i];
        const Shape *shape = object_shape(scene, object);
        if (!object->is_removed && shape->bounds)
            all = bounds_union(all, shape->bounds(&object->data, &object_placement(object)->world_from_object));
    }
    vec3_store(bounds[0], all.min);
    vec3_store(bounds[1], all.max);
    float_mode_leave(callers);
}

RaylaneSceneInfo raylane_scene_info(const RaylaneScene *scene)
{
    const FloatMode callers = float_mode_enter();
    RaylaneSceneInfo info = {
        .tree_bytes = scene->world.tree_bytes, .isa = scene->isa, .threads = rl_pool_size(scene->pool)};
    raylane_scene_bounds(scene, info.bounds);
    for (size_t i = 0; i < scene->objects.count; i++) {
        const Object *object = &scene->objects.items[i];
        const Shape *shape = object_shape(scene, object);
        if (object->is_removed)
            continue;
        info.objects++;
        if (!shape->bounds) {
            info.unbounded_objects++;
            continue;
        }
        info.area += shape->area(&object->data, &object_placement(object)->world_from_object);
        if (object->kind == SHAPE_MESH)
            info.triangles += ((const Mesh *)object->data.block)->triangle_count;
    }

    float_mode_leave(callers);
    return info;
}
