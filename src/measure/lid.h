/* A lid is a set of triangles with the same rim as a mesh. A closed mesh's is empty. */
#pragma once

#include "measure/annex.h"

/* Some of a lid's triangles, as they look from afar, in the frame of its tree. Patches are in depth-first order. */
typedef struct Patch {
    float center[3], radius;
    float min[3], max[3];
    float area;       /* over 4 pi */
    float moment[3];  /* the sum of their areas times their normals, over 4 pi */
    uint32_t next;    /* the first patch that is not a part of this one */
    int32_t triangle; /* if it is just one, else -1 */
} Patch;

typedef struct Lid {
    Annex annex;
    Bounds bounds; /* of the mesh that it closes */
    Mesh *mesh;    /* null if it is empty */
    Tree tree;
    LIST(Patch) patches;
} Lid;

AnnexMaker rl_make_lid;
