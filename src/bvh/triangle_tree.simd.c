/* The tree over a mesh's triangles. */
#include "base/error.h"
#include "base/memory.h"
#include "bvh/blocks.h"
#include "bvh/build.h"

#include <stdlib.h>

enum { TRIANGLES_PER_TASK = 8192, BLOCKS_PER_TASK = TRIANGLES_PER_TASK / LANES };

/* Spatial splits may add this share of the triangles again, which keeps a tree within 80 bytes a triangle. */
#define SPLIT_ROOM 0.3

typedef struct Leaf {
    uint32_t first, count;
} Leaf;

typedef struct TriangleBuild {
    FramedMesh mesh;
    Tree *tree;
    size_t count; /* of places for items */
    Item *items;
    uint32_t *ids; /* of the items, once they are sorted */
    Leaf *leaves;  /* of the blocks */
    size_t leaf_count;
} TriangleBuild;

static bool box_triangles(void *context, size_t task, unsigned worker)
{
    (void)worker;
    const TriangleBuild *build = context;
    const FramedMesh mesh = build->mesh;
    Item *items = build->items;
    const size_t end = smaller_size((task + 1) * TRIANGLES_PER_TASK, build->count);
    for (size_t i = task * TRIANGLES_PER_TASK; i < end; i++) {
        Corners corners;
        load_corners(&mesh, i, &corners);
        items[i] = make_item(corners_box(&corners), (uint32_t)i);
    }
    return true;
}

static void drop_non_finite(const Mesh *mesh, TriangleBuild *build)
{
    size_t kept = 0;
    for (size_t i = 0; i < build->count; i++)
        if (mesh_triangle_is_finite(mesh, i))
            build->items[kept++] = build->items[i];
    build->count = kept;
}

static bool keep_ids(void *context, size_t task, unsigned worker)
{
    (void)worker;
    const TriangleBuild *build = context;
    const size_t end = smaller_size((task + 1) * TRIANGLES_PER_TASK, build->count);
    for (size_t i = task * TRIANGLES_PER_TASK; i < end; i++)
        build->ids[i] = item_id(build->items[i]);
    return true;
}

static Ref name_block(void *context, const Fork *leaf)
{
    TriangleBuild *build = context;
    build->leaves[build->leaf_count] = (Leaf){leaf->first, leaf->count};
    return make_ref(first_block_row(build->tree) + build->leaf_count++ * BLOCK_ROWS, REF_BLOCK);
}

static bool fill_blocks(void *context, size_t task, unsigned worker)
{
    (void)worker;
    const TriangleBuild *build = context;
    const size_t end = smaller_size((task + 1) * BLOCKS_PER_TASK, build->leaf_count);
    for (size_t i = task * BLOCKS_PER_TASK; i < end; i++) {
        Block *block = &tree_blocks(build->tree)[i];
        const Mask is_used = ints_lt(lane_numbers(), ints((int32_t)build->leaves[i].count));
        block->ids =
            (Ints)floats_select(is_used, (Floats)ints_load(build->ids + build->leaves[i].first), (Floats)ints(-1));
        Box unused;
        rl_fill_block(&build->mesh, block, &unused);
    }
    return true;
}

static void run_in_shares(Pool *pool, PoolTask *task, TriangleBuild *build, size_t count, size_t share)
{
    rl_pool_run(pool, &(PoolJob){task, build, parts_of(count, share), .spreads = true});
}

/* The items are released before the tree is allocated, and the forks before its blocks are touched, which keeps the
 * peak of memory low. */
static RaylaneStatus write_tree(TriangleBuild *build, BinaryTree *binary, Pool *pool, RaylaneError *error)
{
    build->ids = rl_allocate(build->count + LANES, sizeof *build->ids);
    build->leaves = malloc(build->count * sizeof *build->leaves);
    if (!build->ids || !build->leaves)
        return rl_no_memory(error);
    run_in_shares(pool, keep_ids, build, build->count, TRIANGLES_PER_TASK);
    rl_discard(build->items, build->count * sizeof(Item));
    build->items = NULL;
    RL_TRY(rl_write_wide_tree(&binary->root, true, name_block, build, build->tree, error));
    rl_free_binary_tree(binary);
    run_in_shares(pool, fill_blocks, build, build->leaf_count, BLOCKS_PER_TASK);
    return RAYLANE_OK;
}

RaylaneStatus rl_build_triangle_tree(const Mesh *mesh, const BuildOptions *options, Tree *tree, RaylaneError *error)
{
    *tree = (Tree){.frame = frame_around_mesh(mesh), .has_splits = options->splits_triangles};
    const size_t room = options->splits_triangles ? (size_t)(SPLIT_ROOM * (double)mesh->triangle_count) : 0;
    TriangleBuild build = {frame_mesh(mesh, &tree->frame), tree, mesh->triangle_count,
                           rl_allocate(mesh->triangle_count + room, sizeof(Item))};
    if (!build.items)
        return rl_no_memory(error);
    run_in_shares(options->pool, box_triangles, &build, build.count, TRIANGLES_PER_TASK);
    if (!mesh->all_finite)
        drop_non_finite(mesh, &build);
    RaylaneStatus status = RAYLANE_OK;
    if (build.count > 0) {
        BinaryTree binary;
        memset(build.items + build.count, 0, room * sizeof(Item));
        status =
            rl_build_binary_tree(&(Pile){build.items, build.count, room, &build.mesh, LANES}, options, &binary, error);
        build.count += room;
        if (status == RAYLANE_OK)
            status = write_tree(&build, &binary, options->pool, error);
        rl_free_binary_tree(&binary);
    }
    free(build.items);
    free(build.ids);
    free(build.leaves);
    return status;
}
