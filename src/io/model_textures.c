#include "io/model_textures.h"

#include "io/image/decode.h"
#include "io/linked_file.h"
#include "io/relief.h"

#include <stdio.h>
#include <stdlib.h>

/* The ways in which one picture may be read. The first two share its pixels. */
typedef enum Reading { AS_COLORS, AS_NUMBERS, AS_HEIGHTS, READINGS } Reading;

struct Picture {
    RaylaneBitmap decoded;      /* with no pixels if it could not be had */
    uint32_t bitmaps[READINGS]; /* counted from 1 among the draft's; 0 until one is needed */
    uint8_t least_alpha, most_alpha;
    bool holds_normals;
};

static void survey(Picture *picture)
{
    const RaylaneBitmap *bitmap = &picture->decoded;
    const size_t count = bitmap->encoding == RAYLANE_ENCODING_FLOAT ? 0 : (size_t)bitmap->width * bitmap->height;
    const uint8_t *pixels = bitmap->pixels;
    uint8_t least = 255, most = 0;
    for (size_t i = 0; i < count; i++) {
        least = pixels[4 * i + 3] < least ? pixels[4 * i + 3] : least;
        most = pixels[4 * i + 3] > most ? pixels[4 * i + 3] : most;
    }
    picture->least_alpha = least;
    picture->most_alpha = most;
    picture->holds_normals = rl_holds_normals(bitmap);
}

/* Sets `index` to the new picture's. */
static RaylaneStatus add_picture(Textures *textures, size_t *index, RaylaneError *error)
{
    *index = textures->pictures.count;
    return list_push(&textures->pictures, (Picture){0}) ? RAYLANE_OK : rl_no_memory(error);
}

/* `index` comes as that of a new picture, and changes if another name has led to the same file. */
static RaylaneStatus decode_linked(Textures *textures, const MapSource *source, size_t *index, RaylaneError *error)
{
    const ModelDraft *draft = textures->draft;
    char *path;
    RL_TRY(rl_find_linked_file(draft->options, draft->input->name, source->from, source->name, &path, error));
    char *resolved = realpath(path, NULL);
    RaylaneStatus status = RAYLANE_OK;
    if (!resolved || !rl_name_table_get(&textures->by_file, resolved, index))
        status = resolved && rl_name_table_set(&textures->by_file, resolved, *index)
                     ? raylane_bitmap_load(path, &textures->pictures.items[*index].decoded, error)
                     : rl_no_memory(error);
    free(resolved);
    free(path);
    return status;
}

static RaylaneStatus decode(Textures *textures, const MapSource *source, size_t *index)
{
    const ModelDraft *draft = textures->draft;
    RL_TRY(add_picture(textures, index, draft->error));
    Picture *picture = &textures->pictures.items[*index];
    RaylaneError error;
    const RaylaneStatus status = source->embedded.bytes ? rl_decode_bitmap(&source->embedded, &picture->decoded, &error)
                                                        : decode_linked(textures, source, index, &error);
    if (status == RAYLANE_NO_MEMORY)
        return rl_no_memory(draft->error);
    if (status != RAYLANE_OK)
        rl_warn(draft->warnings, "%s: a texture is left out: %s", source->from, error.message);
    else if (picture->decoded.pixels)
        survey(picture);
    return RAYLANE_OK;
}

static RaylaneStatus find_picture(Textures *textures, const MapSource *source, size_t *index)
{
    char *key;
    if (asprintf(&key, "%s\n%s", source->from, source->name) < 0)
        return rl_no_memory(textures->draft->error);
    RaylaneStatus status = RAYLANE_OK;
    if (!rl_name_table_get(&textures->by_name, key, index)) {
        status = decode(textures, source, index);
        if (status == RAYLANE_OK && !rl_name_table_set(&textures->by_name, key, *index))
            status = rl_no_memory(textures->draft->error);
    }
    free(key);
    return status;
}

