#include "render/paint.h"

static inline Chart transform_chart(const double rows[2][3], const Chart *chart)
{
    Chart to;
    for (int i = 0; i < 2; i++) {
        to.at[i] = rows[i][0] * chart->at[0] + rows[i][1] * chart->at[1] + rows[i][2];
        to.gradients[i] =
            vec3_add(vec3_scale(chart->gradients[0], rows[i][0]), vec3_scale(chart->gradients[1], rows[i][1]));
    }
    return to;
}

Chart rl_texture_chart(const Spot *spot, unsigned uv_set, const Chart *chart)
{
    const float *uv[3];
    if (!find_corners(spot, uv_set ? RAYLANE_ATTRIBUTE_UV1 : RAYLANE_ATTRIBUTE_UV0, uv))
        return *chart;
    const double rows[2][3] = {{uv[1][0] - uv[0][0], uv[2][0] - uv[0][0], uv[0][0]},
                               {uv[1][1] - uv[0][1], uv[2][1] - uv[0][1], uv[0][1]}};
    return transform_chart(rows, chart);
}

Chart rl_chart_for_map(const Spot *spot, const RaylaneMap *map, const Chart *chart)
{
    const Chart texture = rl_texture_chart(spot, map->uv_set, chart);
    return transform_chart(map->transform, &texture);
}

static Quad read_map(const Spot *spot, const RaylaneMap *map, bool is_filtered)
{
    const Chart chart = rl_chart_for_map(spot, map, &spot->chart);
    const double extent[2] = {is_filtered ? vec3_length(chart.gradients[0]) : 0,
                              is_filtered ? vec3_length(chart.gradients[1]) : 0};
    return rl_bitmap_read(spot->look->bitmaps.items[map->bitmap - 1], map, chart.at, extent);
}

Quad rl_read_map(const Spot *spot, const RaylaneMap *map)
{
    return read_map(spot, map, true);
}

static void apply_maps(const Spot *spot, Finish *finish)
{
    const RaylaneMap *maps = spot->material->given.maps;
    const float opacity = finish->color[3];
    if (maps[RAYLANE_MAP_COLOR].bitmap)
        finish->color *= rl_read_map(spot, &maps[RAYLANE_MAP_COLOR]);
    finish->color[3] = opacity;
    if (maps[RAYLANE_MAP_EMISSION].bitmap && spot->material->traits & TRAIT_EMITS)
        finish->emission *= rl_read_map(spot, &maps[RAYLANE_MAP_EMISSION]);
    for (int part = BLEND_METALLIC; part <= BLEND_TRANSMISSION; part++) {
        const RaylaneMap *map = &maps[RAYLANE_MAP_METALLIC + part];
        if (map->bitmap && finish->blend[part] > 0)
            finish->blend[part] *= (float)lesser(rl_read_map(spot, map)[map->channel], 1);
    }
    /* Averaging a mask before its cutoff would eat thin leaves away. */
    const RaylaneMap *map = &maps[RAYLANE_MAP_OPACITY];
    if (map->bitmap)
        finish->color[3] *= read_map(spot, map, spot->material->given.alpha != RAYLANE_ALPHA_MASK)[map->channel];
}

void rl_paint(const Spot *spot, Finish *finish)
{
    const Material *material = spot->material;
    finish->color = material->finish.color;
    finish->emission = material->finish.emission;
    finish->blend = material->finish.blend;
    const float *colors[3];
    if (find_corners(spot, RAYLANE_ATTRIBUTE_COLOR, colors))
        finish->color *= blend_corners(spot, quad_load(colors[0]), quad_load(colors[1]), quad_load(colors[2]));
    if (material->traits & TRAIT_HAS_MAPS)
        apply_maps(spot, finish);
    if (material->given.alpha == RAYLANE_ALPHA_MASK)
        finish->color[3] = finish->color[3] >= material->given.cutoff;
    else if (material->given.alpha == RAYLANE_ALPHA_OPAQUE)
        finish->color[3] = 1;
}
