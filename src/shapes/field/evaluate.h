/* Runs a field's program for a pack of rays. No lane's result depends on another lane. */
#pragma once

#include "shapes/field/slopes.h"

enum { REMEMBERED_PARTS = 3 };

/* What rays have found in the program's greatest tree. It starts as zero. */
typedef struct Memory {
    Doubles until; /* how much farther it holds, in t; take each step off it */
    Doubles count, places[REMEMBERED_PARTS];
} Memory;

#define rl_bound_field SIMD_NAME(rl_bound_field)
#define rl_field_gradient SIMD_NAME(rl_field_gradient)
#define rl_field_distances SIMD_NAME(rl_field_distances)

/* The slopes hold for `span` units of t, which it may shorten. Far from the surface only their sign can be trusted,
 * since parts that are not near are left out. Not for a callback. */
void rl_bound_field(const Program *program, const Stretch *stretch, Memory *memory, Doubles *span, Slopes *slopes);

/* At points on or near the surface. */
void rl_field_gradient(const Program *program, const Pack3 *point, Doubles *value, Pack3 *gradient);

/* Values that are no farther from 0 than the true distance. */
void rl_field_distances(const Program *program, const Vec3 *points, size_t count, double *distances);
