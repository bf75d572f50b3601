#include "measure/piece.h"

#include "base/basis.h"
#include "simd/twofold.h"

#include <float.h>

/* Turns pairs of vectors in their planes until all are square to each other. They then span the same ellipsoid, as its
 * axes. Hestenes, "Inversion of Matrices by Biorthogonalization", 1958. */
static void square_up(Vec3 *axes, int count)
{
    for (int step = 0, settled = 0; settled < count && step < 64; step++) {
        Vec3 *a = &axes[step % count], *b = &axes[(step + 1) % count];
        const double aa = vec3_dot(*a, *a), bb = vec3_dot(*b, *b), ab = vec3_dot(*a, *b);
        settled = fabs(ab) <= 4 * DBL_EPSILON * sqrt(aa) * sqrt(bb) ? settled + 1 : 0;
        if (settled)
            continue;
        const double ratio = (bb - aa) / (2 * ab),
                     tangent = copysign(1, ratio) / (fabs(ratio) + sqrt(1 + ratio * ratio));
        const double cosine = 1 / sqrt(1 + tangent * tangent);
        const Vec3 turned = vec3_scale(vec3_along(*a, *b, -tangent), cosine);
        *b = vec3_scale(vec3_along(*b, *a, tangent), cosine);
        *a = turned;
    }
}

static void make_round(const Form *form, const Placement *placement, Piece *piece)
{
    const Basis own =
        form->is_sheet ? basis_upright(vec3_unit(form->normal)) : (Basis){vec3(1, 0, 0), vec3(0, 0, 1), vec3(0, 1, 0)};
    *piece = (Piece){
        form->center, {own.x, own.z, own.y}, vec3(form->radius, form->radius, form->is_sheet ? 0 : form->radius)};
    if (!placement)
        return;
    const int count = form->is_sheet ? 2 : 3;
    piece->origin = rl_transform_point(&placement->world_from_object, form->center);
    for (int axis = 0; axis < count; axis++)
        piece->at[axis] = rl_transform_vector(&placement->world_from_object, piece->at[axis]);
    square_up(piece->at, count);
    for (int axis = 0; axis < count; axis++) {
        piece->sizes.at[axis] *= vec3_length(piece->at[axis]);
        piece->at[axis] = vec3_unit(piece->at[axis]);
    }
    if (form->is_sheet)
        piece->at[2] = vec3_unit(placement_normal_to_world(placement, form->normal));
}

static void make_half_space(const Form *form, const Placement *placement, Piece *piece)
{
    const Vec3 normal = placement_normal_to_world(placement, form->normal);
    *piece = (Piece){rl_transform_point(&placement->world_from_object, form->center),
                     {vec3_unit(normal)},
                     vec3(form->offset / vec3_length(normal), 0, 0)};
}

void rl_make_piece(const Form *form, size_t facet, const Placement *placement, Piece *piece)
{
    if (form->kind == FORM_ROUND) {
        make_round(form, placement, piece);
        return;
    }
    if (form->kind == FORM_HALF_SPACE) {
        make_half_space(form, placement ? placement : &rl_identity_placement, piece);
        return;
    }
    piece->origin = placement ? placement->translation : vec3(0, 0, 0);
    piece->sizes = vec3(0, 0, 0);
    const bool is_mirrored = placement && transform_determinant(&placement->world_from_object) < 0;
    for (int corner = 0; corner < 3; corner++) {
        const Vec3 own = form->vertices[facet_vertex(form, facet, is_mirrored ? 2 - corner : corner)];
        piece->at[corner] = placement ? rl_transform_vector(&placement->world_from_object, own) : own;
    }
}

/* The nearest of the three edges, unless the point is surely over the face. Lengths are scaled by a power of two so
 * that no product leaves the range. */
static void stand_on_facets(const Pack3 corners[3], const Pack3 *points, Foot *foot)
{
    Pack3 spokes[3], edges[3];
    Doubles reach = doubles(DBL_MIN);
    for (int i = 0; i < 3; i++) {
        spokes[i] = pack3_sub(corners[i], *points);
        reach = doubles_max(pack3_reach(spokes[i]), reach);
    }
    const Doubles scale = doubles_normalizer(reach);
    for (int i = 0; i < 3; i++) {
        spokes[i] = pack3_scale(spokes[i], scale);
        edges[i] = pack3_sub(corners[(i + 1) % 3], corners[i]);
    }
    const Doubles edge_scale =
        doubles_normalizer(doubles_max(pack3_reach(edges[0]), doubles_max(pack3_reach(edges[1]), doubles(DBL_MIN))));
    const Pack3 normal = pack3_precise_cross(pack3_scale(edges[0], edge_scale), pack3_scale(edges[1], edge_scale));
    const Pack3 unit = pack3_unit(normal);

    Flags is_over = flags_from_bits(WHOLE_PACK);
    Doubles least = doubles(INFINITY);
    Pack3 offset = spokes[0], position = corners[0];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const Pack3 edge = pack3_scale(edges[i], scale);
        is_over &= doubles_lt(0x1p-47 * pack3_reach(edge), pack3_dot(unit, pack3_cross(spokes[i], edge)));
        const Doubles share = doubles_max(-pack3_dot(spokes[i], edge) / pack3_dot(edge, edge), doubles(0));
        const Pack3 to_edge = pack3_along(spokes[i], edge, share);
        const Doubles square = pack3_dot(to_edge, to_edge);
        /* An edge's end is the next one's start, where it is exact, or else that edge has a nearer point. */
        const Flags is_nearer = doubles_lt(square, least) & doubles_lt(share, doubles(1));
        least = doubles_select(is_nearer, square, least);
        offset = pack3_select(is_nearer, to_edge, offset);
        position = pack3_select(is_nearer, pack3_along(corners[i], edges[i], share), position);
    }
    const Doubles height = pack3_dot(unit, spokes[0]), unscale = 1 / scale;
    foot->offset = pack3_scale(pack3_select(is_over, pack3_scale(unit, height), offset), unscale);
    foot->distance =
        doubles_select(doubles_eq(height, height),
                       doubles_select(is_over, doubles_abs(height), pack3_length(offset)) * unscale, doubles(NAN));
    foot->normal = unit;
    position = pack3_select(is_over, pack3_add(*points, foot->offset), position);
    /* This puts the point exactly on a face that is square to an axis. */
    for (int axis = 0; axis < 3; axis++) {
        const Doubles a = corners[0].at[axis], b = corners[1].at[axis], c = corners[2].at[axis];
        foot->position.at[axis] =
            doubles_clamp(position.at[axis], doubles_min(doubles_min(a, b), c), doubles_max(doubles_max(a, b), c));
    }
}

