/* Distances to a field that has no simpler form. */
#pragma once

#include "measure/search.h"

/* No more than the distance to its surface. */
#define rl_field_clearance SIMD_NAME(rl_field_clearance)
double rl_field_clearance(const Shape *shape, const Object *object, Vec3 point);

/* Sets the distance, position and normal, and returns true, if its surface is within the seeker's distance. */
#define rl_search_field SIMD_NAME(rl_search_field)
bool rl_search_field(const Shape *shape, const Object *object, Seeker *seeker);

/* Has any shape describe a point of its surface, as a ray along `direction` would find it from the front. Both are in
 * the shape's own space. The surface's position is given, and its normal is set, in the world. */
#define rl_describe_point SIMD_NAME(rl_describe_point)
void rl_describe_point(const Shape *shape, const Object *object, int32_t primitive, Vec3 own, Vec3 direction,
                       Surface *surface);
