/* When a moving sphere first touches a piece or a field. */
#pragma once

#include "measure/piece.h"

typedef struct Path {
    Vec3 origin, direction;
    double tmin, tmax, radius;
    bool leaves_contacts;
} Path;

typedef struct Touch {
    double t;
    double distance; /* from the centre, which is less than the radius only at the start */
    double blur;     /* how far rounding may misplace it */
    Vec3 position, offset;
    Vec3 normal; /* the surface's, toward its front, of any length */
    int32_t object, facet;
    bool has_stalled;
} Touch;

/* Takes up to PACK facets, or one other piece. Sets all but the ids for those that are touched, and returns a bit for
 * each. */
#define rl_touch_pieces SIMD_NAME(rl_touch_pieces)
unsigned rl_touch_pieces(const Path *path, FormKind kind, const Piece *pieces, unsigned count, Touch *touches);

/* The same for a field. */
#define rl_touch_field SIMD_NAME(rl_touch_field)
bool rl_touch_field(const Path *path, const Shape *shape, const Object *object, Touch *touch);
