#include "render/sky.h"

#include "base/memory.h"

#include <stdlib.h>

/* Sky below this share of all the light is not worth a shadow ray. */
static const double least_picked_share = 0.02;

/* Returns the total weight. */
static double fill_chances(const float *weights, int count, Chances chances)
{
    double total = 0, sum = 0;
    for (int i = 0; i < count; i++)
        total += weights[i];
    chances.sums[0] = 0;
    for (int i = 0; i < count; i++) {
        sum += weights[i];
        chances.sums[i + 1] = total > 0 ? (float)(sum / total) : 1;
    }
    for (int guide = 0, item = 0; guide < count; guide++) {
        while (chances.sums[item + 1] <= (double)guide / count)
            item++;
        chances.guides[guide] = (uint16_t)item;
    }
    return total;
}

static double row_girth(int row, int height)
{
    return sin(PI * (row + 0.5) / height);
}

static Quad *sky_row(const Sky *sky, int y)
{
    return &sky->image[(size_t)y * sky->width];
}

/* Weighted by the texels' sizes, whose sum is `area`. */
static double total_brightness(const Sky *sky, double *area)
{
    double total = 0;
    *area = 0;
    for (int y = 0; y < sky->height; y++) {
        double sum = 0;
        for (int x = 0; x < sky->width; x++)
            sum += brightness(sky_row(sky, y)[x]);
        total += sum * row_girth(y, sky->height);
        *area += sky->width * row_girth(y, sky->height);
    }
    return total;
}

static void drop_chances(Sky *sky)
{
    free(sky->texels.sums);
    free(sky->texels.guides);
    sky->texels = (Chances){0};
}

/* Only what exceeds the mean is picked, since scattered rays find the rest: Karlik and others, "MIS Compensation",
 * 2019. Returns that share of the light. */
static double fill_all_chances(const Sky *sky, float *weights, float *rows)
{
    double area;
    const double total = total_brightness(sky, &area), mean = total / area;
    for (int y = 0; y < sky->height; y++) {
        for (int x = 0; x < sky->width; x++)
            weights[x] = (float)greater(brightness(sky_row(sky, y)[x]) - mean, 0);
        rows[y] = (float)(fill_chances(weights, sky->width, sky_chances(sky, y)) * row_girth(y, sky->height) /
                          greater(total, DBL_MIN));
    }
    return fill_chances(rows, sky->height, sky_chances(sky, sky->height));
}

static float chance_of(Chances chances, int item)
{
    return chances.sums[item + 1] - chances.sums[item];
}

static RaylaneStatus weigh_texels(Sky *sky, RaylaneError *error)
{
    const size_t entries = sky_chance_count(sky);
    sky->texels = (Chances){calloc(entries, sizeof(float)), calloc(entries, sizeof(uint16_t))};
    float *weights =
        sky->texels.sums && sky->texels.guides ? calloc((size_t)sky->width + sky->height, sizeof(float)) : NULL;
    if (!weights)
        return rl_no_memory(error);
    const bool is_picked = fill_all_chances(sky, weights, weights + sky->width) >= least_picked_share;
    free(weights);
    for (int y = 0; y < sky->height; y++)
        for (int x = 0; x < sky->width; x++)
            sky_row(sky, y)[x][3] =
                is_picked ? chance_of(sky_chances(sky, sky->height), y) * chance_of(sky_chances(sky, y), x) : 0;
    if (!is_picked)
        drop_chances(sky);
    return RAYLANE_OK;
}

static RaylaneStatus check_sky(const RaylaneSky *given, RaylaneError *error)
{
    if ((unsigned)given->type > RAYLANE_SKY_IMAGE)
        return rl_bad_input(error, "unknown sky type %d", (int)given->type);
    if (!vec3_is_finite(vec3_load(given->up)) || !isfinite(given->turn))
        return rl_bad_input(error, "the sky's up and turn must be finite");
    if (given->type == RAYLANE_SKY_IMAGE && !given->image)
        return rl_bad_input(error, "the sky has no image");
    RL_TRY(check_brightness(given->color, "the sky's color", error));
    return check_brightness(given->horizon, "the sky's horizon", error);
}

RaylaneStatus rl_sky_create(const RaylaneSky *given, Sky *sky, RaylaneError *error)
{
    RL_TRY(check_sky(given, error));
    const Vec3 up = vec3_reach(vec3_load(given->up)) > 0 ? vec3_unit(vec3_load(given->up)) : vec3(0, 1, 0);
    *sky = (Sky){vec3_load(given->color), .frame = basis_turn(basis_upright(up), up, given->turn)};
    if (given->type == RAYLANE_SKY_GRADIENT)
        sky->haze = vec3_sub(vec3_load(given->horizon), sky->color);
    if (given->type != RAYLANE_SKY_IMAGE)
        return RAYLANE_OK;
    RL_TRY(rl_bitmap_to_floats(given->image, &sky->image, error));
    sky->width = (int)given->image->width;
    sky->height = (int)given->image->height;
    const RaylaneStatus status = weigh_texels(sky, error);
    if (status != RAYLANE_OK)
        rl_sky_free(sky);
    return status;
}

void rl_sky_free(Sky *sky)
{
    if (sky->is_borrowed)
        return;
    drop_chances(sky);
    free(sky->image);
    sky->image = NULL;
}
