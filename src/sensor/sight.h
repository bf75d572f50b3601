/* From pixels to rays. */
#pragma once

#include "sensor/camera.h"
#include "simd/pack3.h"

/* Both work in place, between directions in the camera's axes and points of the distorted picture at a depth of 1. */
#define rl_distort SIMD_NAME(rl_distort)
#define rl_undistort SIMD_NAME(rl_undistort)
void rl_distort(const Distortion *distortion, Pack3 *direction);
void rl_undistort(const Distortion *distortion, Pack3 *point);

/* A direction advances by 1 along the axis, so a hit's t is its depth. A fisheye's is unit, so t is its range. */
typedef struct Sight {
    Pack3 origin, direction;
} Sight;

SIMD_INLINE Pack3 across_lens(const Lens *lens, Doubles x, Doubles y)
{
    return pack3_along(pack3_scale(pack3_of(lens->right), x), pack3_of(lens->down), y);
}

/* At a depth of 1, and still distorted. */
SIMD_INLINE Pack3 point_of_pixel(const Lens *lens, Doubles x, Doubles y)
{
    const Doubles down = y - lens->center[1];
    return pack3((x - lens->center[0] - down * lens->shear) * lens->pixel_size[0], down * lens->pixel_size[1],
                 doubles(1));
}

/* In the camera's own axes; NaN where no direction maps to the pixel. */
SIMD_INLINE Pack3 direction_of_pixel(const Lens *lens, Doubles x, Doubles y)
{
    Pack3 direction = point_of_pixel(lens, x, y);
    if (lens->distortion.is_present)
        rl_undistort(&lens->distortion, &direction);
    return direction;
}

/* The other way, as x, y and 1; NaN for a direction that the lens does not see. */
SIMD_INLINE Pack3 pixel_of_direction(const Lens *lens, Pack3 direction)
{
    rl_distort(&lens->distortion, &direction);
    const Doubles down = direction.y / lens->pixel_size[1];
    return pack3(direction.x / lens->pixel_size[0] + down * lens->shear + lens->center[0], down + lens->center[1],
                 doubles(1));
}

/* Through the middle of the lens. */
SIMD_INLINE Sight sight_of_pixel(const Lens *lens, Doubles x, Doubles y)
{
    const Pack3 eye = pack3_of(lens->eye), forward = pack3_of(lens->forward), own = direction_of_pixel(lens, x, y);
    const Pack3 across = across_lens(lens, own.x, own.y);
    return lens->is_orthographic ? (Sight){pack3_add(eye, across), forward}
                                 : (Sight){eye, pack3_along(across, forward, own.z)};
}

/* Moves it to (x, y) on the unit disc of the lens, keeping the point that it meets in the plane of focus. */
SIMD_INLINE Sight defocus(const Lens *lens, Sight sight, Doubles x, Doubles y)
{
    const Pack3 shift = across_lens(lens, x * lens->radius, y * lens->radius);
    return (Sight){pack3_add(sight.origin, shift),
                   pack3_along(sight.direction, shift, doubles(-1 / lens->focus_distance))};
}
