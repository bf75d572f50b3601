/* Takes each moving sphere through the trees, keeps its first contact, and writes the record. */
#include "measure/contact.h"
#include "measure/field_search.h"
#include "measure/items.h"
#include "measure/walk.h"
#include "shapes/probe.h"
#include "simd/float3.h"

#include <stdlib.h>

/* A path in a tree's frame, where the sphere is an ellipsoid: the unit ball under the transpose of `spread`. */
typedef struct Course {
    Vec3 origin, direction;
    Vec3 spread[3];
    double slack, tmin;
} Course;

typedef struct Sweeper {
    Parcel *parcel;
    const RaylaneScene *scene;
    Path path; /* its end closes in on the first contact */
    Waiting *rooms;
    LIST(Touch) touches;
    bool is_out_of_memory;

    Piece pieces[PACK];
    int32_t facets[PACK];
    unsigned piece_count;
} Sweeper;

static Course plot_course(const Path *path, const Frame *frame, const Placement *placement)
{
    const Vec3 own = placement_point_from_world(placement, path->origin);
    Course course = {frame_point(frame, own),
                     vec3_scale(placement_vector_from_world(placement, path->direction), frame->scale),
                     .tmin = path->tmin};
    double size = vec3_reach(course.origin) + vec3_reach(frame->center) * frame->scale + 1;
    for (int axis = 0; axis < 3; axis++) {
        course.spread[axis] = vec3_scale(vec3_load(placement->inverse[axis]), path->radius * frame->scale);
        size += vec3_reach(course.spread[axis]);
    }
    course.slack = (0x1p-45 + frame->drift + 4 * placement->drift) * size;
    return course;
}

/* No later than the sphere meets each box. Slabs alone would let a large sphere's corners in too early, so one step
 * toward a plane that parts the two follows. */
SIMD_INLINE Doubles times_to_boxes(const void *traveller, const Boxes *boxes)
{
    const Course *course = traveller;
    Doubles enter = doubles(course->tmin), leave = doubles(INFINITY);
    for (int axis = 0; axis < 3; axis++) {
        const double reach = vec3_length(course->spread[axis]) + course->slack,
                     inverse = 1 / course->direction.at[axis];
        const Doubles to_min = (boxes->min.at[axis] - reach - course->origin.at[axis]) * inverse;
        const Doubles to_max = (boxes->max.at[axis] + reach - course->origin.at[axis]) * inverse;
        enter = doubles_max(inverse < 0 ? to_max : to_min, enter);
        leave = doubles_min(inverse < 0 ? to_min : to_max, leave);
    }
    const Pack3 direction = pack3_of(course->direction),
                gaps = gaps_to(boxes, pack3_along(pack3_of(course->origin), direction, enter));
    const Pack3 support =
        pack3_along(pack3_along(pack3_scale(pack3_of(course->spread[0]), gaps.x), pack3_of(course->spread[1]), gaps.y),
                    pack3_of(course->spread[2]), gaps.z);
    const Doubles apart = pack3_dot(gaps, gaps) - pack3_length(support) - 2 * course->slack * pack3_reach(gaps);
    const Doubles rate =
        doubles_max(pack3_dot(gaps, direction), doubles(0)) + 0x1p-48 * pack3_reach(gaps) * pack3_reach(direction);
    enter = doubles_select(doubles_lt(doubles(0), apart), enter + apart / rate, enter);
    return doubles_select(doubles_le(enter, leave), enter, doubles(INFINITY));
}

/* Contacts just after the first are kept too, since they may be at the same point. */
static void keep_touch(Sweeper *sweeper, const Touch *touch)
{
    Path *path = &sweeper->path;
    const double room = (0x1p-20 * path->radius + 0x1p10 * touch->blur) / vec3_reach(path->direction);
    path->tmax = lesser(touch->t + room, path->tmax);
    sweeper->is_out_of_memory |= !list_push(&sweeper->touches, *touch);
}

static void touch_waiting(Sweeper *sweeper, FormKind kind, int32_t object)
{
    Touch touches[PACK];

    FOR_EACH_LANE (lane, sweeper->piece_count
                             ? rl_touch_pieces(&sweeper->path, kind, sweeper->pieces, sweeper->piece_count, touches)
                             : 0) {
        touches[lane].object = object;
        touches[lane].facet = sweeper->facets[lane];
        keep_touch(sweeper, &touches[lane]);
    }
    sweeper->piece_count = 0;
}

static void add_piece(Sweeper *sweeper, const Form *form, int32_t object, int32_t facet)
{
    rl_make_piece(form, (size_t)facet, sweeper->scene->world.objects[object].placement,
                  &sweeper->pieces[sweeper->piece_count]);
    sweeper->facets[sweeper->piece_count++] = facet;
    if (sweeper->piece_count == PACK)
        touch_waiting(sweeper, form->kind, object);
}

