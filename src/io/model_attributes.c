#include "base/srgb.h"
#include "io/model_draft.h"

#include <stdlib.h>

static const Triangle no_corners = {{RAYLANE_NO_CORNER, RAYLANE_NO_CORNER, RAYLANE_NO_CORNER}};

size_t rl_draft_value_count(const ModelDraft *draft, RaylaneAttributeUse use)
{
    return draft->attributes[use].values.count / raylane_attribute_width(use);
}

RaylaneStatus rl_draft_add_value(ModelDraft *draft, RaylaneAttributeUse use, const double *value)
{
    DraftAttribute *attribute = &draft->attributes[use];
    const unsigned width = raylane_attribute_width(use);
    if (!list_reserve(&attribute->values, width))
        return rl_no_memory(draft->error);
    for (unsigned i = 0; i < width; i++)
        attribute->values.items[attribute->values.count++] = attribute_number(value[i]);
    return RAYLANE_OK;
}

bool rl_pad_corners(DraftAttribute *attribute, size_t count)
{
    if (!list_reserve(&attribute->corners, count - attribute->corners.count))
        return false;
    while (attribute->corners.count < count)
        attribute->corners.items[attribute->corners.count++] = no_corners;
    return true;
}

RaylaneStatus rl_draft_set_corners(ModelDraft *draft, RaylaneAttributeUse use, size_t first_triangle,
                                   const uint32_t *indices)
{
    DraftAttribute *attribute = &draft->attributes[use];
    if (!rl_pad_corners(attribute, draft->triangles.count))
        return rl_no_memory(draft->error);
    for (size_t i = 0; first_triangle + i < draft->triangles.count; i++)
        attribute->corners.items[first_triangle + i] = (Triangle){{indices[0], indices[i + 1], indices[i + 2]}};
    return RAYLANE_OK;
}

void rl_draft_decode_colors(ModelDraft *draft, float white, bool srgb)
{
    float *values = draft->attributes[RAYLANE_ATTRIBUTE_COLOR].values.items;
    const size_t count = draft->attributes[RAYLANE_ATTRIBUTE_COLOR].values.count;
    for (size_t i = 0; i < count && white == 1; i++) {
        if (values[i] >= 2) {
            white = 255;
            srgb = true;
        }
    }
    float of_byte[256];
    for (int i = 0; i < 256 && count > 0; i++)
        of_byte[i] = (float)linear_from_srgb(i / 255.0);
    for (size_t i = 0; i < count; i++) {
        const double value = i % 4 == 3 ? white : greater(lesser(values[i], white), 0);
        if (white == 255 && value == (int)value)
            values[i] = of_byte[(int)value];
        else
            values[i] = (float)(srgb && value < white ? linear_from_srgb(value / white) : value / white);
    }
}

/* Returns how many triangles named a value that never came. */
static size_t clear_unsound_corners(ModelDraft *draft, RaylaneAttributeUse use)
{
    const size_t count = rl_draft_value_count(draft, use);
    size_t cleared = 0;
    for (size_t i = 0; i < draft->attributes[use].corners.count; i++) {
        Triangle *triangle = &draft->attributes[use].corners.items[i];
        bool lacking = false, wrong = false;
        for (int k = 0; k < 3; k++) {
            lacking |= triangle->corners[k] >= count;
            wrong |= triangle->corners[k] >= count && triangle->corners[k] != RAYLANE_NO_CORNER;
        }
        if (lacking)
            *triangle = no_corners;
        cleared += wrong;
    }
    return count > 0 ? cleared : 0; /* exporters write indices even when told to leave the values out */
}

static bool is_textured(const ModelDraft *draft, size_t triangle)
{
    const int32_t material = draft->triangle_materials[triangle];
    return material >= 0 && draft->materials.items[material].material.maps[RAYLANE_MAP_COLOR].bitmap;
}

/* Scanners store the same colours both ways, and the product of the two would be too dark. */
static bool prefer_textures_to_colors(ModelDraft *draft)
{
    DraftAttribute *colors = &draft->attributes[RAYLANE_ATTRIBUTE_COLOR];
    if (colors->values.count == 0 || draft->bitmaps.count == 0 || !draft->triangle_materials)
        return true;
    if (!rl_pad_corners(colors, draft->triangles.count))
        return false;
    for (size_t i = 0; i < draft->triangles.count; i++) {
        if (is_textured(draft, i))
            colors->corners.items[i] = no_corners;
        else if (colors->by_vertex)
            colors->corners.items[i] = draft->triangles.items[i];
    }
    colors->by_vertex = false;
    return true;
}

static bool is_used(const DraftAttribute *attribute)
{
    for (size_t i = 0; i < attribute->corners.count; i++)
        if (attribute->corners.items[i].corners[0] != RAYLANE_NO_CORNER)
            return true;
    return attribute->by_vertex;
}

static bool settle(DraftAttribute *attribute, const ModelDraft *draft)
{
    const size_t count = draft->triangles.count;
    if (!is_used(attribute)) {
        free(attribute->values.items);
        free(attribute->corners.items);
        *attribute = (DraftAttribute){0};
    } else if (attribute->corners.count == count &&
               memcmp(attribute->corners.items, draft->triangles.items, count * sizeof(Triangle)) == 0) {
        free(attribute->corners.items);
        *attribute = (DraftAttribute){.values = attribute->values, .by_vertex = true};
    } else if (!attribute->by_vertex) {
        return rl_pad_corners(attribute, count);
    }
    return true;
}

RaylaneStatus rl_draft_complete_attributes(ModelDraft *draft)
{
    for (RaylaneAttributeUse use = 0; use < RAYLANE_ATTRIBUTE_USES; use++) {
        const size_t cleared = clear_unsound_corners(draft, use);
        if (cleared)
            rl_warn(draft->warnings, "%s: triangles drawn without %s, as their face names one that the file lacks: %s",
                    draft->input->name, use == RAYLANE_ATTRIBUTE_NORMAL ? "normals" : "texture coordinates",
                    rl_grouped(cleared).text);
    }
    RL_TRY(rl_draft_smooth(draft));
    bool done = prefer_textures_to_colors(draft);
    for (RaylaneAttributeUse use = 0; use < RAYLANE_ATTRIBUTE_USES; use++)
        done = done && settle(&draft->attributes[use], draft);
    return done ? RAYLANE_OK : rl_no_memory(draft->error);
}
