/* What happens to paths at a surface. */
#pragma once

#include "render/finish.h"
#include "render/queue.h"
#include "render/sampler.h"

/* One step of a wave. Each decision draws from its own sequence. */
typedef struct Step {
    Wave *wave;
    unsigned number;
    Sequence direction, choice, opacity;
    Sequence sources[MAX_SOURCES];
    Facet facet;
} Step;

#define rl_bounce SIMD_NAME(rl_bounce)

/* Gathers the surface's own light, and queues shadow rays and the rays that go on, for the first `count` lanes. */
void rl_bounce(Step *step, Vertex *vertex, size_t count);
