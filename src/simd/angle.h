/* Angles from plain arithmetic, since the last bit of libm's differs between machines. */
#pragma once

#include "simd/pack3.h"

#include <float.h>

/* The angle of (x, y) from the x axis, in turns from -1/2 to 1/2. */
SIMD_INLINE Doubles doubles_turns(Doubles y, Doubles x)
{
    const Doubles rise = doubles_abs(y), run = doubles_abs(x);
    /* Measuring from the nearest sixteenth of a turn leaves a slope below 0.2, where twelve terms of the series reach
     * full precision. */
    const Doubles low = doubles_min(rise, run), high = doubles_max(doubles_max(rise, run), doubles(DBL_MIN));
    const Flags is_middling = doubles_lt(0.2 * high, low), is_steep = doubles_lt(0.67 * high, low);
    const Doubles base =
        doubles_select(is_steep, doubles(1), doubles_select(is_middling, doubles(0.41421356237309503), doubles(0)));
    const Doubles start =
        doubles_select(is_steep, doubles(0.125), doubles_select(is_middling, doubles(0.0625), doubles(0)));
    const Doubles slope = (low - base * high) / (high + base * low), square = slope * slope;
    /* Two chains are done in half the time of one. */
    Doubles even = doubles(0), odd = doubles(0);
#pragma GCC unroll 6
    for (int power = 21; power > 0; power -= 4) {
        even = 1.0 / power + square * square * even;
        odd = 1.0 / (power + 2) + square * square * odd;
    }
    Doubles turns = start + slope * (even - square * odd) * (0.5 / PI);
    turns = doubles_select(doubles_lt(run, rise), 0.25 - turns, turns);
    turns = doubles_select(doubles_lt(x, doubles(0)), 0.5 - turns, turns);
    return doubles_copy_sign(turns, y);
}

/* Of up to a quarter turn either way, by Taylor's series. */
SIMD_INLINE Doubles doubles_sine(Doubles turns)
{
    const Doubles angle = turns * (2 * PI);
    Doubles series = doubles(1);
#pragma GCC unroll 10
    for (int power = 21; power > 1; power -= 2)
        series = 1 - angle * angle * (1.0 / (power * (power - 1))) * series;
    return angle * series;
}

typedef struct Circle {
    Doubles cosine, sine;
} Circle;

/* Of any number of turns. */
SIMD_INLINE Circle doubles_circle(Doubles turns)
{
    turns = doubles_wrap(turns);
    const Doubles size = doubles_abs(turns);
    return (Circle){doubles_sine(0.25 - size), doubles_copy_sign(doubles_sine(doubles_min(size, 0.5 - size)), turns)};
}

/* The point at that height on the unit sphere, a fraction of the way round the unit `axis`. */
SIMD_INLINE Pack3 pack3_around(Pack3 axis, Doubles height, Doubles fraction)
{
    const Circle circle = doubles_circle(fraction);
    const Doubles girth = doubles_sqrt(doubles_max(1 - height * height, doubles(0)));
    /* Reflecting in the plane between z and the axis takes the one to the other. */
    const Doubles sign = doubles_copy_sign(doubles(1), axis.z);
    const Pack3 local = pack3(girth * circle.cosine, girth * circle.sine, -sign * height),
                between = pack3(axis.x, axis.y, axis.z + sign);
    return pack3_along(local, between, -pack3_dot(local, between) / doubles_abs(between.z));
}
