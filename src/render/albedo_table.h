/* How much light GGX facets return after one reflection. The rest is put back, so that rough white stays white:
 * Turquin, "Practical multiple scattering compensation for microfacet models", 2019. */
#pragma once

#include "render/color.h"

/* Glass is tabulated at the nearest of this many steps of 1 / ior. */
enum { ALBEDO_ANGLES = 32, ALBEDO_ROUGHNESSES = 16, ALBEDO_IOR_STEPS = 240 };

/* With Schlick's Fresnel term the albedo is f0 * HEAD_ON + f90 * GRAZING. The others are glass's, from either side. */
enum { ALBEDO_HEAD_ON, ALBEDO_GRAZING, ALBEDO_ENTERING, ALBEDO_LEAVING };

/* By roughness, and by the root of the view's cosine. */
typedef struct AlbedoTable {
    Quad cells[ALBEDO_ROUGHNESSES + 1][ALBEDO_ANGLES + 1];
} AlbedoTable;

void rl_fill_albedo_table(float ior, AlbedoTable *table);

/* Both are from 0 to 1. A NaN counts as 0. */
static inline Quad look_up_albedo(const AlbedoTable *table, float roughness, float root_cosine)
{
    const float x = (float)lesser(greater(root_cosine, 0), 0.99999) * ALBEDO_ANGLES;
    const float y = (float)lesser(greater(roughness, 0), 0.99999) * ALBEDO_ROUGHNESSES;
    const int column = (int)x, row = (int)y;
    const Quad *low = &table->cells[row][column], *high = &table->cells[row + 1][column];
    return quad_bilinear(low[0], low[1], high[0], high[1], x - (float)column, y - (float)row);
}
