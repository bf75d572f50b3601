/* Finds, in float32, the triangles that may be nearest to each point. The points move in lock step, as scattered rays
 * do: all that are at a node, then all that are at a block, with no branch on their data. */
#include "measure/drums.h"
#include "measure/search.h"
#include "trace/node_step.h"

/* Beyond this, in a tree's frame, float32 can tell no triangle from another. */
#define TOO_FAR 0x1p40

/* Room for a few dozen roundings. */
#define BLUR 0x1p-19F

enum { CANDIDATES = 1024 };

/* A point near a surface is done in about this many, and drums would only slow it down. */
enum { QUICK_ROUNDS = 9 };

/* How a placement measures lengths: the world's is `unit` times that of R x, for an upper triangular R. */
typedef struct Metric {
    float rows[6]; /* xx, xy, xz, yy, yz, zz; none above 1 */
    double unit;
    bool is_even; /* R is the identity */
} Metric;

typedef struct Flyer {
    const char *rows;
    const DrumSet *drums; /* may be null */
    int32_t *floor, *top;
    Ref ref;
    int32_t place;
    float point[3];
    float slack; /* how far rounding may have misplaced the point, and what lies near it */
    float limit; /* the nearest surface is no farther than this */
    Metric metric;
} Flyer;

typedef struct Flock {
    Search *search;
    ptrdiff_t key_offset;
    Flyer flyers[WINDOW];
    int32_t owners[CANDIDATES + LANES], triangles[CANDIDATES + LANES];
    float nears[CANDIDATES + LANES];
    unsigned candidates;
} Flock;

/* By Gram and Schmidt. */
static Metric metric_of(const Placement *placement)
{
    if (!placement)
        return (Metric){{1, 0, 0, 1, 0, 1}, 1, true};
    Vec3 columns[3];

    for (int row = 0; row < 3; row++)
        for (int axis = 0; axis < 3; axis++)
            columns[axis].at[row] = placement->world_from_object.rows[row][axis];
    double rows[6];
    Metric metric = {.is_even = true};
    for (int row = 0, i = 0; row < 3; row++) {
        const Vec3 unit = vec3_unit(columns[row]);
        for (int axis = row; axis < 3; axis++, i++) {
            rows[i] = vec3_dot(unit, columns[axis]);
            columns[axis] = vec3_along(columns[axis], unit, -rows[i]);
            metric.unit = greater(metric.unit, fabs(rows[i]));
        }
    }
    for (int i = 0; i < 6; i++) {
        metric.rows[i] = (float)(rows[i] / metric.unit);
        metric.is_even &= fabs(rows[i] / metric.unit - (i == 0 || i == 3 || i == 5)) < 0x1p-24;
    }
    return metric;
}

SIMD_INLINE Float3 stretch(const float rows[6], Float3 a)
{
    return float3(a.x * rows[0] + a.y * rows[1] + a.z * rows[2], a.y * rows[3] + a.z * rows[4], a.z * rows[5]);
}

/* The squared distances to a node's boxes. An unused slot's is infinite or NaN. */
SIMD_INLINE Floats squares_to_boxes(const Flyer *flyer, const Node *node, bool is_even, bool is_late)
{
    Float3 gaps, middle, half;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        const Floats below = node->planes[axis][0] - flyer->point[axis],
                     above = flyer->point[axis] - node->planes[axis][1];
        gaps.at[axis] = floats_max(floats_max(below, above), floats(0));
        middle.at[axis] = below - above;
        half.at[axis] = -(below + above) + BLUR * floats_max_abs(below, above);
    }
    if (is_even && is_late && flyer->drums)
        return floats_max(fused_dot(gaps, gaps),
                          squares_to_drums(&flyer->drums->nodes[node_number(flyer->ref)], flyer->point));
    if (is_even)
        return fused_dot(gaps, gaps);
    float sizes[6];
    for (int i = 0; i < 6; i++)
        sizes[i] = fabsf(flyer->metric.rows[i]);
    middle = stretch(flyer->metric.rows, middle);
    half = stretch(sizes, half);
    for (int axis = 0; axis < 3; axis++) {
        const Floats twice = floats_abs(middle.at[axis]) - half.at[axis];
        gaps.at[axis] = twice + floats_abs(twice);
    }
    return fused_dot(gaps, gaps) / 16;
}

