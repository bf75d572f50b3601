#include "measure/contact.h"

#include "simd/float3.h"

/* A sphere that is to leave its contacts passes over one that it would sink into by less than this share of its radius.
 */
#define GRAZE 0x1p-20

enum { MAX_NEWTON_STEPS = 96 };

typedef struct Advance {
    Doubles t, blur;
    Flags touches;
    Foot foot;
} Advance;

SIMD_INLINE Flags all_lanes(void)
{
    return flags_from_bits(WHOLE_PACK);
}

/* Sets the foot and the blur for the centre at `t`. */
static void look_from(const Path *path, FormKind kind, const Pieces *pieces, Advance *state)
{
    const Pack3 start = pack3_sub(pack3_of(path->origin), pieces->origin);
    const Pack3 center = pack3_along(start, pack3_of(path->direction), state->t);
    rl_find_feet(kind, pieces, &center, &state->foot);
    const Doubles size =
        kind == FORM_FACETS ? pack3_reach(pieces->at[0]) + pack3_reach(pieces->at[1]) : pack3_reach(pieces->sizes);
    state->blur = 0x1p-50 * (pack3_reach(start) + pack3_reach(center) + size + path->radius);
}

/* How fast the distance shrinks. */
SIMD_INLINE Doubles closing_rate(const Path *path, const Foot *foot)
{
    return pack3_dot(pack3_scale(foot->offset, 1 / foot->distance), pack3_of(path->direction));
}

/* The distance to a convex piece is a convex function of t, so its tangent never overshoots: Newton's method climbs to
 * the first contact at any speed, and a sphere that no longer closes in never will. */
static void advance(const Path *path, FormKind kind, const Pieces *pieces, Doubles radius, Flags going, Advance *state)
{
    state->touches = ~all_lanes();
    for (int step = 0;; step++) {
        const Doubles gap = state->foot.distance - radius, rate = closing_rate(path, &state->foot);
        state->touches |= step < MAX_NEWTON_STEPS ? going & doubles_le(gap, state->blur) : going;
        const Doubles next = state->t + gap / rate;
        going &= ~state->touches & doubles_lt(doubles(0), rate) & doubles_lt(next, doubles(INFINITY)) &
                 doubles_le(next, doubles(path->tmax));
        if (!flags_bits(going))
            return;
        state->t = doubles_select(going, next, state->t);
        look_from(path, kind, pieces, state);
    }
}

/* Keeps the contacts that the sphere would go on to sink into, however soon its path ends. */
static void drop_grazes(const Path *path, FormKind kind, const Pieces *pieces, Advance *state)
{
    const Flags is_head_on =
        doubles_lt(doubles(0x1p-10 * vec3_length(path->direction)), closing_rate(path, &state->foot));
    const Flags is_start = doubles_eq(state->t, doubles(path->tmin));
    const Doubles deeper = state->foot.distance * (1 - GRAZE) - 4 * state->blur;
    const Flags has_depth = doubles_lt(doubles(0), deeper);
    Path endless = *path;
    endless.tmax = INFINITY;
    Advance onward = *state;
    advance(&endless, kind, pieces, deeper, state->touches & has_depth & ~is_head_on, &onward);
    state->touches &= onward.touches | (has_depth & is_head_on) | (~has_depth & ~is_start);
}

/* Seen from within something round, the distance is concave. So Newton's method starts from where the centre would
 * leave, and comes back to the contact. Returns false unless the centre starts within. */
static bool advance_within(const Path *path, const Piece *piece, const Pieces *pieces, Advance *state)
{
    Vec3 start, direction;
    for (int axis = 0; axis < 3; axis++) {
        const Vec3 row = vec3_scale(piece->at[axis], 1 / piece->sizes.at[axis]);
        start.at[axis] = vec3_dot(row, vec3_along(vec3_sub(path->origin, piece->origin), path->direction, path->tmin));
        direction.at[axis] = vec3_dot(row, path->direction);
    }
    const double room = 1 - vec3_dot(start, start), clearance = state->foot.distance[0];
    const bool is_held = clearance <= path->radius + state->blur[0] && !path->leaves_contacts;
    if (!(room > 0) || is_held || vec3_reach(direction) == 0)
        return false;
    const Vec3 unit = vec3_unit(direction);
    const double along = vec3_dot(start, unit), radius = lesser(path->radius, clearance);
    double t = path->tmin + (sqrt(along * along + room) - along) / vec3_dot(unit, direction);
    for (int step = 0; step < MAX_NEWTON_STEPS; step++) {
        state->t = doubles(t);
        look_from(path, FORM_ROUND, pieces, state);
        const double depth = radius - state->foot.distance[0];
        const double rate = vec3_dot(vec3_unit(pack3_lane(&state->foot.normal, 0)), path->direction);
        if (depth <= state->blur[0] || !(rate > 0))
            break;
        t = greater(t - depth / rate, path->tmin);
    }
    state->touches = doubles_le(state->t, doubles(path->tmax));
    return true;
}

unsigned rl_touch_pieces(const Path *path, FormKind kind, const Piece *pieces, unsigned count, Touch *touches)
{
    Pieces pack;
    gather_pieces(pieces, count, &pack);
    Advance state = {doubles(path->tmin)};
    look_from(path, kind, &pack, &state);
    if (kind != FORM_ROUND || pieces->sizes.z == 0 || !advance_within(path, pieces, &pack, &state)) {
        advance(path, kind, &pack, doubles(path->radius), all_lanes(), &state);
        if (path->leaves_contacts && flags_bits(state.touches))
            drop_grazes(path, kind, &pack, &state);
    }
    const unsigned touched = flags_bits(state.touches) & ((1U << count) - 1);
    FOR_EACH_LANE (lane, touched)
        touches[lane] = (Touch){state.t[lane],
                                state.foot.distance[lane],
                                state.blur[lane],
                                vec3_add(pack3_lane(&state.foot.position, lane), pieces[lane].origin),
                                pack3_lane(&state.foot.offset, lane),
                                pack3_lane(&state.foot.normal, lane)};
    return touched;
}
