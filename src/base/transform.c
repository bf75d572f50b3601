#include "base/transform.h"

#include "base/error.h"

const RaylaneTransform rl_identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
const Placement rl_identity_placement = {.inverse = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                         .world_from_object = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}};

RaylaneTransform rl_transform_multiply(const RaylaneTransform *a, const RaylaneTransform *b)
{
    RaylaneTransform product;
    for (int column = 0; column < 4; column++) {
        const Vec3 taken = vec3(b->rows[0][column], b->rows[1][column], b->rows[2][column]);
        const Vec3 mapped = column < 3 ? rl_transform_vector(a, taken) : rl_transform_point(a, taken);
        for (int row = 0; row < 3; row++)
            product.rows[row][column] = mapped.at[row];
    }
    return product;
}

Bounds rl_transform_bounds(const RaylaneTransform *transform, Bounds bounds)
{
    Bounds mapped = {transform_translation(transform), transform_translation(transform)};
    for (int row = 0; row < 3; row++) {
        for (int axis = 0; axis < 3; axis++) {
            const double from_min = transform->rows[row][axis] * bounds.min.at[axis];
            const double from_max = transform->rows[row][axis] * bounds.max.at[axis];
            mapped.min.at[row] += lesser(from_min, from_max);
            mapped.max.at[row] += greater(from_min, from_max);
        }
    }
    return mapped;
}

/* What map * inverse lacks of the identity, plus the rounding of applying them. Entries are weighed one by one, so an
 * uneven scale along the axes costs nothing. NaN if there is no inverse. */
static double round_trip_drift(const Placement *placement)
{
    double drift = 0;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            double sum = 0, magnitude = 0;
            for (int k = 0; k < 3; k++) {
                const double term = placement->world_from_object.rows[row][k] * placement->inverse[k][column];
                sum += term;
                magnitude += fabs(term);
            }
            drift += 2 * fabs(sum - (row == column)) + 0x1p-50 * magnitude;
        }
    }
    return drift;
}

RaylaneStatus rl_place(const RaylaneTransform *world_from_object, Placement *placement, RaylaneError *error)
{
    const Vec3 rows[3] = {transform_row(world_from_object, 0), transform_row(world_from_object, 1),
                          transform_row(world_from_object, 2)};
    *placement =
        (Placement){.translation = transform_translation(world_from_object), .world_from_object = *world_from_object};
    if (!vec3_is_finite(rows[0]) || !vec3_is_finite(rows[1]) || !vec3_is_finite(rows[2]) ||
        !vec3_is_finite(placement->translation))
        return rl_bad_input(error, "a transform must be finite");
    const double determinant = vec3_dot(rows[0], vec3_cross(rows[1], rows[2]));
    for (int column = 0; column < 3; column++) {
        const Vec3 cofactors = vec3_cross(rows[(column + 1) % 3], rows[(column + 2) % 3]);
        for (int row = 0; row < 3; row++)
            placement->inverse[row][column] = cofactors.at[row] / determinant;
    }
    placement->drift = round_trip_drift(placement);
    if (!(placement->drift < 0x1p-10))
        return rl_bad_input(error, "the transform flattens the object; it must be invertible, with no scale of zero");
    return RAYLANE_OK;
}

/* That is 1 over the root of the greatest eigenvalue of the inverse's Gram matrix. The trace of a high power bounds the
 * eigenvalue from above. */
double rl_least_stretch(const Placement *placement)
{
    RaylaneTransform power = {0};
    for (int i = 0; i < 9; i++)
        power.rows[i / 3][i % 3] = vec3_dot(vec3_load(placement->inverse[i / 3]), vec3_load(placement->inverse[i % 3]));
    enum { SQUARINGS = 48 };
    double traces[SQUARINGS], root = 1;
    for (int step = 0; step < SQUARINGS; step++) {
        const double trace = traces[step] = power.rows[0][0] + power.rows[1][1] + power.rows[2][2];
        for (int i = 0; i < 9; i++)
            power.rows[i / 3][i % 3] /= trace;
        power = rl_transform_multiply(&power, &power);
    }
    for (int step = SQUARINGS; step-- > 0;)
        root = sqrt(traces[step] * root);
    return 1 / root;
}
