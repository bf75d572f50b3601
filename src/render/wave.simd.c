/* The path loop. */
#include "base/memory.h"
#include "render/bounce.h"
#include "render/heat.h"
#include "render/lighting.h"

enum {
    /* Steps through glass and transparent surfaces, which are not bounces. */
    MAX_EXTRA_STEPS = 256,
    /* Hits are packed into whole vectors this many rays at a time, within the first-level cache. */
    STRETCH = 128,
    STRETCH_ROOM = STRETCH + 16
};

/* The parts of a step's seed. */
enum { SEED_DIRECTION, SEED_CHOICE, SEED_OPACITY, SEED_SOURCES };

typedef struct Vertices {
    double numbers[5][STRETCH_ROOM];
    int32_t words[VERTEX_WORDS][STRETCH_ROOM];
    size_t count;
} Vertices;

SIMD_INLINE void push_vertex(Vertices *vertices, unsigned bits, const Vertex *vertex)
{
    const size_t end = vertices->count;
    const Wide numbers[5] = {vertex->position.axes[0], vertex->position.axes[1], vertex->position.axes[2], vertex->u,
                             vertex->v};
#pragma GCC unroll 5
    for (int i = 0; i < 5; i++)
        wide_store_chosen(vertices->numbers[i] + end, bits, numbers[i]);
#pragma GCC unroll 32
    for (int i = 0; i < VERTEX_WORDS; i++)
        ints_store_chosen(vertices->words[i] + end, bits, vertex->words[i]);
    vertices->count = end + bit_count(bits);
}

SIMD_INLINE void load_vertex(const Vertices *vertices, size_t first, Vertex *vertex)
{
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        vertex->position.axes[axis] = wide_load(vertices->numbers[axis] + first);
    vertex->u = wide_load(vertices->numbers[3] + first);
    vertex->v = wide_load(vertices->numbers[4] + first);
#pragma GCC unroll 32
    for (int i = 0; i < VERTEX_WORDS; i++)
        vertex->words[i] = ints_load(vertices->words[i] + first);
}

static void escape(Wave *wave, const Vertex *vertex, Mask lanes)
{
    const Setting *setting = wave->setting;
    const unsigned bits =
        mask_bits(setting->has_matte ? lanes & ~ints_have(vertex->cargo.state, STATE_UNTOUCHED) : lanes);
    if (!bits)
        return;
    Float3 light;
    rl_find_daylight(setting, &vertex->direction, &vertex->cargo, bits, &light);
    deposit(wave, bits, vertex->cargo.slot, tame(setting, light, vertex->cargo.state & STATE_BOUNCES));
}

/* The paths that go on take the places of those that have been read. */
static void shade(Step *step)
{
    Wave *wave = step->wave;
    const size_t count = wave->paths.count;
    wave->paths.count = 0;
    Vertices vertices = {0};
    Vertex vertex;
    for (size_t start = 0; start < count; start += STRETCH) {
        vertices.count = 0;
        for (size_t first = start; first < smaller_size(start + STRETCH, count); first += LANES) {
            vertex.cargo = load_cargo(&wave->paths, first, CARGO_WORDS);
            arrive(&wave->paths, &wave->hits, first, &vertex);
            const Mask is_live = lanes_below(first, count), has_missed = ints_lt(vertex.object, ints(0));
            escape(wave, &vertex, is_live & has_missed);
            if (mask_bits(is_live & ~has_missed))
                push_vertex(&vertices, mask_bits(is_live & ~has_missed), &vertex);
        }
        for (size_t first = 0; first < vertices.count; first += LANES) {
            load_vertex(&vertices, first, &vertex);
            rl_bounce(step, &vertex, vertices.count - first);
        }
    }
}

static void draw_sequences(Step *step)
{
    const uint64_t seed = split_seed(step->wave->seed, step->number);
    step->direction = sequence_from_seed(split_seed(seed, SEED_DIRECTION));
    step->choice = sequence_from_seed(split_seed(seed, SEED_CHOICE));
    step->opacity = sequence_from_seed(split_seed(seed, SEED_OPACITY));
    for (unsigned source = 0; source < step->wave->setting->source_count; source++)
        step->sources[source] = sequence_from_seed(split_seed(seed, SEED_SOURCES + source));
}

/* In place of any light, once the camera's rays have been cast. */
static void show_steps(Wave *wave)
{
    for (size_t slot = 0; slot < wave->count; slot++) {
        const Quad color = heat_color(wave->hits.steps[slot]);
        for (int channel = 0; channel < 3; channel++)
            wave->radiance[channel][slot] = color[channel];
    }
    wave->paths.count = wave->shadows->count = 0;
}

/* A NaN, which only a degenerate surface can give, counts as black. */
static void make_finite(float *radiance, size_t count)
{
    for (size_t first = 0; first < count; first += LANES) {
        const Floats given = (Floats)ints_load(radiance + first),
                     finite = floats_only(floats_positive(given), floats_min(given, floats(FLT_MAX)));
        memcpy(radiance + first, &finite, sizeof finite);
    }
}

RaylaneStatus SIMD_NAME(rl_trace_wave)(Wave *wave, RaylaneError *error)
{
    const Setting *setting = wave->setting;
    for (int channel = 0; channel < 3; channel++)
        memset(wave->radiance[channel], 0, wave->count * sizeof(float));
    if (setting->notes_first_hits || wave->is_survey)
        memset(wave->first_hits, 0, wave->count * sizeof(FirstHit));
    rl_launch(wave);
    Step step = {wave, .facet.object = -1};
    for (; wave->paths.count > 0 && step.number <= setting->options.bounces + MAX_EXTRA_STEPS; step.number++) {
        /* The engine can skip hidden backs itself where all rays are the camera's and none of those backs is glass. */
        RL_TRY(rl_cast_queue(wave, &wave->paths, step.number > 0 || setting->look->traits & TRAIT_GLASSY, error));
        draw_sequences(&step);
        shade(&step);
        if (setting->options.mode == RAYLANE_MODE_STEPS && !wave->is_survey)
            show_steps(wave);
        for (unsigned source = 0; source <= setting->source_count; source++)
            RL_TRY(rl_trace_shadows(wave, &wave->shadows[source], error));
    }
    for (int channel = 0; channel < 3; channel++)
        make_finite(wave->radiance[channel], wave->count);
    return RAYLANE_OK;
}
