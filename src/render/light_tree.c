#include "render/light_tree.h"

static double place_along(const LightTreeItem *item, int axis)
{
    return item->bounds.min.at[axis] + item->bounds.max.at[axis];
}

/* Hoare's selection: afterwards no item before `middle` lies beyond one from there on. */
static void part_at(LightTreeItem *items, ptrdiff_t count, ptrdiff_t middle, int axis)
{
    for (ptrdiff_t first = 0, last = count - 1; first < last;) {
        const double pivot = place_along(&items[middle], axis);
        ptrdiff_t low = first, high = last;
        while (low <= high) {
            while (place_along(&items[low], axis) < pivot)
                low++;
            while (place_along(&items[high], axis) > pivot)
                high--;
            if (low <= high) {
                const LightTreeItem swapped = items[low];
                items[low++] = items[high];
                items[high--] = swapped;
            }
        }
        first = high < middle ? low : first;
        last = middle < low ? high : last;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the count */
static void build(LightTreeItem *items, size_t count, LightNode *node)
{
    Bounds bounds = bounds_empty();
    double power = 0;
    for (size_t i = 0; i < count; i++) {
        bounds = bounds_union(bounds, items[i].bounds);
        power += items[i].power;
    }
    const Vec3 half = vec3_scale(vec3_sub(bounds.max, bounds.min), 0.5);
    *node = (LightNode){vec3_add(bounds.min, half), vec3_dot(half, half), power};
    if (count == 1)
        return;
    const size_t middle = count / 2;
    part_at(items, (ptrdiff_t)count, (ptrdiff_t)middle, half.x == vec3_reach(half) ? 0 : half.y >= half.z ? 1 : 2);
    build(items, middle, node + 1);
    build(items + middle, count - middle, node + 2 * middle);
}

void rl_build_light_tree(LightTreeItem *items, const LightTree *tree)
{
    build(items, tree->count, tree->nodes);
}
