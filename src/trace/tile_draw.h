/* Draws a block of triangles into a tile.
 *
 * With corners A, B and C in the tile's space, the ray (p, q) passes through a triangle where the three edge functions
 * (A x B) . (p, q, 1), and so on round, have one sign. For parallel rays each corner's z counts as 1 in these. They add
 * up to N . (p, q, 1), and the closeness follows from that plane. All this is set up in double, so the only errors
 * that count are those of the stored float32 corners and of evaluating the functions in float32.
 *
 * The bound. Let r = 2^-24, let every stored corner be within `shift` of the true one in each sheared coordinate, and
 * let X bound the distance along x or y from any of the tile's rays to any corner. An edge function is a difference of
 * two products of such distances, so it is off by at most 4 X shift, and evaluating it adds 12 r X^2. That is doubled,
 * because a sliver may truly be turned the other way: then each function is at most the error, and as they add up to a
 * positive number, each is at least minus twice the error. The true hit is within `shift` of the stored plane, which
 * changes a central closeness by a share of shift |N| / |N . A|, and a parallel one by shift |N| / |N.z|. */
#pragma once

#include "trace/tile.h"

/* A function of the ray: constant + by_p * p + by_q * q. There is one for each lane of a block. */
typedef struct Linear {
    Floats by_p, by_q, constant;
} Linear;

enum { EDGES = 3, CLOSENESS = 3, FUNCTIONS = 4 };

typedef struct Drawing {
    Linear functions[FUNCTIONS]; /* the edges, positive inside, then the closeness */
    Floats edge_error, closeness_error;
    Floats
        turn; /* the sign that the edges were multiplied by; 0 where the plane may hold the rays' origin or direction */
    Floats group_constants[FUNCTIONS]; /* each function's most over a group, less its value at the group's middle */
    unsigned large;                    /* the triangles that reach across half the tile or more */
} Drawing;

SIMD_INLINE void set_half(Floats *to, int half, Doubles value)
{
    ((Narrow *)to)[half] = doubles_narrow(value);
}

SIMD_INLINE void set_function(Linear *function, int half, Pack3 value)
{
    set_half(&function->by_p, half, value.x);
    set_half(&function->by_q, half, value.y);
    set_half(&function->constant, half, value.z);
}

SIMD_INLINE Pack3 block_row(const Block *block, const Tile *tile, int row, int half)
{
    return pack3(narrow_widen(floats_half(&block->axes[tile->axes[0]][row], half)),
                 narrow_widen(floats_half(&block->axes[tile->axes[1]][row], half)),
                 narrow_widen(floats_half(&block->axes[tile->axes[2]][row], half)));
}

SIMD_INLINE Pack3 to_tile_space(const Tile *tile, Pack3 a)
{
    const Doubles z = a.z * tile->heading;
    return pack3(-doubles_loose_msub(z, doubles(tile->slopes[0]), a.x),
                 -doubles_loose_msub(z, doubles(tile->slopes[1]), a.y), z);
}

SIMD_INLINE Pack3 edge_function(Pack3 a, Pack3 b, bool is_central)
{
    const Doubles constant = doubles_loose_msub(a.x, b.y, a.y * b.x);
    if (!is_central)
        return pack3(a.y - b.y, b.x - a.x, constant);
    return pack3(doubles_loose_msub(a.y, b.z, a.z * b.y), doubles_loose_msub(a.z, b.x, a.x * b.z), constant);
}

SIMD_INLINE Doubles greatest_of_three(Doubles a, Doubles b, Doubles c)
{
    return pack3_reach(pack3(a, b, c));
}

