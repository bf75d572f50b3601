/* A committed scene, as the kernels read it. */
#pragma once

#include "bvh/tree.h"
#include "shapes/shape.h"

/* What a query has worked out about a mesh, kept until the mesh changes. */
typedef struct Annex {
    void (*release)(struct Annex *annex);
} Annex;

typedef enum AnnexKind { ANNEX_LID, ANNEX_DRUMS, ANNEX_KINDS } AnnexKind;

/* Geometry that objects share: a shape's block and, for a mesh, its tree. */
typedef struct Asset {
    _Atomic size_t references; /* scenes on other threads may share it */
    Tree tree;
    enum { TREE_MISSING, TREE_STALE, TREE_CURRENT } state; /* a stale one needs only a refit */
    uint64_t edition;                                      /* counts the builds and refits */
    bool is_listed;                                        /* by the commit under way */
    Annex *_Atomic annexes[ANNEX_KINDS];
} Asset;

typedef struct Object {
    Asset *asset;         /* null unless the shape has a block */
    Placement *placement; /* null for the identity */
    uint32_t mask;
    uint8_t kind; /* a ShapeKind */
    bool front_only;
    bool is_removed; /* then all else is zero */
    ShapeData data;
} Object;

/* An object's id must fit in a tree's reference. */
enum { MAX_OBJECTS = (1 << 30) - 2 };

typedef struct World {
    Object *objects;
    int32_t object_count;
    int32_t *unbounded; /* the ids of planes, which no tree holds */
    size_t unbounded_count;
    Tree tree;           /* over the bounded objects; empty if there are none, or only `sole_mesh` */
    int32_t sole_mesh;   /* the only bounded object if that is a mesh, else -1 */
    uint32_t stack_need; /* of the tree and the deepest mesh together */
    size_t tree_bytes;   /* of all the trees */
    bool has_placements;
    bool has_one_sided;
    bool has_searches;                     /* of a shape that is marched */
    _Atomic bool has_annexes[ANNEX_KINDS]; /* every mesh has its own */
    int32_t sheet_count, first_sheet;      /* of the objects that have no inside */
} World;

static inline const Placement *object_placement(const Object *object)
{
    return object->placement ? object->placement : &rl_identity_placement;
}

/* The tree of the mesh `id`, or the tree of objects if that is -1. */
static inline const Tree *tree_of(const World *world, int32_t id)
{
    return id < 0 ? &world->tree : &world->objects[id].asset->tree;
}

/* The tree in which rays start. */
static inline const Tree *first_tree(const World *world)
{
    return tree_of(world, world->sole_mesh);
}
