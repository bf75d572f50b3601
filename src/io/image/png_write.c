/* PNG of 8-bit sRGB colours or 16-bit measurements, through libpng. */
#include "base/error.h"
#include "io/image/encoders.h"

#include <png.h>
#include <zlib.h>

typedef struct Writer {
    Output *output;
    RaylaneError *error;
    RaylaneStatus status;
} Writer;

static void write_bytes(png_structp png, png_bytep bytes, size_t size)
{
    Writer *writer = png_get_io_ptr(png);
    writer->status = rl_output_write(writer->output, bytes, size, writer->error);
    if (writer->status != RAYLANE_OK)
        png_longjmp(png, 1);
}

/* libpng's own handlers print. */
static void stop_encoding(png_structp png, png_const_charp message)
{
    Writer *writer = png_get_error_ptr(png);
    writer->status = rl_fail(writer->error, RAYLANE_IO_FAILED, "%s: %s", writer->output->name, message);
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

static void encode(png_structp png, png_infop info, const Raster *raster, int sample_size, Writer *writer)
{
    static const int color_types[] = {[1] = PNG_COLOR_TYPE_GRAY, [3] = PNG_COLOR_TYPE_RGB, [4] = PNG_COLOR_TYPE_RGBA};
    if (setjmp(png_jmpbuf(png)))
        return;
    png_set_write_fn(png, writer, write_bytes, skip_flush);
    png_set_IHDR(png, info, raster->width, raster->height, 8 * sample_size, color_types[raster->channels],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (sample_size == 1)
        png_set_sRGB_gAMA_and_cHRM(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    /* Rendering noise leaves no repeats for a search to find, so runs alone pack as well and are far quicker. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, info);
    png_set_swap(png);
    for (size_t row = 0; row < raster->height; row++)
        png_write_row(png, (const uint8_t *)raster->values + row * raster->width * raster->channels * sample_size);
    png_write_end(png, NULL);
}

static RaylaneStatus write_png(Output *output, const Raster *raster, int sample_size, RaylaneError *error)
{
    Writer writer = {.output = output, .error = error};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &writer, stop_encoding, ignore_warning);
    png_infop info = png_create_info_struct(png);
    if (info)
        encode(png, info, raster, sample_size, &writer);
    const RaylaneStatus status = info ? writer.status : rl_no_memory(error);
    png_destroy_write_struct(&png, &info);
    return status;
}

RaylaneStatus rl_write_png(Output *output, const Raster *raster, RaylaneError *error)
{
    return write_png(output, raster, sizeof(uint8_t), error);
}

RaylaneStatus rl_write_png16(Output *output, const Raster *raster, RaylaneError *error)
{
    return write_png(output, raster, sizeof(uint16_t), error);
}