SIMD_INLINE void set_up_half(const Block *block, const Tile *tile, int half, bool is_central, Drawing *drawing)
{
    const Pack3 corner = block_row(block, tile, 0, half), first = block_row(block, tile, 1, half),
                second = block_row(block, tile, 2, half);
    const Pack3 a = to_tile_space(tile, pack3_sub(corner, pack3_of(tile->origin)));
    const Pack3 b = pack3_add(a, to_tile_space(tile, first)), c = pack3_add(a, to_tile_space(tile, second));
    const Pack3 edges[EDGES] = {edge_function(b, c, is_central), edge_function(c, a, is_central),
                                edge_function(a, b, is_central)};
    const Pack3 normal = pack3_add(pack3_add(edges[0], edges[1]), edges[2]);
    const Pack3 depth = is_central
                            ? pack3(doubles(0), doubles(0), a.z * edges[0].z + b.z * edges[1].z + c.z * edges[2].z)
                            : pack3_along(pack3_along(pack3_scale(edges[0], a.z), edges[1], b.z), edges[2], c.z);
    const Doubles divisor = is_central ? depth.z : normal.z, inverse = 1 / divisor;
    const Pack3 closeness = is_central ? pack3_scale(normal, inverse) : pack3_scale(depth, -inverse);

    const double reach = greater(tile->reach_p, tile->reach_q);
    const Doubles extent = doubles_max(pack3_reach(first), pack3_reach(second)),
                  farthest = greatest_of_three(a.z, b.z, c.z);
    const Doubles shift = 2.5 * (0x1p-24 * extent + tile->rounding * pack3_reach(corner) + tile->blur);
    const Doubles half_width = is_central ? reach * farthest : doubles(reach);
    const Doubles spread =
        doubles_max(greatest_of_three(a.x, b.x, c.x), greatest_of_three(a.y, b.y, c.y)) + shift + half_width;
    drawing->large |= flags_bits(doubles_lt(half_width, extent));
    const Pack3 size = pack3_abs(closeness);
    const Doubles most = size.z + reach * (size.x + size.y),
                  tilt = size.x + size.y + (is_central ? size.z : doubles(1));
    const Doubles cancelled = 0x1p-47 * spread * spread * doubles_abs(inverse);
    const Doubles share = is_central ? shift * tilt + cancelled * farthest : cancelled;
    const Doubles error = is_central ? most * (3 * share + 8 * 0x1p-24)
                                     : shift * tilt + 2 * share * (farthest + most) + 8 * 0x1p-24 * most;

    /* Where the plane is in doubt, every ray near the triangle is. */
    const Flags is_firm = doubles_lt(share, doubles(0.25)) & doubles_lt(most, doubles(0x1p-10 * VERY_CLOSE));
    const Doubles turn = doubles_copy_sign(doubles(1), divisor);
    for (int edge = 0; edge < EDGES; edge++)
        set_function(&drawing->functions[edge], half, pack3_scale(edges[edge], turn));
    set_function(&drawing->functions[CLOSENESS], half, pack3_select(is_firm, closeness, pack3_of(vec3(0, 0, 0))));
    set_half(&drawing->edge_error, half, spread * (8 * shift + 32 * 0x1p-24 * spread));
    set_half(&drawing->closeness_error, half, doubles_select(is_firm, error, doubles(VERY_CLOSE)));
    set_half(&drawing->turn, half, doubles_select(is_firm, turn, doubles(0)));
}

SIMD_INLINE Floats most_within(const Linear *function, float reach_p, float reach_q, Floats error)
{
    return floats_madd(floats_abs(function->by_p), floats(reach_p),
                       floats_madd(floats_abs(function->by_q), floats(reach_q), function->constant + error));
}

/* The triangles that may show in the tile. An unused lane's functions are NaN, and so it is not among them. */
SIMD_INLINE unsigned cull_to_tile(const Tile *tile, Drawing *drawing, Floats least_assured)
{
    Mask visible = floats_le(drawing->turn * tile->culled, floats(0));
#pragma GCC unroll 4
    for (int i = 0; i < FUNCTIONS; i++) {
        const Floats error = i == CLOSENESS ? drawing->closeness_error : drawing->edge_error;
        drawing->group_constants[i] =
            most_within(&drawing->functions[i], tile->group_reach_p, tile->group_reach_q, error);
        visible = floats_le_among(visible, i == CLOSENESS ? least_assured : floats(0),
                                  most_within(&drawing->functions[i], tile->reach_p, tile->reach_q, error));
    }
    return mask_bits(visible);
}

