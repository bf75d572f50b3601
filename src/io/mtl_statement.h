/* The statements that describe one material of an MTL file. */
#pragma once

#include "io/model_textures.h"

typedef struct MtlMaterial {
    Phong phong;
    MapSource *maps; /* null, or RAYLANE_MAP_USES of them */
    bool has_d;      /* `d` outranks `Tr` */
    bool has_norm;   /* `norm` outranks `bump` */
} MtlMaterial;

/* `from` is the file's path, and must outlive the material. RAYLANE_BAD_INPUT means a value that cannot be read.
 * Statements that we have no use for pass. */
RaylaneStatus rl_read_mtl_statement(MtlMaterial *material, const char *from, Text keyword, Text values);

void rl_mtl_material_free(MtlMaterial *material);
