#include "io/image/layers.h"

const char *raylane_layer_name(RaylaneLayer layer)
{
    switch (layer) {
    case RAYLANE_LAYER_DEPTH:
        return "depth";
    case RAYLANE_LAYER_RANGE:
        return "range";
    case RAYLANE_LAYER_NORMAL:
        return "normal";
    case RAYLANE_LAYER_ALBEDO:
        return "albedo";
    case RAYLANE_LAYER_ID:
        return "id";
    }
    return NULL;
}

FilmArray rl_layer_array(const RaylaneFilm *film, RaylaneLayer layer)
{
    switch (layer) {
    case RAYLANE_LAYER_DEPTH:
        return (FilmArray){film->depth, {"depth.Z"}};
    case RAYLANE_LAYER_RANGE:
        return (FilmArray){film->range, {"range.Z"}};
    case RAYLANE_LAYER_NORMAL:
        return (FilmArray){film->normal, {"normal.X", "normal.Y", "normal.Z"}};
    case RAYLANE_LAYER_ALBEDO:
        return (FilmArray){film->albedo, {"albedo.R", "albedo.G", "albedo.B"}};
    case RAYLANE_LAYER_ID:
        return (FilmArray){film->id, {"id.object", "id.primitive"}, .is_integer = true};
    }
    return (FilmArray){0};
}

void rl_add_channels(ExrPicture *picture, FilmArray array)
{
    const unsigned count = array.values ? channel_count(&array) : 0;
    for (unsigned i = 0; i < count; i++)
        picture->channels[picture->channel_count++] =
            (ExrChannel){array.channels[i], (uint32_t *)array.values + i, count, array.is_integer};
}

void rl_add_layer_channels(ExrPicture *picture, const RaylaneFilm *film, unsigned layers)
{
    for (RaylaneLayer layer = 1; raylane_layer_name(layer); layer *= 2)
        if (layers & layer)
            rl_add_channels(picture, rl_layer_array(film, layer));
}
