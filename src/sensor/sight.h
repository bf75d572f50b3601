/* From pixels to rays. */
#pragma once

#include "sensor/camera.h"
#include "simd/pack3.h"

/* A direction advances by 1 along the axis, so a hit's t is its depth. */
typedef struct Sight {
    Pack3 origin, direction;
} Sight;

SIMD_INLINE Pack3 across_lens(const Lens *lens, Doubles x, Doubles y)
{
    return pack3_along(pack3_scale(pack3_of(lens->right), x), pack3_of(lens->down), y);
}

/* Through the middle of the lens. */
SIMD_INLINE Sight sight_of_pixel(const Lens *lens, Doubles x, Doubles y)
{
    const Pack3 eye = pack3_of(lens->eye), forward = pack3_of(lens->forward);
    const Pack3 across =
        across_lens(lens, (x - lens->center[0]) * lens->pixel_size[0], (y - lens->center[1]) * lens->pixel_size[1]);
    return lens->is_orthographic ? (Sight){pack3_add(eye, across), forward} : (Sight){eye, pack3_add(forward, across)};
}

/* Moves it to (x, y) on the unit disc of the lens, keeping the point that it meets in the plane of focus. */
SIMD_INLINE Sight defocus(const Lens *lens, Sight sight, Doubles x, Doubles y)
{
    const Pack3 shift = across_lens(lens, x * lens->radius, y * lens->radius);
    return (Sight){pack3_add(sight.origin, shift),
                   pack3_along(sight.direction, shift, doubles(-1 / lens->focus_distance))};
}
