/* The scene behind the public handle. */
#pragma once

#include "trace/kernels.h"

struct RaylaneScene {
    const Kernels *kernels;
    RaylaneIsa isa;
    RaylaneQuality quality;
    Pool *pool;
    void *_Atomic *spare_scratch; /* a place for each thread; what is there fits the committed world */
    RaylaneWarnings warnings;
    LIST(Object) objects;
    World world; /* valid while the scene is committed */
    bool is_committed;
};

static inline Pool *rl_scene_pool(const RaylaneScene *scene)
{
    return scene->pool;
}

static inline const Shape *object_shape(const RaylaneScene *scene, const Object *object)
{
    return scene->kernels->shapes[object->kind];
}

RaylaneStatus rl_find_object(const RaylaneScene *scene, int32_t id, Object **object, RaylaneError *error);

void rl_release_annexes(Asset *asset);

/* Releases what the object owns, and its share of its geometry. */
void rl_release_object(Object *object);

/* Releases what a commit built, except the meshes' trees. */
void rl_release_world(RaylaneScene *scene);
