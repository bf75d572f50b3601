#include "base/median.h"

static double place_along(const BoxedItem *item, int axis)
{
    return item->bounds.min.at[axis] + item->bounds.max.at[axis];
}

/* Hoare's selection. The pivots are scattered, since a fixed place is slowest just for loops, which go out and back. */
static void part_at(BoxedItem *items, ptrdiff_t count, ptrdiff_t middle, int axis)
{
    uint64_t random = (uint64_t)count;
    for (ptrdiff_t first = 0, last = count - 1; first < last;) {
        random = random * UINT64_C(6364136223846793005) + 1;
        const double pivot =
            place_along(&items[first + (ptrdiff_t)((random >> 32) % (uint64_t)(last - first + 1))], axis);
        ptrdiff_t low = first, high = last;
        while (low <= high) {
            while (place_along(&items[low], axis) < pivot)
                low++;
            while (place_along(&items[high], axis) > pivot)
                high--;
            if (low <= high) {
                const BoxedItem swapped = items[low];
                items[low++] = items[high];
                items[high--] = swapped;
            }
        }
        first = high < middle ? low : first;
        last = middle < low ? high : last;
    }
}

void rl_part_at_median(BoxedItem *items, size_t count, Bounds bounds)
{
    const Vec3 size = vec3_sub(bounds.max, bounds.min);
    part_at(items, (ptrdiff_t)count, (ptrdiff_t)count / 2, size.x == vec3_reach(size) ? 0 : size.y >= size.z ? 1 : 2);
}
