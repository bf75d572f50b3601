/* Turns a patch of a batch's rays into a tile, if they form one. */
#include "trace/pairing.h"
#include "trace/tile.h"

/* A wider frustum meets too much that none of its rays do. In slope, or in the frame's units if parallel. */
#define MAX_REACH 0.25f

/* From farther off, in the frame's units, float32 cannot tell the boxes apart. */
#define MAX_APEX_DISTANCE 1024.0

SIMD_INLINE bool is_same(const Pack3 *pack, Vec3 vector)
{
    return flags_bits(doubles_eq(pack->x, doubles(vector.x)) & doubles_eq(pack->y, doubles(vector.y)) &
                      doubles_eq(pack->z, doubles(vector.z))) == WHOLE_PACK;
}

/* Turning a batch's rays into a tile's. */
typedef struct Setter {
    Pairing pairing;
    Batch *batch;
    const Frame *frame;
    const Doubles *best;
    int32_t mesh;
    Vec3 origin, direction; /* of the middle ray, in the mesh's space */
} Setter;

SIMD_INLINE Vec3 in_frame(const Setter *setter, const Tile *tile, Vec3 point)
{
    const Vec3 local = vec3_scale(vec3_sub(point, setter->frame->center), setter->frame->scale);
    return vec3(local.at[tile->axes[0]], local.at[tile->axes[1]], local.at[tile->axes[2]]);
}

/* Sets the tile's space from a ray near its middle. Returns false if even its own pack does not agree with it. */
static bool set_space(Setter *setter, Patch patch, Tile *tile)
{
    const uint32_t middle = patch.first + patch.rows / 2 * patch.row_step;
    const RayPack *rays = pair_pack(setter->batch, middle, &setter->pairing);
    const Vec3 direction = setter->direction = pack3_lane(&rays->direction, PACK - 1);
    setter->origin = pack3_lane(&rays->origin, PACK - 1);
    tile->is_central = is_same(&rays->origin, setter->origin);
    if (!tile->is_central && !is_same(&rays->direction, direction))
        return false;
    const double speed = vec3_reach(direction);
    const int major = fabs(direction.x) == speed ? 0 : fabs(direction.y) == speed ? 1 : 2;
    for (int i = 0; i < 3; i++)
        tile->axes[i] = (major + 1 + i) % 3;
    tile->heading = copysign(1, direction.at[major]);
    tile->origin = in_frame(setter, tile, setter->origin);
    const double distance = vec3_reach(tile->origin);
    tile->blur = setter->frame->drift * (4 * distance + 16);
    tile->rounding = setter->frame->rounding;
    /* Parallel rays are measured from a plane just before the tree, so that z is positive within it. */
    const double advance = tile->is_central ? 0 : -1.25 - tile->heading * tile->origin.z;
    for (int i = 0; i < 2; i++) {
        tile->slopes[i] = direction.at[tile->axes[i]] / speed;
        tile->origin.at[i] += advance * tile->slopes[i];
    }
    tile->origin.z += advance * tile->heading;
    tile->culled = hides_backs_of(setter->batch, setter->mesh) ? (float)tile->heading : 0;
    return distance < (tile->is_central ? MAX_APEX_DISTANCE : 0x1p20) && vec3_reach(tile->origin) < MAX_APEX_DISTANCE;
}

/* One pack in the tile's terms. */
typedef struct Course {
    Doubles p, q;
    Doubles start, end; /* of the range, as z */
    Ruler ruler;        /* z = t * rate - start */
    Flags fits;
} Course;

SIMD_INLINE Course central_course(const Setter *setter, const Tile *tile, const RayPack *rays, Doubles tmax)
{
    const Doubles speed = rays->direction.at[tile->axes[2]] * tile->heading, inverse = 1 / speed,
                  rate = speed * setter->frame->scale;
    return (Course){.p = rays->direction.at[tile->axes[0]] * inverse - tile->slopes[0],
                    .q = rays->direction.at[tile->axes[1]] * inverse - tile->slopes[1],
                    .start = rays->tmin * rate,
                    .end = tmax * rate,
                    .ruler = {rate, doubles(0)},
                    .fits = doubles_lt(doubles(0x1p-900), rate) & doubles_lt(rate, doubles(0x1p900)) &
                            doubles_le(doubles(0), rays->tmin)};
}

SIMD_INLINE Course parallel_course(const Setter *setter, const Tile *tile, const RayPack *rays, Doubles tmax)
{
    Pack3 from;
    for (int i = 0; i < 3; i++)
        from.at[i] = (rays->origin.at[tile->axes[i]] - setter->frame->center.at[tile->axes[i]]) * setter->frame->scale -
                     tile->origin.at[i];
    const Doubles z = from.z * tile->heading, rate = doubles(vec3_reach(setter->direction) * setter->frame->scale);
    /* The tile's blur covers origins about as far away as the middle ray's. */
    const Flags is_near = doubles_le(doubles_abs(z) * setter->frame->drift, doubles(tile->blur));
    return (Course){.p = from.x - z * tile->slopes[0],
                    .q = from.y - z * tile->slopes[1],
                    .start = z + rays->tmin * rate,
                    .end = z + tmax * rate,
                    .ruler = {rate, -z},
                    .fits = is_near & doubles_lt(doubles(0x1p-900), rate) & doubles_lt(rate, doubles(0x1p900))};
}

