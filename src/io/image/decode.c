#include "io/image/decode.h"

#include "io/image/decoders.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

RaylaneStatus rl_start_bitmap(RaylaneBitmap *bitmap, const Input *input, int64_t width, int64_t height,
                              RaylaneEncoding encoding, double least_bytes, RaylaneError *error)
{
    if (width < 1 || height < 1 || width > RAYLANE_MAX_IMAGE_SIDE || height > RAYLANE_MAX_IMAGE_SIDE)
        return rl_bad_input(error, "the picture is %" PRId64 " by %" PRId64 " pixels; each must be from 1 to %d", width,
                            height, RAYLANE_MAX_IMAGE_SIDE);
    if (least_bytes > (double)input->size)
        return picture_is_cut_short(error);
    const size_t pixel_size = encoding == RAYLANE_ENCODING_FLOAT ? sizeof(float[4]) : 4;
    *bitmap = (RaylaneBitmap){(unsigned)width, (unsigned)height, encoding, calloc(width * height, pixel_size)};
    return bitmap->pixels ? RAYLANE_OK : rl_no_memory(error);
}

void rl_make_opaque_if_blank(const RaylaneBitmap *bitmap)
{
    uint8_t(*pixels)[4] = bitmap->pixels;
    const size_t count = (size_t)bitmap->width * bitmap->height;
    for (size_t i = 0; i < count; i++)
        if (pixels[i][3])
            return;
    for (size_t i = 0; i < count; i++)
        pixels[i][3] = 255;
}

static bool has_at(const Input *input, size_t offset, const char *signature)
{
    const size_t length = strlen(signature);
    return input->size >= offset + length && memcmp(input->bytes + offset, signature, length) == 0;
}

static Decoder *find_decoder(const Input *input)
{
    static const struct {
        size_t offset;
        const char *signature;
        Decoder *decode;
    } formats[] = {
        {0, "\x89PNG", rl_decode_png}, {0, "\xff\xd8\xff", rl_decode_jpeg},
        {8, "WEBP", rl_decode_webp},   {0, "#?", rl_decode_hdr},
        {0, "v/1\x01", rl_decode_exr}, {0, "PF", rl_decode_pfm},
        {0, "Pf", rl_decode_pfm},      {0, "BM", rl_decode_bmp},
    };
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (has_at(input, formats[i].offset, formats[i].signature))
            return formats[i].decode;
    return rl_looks_like_tga(input) ? rl_decode_tga : NULL;
}

RaylaneStatus rl_decode_bitmap(const Input *input, RaylaneBitmap *bitmap, RaylaneError *error)
{
    *bitmap = (RaylaneBitmap){0};
    Decoder *decode = find_decoder(input);
    const RaylaneStatus status =
        decode ? decode(input, bitmap, error)
               : rl_bad_input(error, "this is not a PNG, JPEG, WebP, TGA, BMP, HDR, EXR or PFM picture");
    if (status != RAYLANE_OK) {
        rl_prefix_error(error, "%s: ", input->name);
        free(bitmap->pixels);
        *bitmap = (RaylaneBitmap){0};
    }
    return status;
}

RaylaneStatus raylane_bitmap_load(const char *path, RaylaneBitmap *bitmap, RaylaneError *error)
{
    *bitmap = (RaylaneBitmap){0};
    Input input;
    RL_TRY(rl_input_open(path, &input, error));
    const RaylaneStatus status = rl_decode_bitmap(&input, bitmap, error);
    rl_input_close(&input);
    return status;
}