SIMD_INLINE Floats evaluate(const Linear *function, unsigned lane, Floats p, Floats q, float constant)
{
    return floats_madd(p, floats(function->by_p[lane]), floats_madd(q, floats(function->by_q[lane]), floats(constant)));
}

SIMD_INLINE unsigned groups_touched(const Tile *tile, const Drawing *drawing, unsigned lane)
{
    Floats most[FUNCTIONS];
#pragma GCC unroll 4
    for (int i = 0; i < FUNCTIONS; i++)
        most[i] =
            evaluate(&drawing->functions[i], lane, tile->group_p, tile->group_q, drawing->group_constants[i][lane]);
    return mask_bits(floats_le_among(floats_le(tile->group_assured, most[CLOSENESS]), floats(0),
                                     floats_min(floats_min(most[0], most[1]), most[2])));
}

/* One triangle's numbers, each in every lane. */
typedef struct Stamp {
    Linear functions[FUNCTIONS];
    Floats edge_error, closeness_error;
    Ints id;
} Stamp;

SIMD_INLINE Stamp make_stamp(const Block *block, const Drawing *drawing, unsigned lane)
{
    Stamp stamp;
#pragma GCC unroll 4
    for (int i = 0; i < FUNCTIONS; i++) {
        const Linear *function = &drawing->functions[i];
        stamp.functions[i] =
            (Linear){floats(function->by_p[lane]), floats(function->by_q[lane]), floats(function->constant[lane])};
    }
    stamp.edge_error = floats(drawing->edge_error[lane]);
    stamp.closeness_error = floats(drawing->closeness_error[lane]);
    stamp.id = ints(block->ids[lane]);
    return stamp;
}

/* A triangle as the rays of a group see it. */
typedef struct Imprint {
    Floats inside;      /* the least edge function */
    Floats most, least; /* of its closeness */
    Mask possible;      /* but for the end of each ray's range */
} Imprint;

/* A triangle can lie in several blocks, and must not become its own rival. */
SIMD_INLINE Imprint imprint_on(const Stamp *stamp, bool has_starts, const Group *group)
{
    Floats values[FUNCTIONS];
#pragma GCC unroll 4
    for (int i = 0; i < FUNCTIONS; i++)
        values[i] = floats_madd(group->p, stamp->functions[i].by_p,
                                floats_madd(group->q, stamp->functions[i].by_q, stamp->functions[i].constant));
    const Floats inside = floats_min(floats_min(values[0], values[1]), values[2]);
    const Floats most = values[CLOSENESS] + stamp->closeness_error, least = values[CLOSENESS] - stamp->closeness_error;
    Mask possible = ints_differ_among(floats_le(-stamp->edge_error, inside), group->triangle, stamp->id);
    if (has_starts)
        possible = ints_differ_among(floats_le_among(possible, least, group->start), group->skipped, stamp->id);
    return (Imprint){inside, most, least, possible};
}

/* For all hits. Nothing hides anything, so `assured` stays at the end of the range. */
SIMD_INLINE void enqueue_group(const Stamp *stamp, const Tile *tile, int index)
{
    const Group *group = &tile->groups[index];
    const Imprint imprint = imprint_on(stamp, true, group);
    const uint32_t packs[2] = {pack_of(tile->patch, index, 0), pack_of(tile->patch, index, 1)};
    const unsigned pending = tile->batch->pending[packs[0]] | (unsigned)tile->batch->pending[packs[1]] << PACK;
    for (unsigned lanes = pending & mask_bits(floats_le_among(imprint.possible, group->assured, imprint.most)); lanes;
         lanes &= lanes - 1) {
        const uint32_t ray = packs[lowest_bit(lanes) / PACK] * PACK + lowest_bit(lanes) % PACK;
        enqueue_if(true, tile->batch, SHAPE_MESH,
                   (Contact){.object = tile->mesh, .primitive = stamp->id[0], .ray = ray});
    }
}

