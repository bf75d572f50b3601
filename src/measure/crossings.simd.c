/* Counts the crossings of rays along the axes with a mesh. Their order does not matter, so the tree is walked a level
 * at a time for all the rays, with no stack and no branch on their data. */
#include "bvh/layout.h"
#include "measure/inside.h"
#include "simd/float3.h"

#include <stdlib.h>

/* A ray in a tree's frame, with its own axis as z. */
typedef struct Needle {
    float x, y, z;
    float way;
    float slack; /* how far rounding may have misplaced it, and a corner near it */
    uint8_t x_axis, y_axis, z_axis, far_side;
} Needle;

static Needle make_needle(const Frame *frame, Vec3 point, Heading heading)
{
    const Vec3 local = frame_point(frame, point);
    const uint8_t z = (uint8_t)heading.axis, x = (z + 1) % 3, y = (z + 2) % 3;
    /* What lies beyond the frame need only stay there. */
    const Vec3 kept = vec3(lesser(greater(local.at[x], -2), 2), lesser(greater(local.at[y], -2), 2),
                           lesser(greater(local.at[z], -2), 2));
    return (Needle){(float)kept.x,
                    (float)kept.y,
                    (float)kept.z,
                    (float)heading.way,
                    (float)(0x1p-20 * vec3_reach(kept) + 0x1p-60),
                    x,
                    y,
                    z,
                    heading.way > 0};
}

/* Rounding keeps order, so a point that is in a box is still in it as floats. */
SIMD_INLINE unsigned pierce_boxes(const Needle *needle, const Node *node)
{
    const Floats *xs = node->planes[needle->x_axis], *ys = node->planes[needle->y_axis], x = floats(needle->x),
                 y = floats(needle->y);
    const Mask is_ahead =
        floats_le(floats(needle->z * needle->way), node->planes[needle->z_axis][needle->far_side] * needle->way);
    return mask_bits(floats_le_among(floats_le_among(is_ahead, xs[0], x), x, xs[1]) &
                     floats_le_among(floats_le(ys[0], y), y, ys[1]));
}

typedef struct Piercing {
    unsigned outward, inward, doubtful;
} Piercing;

/* The weights are areas, each off by less than `margin`, and the height is their sum with the corners' heights. */
SIMD_INLINE Piercing pierce_triangles(const Needle *needle, const Block *block)
{
    const Floats *xs = block->axes[needle->x_axis], *ys = block->axes[needle->y_axis],
                 *zs = block->axes[needle->z_axis];
    const Floats x = xs[0] - needle->x, y = ys[0] - needle->y, z = zs[0] - needle->z;
    const Floats area = floats_msub(xs[1], ys[2], ys[1] * xs[2]);
    const Floats u = floats_msub(y, xs[2], x * ys[2]), v = floats_msub(x, ys[1], y * xs[1]), w = area - u - v;
    const Floats width = floats_max(floats_max_abs(xs[1], ys[1]), floats_max_abs(xs[2], ys[2]));
    const Floats margin = floats_madd(
        width, floats_madd(width + floats_max_abs(x, y), floats(0x1p-19F), floats(needle->slack)), floats(0x1p-100F));
    const Floats least = floats_min(floats_min(u, v), w), most = floats_max(floats_max(u, v), w);
    const Mask is_possible = floats_le(-margin, least) | floats_le(most, margin);

    const Floats depth = floats_abs(z) + floats_abs(zs[1]) + floats_abs(zs[2]);
    const Floats height = floats_times_sign(floats_madd(area, z, floats_madd(u, zs[1], v * zs[2])), area) * needle->way;
    const Floats spread = floats_madd(margin + margin, depth, floats_abs(area) * needle->slack) + 0x1p-120F;
    const unsigned up = mask_bits(floats_lt(margin, least)), down = mask_bits(floats_lt(most, -margin));
    const unsigned ahead = mask_bits(floats_lt(spread, height)), behind = mask_bits(floats_lt(height, -spread));
    const unsigned is_used = mask_bits(floats_le(floats(0), floats_abs(x)));
    return (Piercing){up & ahead & is_used, down & ahead & is_used,
                      mask_bits(is_possible) & is_used & ~((up | down) & (ahead | behind))};
}

/* Some rays' places in a tree: references, and after `room` of them, their owners. */
typedef struct Stops {
    int32_t *refs;
    size_t count, room;
} Stops;

SIMD_INLINE void add_stops(Stops *stops, unsigned chosen, Ints refs, int32_t owner)
{
    ints_store(stops->refs + stops->count, ints_compress(chosen, refs));
    ints_store(stops->refs + stops->room + stops->count, ints(owner));
    stops->count += bit_count(chosen);
}

