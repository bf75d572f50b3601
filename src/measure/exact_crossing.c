/* One ray along an axis against one triangle: in double with an error bound, and else exactly. */
#include "base/exact.h"
#include "measure/inside.h"
#include "simd/twofold.h"

/* More than underflow can lose. */
#define UNDERFLOW 0x1p-900

static int sign_of(double value)
{
    return (value > 0) - (value < 0);
}

static Vec3 unit_along(int axis, int way)
{
    return vec3(axis == 0 ? way : 0, axis == 1 ? way : 0, axis == 2 ? way : 0);
}

/* The sign of ((a - point) x (b - point)) along the axis. */
static int side_of_edge(Vec3 point, int axis, Vec3 a, Vec3 b)
{
    const int x = (axis + 1) % 3, y = (axis + 2) % 3;
    const double left = (a.at[x] - point.at[x]) * (b.at[y] - point.at[y]),
                 right = (a.at[y] - point.at[y]) * (b.at[x] - point.at[x]);
    if (fabs(left - right) > 0x1p-50 * (fabs(left) + fabs(right)) + UNDERFLOW)
        return sign_of(left - right);
    if ((a.at[x] == point.at[x] || b.at[y] == point.at[y]) && (a.at[y] == point.at[y] || b.at[x] == point.at[x]))
        return 0;
    /* On a grid the differences are exact, and then so are twofold products. */
    const Twofold firsts = twofold_sum((Doubles){a.at[x], a.at[y]}, -(Doubles){point.at[x], point.at[y]});
    const Twofold seconds = twofold_sum((Doubles){b.at[y], b.at[x]}, -(Doubles){point.at[y], point.at[x]});
    const Twofold products = twofold_product(firsts.high, seconds.high);
    const bool is_exact =
        flags_bits(doubles_eq(doubles_abs(firsts.low) + doubles_abs(seconds.low), doubles(0))) == WHOLE_PACK;
    if (is_exact && fabs(left) > UNDERFLOW && isfinite(products.low[0] - products.low[1]))
        return sign_of(left != right ? left - right : products.low[0] - products.low[1]);
    return rl_exact_edge_side(point, unit_along(axis, 1), a, b);
}

typedef struct Cover {
    int facing;      /* of the triangle along the axis, if the line meets it; 0 if not */
    bool is_edge_on; /* the line lies in its plane, or it has no area */
    bool is_crossed; /* the line still meets it when moved a little along the next axis, and far less along the last */
} Cover;

static Cover find_cover(Vec3 point, int axis, const Vec3 corners[3])
{
    const int x = (axis + 1) % 3, y = (axis + 2) % 3;
    int lowest = 0, highest = 0, moved = 0;
    for (int i = 0; i < 3 && highest - lowest < 2; i++) {
        const Vec3 a = corners[i], b = corners[(i + 1) % 3];
        const int side = side_of_edge(point, axis, a, b);
        lowest = side < lowest ? side : lowest;
        highest = side > highest ? side : highest;
        moved += side ? side : a.at[y] != b.at[y] ? sign_of(a.at[y] - b.at[y]) : sign_of(b.at[x] - a.at[x]);
    }
    return (Cover){lowest + highest, !lowest && !highest, moved == 3 || moved == -3};
}

/* 1 if the triangle's plane lies ahead, -1 if behind, and 0 if it holds the point. */
static int side_of_plane(Vec3 point, Heading heading, const Vec3 corners[3], int facing)
{
    const Pack3 spoke = pack3_of(vec3_sub(corners[0], point)), first = pack3_of(vec3_sub(corners[1], corners[0])),
                second = pack3_of(vec3_sub(corners[2], corners[0]));
    const double volume = pack3_dot(spoke, pack3_cross(first, second))[0];
    const double bound = 0x1p-49 * pack3_dot(pack3_abs(spoke), pack3_cross_magnitude(first, second))[0];
    if (fabs(volume) > bound + UNDERFLOW * (1 + pack3_reach(spoke)[0]))
        return sign_of(volume) * facing * heading.way;
    double t;
    return rl_exact_plane_distance(point, unit_along(heading.axis, heading.way), corners, 0, INFINITY, &t) ? t > 0 : -1;
}

int rl_exact_crossing(Vec3 point, Heading heading, Vec3 a, Vec3 b, Vec3 c)
{
    const Vec3 corners[3] = {a, b, c};
    const Cover cover = find_cover(point, heading.axis, corners);
    if (cover.is_edge_on)
        return find_cover(point, (heading.axis + 1) % 3, corners).facing ||
                       find_cover(point, (heading.axis + 2) % 3, corners).facing
                   ? ON_SURFACE
                   : 0;
    if (!cover.facing)
        return 0;
    const int side = side_of_plane(point, heading, corners, cover.facing);
    return side == 0 ? ON_SURFACE : side > 0 && cover.is_crossed ? cover.facing * heading.way : 0;
}
