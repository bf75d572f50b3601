/* 8-bit sRGB PNG, through libpng. */
#include "base/error.h"
#include "io/image/image.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <zlib.h>

/* Codes are at least 1 / (255 * 12.92) apart in linear light, so no cell of this size spans more than two. */
enum { SRGB_CELLS = 4096 };

/* Rounds to the nearest code by two look-ups, where a power would take most of the encoding time. */
typedef struct SrgbTable {
    uint8_t lowest_code[SRGB_CELLS];
    float next_code_from[256];
} SrgbTable;

static double linear_from_srgb(double encoded)
{
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

static void fill_srgb_table(SrgbTable *table)
{
    for (int code = 0; code < 256; code++)
        table->next_code_from[code] = (float)linear_from_srgb((code + 0.5) / 255);
    for (int cell = 0, code = 0; cell < SRGB_CELLS; cell++) {
        code += (float)cell / SRGB_CELLS >= table->next_code_from[code];
        table->lowest_code[cell] = (uint8_t)code;
    }
}

/* NaN is black. */
static inline uint8_t srgb_code(const SrgbTable *table, float linear)
{
    if (!(linear > 0 && linear < 1))
        return linear >= 1 ? 255 : 0;
    const uint8_t code = table->lowest_code[(int)(linear * SRGB_CELLS)];
    return code + (linear >= table->next_code_from[code]);
}

typedef struct Encoder {
    Output *output;
    RaylaneError *error;
    RaylaneStatus status;
    SrgbTable srgb;
    uint8_t row[];
} Encoder;

static void write_bytes(png_structp png, png_bytep bytes, size_t size)
{
    Encoder *encoder = png_get_io_ptr(png);
    encoder->status = rl_output_write(encoder->output, bytes, size, encoder->error);
    if (encoder->status != RAYLANE_OK)
        png_longjmp(png, 1);
}

/* libpng's own handlers print. */
static void stop_encoding(png_structp png, png_const_charp message)
{
    Encoder *encoder = png_get_error_ptr(png);
    encoder->status = rl_fail(encoder->error, RAYLANE_IO_FAILED, "%s: %s", encoder->output->name, message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp message)
{
    (void)png, (void)message;
}

/* Closing the output flushes it. */
static void skip_flush(png_structp png)
{
    (void)png;
}

static void encode(png_structp png, png_infop info, const RaylaneImage *image, Encoder *encoder)
{
    if (setjmp(png_jmpbuf(png)))
        return;
    png_set_write_fn(png, encoder, write_bytes, skip_flush);
    png_set_IHDR(png, info, image->width, image->height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB_gAMA_and_cHRM(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    /* Rendering noise leaves no repeats for a search to find, so runs alone pack as well and are far quicker. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, info);
    for (unsigned row = 0; row < image->height; row++) {
        const float *linear = image_row(image, row);
        for (unsigned i = 0; i < 3 * image->width; i++)
            encoder->row[i] = srgb_code(&encoder->srgb, linear[i]);
        png_write_row(png, encoder->row);
    }
    png_write_end(png, NULL);
}

RaylaneStatus rl_write_png(Output *output, const RaylaneImage *image, RaylaneError *error)
{
    Encoder *encoder = malloc(sizeof *encoder + 3 * image->width);
    if (!encoder)
        return rl_no_memory(error);
    *encoder = (Encoder){.output = output, .error = error};
    fill_srgb_table(&encoder->srgb);

    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, encoder, stop_encoding, ignore_warning);
    png_infop info = png_create_info_struct(png);
    if (info)
        encode(png, info, image, encoder);
    const RaylaneStatus status = info ? encoder->status : rl_no_memory(error);
    png_destroy_write_struct(&png, &info);
    free(encoder);
    return status;
}
