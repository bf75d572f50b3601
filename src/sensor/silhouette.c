#include "sensor/silhouette.h"

/* As shares of the distance to the bounds, and of their coordinates. Both are far above any rounding. */
static const double distance_margin = 0x1p-12, coordinate_margin = 0x1p-40;

/* With the sensor at the origin. */
static Bounds padded_bounds(const RaylaneScene *scene, Vec3 eye)
{
    const World *world = &scene->world;
    const Placement *placement =
        world->sole_mesh < 0 ? &rl_identity_placement : object_placement(&world->objects[world->sole_mesh]);
    const Bounds bounds = scene->kernels->tree_bounds(first_tree(world), &placement->world_from_object);
    const Bounds seen = {vec3_sub(bounds.min, eye), vec3_sub(bounds.max, eye)};
    const double margin = (distance_margin + placement->drift) * bounds_reach(seen) +
                          (coordinate_margin + placement->drift) * bounds_reach(bounds);
    return (Bounds){vec3_sub(seen.min, vec3(margin, margin, margin)), vec3_add(seen.max, vec3(margin, margin, margin))};
}

/* An edge is on the silhouette if the sensor sees just one of its two faces. Its plane then runs through the face
 * `seen` at `near` along that axis, and the face `hidden` at `far` along that one. */
static Vec3 normal_at_edge(int seen, double near, int hidden, double far, double outward)
{
    const double reach = greater(fabs(near), fabs(far));
    Vec3 normal = {0};
    normal.at[hidden] = outward * fabs(near) / reach;
    normal.at[seen] = -outward * copysign(1, near) * far / reach;
    return normal;
}

Silhouette rl_find_silhouette(const RaylaneScene *scene, const RaylaneTransform *world_from_sensor)
{
    Silhouette silhouette = {0};
    if (scene->world.unbounded_count || !first_tree(&scene->world)->rows)
        return silhouette;
    const Bounds box = padded_bounds(scene, transform_translation(world_from_sensor));
    for (int seen = 0; seen < 3; seen++) {
        if (!(box.min.at[seen] > 0 || box.max.at[seen] < 0))
            continue;
        const double near = box.min.at[seen] > 0 ? box.min.at[seen] : box.max.at[seen];
        for (int edge = 0; edge < 4; edge++) {
            const int hidden = (seen + 1 + edge / 2) % 3;
            const double outward = edge % 2 ? 1 : -1, far = (edge % 2 ? box.max : box.min).at[hidden];
            if (!(outward * far >= 0))
                continue;
            const Vec3 normal = normal_at_edge(seen, near, hidden, far, outward);
            silhouette.normals[silhouette.count++] =
                weigh_rows(world_from_sensor->rows[0], world_from_sensor->rows[1], world_from_sensor->rows[2], normal);
        }
    }
    return silhouette;
}

bool rl_is_outside_silhouette(const Silhouette *silhouette, const Vec3 corners[4])
{
    for (const Vec3 *normal = silhouette->normals; normal < silhouette->normals + silhouette->count; normal++)
        if (vec3_dot(*normal, corners[0]) > 0 && vec3_dot(*normal, corners[1]) > 0 &&
            vec3_dot(*normal, corners[2]) > 0 && vec3_dot(*normal, corners[3]) > 0)
            return true;
    return false;
}
