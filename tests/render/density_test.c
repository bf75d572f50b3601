/* Each sampler against its own stated density: the share of picks that land in each cell of the sphere must be the
 * density's integral over that cell. */
#include "studio.h"

#include "render/beam.h"
#include "render/bsdf.h"
#include "render/lighting.h"

#include <raylane/cast.h>

enum { BANDS = 8, SECTORS = 8, CELLS = BANDS * SECTORS, PICKS = 1 << 14, FINENESS = 48 };

typedef struct Tally {
    double picked[CELLS], stated[CELLS];
} Tally;

static void count_pick(Tally *tally, Vec3 direction)
{
    const int band = (int)lesser((direction.y + 1) / 2 * BANDS, BANDS - 1);
    const int sector = (int)lesser((atan2(direction.z, direction.x) / PI + 1) / 2 * SECTORS, SECTORS - 1);
    tally->picked[band * SECTORS + sector] += 1.0 / PICKS;
}

typedef double Density(const void *context, Vec3 direction);

static void assert_picks_follow(Tally *tally, Density *density, const void *context)
{
    double total = 0;
    for (int row = 0; row < BANDS * FINENESS; row++)
        for (int column = 0; column < SECTORS * FINENESS; column++) {
            const double y = 2 * (row + 0.5) / (BANDS * FINENESS) - 1, girth = sqrt(1 - y * y);
            const double angle = PI * (2 * (column + 0.5) / (SECTORS * FINENESS) - 1);
            const double share = density(context, vec3(girth * cos(angle), y, girth * sin(angle))) * 4 * PI /
                                 (CELLS * FINENESS * FINENESS);
            tally->stated[row / FINENESS * SECTORS + column / FINENESS] += share;
            total += share;
        }
    assert_true(total > 0.2);
    for (int cell = 0; cell < CELLS; cell++)
        assert_near(tally->picked[cell], tally->stated[cell], 0.002 + 0.04 * tally->stated[cell]);
}

static Ints samples_from(int first)
{
    return name_samples(first + lane_numbers());
}

static Setting prepare(Studio *studio)
{
    Setting setting;
    assert_ok(raylane_scene_commit(studio->scene, NULL, NULL));
    assert_ok(
        rl_prepare_setting(studio->scene, studio->look, &studio->camera, NULL, &(RaylaneFilm){1, 1}, &setting, NULL));
    return setting;
}

static double bsdf_density(const void *bsdf, Vec3 direction)
{
    const Float3 light = float3_of(direction);
    Response response;
    rl_respond(bsdf, &light, &response);
    return response.density[0];
}

static void check_scattering(Studio *studio, RaylaneMaterial material, bool is_front)
{
    material.color = grey(material.type, 0.6).color;
    paint(studio, material);
    Setting setting = prepare(studio);
    Vertex vertex = {0};
    vertex.direction = float3_of(vec3_unit(vec3(-0.6, -0.75, 0.2)));
    vertex.normal = float3_of(vec3_unit(vec3(0.8, 1, 0.9)));
    vertex.cargo.state = ints(is_front ? STATE_FRONT : 0);
    Shading shading;
    Bsdf bsdf;
    rl_find_materials(&setting, &vertex, (1 << LANES) - 1, &shading);
    rl_find_shading(&setting, &vertex, (1 << LANES) - 1, &(Facet){.object = -1}, &shading);
    rl_prepare_bsdf(&vertex, &shading, &bsdf);

    Tally tally = {0};
    const Sequence of_points = sequence_from_seed(1), of_choices = sequence_from_seed(2);
    for (int first = 0; first < PICKS; first += LANES) {
        const Float2 point = draw_point(&of_points, samples_from(first));
        const Floats choice = draw_fraction(&of_choices, samples_from(first));
        Scattering scattering;
        rl_scatter(&bsdf, &choice, &point, &scattering);
        FOR_EACH_LANE (lane, mask_bits(floats_positive(scattering.weight.x) & floats_positive(scattering.density)))
            count_pick(&tally, float3_lane(&scattering.direction, lane));
    }
    assert_picks_follow(&tally, bsdf_density, &bsdf);
    rl_free_setting(&setting);
}

static void every_lobe_scatters_with_its_density(void **state)
{
    static const RaylaneMaterial materials[] = {
        {RAYLANE_MATERIAL_DIFFUSE},
        {RAYLANE_MATERIAL_MIRROR, .roughness = 0.5},
        {RAYLANE_MATERIAL_PBR},
        {RAYLANE_MATERIAL_PBR, .roughness = 0.7, .metallic = 0.3, .transmission = 0.5},
        {RAYLANE_MATERIAL_GLASS, .roughness = 0.6},
        {RAYLANE_MATERIAL_GLASS, .roughness = 0.6, .thin = true}};
    add_ground(*state, 1);
    for (size_t i = 0; i < 2 * sizeof materials / sizeof *materials; i++)
        check_scattering(*state, materials[i / 2], i % 2);
}

/* The weight that the power heuristic gives a scattered ray of density 1 tells the other density. */
static double daylight_density(const void *setting, Vec3 direction)
{
    const Float3 way = float3_of(direction);
    Cargo cargo = {{float3_all(floats(1))}};
    Float3 whole, shared;
    rl_find_daylight(setting, &way, &cargo, 1, &whole);
    cargo.density = floats(1);
    rl_find_daylight(setting, &way, &cargo, 1, &shared);
    return whole.x[0] > 0 ? sqrt(greater(whole.x[0] / shared.x[0] - 1, 0)) : 0;
}

