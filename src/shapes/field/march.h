/* Finds where rays cross a field's surface. */
#pragma once

#include "shapes/field/evaluate.h"

/* A value within this share of the coordinates may be only rounding. */
#define FIELD_NOISE 0x1p-46

#define rl_march_errands SIMD_NAME(rl_march_errands)
void rl_march_errands(Errand *errands, unsigned count);

/* Of a bounded field, once it is transformed, from where grids of rays cross it. */
#define rl_estimate_area SIMD_NAME(rl_estimate_area)
double rl_estimate_area(const ShapeData *data, const RaylaneTransform *transform);
