/* From a list of objects to a world that rays can be traced in. Meshes keep their trees from one commit to the next. */
#include "base/error.h"
#include "base/float_mode.h"
#include "scene/scene.h"

#include <stdlib.h>

/* Smaller meshes are built side by side, one to a thread. */
enum { MIN_SHARED_BUILD = 65536 };

void rl_release_world(RaylaneScene *scene)
{
    free(scene->world.unbounded);
    free(scene->world.tree.rows);
    scene->world = (World){0};
    for (unsigned i = 0; i < rl_pool_size(scene->pool); i++) {
        free(scene->spare_scratch[i]);
        scene->spare_scratch[i] = NULL;
    }
}

typedef LIST(const Object *) ObjectList;

typedef struct MeshBuilds {
    const RaylaneScene *scene;
    ObjectList small, large;
    size_t small_triangles, all_triangles;
} MeshBuilds;

static size_t triangle_count(const Object *object)
{
    return ((const Mesh *)object->data.block)->triangle_count;
}

static RaylaneStatus build_mesh(const RaylaneScene *scene, const Object *object, const RaylaneProgress *progress,
                                RaylaneError *error)
{
    Asset *asset = object->asset;
    rl_release_annexes(asset);
    if (asset->state == TREE_STALE) {
        scene->kernels->refit_triangle_tree(object->data.block, scene->pool, &asset->tree);
    } else {
        const BuildOptions options = {scene->pool, progress, scene->quality == RAYLANE_QUALITY_HIGH};
        free(asset->tree.rows);
        RL_TRY(scene->kernels->build_triangle_tree(object->data.block, &options, &asset->tree, error));
    }
    asset->state = TREE_CURRENT;
    asset->edition++;
    return RAYLANE_OK;
}

static bool build_small_mesh(void *context, size_t item, unsigned worker)
{
    (void)worker;
    const MeshBuilds *builds = context;
    return build_mesh(builds->scene, builds->small.items[item], NULL, NULL) == RAYLANE_OK;
}

static bool list_unbuilt(MeshBuilds *builds)
{
    const RaylaneScene *scene = builds->scene;
    for (size_t i = 0; i < scene->objects.count; i++) {
        const Object *object = &scene->objects.items[i];
        if (object->kind != SHAPE_MESH || object->asset->state == TREE_CURRENT || object->asset->is_listed)
            continue;
        const bool is_small = triangle_count(object) < MIN_SHARED_BUILD;
        ObjectList *list = is_small ? &builds->small : &builds->large;
        if (!list_push(list, object))
            return false;
        object->asset->is_listed = true;
        builds->all_triangles += triangle_count(object);
        builds->small_triangles += is_small ? triangle_count(object) : 0;
    }
    return true;
}

static void unlist(const ObjectList *list)
{
    for (size_t i = 0; i < list->count; i++)
        list->items[i]->asset->is_listed = false;
    free(list->items);
}

/* Reports one part of the work as its share of the whole. */
typedef struct Stage {
    const RaylaneProgress *whole;
    double before, size, total;
} Stage;

static bool report_stage(void *user, double done)
{
    const Stage *stage = user;
    const RaylaneProgress *whole = stage->whole;
    return !whole || !whole->report || whole->report(whole->user, (stage->before + done * stage->size) / stage->total);
}

static void begin_stage(Stage *stage, size_t size)
{
    stage->before += stage->size;
    stage->size = (double)size;
}

static RaylaneStatus build_meshes(const RaylaneScene *scene, Stage *stage, RaylaneError *error)
{
    MeshBuilds builds = {scene};
    const RaylaneProgress progress = {report_stage, stage};
    RaylaneStatus status = list_unbuilt(&builds) ? RAYLANE_OK : rl_no_memory(error);
    stage->total += (double)builds.all_triangles;
    begin_stage(stage, builds.small_triangles);
    if (status == RAYLANE_OK)
        status = rl_pool_status(
            rl_pool_run(scene->pool, &(PoolJob){build_small_mesh, &builds, builds.small.count, .progress = &progress}),
            error);
    for (size_t i = 0; status == RAYLANE_OK && i < builds.large.count; i++) {
        begin_stage(stage, triangle_count(builds.large.items[i]));
        status = build_mesh(scene, builds.large.items[i], &progress, error);
    }
    unlist(&builds.small);
    unlist(&builds.large);
    return status;
}

static Bounds mesh_bounds(const RaylaneScene *scene, const Object *object)
{
    Placement *placement = object->placement;
    if (placement && placement->bounded_edition == object->asset->edition)
        return placement->bounds;
    const Bounds bounds =
        scene->kernels->tree_bounds(&object->asset->tree, &object_placement(object)->world_from_object);
    if (placement) {
        placement->bounds = bounds;
        placement->bounded_edition = object->asset->edition;
    }
    return bounds;
}

