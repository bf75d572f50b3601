#include "io/model_draft.h"

#include "base/memory.h"

#include <stdlib.h>

RaylaneStatus rl_draft_check_count(const ModelDraft *draft, uint64_t count, const char *items)
{
    if (count <= MAX_MODEL_ITEMS)
        return RAYLANE_OK;
    return rl_bad_input(draft->error, "%s: a model may have at most %s %s", draft->input->name,
                        rl_grouped(MAX_MODEL_ITEMS).text, items);
}

/* A new array gets huge pages: with small ones, the faults take longer than reading a binary file into it. */
#define reserve_in_bulk(list, extra) \
    ((list)->items || (extra) == 0   \
         ? list_reserve(list, extra) \
         : ((list)->items = rl_allocate(extra, sizeof *(list)->items)) && ((list)->capacity = (extra), true))

RaylaneStatus rl_draft_reserve(ModelDraft *draft, size_t vertex_count, size_t triangle_count)
{
    if (!reserve_in_bulk(&draft->vertices, vertex_count) || !reserve_in_bulk(&draft->triangles, triangle_count))
        return rl_no_memory(draft->error);
    return RAYLANE_OK;
}

RaylaneStatus rl_draft_end_face(ModelDraft *draft)
{
    const uint32_t *corners = draft->corners.items;
    const size_t count = draft->corners.count, first = draft->triangles.count;
    draft->corners.count = 0;
    if (count < 3) {
        draft->short_faces++;
        return RAYLANE_OK;
    }
    RL_TRY(rl_draft_check_count(draft, first + count - 2, "triangles"));
    if (!list_reserve(&draft->triangles, count - 2) ||
        (count > 3 && !list_push(&draft->polygons, (DraftPolygon){(uint32_t)first, (uint32_t)count})))
        return rl_no_memory(draft->error);
    for (size_t i = 2; i < count; i++)
        draft->triangles.items[draft->triangles.count++] = (Triangle){{corners[0], corners[i - 1], corners[i]}};
    return RAYLANE_OK;
}

RaylaneStatus rl_draft_add_phong(ModelDraft *draft, const Phong *phong, const char *name, int32_t *index)
{
    RaylaneModelMaterial material = rl_convert_phong(phong);
    if (!list_reserve(&draft->materials, 1) || !(material.name = strdup(name)))
        return rl_no_memory(draft->error);
    *index = (int32_t)draft->materials.count;
    draft->materials.items[draft->materials.count++] = material;
    return RAYLANE_OK;
}

RaylaneStatus rl_draft_paint(ModelDraft *draft, int32_t material, size_t first, size_t end)
{
    if (!draft->triangle_materials) {
        draft->triangle_materials = malloc(draft->triangles.count * sizeof(int32_t));
        if (!draft->triangle_materials)
            return rl_no_memory(draft->error);
        memset(draft->triangle_materials, -1, draft->triangles.count * sizeof(int32_t));
    }
    for (size_t i = first; i < end; i++)
        draft->triangle_materials[i] = material;
    return RAYLANE_OK;
}

static Triangulation triangulate_polygon(const ModelDraft *draft, DraftPolygon polygon)
{
    Triangle *fans[1 + RAYLANE_ATTRIBUTE_USES] = {draft->triangles.items + polygon.first_triangle};
    int count = 1;
    for (int use = 0; use < RAYLANE_ATTRIBUTE_USES; use++)
        if (draft->attributes[use].corners.count > polygon.first_triangle)
            fans[count++] = draft->attributes[use].corners.items + polygon.first_triangle;
    return rl_triangulate(draft->vertices.items->at, fans, count, polygon.corner_count);
}

static RaylaneStatus triangulate_polygons(ModelDraft *draft)
{
    size_t tangled = 0;
    for (size_t i = 0; i < draft->polygons.count; i++) {
        const Triangulation result = triangulate_polygon(draft, draft->polygons.items[i]);
        if (result == TRIANGULATION_NO_MEMORY)
            return rl_no_memory(draft->error);
        tangled += result == TRIANGULATION_TANGLED;
    }
    if (tangled)
        rl_warn(draft->warnings, "%s: faces whose outline is tangled, so that their triangles may overlap: %s",
                draft->input->name, rl_grouped(tangled).text);
    return RAYLANE_OK;
}