SIMD_INLINE Floats squared_reach(const Flyer *flyer)
{
    const float reach = (flyer->limit + flyer->slack) * (1 + BLUR);
    return floats(reach * reach);
}

/* The children within reach, with the nearest apart: at first all are, more than sorting in fours can order. */
typedef struct Choice {
    Entry others;
    int32_t nearest;
    bool has_any;
} Choice;

SIMD_INLINE Choice visit_node(const Flyer *flyer, bool is_even, bool is_late)
{
    const Node *node = node_at(flyer->rows, flyer->ref);
    const Floats squares = squares_to_boxes(flyer, node, is_even, is_late);
    const Mask is_near = floats_le(squares, squared_reach(flyer));
    Entry entry = make_entry(node, is_near, squares);
    const int32_t nearest = ((Ints)floats_least(floats_select(is_near, (Floats)entry.keys, floats(INFINITY))))[0];
    const bool has_any = entry.entered != 0;
    entry.entered &= ~(1U << (nearest & (LANES - 1)));
    return (Choice){entry, node->children[nearest & (LANES - 1)], has_any};
}

SIMD_INLINE void push_choice(Flyer *flyer, ptrdiff_t key_offset, const Choice *choice)
{
    int32_t *top = push_entry(flyer->top, key_offset, line_up(choice->others, true), true);
    *top = choice->nearest;
    flyer->top = top + choice->has_any;
    prefetch_child(flyer->rows, (Ref)choice->nearest);
}

/* A block's triangles as a corner, taken from the point, and two edges. */
typedef struct Triangles {
    Float3 a, e, f;
} Triangles;

SIMD_INLINE Triangles own_triangles(const Flyer *flyer)
{
    const Block *block = block_at(flyer->rows, flyer->ref);
    Triangles own;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        own.a.at[axis] = block->axes[axis][0] - flyer->point[axis];
        own.e.at[axis] = block->axes[axis][1];
        own.f.at[axis] = block->axes[axis][2];
    }
    return own;
}

SIMD_INLINE Triangles stretched(const Flyer *flyer, Triangles own, bool is_even)
{
    const float *rows = flyer->metric.rows;
    return is_even ? own : (Triangles){stretch(rows, own.a), stretch(rows, own.e), stretch(rows, own.f)};
}

/* A block is tested in short steps, each for all the flyers, since the processor cannot overlap long ones. */
typedef struct Guess {
    Floats ee, ef, ff, ae, af; /* products of the corner and the edges */
    Floats determinant;
    Floats size;  /* which scales the rounding */
    Floats doubt; /* infinite for a triangle that may have no area, else 0 */
    Floats u, v;  /* a point of the triangle that is nearly the nearest */
} Guess;

SIMD_INLINE void multiply_out(const Flyer *flyer, bool is_even, Guess *guess)
{
    const Triangles own = own_triangles(flyer), seen = stretched(flyer, own, is_even);
    const Float3 e = own.e, f = own.f;
    const Float3 normal =
        float3(floats_msub(e.y, f.z, e.z * f.y), floats_msub(e.z, f.x, e.x * f.z), floats_msub(e.x, f.y, e.y * f.x));
    const Floats square = fused_dot(normal, normal), own_ee = fused_dot(e, e), own_ff = fused_dot(f, f);
    const Floats ee = fused_dot(seen.e, seen.e), ef = fused_dot(seen.e, seen.f), ff = fused_dot(seen.f, seen.f);
    guess->ee = ee;
    guess->ef = ef;
    guess->ff = ff;
    guess->ae = fused_dot(seen.a, seen.e);
    guess->af = fused_dot(seen.a, seen.f);
    guess->determinant = is_even ? square : floats_msub(ee, ff, ef * ef);
    guess->size = is_even ? floats_sqrt(ee + ff) : 2 * floats_sqrt(fused_dot(own.a, own.a) + own_ee + own_ff);
    guess->doubt = floats_only(floats_le(square, floats_madd(own_ee * own_ff, floats(0x1p-40F), floats(0x1p-120F))),
                               floats(INFINITY));
}

