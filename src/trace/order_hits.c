/* Rays have a few hits each, in no order, so sorting ray by ray would be mostly mispredicted branches. Two counting
 * sorts, by a coarse distance and then by ray, leave so little to do that the last pass's branches are predicted. */
#include "base/memory.h"
#include "base/vec3.h"
#include "trace/kernels.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_BINS = 512, RUN = 8, MAX_INSERTION_SORT = 24 };

static int compare_hits(const void *first, const void *second)
{
    const Hit *a = first, *b = second;
    if (a->t != b->t)
        return a->t < b->t ? -1 : 1;
    return a->object != b->object ? a->object - b->object : a->primitive - b->primitive;
}

static void sort_hits(Hit *hits, size_t count)
{
    if (count > MAX_INSERTION_SORT) {
        qsort(hits, count, sizeof *hits, compare_hits);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        const Hit hit = hits[i];
        size_t place = i;
        for (; place > 0 && compare_hits(&hit, &hits[place - 1]) < 0; place--)
            hits[place] = hits[place - 1];
        hits[place] = hit;
    }
}

/* Turns counts into the places where each one's items start. */
static void add_up(size_t *counts, size_t size)
{
    for (size_t i = 0, total = 0; i < size; i++) {
        const size_t count = counts[i];
        counts[i] = total;
        total += count;
    }
}

/* A load may wait until the addresses of all earlier stores are known. So a run of hits first reads its keys, then
 * takes its places, and only then is stored. */
static inline void take_places(size_t *next, size_t count, size_t keys_then_places[RUN])
{
    for (size_t i = 0; i < count; i++)
        keys_then_places[i] = next[keys_then_places[i]]++;
}

static inline void deal_to_bins(const Hit *hits, size_t first, size_t count, size_t *next, size_t *order)
{
    size_t places[RUN];
    for (size_t i = 0; i < count; i++)
        places[i] = hits[first + i].bin;
    take_places(next, count, places);
    for (size_t i = 0; i < count; i++)
        order[places[i]] = first + i;
}

static inline void deal_to_rays(const Hit *hits, const size_t *order, size_t count, size_t *next, Hit *grouped)
{
    size_t places[RUN];
    for (size_t i = 0; i < count; i++)
        places[i] = hits[order[i]].ray;
    take_places(next, count, places);
    for (size_t i = 0; i < count; i++)
        grouped[places[i]] = hits[order[i]];
}

/* Lists the hits' places in `order`, roughly by distance. A poor guess at the range costs only speed. */
static void order_roughly(HitList *hits, size_t *order)
{
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < hits->count; i += 1 + hits->count / 64) {
        least = lesser(hits->items[i].t, least);
        most = greater(hits->items[i].t, most);
    }
    const size_t bins = smaller_size(hits->count, MAX_BINS);
    const double last = (double)(bins - 1), scale = 0.75 * last / (most - least), start = 0.125 * last - least * scale;
    size_t next[MAX_BINS];
    memset(next, 0, bins * sizeof *next);
    for (size_t i = 0; i < hits->count; i++) {
        const double bin = hits->items[i].t * scale + start; /* NaN if the range is empty */
        hits->items[i].bin = (uint16_t)(bin > 0 ? lesser(bin, last) : 0);
    }
    for (size_t i = 0; i < hits->count; i++)
        next[hits->items[i].bin]++;
    add_up(next, bins);
    size_t i = 0;
    for (; i + RUN <= hits->count; i += RUN)
        deal_to_bins(hits->items, i, RUN, next, order);
    deal_to_bins(hits->items, i, hits->count - i, next, order);
}

/* Sets where each ray's hits end. */
static void group_by_ray(const HitList *hits, const size_t *order, uint32_t ray_count, Hit *grouped, size_t *ends)
{
    memset(ends, 0, ray_count * sizeof *ends);
    for (size_t i = 0; i < hits->count; i++)
        ends[hits->items[i].ray]++;
    add_up(ends, ray_count);
    size_t i = 0;
    for (; i + RUN <= hits->count; i += RUN)
        deal_to_rays(hits->items, order + i, RUN, ends, grouped);
    deal_to_rays(hits->items, order + i, hits->count - i, ends, grouped);
}

/* A triangle's t is the true value correctly rounded, so all that share the point of a hit have the same t. */
static bool is_same_point(const Hit *a, const Hit *b)
{
    return (a->ray == b->ray) & (a->t == b->t) & (a->object == b->object);
}

/* Sorts the hits of each ray whose distances do not strictly rise. */
static void finish_order(Hit *hits, size_t count, const size_t *ends)
{
    for (size_t i = 1; i < count; i++) {
        const uint32_t ray = hits[i].ray;
        /* A sum, which the compiler does not turn into two branches, as it does an "or". */
        if (ray - hits[i - 1].ray + (hits[i - 1].t < hits[i].t) != 0)
            continue;
        const size_t first = ray ? ends[ray - 1] : 0;
        sort_hits(hits + first, ends[ray] - first);
        i = ends[ray];
    }
}

/* Returns how many hits are kept. */
static size_t drop_repeats(Hit *hits, size_t count)
{
    size_t kept = 1;
    while (kept < count && hits[kept].t != hits[kept - 1].t)
        kept++;
    for (size_t i = kept; i < count; i++) {
        const bool is_new = !is_same_point(&hits[i - 1], &hits[i]);
        hits[kept] = hits[i];
        kept += is_new;
    }
    return kept;
}

bool rl_order_hits(HitList *hits, uint32_t ray_count)
{
    if (hits->count == 0)
        return true;
    Hit *sorted = malloc(hits->count * sizeof *sorted);
    size_t *order = sorted ? malloc(hits->count * sizeof *order) : NULL;
    if (!order) {
        free(sorted);
        return false;
    }
    size_t ends[CHUNK_RAYS];
    order_roughly(hits, order);
    group_by_ray(hits, order, ray_count, sorted, ends);
    free(order);
    free(hits->items);
    finish_order(sorted, hits->count, ends);
    *hits = (HitList){sorted, drop_repeats(sorted, hits->count), hits->count};
    return true;
}