SIMD_INLINE Boxes triangle_boxes(const Block *block, int half)
{
    Boxes boxes;
    for (int axis = 0; axis < 3; axis++) {
        const Doubles corner = narrow_widen(floats_half(&block->axes[axis][0], half));
        const Doubles e = narrow_widen(floats_half(&block->axes[axis][1], half)),
                      f = narrow_widen(floats_half(&block->axes[axis][2], half));
        const Doubles padding = BOX_PADDING * (doubles_abs(corner) + doubles_abs(e) + doubles_abs(f));
        boxes.min.at[axis] = corner + doubles_min(doubles_min(e, f), doubles(0)) - padding;
        boxes.max.at[axis] = corner + doubles_max(doubles_max(e, f), doubles(0)) + padding;
    }
    return boxes;
}

static void sweep_mesh(Sweeper *sweeper, const Form *form, int32_t id)
{
    const World *world = &sweeper->scene->world;
    const Tree *tree = tree_of(world, id);
    const Course course = plot_course(&sweeper->path, &tree->frame, object_placement(&world->objects[id]));
    Walk walk = start_walk(tree, sweeper->rooms + walk_room(world));
    for (Ref ref; (ref = walk_on(&walk, times_to_boxes, &course, sweeper->path.tmax)) != REF_END;) {
        const Block *block = block_at(tree->rows, ref);
        for (int half = 0; half < 2; half++) {
            const Boxes boxes = triangle_boxes(block, half);
            FOR_EACH_LANE (lane, boxes_met(&boxes, times_to_boxes(&course, &boxes), sweeper->path.tmax))
                add_piece(sweeper, form, id, block->ids[half * PACK + lane]);
        }
    }
}

static void sweep_object(Sweeper *sweeper, int32_t id)
{
    const Object *object = &sweeper->scene->world.objects[id];
    const Shape *shape = object_shape(sweeper->scene, object);
    Form form;
    shape->find_form(&object->data, &form);
    Touch touch;
    if (object->kind == SHAPE_MESH) {
        sweep_mesh(sweeper, &form, id);
    } else if (form.kind != FORM_FIELD) {
        for (size_t facet = 0; facet < piece_count(&form); facet++)
            add_piece(sweeper, &form, id, (int32_t)facet);
    } else if (rl_touch_field(&sweeper->path, shape, object, &touch)) {
        touch.object = id;
        keep_touch(sweeper, &touch);
    }
    touch_waiting(sweeper, form.kind, id);
}

static bool comes_before(const Touch *a, const Touch *b)
{
    if (a->t != b->t)
        return a->t < b->t;
    if (a->distance != b->distance)
        return a->distance < b->distance;
    return a->object != b->object ? a->object < b->object : a->facet < b->facet;
}

static double facing(const Touch *touch)
{
    return fabs(vec3_dot(touch->normal, touch->offset));
}

/* The earliest and then the deepest. Of the facets that share its point, the one that most faces the sphere names it,
 * since at a sharp edge another would give the wrong side. */
static Touch first_touch(const Sweeper *sweeper)
{
    const Touch *touches = sweeper->touches.items, *first = touches;
    for (size_t i = 1; i < sweeper->touches.count; i++)
        first = comes_before(&touches[i], first) ? &touches[i] : first;
    Touch named = *first;
    for (size_t i = 0; i < sweeper->touches.count; i++) {
        const Touch *other = &touches[i];
        const bool is_there = other->object == first->object &&
                              vec3_reach(vec3_sub(other->offset, first->offset)) <= 64 * first->blur &&
                              vec3_reach(vec3_sub(other->position, first->position)) <= 64 * first->blur;
        const Touch rival = {.offset = first->offset, .normal = other->normal};
        if (is_there &&
            (facing(&rival) > facing(&named) || (facing(&rival) == facing(&named) && other->facet < named.facet))) {
            named.facet = other->facet;
            named.normal = other->normal;
        }
    }
    return named;
}

static RaylaneHit record_touch(const Sweeper *sweeper, bool wants_uv)
{
    const Touch touch = first_touch(sweeper);
    const Vec3 outward = vec3_unit(touch.normal);
    const Vec3 normal = touch.distance > 0x1p16 * touch.blur
                            ? vec3_unit(vec3_scale(touch.offset, -1))
                            : vec3_scale(outward, vec3_dot(outward, sweeper->path.direction) > 0 ? -1 : 1);
    RaylaneHit hit = {touch.t, .object = touch.object,
                      .primitive = primitive_of(sweeper->scene, touch.object, touch.facet),
                      .front = vec3_dot(normal, outward) >= 0};
    vec3_store(hit.position, touch.position);
    vec3_store(hit.normal, normal);
    sweeper->parcel->stalled += touch.has_stalled;
    if (!wants_uv)
        return hit;
    const Object *object = &sweeper->scene->world.objects[touch.object];
    const Placement *placement = object_placement(object);
    Surface surface = {pack3_of(touch.position), .wants_uv = true};
    rl_describe_point(object_shape(sweeper->scene, object), object, hit.primitive,
                      placement_point_from_world(placement, touch.position),
                      placement_normal_from_world(placement, vec3_scale(outward, -1)), &surface);
    hit.u = surface.u[0];
    hit.v = surface.v[0];
    return hit;
}

