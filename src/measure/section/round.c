/* A ball or a disc is cut in its own space, where it is round, and the result is carried to the world. */
#include "measure/section/curves.h"

#include "base/basis.h"

#include <float.h>

/* Where a plane passes a round thing's centre. */
typedef struct Passage {
    Vec3 middle;       /* of the section, in the world */
    double half_width; /* in the body's own space; 0 if it misses or only touches */
} Passage;

static void square(Bignum *result, double value)
{
    Bignum exact;
    rl_bignum_set(&exact, value);
    rl_bignum_mul(result, &exact, &exact);
}

/* Height grows along `climb`, by its length for each unit. The half width is the root of r^2 - height^2 / |climb|^2,
 * and exact arithmetic keeps that from cancelling near a tangent. */
static Passage pass_round(const Body *body, const Form *form, const Cutter *cutter, Vec3 climb)
{
    const Vec3 center = rl_transform_point(body_transform(body), form->center);
    Bignum squares[3], partial, steepness, height, radius, limit, spare;
    for (int axis = 0; axis < 3; axis++)
        square(&squares[axis], climb.at[axis]);
    rl_bignum_add(&partial, &squares[0], &squares[1]);
    rl_bignum_add(&steepness, &partial, &squares[2]);
    square(&radius, form->radius);
    rl_bignum_mul(&limit, &radius, &steepness);
    rl_exact_height(cutter, center, &height);
    rl_bignum_mul(&partial, &height, &height);
    rl_bignum_sub(&spare, &limit, &partial);
    if (spare.sign <= 0)
        return (Passage){center, 0};
    const Vec3 shift = vec3_scale(climb, -rl_bignum_rough_quotient(&height, &steepness));
    return (Passage){vec3_add(center, rl_transform_vector(body_transform(body), shift)),
                     form->radius * sqrt(rl_bignum_rough_quotient(&spare, &limit))};
}

/* From a unit vector of the body's own space. */
static Point radius_along(const Body *body, const Cutter *cutter, const Passage *passage, Vec3 unit)
{
    return cutter_flatten(cutter, rl_transform_vector(body_transform(body), vec3_scale(unit, passage->half_width)));
}

/* By the arithmetic-geometric mean, from two conjugate radii. */
static double ellipse_perimeter(const Cutter *cutter, Point first, Point second)
{
    const double scale = hypot(cutter_length(cutter, first), cutter_length(cutter, second));
    const double product = fabs(point_cross(first, second)) * cutter->area_scale / scale / scale;
    /* The half axes over `scale` have squares that sum to 1 and this product, which gives their two means. */
    double mean = sqrt(1 + 2 * product) / 2, geometric = sqrt(product), sum = 0.5 - (1 - 2 * product) / 4;
    for (int step = 1; step < 32 && mean - geometric > DBL_EPSILON * mean; step++) {
        const double half_gap = (mean - geometric) / 2;
        geometric = sqrt(mean * geometric);
        mean -= half_gap;
        sum -= ldexp(half_gap * half_gap, step);
    }
    return 2 * PI * scale * sum / mean;
}

size_t rl_ellipse_points(double tolerance)
{
    return 4 * (size_t)ceil(PI / 4 / acos(1 - tolerance));
}

static bool add_ellipse(Point center, Point first, Point second, size_t count, Path path, Paths *loops)
{
    if (!list_reserve(&loops->points, count))
        return false;
    Point *points = loops->points.items + path.first;
    for (size_t i = 0; i < count / 4; i++) {
        const double angle = 2 * PI * (double)i / (double)count;
        Point turn = {cos(angle), sin(angle)};
        for (size_t quarter = 0; quarter < 4; quarter++, turn = (Point){-turn.y, turn.x})
            points[quarter * count / 4 + i] = point_along(point_along(center, first, turn.x), second, turn.y);
    }
    loops->points.count += count;
    return rl_end_loop(loops, path, NULL);
}

static bool cut_ball(const Body *body, const Form *form, const Cutter *cutter, double tolerance, Paths *loops)
{
    const Vec3 climb = rl_body_gauge(body, cutter->normal).direction;
    const Passage passage = pass_round(body, form, cutter, climb);
    if (passage.half_width == 0)
        return true;
    const Basis basis = basis_upright(vec3_unit(climb));
    const Point first = radius_along(body, cutter, &passage, basis.x);
    Point second = radius_along(body, cutter, &passage, basis.z);
    if (point_cross(first, second) < 0)
        second = (Point){-second.x, -second.y};
    const size_t index = loops->paths.count;
    if (!add_ellipse(cutter_flatten(cutter, passage.middle), first, second, rl_ellipse_points(tolerance),
                     (Path){loops->points.count, .object = body->id}, loops))
        return false;
    if (loops->paths.count > index && isnormal(point_cross(first, second))) {
        Path *path = &loops->paths.items[index];
        const Point *points = loops->points.items + path->first;
        const double flat_length = rl_polyline_length(NULL, points, path->count);
        path->bulge.area = (PI * point_cross(first, second) - path->area) / flat_length;
        path->bulge.length =
            (ellipse_perimeter(cutter, first, second) - rl_polyline_length(cutter, points, path->count)) / flat_length;
    }
    return true;
}

static bool cut_disc(const Body *body, const Form *form, const Cutter *cutter, Paths *chains)
{
    const Vec3 along = vec3_cross(rl_body_gauge(body, cutter->normal).direction, vec3_unit(form->normal));
    const Passage passage = pass_round(body, form, cutter, vec3_cross(vec3_unit(form->normal), along));
    if (passage.half_width == 0)
        return true;
    const Point middle = cutter_flatten(cutter, passage.middle),
                radius = radius_along(body, cutter, &passage, vec3_unit(along));
    const double sense = copysign(1, transform_determinant(body_transform(body)));
    const Path path = {chains->points.count, .object = body->id};
    return list_push(&chains->points, point_along(middle, radius, -sense)) &&
           list_push(&chains->points, point_along(middle, radius, sense)) && rl_end_chain(chains, path);
}

bool rl_cut_round(const Body *body, const Cutter *cutter, double tolerance, Outline *outline)
{
    Form form;
    body_form(body, &form);
    return form.is_sheet ? cut_disc(body, &form, cutter, &outline->chains)
                         : cut_ball(body, &form, cutter, tolerance, &outline->loops);
}
