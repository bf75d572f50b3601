#include "measure/section/cutter.h"

#include <float.h>

bool rl_set_cutter(Cutter *cutter, const double plane[4])
{
    const double reach = vec3_reach(vec3_load(plane));
    const int exponent = ilogb(reach), z = fabs(plane[2]) == reach ? 2 : fabs(plane[1]) == reach ? 1 : 0;
    double scaled[4];
    for (int i = 0; i < 4; i++) {
        scaled[i] = ldexp(plane[i], -exponent) + 0.0;
        if (ldexp(scaled[i], exponent) != plane[i])
            return false;
    }
    const int x = (z + (plane[z] > 0 ? 1 : 2)) % 3, y = 3 - x - z;
    const Point slope = {-scaled[x] / scaled[z], -scaled[y] / scaled[z]};
    *cutter = (Cutter){vec3_load(scaled), scaled[3], x, y, z, slope, sqrt(1 + point_dot(slope, slope))};
    return true;
}

void rl_exact_height(const Cutter *cutter, Vec3 point, Bignum *height)
{
    Bignum factor, coordinate, term, sums[3];
    rl_bignum_set(&sums[0], -cutter->offset);
    for (int axis = 0; axis < 3; axis++) {
        rl_bignum_set(&factor, cutter->normal.at[axis]);
        rl_bignum_set(&coordinate, point.at[axis]);
        rl_bignum_mul(&term, &factor, &coordinate);
        rl_bignum_add(axis < 2 ? &sums[axis + 1] : height, &sums[axis], &term);
    }
}

double rl_height(const Cutter *cutter, Vec3 point)
{
    Bignum height, one;
    rl_exact_height(cutter, point, &height);
    rl_bignum_set(&one, 1);
    return height.sign * greater(fabs(rl_bignum_rough_quotient(&height, &one)), DBL_TRUE_MIN);
}

double rl_polyline_length(const Cutter *cutter, const Point *points, size_t count)
{
    double length = 0;
    for (size_t i = 1; i < count; i++)
        length += cutter ? cutter_length(cutter, point_sub(points[i], points[i - 1]))
                         : point_distance(points[i], points[i - 1]);
    return length;
}
