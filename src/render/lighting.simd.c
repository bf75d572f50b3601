#include "render/lighting.h"

#include "render/beam.h"

SIMD_INLINE Axes sky_axes(const Sky *sky)
{
    return (Axes){float3_of(sky->frame.x), float3_of(sky->frame.y), float3_of(sky->frame.z)};
}

/* Bilinearly. `x` and `y` are shares of the width and the height, from the top left. */
static Float3 read_panorama(const Sky *sky, Floats x, Floats y, unsigned bits)
{
    const Bitmap *image = sky->image;
    const MipLevel *level = image->levels;
    x = floats_only(floats_le(floats(0), x), floats_min(x, floats(1))) * (float)level->width + 0.5F;
    y = floats_only(floats_le(floats(0), y), floats_min(y, floats(1))) * (float)level->height + 0.5F;
    const Ints column = ints_from_floats(x), row = ints_from_floats(y);
    const Floats across = x - floats_from_ints(column), down = y - floats_from_ints(row);
    const Ints left = ints_select(ints_eq(column, ints(0)), ints(level->width), column) - 1,
               right = ints_select(ints_eq(column, ints(level->width)), ints(0), column);
    const Ints above = ints_select(ints_eq(row, ints(0)), row, row - 1),
               below = ints_select(ints_eq(row, ints(level->height)), row - 1, row);
    Quad colors[LANES] = {0};
    FOR_EACH_LANE (lane, bits)
        colors[lane] = quad_bilinear(bitmap_texel(image, level, left[lane], above[lane]),
                                     bitmap_texel(image, level, right[lane], above[lane]),
                                     bitmap_texel(image, level, left[lane], below[lane]),
                                     bitmap_texel(image, level, right[lane], below[lane]), across[lane], down[lane]);
    return float3_multiply(float3_from_points(colors), float3_of(sky->color));
}

static inline float chance_at(Chances chances, int count, float share, int *item)
{
    *item = (int)lesser(greater(share * (float)count, 0), count - 1);
    return chances.sums[*item + 1] - chances.sums[*item];
}

/* From the chance of a texel, where the circle of its latitude has that girth. */
SIMD_INLINE Floats texel_density(const Sky *sky, Floats chance, Floats girth)
{
    const MipLevel *level = sky->image->levels;
    return chance * ((float)level->width * (float)level->height / (2 * PI_F * PI_F)) / floats_max(girth, floats(1e-9F));
}

static Float3 meet_panorama(const Sky *sky, Float3 direction, Floats path_density, unsigned bits)
{
    const Axes axes = sky_axes(sky);
    const Float3 local = axes_from_world(&axes, direction);
    const Floats girth = floats_sqrt(local.x * local.x + local.z * local.z);
    const Floats x = 0.5F + floats_turns(local.x, -local.z), y = 2 * floats_turns(girth, local.y);
    const MipLevel *level = sky->image->levels;
    Floats chance = {0};
    FOR_EACH_LANE (lane, sky->texels.sums ? bits : 0) {
        int row, column;
        const float of_row = chance_at(sky_chances(sky, level->height), level->height, y[lane], &row);
        chance[lane] = of_row * chance_at(sky_chances(sky, row), level->width, x[lane], &column);
    }
    return float3_scale(read_panorama(sky, x, y, bits),
                        share_of_light(path_density, texel_density(sky, chance, girth)));
}

/* One item from each lane's own row of chances. */
typedef struct Picks {
    Ints item;
    Floats place; /* within the row, from 0 to 1 */
    Floats chance;
} Picks;

SIMD_INLINE Picks pick_by_chance(const Sky *sky, Ints rows, int count, Floats fractions)
{
    int32_t items[LANES];
    Quad sums[LANES];
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++) {
        const Chances chances = sky_chances(sky, rows[lane]);
        const int item = items[lane] = find_by_chance(chances, count, fractions[lane]);
        sums[lane] = (Quad){chances.sums[item], chances.sums[item + 1]};
    }
    const Float3 ends = float3_from_points(sums);
    const Floats chance = ends.y - ends.x;
    return (Picks){ints_load(items),
                   (floats_from_ints(ints_load(items)) + (fractions - ends.x) / chance) / (float)count, chance};
}

static void pick_from_panorama(const Sky *sky, Float2 point, Beams *beams)
{
    const int width = sky->image->levels->width, height = sky->image->levels->height;
    const Picks row = pick_by_chance(sky, ints(height), height, point.y),
                column = pick_by_chance(sky, row.item, width, point.x);
    const Float2 around = floats_circle(column.place - 0.5F), from_zenith = floats_circle(0.5F * row.place);
    const Axes axes = sky_axes(sky);
    beams->unit = axes_to_world(&axes, float3(from_zenith.y * around.y, from_zenith.x, -from_zenith.y * around.x));
    beams->density = texel_density(sky, row.chance * column.chance, from_zenith.y);
    beams->light = float3_scale(read_panorama(sky, column.place, row.place, (1U << LANES) - 1), 1 / beams->density);
}

/* Haze gathers near the horizon, hence the high power. */
SIMD_INLINE Float3 meet_gradient(const Sky *sky, Float3 direction)
{
    const Floats lowness = 1 - floats_clamp(float3_dot(direction, float3_of(sky->frame.y)), 0, 1),
                 squared = lowness * lowness;
    return float3_along(float3_of(sky->color), float3_of(sky->haze), squared * squared * squared);
}

