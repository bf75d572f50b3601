/* PNG of any kind, through libpng. The stored values are taken whatever the gamma, as glTF asks and normal maps need.
 */
#include "io/image/decoders.h"

#include <png.h>
#include <string.h>

enum { BEST_DEFLATE_RATIO = 1032 };

typedef struct Reader {
    const Input *input;
    size_t position;
    RaylaneError *error;
} Reader;

static void read_bytes(png_structp png, png_bytep bytes, size_t size)
{
    Reader *reader = png_get_io_ptr(png);
    if (size > reader->input->size - reader->position)
        png_error(png, "the file ends before the picture does");
    memcpy(bytes, reader->input->bytes + reader->position, size);
    reader->position += size;
}

/* libpng's own handlers print. */
static void stop_decoding(png_structp png, png_const_charp message)
{
    const Reader *reader = png_get_error_ptr(png);
    rl_set_error(reader->error, RAYLANE_BAD_INPUT, "bad PNG: %s", message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp message)
{
    (void)png, (void)message;
}

static RaylaneStatus read_rgba(png_structp png, png_infop info, Reader *reader, RaylaneBitmap *bitmap)
{
    png_set_read_fn(png, reader, read_bytes);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* all but the pixels and their transparency */
    png_read_info(png, info);
    const uint32_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    const double least_bytes = (double)png_get_rowbytes(png, info) * height / BEST_DEFLATE_RATIO;
    RL_TRY(rl_start_bitmap(bitmap, reader->input, width, height, RAYLANE_ENCODING_SRGB, least_bytes, reader->error));

    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (size_t row = 0; row < height; row++)
            png_read_row(png, (uint8_t *)bitmap->pixels + 4 * row * width, NULL);
    return RAYLANE_OK;
}

static RaylaneStatus try_to_read(png_structp png, png_infop info, Reader *reader, RaylaneBitmap *bitmap)
{
    if (setjmp(png_jmpbuf(png)))
        return RAYLANE_BAD_INPUT;
    return read_rgba(png, info, reader, bitmap);
}

RaylaneStatus rl_decode_png(const Input *input, RaylaneBitmap *bitmap, RaylaneError *error)
{
    Reader reader = {.input = input, .error = error};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reader, stop_decoding, ignore_warning);
    png_infop info = png_create_info_struct(png);
    const RaylaneStatus status = info ? try_to_read(png, info, &reader, bitmap) : rl_no_memory(error);
    png_destroy_read_struct(&png, &info, NULL);
    return status;
}
