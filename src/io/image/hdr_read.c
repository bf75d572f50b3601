/* Radiance HDR: lines of text, a blank line, the size, then rows of three mantissas and an exponent for each pixel. */
#include "io/image/decoders.h"
#include "io/number.h"
#include "io/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct Axis {
    bool increases;
    int64_t size;
} Axis;

static bool take_axis(Text *line, char name, Axis *axis)
{
    skip_blanks(line);
    const Text word = take_word(line);
    if (text_length(word) != 2 || (word.at[0] != '+' && word.at[0] != '-') || word.at[1] != name)
        return false;
    axis->increases = word.at[0] == '+';
    skip_blanks(line);
    const Text size = take_word(line);
    return scan_integer(size.at, size.end, &axis->size) == size.end;
}

static RaylaneStatus take_header(Text *rest, Axis *x, Axis *y, RaylaneError *error)
{
    for (Text line; !text_is_empty(line = take_line(rest));)
        if (text_starts_with(line, "FORMAT=32-bit_rle_xyze"))
            return rl_bad_input(error, "this HDR picture holds XYZ colours; save it as RGB");
    Text line = take_line(rest);
    if (!take_axis(&line, 'Y', y) || !take_axis(&line, 'X', x))
        return rl_bad_input(error, "the HDR header lacks a size such as \"-Y 512 +X 1024\"");
    return RAYLANE_OK;
}

/* One of the four bytes of every pixel in a row, as runs and literal stretches. */
static bool take_runs(Text *rest, uint8_t (*row)[4], size_t width, int channel)
{
    for (size_t x = 0; x < width;) {
        if (text_is_empty(*rest))
            return false;
        const uint8_t code = (uint8_t)*rest->at++;
        const bool is_run = code > 128;
        const size_t count = is_run ? code - 128 : code, stored = is_run ? 1 : count;
        if (count > width - x || stored > text_length(*rest))
            return false;
        for (size_t i = 0; i < count; i++)
            row[x++][channel] = (uint8_t)rest->at[is_run ? 0 : i];
        rest->at += stored;
    }
    return true;
}

/* Whole pixels. Mantissas of 1, 1, 1 repeat the last pixel, and each further such mark counts 256 times as much. */
static bool take_flat_row(Text *rest, uint8_t (*row)[4], size_t width)
{
    size_t unit = 1;
    for (size_t x = 0; x < width; rest->at += 4) {
        if (text_length(*rest) < 4)
            return false;
        if (memcmp(rest->at, "\1\1\1", 3) != 0) {
            memcpy(row[x++], rest->at, 4);
            unit = 1;
            continue;
        }
        size_t count = (uint8_t)rest->at[3] * unit;
        if (x == 0 || unit > width || count > width - x)
            return false;
        for (; count > 0; count--, x++)
            memcpy(row[x], row[x - 1], 4);
        unit *= 256;
    }
    return true;
}

static bool take_row(Text *rest, uint8_t (*row)[4], size_t width)
{
    const uint8_t mark[4] = {2, 2, (uint8_t)(width >> 8), (uint8_t)width};
    if (text_length(*rest) < sizeof mark || memcmp(rest->at, mark, sizeof mark) != 0)
        return take_flat_row(rest, row, width);
    rest->at += sizeof mark;
    for (int channel = 0; channel < 4; channel++)
        if (!take_runs(rest, row, width, channel))
            return false;
    return true;
}

static void expand_row(uint8_t (*row)[4], size_t width, bool rightward, float (*pixels)[4])
{
    for (size_t x = 0; x < width; x++) {
        const uint8_t *stored = row[rightward ? x : width - 1 - x];
        const float unit = stored[3] ? ldexpf(1, stored[3] - (128 + 8)) : 0;
        for (int channel = 0; channel < 3; channel++)
            pixels[x][channel] = stored[channel] * unit;
        pixels[x][3] = 1;
    }
}

RaylaneStatus rl_decode_hdr(const Input *input, RaylaneBitmap *bitmap, RaylaneError *error)
{
    Text rest = {input->bytes, input->bytes + input->size};
    Axis x, y;
    RL_TRY(take_header(&rest, &x, &y, error));
    RL_TRY(rl_start_bitmap(bitmap, input, x.size, y.size, RAYLANE_ENCODING_FLOAT, 4.0 * y.size, error));
    const size_t width = bitmap->width, height = bitmap->height;
    uint8_t(*row)[4] = calloc(width, sizeof *row);
    if (!row)
        return rl_no_memory(error);
    float(*pixels)[4] = bitmap->pixels;
    size_t done = 0;
    for (; done < height && take_row(&rest, row, width); done++)
        expand_row(row, width, x.increases, &pixels[width * (y.increases ? height - 1 - done : done)]);
    free(row);
    if (done < height)
        return rl_bad_input(error, "row %zu of the HDR picture's %zu is damaged or cut short", done + 1, height);
    return RAYLANE_OK;
}
