/* Decoding the images that the materials use, and handing both to the assembly. */
#include "base/pool.h"
#include "io/gltf/reader.h"
#include "io/image/decode.h"

#include <stdatomic.h>
#include <stdlib.h>

/* A few kilobytes can hold a gigabyte of one colour, and a file can name them any number of times. */
static const uint64_t max_pixel_bytes = (uint64_t)8 << 30;

typedef struct Gallery {
    Gltf *gltf;
    _Atomic uint64_t pixel_bytes;
} Gallery;

static bool make_room(Gallery *gallery, const RaylaneBitmap *bitmap)
{
    const uint64_t bytes = (uint64_t)4 * bitmap->width * bitmap->height;
    return atomic_fetch_add(&gallery->pixel_bytes, bytes) + bytes <= max_pixel_bytes;
}

static RaylaneStatus no_room(Gltf *gltf)
{
    return rl_json_fail(&gltf->json, NULL, "the textures unpack to more than 8 GiB");
}

static void warn_of_image(const Gltf *gltf, size_t index, const char *reason)
{
    rl_warn(&gltf->options->warnings, "%s: images[%zu]: left out: %s", gltf->json.path, index, reason);
}

static RaylaneStatus open_image(Gltf *gltf, size_t index)
{
    JsonReader *json = &gltf->json;
    GltfImage *image = &gltf->images.items[index];
    const json_t *given = rl_json_item(json, "images", index).json;
    const char *uri = rl_json_string(json, given, "uri", NULL);
    RL_TRY(json->status);
    image->is_wanted = true;
    if (uri) {
        RaylaneError fault;
        const RaylaneStatus status = rl_gltf_open_uri(gltf, uri, &image->encoded, &fault);
        if (status == RAYLANE_NO_MEMORY)
            return rl_no_memory(json->error);
        image->owns_encoded = status == RAYLANE_OK;
        if (status != RAYLANE_OK)
            warn_of_image(gltf, index, fault.message);
    } else if (json_object_get(given, "bufferView")) {
        Text bytes;
        RL_TRY(rl_gltf_view(gltf, given, &bytes, NULL));
        image->encoded = (Input){.name = "its buffer view", .bytes = bytes.at, .size = text_length(bytes)};
    } else {
        warn_of_image(gltf, index, "it has neither \"uri\" nor \"bufferView\"");
    }
    return RAYLANE_OK;
}

static bool decode_image(void *context, size_t item, unsigned worker)
{
    (void)worker;
    Gallery *gallery = context;
    GltfImage *image = &gallery->gltf->images.items[item];
    if (!image->encoded.bytes)
        return true;
    RaylaneError fault = {.message = "it is not a PNG, JPEG or WebP picture"};
    RaylaneBitmap bitmap = {0};
    const RaylaneStatus status = rl_decode_bitmap(&image->encoded, &bitmap, &fault);
    if (status == RAYLANE_OK && bitmap.encoding != RAYLANE_ENCODING_FLOAT) {
        image->bitmap = bitmap;
        return make_room(gallery, &bitmap);
    }
    if (status == RAYLANE_OK)
        free(bitmap.pixels);
    image->complaint = strdup(fault.message);
    return image->complaint && status != RAYLANE_NO_MEMORY;
}

static RaylaneStatus decode_images(Gallery *gallery, unsigned threads)
{
    Gltf *gltf = gallery->gltf;
    unsigned wanted = 0;
    for (size_t i = 0; i < gltf->materials.count; i++) {
        for (RaylaneMapUse use = 0; use < RAYLANE_MAP_USES; use++) {
            const uint32_t number = gltf->materials.items[i].material.maps[use].bitmap;
            if (number && !gltf->images.items[number - 1].is_wanted) {
                RL_TRY(open_image(gltf, number - 1));
                wanted++;
            }
        }
    }
    Pool *pool = rl_pool_create(wanted > 1 ? threads : 1);
    if (!pool)
        return rl_no_memory(gltf->json.error);
    const PoolResult result = rl_pool_run(pool, &(PoolJob){decode_image, gallery, gltf->images.count, wanted});
    rl_pool_destroy(pool);
    if (atomic_load(&gallery->pixel_bytes) > max_pixel_bytes)
        return no_room(gltf);
    RL_TRY(rl_pool_status(result, gltf->json.error));
    for (size_t i = 0; i < gltf->images.count; i++)
        if (gltf->images.items[i].complaint)
            warn_of_image(gltf, i, gltf->images.items[i].complaint);
    return RAYLANE_OK;
}

static void drop_lost_maps(const Gltf *gltf, GltfMaterial *given)
{
    RaylaneMaterial *material = &given->material;
    for (RaylaneMapUse use = 0; use < RAYLANE_MAP_USES; use++) {
        if (!material->maps[use].bitmap || gltf->images.items[material->maps[use].bitmap - 1].bitmap.pixels)
            continue;
        material->maps[use] = (RaylaneMap){0};
        /* Such a map is mostly black, and its factor alone would make the whole surface glow. */
        if (use == RAYLANE_MAP_EMISSION && !given->is_unlit)
            vec3_store(material->emission, vec3(0, 0, 0));
    }
}

