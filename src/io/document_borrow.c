/* A document that shares what is large with another. */
#include "io/document.h"
#include "render/look.h"
#include "scene/scene.h"

#include <stdlib.h>
#include <string.h>

static bool borrow_objects(RaylaneScene *scene, const RaylaneScene *lender)
{
    if (!list_reserve(&scene->objects, lender->objects.count))
        return false;
    for (size_t i = 0; i < lender->objects.count; i++) {
        Object object = lender->objects.items[i];
        if (object.placement) {
            Placement *placement = malloc(sizeof *placement);
            if (!placement)
                return false;
            object.placement = memcpy(placement, object.placement, sizeof *placement);
        }
        if (object.asset)
            object.asset->references++;
        scene->objects.items[scene->objects.count++] = object;
    }
    return true;
}

/* It owns none of the lender's blocks, and so frees none. */
static bool borrow_look(RaylaneLook *look, const RaylaneLook *lender)
{
    look->materials.count = 0;
    memcpy(look->albedo_tables, lender->albedo_tables, sizeof look->albedo_tables);
    look->sky = lender->sky;
    look->sky.is_borrowed = true;
    look->daylight_axis = lender->daylight_axis;
    look->daylight_turn = lender->daylight_turn;
    look->traits = lender->traits;
    look->has_attributes = lender->has_attributes;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the bitmaps are a list of pointers. */
    return list_append(&look->bitmaps, &lender->bitmaps) && list_append(&look->materials, &lender->materials) &&
           list_append(&look->coats, &lender->coats) && list_append(&look->suns, &lender->suns) &&
           list_append(&look->lamps, &lender->lamps);
}

static RaylaneStatus borrow(RaylaneDocument *document, const void *source, RaylaneError *error)
{
    const RaylaneDocument *lender = source;
    document->up = lender->up;
    document->needs_light = lender->needs_light;
    document->needs_ground = lender->needs_ground;
    document->is_staged = lender->is_staged;
    const bool has_memory = borrow_objects(document->scene, lender->scene) &&
                            borrow_look(document->look, lender->look) &&
                            list_append(&document->cameras, &lender->cameras);
    return has_memory ? RAYLANE_OK : rl_no_memory(error);
}

RaylaneStatus raylane_document_borrow(const RaylaneDocument *lender, RaylaneDocument **document, RaylaneError *error)
{
    *document = NULL;
    if (!lender->scene->is_committed)
        return rl_bad_input(error, "only a committed document can be borrowed");
    RL_TRY(rl_create_document(&lender->options, borrow, lender, document, error));
    /* Trees are as wide as the vectors that built them. */
    (*document)->scene->kernels = lender->scene->kernels;
    (*document)->scene->isa = lender->scene->isa;
    return RAYLANE_OK;
}
