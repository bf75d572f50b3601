/* The lights that have a place: lamps, and the emissive primitives of any bounded shape. */
#pragma once

#include "render/light_tree.h"
#include "render/look.h"
#include "scene/scene.h"

typedef struct Emitter {
    int32_t object;    /* -1 for a lamp */
    int32_t primitive; /* or the lamp's place in the look */
    uint32_t kind;     /* of the shape; SHAPE_KINDS for a lamp */
    uint32_t rank;
    const Material *material;
} Emitter;

typedef struct Emitters {
    const RaylaneScene *scene;
    const RaylaneLook *look;
    LIST(Emitter) all; /* by object and primitive */
    uint32_t *by_rank;
    LightTree tree;
} Emitters;

/* Lists the emitters of `scene` and `look`, which are set. Free them even after a failure. */
RaylaneStatus rl_find_emitters(Emitters *emitters, bool with_lamps, RaylaneError *error);
void rl_free_emitters(Emitters *emitters);