static RaylaneStatus convert_specular(Gallery *gallery, GltfMaterial *given)
{
    Gltf *gltf = gallery->gltf;
    if (!list_reserve(&gltf->images, 2))
        return rl_no_memory(gltf->json.error);
    GltfImage *made = gltf->images.items + gltf->images.count;
    made[0] = made[1] = (GltfImage){0};
    gltf->images.count += 2;
    RL_TRY(rl_gltf_convert_specular(gltf->images.items, given, &made[0].bitmap, &made[1].bitmap, gltf->json.error));
    if (!made[0].bitmap.pixels)
        return RAYLANE_OK;
    RaylaneMap *maps = given->material.maps;
    maps[RAYLANE_MAP_COLOR].bitmap = (uint32_t)gltf->images.count - 1;
    maps[RAYLANE_MAP_METALLIC].bitmap = maps[RAYLANE_MAP_ROUGHNESS].bitmap = (uint32_t)gltf->images.count;
    if (maps[RAYLANE_MAP_OPACITY].bitmap)
        maps[RAYLANE_MAP_OPACITY].bitmap = maps[RAYLANE_MAP_COLOR].bitmap;
    return make_room(gallery, &made[0].bitmap) && make_room(gallery, &made[1].bitmap) ? RAYLANE_OK : no_room(gltf);
}

/* An image that is used both as colours and as data becomes two bitmaps with the same pixels. */
static void link_map(Gltf *gltf, RaylaneMapUse use, RaylaneMap *map)
{
    RaylaneModel *palette = &gltf->assembly->palette;
    GltfImage *image = &gltf->images.items[map->bitmap - 1];
    const bool is_color = use == RAYLANE_MAP_COLOR || use == RAYLANE_MAP_EMISSION || use == RAYLANE_MAP_OPACITY;
    const RaylaneEncoding encoding = is_color ? RAYLANE_ENCODING_SRGB : RAYLANE_ENCODING_LINEAR;
    if (!image->ids[encoding]) {
        image->bitmap.encoding = encoding;
        palette->bitmaps[palette->bitmap_count++] = image->bitmap;
        image->ids[encoding] = (uint32_t)palette->bitmap_count;
    }
    map->bitmap = image->ids[encoding];
}

static RaylaneStatus add_to_palette(Gltf *gltf, GltfMaterial *given)
{
    RaylaneMaterial *material = &given->material;
    for (RaylaneMapUse use = 0; use < RAYLANE_MAP_USES; use++)
        if (material->maps[use].bitmap)
            link_map(gltf, use, &material->maps[use]);
    RaylaneModel *palette = &gltf->assembly->palette;
    RaylaneModelMaterial *added = &palette->materials[palette->material_count++];
    *added = (RaylaneModelMaterial){
        .name = strdup(given->name), .opacity = 1 - material->transparency, .material = *material};
    memcpy(added->diffuse, material->color.colors[0], sizeof added->diffuse);
    memcpy(added->emission, material->emission, sizeof added->emission);
    return added->name ? RAYLANE_OK : rl_no_memory(gltf->json.error);
}

static RaylaneStatus fill_palette(Gltf *gltf, unsigned threads)
{
    Gallery gallery = {gltf};
    RL_TRY(decode_images(&gallery, threads));
    for (size_t i = 0; i < gltf->materials.count; i++) {
        drop_lost_maps(gltf, &gltf->materials.items[i]);
        if (gltf->materials.items[i].is_specular)
            RL_TRY(convert_specular(&gallery, &gltf->materials.items[i]));
    }
    RaylaneModel *palette = &gltf->assembly->palette;
    palette->materials = calloc(gltf->materials.count + 1, sizeof *palette->materials);
    palette->bitmaps = calloc(2 * gltf->images.count + 1, sizeof *palette->bitmaps);
    if (!palette->materials || !palette->bitmaps)
        return rl_no_memory(gltf->json.error);
    for (size_t i = 0; i < gltf->materials.count; i++)
        RL_TRY(add_to_palette(gltf, &gltf->materials.items[i]));
    return RAYLANE_OK;
}

RaylaneStatus rl_gltf_make_palette(Gltf *gltf, unsigned threads)
{
    const RaylaneStatus status = fill_palette(gltf, threads);
    for (GltfImage *image = gltf->images.items; image < gltf->images.items + gltf->images.count; image++) {
        if (image->owns_encoded)
            rl_input_close(&image->encoded);
        if (!image->ids[RAYLANE_ENCODING_SRGB] && !image->ids[RAYLANE_ENCODING_LINEAR])
            free(image->bitmap.pixels);
        free(image->complaint);
    }
    return status;
}
