/* The solid angle of a lid, with distant patches as dipoles: Barill and others, "Fast Winding Numbers for Soups and
 * Clouds", 2018. A vector of points walks the patches together, but each opens its own and sums in the same order, so
 * no result depends on the others or on the width of a vector. */
#include "measure/inside.h"
#include "simd/angle.h"
#include "simd/float3.h"

typedef struct Viewers {
    Pack3 points[2];
    Doubles angles[2], steps[2];
} Viewers;

/* Van Oosterom and Strackee, "The Solid Angle of a Plane Triangle", 1983. */
SIMD_INLINE void add_triangle(const Lid *lid, int32_t triangle, int half, Flags chosen, Viewers *viewers)
{
    Pack3 spokes[3];
    Doubles lengths[3];
    for (int i = 0; i < 3; i++) {
        spokes[i] = pack3_scale(pack3_sub(pack3_of(mesh_corner(lid->mesh, triangle, i)), viewers->points[half]),
                                doubles(lid->tree.frame.scale));
        lengths[i] = pack3_length(spokes[i]);
    }
    const Doubles product = lengths[0] * lengths[1] * lengths[2],
                  volume = pack3_dot(spokes[0], pack3_cross(spokes[1], spokes[2]));
    Doubles base = product;
    for (int i = 0; i < 3; i++)
        base += pack3_dot(spokes[i], spokes[(i + 1) % 3]) * lengths[(i + 2) % 3];
    const Flags is_unsure =
        chosen & doubles_le(doubles_abs(volume), 0x1p-44 * product) & doubles_le(base, 0x1p-44 * product);
    viewers->angles[half] += doubles_select(chosen, doubles_turns(volume, base), doubles(0));
    const Doubles step = 0x1p-20 * (lengths[0] + lengths[1] + lengths[2]) / lid->tree.frame.scale;
    viewers->steps[half] = doubles_select(is_unsure, doubles_max(step, viewers->steps[half]), viewers->steps[half]);
}

/* Returns the dipoles' part. Only the lanes whose `resumes` is 0 take part. */
static Floats walk_patches(const Lid *lid, Rigor rigor, Ints resumes, Viewers *viewers)
{
    Float3 points;
    for (int axis = 0; axis < 3; axis++) {
        const double center = lid->tree.frame.center.at[axis], scale = lid->tree.frame.scale;
        Narrow halves[2];
        for (int half = 0; half < 2; half++)
            halves[half] = doubles_narrow(
                doubles_clamp((viewers->points[half].at[axis] - center) * scale, doubles(-0x1p30), doubles(0x1p30)));
        points.at[axis] = narrow_join(halves[0], halves[1]);
    }
    Floats sum = floats(0);
    for (uint32_t place = 0; place < lid->patches.count;) {
        const Patch *patch = &lid->patches.items[place];
        const Float3 way =
            float3(patch->center[0] - points.x, patch->center[1] - points.y, patch->center[2] - points.z);
        const Floats square = float3_dot(way, way);
        Float3 gaps;
        for (int axis = 0; axis < 3; axis++)
            gaps.at[axis] = floats_max(
                floats_max(patch->min[axis] - points.at[axis], points.at[axis] - patch->max[axis]), floats(0));
        const float reach = rigor.opening * patch->radius;
        const Mask is_here = ints_lt(resumes, ints((int32_t)place + 1));
        const Mask is_far = floats_lt_among(is_here, floats(reach * reach), square) |
                            floats_lt_among(is_here, floats(patch->area * rigor.fineness), float3_dot(gaps, gaps));
        const Floats flux = way.x * patch->moment[0] + way.y * patch->moment[1] + way.z * patch->moment[2];
        sum += floats_only(is_far, flux / (square * floats_sqrt(square)));
        resumes = ints_select(is_far, ints((int32_t)patch->next), resumes);
        const unsigned near = mask_bits(is_here) & ~mask_bits(is_far);
        for (int half = 0; patch->triangle >= 0 && half < 2; half++)
            if (near >> half * PACK & WHOLE_PACK)
                add_triangle(lid, patch->triangle, half, flags_from_bits(near >> half * PACK & WHOLE_PACK), viewers);
        place = near ? place + 1 : patch->next;
    }
    return sum;
}

uint64_t rl_sum_solid_angles(const Lid *lid, const Vec3 *points, uint64_t asked, Rigor rigor, double *angles,
                             double *steps)
{
    uint64_t unsure = 0;
    while (asked) {
        unsigned places[LANES], count = 0;
        const double *rows[LANES];
        for (unsigned lane = 0; lane < LANES; lane++, asked &= asked - 1) {
            places[lane] = asked ? (unsigned)__builtin_ctzll(asked) : places[0];
            rows[lane] = points[places[lane]].at;
            count += asked != 0;
        }
        Viewers viewers = {{pack3_gather(rows, 0), pack3_gather(rows + PACK, 0)}};
        const Ints resumes = ints_select(ints_lt(lane_numbers(), ints((int32_t)count)), ints(0), ints(INT32_MAX));
        const Floats far = walk_patches(lid, rigor, resumes, &viewers);
        for (unsigned lane = 0; lane < count; lane++) {
            angles[places[lane]] = viewers.angles[lane / PACK][lane % PACK] + far[lane];
            steps[places[lane]] = viewers.steps[lane / PACK][lane % PACK];
            unsure |= (uint64_t)(steps[places[lane]] > 0) << places[lane];
        }
    }
    return unsure;
}