/* The point of the unit sphere that, stretched by `radii`, is nearest to `point`. It is radii point / (s + radii^2 -
 * least^2) for the s that makes that unit. One over its length is concave in s, so Newton's method climbs to the root
 * from below, in one step for a ball or a disc. If it is too short even at 0, the rest goes along the least axis. */
static Pack3 solve_round(Pack3 radii, Pack3 point)
{
    const Doubles least = doubles_min(doubles_min(radii.x, radii.y), radii.z), zero = doubles(0);
    Pack3 pull, excess, solution;
    Doubles s = doubles(0x1p-500), square;
    for (int axis = 0; axis < 3; axis++) {
        pull.at[axis] = radii.at[axis] * point.at[axis];
        excess.at[axis] = (radii.at[axis] - least) * (radii.at[axis] + least);
        s = doubles_max(doubles_abs(pull.at[axis]) - excess.at[axis], s);
    }
    for (int step = 0;; step++) {
        Doubles slope = zero;
        for (int axis = 0; axis < 3; axis++) {
            solution.at[axis] = pull.at[axis] / (s + excess.at[axis]);
            slope += solution.at[axis] * solution.at[axis] / (s + excess.at[axis]);
        }
        square = pack3_dot(solution, solution);
        const Flags goes_on = doubles_lt(doubles(1 + 4 * DBL_EPSILON), square);
        if (!flags_bits(goes_on) || step == 1024)
            break;
        s = doubles_select(goes_on, s + (doubles_sqrt(square) - 1) * square / slope, s);
    }
    Flags is_short = doubles_eq(s, doubles(0x1p-500));
    for (int axis = 0; axis < 3; axis++) {
        const Flags is_least = is_short & doubles_eq(excess.at[axis], zero);
        solution.at[axis] = doubles_select(is_least, doubles_sqrt(doubles_max(1 - square, zero)), solution.at[axis]);
        is_short &= ~is_least;
    }
    return solution;
}

SIMD_INLINE Pack3 along_axes(const Pack3 axes[3], Doubles x, Doubles y, Doubles z)
{
    return pack3_along(pack3_along(pack3_scale(axes[0], x), axes[1], y), axes[2], z);
}

static void stand_on_rounds(const Pieces *pieces, const Pack3 *points, Foot *foot)
{
    const Pack3 *axes = pieces->at, sizes = pieces->sizes;
    const Doubles scale = doubles_normalizer(pack3_reach(sizes));
    const Pack3 own = pack3(pack3_dot(*points, axes[0]), pack3_dot(*points, axes[1]), pack3_dot(*points, axes[2]));
    const Pack3 on = solve_round(pack3_scale(sizes, scale), pack3_scale(own, scale));
    foot->position = along_axes(axes, on.x * sizes.x, on.y * sizes.y, on.z * sizes.z);
    foot->offset = along_axes(axes, on.x * sizes.x - own.x, on.y * sizes.y - own.y, on.z * sizes.z - own.z);
    foot->normal = pack3_select(doubles_eq(sizes.z, doubles(0)), axes[2],
                                along_axes(axes, on.x / sizes.x, on.y / sizes.y, on.z / sizes.z));
    foot->distance = pack3_length(pack3_scale(foot->offset, scale)) / scale;
}

void rl_find_feet(FormKind kind, const Pieces *pieces, const Pack3 *points, Foot *foot)
{
    if (kind == FORM_FACETS) {
        stand_on_facets(pieces->at, points, foot);
    } else if (kind == FORM_ROUND) {
        stand_on_rounds(pieces, points, foot);
    } else {
        const Doubles depth = pieces->sizes.x - pack3_dot(pieces->at[0], *points);
        const Pack3 offset = pack3_scale(pieces->at[0], depth);
        *foot = (Foot){pack3_add(*points, offset), offset, pieces->at[0], doubles_abs(depth)};
    }
}
