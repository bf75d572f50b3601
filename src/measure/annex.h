/* What queries work out about meshes when they first need it. */
#pragma once

#include "scene/scene.h"

/* Returns null if there is no memory. */
typedef Annex *AnnexMaker(const RaylaneScene *scene, const Object *mesh);

/* Gives every mesh of a committed scene that annex, unless that has been done. Safe from many threads. */
RaylaneStatus rl_make_annexes(const RaylaneScene *scene, AnnexKind kind, AnnexMaker *make, unsigned threads,
                              RaylaneError *error);
