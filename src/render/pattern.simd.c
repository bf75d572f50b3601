/* Checkers, grids and stripes, averaged under a tent so that they fade to their mean where they are too fine to see. */
#include "render/shading.h"

/* A band of some width, repeated at every whole number. Less its mean, this is its second integral. */
SIMD_INLINE Doubles twice_integrated(Doubles x, Doubles width)
{
    const Doubles from_middle = doubles_abs(doubles_wrap(x)),
                  outside = doubles_max(from_middle - width / 2, doubles(0));
    return (from_middle * from_middle * (1 - width) - outside * outside) / 2;
}

/* How much of a tent around x the bands cover. */
SIMD_INLINE Doubles cover_of_bands(Doubles x, Doubles radius, Doubles middle, Doubles width)
{
    x = doubles_wrap(doubles_wrap(x) - middle);
    const Doubles past_edge = doubles_abs(x) - width / 2;
    const Doubles sharp = doubles_select(doubles_lt(past_edge, doubles(0)), doubles(1), doubles(0));
    /* The differences below would be only rounding for a narrower tent. */
    const Flags is_sharp = doubles_le(radius, doubles_max(doubles_abs(past_edge), doubles(1e-6)));
    if (flags_bits(is_sharp) == WHOLE_PACK)
        return sharp;
    radius = doubles_min(radius, doubles(1e3));
    const Doubles bend =
        twice_integrated(x + radius, width) - 2 * twice_integrated(x, width) + twice_integrated(x - radius, width);
    return doubles_select(is_sharp, sharp, width + bend / (radius * radius));
}

/* What the lanes' patterns are given. */
typedef struct Layout {
    Wide at[2], scale;
    Float3 gradients[2]; /* along the surface */
    Float3 colors[2], bands;
} Layout;

SIMD_INLINE void bring_facet(const Setting *setting, const Vertex *vertex, unsigned lane, Facet *facet)
{
    if (facet->object == vertex->object[lane] && facet->primitive == vertex->primitive[lane] && facet->has_gradients)
        return;
    const Approach approach = approach_of(vertex, lane, 0);
    rl_chart_facet(setting->scene, &approach, vertex->primitive[lane], facet);
}

/* Lays out one lane, and any others that are the same. Returns them all. */
static Mask lay_out(const Setting *setting, const Vertex *vertex, const Shading *shading, unsigned lane,
                    bool is_filtered, Facet *facet, Layout *layout)
{
    const Pattern *pattern = &shading->materials[lane]->pattern;
    is_filtered &= !shading->materials[lane]->given.color.unfiltered;
    Chart chart = {{vertex->u.at[lane], vertex->v.at[lane]}};
    Mask lanes =
        ints_eq(vertex->object, ints(vertex->object[lane])) & ints_eq(vertex->primitive, ints(vertex->primitive[lane]));
    if (is_filtered) {
        bring_facet(setting, vertex, lane, facet);
        memcpy(chart.gradients, facet->gradients, sizeof chart.gradients);
    }
    const bool has_attributes = shading->traits[lane] & TRAIT_HAS_ATTRIBUTES;
    if (has_attributes || (is_filtered && facet->object < 0))
        lanes = ints_eq(lane_numbers(), ints((int32_t)lane));
    if (has_attributes) {
        chart = rl_texture_chart(
            &(Spot){.coat = look_coat(setting->look, vertex->object[lane]), .primitive = vertex->primitive[lane]}, 0,
            &chart);
        layout->at[0].at[lane] = chart.at[0];
        layout->at[1].at[lane] = chart.at[1];
    }
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        layout->gradients[i] =
            float3_select(lanes, float3_of(vec3_scale(chart.gradients[i], pattern->scale)), layout->gradients[i]);
        layout->colors[i] = float3_select(lanes, float3_from_quad(pattern->colors[i]), layout->colors[i]);
        layout->scale.half[i] = doubles_select(flags_from_bits(mask_bits(lanes) >> i * PACK & WHOLE_PACK),
                                               doubles(pattern->scale), layout->scale.half[i]);
    }
    layout->bands = float3_select(lanes, float3_from_quad(pattern->bands), layout->bands);
    return lanes;
}

void rl_apply_patterns(const Setting *setting, const Vertex *vertex, Mask lanes, Facet *facet, Shading *shading)
{
    const Floats footprints = floats_only(lanes, find_footprints(setting, &vertex->cargo));
    const bool is_filtered = mask_bits(floats_positive(footprints));
    Layout layout = {{vertex->u, vertex->v}};
    /* Most often all lanes are on one flat primitive, and one round does. */
    for (unsigned waiting = mask_bits(lanes); waiting;)
        waiting &= ~mask_bits(lay_out(setting, vertex, shading, lowest_bit(waiting), is_filtered, facet, &layout));

    const Wide middle = wide_from_floats(layout.bands.x), width = wide_from_floats(layout.bands.y);
    const Floats stretch = -1 / float3_dot(vertex->direction, vertex->normal);
    Floats covers[2];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        /* A ray moved sideways slides along a slanted surface by more than that. */
        const Float3 gradient = float3_scale(layout.gradients[i], footprints);
        const Float3 spread = float3_along(gradient, vertex->normal, float3_dot(vertex->direction, gradient) * stretch);
        const Wide radius =
            wide_from_floats(floats_only(floats_positive(footprints), floats_sqrt(float3_dot(spread, spread))));
        Wide cover;
#pragma GCC unroll 2
        for (int half = 0; half < 2; half++)
            cover.half[half] = cover_of_bands(layout.at[i].half[half] * layout.scale.half[half], radius.half[half],
                                              middle.half[half], width.half[half]);
        covers[i] = floats_from_wide(cover);
    }
    const Floats share =
        covers[0] + floats_only(floats_positive(layout.bands.z), covers[1] * (1 - layout.bands.z * covers[0]));
    const Float3 color = float3_along(layout.colors[0], float3_sub(layout.colors[1], layout.colors[0]), share);
    shading->color = float3_select(lanes, float3_multiply(shading->color, color), shading->color);
}