SIMD_INLINE void stamp_group(const Stamp *stamp, bool has_starts, Group *group)
{
    const Imprint imprint = imprint_on(stamp, has_starts, group);
    const Floats inside = imprint.inside, most = imprint.most, least = imprint.least;
    const Mask possible = imprint.possible;
    Mask sure = floats_lt_among(possible, stamp->edge_error, inside);
    if (has_starts)
        sure = floats_lt_among(sure, most, group->start);
    const Floats first = group->first;
    group->triangle =
        (Ints)floats_select(floats_lt_among(possible, first, most), (Floats)stamp->id, (Floats)group->triangle);
    group->second = floats_max_among(possible, floats_min(first, most), group->second);
    group->first = floats_max_among(possible, most, first);
    group->assured = floats_max_among(sure, least, group->assured);
}

/* What is done with the groups that a triangle touches. */
typedef enum Manner { STAMP_FROM_ORIGIN, STAMP_FROM_STARTS, ENQUEUE_ALL } Manner;

/* Returns the number of groups stamped. */
SIMD_INLINE unsigned draw_triangles(const Block *block, const Drawing *drawing, unsigned lanes, Manner manner,
                                    Tile *tile)
{
    struct {
        uint16_t lane, groups;
    } touches[LANES + 1];
    unsigned count = 0, stamped = 0;
    for (; lanes; lanes &= lanes - 1) {
        const unsigned groups = groups_touched(tile, drawing, lowest_bit(lanes));
        touches[count].lane = (uint16_t)lowest_bit(lanes);
        touches[count].groups = (uint16_t)groups;
        count += groups != 0;
        stamped += bit_count(groups);
    }
    for (unsigned i = 0; i < count; i++) {
        const Stamp stamp = make_stamp(block, drawing, touches[i].lane);
        for (unsigned groups = touches[i].groups; groups; groups &= groups - 1)
            if (manner == ENQUEUE_ALL)
                enqueue_group(&stamp, tile, (int)lowest_bit(groups));
            else
                stamp_group(&stamp, manner == STAMP_FROM_STARTS, &tile->groups[lowest_bit(groups)]);
    }
    return stamped;
}

/* A triangle whose turn is in doubt is drawn turned both ways. */
SIMD_INLINE void turn_over(Drawing *drawing)
{
    for (int edge = 0; edge < EDGES; edge++) {
        Linear *function = &drawing->functions[edge];
        *function = (Linear){-function->by_p, -function->by_q, -function->constant};
    }
}

typedef struct Effort {
    unsigned stamped; /* groups */
    bool is_shared;   /* by many of the tile's rays, each of which would otherwise visit the block */
} Effort;

SIMD_INLINE Effort draw_block(const Block *block, Floats least_assured, bool is_central, Manner manner, Tile *tile)
{
    Drawing drawing;
    drawing.large = 0;
    set_up_half(block, tile, 0, is_central, &drawing);
    set_up_half(block, tile, 1, is_central, &drawing);
    const unsigned doubtful =
        mask_bits(ints_eq((Ints)drawing.turn, ints(0)) & floats_le(block->axes[0][0], block->axes[0][0]));
    unsigned stamped = 0;
    for (unsigned lanes = UINT32_MAX;; lanes = doubtful) {
        const unsigned visible = lanes & cull_to_tile(tile, &drawing, least_assured);
        stamped += is_central && manner == STAMP_FROM_ORIGIN
                       ? draw_triangles(block, &drawing, visible, STAMP_FROM_ORIGIN, tile)
                   : manner == STAMP_FROM_STARTS ? draw_triangles(block, &drawing, visible, STAMP_FROM_STARTS, tile)
                                                 : draw_triangles(block, &drawing, visible, ENQUEUE_ALL, tile);
        if (!UNLIKELY(doubtful) || lanes == doubtful)
            return (Effort){stamped, drawing.large != 0};
        turn_over(&drawing);
    }
}
