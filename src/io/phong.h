/* A material in the terms of MTL, FBX and COLLADA files, and the rules that turn it into one of ours. */
#pragma once

#include "base/vec3.h"

#include <raylane/model.h>

/* A value that the file does not give is NaN. */
typedef struct Phong {
    Vec3 diffuse, specular, emission;
    Vec3 filter;      /* of the light that passes through glass */
    double shininess; /* the exponent of the highlight */
    double opacity, ior, roughness, metallic;
    int illumination;  /* as in MTL; -1 if not given */
    bool from_blender; /* whose shininess is a roughness in disguise */
    RaylaneMap maps[RAYLANE_MAP_USES];
    bool cut_out; /* the opacity map only says where the surface is */
    double normal_scale;
} Phong;

extern const Phong rl_unknown_phong;

/* Whatever the values are, raylane_add_material accepts the result. Its name is null. */
RaylaneModelMaterial rl_convert_phong(const Phong *phong);
