#include "render/beam.h"

#include "render/light_choice.h"
#include "render/paint.h"
#include "trace/pairing.h"

#include <stdlib.h>

#define LAMP_COLUMN(field) (offsetof(Lamp, field) / sizeof(double))

/* The ray stops short by more than rounding, so that a light is shadowed neither by itself nor by the wall that it is
 * on. `slant` is 1 over the cosine at which it meets that surface. */
SIMD_INLINE Doubles stop_short(Doubles distance, Pack3 position, Doubles slant)
{
    return distance * (1 - 0x1p-24) - 0x1p-43 * pack3_reach(position) * slant;
}

/* A spot light's edge fades as glTF has it. */
SIMD_INLINE Beam shine_lamps(const double *const lamps[PACK], Pack3 viewer, Doubles chance)
{
    const Pack3 position = pack3_gather(lamps, LAMP_COLUMN(position)), offset = pack3_sub(position, viewer);
    const Doubles distance = pack3_length(offset), nearness = 1 / distance;
    const Pack3 direction = pack3_scale(offset, nearness);
    const Doubles inside =
        -pack3_dot(pack3_gather(lamps, LAMP_COLUMN(axis)), direction) - doubles_gather(lamps, LAMP_COLUMN(cos_outer));
    const Doubles share =
        doubles_clamp(inside * doubles_gather(lamps, LAMP_COLUMN(sharpness)), doubles(0), doubles(1)) * nearness;
    return (Beam){direction, stop_short(distance, position, doubles(1)),
                  pack3_scale(pack3_gather(lamps, LAMP_COLUMN(intensity)), share * share / chance)};
}

void rl_beam_from_lamp(const Lamp *lamp, const Pack3 *viewer, Beam *beam)
{
#define SAME(lane) (const double *)lamp
    *beam = shine_lamps((const double *[]){EACH_IN_PACK(SAME)}, *viewer, doubles(1));
#undef SAME
}

/* Takes from `waiting` the lanes whose emitters are of one kind. The other lanes repeat the first of those. */
SIMD_INLINE unsigned take_kind(unsigned *waiting, const Emitter *const all[PACK], const Emitter *taken[PACK])
{
    const Emitter *first = all[lowest_bit(*waiting)];
    unsigned lanes = 0;
#pragma GCC unroll 8
    for (int lane = 0; lane < PACK; lane++) {
        const bool is_taken = (*waiting >> lane & 1) && all[lane]->kind == first->kind;
        taken[lane] = is_taken ? all[lane] : first;
        lanes |= (unsigned)is_taken << lane;
    }
    *waiting &= ~lanes;
    return lanes;
}

SIMD_INLINE void pair_emitters(const Emitters *emitters, const Emitter *const taken[PACK], Pairing *pairing)
{
    const World *world = &emitters->scene->world;
    unsigned placed = 0;
#pragma GCC unroll 8
    for (int lane = 0; lane < PACK; lane++) {
        const Object *object = pairing->objects[lane] = &world->objects[taken[lane]->object];
        pairing->probe.data[lane] = &object->data;
        pairing->probe.primitive[lane] = taken[lane]->primitive;
        placed |= object->placement != NULL;
    }
    pairing->probe.is_uniform = false;
    pairing->placed = 0;
    if (placed)
        rl_find_placements(pairing);
}

/* A glint's normal in the world. Its length is how much the placement stretches areas there. */
SIMD_INLINE Pack3 stretched_normal(const Pairing *pairing, Pack3 normal)
{
    if (!pairing->placed)
        return normal;
    const Pack3 *rows = pairing->inverse;
    const Doubles volume = 1 / doubles_abs(pack3_dot(rows[0], pack3_cross(rows[1], rows[2])));
    return pack3_select(flags_from_bits(pairing->placed), pack3_scale(apply_columns(rows, normal), volume), normal);
}

/* What a glint sends out, given that it may be mapped or partly transparent. */
static Quad find_radiance(const RaylaneLook *look, const Emitter *emitter, double u, double v)
{
    Finish finish;
    rl_paint(&(Spot){look, look_coat(look, emitter->object), emitter->material, emitter->primitive, {{u, v}}}, &finish);
    return finish.emission * finish.color[3];
}

SIMD_INLINE Pack3 gather_radiance(const RaylaneLook *look, const Emitter *const taken[PACK], const Glint *glint,
                                  unsigned fronts)
{
    Quad values[PACK];
#pragma GCC unroll 8
    for (int lane = 0; lane < PACK; lane++) {
        const Material *material = taken[lane]->material;
        const Quad radiance = material->traits & (TRAIT_HAS_MAPS | TRAIT_HAS_ALPHA)
                                  ? find_radiance(look, taken[lane], glint->u[lane], glint->v[lane])
                                  : material->finish.emission;
        const bool emits_from_back = material->traits & TRAIT_EMITS_FROM_BACK;
        values[lane] = radiance * (float)((fronts >> lane & 1) | emits_from_back);
    }
    Pack3 all;
#define CHANNEL(lane) values[lane][channel]
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++)
        all.at[channel] = narrow_widen((Narrow){EACH_IN_PACK(CHANNEL)});
#undef CHANNEL
    return all;
}

