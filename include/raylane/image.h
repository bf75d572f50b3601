/* Reading and writing pictures. Part of libraylane-io; docs/pictures.md has the details. Each file that is written
 * appears whole or not at all, as output.h describes. */
#ifndef RAYLANE_IMAGE_H
#define RAYLANE_IMAGE_H

#include "render.h"

/* Whether the path's extension, in any case, names a format that raylane_image_save writes. */
RAYLANE_API RaylaneStatus raylane_check_image_path(const char *path, RaylaneError *error);

/* Writes .png, .jpg or .jpeg (8-bit sRGB, clipped at 1), or .exr or .pfm (the linear floats as they are). */
RAYLANE_API RaylaneStatus raylane_image_save(const char *path, const RaylaneImage *image, RaylaneError *error);

typedef enum RaylaneToneMap {
    RAYLANE_TONE_MAP_NEUTRAL, /* Khronos PBR Neutral: colours stay true, and highlights roll off toward white */
    RAYLANE_TONE_MAP_NONE     /* clips at 1 */
} RaylaneToneMap;

enum { RAYLANE_MAX_EXPOSURE = 100 };

typedef struct RaylaneSaveOptions {
    double exposure;         /* in stops, either way; for PNG and JPEG */
    RaylaneToneMap tone_map; /* the same */
    unsigned layers;         /* RaylaneLayer bits: those of the film's layers that are saved too */
    unsigned threads;        /* 0 means every core */
} RaylaneSaveOptions;

/* As raylane_check_image_path. A transparent background also needs a format with alpha: PNG or EXR. */
RAYLANE_API RaylaneStatus raylane_check_film_path(const char *path, RaylaneBackground background, RaylaneError *error);

/* Whether the path names a format that holds linear floats, to which exposure and tone map do not apply. */
RAYLANE_API bool raylane_is_linear_path(const char *path);

/* Writes the film's picture in any of those formats. PNG has straight alpha, and EXR premultiplied. Layers become
 * channels of an EXR, and otherwise PFM files beside the picture. `options` may be null. */
RAYLANE_API RaylaneStatus raylane_film_save(const char *path, const RaylaneFilm *film,
                                            const RaylaneSaveOptions *options, RaylaneError *error);

/* The picture that raylane_film_save would write, in memory: linear floats, or else sRGB bytes. Each pixel has red,
 * green and blue, and alpha if the background is transparent. `options` may be null. */
RAYLANE_API RaylaneStatus raylane_film_develop(const RaylaneFilm *film, const RaylaneSaveOptions *options,
                                               bool is_linear, void *pixels, RaylaneError *error);

/* Such as "depth". Null unless `layer` is exactly one layer. */
RAYLANE_API const char *raylane_layer_name(RaylaneLayer layer);

/* The file in which raylane_film_save puts a layer: out.depth.pfm for out.png, and an EXR itself. Release it with
 * free(). Null if there is no memory, or no such format or layer. */
RAYLANE_API char *raylane_layer_path(const char *path, RaylaneLayer layer);

/* Reads a PNG, JPEG, WebP, TGA, BMP, Radiance HDR, EXR or PFM file, told apart by content. The first five give
 * RAYLANE_ENCODING_SRGB and the others floats. Release the pixels with free(). */
RAYLANE_API RaylaneStatus raylane_bitmap_load(const char *path, RaylaneBitmap *bitmap, RaylaneError *error);

#endif
