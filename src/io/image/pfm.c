/* Portable float maps: three lines of text, then rows from the bottom up. The scale's sign gives the byte order. */
#include "base/error.h"
#include "io/image/image.h"

RaylaneStatus rl_write_pfm(Output *output, const RaylaneImage *image, RaylaneError *error)
{
    const char *scale = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "-1.0" : "1.0";
    fprintf(output->stream, "PF\n%u %u\n%s\n", image->width, image->height, scale);
    for (unsigned row = image->height; row-- > 0;)
        RL_TRY(rl_output_write(output, image_row(image, row), sizeof(float[3]) * image->width, error));
    return RAYLANE_OK;
}
