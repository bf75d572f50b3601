/* A few shapes on an endless checkered ground. */
#pragma once

#include "lab.h"

#include <raylane/render.h>

#define DEGREES (3.14159265358979323846 / 180)

typedef struct Ground {
    RaylaneCamera camera;
    RaylanePlane plane;
    RaylaneTexture checker;
    RaylaneSun sun;
} Ground;

extern Ground lab_ground;

/* For the caller to destroy. It is committed. */
RaylaneScene *new_ground_scene(void);
RaylaneLook *new_ground_look(void);
