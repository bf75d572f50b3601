/* Convex pieces of objects, in the world, and the point of each that is nearest to a given one. Every form but a field
 * is made of them. No lane's result depends on another lane. */
#pragma once

#include "scene/scene.h"
#include "simd/pack3.h"

/* Points are taken from `origin`, which keeps the digits of an object far away. */
typedef struct Piece {
    Vec3 origin;
    Vec3 at[3]; /* a facet's corners; the unit axes of something round; or a half-space's unit normal, first */
    Vec3 sizes; /* the radii along those axes, of which a disc's last is 0; or a half-space's offset, first */
} Piece;

typedef struct Pieces {
    Pack3 origin, at[3], sizes;
} Pieces;

/* The nearest point. */
typedef struct Foot {
    Pack3 position;
    Pack3 offset;     /* from the given point, which has more digits than the difference would */
    Pack3 normal;     /* toward the front, of any length */
    Doubles distance; /* NaN for a facet that has no area */
} Foot;

#define rl_make_piece SIMD_NAME(rl_make_piece)
void rl_make_piece(const Form *form, size_t facet, const Placement *placement, Piece *piece);

/* `points` and the feet's positions are taken from the pieces' origins. */
#define rl_find_feet SIMD_NAME(rl_find_feet)
void rl_find_feet(FormKind kind, const Pieces *pieces, const Pack3 *points, Foot *foot);

/* Spare lanes repeat the first. */
SIMD_INLINE void gather_pieces(const Piece *pieces, unsigned count, Pieces *pack)
{
#define ROW(lane) (const double *)&pieces[(lane) < count ? (lane) : 0]
    const double *rows[PACK] = {EACH_IN_PACK(ROW)};
#undef ROW
    *pack = (Pieces){pack3_gather(rows, 0),
                     {pack3_gather(rows, 3), pack3_gather(rows, 6), pack3_gather(rows, 9)},
                     pack3_gather(rows, 12)};
}

static inline size_t piece_count(const Form *form)
{
    return form->kind == FORM_FACETS ? form->triangle_count : 1;
}

/* A box or a polygon is one primitive, however many facets it has. */
static inline int32_t primitive_of(const RaylaneScene *scene, int32_t object, int32_t facet)
{
    return object < 0 ? -1 : object_shape(scene, &scene->world.objects[object])->count_primitives ? facet : 0;
}
