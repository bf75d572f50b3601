#include <raylane/denoise.h>

#include "base/error.h"
#include "base/float_mode.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* From oidn.h, whose interface is fixed for all of version 2. */
enum { OIDN_DEVICE_TYPE_CPU = 1, OIDN_FORMAT_FLOAT3 = 3, OIDN_ERROR_OUT_OF_MEMORY = 4 };

/* How many pixels past its outline the subject is spread. */
enum { SPREAD = 2 };

struct RaylaneDenoiser {
    void *library, *device;
    void *(*NewDevice)(int type);
    void (*SetDeviceInt)(void *device, const char *name, int value);
    void (*SetDeviceBool)(void *device, const char *name, bool value);
    void (*CommitDevice)(void *device);
    int (*GetDeviceError)(void *device, const char **message);
    void (*ReleaseDevice)(void *device);
    void *(*NewFilter)(void *device, const char *type);
    void (*SetSharedFilterImage)(void *filter, const char *name, void *pixels, int format, size_t width, size_t height,
                                 size_t offset, size_t pixel_stride, size_t row_stride);
    void (*SetFilterBool)(void *filter, const char *name, bool value);
    void (*CommitFilter)(void *filter);
    void (*ExecuteFilter)(void *filter);
    void (*ReleaseFilter)(void *filter);
};

static bool find_function(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address;
}

static bool load_library(RaylaneDenoiser *oidn)
{
    /* Its threads outlive the device, so its code must stay in memory. */
    oidn->library = dlopen("libOpenImageDenoise.so.2", RTLD_NOW | RTLD_NODELETE);
#define FIND(name) find_function(oidn->library, "oidn" #name, &oidn->name)
    return oidn->library && FIND(NewDevice) && FIND(SetDeviceInt) && FIND(SetDeviceBool) && FIND(CommitDevice) &&
           FIND(GetDeviceError) && FIND(ReleaseDevice) && FIND(NewFilter) && FIND(SetSharedFilterImage) &&
           FIND(SetFilterBool) && FIND(CommitFilter) && FIND(ExecuteFilter) && FIND(ReleaseFilter);
#undef FIND
}

/* A failed call does nothing, and the first error is kept until it is asked for. */
static RaylaneStatus check_device(const RaylaneDenoiser *oidn, RaylaneError *error)
{
    const char *message = NULL;
    const int code = oidn->GetDeviceError(oidn->device, &message);
    if (code == OIDN_ERROR_OUT_OF_MEMORY)
        return rl_no_memory(error);
    return code ? rl_fail(error, RAYLANE_IO_FAILED, "Open Image Denoise failed: %s", message) : RAYLANE_OK;
}

static RaylaneStatus start(RaylaneDenoiser *oidn, unsigned threads, RaylaneError *error)
{
    if (!load_library(oidn))
        return rl_fail(error, RAYLANE_IO_FAILED,
                       "denoising needs Open Image Denoise 2 (%s). Install your system's package or conda-forge's "
                       "\"openimagedenoise\", or unpack a release from openimagedenoise.org, and add its lib folder to "
                       "LD_LIBRARY_PATH",
                       dlerror());
    oidn->device = oidn->NewDevice(OIDN_DEVICE_TYPE_CPU);
    RL_TRY(check_device(oidn, error));
    oidn->SetDeviceInt(oidn->device, "numThreads", (int)threads);
    oidn->SetDeviceBool(oidn->device, "setAffinity", false); /* pinned threads would pile up when jobs share a host */
    oidn->CommitDevice(oidn->device);
    return check_device(oidn, error);
}

RaylaneStatus raylane_denoiser_create(unsigned threads, RaylaneDenoiser **denoiser, RaylaneError *error)
{
    *denoiser = calloc(1, sizeof **denoiser);
    const RaylaneStatus status = *denoiser ? start(*denoiser, threads, error) : rl_no_memory(error);
    if (status != RAYLANE_OK) {
        raylane_denoiser_destroy(*denoiser);
        *denoiser = NULL;
    }
    return status;
}

void raylane_denoiser_destroy(RaylaneDenoiser *denoiser)
{
    if (denoiser && denoiser->device)
        denoiser->ReleaseDevice(denoiser->device);
    if (denoiser && denoiser->library)
        dlclose(denoiser->library);
    free(denoiser);
}

/* In place. `pixels` has three floats for each of the film's. */
static RaylaneStatus clean(const RaylaneDenoiser *oidn, const RaylaneFilm *film, float *pixels, RaylaneError *error)
{
    const struct {
        const char *name;
        float *pixels;
    } images[] = {{"color", pixels}, {"output", pixels}, {"albedo", film->albedo}, {"normal", film->normal}};
    void *filter = oidn->NewFilter(oidn->device, "RT");
    RL_TRY(check_device(oidn, error));
    for (size_t i = 0; i < sizeof images / sizeof *images; i++)
        oidn->SetSharedFilterImage(filter, images[i].name, images[i].pixels, OIDN_FORMAT_FLOAT3, film->width,
                                   film->height, 0, 0, 0);
    oidn->SetFilterBool(filter, "hdr", true);
    oidn->CommitFilter(filter);
    oidn->ExecuteFilter(filter);
    oidn->ReleaseFilter(filter);
    return check_device(oidn, error);
}

