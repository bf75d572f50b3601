/* Distorting by OpenCV's formulas, and undistorting by Newton's method. */
#include "sensor/radial.h"
#include "sensor/sight.h"
#include "simd/angle.h"

enum { MAX_TRIALS = 128 };

/* Each step squares the error, so after one of this relative size only rounding is left. */
#define LAST_STEP 0x1p-32
/* A step that must be cut this short is pressing against the fold. */
#define LEAST_STRIDE 0x1p-16

typedef struct Bent {
    Doubles x, y;
    Doubles xx, xy, yx, yy; /* the Jacobian: xy is how x changes with y */
    Doubles determinant;
    Flags is_seen;
} Bent;

SIMD_INLINE Bent bend(const Distortion *distortion, Doubles x, Doubles y)
{
    const double p1 = distortion->tangential[0], p2 = distortion->tangential[1], *s = distortion->prism;
    const Doubles r2 = x * x + y * y;
    const Radial radial = radial_at(distortion, r2);
    const Doubles x_by_r2 = x * radial.slope + (p2 + s[0]) + 2 * s[1] * r2;
    const Doubles y_by_r2 = y * radial.slope + (p1 + s[2]) + 2 * s[3] * r2;
    const Doubles factor = radial.factor + 2 * (p1 * y + p2 * x);
    Bent bent = {.x = x * factor + r2 * (p2 + s[0] + s[1] * r2),
                 .y = y * factor + r2 * (p1 + s[2] + s[3] * r2),
                 .xx = factor + 2 * x * (x_by_r2 + p2),
                 .xy = 2 * (y * x_by_r2 + p1 * x),
                 .yx = 2 * (x * y_by_r2 + p2 * y),
                 .yy = factor + 2 * y * (y_by_r2 + p1)};
    bent.determinant = bent.xx * bent.yy - bent.xy * bent.yx;
    bent.is_seen = doubles_lt(r2, doubles(distortion->fold)) & doubles_lt(doubles(0), bent.determinant);
    return bent;
}

SIMD_INLINE Pack3 only_where(Flags flags, Pack3 a)
{
    return pack3_select(flags, a, pack3_of(vec3(NAN, NAN, NAN)));
}

SIMD_INLINE Pack3 at_unit_depth(Pack3 a)
{
    return only_where(doubles_lt(doubles(0), a.z), pack3(a.x / a.z, a.y / a.z, doubles(1)));
}

SIMD_INLINE Pack3 apply_homography(const Vec3 rows[3], Pack3 a)
{
    return at_unit_depth(
        pack3(pack3_dot(pack3_of(rows[0]), a), pack3_dot(pack3_of(rows[1]), a), pack3_dot(pack3_of(rows[2]), a)));
}

SIMD_INLINE Pack3 angles_of_direction(Pack3 direction)
{
    const Pack3 unit = pack3_unit(direction);
    const Doubles sine = doubles_sqrt(unit.x * unit.x + unit.y * unit.y);
    const Doubles scale = doubles_turns(sine, unit.z) * (2 * PI) / sine;
    return pack3_select(doubles_lt(doubles(0), sine), pack3(unit.x * scale, unit.y * scale, doubles(1)),
                        at_unit_depth(unit));
}

SIMD_INLINE Pack3 direction_of_angles(Pack3 point)
{
    const Doubles angle = doubles_sqrt(point.x * point.x + point.y * point.y);
    const Circle circle = doubles_circle(angle * (0.5 / PI));
    const Doubles scale = doubles_select(doubles_lt(doubles(0), angle), circle.sine / angle, doubles(1));
    return pack3(point.x * scale, point.y * scale, circle.cosine * point.z);
}

void rl_distort(const Distortion *distortion, Pack3 *direction)
{
    const Pack3 ideal = distortion->is_fisheye ? angles_of_direction(*direction) : at_unit_depth(*direction);
    const Bent bent = bend(distortion, ideal.x, ideal.y);
    const Pack3 point = only_where(bent.is_seen, pack3(bent.x, bent.y, doubles(1)));
    *direction = distortion->is_tilted ? apply_homography(distortion->tilt, point) : point;
}

/* It starts at the middle, and halves any step that crosses the fold or gets no closer, so it never finds a solution on
 * the far side. A lane that has finished is left alone, so none depends on its neighbours. */
SIMD_INLINE Pack3 unbend(const Distortion *distortion, Pack3 goal)
{
    Doubles x = doubles(0), y = doubles(0), step_x = goal.x, step_y = goal.y, stride = doubles(1);
    Doubles gap = goal.x * goal.x + goal.y * goal.y;
    Flags is_active = doubles_lt(gap, doubles(INFINITY)), is_solved = flags_from_bits(0);
    for (int trial = 0; trial < MAX_TRIALS && flags_bits(is_active); trial++) {
        const Doubles new_x = x + stride * step_x, new_y = y + stride * step_y;
        const Bent bent = bend(distortion, new_x, new_y);
        const Doubles gap_x = goal.x - bent.x, gap_y = goal.y - bent.y, new_gap = gap_x * gap_x + gap_y * gap_y;
        const Flags is_taken = is_active & bent.is_seen & doubles_le(new_gap, gap);
        const Doubles inverse = 1 / bent.determinant;
        x = doubles_select(is_taken, new_x, x);
        y = doubles_select(is_taken, new_y, y);
        gap = doubles_select(is_taken, new_gap, gap);
        step_x = doubles_select(is_taken, (bent.yy * gap_x - bent.xy * gap_y) * inverse, step_x);
        step_y = doubles_select(is_taken, (bent.xx * gap_y - bent.yx * gap_x) * inverse, step_y);
        stride = doubles_select(is_taken, doubles_min(2 * stride, doubles(1)), 0.5 * stride);
        is_solved |= is_taken & doubles_le(step_x * step_x + step_y * step_y, LAST_STEP * LAST_STEP * (x * x + y * y));
        is_active &= ~is_solved & doubles_lt(doubles(LEAST_STRIDE), stride);
    }
    return only_where(is_solved, pack3(x + step_x, y + step_y, doubles(1)));
}

void rl_undistort(const Distortion *distortion, Pack3 *point)
{
    const Pack3 ideal =
        unbend(distortion, distortion->is_tilted ? apply_homography(distortion->untilt, *point) : *point);
    *point = distortion->is_fisheye ? direction_of_angles(ideal) : ideal;
}
