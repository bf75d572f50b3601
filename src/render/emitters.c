#include "render/emitters.h"

#include "base/memory.h"
#include "render/paint.h"

#include <stdlib.h>

typedef LIST(BoxedItem) ItemList;

/* One with no power is left for scattered rays to find. Returns false if there is no memory. */
static bool list_emitter(Emitters *emitters, ItemList *items, Emitter emitter, Bounds bounds, double power)
{
    if (!(power > 0 && power <= DBL_MAX))
        return true;
    const BoxedItem item = {bounds, power, (uint32_t)items->count};
    return items->count < INT32_MAX && list_push(items, item) && list_push(&emitters->all, emitter);
}

/* Over the whole primitive, roughly. */
static double mean_radiance(const Spot *spot)
{
    const RaylaneMap *map = &spot->material->given.maps[RAYLANE_MAP_EMISSION];
    const Quad emission = spot->material->finish.emission;
    return brightness(map->bitmap ? emission * rl_read_map(spot, map) : emission);
}

static bool list_primitives(Emitters *emitters, ItemList *items, int32_t id)
{
    const Object *object = &emitters->scene->world.objects[id];
    const Shape *shape = object_shape(emitters->scene, object);
    Spot spot = {emitters->look, look_coat(emitters->look, id),
                 .chart = {{1.0 / 3, 1.0 / 3}, {vec3(1, 0, 0), vec3(0, 1, 0)}}};
    if (object->is_removed || !shape->pick_glint || !(spot.coat->traits & TRAIT_EMITS))
        return true;
    const RaylaneTransform *transform = &object_placement(object)->world_from_object;
    const size_t count = shape->count_primitives ? shape->count_primitives(&object->data) : 1;
    for (; (size_t)spot.primitive < count; spot.primitive++) {
        spot.material = coat_material(spot.look, spot.coat, spot.primitive);
        if (!(spot.material->traits & TRAIT_EMITS))
            continue;
        const Extent extent =
            shape->measure_primitive
                ? shape->measure_primitive(&object->data, spot.primitive, transform)
                : (Extent){shape->bounds(&object->data, transform), shape->area(&object->data, transform)};
        /* On average over all directions, a side shows a quarter of its area. */
        const double shown = extent.area * (spot.material->given.emits_from_back ? 0.5 : 0.25);
        if (!list_emitter(emitters, items, (Emitter){id, spot.primitive, object->kind, .material = spot.material},
                          extent.bounds, shown * mean_radiance(&spot)))
            return false;
    }
    return true;
}

static bool list_all(Emitters *emitters, bool with_lamps, ItemList *items)
{
    for (size_t i = 0; with_lamps && i < emitters->look->lamps.count; i++) {
        const Lamp *lamp = &emitters->look->lamps.items[i];
        const double power = (lamp->intensity.x + lamp->intensity.y + lamp->intensity.z) / 3;
        if (!list_emitter(emitters, items, (Emitter){-1, (int32_t)i, SHAPE_KINDS},
                          (Bounds){lamp->position, lamp->position}, power))
            return false;
    }
    for (int32_t id = 0; emitters->look->traits & TRAIT_EMITS && id < emitters->scene->world.object_count; id++)
        if (!list_primitives(emitters, items, id))
            return false;
    return true;
}

static bool rank_all(Emitters *emitters, const ItemList *items)
{
    emitters->tree = (LightTree){rl_allocate(2 * items->count - 1, sizeof(LightNode)), (uint32_t)items->count};
    emitters->by_rank = rl_allocate(items->count, sizeof(uint32_t));
    if (!emitters->tree.nodes || !emitters->by_rank)
        return false;
    rl_build_light_tree(items->items, &emitters->tree);
    for (uint32_t rank = 0; rank < items->count; rank++) {
        emitters->by_rank[rank] = items->items[rank].id;
        emitters->all.items[items->items[rank].id].rank = rank;
    }
    return true;
}

RaylaneStatus rl_find_emitters(Emitters *emitters, bool with_lamps, RaylaneError *error)
{
    ItemList items = {0};
    const bool is_done = list_all(emitters, with_lamps, &items) && (items.count == 0 || rank_all(emitters, &items));
    free(items.items);
    return is_done ? RAYLANE_OK : rl_no_memory(error);
}

void rl_free_emitters(Emitters *emitters)
{
    free(emitters->all.items);
    free(emitters->by_rank);
    free(emitters->tree.nodes);
}