SIMD_INLINE Floats closeness_of(Floats z, bool is_central)
{
    return is_central ? 1 / floats_max(z, floats(1 / VERY_CLOSE))
                      : -floats_max(floats_min(z, floats(FAR_AWAY)), floats(-FAR_AWAY));
}

SIMD_INLINE Floats join_narrowed(Doubles low, Doubles high)
{
    return narrow_join(doubles_narrow(low), doubles_narrow(high));
}

/* The end of the range is the first sure hit. A ray with nothing to find gets one that no triangle can beat. */
SIMD_INLINE bool set_group(Setter *setter, Patch patch, int index, bool is_central, Tile *tile)
{
    Batch *batch = setter->batch;
    Course courses[2];
    NarrowInts skipped[2];
#pragma GCC unroll 2
    for (int half = 0; half < 2; half++) {
        const uint32_t pack = pack_of(patch, index, half);
        const RayPack *rays = pair_pack(batch, pack, &setter->pairing);
        const Doubles tmax = remaining_tmax(batch, rays->tmax, setter->best[pack]);
        Course *course = &courses[half];
        *course = is_central ? central_course(setter, tile, rays, tmax) : parallel_course(setter, tile, rays, tmax);
        if (!(is_central ? is_same(&rays->origin, setter->origin) : is_same(&rays->direction, setter->direction)) ||
            flags_bits(course->fits) != WHOLE_PACK)
            return false;
        course->end = doubles_select(doubles_le(rays->tmin, tmax) & flags_from_bits(batch->pending[pack]), course->end,
                                     doubles(-INFINITY));
        batch->rulers[pack] = course->ruler;
        skipped[half] = departures_from(batch, pack, setter->mesh);
    }
    Group *group = &tile->groups[index];
    const Floats start = join_narrowed(courses[0].start, courses[1].start);
    group->p = join_narrowed(courses[0].p, courses[1].p);
    group->q = join_narrowed(courses[0].q, courses[1].q);
    group->start = closeness_of(start, is_central);
    group->first = group->assured = closeness_of(join_narrowed(courses[0].end, courses[1].end), is_central);
    group->second = floats(-INFINITY);
    group->triangle = ints(-1);
    group->skipped = (Ints)narrow_join((Narrow)skipped[0], (Narrow)skipped[1]);
    tile->has_starts |= mask_bits(floats_lt(floats(0), start) | ints_lt(ints(-1), group->skipped)) != 0;
    return true;
}

/* Finds each group's middle along p or q, how far any group reaches from its middle, and how far the tile reaches. */
SIMD_INLINE void measure_groups(const Tile *tile, size_t field, Floats *middles, float *group_reach, float *reach)
{
    Floats values[GROUPS], negated[GROUPS];
#pragma GCC unroll 16
    for (int group = 0; group < GROUPS; group++) {
        values[group] = *(const Floats *)((const char *)&tile->groups[group] + field);
        negated[group] = -values[group];
    }
    const Floats min = floats_least_of_each(values), max = -floats_least_of_each(negated);
    *middles = 0.5f * (min + max);
    *reach = floats_least(floats_min(min, -max))[0] * -(1 + BOX_PADDING) + 0x1p-60f;
    *group_reach = floats_least(min - max)[0] * -0.5f + BOX_PADDING * *reach;
}

SIMD_INLINE bool set_groups(Setter *setter, Patch patch, bool is_central, Tile *tile)
{
    tile->has_starts = false;
    for (int group = 0; group < GROUPS; group++)
        if (!set_group(setter, patch, group, is_central, tile))
            return false;
    measure_groups(tile, offsetof(Group, p), &tile->group_p, &tile->group_reach_p, &tile->reach_p);
    measure_groups(tile, offsetof(Group, q), &tile->group_q, &tile->group_reach_q, &tile->reach_q);
    return tile->reach_p < MAX_REACH && tile->reach_q < MAX_REACH;
}

bool rl_set_tile(Batch *batch, int32_t id, Patch patch, const Doubles *best, Tile *tile)
{
    Setter setter;
    setter.batch = batch;
    setter.frame = &tree_of(batch->world, id)->frame;
    setter.best = best;
    setter.mesh = tile->mesh = id;
    tile->batch = batch;
    tile->patch = patch;
    pair_with_object(batch, id, &setter.pairing);
    return set_space(&setter, patch, tile) &&
           (tile->is_central ? set_groups(&setter, patch, true, tile) : set_groups(&setter, patch, false, tile));
}