static RaylaneStatus complete_surface(ModelDraft *draft)
{
    const char *name = draft->input->name;
    if (draft->triangles.count == 0 && draft->vertices.count > 0)
        return rl_bad_input(draft->error, "%s: no surface: the file has vertices (%s) but no faces", name,
                            rl_grouped(draft->vertices.count).text);
    if (draft->triangles.count == 0)
        return rl_bad_input(draft->error, "%s: no surface: the file has no vertices or faces", name);
    RL_TRY(rl_draft_check_count(draft, draft->vertices.count, "vertices"));
    if (draft->short_faces)
        rl_warn(draft->warnings, "%s: faces left out for having fewer than three corners: %s", name,
                rl_grouped(draft->short_faces).text);
    RL_TRY(triangulate_polygons(draft));
    return rl_draft_complete_attributes(draft);
}

RaylaneStatus rl_draft_finish(ModelDraft *draft, RaylaneStatus status, RaylaneModel *model)
{
    if (status == RAYLANE_OK)
        status = complete_surface(draft);
    free(draft->corners.items);
    free(draft->polygons.items);
    free(draft->smoothing.items);
    *model = (RaylaneModel){.vertices = (double *)draft->vertices.items,
                            .vertex_count = draft->vertices.count,
                            .triangles = (uint32_t *)draft->triangles.items,
                            .triangle_count = draft->triangles.count,
                            .materials = draft->materials.items,
                            .material_count = draft->materials.count,
                            .triangle_materials = draft->triangle_materials,
                            .up = draft->up,
                            .bitmaps = draft->bitmaps.items,
                            .bitmap_count = draft->bitmaps.count};
    for (RaylaneAttributeUse use = 0; use < RAYLANE_ATTRIBUTE_USES; use++) {
        const DraftAttribute *attribute = &draft->attributes[use];
        model->attributes[use] = (RaylaneAttribute){attribute->values.items, rl_draft_value_count(draft, use),
                                                    attribute->by_vertex && !attribute->corners.items
                                                        ? model->triangles
                                                        : (uint32_t *)attribute->corners.items};
    }
    if (status != RAYLANE_OK)
        raylane_model_free(model);
    return status;
}

/* Attributes may share arrays with each other, and corners with the triangles. */
static void free_attributes(const RaylaneModel *model)
{
    for (int use = RAYLANE_ATTRIBUTE_USES - 1; use >= 0; use--) {
        const RaylaneAttribute *attribute = &model->attributes[use];
        bool owns_values = true, owns_corners = attribute->corners != model->triangles;
        for (const RaylaneAttribute *earlier = model->attributes; earlier < attribute; earlier++) {
            owns_values &= earlier->values != attribute->values;
            owns_corners &= earlier->corners != attribute->corners;
        }
        if (owns_values)
            free((void *)attribute->values);
        if (owns_corners)
            free((void *)attribute->corners);
    }
}

static int compare_pixel_addresses(const void *first, const void *second)
{
    const uintptr_t a = (uintptr_t)((const RaylaneBitmap *)first)->pixels;
    const uintptr_t b = (uintptr_t)((const RaylaneBitmap *)second)->pixels;
    return (a > b) - (a < b);
}

/* A picture that is used in two encodings is two bitmaps with the same pixels. */
static void free_bitmaps(RaylaneBitmap *bitmaps, size_t count)
{
    if (count > 0)
        qsort(bitmaps, count, sizeof *bitmaps, compare_pixel_addresses);
    for (size_t i = 0; i < count; i++)
        if (i + 1 == count || bitmaps[i].pixels != bitmaps[i + 1].pixels)
            free(bitmaps[i].pixels);
    free(bitmaps);
}

void raylane_model_free(RaylaneModel *model)
{
    free_attributes(model);
    free_bitmaps(model->bitmaps, model->bitmap_count);
    for (size_t i = 0; i < model->material_count; i++)
        free(model->materials[i].name);
    free(model->materials);
    free(model->triangle_materials);
    free(model->triangles);
    free(model->vertices);
    *model = (RaylaneModel){0};
}
