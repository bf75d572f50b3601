/* The pictures that a model's materials name, each decoded once. */
#pragma once

#include "io/model_draft.h"
#include "io/name_table.h"
#include "io/phong.h"

typedef struct Picture Picture;

/* Start with only `draft` set. */
typedef struct Textures {
    ModelDraft *draft;
    LIST(Picture) pictures;
    NameTable by_name, by_file; /* indices of `pictures` */
} Textures;

typedef struct MapSource {
    char *name;       /* as the file writes it; null if there is no map */
    const char *from; /* the path of that file */
    Input embedded;   /* has bytes if the model holds the picture itself */
    bool has_channel; /* the file says which channel to read */
    RaylaneMap map;   /* all but its bitmap */
} MapSource;

/* Sets the material's maps, and adds their bitmaps to the draft. A picture that cannot be had is only a warning. */
RaylaneStatus rl_load_maps(Textures *textures, const MapSource sources[RAYLANE_MAP_USES], Phong *phong);

void rl_textures_free(Textures *textures);
