/* Windows BMP, without compression: with a palette, or with each channel under a mask. */
#include "io/image/decoders.h"

#include <stdlib.h>
#include <string.h>

/* Places in the file. The masks lie at the same place whether they are part of the header or follow it. */
enum { PIXELS_START = 10, INFO = 14, WIDTH = 18, HEIGHT = 22, BITS = 28, COMPRESSION = 30, MASKS = 54 };
enum { SHORTEST_INFO = 40, INFO_WITH_ALPHA = 56, PLAIN = 0, MASKED = 3, ENTRY_SIZE = 4 };

typedef struct Bmp {
    unsigned bits;
    uint32_t masks[4];
    uint8_t palette[256][ENTRY_SIZE]; /* blue, green, red */
} Bmp;

static RaylaneStatus read_colors(const Input *input, size_t pixels_start, Bmp *bmp, RaylaneError *error)
{
    const uint8_t *file = input_bytes(input);
    const size_t info_size = little_endian_at(file + INFO, 4);
    const uint32_t compression = little_endian_at(file + COMPRESSION, 4), bits = little_endian_at(file + BITS, 2);
    const bool has_palette = bits == 1 || bits == 4 || bits == 8;
    if (info_size < SHORTEST_INFO || INFO + info_size > pixels_start ||
        !(has_palette || bits == 16 || bits == 24 || bits == 32))
        return rl_bad_input(error, "the BMP header is damaged, or from OS/2");
    if (compression != PLAIN && compression != MASKED)
        return rl_bad_input(error, "this BMP is compressed; save it without compression, or as PNG");

    *bmp = bits == 16 ? (Bmp){bits, {0x7c00, 0x3e0, 0x1f}} : (Bmp){bits, {0xff0000, 0xff00, 0xff, 0xff000000}};
    if (has_palette) {
        const size_t room = pixels_start - INFO - info_size;
        memcpy(bmp->palette, file + INFO + info_size, room < sizeof bmp->palette ? room : sizeof bmp->palette);
    } else if (compression == MASKED) {
        const size_t count = info_size >= INFO_WITH_ALPHA ? 4 : 3;
        if (MASKS + 4 * count > input->size)
            return picture_is_cut_short(error);
        for (size_t i = 0; i < 4; i++)
            bmp->masks[i] = i < count ? little_endian_at(file + MASKS + 4 * i, 4) : 0;
    }
    return RAYLANE_OK;
}

static void read_pixel(const Bmp *bmp, const uint8_t *row, size_t x, uint8_t rgba[4])
{
    const uint8_t *stored = row + x * bmp->bits / 8;
    if (bmp->bits <= 8) {
        const unsigned entry = (uint8_t)(*stored << x * bmp->bits % 8) >> (8 - bmp->bits);
        for (int channel = 0; channel < 3; channel++)
            rgba[channel] = bmp->palette[entry][2 - channel];
        return;
    }
    const uint32_t value = little_endian_at(stored, bmp->bits / 8);
    for (int channel = 0; channel < 4; channel++)
        rgba[channel] = masked_byte(value, bmp->masks[channel]);
}

RaylaneStatus rl_decode_bmp(const Input *input, RaylaneBitmap *bitmap, RaylaneError *error)
{
    const uint8_t *file = input_bytes(input);
    if (input->size < INFO + SHORTEST_INFO)
        return picture_is_cut_short(error);
    const size_t start = little_endian_at(file + PIXELS_START, 4);
    if (start > input->size)
        return picture_is_cut_short(error);
    Bmp bmp;
    RL_TRY(read_colors(input, start, &bmp, error));

    /* Rows run from the bottom unless the height is negative, and each fills whole groups of four bytes. */
    const int64_t width = little_endian_at(file + WIDTH, 4), stated = (int32_t)little_endian_at(file + HEIGHT, 4);
    const int64_t height = llabs(stated), row_size = (width * bmp.bits + 31) / 32 * 4;
    const double least_bytes = (double)start + (double)row_size * (double)height;
    RL_TRY(rl_start_bitmap(bitmap, input, width, height, RAYLANE_ENCODING_SRGB, least_bytes, error));
    uint8_t(*pixels)[4] = bitmap->pixels;
    for (int64_t y = 0; y < height; y++)
        for (int64_t x = 0; x < width; x++)
            read_pixel(&bmp, file + start + row_size * (stated < 0 ? y : height - 1 - y), x, pixels[y * width + x]);
    rl_make_opaque_if_blank(bitmap);
    return RAYLANE_OK;
}
