/* A field along a stretch of a ray: its value at the start, and two lines from there that it stays between. Steps by
 * the lines' slopes are as safe as steps by the distance, and do not crawl along a surface. After Galin and others,
 * "Segment Tracing Using Local Lipschitz Bounds", 2020, but with a signed bound for each side. */
#pragma once

#include "shapes/field/program.h"
#include "simd/angle.h"

#include <float.h>

/* Slopes are for each unit of t. */
typedef struct Slopes {
    Doubles value, low, high;
} Slopes;

/* A pack of rays, from where they stand. */
typedef struct Stretch {
    Pack3 point, direction;
    Doubles speed; /* the direction's length */
} Stretch;

typedef struct Tangent {
    Doubles value, slope;
} Tangent;

SIMD_INLINE Doubles divide_or_zero(Doubles a, Doubles b)
{
    return a / doubles_max(b, doubles(DBL_MIN));
}

SIMD_INLINE Tangent length_tangent(Pack3 offset, Pack3 direction)
{
    const Doubles length = pack3_length(offset);
    return (Tangent){length, divide_or_zero(pack3_dot(offset, direction), length)};
}

SIMD_INLINE Tangent tangent_select(Flags flags, Tangent yes, Tangent no)
{
    return (Tangent){doubles_select(flags, yes.value, no.value), doubles_select(flags, yes.slope, no.slope)};
}

SIMD_INLINE Tangent tangent_max(Tangent a, Tangent b)
{
    return tangent_select(doubles_lt(a.value, b.value), b, a);
}

SIMD_INLINE Tangent sphere_tangent(const Instruction *sphere, Pack3 point, Pack3 direction)
{
    const Tangent center = length_tangent(pack3_sub(point, pack3_of(sphere->round.point)), direction);
    return (Tangent){center.value - sphere->round.radius, center.slope};
}

SIMD_INLINE Tangent capsule_tangent(const Instruction *capsule, Pack3 point, Pack3 direction)
{
    const Pack3 offset = pack3_sub(point, pack3_of(capsule->round.point)), axis = pack3_of(capsule->round.axis);
    const Doubles along = doubles_clamp(pack3_dot(offset, axis), doubles(0), doubles(capsule->round.length));
    const Tangent spine = length_tangent(pack3_along(offset, axis, -along), direction);
    return (Tangent){spine.value - capsule->round.radius, spine.slope};
}

SIMD_INLINE Tangent box_tangent(const Instruction *box, Pack3 point, Pack3 direction)
{
    Pack3 beyond, rates;
    Tangent faces[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        faces[axis] = tangent_max((Tangent){box->box.min.at[axis] - point.at[axis], -direction.at[axis]},
                                  (Tangent){point.at[axis] - box->box.max.at[axis], direction.at[axis]});
        beyond.at[axis] = doubles_max(faces[axis].value, doubles(0));
        rates.at[axis] = faces[axis].slope;
    }
    const Tangent outside = length_tangent(beyond, rates);
    const Tangent core = tangent_select(doubles_lt(doubles(0), outside.value), outside,
                                        tangent_max(tangent_max(faces[0], faces[1]), faces[2]));
    return (Tangent){core.value - box->box.radius, core.slope};
}

/* A point or a direction, along an axis and across it. */
typedef struct Split {
    Doubles along;
    Pack3 across;
} Split;

SIMD_INLINE Split split_by_axis(Pack3 a, Vec3 axis)
{
    const Doubles along = pack3_dot(a, pack3_of(axis));
    return (Split){along, pack3_along(a, pack3_of(axis), -along)};
}

/* In a plane through its axis, a cone is three lines and two corners. */
SIMD_INLINE Tangent cone_tangent(const Instruction *cone, Pack3 point, Pack3 direction)
{
    const Split at = split_by_axis(pack3_sub(point, pack3_of(cone->round.point)), cone->round.axis),
                rate = split_by_axis(direction, cone->round.axis);
    const Tangent spoke = length_tangent(at.across, rate.across);
    const double outward = cone->round.outward, upward = cone->round.upward;
    const Doubles zero = doubles(0);
    const Pack3 from_base = pack3(spoke.value - cone->round.radius, at.along, zero),
                from_tip = pack3(spoke.value - cone->round.other_radius, at.along - cone->round.length, zero);
    const Tangent side = {from_base.x * outward + at.along * upward, spoke.slope * outward + rate.along * upward};
    const Tangent lines =
        tangent_max(side, tangent_max((Tangent){-at.along, -rate.along}, (Tangent){from_tip.y, rate.along}));
    const Flags at_base = doubles_le(zero, from_base.x) & doubles_lt(from_base.y * outward, from_base.x * upward);
    const Flags at_tip = doubles_le(zero, from_tip.x) & doubles_lt(from_tip.x * upward, from_tip.y * outward);
    return tangent_select(
        at_base | at_tip,
        length_tangent(pack3_select(at_base, from_base, from_tip), pack3(spoke.slope, rate.along, zero)), lines);
}

