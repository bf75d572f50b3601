/* JPEG, through TurboJPEG. */
#include "base/error.h"
#include "io/image/encoders.h"

#include <turbojpeg.h>

enum { QUALITY = 92 };

RaylaneStatus rl_write_jpeg(Output *output, const Raster *raster, RaylaneError *error)
{
    tjhandle jpeg = tjInitCompress();
    if (!jpeg)
        return rl_no_memory(error);
    uint8_t *bytes = NULL;
    unsigned long size = 0;
    /* Colour is kept at full resolution, since a render's edges are sharper than a photograph's. */
    const int result = tjCompress2(jpeg, raster->values, (int)raster->width, 0, (int)raster->height, TJPF_RGB, &bytes,
                                   &size, TJSAMP_444, QUALITY, TJFLAG_ACCURATEDCT);
    const RaylaneStatus status = result == 0
                                     ? rl_output_write(output, bytes, size, error)
                                     : rl_fail(error, RAYLANE_IO_FAILED, "%s: %s", output->name, tjGetErrorStr2(jpeg));
    tjFree(bytes);
    tjDestroy(jpeg);
    return status;
}
