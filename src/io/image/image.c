#include "io/image/image.h"

#include "base/error.h"
#include "io/path.h"

static RaylaneStatus find_writer(const char *path, ImageWriter **write, RaylaneError *error)
{
    static const struct {
        const char *extension;
        ImageWriter *write;
    } formats[] = {{".png", rl_write_png}, {".pfm", rl_write_pfm}};

    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (rl_has_extension(path, formats[i].extension)) {
            *write = formats[i].write;
            return RAYLANE_OK;
        }
    return rl_bad_input(error, "%s: a picture's name must end in .png or .pfm", path);
}

RaylaneStatus raylane_check_image_path(const char *path, RaylaneError *error)
{
    ImageWriter *write;
    return find_writer(path, &write, error);
}

RaylaneStatus raylane_image_save(const char *path, const RaylaneImage *image, RaylaneError *error)
{
    ImageWriter *write;
    RL_TRY(find_writer(path, &write, error));
    RL_TRY(raylane_check_image_size(image->width, image->height, error));
    Output output;
    RL_TRY(rl_output_open(path, &output, error));
    return rl_output_close(&output, write(&output, image, error), error);
}
