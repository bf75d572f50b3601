/* A look's life, and the memory that it owns. */
#include "render/look.h"

#include "base/float_mode.h"
#include "base/memory.h"

#include <stdlib.h>

RaylaneStatus raylane_look_create(RaylaneLook **look, RaylaneError *error)
{
    *look = calloc(1, sizeof **look);
    if (!*look)
        return rl_no_memory(error);
    const RaylaneMaterial light_grey = {.color.colors = {{0.7, 0.7, 0.7}}};
    const RaylaneStatus status = raylane_add_material(*look, &light_grey, &(uint32_t){0}, error);
    if (status != RAYLANE_OK) {
        raylane_look_destroy(*look);
        *look = NULL;
    }
    return status;
}

void raylane_look_destroy(RaylaneLook *look)
{
    if (!look)
        return;
    for (size_t i = 0; i < look->blocks.count; i++)
        free(look->blocks.items[i]);
    free(look->blocks.items);
    free(look->bitmaps.items);
    free(look->coats.items);
    free(look->materials.items);
    free(look->suns.items);
    free(look->lamps.items);
    rl_sky_free(&look->sky);
    free(look);
}

void *rl_look_allocate(RaylaneLook *look, size_t count, size_t size)
{
    void *block = list_reserve(&look->blocks, 1) ? rl_allocate(count, size) : NULL;
    if (block)
        look->blocks.items[look->blocks.count++] = block;
    return block;
}

RaylaneStatus raylane_add_bitmap(RaylaneLook *look, const RaylaneBitmap *bitmap, uint32_t *id, RaylaneError *error)
{
    if (!list_reserve(&look->blocks, 1) || !list_reserve(&look->bitmaps, 1))
        return rl_no_memory(error);
    Bitmap *made;
    const FloatMode callers = float_mode_enter();
    const RaylaneStatus status = rl_bitmap_create(bitmap, &made, error);
    float_mode_leave(callers);
    RL_TRY(status);
    look->blocks.items[look->blocks.count++] = made;
    look->bitmaps.items[look->bitmaps.count++] = made;
    *id = (uint32_t)look->bitmaps.count;
    return RAYLANE_OK;
}
