/* Checkers, grids and stripes, averaged under a tent so that they fade to their mean where they are too fine to see. */
#pragma once

#include "render/color.h"

#include <raylane/look.h>

/* A band of some width, repeated at every whole number. Less its mean, this is its second integral. */
static inline double twice_integrated(double x, double width)
{
    const double from_middle = fabs(x - floor(x + 0.5)), outside = greater(from_middle - width / 2, 0);
    return (from_middle * from_middle * (1 - width) - outside * outside) / 2;
}

/* How much of a tent around x the bands cover. `gradient` gives its radius. */
static inline double cover_of_bands(double x, Vec3 gradient, double middle, double width)
{
    x = x - floor(x) - middle;
    const double squared = vec3_dot(gradient, gradient), past_edge = lesser(fabs(x), 1 - fabs(x)) - width / 2;
    /* The differences below would be only rounding for a narrower tent. */
    if (past_edge * past_edge >= squared || squared < 1e-12)
        return past_edge < 0;
    if (!(squared < 1e6))
        return width;
    const double radius = sqrt(squared);
    return width + (twice_integrated(x + radius, width) - 2 * twice_integrated(x, width) +
                    twice_integrated(x - radius, width)) /
                       squared;
}

static inline Quad pattern_color(const RaylaneTexture *texture, const double at[2], const Vec3 gradients[2])
{
    const bool is_checker = texture->type == RAYLANE_TEXTURE_CHECKER;
    const double scale = is_checker ? texture->frequency / 2 : texture->frequency;
    double covers[2] = {0, 0};
    for (int i = 0; i < (texture->type == RAYLANE_TEXTURE_STRIPES ? 1 : 2); i++)
        covers[i] = cover_of_bands(at[i] * scale, vec3_scale(gradients[i], scale), is_checker ? 0.75 : 0,
                                   is_checker ? 0.5 : texture->width);
    const double share = covers[0] + covers[1] - (is_checker ? 2 : 1) * covers[0] * covers[1];
    return quad_mix(quad_from_vec3(vec3_load(texture->colors[0])), quad_from_vec3(vec3_load(texture->colors[1])),
                    (float)share);
}
