/* Pictures of a committed scene, by path tracing. docs/rendering.md gives the method. */
#ifndef RAYLANE_RENDER_H
#define RAYLANE_RENDER_H

#include "camera.h"
#include "film.h"

enum {
    RAYLANE_DEFAULT_SAMPLES = 32,
    RAYLANE_MAX_SAMPLES = 1 << 24,
    RAYLANE_MAX_BOUNCES = 1024,
    RAYLANE_DEFAULT_BOUNCES = 6
};

typedef enum RaylaneMode {
    RAYLANE_MODE_PATH,
    RAYLANE_MODE_DIRECT, /* one bounce with hard shadows and an unshadowed sky, also behind mirrors and glass */
    RAYLANE_MODE_AO,     /* ambient occlusion: the share of each surface's view that is open */
    RAYLANE_MODE_STEPS   /* a heat map of the steps that the camera's rays take through fields */
} RaylaneMode;

typedef struct RaylaneRenderOptions {
    unsigned samples; /* for each pixel; 0 means RAYLANE_DEFAULT_SAMPLES. Powers of two give the least noise. */
    /* The most reflections between a light and the camera, not counting glass: 1 is direct light alone; 0 means
     * RAYLANE_DEFAULT_BOUNCES. */
    unsigned bounces;
    uint64_t seed;    /* the same seed gives the same image on any number of threads */
    unsigned threads; /* a cap on the scene's threads; 0 means none */
    RaylaneProgress progress;

    RaylaneMode mode;
    double ao_distance; /* how far occlusion reaches; 0 means a quarter of the diagonal of the scene's bounds */
    double clamp; /* caps what a sample gets from each bounce after the first, against fireflies; 0 means no cap */
    /* Takes only share `part`, from 0, of `parts` shares of the samples. `parts` is at most `samples`; 0 means 1. */
    unsigned part, parts;
    /* Each sample counts toward one pixel and not four, as a denoiser needs. The noise is half as strong again. */
    bool independent_pixels;
} RaylaneRenderOptions;

/* Gives each pixel of the film the samples that it still lacks, in passes over the whole picture that grow from one
 * sample. If it is cancelled the film is good as far as it goes, and a further call with the same arguments ends with
 * the same bits as one unbroken call.  `options` may be
 * null. */
RAYLANE_API RaylaneStatus raylane_expose(const RaylaneScene *scene, const RaylaneLook *look,
                                         const RaylaneCamera *camera, const RaylaneRenderOptions *options,
                                         RaylaneFilm *film, RaylaneError *error);

/* The same in one step, for radiance alone. A cancelled call leaves the image partly filled. */
RAYLANE_API RaylaneStatus raylane_render(const RaylaneScene *scene, const RaylaneLook *look,
                                         const RaylaneCamera *camera, const RaylaneRenderOptions *options,
                                         const RaylaneImage *image, RaylaneError *error);

#endif