/* Widened by what rounding does to the bounds themselves, and to a ray on its way into the object's space. */
static Bounds padded_bounds(const RaylaneScene *scene, const Object *object)
{
    const Placement *placement = object_placement(object);
    const Bounds bounds = object->kind == SHAPE_MESH
                              ? mesh_bounds(scene, object)
                              : object_shape(scene, object)->bounds(&object->data, &placement->world_from_object);
    const double pad = (0x1p-48 + 4 * placement->drift) * (bounds_reach(bounds) + vec3_reach(placement->translation));
    return (Bounds){vec3_sub(bounds.min, vec3(pad, pad, pad)), vec3_add(bounds.max, vec3(pad, pad, pad))};
}

typedef struct Survey {
    BoundedItem *bounded;
    size_t bounded_count;
    double drift;
    double mesh_bytes;
} Survey;

static bool is_sheet(const Shape *shape, const Object *object)
{
    if (!shape->flat)
        return false;
    Form form;
    shape->find_form(&object->data, &form);
    return form.is_sheet;
}

static RaylaneStatus survey_object(const RaylaneScene *scene, int32_t id, World *world, Survey *survey,
                                   RaylaneError *error)
{
    const Object *object = &world->objects[id];
    if (object->is_removed)
        return RAYLANE_OK;
    world->has_placements |= object->placement != NULL;
    world->has_one_sided |= object->front_only;
    world->has_searches |= object_shape(scene, object)->search != NULL;
    if (is_sheet(object_shape(scene, object), object) && world->sheet_count++ == 0)
        world->first_sheet = id;
    if (!object_shape(scene, object)->bounds) {
        world->unbounded[world->unbounded_count++] = id;
        return RAYLANE_OK;
    }
    if (object->kind == SHAPE_MESH) {
        const Tree *tree = &object->asset->tree;
        if (!tree->rows)
            return RAYLANE_OK;
        world->stack_need = tree->stack_need > world->stack_need ? tree->stack_need : world->stack_need;
        survey->mesh_bytes += (double)tree->bytes / (double)object->asset->references;
    }
    const Bounds bounds = padded_bounds(scene, object);
    if (!vec3_is_finite(bounds.min) || !vec3_is_finite(bounds.max))
        return rl_bad_input(error, "object %d reaches beyond the range of doubles", id);
    survey->bounded[survey->bounded_count++] = (BoundedItem){bounds, id};
    survey->drift = greater(survey->drift, object_placement(object)->drift);
    return RAYLANE_OK;
}

static RaylaneStatus assemble_world(RaylaneScene *scene, Survey *survey, const RaylaneProgress *progress,
                                    RaylaneError *error)
{
    World *world = &scene->world;
    for (int32_t id = 0; id < world->object_count; id++)
        RL_TRY(survey_object(scene, id, world, survey, error));
    if (survey->bounded_count == 1 && world->objects[survey->bounded[0].id].kind == SHAPE_MESH) {
        world->sole_mesh = survey->bounded[0].id;
    } else if (survey->bounded_count > 0) {
        RL_TRY(scene->kernels->build_object_tree(survey->bounded, survey->bounded_count,
                                                 &(BuildOptions){scene->pool, progress}, &world->tree, error));
        world->tree.frame.drift += 4 * survey->drift;
        world->stack_need += world->tree.stack_need;
    }
    world->tree_bytes = (size_t)(survey->mesh_bytes + 0.5) + world->tree.bytes;
    return RAYLANE_OK;
}

static RaylaneStatus build_world(RaylaneScene *scene, const RaylaneProgress *progress, RaylaneError *error)
{
    const size_t count = scene->objects.count;
    size_t unbounded = 0;
    for (size_t i = 0; i < count; i++)
        unbounded += !object_shape(scene, &scene->objects.items[i])->bounds;
    rl_release_world(scene);
    scene->world =
        (World){scene->objects.items, (int32_t)count, malloc((unbounded + 1) * sizeof(int32_t)), .sole_mesh = -1};
    Survey survey = {malloc((count - unbounded + 1) * sizeof(BoundedItem))};
    const RaylaneStatus status = scene->world.unbounded && survey.bounded
                                     ? assemble_world(scene, &survey, progress, error)
                                     : rl_no_memory(error);
    free(survey.bounded);
    return status;
}

RaylaneStatus raylane_scene_commit(RaylaneScene *scene, const RaylaneProgress *progress, RaylaneError *error)
{
    if (!scene)
        return rl_bad_input(error, "raylane_scene_commit needs a scene");
    if (scene->is_committed)
        return RAYLANE_OK;
    const FloatMode callers = float_mode_enter();
    Stage stage = {progress, .total = (double)scene->objects.count + 1};
    RaylaneStatus status = build_meshes(scene, &stage, error);
    begin_stage(&stage, scene->objects.count + 1);
    if (status == RAYLANE_OK)
        status = build_world(scene, &(RaylaneProgress){report_stage, &stage}, error);
    if (status == RAYLANE_OK)
        report_stage(&stage, 1);
    float_mode_leave(callers);
    scene->is_committed = status == RAYLANE_OK;
    return status;
}
