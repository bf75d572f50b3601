#include "measure/annex.h"

#include "base/error.h"

#include <stdatomic.h>

typedef struct Order {
    const RaylaneScene *scene;
    AnnexKind kind;
    AnnexMaker *make;
} Order;

/* Of threads that make the same one at once, the first to finish keeps it. */
static bool make_annex(void *context, size_t id, unsigned worker)
{
    (void)worker;
    const Order *order = context;
    const Object *object = &order->scene->world.objects[id];
    if (object->kind != SHAPE_MESH || object->asset->annexes[order->kind])
        return true;
    Annex *annex = order->make(order->scene, object), *none = NULL;
    if (annex && !atomic_compare_exchange_strong(&object->asset->annexes[order->kind], &none, annex))
        annex->release(annex);
    return annex != NULL;
}

RaylaneStatus rl_make_annexes(const RaylaneScene *scene, AnnexKind kind, AnnexMaker *make, unsigned threads,
                              RaylaneError *error)
{
    World *world = (World *)&scene->world;
    if (world->has_annexes[kind])
        return RAYLANE_OK;
    const PoolJob job = {make_annex, &(Order){scene, kind, make}, (size_t)world->object_count, threads};
    RL_TRY(rl_pool_status(rl_pool_run(scene->pool, &job), error));
    world->has_annexes[kind] = true;
    return RAYLANE_OK;
}
