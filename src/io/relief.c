#include "io/relief.h"

#include "base/vec3.h"

#include <stdlib.h>

enum { WIDTHS_PER_HEIGHT = 256, SAMPLES_PER_SIDE = 61 };

/* As it is stored, with no curve undone. */
static Vec3 pixel_at(const RaylaneBitmap *bitmap, size_t x, size_t y)
{
    const size_t at = 4 * (y * bitmap->width + x);
    if (bitmap->encoding == RAYLANE_ENCODING_FLOAT) {
        const float *values = (const float *)bitmap->pixels + at;
        const Vec3 pixel = vec3(values[0], values[1], values[2]);
        return vec3_is_finite(pixel) ? pixel : vec3(0, 0, 0);
    }
    const uint8_t *bytes = (const uint8_t *)bitmap->pixels + at;
    return vec3_scale(vec3(bytes[0], bytes[1], bytes[2]), 1.0 / 255);
}

/* Shares of the sum are compared, as the unused parts of a baked map are black. */
bool rl_holds_normals(const RaylaneBitmap *bitmap)
{
    Vec3 sum = vec3(0, 0, 0);
    for (size_t row = 0; row < SAMPLES_PER_SIDE; row++)
        for (size_t column = 0; column < SAMPLES_PER_SIDE; column++)
            sum = vec3_add(sum, pixel_at(bitmap, column * bitmap->width / SAMPLES_PER_SIDE,
                                         row * bitmap->height / SAMPLES_PER_SIDE));
    return sum.z > 0.65 * (sum.x + sum.y);
}

static double height_at(const RaylaneBitmap *heights, size_t x, size_t y)
{
    const Vec3 pixel = pixel_at(heights, x, y);
    return (pixel.x + pixel.y + pixel.z) / 3;
}

bool rl_normals_from_heights(const RaylaneBitmap *heights, RaylaneBitmap *normals)
{
    const size_t width = heights->width, height = heights->height;
    uint8_t *pixel = malloc(4 * width * height);
    *normals = (RaylaneBitmap){heights->width, heights->height, RAYLANE_ENCODING_LINEAR, pixel};
    if (!pixel)
        return false;
    const double steepness = (double)width / (2 * WIDTHS_PER_HEIGHT);
    for (size_t y = 0; y < height; y++) {
        const size_t above = (y + height - 1) % height, below = (y + 1) % height;
        for (size_t x = 0; x < width; x++, pixel += 4) {
            const size_t left = (x ? x : width) - 1, right = x + 1 < width ? x + 1 : 0;
            const Vec3 normal = vec3(steepness * (height_at(heights, left, y) - height_at(heights, right, y)),
                                     steepness * (height_at(heights, x, below) - height_at(heights, x, above)), 1);
            const double scale = 127.5 / vec3_length(normal);
            for (int axis = 0; axis < 3; axis++)
                pixel[axis] = (uint8_t)(128 + scale * normal.at[axis]);
            pixel[3] = 255;
        }
    }
    return true;
}
