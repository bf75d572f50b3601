#include "render/beam.h"

#include "render/paint.h"

#include <stdlib.h>

/* What a spot sends out, given that it may be partly transparent. */
static Quad find_radiance(const Spot *spot)
{
    if (!(spot->material->traits & (TRAIT_HAS_MAPS | TRAIT_HAS_ALPHA)))
        return spot->material->finish.emission;
    Finish finish;
    rl_paint(spot, &finish);
    return finish.emission * finish.color[3];
}

/* The ray stops short by more than rounding, so that a light is shadowed neither by itself nor by the wall that it is
 * on. `slant` is 1 over the cosine at which it meets that surface. */
static inline double stop_short(double distance, Vec3 position, double slant)
{
    return distance * (1 - 0x1p-24) - 0x1p-43 * vec3_reach(position) * slant;
}

static void shine_lamp(const Lamp *lamp, Vec3 viewer, double chance, Beam *beam)
{
    const Vec3 offset = vec3_sub(lamp->position, viewer);
    const double distance = vec3_length(offset), nearness = 1 / distance;
    const double share = lamp_share(lamp, vec3_scale(offset, -nearness)) * nearness * nearness / chance;
    *beam = (Beam){vec3_scale(offset, nearness), stop_short(distance, lamp->position, 1),
                   quad_from_vec3(vec3_scale(lamp->intensity, share))};
}

void rl_beam_from_lamp(const Lamp *lamp, Vec3 viewer, Beam *beam)
{
    shine_lamp(lamp, viewer, 1, beam);
}

/* A glint's position and normal in the world. The normal's length is how much the placement stretches areas there. */
static inline void place_glint(const Placement *placement, const Glint *glint, Vec3 *position, Vec3 *normal)
{
    *position = glint->position;
    *normal = glint->normal;
    if (!placement)
        return;
    const RaylaneTransform *transform = &placement->world_from_object;
    *position = rl_transform_point(transform, glint->position);
    *normal = vec3_scale(placement_normal_to_world(placement, glint->normal), fabs(transform_determinant(transform)));
}

static inline Vec3 point_in_object(const Object *object, Vec3 point)
{
    return object->placement ? placement_point_from_world(object->placement, point) : point;
}

static void shine_surface(const Emitters *emitters, const Emitter *emitter, Vec3 viewer, const double fractions[2],
                          double chance, Beam *beam)
{
    const Object *object = &emitters->scene->world.objects[emitter->object];
    const Shape *shape = object_shape(emitters->scene, object);
    const Coat *coat = look_coat(emitters->look, emitter->object);
    const Material *material = coat_material(emitters->look, coat, emitter->primitive);
    Glint glint = {emitter->primitive, point_in_object(object, viewer), .wants_uv = material->traits & TRAIT_HAS_MAPS};
    shape->pick_glint(&object->data, fractions[0], fractions[1], &glint);

    Vec3 position, normal;
    place_glint(object->placement, &glint, &position, &normal);
    const Vec3 offset = vec3_sub(position, viewer);
    const double distance = vec3_length(offset);
    const Vec3 direction = vec3_scale(offset, 1 / distance);
    const double facing = -vec3_dot(normal, direction), slant = 1 / fabs(facing);
    const double density = chance * shape->glint_density(&object->data, &glint) * distance * distance * slant;
    *beam = (Beam){direction, stop_short(distance, position, slant * vec3_reach(normal)), .density = (float)density};
    if (density > 0 && (facing > 0 || material->given.emits_from_back))
        beam->light = find_radiance(&(Spot){emitters->look, coat, material, emitter->primitive, {{glint.u, glint.v}}}) /
                      beam->density;
}

void rl_pick_beam(const Emitters *emitters, Vec3 viewer, double x, double y, Beam *beam)
{
    double chance;
    const Emitter *emitter =
        &emitters->all.items[emitters->by_rank[rl_pick_light(&emitters->tree, viewer, &x, &chance)]];
    if (emitter->object < 0)
        shine_lamp(&emitters->look->lamps.items[emitter->primitive], viewer, chance, beam);
    else
        shine_surface(emitters, emitter, viewer, (double[]){x, y}, chance, beam);
}

static int compare_emitters(const void *first, const void *second)
{
    const Emitter *a = first, *b = second;
    return a->object != b->object ? a->object - b->object : a->primitive - b->primitive;
}

double rl_beam_density(const Emitters *emitters, Vec3 viewer, int32_t object, int32_t primitive, Vec3 position,
                       Vec3 normal)
{
    const Emitter *emitter = emitters->all.count ? bsearch(&(Emitter){object, primitive}, emitters->all.items,
                                                           emitters->all.count, sizeof(Emitter), compare_emitters)
                                                 : NULL;
    if (!emitter)
        return 0;
    const Object *owner = &emitters->scene->world.objects[object];
    const Glint glint = {primitive, point_in_object(owner, viewer), point_in_object(owner, position),
                         owner->placement ? vec3_unit(placement_normal_from_world(owner->placement, normal)) : normal};
    place_glint(owner->placement, &glint, &position, &normal);
    const Vec3 offset = vec3_sub(position, viewer);
    const double distance = vec3_length(offset);
    return rl_light_chance(&emitters->tree, viewer, emitter->rank) *
           object_shape(emitters->scene, owner)->glint_density(&owner->data, &glint) * distance * distance * distance /
           fabs(vec3_dot(normal, offset));
}
