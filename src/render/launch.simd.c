/* From samples to the camera's rays. */
#include "render/queue.h"
#include "render/sampler.h"
#include "sensor/sight.h"

/* Steps count up from 0. */
enum { SEED_LENS = -2 };

SIMD_INLINE void store_sight(Queue *paths, size_t first, Sight sight)
{
    const Pack3 direction = pack3_scale(sight.direction, 1 / doubles_sqrt(pack3_dot(sight.direction, sight.direction)));
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        memcpy(paths->origin[axis] + first, &sight.origin.at[axis], sizeof(Doubles));
        memcpy(paths->direction[axis] + first, &direction.at[axis], sizeof(Doubles));
    }
}

/* A sample that no direction maps to stays black: its ray starts nowhere, so it misses, and it carries no weight. */
static void darken_blind_samples(Queue *paths, Vec3 forward)
{
    for (size_t path = 0; path < paths->count; path++) {
        if (!isnan(paths->direction[0][path]))
            continue;
        for (int axis = 0; axis < 3; axis++) {
            paths->origin[axis][path] = NAN;
            paths->direction[axis][path] = forward.at[axis];
            paths->cargo[axis][path] = 0;
        }
    }
}

void rl_launch(Wave *wave)
{
    const Lens lens = wave->setting->lens;
    const Sequence on_lens = sequence_from_seed(split_seed(wave->seed, SEED_LENS));
    const bool is_defocused = lens.radius > 0 && !wave->is_survey;
    Queue *paths = &wave->paths;
    paths->count = wave->count;
    paths->leaves_surfaces = false;
    for (size_t first = 0; first < wave->count; first += LANES) {
        const Cargo cargo = {{float3_all(floats(1)), (int32_t)first + lane_numbers(),
                              name_samples(ints_load(wave->indices + first)), ints(STATE_UNTOUCHED)}};
        const Wide x = wide_from_floats((Floats)ints_load(wave->x + first)),
                   y = wide_from_floats((Floats)ints_load(wave->y + first));
        const Float2 disc = is_defocused ? point_on_disc(draw_point(&on_lens, cargo.sample)) : (Float2){0};
#pragma GCC unroll 2
        for (int half = 0; half < 2; half++) {
            const Sight sight =
                sight_of_pixel(&lens, x.half[half] + (double)wave->left, y.half[half] + (double)wave->top);
            store_sight(paths, first + half * PACK,
                        is_defocused ? defocus(&lens, sight, wide_from_floats(disc.x).half[half],
                                               wide_from_floats(disc.y).half[half])
                                     : sight);
        }

#pragma GCC unroll 16
        for (int word = 0; word < CARGO_WORDS; word++)
            ints_store(paths->cargo[word] + first, cargo.words[word]);
    }
    if (lens.distortion.is_present)
        darken_blind_samples(paths, lens.forward);
}