SIMD_INLINE Float3 meet_sun(const PlacedSun *sun, Float3 direction, const Cargo *cargo)
{
    const Float3 axis = float3_from_quad(sun->axis);
    const Floats cosine = float3_dot(direction, axis);
    Mask sees = floats_positive(cosine) &
                floats_le(float3_squared_sine(direction, axis), floats(sun->radius * sun->radius)) &
                ~ints_have(cargo->state, STATE_UNTOUCHED);
    if (!sun->has_caustics)
        sees &= floats_positive(cargo->density) | ~ints_have(cargo->state, STATE_SCATTERED);
    const Floats share = floats_only(sees, sun->density * share_of_light(cargo->density, sun->density * cosine));
    return float3_scale(float3_from_quad(sun->light), share);
}

/* Directions have a density in proportion to their cosine with the axis, so that an even disc gives exactly the stated
 * irradiance head-on. */
static void pick_from_suns(const PlacedSun *suns, uint32_t count, const Sequence *sequence, Ints samples, Beams *beams)
{
    beams->unit = float3_from_quad(suns->axis);
    beams->light = float3_from_quad(suns->light);
    beams->density = floats(suns->density);
    if (count == 1 && suns->radius == 0)
        return;
    Float2 point = draw_point(sequence, samples);
    Floats radius = floats(suns->radius);
    for (int lane = 0; count > 1 && lane < LANES; lane++) {
        const double place = (double)point.x[lane] * count;
        const PlacedSun *sun = &suns[(uint32_t)place];
        point.x[lane] = (float)(place - (uint32_t)place);
        radius[lane] = sun->radius;
        beams->density[lane] = sun->density;
        for (int axis = 0; axis < 3; axis++) {
            beams->unit.at[axis][lane] = sun->axis[axis];
            beams->light.at[axis][lane] = sun->light[axis];
        }
    }
    const Float2 disc = point_on_disc(point);
    const Floats cosine = floats_sqrt(floats_max(1 - radius * radius * point.x, floats(FLT_EPSILON)));
    const Axes axes = axes_around(beams->unit);
    beams->unit = axes_to_world(&axes, float3(radius * disc.x, radius * disc.y, cosine));
    beams->light = float3_scale(beams->light, 1 / cosine);
    beams->density *= cosine;
}

void rl_find_daylight(const Setting *setting, const Float3 *direction, const Cargo *cargo, unsigned bits,
                      Float3 *radiance)
{
    const Sky *sky = &setting->sky;
    Float3 light = sky->image ? meet_panorama(sky, *direction, cargo->density, bits) : meet_gradient(sky, *direction);
    for (size_t i = 0; i < setting->suns.count; i++)
        if (setting->suns.items[i].radius > 0)
            light = float3_add(light, meet_sun(&setting->suns.items[i], *direction, cargo));
    *radiance = float3_multiply(light, cargo->weight);
}

static void pick_from_places(const Setting *setting, const Source *source, const Sequence *sequence,
                             const Vertex *vertex, Beams *beams)
{
    const bool is_lamp = source->kind == SOURCE_LAMP;
    const Float2 point = is_lamp ? (Float2){0} : draw_point(sequence, vertex->cargo.sample);
    /* Picking among many emitters uses up the first fraction's digits, so it gets more. */
    const Floats finer = fraction(
        scramble((Words)vertex->cargo.sample >> 16 ^ (Words)vertex->cargo.sample ^ (Words)point.y, sequence->order));
    const Wide x = wide_from_floats(point.x), y = wide_from_floats(point.y), more = wide_from_floats(finer - 0.5F);
    Wide3 light;
    Wide density;
#pragma GCC unroll 2
    for (int half = 0; half < 2; half++) {
        const Pack3 viewer = wide3_half(&vertex->position, half);
        Beam beam;
        if (is_lamp)
            rl_beam_from_lamp(&setting->look->lamps.items[source->first], &viewer, &beam);
        else
            rl_pick_beam(&setting->emitters, &viewer, x.half[half] + more.half[half] * 0x1p-23, y.half[half], &beam);
        wide3_set_half(&beams->direction, half, beam.direction);
        wide3_set_half(&light, half, beam.light);
        beams->tmax.half[half] = beam.tmax;
        density.half[half] = beam.density;
    }
    beams->unit = float3_from_wide(&beams->direction);
    beams->light = float3_from_wide(&light);
    beams->density = floats_from_wide(density);
}

void rl_pick_beams(const Setting *setting, const Source *source, const Sequence *sequence, const Vertex *vertex,
                   Beams *beams)
{
    if (source->kind == SOURCE_LAMP || source->kind == SOURCE_EMITTERS) {
        pick_from_places(setting, source, sequence, vertex, beams);
        return;
    }
    if (source->kind == SOURCE_SUNS)
        pick_from_suns(&setting->suns.items[source->first], source->count, sequence, vertex->cargo.sample, beams);
    else
        pick_from_panorama(&setting->sky, draw_point(sequence, vertex->cargo.sample), beams);
    beams->direction = wide3_from_floats(beams->unit);
    beams->tmax = (Wide){{doubles(INFINITY), doubles(INFINITY)}};
}
