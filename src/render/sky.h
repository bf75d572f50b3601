/* The sky as a look keeps it, with the tables that pick a panorama's bright texels. */
#pragma once

#include "base/basis.h"
#include "render/bitmap.h"

/* Chances in a row, as running sums from 0 to 1. Guide i is the item that holds the fraction i / count, so that a pick
 * takes constant time and, unlike with an alias table, neighbouring fractions stay neighbours. */
typedef struct Chances {
    float *sums; /* count + 1 */
    uint16_t *guides;
} Chances;

static inline int find_by_chance(Chances chances, int count, float fraction)
{
    int item = chances.guides[(int)((double)fraction * count)];
    while (chances.sums[item + 1] <= fraction)
        item++;
    return item;
}

typedef struct Sky {
    Vec3 color;
    Vec3 haze;   /* the horizon's colour less the zenith's */
    Basis frame; /* y is up, and a panorama's middle is toward -z */
    Quad *image; /* may be null; red, green, blue, and the chance that the texel is picked */
    int width, height;
    Chances texels; /* within each row of the image, and then of the rows; null if it is too even to be worth picking */
    bool is_borrowed; /* its arrays belong to another look */
} Sky;

RaylaneStatus rl_sky_create(const RaylaneSky *given, Sky *sky, RaylaneError *error);
void rl_sky_free(Sky *sky);

static inline size_t sky_chance_count(const Sky *sky)
{
    return ((size_t)sky->width + 2) * sky->height + 1;
}

/* Of the texels in a row or, for the row past the last, of the rows. */
static inline Chances sky_chances(const Sky *sky, int row)
{
    const size_t width = (size_t)sky->width;
    return (Chances){sky->texels.sums + row * (width + 1), sky->texels.guides + row * width};
}