/* Over the face, or else on the edge that gains most over the corner, in squared distance. */
SIMD_INLINE void guess_nearest(Guess *guess)
{
    const Floats ee = guess->ee, ef = guess->ef, ff = guess->ff, ae = guess->ae, af = guess->af,
                 tiny = floats(0x1p-126F);
    const Floats face_u = floats_msub(ef, af, ff * ae), face_v = floats_msub(ef, ae, ee * af);
    const Mask is_over = floats_positive(floats_min(floats_min(face_u, face_v), guess->determinant - face_u - face_v));
    const Floats eg = ef - ee, gg = floats_max(ff - ef - eg, tiny), bg = af - ae + eg;
    const Floats on_e = floats_clamp(-ae / (ee + tiny), 0, 1), on_f = floats_clamp(-af / (ff + tiny), 0, 1),
                 on_g = floats_clamp(-bg / gg, 0, 1);
    const Floats by_e = on_e * floats_madd(on_e, ee, ae + ae), by_f = on_f * floats_madd(on_f, ff, af + af);
    const Floats by_g = floats_madd(on_g, floats_madd(on_g, gg, bg + bg), ee + ae + ae);
    const Mask is_e = floats_lt(by_e, by_f), is_g = floats_lt(by_g, floats_min(by_e, by_f));
    const Floats inverse = 1 / floats_max(guess->determinant, tiny);
    guess->u = floats_select(is_over, face_u * inverse, floats_select(is_g, 1 - on_g, floats_only(is_e, on_e)));
    guess->v = floats_select(is_over, face_v * inverse, floats_select(is_g, on_g, floats_only((Mask)~is_e, on_f)));
}

typedef struct Bracket {
    Floats near, far;
} Bracket;

/* Any point of a triangle bounds its distance from above, and the least of its corners along any direction bounds it
 * from below. So the guess needs no error bound, however thin the triangle is. */
SIMD_INLINE Bracket bracket_distances(const Flyer *flyer, const Guess *guess, bool is_even)
{
    const Triangles seen = stretched(flyer, own_triangles(flyer), is_even);
    Float3 way;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        way.at[axis] = floats_madd(guess->u, seen.e.at[axis], floats_madd(guess->v, seen.f.at[axis], seen.a.at[axis]));
    const Floats length = floats_sqrt(fused_dot(way, way)) + 0x1p-40F;
    const Floats support =
        fused_dot(way, seen.a) + floats_min(floats_min(fused_dot(way, seen.e), fused_dot(way, seen.f)), floats(0));
    const Floats slack = floats_madd(length + guess->size, floats(BLUR), floats(flyer->slack));
    return (Bracket){support / length - slack, length + slack + guess->doubt};
}

static void queue_candidates(Flock *flock)
{
    Search *search = flock->search;
    unsigned kept = 0;
    for (unsigned i = 0; i < flock->candidates; i++) {
        const int32_t owner = flock->owners[kept] = flock->owners[i];
        flock->triangles[kept] = flock->triangles[i];
        kept += flock->nears[i] <= flock->flyers[owner].limit;
    }
    const Object *objects = search->scene->world.objects;
    for (int step = 0; step < 2; step++)
        for (unsigned i = 0; i < kept; i++) {
            const Object *object = &objects[search->meshes[flock->owners[i]].object];
            object_shape(search->scene, object)->fetch(&object->data, flock->triangles[i], step);
        }
    Form form;
    for (int32_t i = 0, formed = -1; i < (int32_t)kept; i++) {
        Meeting meeting = search->meshes[flock->owners[i]];
        meeting.facet = flock->triangles[i];
        const Object *object = &objects[meeting.object];
        if (formed != meeting.object)
            object_shape(search->scene, object)->find_form(&object->data, &form);
        formed = meeting.object;
        rl_queue_piece(search, &form, meeting);
    }
    flock->candidates = 0;
}

SIMD_INLINE void keep_candidates(Flock *flock, Flyer *flyer, Bracket bracket)
{
    const Block *block = block_at(flyer->rows, flyer->ref);
    const Floats limit =
        floats_least(floats_select(floats_lt(bracket.far, floats(flyer->limit)), bracket.far, floats(flyer->limit)));
    flyer->limit = limit[0];
    const unsigned kept = mask_bits(floats_le(bracket.near, limit)), count = flock->candidates;
    const Ints nears = ints_compress(kept, (Ints)bracket.near);
    memcpy(flock->nears + count, &nears, sizeof nears);
    ints_store(flock->triangles + count, ints_compress(kept, block->ids));
    ints_store(flock->owners + count, ints(flyer->place));
    flock->candidates = count + bit_count(kept);
    if (UNLIKELY(flock->candidates > CANDIDATES))
        queue_candidates(flock);
}

