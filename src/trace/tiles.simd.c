/* Finds the tiles among a batch's rays, has each one drawn, and takes the answers that are certain. The other rays stay
 * pending, for lock-step traversal. */
#include "trace/tile.h"

/* A ray is answered if what it is assured of beats every other triangle that it may hit. Returns how many are. */
SIMD_INLINE unsigned take_answers(Batch *batch, Patch patch, const Tile *tile)
{
    unsigned answered = 0;
    for (int index = 0; index < GROUPS; index++) {
        const Group *group = &tile->groups[index];
        const Mask is_certain = floats_lt(group->second, group->assured);
        const Floats near = tile->is_central ? 1 / group->first : -group->first,
                     far = tile->is_central ? 1 / group->assured : -group->assured;
        const Floats triangle = floats_select(is_certain, (Floats)group->triangle, (Floats)ints(-1));
#pragma GCC unroll 2
        for (int half = 0; half < 2; half++) {
            const uint32_t pack = pack_of(patch, index, half);
            Findings *found = &batch->findings[pack];
            found->near = floats_half(&near, half);
            found->far = floats_half(&far, half);
            found->triangle = (NarrowInts)floats_half(&triangle, half);
            batch->pending[pack] &= (uint8_t) ~(mask_bits(is_certain) >> half * PACK);
        }
        answered += bit_count(mask_bits(is_certain));
    }
    return answered;
}

static void fetch_patch_ahead(const Batch *batch, Patch patch)
{
    const bool is_rectangle = batch->chunk->rows > 1;
    for (uint32_t row = 0; row < patch.rows; row++)
        for (uint32_t across = 0; across < 2; across++)
            fetch_ahead(batch, is_rectangle ? patch.first / patch.row_step + row : 0,
                        is_rectangle ? patch.first % patch.row_step + across : patch.first + 2 * row + across);
}

TileOutcome rl_trace_tile_in_mesh(Batch *batch, int32_t id, Patch patch, const Doubles *best)
{
    Tile tile;
    if (!rl_set_tile(batch, id, patch, best, &tile))
        return NOT_A_TILE;
    if (!rl_draw_tree(tree_of(batch->world, id), &tile, (int32_t *)batch->berths, batch->key_offset))
        return TILE_TOO_COSTLY;
    /* Rays of a tile that is given up find some hits twice, which count once. Those of this one have found all. */
    if (batch->query == QUERY_ALL) {
        FOR_EACH_PACK (pack, patch)
            batch->pending[pack] = 0;
        return TILE_TRACED;
    }
    return take_answers(batch, patch, &tile) > GROUPS * LANES / 8 ? TILE_TRACED : TILE_TOO_COSTLY;
}

/* A single row is folded into tiles as it comes. Where one tile does not pay, its neighbours would not either. */
void rl_trace_tiles(Batch *batch)
{
    const int32_t mesh = batch->world->sole_mesh;
    const uint32_t row_step = batch->chunk->rows > 1 ? batch->row_length / PACK : 2,
                   rows = batch->pack_count / row_step;
    for (uint32_t row = 0; row < rows; row += LANES) {
        for (uint32_t column = 0; column < row_step; column += 2) {
            const Patch patch = {row * row_step + column, 2, rows - row < LANES ? rows - row : LANES, row_step};
            const TileOutcome outcome = mesh >= 0 ? rl_trace_tile_in_mesh(batch, mesh, patch, (const Doubles *)batch->t)
                                                  : rl_trace_tile_in_world(batch, patch);
            if (outcome == TILE_TOO_COSTLY)
                return;
            if (outcome == TILE_TRACED)
                fetch_patch_ahead(batch, patch);
        }
    }
}
