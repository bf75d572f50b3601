/* Portable float maps: three lines of text, then rows from the bottom up. The scale's sign gives the byte order. */
#include "io/image/decoders.h"
#include "io/image/encoders.h"
#include "io/number.h"
#include "io/text.h"

#include <string.h>

static const bool is_little_endian = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;

RaylaneStatus rl_write_pfm(Output *output, const Raster *raster, RaylaneError *error)
{
    fprintf(output->stream, "P%c\n%u %u\n%s\n", raster->channels == 1 ? 'f' : 'F', raster->width, raster->height,
            is_little_endian ? "-1.0" : "1.0");
    const size_t row_size = sizeof(float) * raster->channels * raster->width;
    for (unsigned row = raster->height; row-- > 0;)
        RL_TRY(rl_output_write(output, (const char *)raster->values + row * row_size, row_size, error));
    return RAYLANE_OK;
}

static Text take_field(Text *rest)
{
    skip_space(rest);
    return take_word(rest);
}

static float float_at(const char *bytes, bool is_swapped)
{
    uint32_t bits;
    memcpy(&bits, bytes, sizeof bits);
    bits = is_swapped ? __builtin_bswap32(bits) : bits;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

RaylaneStatus rl_decode_pfm(const Input *input, RaylaneBitmap *bitmap, RaylaneError *error)
{
    const size_t channels = input->bytes[1] == 'F' ? 3 : 1;
    Text rest = {input->bytes + 2, input->bytes + input->size};
    const Text across = take_field(&rest), down = take_field(&rest), order = take_field(&rest);
    int64_t width, height;
    double scale;
    if (scan_integer(across.at, across.end, &width) != across.end ||
        scan_integer(down.at, down.end, &height) != down.end || !parse_double(order.at, text_length(order), &scale))
        return rl_bad_input(error, "the PFM header needs a width, a height and a scale");

    /* One byte ends the header, or two if it was written with CR LF. */
    const double data_size = (double)width * (double)height * (double)(channels * sizeof(float));
    const bool has_cr_lf = text_starts_with(rest, "\r\n");
    const size_t start = (size_t)(rest.at - input->bytes) + 1 + has_cr_lf;
    RL_TRY(rl_start_bitmap(bitmap, input, width, height, RAYLANE_ENCODING_FLOAT, (double)start + data_size, error));

    const bool is_swapped = (scale < 0) != is_little_endian;
    const char *stored = input->bytes + start;
    float(*pixels)[4] = bitmap->pixels;
    for (int64_t y = height - 1; y >= 0; y--)
        for (int64_t x = 0; x < width; x++, stored += channels * sizeof(float)) {
            for (size_t channel = 0; channel < 3; channel++)
                pixels[y * width + x][channel] = float_at(stored + channel % channels * sizeof(float), is_swapped);
            pixels[y * width + x][3] = 1;
        }
    return RAYLANE_OK;
}