/* An invalid path has a radius of NaN. */
static Path load_path(const RaylaneSweep *sweep, size_t item)
{
    const RaylaneRays *rays = &sweep->rays;
    Path path = {
        vector_at(&rays->origins, item, rays->precision),   vector_at(&rays->directions, item, rays->precision),
        number_or(&rays->tmin, item, rays->precision, 0),   number_or(&rays->tmax, item, rays->precision, INFINITY),
        number_or(&sweep->radii, item, rays->precision, 0), sweep->leaves_contacts};
    const bool is_valid = vec3_is_finite(path.origin) && vec3_is_finite(path.direction) && isfinite(path.tmin) &&
                          !isnan(path.tmax) && isfinite(path.radius) && path.radius >= 0;
    path.radius = is_valid ? path.radius : NAN;
    return path;
}

typedef struct Start {
    Vec3 center;
    double radius;
    double distance; /* of the nearest surface, if that is within the radius */
    uint32_t mask;
} Start;

static bool measure_starts(const Parcel *parcel, Start *starts)
{
    for (uint32_t i = 0; i < parcel->count; i++) {
        const Path path = load_path(parcel->sweep, parcel->first + i);
        starts[i] = (Start){vec3_along(path.origin, path.direction, path.tmin), path.radius, INFINITY,
                            mask_at(&parcel->sweep->rays.masks, parcel->first + i)};
    }
    const RaylanePoints points = {.positions = {&starts->center, sizeof *starts},
                                  .radii = {&starts->radius, sizeof *starts},
                                  .masks = {&starts->mask, sizeof *starts}};
    const RaylaneNearest nearest = {.distance = &starts->distance, .stride = sizeof *starts};
    return parcel->sweep->leaves_contacts ||
           rl_find_nearest(&(Parcel){parcel->scene, 0, parcel->count, &points, &nearest});
}

static RaylaneHit sweep_one(Sweeper *sweeper, size_t item, const Start *start)
{
    Path *path = &sweeper->path;
    *path = load_path(sweeper->parcel->sweep, item);
    sweeper->parcel->invalid += isnan(path->radius) != 0;
    sweeper->touches.count = 0;
    if (path->radius >= 0 && path->tmin <= path->tmax) {
        /* A sphere that starts deep in a surface might touch most of it, and only the nearest part counts. */
        path->radius = lesser(path->radius, start->distance * (1 + 0x1p-20) + 0x1p-40 * vec3_reach(start->center));
        const World *world = &sweeper->scene->world;
        const Course course = plot_course(path, &world->tree.frame, &rl_identity_placement);
        Tour tour;
        start_tour(world, &path->origin, start->mask, sweeper->rooms, &tour);
        for (int32_t id; (id = tour_on(&tour, times_to_boxes, &course, path->tmax)) >= 0;)
            sweep_object(sweeper, id);
    }
    if (!sweeper->touches.count)
        return (RaylaneHit){INFINITY, {NAN, NAN, NAN}, {NAN, NAN, NAN}, NAN, NAN, -1, -1};
    return record_touch(sweeper, sweeper->parcel->hits->u || sweeper->parcel->hits->v);
}

bool rl_sweep_spheres(Parcel *parcel)
{
    const RaylaneHits *out = parcel->hits;
    Sweeper sweeper = {parcel, parcel->scene, .rooms = malloc(2 * walk_room(&parcel->scene->world) * sizeof(Waiting))};
    Start *starts = malloc(parcel->count * sizeof *starts);
    sweeper.is_out_of_memory = !sweeper.rooms || !starts || !measure_starts(parcel, starts);
    for (size_t item = parcel->first; item < parcel->first + parcel->count && !sweeper.is_out_of_memory; item++) {
        const RaylaneHit hit = sweep_one(&sweeper, item, &starts[item - parcel->first]);
        const Slot slot = {item, out->stride, parcel->sweep->rays.precision};
        put_number(slot, out->t, hit.t);
        put_vector(slot, out->position, vec3_load(hit.position));
        put_vector(slot, out->normal, vec3_load(hit.normal));
        put_bytes(slot, out->front, &hit.front, sizeof hit.front);
        put_bytes(slot, out->object, &hit.object, sizeof hit.object);
        put_bytes(slot, out->primitive, &hit.primitive, sizeof hit.primitive);
        put_number(slot, out->u, hit.u);
        put_number(slot, out->v, hit.v);
    }
    free(starts);
    free(sweeper.rooms);
    free(sweeper.touches.items);
    return !sweeper.is_out_of_memory;
}
