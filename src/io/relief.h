/* Exporters put both normal maps and height maps where a file has room for a bump map. */
#pragma once

#include <raylane/look.h>

/* Normals in tangent space average to a light blue, which heights never do. */
bool rl_holds_normals(const RaylaneBitmap *bitmap);

/* The heights repeat, and white stands 1/256 of the picture's width above black. Returns false if there is no memory.
 */
bool rl_normals_from_heights(const RaylaneBitmap *heights, RaylaneBitmap *normals);
