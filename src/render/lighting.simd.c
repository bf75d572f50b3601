#include "render/lighting.h"

#include "render/beam.h"

SIMD_INLINE Axes sky_axes(const Sky *sky)
{
    return (Axes){float3_of(sky->frame.x), float3_of(sky->frame.y), float3_of(sky->frame.z)};
}

typedef struct SkyLight {
    Float3 radiance;
    Floats density;
} SkyLight;

/* Bilinearly. `x` and `y` are shares of the width and the height, from the top left, and `girth` is that of the circle
 * of latitude. */
static SkyLight read_panorama(const Sky *sky, Floats x, Floats y, Floats girth, unsigned bits)
{
    x = floats_only(floats_le(floats(0), x), floats_min(x, floats(1))) * (float)sky->width + 0.5F;
    y = floats_only(floats_le(floats(0), y), floats_min(y, floats(1))) * (float)sky->height + 0.5F;
    const Ints column = ints_from_floats(x), row = ints_from_floats(y);
    const Floats across = x - floats_from_ints(column), down = y - floats_from_ints(row);
    const Ints left = ints_select(ints_eq(column, ints(0)), ints(sky->width), column) - 1,
               right = ints_select(ints_eq(column, ints(sky->width)), ints(0), column);
    const Ints above = sky->width * ints_select(ints_eq(row, ints(0)), row, row - 1),
               below = sky->width * ints_select(ints_eq(row, ints(sky->height)), row - 1, row);
    Quad texels[LANES] = {0};
    FOR_EACH_LANE (lane, bits)
        texels[lane] = quad_bilinear(sky->image[above[lane] + left[lane]], sky->image[above[lane] + right[lane]],
                                     sky->image[below[lane] + left[lane]], sky->image[below[lane] + right[lane]],
                                     across[lane], down[lane]);
#define CHANCE(lane) texels[lane][3]
    const Floats chance = {EACH_IN_VECTOR(CHANCE)};
#undef CHANCE
    return (SkyLight){float3_multiply(float3_from_points(texels), float3_of(sky->color)),
                      chance * ((float)sky->width * (float)sky->height / (2 * PI_F * PI_F)) /
                          floats_max(girth, floats(1e-9F))};
}

static Float3 meet_panorama(const Sky *sky, Float3 direction, Floats path_density, unsigned bits)
{
    const Axes axes = sky_axes(sky);
    const Float3 local = axes_from_world(&axes, direction);
    const Floats girth = floats_sqrt(local.x * local.x + local.z * local.z);
    const SkyLight light =
        read_panorama(sky, 0.5F + floats_turns(local.x, -local.z), 2 * floats_turns(girth, local.y), girth, bits);
    return float3_scale(light.radiance, share_of_light(path_density, light.density));
}

/* Picks an item from each lane's own row of chances, and returns a place under the tent around it, as a share of the
 * row. The density is then bilinear, as the radiance is. */
SIMD_INLINE Floats pick_by_chance(const Sky *sky, Ints rows, int count, Floats fractions, Ints *picked)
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
    *picked = ints_load(items);
    return (floats_from_ints(*picked) + 0.5F + spread_as_tent((fractions - ends.x) / (ends.y - ends.x))) / (float)count;
}

static void pick_from_panorama(const Sky *sky, Float2 point, Beams *beams)
{
    Ints row, column;
    Floats y = pick_by_chance(sky, ints(sky->height), sky->height, point.y, &row);
    Floats x = pick_by_chance(sky, row, sky->width, point.x, &column);
    /* Tents fold back at the poles, and go round at the seam. */
    y = floats_min(floats_abs(y), 2 - y);
    x += floats_only(floats_lt(x, floats(0)), floats(1)) - floats_only(floats_lt(floats(1), x), floats(1));
    const Float2 around = floats_circle(x - 0.5F), from_zenith = floats_circle(0.5F * y);
    const Axes axes = sky_axes(sky);
    const SkyLight light = read_panorama(sky, x, y, from_zenith.y, (1U << LANES) - 1);
    beams->unit = axes_to_world(&axes, float3(from_zenith.y * around.y, from_zenith.x, -from_zenith.y * around.x));
    beams->density = light.density;
    beams->light = float3_only(floats_positive(light.density), float3_scale(light.radiance, 1 / light.density));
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