SIMD_INLINE void fly(Flock *flock, bool is_even)
{
    const ptrdiff_t key_offset = flock->key_offset;
    Flyer *flying[WINDOW + 1] = {0}, *at_node[WINDOW + 1] = {0}, *at_block[WINDOW + 1] = {0};
    Choice choices[WINDOW];
    Guess guesses[WINDOW];
    Bracket brackets[WINDOW];
    unsigned count = flock->search->mesh_count, nodes = count, blocks = 0;
    for (unsigned i = 0; i < count; i++)
        flying[i] = at_node[i] = &flock->flyers[i];
    for (unsigned round = 0; count; round++) {
        for (unsigned i = 0; i < nodes; i++)
            choices[i] = visit_node(at_node[i], is_even, round >= QUICK_ROUNDS);
        for (unsigned i = 0; i < nodes; i++)
            push_choice(at_node[i], key_offset, &choices[i]);
        for (unsigned i = 0; i < blocks; i++)
            multiply_out(at_block[i], is_even, &guesses[i]);
        for (unsigned i = 0; i < blocks; i++)
            guess_nearest(&guesses[i]);
        for (unsigned i = 0; i < blocks; i++)
            brackets[i] = bracket_distances(at_block[i], &guesses[i], is_even);
        for (unsigned i = 0; i < blocks; i++)
            keep_candidates(flock, at_block[i], brackets[i]);
        for (unsigned i = 0; i < blocks; i++)
            at_block[i]->top =
                prune_stack(at_block[i]->floor, at_block[i]->top, key_offset, squared_reach(at_block[i]));
        nodes = blocks = 0;
        for (unsigned i = 0; i < count; i++) {
            Flyer *flyer = flying[i];
            const Ref ref = flyer->ref = (Ref) * --flyer->top;
            flying[nodes + blocks] = at_node[nodes] = at_block[blocks] = flyer;
            nodes += (ref & REF_KIND) == REF_NODE;
            blocks += (ref & REF_KIND) == REF_BLOCK;
        }
        count = nodes + blocks;
    }
}

static void board(const Seeker *seeker, const Object *object, Flyer *flyer)
{
    const Tree *tree = &object->asset->tree;
    const Placement *placement = object->placement;
    const Vec3 own = placement ? placement_point_from_world(placement, seeker->point) : seeker->point;
    const Vec3 point = frame_point(&tree->frame, own);
    /* The triangles are settled in the world, where rounding may place them a little differently. */
    const double drift = placement ? (0x1p-48 + 4 * placement->drift) *
                                         (vec3_reach(own) + vec3_reach(tree->frame.center)) * tree->frame.scale
                                   : 0;
    const double slack = 0x1p-20 * vec3_reach(point) + 0x1p-40 + drift;
    const bool is_lost = !(slack < 0x1p-20 * TOO_FAR) || !vec3_is_finite(point);
    for (int axis = 0; axis < 3; axis++)
        flyer->point[axis] = is_lost ? 0 : (float)point.at[axis];
    flyer->slack = (float)(is_lost ? TOO_FAR : slack);
    flyer->limit = (float)lesser(seeker->distance * tree->frame.scale / flyer->metric.unit * (1 + BLUR), 16 * TOO_FAR);
    flyer->rows = tree->rows;
    flyer->drums = (const DrumSet *)object->asset->annexes[ANNEX_DRUMS];
    flyer->ref = 0;
    flyer->floor[0] = (int32_t)REF_END;
    flyer->top = flyer->floor + 1;
}

void rl_filter_meshes(Search *search)
{
    const World *world = &search->scene->world;
    Flock flock;
    flock.search = search;
    flock.key_offset = (ptrdiff_t)stack_ints(world) / 2;
    flock.candidates = 0;
    bool is_even = true;
    for (unsigned i = 0; i < search->mesh_count; i++) {
        const Meeting *meeting = &search->meshes[i];
        const Object *object = &world->objects[meeting->object];
        Flyer *flyer = &flock.flyers[i];
        flyer->metric =
            i > 0 && meeting[-1].object == meeting->object ? flyer[-1].metric : metric_of(object->placement);
        flyer->place = (int32_t)i;
        flyer->floor = search->stacks + i * stack_ints(world);
        board(&search->seekers[meeting->seeker], object, flyer);
        is_even &= flyer->metric.is_even;
    }
    if (is_even)
        fly(&flock, true);
    else
        fly(&flock, false);
    queue_candidates(&flock);
}
