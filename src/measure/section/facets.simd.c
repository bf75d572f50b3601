/* A vertex on the plane counts as below it, which is the plane moved a step along its normal. Where an edge crosses is
 * worked out from its lower and its upper end alone, so triangles that share an edge by position share that point. */
#include "measure/section/facets.h"
#include "simd/twofold.h"

typedef uint64_t Words __attribute__((vector_size(SIMD_BYTES)));

SIMD_INLINE void load_corners(const Form *form, const uint32_t facets[PACK], Pack3 corners[3])
{
#pragma GCC unroll 3
    for (int corner = 0; corner < 3; corner++) {
        const double *rows[PACK];
#pragma GCC unroll 8
        for (int lane = 0; lane < PACK; lane++)
            rows[lane] = form->vertices[facet_vertex(form, facets[lane], corner)].at;
        corners[corner] = pack3_gather(rows, 0);
    }
}

SIMD_INLINE unsigned first_lanes(size_t count)
{
    return count < PACK ? (1U << count) - 1 : WHOLE_PACK;
}

typedef struct Heights {
    Doubles low, high;
    unsigned lanes; /* those that hold a finite triangle */
} Heights;

SIMD_INLINE Heights gauge_pack(const Facets *facets, uint32_t first)
{
    uint32_t ids[PACK];
#pragma GCC unroll 8
    for (uint32_t lane = 0; lane < PACK; lane++)
        ids[lane] = first + lane < facets->end ? first + lane : first;
    Pack3 corners[3];
    load_corners(facets->form, ids, corners);
    const Pack3 direction = pack3_of(facets->gauge.direction);
    const Doubles a = pack3_dot(direction, corners[0]), b = pack3_dot(direction, corners[1]),
                  c = pack3_dot(direction, corners[2]);
    return (Heights){doubles_min(doubles_min(a, b), c) + facets->gauge.shift,
                     doubles_max(doubles_max(a, b), c) + facets->gauge.shift,
                     flags_bits(doubles_lt(doubles_abs(a + b + c), doubles(INFINITY))) &
                         first_lanes(facets->end - first)};
}

static Interval measure(const Facets *facets)
{
    Doubles low = doubles(INFINITY), high = doubles(-INFINITY);
    for (uint32_t first = facets->first; first < facets->end; first += PACK) {
        const Heights heights = gauge_pack(facets, first);
        const Flags counts = flags_from_bits(heights.lanes);
        low = doubles_select(counts, doubles_min(heights.low, low), low);
        high = doubles_select(counts, doubles_max(heights.high, high), high);
    }
    Interval interval = {INFINITY, -INFINITY};
    for (int lane = 0; lane < PACK; lane++)
        interval = (Interval){lesser(interval.low, low[lane]), greater(interval.high, high[lane])};
    return interval;
}

/* Rounded down, and held to the range from 0 to `count`. */
SIMD_INLINE NarrowInts whole_rungs(Doubles rungs, double count)
{
    return __builtin_convertvector(doubles_clamp(rungs, doubles(0), doubles(count)), NarrowInts);
}

static size_t find_spans(const Facets *facets, const Ladder *ladder, Span *spans)
{
    const double bottom = ladder->rungs[0].offset, top = ladder->rungs[ladder->count - 1].offset, count = ladder->count;
    size_t found = 0;
    for (uint32_t facet = facets->first; facet < facets->end; facet += PACK) {
        const Heights heights = gauge_pack(facets, facet);
        const Doubles low = heights.low - facets->gauge.slack, high = heights.high + facets->gauge.slack;
        const unsigned lanes =
            heights.lanes & flags_bits(doubles_le(low, doubles(top)) & doubles_le(doubles(bottom), high));
        if (!lanes)
            continue;
        const NarrowInts first =
            (int32_t)ladder->count -
            whole_rungs(count + ladder->unevenness - (low - bottom) * ladder->rungs_per_unit, count);
        const NarrowInts end = whole_rungs((high - bottom) * ladder->rungs_per_unit + (ladder->unevenness + 1), count);
        for (unsigned left = lanes & ~flags_bits(narrow_ints_negative(end - first - 1)); left; left &= left - 1) {
            const unsigned lane = lowest_bit(left);
            spans[found++] = (Span){{facets->body, facet + lane}, first[lane], end[lane]};
        }
    }
    return found;
}

SIMD_INLINE Pack3 to_world(const RaylaneTransform *transform, Pack3 point)
{
    Pack3 world;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        world.at[axis] = pack3_dot(pack3_of(transform_row(transform, axis)), point) + transform->rows[axis][3];
    return world;
}

/* The height is `sum` plus six errors, exactly unless a product underflows. Adding those up errs by under 2^-50 of
 * their magnitudes, so a height that is 2^-10 of them has its sign and 40 bits. With no errors, zero is certain too. */
