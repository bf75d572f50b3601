/* A material's values at one point, from its maps and the object's attributes. */
#pragma once

#include "render/look.h"

/* Two coordinates at a point, and the gradient of each. */
typedef struct Chart {
    double at[2];
    Vec3 gradients[2];
} Chart;

/* Where on what. The chart holds the hit record's u and v, with gradients in units of the footprint's radius. */
typedef struct Spot {
    const RaylaneLook *look;
    const Coat *coat;
    const Material *material;
    int32_t primitive;
    Chart chart;
} Spot;

/* Points at an attribute's values at the three corners. Returns false if the primitive has none. */
static inline bool find_corners(const Spot *spot, RaylaneAttributeUse use, const float *corners[3])
{
    const Attributes *attributes = spot->coat->attributes;
    if (!attributes || !attributes->of[use].values || (size_t)spot->primitive >= attributes->triangle_count)
        return false;
    const RaylaneAttribute *attribute = &attributes->of[use];
    const size_t first = 3 * (size_t)spot->primitive;
    if (attribute->corners && attribute->corners[first] == RAYLANE_NO_CORNER)
        return false;
    for (size_t i = 0; i < 3; i++)
        corners[i] = attribute->values +
                     raylane_attribute_width(use) * (attribute->corners ? attribute->corners[first + i] : first + i);
    return true;
}

static inline Quad blend_corners(const Spot *spot, Quad first, Quad second, Quad third)
{
    return first + (second - first) * (float)spot->chart.at[0] + (third - first) * (float)spot->chart.at[1];
}

static inline Quad quad_load(const float *from)
{
    return (Quad){from[0], from[1], from[2], from[3]};
}

/* These carry a chart of the hit record's u and v into a set of texture coordinates, and into a map's bitmap. */
Chart rl_texture_chart(const Spot *spot, unsigned uv_set, const Chart *chart);
Chart rl_chart_for_map(const Spot *spot, const RaylaneMap *map, const Chart *chart);

Quad rl_read_map(const Spot *spot, const RaylaneMap *map);

/* Sets the colour, opacity, emission and blend. */
void rl_paint(const Spot *spot, Finish *finish);