static double emitter_density(const void *context, Vec3 direction)
{
    const Setting *setting = context;
    RaylaneHit hit;
    assert_ok(raylane_cast_one(setting->scene, &(RaylaneRay){.direction = {direction.x, direction.y, direction.z}},
                               &hit, NULL));
    if (!hit.front)
        return 0;
    const Sighting sighting = {
        .position = pack3_of(vec3_load(hit.position)), pack3_of(vec3_load(hit.normal)), {hit.object}, {hit.primitive}};
    return rl_beam_density(&setting->emitters, &sighting, 1)[0];
}

static void check_source(Studio *studio, Density *density)
{
    Setting setting = prepare(studio);
    assert_int_equal(setting.source_count, 1);
    Tally tally = {0};
    const Sequence sequence = sequence_from_seed(3);
    int disagreeing = 0;
    for (int first = 0; first < PICKS; first += LANES) {
        Vertex vertex = {0};
        vertex.cargo.sample = samples_from(first);
        Beams beams;
        rl_pick_beams(&setting, setting.sources, &sequence, &vertex, &beams);
        FOR_EACH_LANE (lane, mask_bits(floats_positive(beams.light.x)))
            count_pick(&tally, float3_lane(&beams.unit, lane));
        disagreeing += fabs(density(&setting, float3_lane(&beams.unit, 0)) / beams.density[0] - 1) > 0.01;
    }
    /* Rounding may carry a pick over an edge. */
    assert_true(disagreeing < 4);
    assert_picks_follow(&tally, density, &setting);
    rl_free_setting(&setting);
}

static void sun_is_picked_with_its_density(void **state)
{
    add_sun(*state, 1, -2, 3, 1, 100);
    check_source(*state, daylight_density);
}

static void sky_image_is_picked_with_its_density(void **state)
{
    Studio *studio = *state;
    float texels[7 * 13][4];
    for (int i = 0; i < 7 * 13 * 4; i++)
        texels[i / 4][i % 4] = (float)(1 + i / 4 * 37 % 11 * (i / 4 % 5)); /* NOLINT(bugprone-integer-division) */
    const RaylaneBitmap image = {13, 7, RAYLANE_ENCODING_FLOAT, texels};
    assert_ok(
        raylane_set_sky(studio->look, &(RaylaneSky){RAYLANE_SKY_IMAGE, {1, 1, 1}, .up = {1, 2, 3}, &image, 25}, NULL));
    check_source(studio, daylight_density);
}

/* Five sheared shapes stand around the viewer, and none hides another. */
static void emitters_of_every_shape_are_picked_with_their_density(void **state)
{
    Studio *studio = *state;
    RaylaneScene *scene = studio->scene;
    const RaylaneObjectOptions sheared = {&(RaylaneTransform){{{1.2, 0.2, 0, 0}, {0, 0.8, 0.1, 0}, {0.1, 0, -1, 0}}}};
    static const double wall[4][3] = {{-1, -1, -2}, {1, -1, -2}, {1.2, 1, -2}, {-0.5, 1, -2}};
    static const double roof[4][3] = {{-1, 2, -1}, {1, 2, -1}, {1, 2.3, 1}, {-0.3, 2, 1}};
    for (int i = 0; i < 5; i++) {
        assert_ok(i == 0   ? raylane_add_sphere(scene, &(RaylaneSphere){{3, 0, 0}, 1.5}, &sheared, NULL)
                  : i == 1 ? raylane_add_box(scene, &(RaylaneBox){{-4, 0.4, -1}, {-2, 1.5, 1}}, &sheared, NULL)
                  : i == 2 ? raylane_add_disc(scene, &(RaylaneDisc){{0, 0, 2}, {0.3, 0, -1}, 1}, &sheared, NULL)
                  : i == 3 ? raylane_add_polygon(scene, &(RaylanePolygon){*wall, 4}, &sheared, NULL)
                           : raylane_add_mesh(
                                 scene, &(RaylaneMesh){{roof}, 4, RAYLANE_FLOAT64, (uint32_t[]){0, 1, 2, 0, 2, 3}, 2},
                                 &sheared, NULL));
        paint(studio, (RaylaneMaterial){.emission = {1.0 + i}});
    }
    check_source(studio, emitter_density);
}

/* Any aligned run of 64 samples has one point in each cell of every grid of 64 cells. */
static void points_are_stratified_however_the_square_is_cut(void **state)
{
    (void)state;
    const Sequence sequence = sequence_from_seed(4);
    for (int columns = 1; columns <= 64; columns *= 2) {
        const int rows = 64 / columns;
        uint64_t filled = 0;
        for (int first = 640; first < 704; first += LANES) {
            const Float2 point = draw_point(&sequence, samples_from(first));
            for (int lane = 0; lane < LANES; lane++)
                filled |= (uint64_t)1 << ((int)(point.y[lane] * (float)rows) * columns +
                                          (int)(point.x[lane] * (float)columns));
        }
        assert_true(filled == UINT64_MAX);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        studio_test(every_lobe_scatters_with_its_density),
        studio_test(sun_is_picked_with_its_density),
        studio_test(sky_image_is_picked_with_its_density),
        studio_test(emitters_of_every_shape_are_picked_with_their_density),
        studio_test(points_are_stratified_however_the_square_is_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
