/* The open edges of a mesh. */
#pragma once

#include "base/list.h"
#include "shapes/mesh.h"

typedef struct Edge {
    uint32_t from, to;
} Edge;

typedef LIST(Edge) EdgeList;

/* Lists what is left of the triangles' edges once those that run opposite ways between the same two places have
 * cancelled. Of vertices in one place, the first stands for all. Returns false if there is no memory. */
bool rl_find_rim(const Mesh *mesh, EdgeList *rim);
