#include "render/albedo_table.h"

#include "render/microfacet.h"

/* The points of a Fibonacci lattice, with its step. */
enum { POINTS = 610, STEP = 377 };

static Floats escaping(Floats alpha, Floats cos_view, Floats cos_light)
{
    return floats_only(floats_positive(cos_light), ggx_unshadowed(alpha, cos_view, cos_light));
}

static Floats glass_albedo(Floats alpha, Float3 view, Float3 facet, Floats reflected, Floats eta)
{
    const Fresnel split = fresnel(float3_dot(view, facet), eta);
    const Floats refracted = escaping(alpha, view.z, -refract(view, facet, eta, split.cos_beyond).z);
    return split.reflected * reflected + (1 - split.reflected) * refracted;
}

/* Each lane takes one angle. */
static void integrate(float ior, float roughness, Floats root_cosine, Floats sums[4])
{
    const Floats alpha = floats_max(floats(roughness * roughness), floats(LEAST_ALPHA));
    const Floats cosine = floats_clamp(root_cosine * root_cosine, 1e-4F, 1);
    const Float3 view = float3(floats_root(1 - cosine * cosine), floats(0), cosine);
    for (int point = 0; point < POINTS; point++) {
        /* The few facets near the rim lose the most, so the points crowd there. */
        const float rest = ((float)point + 0.5F) / POINTS, weight = 2 * rest / POINTS;
        const Float2 circle = floats_circle(floats(((float)(point * STEP % POINTS) + 0.5F) / (2 * POINTS)));
        const Float3 facet = ggx_pick_facet(alpha, view, floats(1 - rest * rest), circle);
        const Floats reflected = escaping(alpha, cosine, reflect(view, facet).z);
        const Floats grazing = schlick_weight(float3_dot(view, facet));
        sums[ALBEDO_HEAD_ON] += weight * reflected * (1 - grazing);
        sums[ALBEDO_GRAZING] += weight * reflected * grazing;
        sums[ALBEDO_ENTERING] += weight * glass_albedo(alpha, view, facet, reflected, floats(ior));
        sums[ALBEDO_LEAVING] += weight * glass_albedo(alpha, view, facet, reflected, floats(1 / ior));
    }
}

void rl_fill_albedo_table(float ior, AlbedoTable *table)
{
    for (int row = 0; row <= ALBEDO_ROUGHNESSES; row++)
        for (int first = 0; first <= ALBEDO_ANGLES; first += LANES) {
            Floats sums[4] = {0};
            integrate(ior, (float)row / ALBEDO_ROUGHNESSES,
                      floats_from_ints(first + lane_numbers()) / (float)ALBEDO_ANGLES, sums);
            for (int lane = 0; lane < LANES && first + lane <= ALBEDO_ANGLES; lane++)
                table->cells[row][first + lane] = (Quad){sums[0][lane], sums[1][lane], sums[2][lane], sums[3][lane]};
        }
}