SIMD_INLINE Doubles slanted_heights(const Cutter *cutter, const Pack3 *points)
{
    Doubles sum = doubles(-cutter->offset), errors = doubles(0), magnitudes = doubles(0);
    unsigned doubtful = 0;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        if (cutter->normal.at[axis] == 0)
            continue;
        const Twofold term = twofold_product(doubles(cutter->normal.at[axis]), points->at[axis]);
        const Twofold total = twofold_sum(sum, term.high);
        sum = total.high;
        errors += term.low + total.low;
        magnitudes += doubles_abs(term.low) + doubles_abs(total.low);
        doubtful |= flags_bits(doubles_lt(doubles_abs(term.high), doubles(0x1p-900)) &
                               doubles_lt(doubles(0), doubles_abs(points->at[axis])));
    }
    Doubles heights = sum + errors;
    doubtful |= flags_bits(doubles_le(magnitudes * 0x1p-10, doubles_abs(heights))) ^ WHOLE_PACK;
    for (; UNLIKELY(doubtful); doubtful &= doubtful - 1)
        heights[lowest_bit(doubtful)] = rl_height(cutter, pack3_lane(points, lowest_bit(doubtful)));
    return heights;
}

/* A Point, with its height above the plane as z. */
SIMD_INLINE Pack3 seen_from(const Cutter *cutter, bool is_axial, const Pack3 *points)
{
    return pack3(points->at[cutter->x], points->at[cutter->y],
                 is_axial ? cutter->normal.at[cutter->z] * points->at[cutter->z] - cutter->offset
                          : slanted_heights(cutter, points));
}

SIMD_INLINE Pack3 crossing_of(Pack3 lower, Pack3 upper)
{
    return pack3_along(lower, pack3_sub(upper, lower), lower.z / (lower.z - upper.z));
}

/* The same for any order of the corners. */
SIMD_INLINE Words fingerprint(const Pack3 corners[3])
{
    Words sum = {0};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const Words x = (Words)(corners[i].x + 0.0), y = (Words)(corners[i].y + 0.0), z = (Words)(corners[i].z + 0.0);
        sum += x ^ (y << 21 | y >> 43) ^ (z << 42 | z >> 22);
    }
    return sum;
}

/* Of a triangle that is cut, one corner is alone on its side. The segment runs from the edge that goes down through the
 * plane to the edge that comes up. Returns the lanes that have a segment. */
SIMD_INLINE unsigned cut_pack(const Pack3 seen[3], Pack3 *from, Pack3 *to)
{
    const Flags above[3] = {doubles_lt(doubles(0), seen[0].z), doubles_lt(doubles(0), seen[1].z),
                            doubles_lt(doubles(0), seen[2].z)};
    const Flags first_falls = above[0] & ~above[1], second_falls = above[1] & ~above[2];
    const Flags first_rises = ~above[0] & above[1], second_rises = ~above[1] & above[2];
    *from = crossing_of(pack3_select(first_falls, seen[1], pack3_select(second_falls, seen[2], seen[0])),
                        pack3_select(first_falls, seen[0], pack3_select(second_falls, seen[1], seen[2])));
    *to = crossing_of(pack3_select(first_rises, seen[0], pack3_select(second_rises, seen[1], seen[2])),
                      pack3_select(first_rises, seen[1], pack3_select(second_rises, seen[2], seen[0])));
    const Doubles length = doubles_abs(to->x - from->x) + doubles_abs(to->y - from->y);
    return flags_bits((first_falls | second_falls | first_rises | second_rises) & doubles_lt(doubles(0), length));
}

/* The triangles that a plane cuts lie scattered over the mesh. */
SIMD_INLINE void fetch_ahead(const Form *form, const Item *items, size_t count)
{
    enum { AHEAD = 16 };
    if (count < 2 * AHEAD + PACK || !form->triangles)
        return;
#pragma GCC unroll 8
    for (int lane = 0; lane < PACK; lane++) {
        __builtin_prefetch(form->triangles[items[2 * AHEAD + lane].facet]);
        for (int corner = 0; corner < 3; corner++)
            __builtin_prefetch(&form->vertices[form->triangles[items[AHEAD + lane].facet][corner]]);
    }
}

static size_t cut(const Body *body, const Cutter *cutter, const Item *items, size_t count, Segment *segments)
{
    Form form;
    body_form(body, &form);
    const RaylaneTransform *transform = body_transform(body);
    const bool is_mirrored = transform_determinant(transform) < 0;
    /* Then a height is one subtraction, whose sign is exact. */
    const bool is_axial = cutter->normal.at[cutter->x] == 0 && cutter->normal.at[cutter->y] == 0 &&
                          fabs(cutter->normal.at[cutter->z]) == 1;
    size_t found = 0;
    for (size_t first = 0; first < count; first += PACK) {
        uint32_t ids[PACK];
#pragma GCC unroll 8
        for (size_t lane = 0; lane < PACK; lane++)
            ids[lane] = items[first + lane < count ? first + lane : first].facet;
        fetch_ahead(&form, items + first, count - first);
        Pack3 corners[3], seen[3], ends[2];
        load_corners(&form, ids, corners);
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            if (body->object->placement)
                corners[i] = to_world(transform, corners[i]);
            seen[i] = seen_from(cutter, is_axial, &corners[i]);
        }
        const Pack3 *from = &ends[is_mirrored], *to = &ends[!is_mirrored];
        const Words sources = fingerprint(corners);
        for (unsigned left = cut_pack(seen, &ends[0], &ends[1]) & first_lanes(count - first); left; left &= left - 1) {
            const unsigned lane = lowest_bit(left);
            segments[found++] = (Segment){{from->x[lane], from->y[lane]}, {to->x[lane], to->y[lane]}, sources[lane]};
        }
    }
    return found;
}

const FacetKernels SIMD_NAME(rl_facet_kernels) = {measure, find_spans, cut};
