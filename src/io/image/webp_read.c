/* Still WebP, lossy or lossless, through libwebp. */
#include "io/image/decoders.h"

#include <webp/decode.h>

RaylaneStatus rl_decode_webp(const Input *input, RaylaneBitmap *bitmap, RaylaneError *error)
{
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(input_bytes(input), input->size, &features) != VP8_STATUS_OK)
        return rl_bad_input(error, "bad WebP: the header is damaged or cut short");
    if (features.has_animation)
        return rl_bad_input(error, "this WebP is an animation; save one frame as a still picture");
    RL_TRY(rl_start_bitmap(bitmap, input, features.width, features.height, RAYLANE_ENCODING_SRGB, 0, error));
    const int stride = 4 * features.width;
    if (!WebPDecodeRGBAInto(input_bytes(input), input->size, bitmap->pixels, (size_t)stride * bitmap->height, stride))
        return rl_bad_input(error, "bad WebP: the picture is damaged or cut short");
    return RAYLANE_OK;
}