typedef struct Count {
    Winder *winder;
    const Tree *tree;
    Needle needles[WINDOW];
    int32_t *sums;
    int sign;

} Count;

static void visit_blocks(Count *count, const Stops *blocks)
{
    for (size_t i = 0; i < blocks->count; i++) {
        const int32_t owner = blocks->refs[blocks->room + i];
        const Needle *needle = &count->needles[owner];
        const Block *block = block_at(count->tree->rows, (Ref)blocks->refs[i]);
        Piercing met = pierce_triangles(needle, block);
        if (count->tree->has_splits)
            met = (Piercing){.doubtful = met.doubtful | met.outward | met.inward};
        count->sums[owner] +=
            ((int)bit_count(met.outward) - (int)bit_count(met.inward)) * (2 * needle->far_side - 1) * count->sign;
        FOR_EACH_LANE (lane, met.doubtful)
            count->winder->is_out_of_memory |=
                !list_push(&count->winder->doubts, (uint64_t)owner << 32 | (uint32_t)block->ids[lane]);
    }
}

/* Visits up to a window of nodes and their blocks, and leaves the nodes under them waiting. */
static void visit_nodes(Count *count, const int32_t *refs, const int32_t *owners, size_t node_count)
{
    enum { ROOM = (WINDOW + 1) * LANES };
    int32_t room[4 * ROOM];
    Stops nodes = {room, 0, ROOM}, blocks = {room + 2 * (size_t)ROOM, 0, ROOM};
    for (size_t i = 0; i < node_count; i++) {
        const Node *node = node_at(count->tree->rows, (Ref)refs[i]);
        const unsigned pierced = pierce_boxes(&count->needles[owners[i]], node);
        const unsigned is_block = mask_bits(ints_have(node->children, REF_BLOCK));
        add_stops(&nodes, pierced & ~is_block, node->children, owners[i]);
        add_stops(&blocks, pierced & is_block, node->children, owners[i]);
    }
    visit_blocks(count, &blocks);
    Winder *winder = count->winder;
    winder->is_out_of_memory |= !list_reserve(&winder->stops, 2 * nodes.count);
    for (size_t i = 0; i < nodes.count && !winder->is_out_of_memory; i++) {
        winder->stops.items[winder->stops.count++] = nodes.refs[i];
        winder->stops.items[winder->stops.count++] = nodes.refs[ROOM + i];
    }
}

static int compare_doubts(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static uint64_t settle_doubts(const Count *count, const Mesh *mesh, const Windings *windings)
{
    uint64_t *doubts = count->winder->doubts.items, on_surface = 0;
    const size_t total = count->winder->doubts.count;
    if (count->tree->has_splits && total > 1)
        qsort(doubts, total, sizeof *doubts, compare_doubts);
    for (size_t i = 0; i < total; i++) {
        const uint32_t owner = (uint32_t)(doubts[i] >> 32), triangle = (uint32_t)doubts[i];
        if ((i > 0 && doubts[i] == doubts[i - 1]) || on_surface >> owner & 1)
            continue;
        const int crossing =
            rl_exact_crossing(windings->points[owner], windings->headings[owner], mesh_corner(mesh, triangle, 0),
                              mesh_corner(mesh, triangle, 1), mesh_corner(mesh, triangle, 2));
        if (crossing == ON_SURFACE)
            on_surface |= (uint64_t)1 << owner;
        else
            count->sums[owner] += crossing * count->sign;
    }
    return on_surface;
}

uint64_t rl_count_crossings(Winder *winder, const Mesh *mesh, const Tree *tree, uint64_t asked, int sign,
                            Windings *windings)
{
    Count count;
    count.winder = winder;
    count.tree = tree;
    count.sums = windings->sums;
    count.sign = sign;

    winder->doubts.count = winder->stops.count = 0;
    int32_t refs[WINDOW], owners[WINDOW];
    size_t taken = 0;
    FOR_EACH_IN_WINDOW (i, asked) {
        count.needles[i] = make_needle(&tree->frame, windings->points[i], windings->headings[i]);
        refs[taken] = 0;
        owners[taken++] = (int32_t)i;
    }
    while (taken) {
        visit_nodes(&count, refs, owners, taken);
        for (taken = 0; taken < WINDOW && winder->stops.count; taken++) {
            owners[taken] = winder->stops.items[--winder->stops.count];
            refs[taken] = winder->stops.items[--winder->stops.count];
        }
    }
    return settle_doubts(&count, mesh, windings);
}
