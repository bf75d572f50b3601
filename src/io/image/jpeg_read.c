/* JPEG, through TurboJPEG. */
#include "io/image/decoders.h"

#include <string.h>
#include <turbojpeg.h>

/* A Huffman code spends at least a bit on each block of 8 by 8. */
enum { MOST_PIXELS_IN_A_BYTE = 8 * 64 };

enum { MARKER = 0xff, END_OF_IMAGE = 0xd9, START_OF_SCAN = 0xda };

/* Whether an end marker follows the last scan. Only the first warning is reported, and it may hide that none does. */
static bool is_complete(const Input *input)
{
    const uint8_t *bytes = input_bytes(input);
    for (size_t i = input->size - 1; i > 0; i--)
        if (bytes[i - 1] == MARKER && (bytes[i] == END_OF_IMAGE || bytes[i] == START_OF_SCAN))
            return bytes[i] == END_OF_IMAGE;
    return false;
}

/* Cameras and editors leave oddities that spoil no pixel. Only the text tells them from warnings of lost data. */
static RaylaneStatus judge(tjhandle jpeg, const Input *input, int result, RaylaneError *error)
{
    static const char *const harmless[] = {"extraneous bytes", "JFIF revision", "Invalid SOS", "Adobe color"};
    if (result == 0)
        return RAYLANE_OK;
    const char *message = tjGetErrorStr2(jpeg);
    for (size_t i = 0; i < sizeof harmless / sizeof *harmless; i++)
        if (strstr(message, harmless[i]))
            return is_complete(input) ? RAYLANE_OK : picture_is_cut_short(error);
    return rl_bad_input(error, "bad JPEG: %s", message);
}

/* Adobe, whose convention every writer follows, stores each ink inverted. */
static void rgba_from_cmyk(const RaylaneBitmap *bitmap)
{
    uint8_t *pixel = bitmap->pixels;
    for (size_t i = 0; i < (size_t)bitmap->width * bitmap->height; i++, pixel += 4) {
        for (int channel = 0; channel < 3; channel++)
            pixel[channel] = (uint8_t)((pixel[channel] * pixel[3] + 127) / 255);
        pixel[3] = 255;
    }
}

static RaylaneStatus decode(tjhandle jpeg, const Input *input, RaylaneBitmap *bitmap, RaylaneError *error)
{
    int width = 0, height = 0, subsampling, colors = TJCS_RGB;
    const int header =
        tjDecompressHeader3(jpeg, input_bytes(input), input->size, &width, &height, &subsampling, &colors);
    /* TurboJPEG has no name for some subsamplings and says so here, but it decodes them. */
    if (width == 0)
        RL_TRY(judge(jpeg, input, header, error));
    const double least_bytes = (double)width * height / MOST_PIXELS_IN_A_BYTE;
    RL_TRY(rl_start_bitmap(bitmap, input, width, height, RAYLANE_ENCODING_SRGB, least_bytes, error));

    const bool has_inks = colors == TJCS_CMYK || colors == TJCS_YCCK;
    const int result = tjDecompress2(jpeg, input_bytes(input), input->size, bitmap->pixels, width, 0, height,
                                     has_inks ? TJPF_CMYK : TJPF_RGBA, TJFLAG_LIMITSCANS);
    RL_TRY(judge(jpeg, input, result, error));
    if (has_inks)
        rgba_from_cmyk(bitmap);
    return RAYLANE_OK;
}

RaylaneStatus rl_decode_jpeg(const Input *input, RaylaneBitmap *bitmap, RaylaneError *error)
{
    tjhandle jpeg = tjInitDecompress();
    if (!jpeg)
        return rl_no_memory(error);
    const RaylaneStatus status = decode(jpeg, input, bitmap, error);
    tjDestroy(jpeg);
    return status;
}
