/* Everything that the paths of one picture share, worked out once. */
#pragma once

#include "render/emitters.h"
#include "sensor/camera.h"

#include <raylane/render.h>

/* With more suns than this, a surface picks one from each of this many groups. More lamps join the emitters. */
enum { MAX_OWN_RAYS = 4, MAX_SOURCES = 2 * MAX_OWN_RAYS + 2 };

/* What a surface sends one shadow ray to. */
typedef struct Source {
    enum { SOURCE_SUNS, SOURCE_LAMP, SOURCE_SKY, SOURCE_EMITTERS } kind;
    uint32_t first, count; /* of the suns or the lamp */
} Source;

typedef struct PlacedSun {
    Quad axis;
    Quad light; /* its irradiance over its chance */
    float radius;
    float density; /* along its axis, with its chance; 0 if it has no disc */
    bool has_caustics;
} PlacedSun;

typedef struct Setting {
    const RaylaneScene *scene;
    const RaylaneLook *look;
    RaylaneRenderOptions options; /* with its defaults filled in */
    Lens lens;
    float footprint, spread; /* a sample's radius at the camera, and its growth with distance */
    unsigned stride_bits;    /* each pixel has a stretch of the tile's sequence that is 2^this long */
    bool has_matte, notes_first_hits;

    Sky sky; /* borrows the look's arrays */
    LIST(PlacedSun) suns;
    Emitters emitters;
    Source sources[MAX_SOURCES];
    unsigned source_count;
} Setting;

/* Free it even after a failure. `options` may be null. */
RaylaneStatus rl_prepare_setting(const RaylaneScene *scene, const RaylaneLook *look, const RaylaneCamera *camera,
                                 const RaylaneRenderOptions *options, const RaylaneFilm *film, Setting *setting,
                                 RaylaneError *error);
void rl_free_setting(Setting *setting);