/* The squared distance to its circle is p.p + R^2 - 2 R s, for the distance s from the axis. Both p.p and s are convex,
 * so a tangent of one and a chord of the other bound it below. The distance to one point of the circle bounds it above.
 */
SIMD_INLINE Slopes torus_slopes(const Instruction *torus, const Stretch *stretch, Doubles span)
{
    const Pack3 offset = pack3_sub(stretch->point, pack3_of(torus->round.point));
    const Split at = split_by_axis(offset, torus->round.axis),
                rate = split_by_axis(stretch->direction, torus->round.axis);
    const double radius = torus->round.radius;
    const Tangent spoke = length_tangent(at.across, rate.across);
    const Doubles out = spoke.value - radius, squared = out * out + at.along * at.along,
                  distance = doubles_sqrt(squared);
    const Doubles chord =
        divide_or_zero(2 * pack3_dot(at.across, rate.across) + span * pack3_dot(rate.across, rate.across),
                       spoke.value + pack3_length(pack3_along(at.across, rate.across, span)));
    const Doubles approach = 2 * (out * spoke.slope + at.along * rate.along);
    const Doubles falling = approach - 2 * radius * (chord - spoke.slope),
                  rising = approach + span * stretch->speed * stretch->speed;
    const Doubles least = squared + falling * span, most = doubles_max(squared + rising * span, doubles(0));
    return (Slopes){
        distance - torus->round.other_radius,
        doubles_select(doubles_lt(doubles(0), least), falling / (distance + doubles_sqrt(least)), -stretch->speed),
        divide_or_zero(rising, distance + doubles_sqrt(most))};
}

/* sin x cos y + sin y cos z + sin z cos x has a slope of at most sqrt 3, and a second derivative of at most 2. */
SIMD_INLINE Slopes gyroid_slopes(const Instruction *gyroid, const Stretch *stretch, Doubles span)
{
    const double period = gyroid->round.length, frequency = 2 * PI / period, scale = 1 / sqrt(3);
    Circle circles[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        circles[axis] = doubles_circle((stretch->point.at[axis] - gyroid->round.point.at[axis]) * (1 / period));
    Doubles value = doubles(0), slope = doubles(0);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        const Circle own = circles[axis], next = circles[(axis + 1) % 3], last = circles[(axis + 2) % 3];
        value += own.sine * next.cosine;
        slope += (own.cosine * next.cosine - last.sine * own.sine) * stretch->direction.at[axis];
    }
    const Doubles bend = frequency * stretch->speed * stretch->speed * span;
    return (Slopes){value * (scale / frequency), (slope - bend) * scale, (slope + bend) * scale};
}

SIMD_INLINE Slopes slopes_negate(Slopes a)
{
    return (Slopes){-a.value, -a.high, -a.low};
}

SIMD_INLINE Slopes slopes_select(Flags flags, Slopes yes, Slopes no)
{
    return (Slopes){doubles_select(flags, yes.value, no.value), doubles_select(flags, yes.low, no.low),
                    doubles_select(flags, yes.high, no.high)};
}

/* A minimum of lines is concave, so it stays above its chord. */
SIMD_INLINE Slopes slopes_min(Slopes a, Slopes b, Doubles span)
{
    const Flags is_first = doubles_lt(a.value, b.value);
    const Slopes lesser = slopes_select(is_first, a, b), other = slopes_select(is_first, b, a);
    return (Slopes){lesser.value, doubles_min(lesser.low, other.low + (other.value - lesser.value) / span),
                    lesser.high};
}

/* Quilez's quadratic blend. It is concave too, and bends only while the two are within the smoothness of each other. */
SIMD_INLINE Slopes slopes_blend(Slopes a, Slopes b, double smoothness, Doubles span)
{
    const Flags is_first = doubles_lt(a.value, b.value);
    const Slopes lesser = slopes_select(is_first, a, b), other = slopes_select(is_first, b, a);
    const Doubles gap = other.value - lesser.value, closing = lesser.low - other.low;
    const Doubles share = doubles_max(0.5 - gap * (0.5 / smoothness), doubles(0));
    const Flags stays_apart = doubles_le(doubles(smoothness), doubles_min(gap, gap - closing * span));
    const Doubles bend = doubles_select(stays_apart, doubles(0), closing * closing * span * (0.25 / smoothness));
    return (Slopes){lesser.value - share * share * smoothness,
                    doubles_max(lesser.low - share * closing - bend, doubles_min(a.low, b.low)),
                    lesser.high + share * (other.high - lesser.high)};
}
