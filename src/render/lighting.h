/* Light toward a vector of points: picked from a source, or met by rays that escape. */
#pragma once

#include "render/queue.h"
#include "render/sampler.h"

/* As Beam. */
typedef struct Beams {
    Wide3 direction;
    Wide tmax;
    Float3 unit; /* the direction again */
    Float3 light;
    Floats density;
} Beams;

#define rl_pick_beams SIMD_NAME(rl_pick_beams)
#define rl_find_daylight SIMD_NAME(rl_find_daylight)

void rl_pick_beams(const Setting *setting, const Source *source, const Sequence *sequence, const Vertex *vertex,
                   Beams *beams);

/* What rays with this cargo bring back from the sky and the suns, times their weight. */
void rl_find_daylight(const Setting *setting, const Float3 *direction, const Cargo *cargo, unsigned bits,
                      Float3 *radiance);

/* Veach's power heuristic: the share of the light that goes to the way of picking that had the density `own`. A density
 * of 0 stands for a way that is sharp, which the other cannot match. */
SIMD_INLINE Floats share_of_light(Floats own, Floats other)
{
    const Floats ratio = other / own;
    return floats_select(floats_positive(own), 1 / (1 + ratio * ratio), floats(1));
}
