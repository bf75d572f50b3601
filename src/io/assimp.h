/* What the parts of the reader for FBX, COLLADA and 3MF share. Only for a build that found assimp's headers. */
#pragma once

#include "io/model_draft.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>

/* Adds the meshes of every node, depth first, each where its node puts it. */
RaylaneStatus rl_add_assimp_nodes(ModelDraft *draft, const struct aiScene *scene);
