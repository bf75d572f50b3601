#include "io/ply_attributes.h"

#include "io/model_textures.h"

#include <stdlib.h>

static RaylaneStatus add_color(ModelDraft *draft, const double *values)
{
    return rl_draft_add_value(draft, RAYLANE_ATTRIBUTE_COLOR,
                              (const double[]){values[PLY_RED], values[PLY_GREEN], values[PLY_BLUE], 1});
}

RaylaneStatus rl_add_ply_vertex_attributes(ModelDraft *draft, const PlyElement *element, const PlyRecord *record)
{
    if (ply_has(element, PLY_NX))
        RL_TRY(rl_draft_add_value(draft, RAYLANE_ATTRIBUTE_NORMAL, &record->values[PLY_NX]));
    if (ply_has(element, PLY_U))
        RL_TRY(rl_draft_add_value(draft, RAYLANE_ATTRIBUTE_UV0, &record->values[PLY_U]));
    return ply_has(element, PLY_RED) ? add_color(draft, record->values) : RAYLANE_OK;
}

/* The face's corners take the values from `first_value` on, `step` apart. */
static RaylaneStatus set_corners(ModelDraft *draft, RaylaneAttributeUse use, PlyRecord *record, size_t first_triangle,
                                 size_t first_value, size_t step)
{
    const size_t count = draft->triangles.count - first_triangle + 2;
    RL_TRY(rl_draft_check_count(draft, first_value + count, "colours or texture coordinates"));
    if (!list_reserve(&record->indices, count))
        return rl_no_memory(draft->error);
    for (size_t i = 0; i < count; i++)
        record->indices.items[i] = (uint32_t)(first_value + i * step);
    return rl_draft_set_corners(draft, use, first_triangle, record->indices.items);
}

RaylaneStatus rl_add_ply_face_attributes(ModelDraft *draft, const PlyElement *element, PlyRecord *record,
                                         size_t first_triangle)
{
    const size_t corner_count = draft->triangles.count - first_triangle + 2;
    if (corner_count < 3)
        return RAYLANE_OK;
    if (ply_has(element, PLY_RED)) {
        const size_t color = rl_draft_value_count(draft, RAYLANE_ATTRIBUTE_COLOR);
        RL_TRY(add_color(draft, record->values));
        RL_TRY(set_corners(draft, RAYLANE_ATTRIBUTE_COLOR, record, first_triangle, color, 0));
    }
    if (ply_has(element, PLY_TEXCOORDS) && record->texcoords.count == 2 * corner_count) {
        const size_t first = rl_draft_value_count(draft, RAYLANE_ATTRIBUTE_UV0);
        for (size_t i = 0; i < corner_count; i++)
            RL_TRY(rl_draft_add_value(draft, RAYLANE_ATTRIBUTE_UV0, &record->texcoords.items[2 * i]));
        RL_TRY(set_corners(draft, RAYLANE_ATTRIBUTE_UV0, record, first_triangle, first, 1));
    }
    const double number = record->values[PLY_TEXNUMBER];
    while (ply_has(element, PLY_TEXNUMBER) && record->textures.count < draft->triangles.count)
        if (!list_push(&record->textures, number >= 0 && number < INT32_MAX ? (int32_t)number : -1))
            return rl_no_memory(draft->error);
    return RAYLANE_OK;
}

/* Sets `material` to its index, or to -1 if the picture cannot be had. */
static RaylaneStatus add_texture(Textures *textures, Text name, int32_t *material)
{
    ModelDraft *draft = textures->draft;
    char *copy = strndup(name.at, text_length(name));
    if (!copy)
        return rl_no_memory(draft->error);
    const MapSource sources[RAYLANE_MAP_USES] = {[RAYLANE_MAP_COLOR] = {copy, draft->input->name}};
    Phong phong = rl_unknown_phong;
    RaylaneStatus status = rl_load_maps(textures, sources, &phong);
    *material = -1;
    if (status == RAYLANE_OK && phong.maps[RAYLANE_MAP_COLOR].bitmap)
        status = rl_draft_add_phong(draft, &phong, copy, material);
    free(copy);
    return status;
}

/* `materials` has room for the index of each texture's material. */
static RaylaneStatus paint(Textures *textures, const PlyHeader *header, const PlyRecord *record, int32_t *materials)
{
    enum { NOT_LOADED = -2 };
    ModelDraft *draft = textures->draft;
    const DraftAttribute *uv = &draft->attributes[RAYLANE_ATTRIBUTE_UV0];
    for (size_t i = 0; i < header->textures.count; i++)
        materials[i] = NOT_LOADED;
    for (size_t i = 0; i < (uv->by_vertex ? draft->triangles.count : uv->corners.count); i++) {
        const size_t number = i < record->textures.count ? (size_t)record->textures.items[i] : 0;
        if (number >= header->textures.count ||
            (!uv->by_vertex && uv->corners.items[i].corners[0] == RAYLANE_NO_CORNER))
            continue;
        if (materials[number] == NOT_LOADED)
            RL_TRY(add_texture(textures, header->textures.items[number], &materials[number]));
        if (materials[number] >= 0)
            RL_TRY(rl_draft_paint(draft, materials[number], i, i + 1));
    }
    return RAYLANE_OK;
}

RaylaneStatus rl_finish_ply_attributes(ModelDraft *draft, const PlyHeader *header, const PlyRecord *record)
{
    for (RaylaneAttributeUse use = 0; use < RAYLANE_ATTRIBUTE_USES; use++)
        draft->attributes[use].by_vertex = draft->attributes[use].values.count && !draft->attributes[use].corners.count;
    const ScalarType type = header->color_type;
    const bool whole = type.kind != SCALAR_FLOAT;
    rl_draft_decode_colors(draft,
                           !whole                                           ? 1.0F
                           : type.kind == SCALAR_UNSIGNED && type.size == 2 ? 65535.0F
                                                                            : 255.0F,
                           whole);
    if (header->textures.count == 0)
        return RAYLANE_OK;
    Textures textures = {.draft = draft};
    int32_t *materials = malloc(header->textures.count * sizeof *materials);
    const RaylaneStatus status = materials ? paint(&textures, header, record, materials) : rl_no_memory(draft->error);
    free(materials);
    rl_textures_free(&textures);
    return status;
}
