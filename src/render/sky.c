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

/* Over the sphere, times the texels that it would take to fill it at their size on the equator. */
static double total_brightness(const Bitmap *image, double *area)
{
    const MipLevel *level = image->levels;
    double total = 0;
    *area = 0;
    for (int y = 0; y < level->height; y++) {
        double sum = 0;
        for (int x = 0; x < level->width; x++)
            sum += brightness(bitmap_texel(image, level, x, y));
        total += sum * row_girth(y, level->height);
        *area += level->width * row_girth(y, level->height);
    }
    return total;
}

/* Bilinear reading spreads an eighth of a texel to each side. Only what exceeds the mean is picked, since scattered
 * rays find the rest: Karlik and others, "MIS Compensation", 2019. */
static void weigh_row(const Bitmap *image, int y, float mean, float *columns, float *weights)
{
    const MipLevel *level = image->levels;
    const int above = y - (y > 0), below = y + (y + 1 < level->height), width = level->width;
    for (int x = 0; x < width; x++)
        columns[x + 1] =
            brightness(0.75F * bitmap_texel(image, level, x, y) + 0.125F * bitmap_texel(image, level, x, above) +
                       0.125F * bitmap_texel(image, level, x, below));
    columns[0] = columns[width];
    columns[width + 1] = columns[1];
    for (int x = 0; x < width; x++)
        weights[x] = (float)greater(0.75F * columns[x + 1] + 0.125F * columns[x] + 0.125F * columns[x + 2] - mean, 0);
}

static void drop_chances(Sky *sky)
{
    free(sky->texels.sums);
    free(sky->texels.guides);
    sky->texels = (Chances){0};
}

static RaylaneStatus weigh_texels(Sky *sky, RaylaneError *error)
{
    const int width = sky->image->levels->width, height = sky->image->levels->height;
    const size_t entries = ((size_t)width + 2) * height + 1;
    sky->texels = (Chances){rl_allocate(entries, sizeof(float)), rl_allocate(entries, sizeof(uint16_t))};
    float *columns = calloc(2 * (size_t)width + 2 + height, sizeof(float));
    if (!sky->texels.sums || !sky->texels.guides || !columns) {
        free(columns);
        return rl_no_memory(error);
    }
    float *weights = columns + width + 2, *rows = weights + width;
    double area;
    const double total = total_brightness(sky->image, &area);
    for (int y = 0; y < height; y++) {
        weigh_row(sky->image, y, (float)(total / area), columns, weights);
        rows[y] =
            (float)(fill_chances(weights, width, sky_chances(sky, y)) * row_girth(y, height) / greater(total, DBL_MIN));
    }
    if (fill_chances(rows, height, sky_chances(sky, height)) < least_picked_share)
        drop_chances(sky);
    free(columns);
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
    RL_TRY(rl_bitmap_create(given->image, false, &sky->image, error));
    const RaylaneStatus status = weigh_texels(sky, error);
    if (status != RAYLANE_OK)
        rl_sky_free(sky);
    return status;
}

void rl_sky_free(Sky *sky)
{
    drop_chances(sky);
    free(sky->image);
    sky->image = NULL;
}
