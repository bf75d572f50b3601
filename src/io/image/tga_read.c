/* Truevision TGA: colour, grey or with a palette, plain or in runs. */
#include "io/image/decoders.h"

#include <string.h>

enum { HEADER_SIZE = 18, LONGEST_RUN = 128 };
enum { KIND_PALETTE = 1, KIND_COLOR = 2, KIND_GREY = 3, KIND_IN_RUNS = 8 };
enum { FROM_THE_RIGHT = 0x10, FROM_THE_TOP = 0x20, RUN_REPEATS = 0x80 };

typedef struct Tga {
    unsigned kind, width, height, pixel_size, flags;
    bool has_runs;
    unsigned first_entry, entry_count, entry_size;
    size_t palette_start, pixels_start;
} Tga;

static Tga read_header(const uint8_t *header)
{
    Tga tga = {.kind = header[2] & ~KIND_IN_RUNS,
               .has_runs = header[2] & KIND_IN_RUNS,
               .first_entry = little_endian_at(header + 3, 2),
               .entry_count = header[1] ? little_endian_at(header + 5, 2) : 0,
               .entry_size = (header[7] + 7u) / 8,
               .width = little_endian_at(header + 12, 2),
               .height = little_endian_at(header + 14, 2),
               .pixel_size = (header[16] + 7u) / 8,
               .flags = header[17],
               .palette_start = HEADER_SIZE + header[0]};
    tga.pixels_start = tga.palette_start + tga.entry_count * tga.entry_size;
    return tga;
}

static bool is_color_size(unsigned size)
{
    return size >= 2 && size <= 4;
}

bool rl_looks_like_tga(const Input *input)
{
    if (input->size < HEADER_SIZE || input_bytes(input)[1] > 1)
        return false;
    const Tga tga = read_header(input_bytes(input));
    const bool is_short = tga.pixel_size == 1 || tga.pixel_size == 2;
    return (tga.kind == KIND_COLOR && is_color_size(tga.pixel_size)) || (tga.kind == KIND_GREY && is_short) ||
           (tga.kind == KIND_PALETTE && is_short && is_color_size(tga.entry_size));
}

static void read_color(const uint8_t *stored, unsigned size, uint8_t rgba[4])
{
    const uint32_t value = little_endian_at(stored, size);
    for (int channel = 0; channel < 3; channel++)
        rgba[channel] = size == 2 ? masked_byte(value, 0x7c00u >> 5 * channel) : stored[2 - channel];
    rgba[3] = size == 4 ? stored[3] : 255;
}

/* False if the pixel is not in the palette. */
static bool read_pixel(const Tga *tga, const uint8_t *file, const uint8_t *stored, uint8_t rgba[4])
{
    if (tga->kind == KIND_COLOR) {
        read_color(stored, tga->pixel_size, rgba);
    } else if (tga->kind == KIND_GREY) {
        memset(rgba, stored[0], 3);
        rgba[3] = tga->pixel_size == 2 ? stored[1] : 255;
    } else {
        const uint32_t entry = little_endian_at(stored, tga->pixel_size) - tga->first_entry;
        if (entry >= tga->entry_count)
            return false;
        read_color(file + tga->palette_start + entry * tga->entry_size, tga->entry_size, rgba);
    }
    return true;
}

RaylaneStatus rl_decode_tga(const Input *input, RaylaneBitmap *bitmap, RaylaneError *error)
{
    const uint8_t *file = input_bytes(input);
    const Tga tga = read_header(file);
    const double plain_size = (double)tga.width * tga.height * tga.pixel_size;
    const double least_bytes = (double)tga.pixels_start + plain_size / (tga.has_runs ? LONGEST_RUN : 1);
    RL_TRY(rl_start_bitmap(bitmap, input, tga.width, tga.height, RAYLANE_ENCODING_SRGB, least_bytes, error));

    uint8_t(*pixels)[4] = bitmap->pixels;
    size_t at = tga.pixels_start;
    unsigned left_in_run = 0; /* a run may go on into the next row */
    bool repeats = false;
    for (size_t row = 0; row < tga.height; row++)
        for (size_t column = 0; column < tga.width; column++) {
            if (tga.has_runs && left_in_run == 0 && at < input->size) {
                repeats = file[at] & RUN_REPEATS;
                left_in_run = 1 + file[at++] % LONGEST_RUN;
            }
            if (input->size - at < tga.pixel_size)
                return picture_is_cut_short(error);
            const size_t x = tga.flags & FROM_THE_RIGHT ? tga.width - 1 - column : column;
            const size_t y = tga.flags & FROM_THE_TOP ? row : tga.height - 1 - row;
            if (!read_pixel(&tga, file, file + at, pixels[y * tga.width + x]))
                return rl_bad_input(error, "the TGA's pixel at %zu, %zu is not in its palette", x, y);
            left_in_run -= tga.has_runs;
            at += repeats && left_in_run > 0 ? 0 : tga.pixel_size;
        }
    rl_make_opaque_if_blank(bitmap);
    return RAYLANE_OK;
}
