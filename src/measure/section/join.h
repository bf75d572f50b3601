/* From the segments of one object to its loops and open chains. Ends are joined only where they are equal. */
#pragma once

#include "measure/section/paths.h"

typedef struct Cuttings {
    const Segment *segments; /* none has zero length */
    size_t count;
    int32_t object;
    double reach; /* of the coordinates that they were worked out from */
} Cuttings;

/* Adds to the outline. The loops may cross. */
bool rl_join_segments(const Cuttings *cuttings, Outline *outline);

/* The same by the long way, which takes junctions, gaps, and segments that repeat or run backward. */
bool rl_untangle_segments(const Cuttings *cuttings, Outline *outline);
