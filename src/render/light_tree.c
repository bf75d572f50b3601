#include "render/light_tree.h"

#include <float.h>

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

static inline double remoteness(const LightNode *node, Vec3 viewer)
{
    const Vec3 offset = vec3_sub(node->center, viewer);
    return vec3_dot(offset, offset) + node->squared_radius;
}

/* Neither child is ever ruled out. */
static inline double share_of_first(const LightNode *node, uint32_t middle, Vec3 viewer)
{
    const LightNode *first = node + 1, *second = node + 2 * (size_t)middle;
    const double weight = first->power * remoteness(second, viewer);
    return lesser(greater(weight / (weight + second->power * remoteness(first, viewer)), 1e-6), 1 - 1e-6);
}

uint32_t rl_pick_light(const LightTree *tree, Vec3 viewer, double *fraction, double *chance)
{
    const LightNode *node = tree->nodes;
    uint32_t rank = 0;
    double start = 0, width = 1;
    for (uint32_t count = tree->count; count > 1;) {
        const uint32_t middle = count / 2;
        const double first = width * share_of_first(node, middle, viewer);
        /* Arithmetic, since a branch here could not be predicted. */
        const uint32_t second = *fraction >= start + first;
        start += second * first;
        width = second * (width - first) + (1 - second) * first;
        rank += second * middle;
        node += 1 + second * (2 * (size_t)middle - 1);
        count = middle + second * (count % 2);
    }
    *fraction = lesser(greater((*fraction - start) / width, 0), 1 - DBL_EPSILON);
    *chance = width;
    return rank;
}

double rl_light_chance(const LightTree *tree, Vec3 viewer, uint32_t rank)
{
    const LightNode *node = tree->nodes;
    double chance = 1;
    for (uint32_t count = tree->count; count > 1;) {
        const uint32_t middle = count / 2, second = rank >= middle;
        const double first = share_of_first(node, middle, viewer);
        chance *= second ? 1 - first : first;
        rank -= second * middle;
        node += second ? 2 * (size_t)middle : 1;
        count = middle + second * (count % 2);
    }
    return chance;
}
