/* What the sensors' kernels share. */
#pragma once

#include "sensor/pose.h"
#include "sensor/scanning.h"
#include "sensor/sight.h"

SIMD_INLINE Doubles doubles_from(const double *from)
{
    return (Doubles)ints_load(from);
}

SIMD_INLINE void doubles_to(double *to, Doubles a)
{
    memcpy(to, &a, sizeof a);
}

/* first, first + 1, and so on. */
SIMD_INLINE Doubles counting_from(unsigned first)
{
#define NUMBER(lane) (lane)
    return (double)first + (Doubles){EACH_IN_PACK(NUMBER)};
#undef NUMBER
}

SIMD_INLINE Pack3 turn_to_world(const RaylaneTransform *world_from_sensor, Pack3 a)
{
    return pack3(pack3_dot(pack3_of(transform_row(world_from_sensor, 0)), a),
                 pack3_dot(pack3_of(transform_row(world_from_sensor, 1)), a),
                 pack3_dot(pack3_of(transform_row(world_from_sensor, 2)), a));
}

SIMD_INLINE Pack3 turn_to_sensor(const RaylaneTransform *world_from_sensor, Pack3 a)
{
    return pack3(pack3_dot(pack3_of(transform_column(world_from_sensor, 0)), a),
                 pack3_dot(pack3_of(transform_column(world_from_sensor, 1)), a),
                 pack3_dot(pack3_of(transform_column(world_from_sensor, 2)), a));
}