static size_t pixel_count(const RaylaneFilm *film)
{
    return (size_t)film->width * film->height;
}

static float *matte_at(const RaylaneFilm *film, size_t pixel)
{
    return &film->matte[RAYLANE_MATTE_CHANNELS * pixel];
}

/* Gives a pixel the mean of those of its neighbours that are in rings 1 to `last_ring`, if there are any. */
static bool borrow(const RaylaneFilm *film, float (*pixels)[3], const uint8_t *rings, int last_ring, size_t x, size_t y)
{
    float sum[3] = {0}, count = 0;
    for (size_t row = y - (y > 0); row <= y + 1 && row < film->height; row++)
        for (size_t column = x - (x > 0); column <= x + 1 && column < film->width; column++) {
            const size_t neighbour = row * film->width + column;
            if (rings[neighbour] == 0 || rings[neighbour] > last_ring)
                continue;
            count++;
            for (int i = 0; i < 3; i++)
                sum[i] += pixels[neighbour][i];
        }
    for (int i = 0; i < 3 && count > 0; i++)
        pixels[y * film->width + x][i] = sum[i] / count;
    return count > 0;
}

/* Divides values by the subject's coverage, and carries them on past its outline. `rings` is scratch. */
static void spread(const RaylaneFilm *film, const float *values, float (*pixels)[3], uint8_t *rings)
{
    for (size_t pixel = 0; pixel < pixel_count(film); pixel++) {
        const float coverage = matte_at(film, pixel)[RAYLANE_MATTE_SUBJECT];
        rings[pixel] = coverage > 0;
        for (int i = 0; i < 3; i++)
            pixels[pixel][i] = coverage > 0 ? values[3 * pixel + i] / coverage : 0;
    }
    for (int ring = 1; ring <= SPREAD; ring++)
        for (size_t y = 0; y < film->height; y++)
            for (size_t x = 0; x < film->width; x++)
                if (rings[y * film->width + x] == 0 && borrow(film, pixels, rings, ring, x, y))
                    rings[y * film->width + x] = (uint8_t)(ring + 1);
}

/* The filter is shown no outline. It would soften that in the colour but not in the matte, and leave a speckled rim. */
static RaylaneStatus clean_subject(const RaylaneDenoiser *oidn, RaylaneFilm *film, RaylaneError *error)
{
    const size_t count = pixel_count(film);
    float(*albedo)[3] = calloc(count, sizeof *albedo), (*normal)[3] = calloc(count, sizeof *normal);
    uint8_t *rings = calloc(count, 1);
    RaylaneStatus status = albedo && normal && rings ? RAYLANE_OK : rl_no_memory(error);
    if (status == RAYLANE_OK) {
        spread(film, film->color, (void *)film->color, rings);
        spread(film, film->albedo, albedo, rings);
        spread(film, film->normal, normal, rings);
        const RaylaneFilm guides = {film->width, film->height, .albedo = *albedo, .normal = *normal};
        status = clean(oidn, &guides, film->color, error);
        for (size_t i = 0; i < 3 * count; i++)
            film->color[i] *= matte_at(film, i / 3)[RAYLANE_MATTE_SUBJECT];
    }
    free(albedo);
    free(normal);
    free(rings);
    return status;
}

/* The share of its light that the ground gets is cleaned as a grey picture. Where the subject hides the ground it is
 * dark, like the shadow that borders it. */
static RaylaneStatus clean_shadow(const RaylaneDenoiser *oidn, RaylaneFilm *film, RaylaneError *error)
{
    const size_t count = pixel_count(film);
    float(*shares)[3] = calloc(count, sizeof *shares);
    if (!shares)
        return rl_no_memory(error);
    for (size_t i = 0; i < count; i++) {
        const float *matte = matte_at(film, i), unshaded = matte[RAYLANE_MATTE_UNSHADED];
        shares[i][0] = shares[i][1] = shares[i][2] =
            unshaded > 0 ? matte[RAYLANE_MATTE_LIT] / unshaded : 1 - matte[RAYLANE_MATTE_SUBJECT];
    }
    const RaylaneStatus status = clean(oidn, film, *shares, error);
    for (size_t i = 0; status == RAYLANE_OK && i < count; i++) {
        float *matte = matte_at(film, i);
        matte[RAYLANE_MATTE_LIT] = matte[RAYLANE_MATTE_UNSHADED] * (shares[i][0] + shares[i][1] + shares[i][2]) / 3;
    }
    free(shares);
    return status;
}

RaylaneStatus raylane_denoise(RaylaneDenoiser *denoiser, RaylaneFilm *film, RaylaneError *error)
{
    if (!film->albedo || !film->normal)
        return rl_bad_input(error, "denoising needs a film with the albedo and normal layers");
    const FloatMode callers = float_mode_enter();
    RaylaneStatus status =
        film->matte ? clean_subject(denoiser, film, error) : clean(denoiser, film, film->color, error);
    if (status == RAYLANE_OK && film->matte)
        status = clean_shadow(denoiser, film, error);
    float_mode_leave(callers);
    return status;
}