SIMD_INLINE Beam shine_surfaces(const Emitters *emitters, const Emitter *const taken[PACK], Pack3 viewer,
                                const LightChoice *choice, Doubles y)
{
    Pairing pairing;
    pair_emitters(emitters, taken, &pairing);
    const Shape *shape = rl_kernels.shapes[taken[0]->kind];
    Glint glint;
    glint.viewer = point_from_world(&pairing, viewer);
    glint.x = choice->fraction;
    glint.y = y;
    glint.u = glint.v = doubles(0);
    glint.wants_uv = emitters->look->traits & TRAIT_HAS_MAPS;
    shape->pick_glint(&pairing.probe, &glint);
    shape->weigh_glint(&pairing.probe, &glint);

    const Pack3 position = point_to_world(&pairing, glint.position), normal = stretched_normal(&pairing, glint.normal);
    const Pack3 offset = pack3_sub(position, viewer);
    const Doubles distance = pack3_length(offset), facing = -pack3_dot(normal, offset),
                  slant = distance / doubles_abs(facing);
    const Doubles density = choice->chance * glint.density * distance * distance * slant;
    const Pack3 radiance = gather_radiance(emitters->look, taken, &glint, flags_bits(doubles_lt(doubles(0), facing)));
    return (Beam){pack3_scale(offset, 1 / distance), stop_short(distance, position, slant * pack3_reach(normal)),
                  pack3_scale(radiance, doubles_select(doubles_lt(doubles(0), density), 1 / density, doubles(0))),
                  density};
}

void rl_pick_beam(const Emitters *emitters, const Pack3 *viewer, Doubles x, Doubles y, Beam *beam)
{
    const LightChoice choice = descend_light_tree(&emitters->tree, *viewer, x, false);
    const Emitter *picked[PACK], *taken[PACK];
    for (int lane = 0; lane < PACK; lane++)
        picked[lane] = &emitters->all.items[emitters->by_rank[(int64_t)choice.rank[lane]]];
    for (unsigned waiting = WHOLE_PACK; waiting;) {
        const bool is_first = waiting == WHOLE_PACK;
        const Flags lanes = flags_from_bits(take_kind(&waiting, picked, taken));
#define LAMP(lane) (const double *)&emitters->look->lamps.items[taken[lane]->primitive]
        const Beam found = taken[0]->object < 0
                               ? shine_lamps((const double *[]){EACH_IN_PACK(LAMP)}, *viewer, choice.chance)
                               : shine_surfaces(emitters, taken, *viewer, &choice, y);
#undef LAMP
        *beam = is_first ? found
                         : (Beam){pack3_select(lanes, found.direction, beam->direction),
                                  doubles_select(lanes, found.tmax, beam->tmax),
                                  pack3_select(lanes, found.light, beam->light),
                                  doubles_select(lanes, found.density, beam->density)};
    }
}

static int compare_emitters(const void *first, const void *second)
{
    const Emitter *a = first, *b = second;
    return a->object != b->object ? a->object - b->object : a->primitive - b->primitive;
}

/* By solid angle, once the emitter has been picked. */
SIMD_INLINE Doubles density_on_surfaces(const Emitters *emitters, const Emitter *const taken[PACK],
                                        const Sighting *sighting)
{
    Pairing pairing;
    pair_emitters(emitters, taken, &pairing);
    Glint glint = {point_from_world(&pairing, sighting->viewer),
                   .position = point_from_world(&pairing, sighting->position), sighting->normal};
    if (pairing.placed) {
        Pack3 rows[3];
        gather_rows(&pairing, rows);
        glint.normal =
            pack3_select(flags_from_bits(pairing.placed), pack3_unit(apply_columns(rows, glint.normal)), glint.normal);
    }
    rl_kernels.shapes[taken[0]->kind]->weigh_glint(&pairing.probe, &glint);
    const Pack3 offset = pack3_sub(sighting->position, sighting->viewer);
    const Doubles distance = pack3_length(offset);
    return glint.density * distance * distance * distance /
           doubles_abs(pack3_dot(stretched_normal(&pairing, glint.normal), offset));
}

Doubles rl_beam_density(const Emitters *emitters, const Sighting *sighting, unsigned bits)
{
    const Emitter *found[PACK] = {0}, *taken[PACK];
    Doubles ranks = {0}, density = {0};
    unsigned waiting = 0;
    for (int lane = 0; lane < PACK && emitters->all.count; lane++) {
        const Emitter key = {sighting->object[lane], sighting->primitive[lane]};
        found[lane] = bits >> lane & 1
                          ? bsearch(&key, emitters->all.items, emitters->all.count, sizeof key, compare_emitters)
                          : NULL;
        waiting |= (unsigned)(found[lane] != NULL) << lane;
        ranks[lane] = found[lane] ? found[lane]->rank : 0;
    }
    if (!waiting)
        return density;
    while (waiting) {
        const Flags lanes = flags_from_bits(take_kind(&waiting, found, taken));
        density = doubles_select(lanes, density_on_surfaces(emitters, taken, sighting), density);
    }
    return density * descend_light_tree(&emitters->tree, sighting->viewer, ranks, true).chance;
}
