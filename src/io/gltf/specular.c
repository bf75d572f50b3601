/* KHR_materials_pbrSpecularGlossiness, as the metallic-roughness material that reflects about as much of each kind. */
#include "io/gltf/reader.h"

#include <stdlib.h>

static const double dielectric = 0.04; /* what a surface that is not metal reflects head-on */

/* With a base colour B and a share m of metal, diffuse (1 - specular) = B (1 - dielectric) (1 - m), and
 * specular = dielectric (1 - m) + B m. Taking B out of the two leaves a quadratic in m. Returns m. */
static double solve_metal(Vec3 diffuse, Vec3 specular, double color[3])
{
    const double shine = vec3_reach(specular);
    const Vec3 matt = vec3_scale(diffuse, (1 - shine) / (1 - dielectric));
    const double b = vec3_reach(matt) + shine - 2 * dielectric, c = dielectric - shine;
    const double metal = c >= 0 ? 0 : unit_clamp((sqrt(b * b - 4 * dielectric * c) - b) / (2 * dielectric));
    for (int channel = 0; channel < 3; channel++) /* B (1 - m) + B m */
        color[channel] = unit_clamp(matt.at[channel] + (c >= 0 ? 0 : specular.at[channel] - dielectric * (1 - metal)));
    return metal;
}

static uint8_t linear_byte(double value)
{
    return (uint8_t)lround(255 * value);
}

static uint8_t srgb_byte(double value)
{
    return linear_byte(value <= 0.0031308 ? 12.92 * value : 1.055 * pow(value, 1 / 2.4) - 0.055);
}

/* The pixel of `from` at the same place as (x, y) of `to`. */
static const uint8_t *pixel_under(const RaylaneBitmap *from, const RaylaneBitmap *to, size_t x, size_t y)
{
    const size_t column = x * from->width / to->width, row = y * from->height / to->height;
    return (const uint8_t *)from->pixels + 4 * (row * from->width + column);
}

static Vec3 tinted(const uint8_t *pixel, const double *linear, const double factor[3])
{
    return vec3(linear[pixel[0]] * factor[0], linear[pixel[1]] * factor[1], linear[pixel[2]] * factor[2]);
}

static void convert_pixels(const SpecularGlossiness *factors, const RaylaneBitmap *diffuse,
                           const RaylaneBitmap *specular, RaylaneBitmap *color, RaylaneBitmap *finish)
{
    double linear[256];
    for (int i = 0; i < 256; i++)
        linear[i] = i <= 10 ? i / (255 * 12.92) : pow((i / 255.0 + 0.055) / 1.055, 2.4);
    uint8_t *color_pixel = color->pixels, *finish_pixel = finish->pixels;
    for (size_t y = 0; y < color->height; y++) {
        for (size_t x = 0; x < color->width; x++, color_pixel += 4, finish_pixel += 4) {
            const uint8_t *matt = pixel_under(diffuse, color, x, y), *shine = pixel_under(specular, color, x, y);
            double base[3];
            const double metal =
                solve_metal(tinted(matt, linear, factors->diffuse), tinted(shine, linear, factors->specular), base);
            const uint8_t roughness = linear_byte(1 - factors->glossiness * shine[3] / 255);
            memcpy(color_pixel, (uint8_t[]){srgb_byte(base[0]), srgb_byte(base[1]), srgb_byte(base[2]), matt[3]}, 4);
            memcpy(finish_pixel, (uint8_t[]){0, roughness, linear_byte(metal), 255}, 4);
        }
    }
}

RaylaneStatus rl_gltf_convert_specular(const GltfImage *images, GltfMaterial *given, RaylaneBitmap *color,
                                       RaylaneBitmap *finish, RaylaneError *error)
{
    const SpecularGlossiness *factors = &given->specular;
    RaylaneMaterial *material = &given->material;
    RaylaneMap *maps = material->maps;
    if (!maps[RAYLANE_MAP_ROUGHNESS].bitmap) {
        material->metallic =
            solve_metal(vec3_load(factors->diffuse), vec3_load(factors->specular), material->color.colors[0]);
        material->roughness = 1 - factors->glossiness;
        return RAYLANE_OK;
    }
    uint8_t white[4] = {255, 255, 255, 255};
    const RaylaneBitmap specular = images[maps[RAYLANE_MAP_ROUGHNESS].bitmap - 1].bitmap;
    RaylaneBitmap diffuse = {1, 1, .pixels = white};
    if (maps[RAYLANE_MAP_COLOR].bitmap)
        diffuse = images[maps[RAYLANE_MAP_COLOR].bitmap - 1].bitmap;
    else
        maps[RAYLANE_MAP_COLOR] = maps[RAYLANE_MAP_ROUGHNESS];
    *color = *finish = diffuse.width * diffuse.height > specular.width * specular.height ? diffuse : specular;
    color->pixels = calloc(color->width * color->height, 4);
    finish->pixels = calloc(color->width * color->height, 4);
    if (!color->pixels || !finish->pixels)
        return rl_no_memory(error);
    convert_pixels(factors, &diffuse, &specular, color, finish);
    vec3_store(material->color.colors[0], vec3(1, 1, 1));
    material->metallic = material->roughness = 1;
    maps[RAYLANE_MAP_METALLIC] = maps[RAYLANE_MAP_ROUGHNESS];
    maps[RAYLANE_MAP_METALLIC].channel = 2;
    return RAYLANE_OK;
}
