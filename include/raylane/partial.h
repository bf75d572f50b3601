/* Partial renders: films on disk, as checkpoints and as the parts of a picture that several machines share. Part of
 * libraylane-io. docs/pictures.md gives the format, which every later release will read. */
#ifndef RAYLANE_PARTIAL_H
#define RAYLANE_PARTIAL_H

#include "document.h"

enum { RAYLANE_FINGERPRINT_SIZE = 1024 };

/* The caller sets the first three fields, and releases the film. */
typedef struct RaylanePartial {
    RaylaneFilm film;
    unsigned layers; /* those that the picture is to have; the film may also hold guides for denoising */
    unsigned frame;  /* its place in a sequence, from 0 */

    unsigned part, parts; /* as in RaylaneRenderOptions, but `parts` is never 0 */
    unsigned samples;     /* for each pixel of the whole picture, once every part is finished */
    char fingerprint[RAYLANE_FINGERPRINT_SIZE];
} RaylanePartial;

/* Stands for the contents of a document's files, wherever they lie. */
typedef struct RaylaneDigest {
    uint64_t size;
    uint32_t crc;
} RaylaneDigest;

/* Reads every file that raylane_document_file lists, so call it just after staging. It fails if one is a pipe. */
RAYLANE_API RaylaneStatus raylane_document_digest(const RaylaneDocument *document, RaylaneDigest *digest,
                                                  RaylaneError *error);

/* Sets the fields that say which render this is. It cannot know what the caller has added to the document. */
RAYLANE_API void raylane_partial_identify(RaylanePartial *partial, RaylaneDigest digest,
                                          const RaylaneStageOptions *stage, const RaylaneRenderOptions *render);

/* Writes an EXR that holds the film exactly, whole or not at all. 0 threads means every core. */
RAYLANE_API RaylaneStatus raylane_partial_save(const char *path, const RaylanePartial *partial, unsigned threads,
                                               RaylaneError *error);

/* On failure there is nothing to release. */
RAYLANE_API RaylaneStatus raylane_partial_load(const char *path, RaylanePartial *partial, RaylaneError *error);

/* Says how `stored` differs from the render that is `wanted`, if it does. The latter's film needs no arrays. */
RAYLANE_API RaylaneStatus raylane_check_resumable(const RaylanePartial *stored, const RaylanePartial *wanted,
                                                  RaylaneError *error);

/* Adds the samples of another part of the same render. It does not notice a part that comes twice. */
RAYLANE_API RaylaneStatus raylane_partial_merge(RaylanePartial *merged, const RaylanePartial *part,
                                                RaylaneError *error);

/* Loads parts of one render, one at a time, and joins them. Parts of different renders and a part that comes twice are
 * errors; missing and unfinished ones are warnings. `warnings` may be null. On failure there is nothing to release. */
RAYLANE_API RaylaneStatus raylane_merge_parts(const char *const *paths, size_t count, const RaylaneWarnings *warnings,
                                              RaylanePartial *merged, RaylaneError *error);

typedef struct RaylaneSampleRange {
    uint32_t fewest, most;
} RaylaneSampleRange;

/* Over the film's pixels. */
RAYLANE_API RaylaneSampleRange raylane_film_sample_range(const RaylaneFilm *film);

/* One spell of work on a long render. Keep the same one for all the frames of a sequence. */
typedef struct RaylaneSitting {
    const char *checkpoint; /* where the partial render is saved, now and then and when cancelled; null means nowhere */
    double interval;        /* seconds between checkpoints; 0 means 60, and infinity saves only when cancelled */
    double time_limit;      /* seconds for each call, which still gives each pixel a sample; 0 means none */
    RaylaneWarnings warnings; /* a checkpoint that cannot be written does not stop the render */

    /* The calls keep these. They start at zero. */
    double interval_start;
    bool has_saved; /* the last attempt at a checkpoint succeeded */
} RaylaneSitting;

/* As raylane_expose, with checkpoints and a time limit. Reaching the limit is a success. The caller removes the
 * checkpoint once the picture is safe. */
RAYLANE_API RaylaneStatus raylane_partial_expose(const RaylaneScene *scene, const RaylaneLook *look,
                                                 const RaylaneCamera *camera, const RaylaneRenderOptions *options,
                                                 RaylaneSitting *sitting, RaylanePartial *partial, RaylaneError *error);

#endif