static RaylaneStatus find_bitmap(ModelDraft *draft, Picture *picture, Reading reading, uint32_t *id)
{
    if (!picture->bitmaps[reading]) {
        RaylaneBitmap bitmap = picture->decoded;
        if (reading == AS_NUMBERS && bitmap.encoding == RAYLANE_ENCODING_SRGB)
            bitmap.encoding = RAYLANE_ENCODING_LINEAR;
        if (!list_reserve(&draft->bitmaps, 1) ||
            (reading == AS_HEIGHTS && !rl_normals_from_heights(&picture->decoded, &bitmap)))
            return rl_no_memory(draft->error);
        draft->bitmaps.items[draft->bitmaps.count++] = bitmap;
        picture->bitmaps[reading] = (uint32_t)draft->bitmaps.count;
    }
    *id = picture->bitmaps[reading];
    return RAYLANE_OK;
}

static RaylaneStatus load_map(Textures *textures, const MapSource *source, RaylaneMapUse use, Phong *phong)
{
    size_t index;
    RL_TRY(find_picture(textures, source, &index));
    Picture *picture = &textures->pictures.items[index];
    if (!picture->decoded.pixels) {
        if (use == RAYLANE_MAP_EMISSION)
            phong->emission = rl_unknown_phong.emission; /* or the whole surface would glow */
        if (use == RAYLANE_MAP_COLOR && vec3_reach(phong->diffuse) == 0)
            phong->diffuse = rl_unknown_phong.diffuse;
        return RAYLANE_OK;
    }
    RaylaneMap map = source->map;
    Reading reading = use == RAYLANE_MAP_COLOR || use == RAYLANE_MAP_EMISSION ? AS_COLORS
                      : use == RAYLANE_MAP_NORMAL && !picture->holds_normals  ? AS_HEIGHTS
                                                                              : AS_NUMBERS;
    if (use == RAYLANE_MAP_OPACITY && !source->has_channel) {
        /* Exporters name the colour map again for its alpha, whether it has one or not. */
        const bool is_color_map =
            picture->bitmaps[AS_COLORS] && picture->bitmaps[AS_COLORS] == phong->maps[RAYLANE_MAP_COLOR].bitmap;
        if (is_color_map && picture->least_alpha == 255)
            return RAYLANE_OK;
        map.channel = picture->least_alpha < 255 ? 3 : 0;
        reading = is_color_map ? AS_COLORS : AS_NUMBERS;
    }
    RL_TRY(find_bitmap(textures->draft, picture, reading, &map.bitmap));
    phong->maps[use] = map;

    /* Leaves and fences often come with no opacity map. An alpha that is never clear, or never solid, is other data. */
    if (use == RAYLANE_MAP_COLOR && picture->least_alpha == 0 && picture->most_alpha == 255) {
        map.channel = 3;
        phong->maps[RAYLANE_MAP_OPACITY] = map;
        phong->cut_out = true;
    } else if (use == RAYLANE_MAP_OPACITY) {
        phong->cut_out = false;
    }
    return RAYLANE_OK;
}

RaylaneStatus rl_load_maps(Textures *textures, const MapSource sources[RAYLANE_MAP_USES], Phong *phong)
{
    for (RaylaneMapUse use = 0; use < RAYLANE_MAP_USES && !textures->draft->options->geometry_only; use++)
        if (sources[use].name)
            RL_TRY(load_map(textures, &sources[use], use, phong));
    return RAYLANE_OK;
}

void rl_textures_free(Textures *textures)
{
    for (size_t i = 0; i < textures->pictures.count; i++) {
        const Picture *picture = &textures->pictures.items[i];
        if (!picture->bitmaps[AS_COLORS] && !picture->bitmaps[AS_NUMBERS])
            free(picture->decoded.pixels);
    }
    free(textures->pictures.items);
    rl_name_table_free(&textures->by_name);
    rl_name_table_free(&textures->by_file);
}
