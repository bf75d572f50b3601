#include "render/light_tree.h"

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the count */
static void build(BoxedItem *items, size_t count, LightNode *node)
{
    const Bounds bounds = boxed_bounds(items, count);
    double power = 0;
    for (size_t i = 0; i < count; i++)
        power += items[i].weight;
    const Vec3 half = vec3_scale(vec3_sub(bounds.max, bounds.min), 0.5);
    *node = (LightNode){vec3_add(bounds.min, half), vec3_dot(half, half), power};
    if (count == 1)
        return;
    const size_t middle = count / 2;
    rl_part_at_median(items, count, bounds);
    build(items, middle, node + 1);
    build(items + middle, count - middle, node + 2 * middle);
}

void rl_build_light_tree(BoxedItem *items, const LightTree *tree)
{
    build(items, tree->count, tree->nodes);
}
