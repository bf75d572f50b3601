/* Walks a tree with a tile's frustum, nearest children first. */
#include "trace/frustum.h"
#include "trace/tile_draw.h"

/* Costs in cycles, roughly. A tile is given up once it has cost about as much as its rays would in lock step. */
enum { NODE_COST = 40, BLOCK_COST = 150, STAMP_COST = 10, BUDGET = 250 * LANES * LANES };

/* A block of large triangles would cost lock step several visits. */
enum { SHARED_DISCOUNT = 4 };

/* The least closeness that every ray is assured of. */
SIMD_INLINE Floats review_groups(Tile *tile)
{
    Floats assured[GROUPS];
#pragma GCC unroll 16
    for (int group = 0; group < GROUPS; group++)
        assured[group] = tile->groups[group].assured;
    tile->group_assured = floats_least_of_each(assured);
    return floats_least(tile->group_assured);
}

/* The z beyond which nothing can show, rounded up. */
SIMD_INLINE Floats limit_of(Floats least_assured, bool is_central)
{
    const Floats z = is_central ? 1 / floats_max(least_assured, floats(1 / VERY_CLOSE)) : -least_assured;
    return floats_max(z * (1 + BOX_PADDING), floats(0));
}

SIMD_INLINE bool walk(const Tree *tree, Tile *tile, int32_t *stack, ptrdiff_t key_offset, bool is_central)
{
    const Manner manner = tile->batch->query == QUERY_ALL   ? ENQUEUE_ALL
                          : is_central && !tile->has_starts ? STAMP_FROM_ORIGIN
                                                            : STAMP_FROM_STARTS;
    const Frustum frustum = make_frustum(tile);
    Floats least_assured = review_groups(tile), limit = limit_of(least_assured, is_central);
    int32_t *top = stack + 1;
    stack[0] = (int32_t)REF_END;
    unsigned cost = 0;
    for (Ref at = 0; at != REF_END; at = (Ref) * --top) {
        if (!(at & REF_BLOCK)) {
            top = push_entry(top, key_offset, frustum_entry(&frustum, node_at(tree->rows, at), limit), true);
            cost += NODE_COST;
            continue;
        }
        prefetch_child(tree->rows, (Ref)top[-1]);
        const Effort effort = draw_block(block_at(tree->rows, at), least_assured, is_central, manner, tile);
        cost += (BLOCK_COST + STAMP_COST * effort.stamped) / (effort.is_shared ? SHARED_DISCOUNT : 1);
        if (cost > BUDGET)
            return false;
        if (effort.stamped && manner != ENQUEUE_ALL) {
            least_assured = review_groups(tile);
            limit = limit_of(least_assured, is_central);
            top = prune_stack(stack, top, key_offset, limit);
        }
    }
    return true;
}

bool rl_draw_tree(const Tree *tree, Tile *tile, int32_t *stack, ptrdiff_t key_offset)
{
    return tile->is_central ? walk(tree, tile, stack, key_offset, true) : walk(tree, tile, stack, key_offset, false);
}
