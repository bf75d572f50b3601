/* Joining the parts of a render. */
#include "base/error.h"
#include "io/image/fingerprint.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PARTS_NAMED = 10 };

RaylaneStatus raylane_partial_merge(RaylanePartial *merged, const RaylanePartial *part, RaylaneError *error)
{
    RL_TRY(rl_check_same_render(part, merged, error));
    merged->layers |= part->layers;
    return raylane_film_merge(&merged->film, &part->film, error);
}

/* `sources` has the path of each part that has been merged, and otherwise null. */
static RaylaneStatus join(RaylanePartial *merged, const char **sources, const RaylanePartial *part, const char *path,
                          RaylaneError *error)
{
    if (rl_check_same_render(part, merged, error) != RAYLANE_OK) {
        rl_prefix_error(error, "%s does not belong with %s: ", path, sources[merged->part]);
        return RAYLANE_BAD_INPUT;
    }
    if (sources[part->part])
        return rl_bad_input(error, "part %u/%u is given twice, as %s and as %s", part->part + 1, part->parts,
                            sources[part->part], path);
    sources[part->part] = path;
    return raylane_partial_merge(merged, part, error);
}

static void warn_of_gaps(const RaylanePartial *merged, const char *const *sources, const RaylaneWarnings *warnings)
{
    char names[MOST_PARTS_NAMED * 16] = "";
    unsigned missing = 0;
    for (unsigned part = 0; part < merged->parts; part++)
        if (!sources[part] && ++missing <= MOST_PARTS_NAMED)
            snprintf(names + strlen(names), sizeof names - strlen(names), "%s%u", missing > 1 ? ", " : "", part + 1);
    /* A render that is bounded only by time never has all its samples. */
    const uint32_t fewest = raylane_film_sample_range(&merged->film).fewest;
    if (missing)
        rl_warn(warnings, "%u of the %u parts %s missing (%s%s), so the picture is noisier", missing, merged->parts,
                missing == 1 ? "is" : "are", names, missing > MOST_PARTS_NAMED ? " and more" : "");
    else if (fewest < merged->samples && merged->samples < RAYLANE_MAX_SAMPLES)
        rl_warn(warnings, "a part is unfinished: some pixels have %u of their %u samples", fewest, merged->samples);
}

RaylaneStatus raylane_merge_parts(const char *const *paths, size_t count, const RaylaneWarnings *warnings,
                                  RaylanePartial *merged, RaylaneError *error)
{
    *merged = (RaylanePartial){0};
    if (count == 0)
        return rl_bad_input(error, "there are no parts to merge");
    RL_TRY(raylane_partial_load(paths[0], merged, error));
    const char **sources = calloc(merged->parts, sizeof *sources);
    RaylaneStatus status = sources ? RAYLANE_OK : rl_no_memory(error);
    if (sources)
        sources[merged->part] = paths[0];
    for (size_t i = 1; i < count && status == RAYLANE_OK; i++) {
        RaylanePartial part;
        status = raylane_partial_load(paths[i], &part, error);
        if (status == RAYLANE_OK)
            status = join(merged, sources, &part, paths[i], error);
        raylane_film_free(&part.film);
    }
    if (status == RAYLANE_OK)
        warn_of_gaps(merged, sources, warnings);
    else
        raylane_film_free(&merged->film);
    free(sources);
    return status;
}
