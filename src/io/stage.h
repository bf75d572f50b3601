/* What the light, the ground and the view of a staged document share. */
#pragma once

#include "base/basis.h"
#include "base/transform.h"
#include "io/document.h"

typedef struct Stage {
    const RaylaneStageOptions *options;
    Basis axes; /* right, up and front */
    Bounds bounds;
} Stage;

/* A unit vector, by degrees to the right of the front and degrees above the horizon. */
static inline Vec3 stage_bearing(const Stage *stage, double azimuth, double elevation)
{
    return vec3_turn(vec3_turn(stage->axes.z, stage->axes.x, -elevation), stage->axes.y, azimuth);
}

static inline bool stage_has_bounds(const Stage *stage)
{
    return stage->bounds.min.x <= stage->bounds.max.x;
}

static inline Vec3 stage_corner(const Stage *stage, int corner)
{
    const Vec3 low = stage->bounds.min, high = stage->bounds.max;
    return vec3(corner & 1 ? high.x : low.x, corner & 2 ? high.y : low.y, corner & 4 ? high.z : low.z);
}

static inline Vec3 stage_center(const Stage *stage)
{
    return vec3_add(vec3_scale(stage->bounds.min, 0.5), vec3_scale(stage->bounds.max, 0.5));
}

/* Never so small that a step of this length is lost in the rounding of the coordinates. */
static inline double stage_size(const Stage *stage)
{
    const double size =
        greater(vec3_reach(vec3_sub(stage->bounds.max, stage->bounds.min)), 1e-11 * vec3_reach(stage->bounds.min));
    return size > 0 ? size : 1;
}

/* The camera that the document and the options ask for, before any turn. */
RaylaneStatus rl_choose_view(const RaylaneDocument *document, const Stage *stage, RaylaneCamera *camera,
                             RaylaneError *error);

/* For a view from `offset` away from its target. From straight above, the front is at the bottom of the picture, and
 * from below it is at the top. */
Vec3 rl_up_in_picture(const Stage *stage, Vec3 offset);
