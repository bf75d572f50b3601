/* Lock-step traversal. A ray alone would wait on memory and on branches that cannot be predicted. Here some dozens are
 * in flight, and each round runs a few loops with no branch on any ray's data: a look at what each does next, all rays
 * at a block, all at a node, and all that saw a triangle. The processor overlaps the independent iterations. */
#pragma once

#include "trace/alone.h"
#include "trace/boarding.h"

/* The berths that are at neither a node nor a block. */
typedef struct Stops {
    Berths at_object, at_end;
} Stops;

/* Sets, unlike lists, need no store whose address depends on a ray's data. Later loads would wait for such a store. */
SIMD_INLINE Stops survey(Flight *flight, uint32_t berth_count)
{
    for (size_t first = 0; first < berth_count; first += PACK)
#pragma GCC unroll 8
        for (size_t berth = first; berth < first + PACK; berth++)
            flight->next[berth] = (Ref)flight->lanes[berth]->top[-1];
    Berths at_block = 0, stopped = 0, at_end = 0;
#pragma GCC unroll 16
    for (int first = 0; first < FLIGHT; first += LANES) {
        const Ints refs = ints_load(flight->next + first);
        at_block |= (Berths)mask_bits(ints_eq(refs & REF_BLOCK, ints(REF_BLOCK))) << first;
        stopped |= (Berths)mask_bits(ints_eq(refs & REF_OBJECT, ints(REF_OBJECT))) << first;
        at_end |= (Berths)mask_bits(ints_eq(refs, ints((int32_t)REF_END))) << first;
    }
    const Berths busy = ~flight->idle & ~(Berths)0 >> (MAX_BERTHS - berth_count);
    flight->at_block = at_block;
    flight->at_node = busy & ~(at_block | stopped);
    return (Stops){stopped & ~at_end, busy & at_end};
}

typedef struct Visit {
    Lane *lane;
    Entry entry;
} Visit;

SIMD_INLINE Visit begin_visit(const Flight *flight, size_t berth)
{
    Lane *lane = flight->lanes[berth];
    return (Visit){lane, enter_node(lane, node_at(lane->rows, flight->next[berth]))};
}

SIMD_INLINE Visit continue_visit(Visit visit, bool in_order)
{
    return (Visit){visit.lane, line_up(visit.entry, in_order)};
}

SIMD_INLINE void end_visit(Visit visit, bool in_order, bool prefetches, ptrdiff_t key_offset)
{
    visit.lane->top = push_entry(visit.lane->top - 1, key_offset, visit.entry, in_order);
    if (prefetches)
        prefetch_child(visit.lane->rows, (Ref)visit.lane->top[-1]);
}

/* A visit is a long chain of dependent operations, more than the processor can overlap by itself. So each turn of the
 * loop does one stage for each of three rays. */
SIMD_INLINE void step_nodes(const Flight *flight, bool in_order, bool prefetches, ptrdiff_t key_offset)
{
    Berths left = flight->at_node;
    if (!left)
        return;
    Visit older = continue_visit(begin_visit(flight, take_berth(&left)), in_order);
    if (left) {
        Visit newer = begin_visit(flight, take_berth(&left));
        while (left) {
            const Visit newest = begin_visit(flight, take_berth(&left));
            end_visit(older, in_order, prefetches, key_offset);
            older = continue_visit(newer, in_order);
            newer = newest;
        }
        end_visit(continue_visit(newer, in_order), in_order, prefetches, key_offset);
    }
    end_visit(older, in_order, prefetches, key_offset);
}

SIMD_INLINE const Block *next_block(const Flight *flight, size_t berth)
{
    return block_at(flight->lanes[berth]->rows, flight->next[berth]);
}

SIMD_INLINE View begin_block(const Flight *flight, Berths *left, bool prefetches)
{
    const size_t berth = take_berth(left);
    prefetch_rows(next_block(flight, *left ? first_berth(*left) : berth), sizeof(Block));
    Lane *lane = flight->lanes[berth];
    lane->top--;
    if (prefetches)
        prefetch_child(lane->rows, (Ref)lane->top[-1]);
    return view_block(lane, next_block(flight, berth));
}

/* Like the nodes, in stages. Returns a bit for each of `sightings` that holds any. */
SIMD_INLINE uint64_t step_blocks(const Batch *batch, const Flight *flight, bool prefetches, Sighting *sightings)
{
    const bool has_exemptions = batch->hides_backs | batch->has_departures;
    Berths left = flight->at_block;
    if (!left)
        return 0;
    uint64_t seen = 0;
    size_t count = 0;
    View older = begin_block(flight, &left, prefetches);
    for (; left; count++) {
        const View newer = begin_block(flight, &left, prefetches);
        seen |= (uint64_t)sight_triangles(older, has_exemptions, &sightings[count]) << count;
        older = newer;
    }
    return seen | (uint64_t)sight_triangles(older, has_exemptions, &sightings[count]) << count;
}

SIMD_INLINE void accept_sightings(Batch *batch, Sighting *sightings, uint64_t seen, Query query)
{
    while (seen)
        accept(batch, &sightings[take_berth(&seen)], query, batch->key_offset);
}

/* Prefetching pays only once a tree outgrows the cache. */
#define PREFETCH_ABOVE ((size_t)24 << 20)

/* A ray that wants all hits visits every child that it enters, so no fetch is wasted. */
#define PREFETCH_ALL_ABOVE ((size_t)1 << 20)

/* Fewer rays than this are faster one after another. */
enum { FEWEST_IN_STEP = 5 };

SIMD_INLINE void step_all(Batch *batch, const Flight *flight, Query query)
{
    Berths moving = flight->at_node | flight->at_block;
    if (berth_total(moving) < FEWEST_IN_STEP) {
        while (moving)
            run_alone(batch, flight->lanes[take_berth(&moving)], query);
        return;
    }
    const bool prefetches = batch->world->tree_bytes > (query == QUERY_ALL ? PREFETCH_ALL_ABOVE : PREFETCH_ABOVE);
    Sighting sightings[FLIGHT];
    uint64_t seen = step_blocks(batch, flight, prefetches, sightings);
    if (query == QUERY_CLOSEST) {
        step_nodes(flight, true, prefetches, batch->key_offset);
        accept_sightings(batch, sightings, seen, QUERY_CLOSEST);
    } else {
        step_nodes(flight, false, prefetches, batch->key_offset);
        accept_sightings(batch, sightings, seen, query);
    }
}

/* Notes what an ended ray has found in the sole mesh. */
SIMD_INLINE void note_findings(const Batch *batch, const Lane *lane, Query query)
{
    Findings *found = &batch->findings[lane->ray / PACK];
    const unsigned place = lane->ray % PACK;
    found->triangle[place] = lane->found;
    if (query == QUERY_CLOSEST) {
        found->near[place] = lane->sure_limit;
        found->far[place] = lane->limit;
    }
}

/* Lanes wait at objects until they are as many as those that can move, so that they fill some packs. */
SIMD_INLINE void tend_objects(Batch *batch, Flight *flight, Stops stops)
{
    const Berths leaving = stops.at_end & flight->inside;
    for (Berths left = stops.at_object; left;)
        __builtin_prefetch(&batch->world->objects[flight->next[take_berth(&left)] >> 2].kind);
    if (berth_total(stops.at_object | leaving) >= berth_total(flight->at_node | flight->at_block))
        rl_visit_objects(batch, flight, stops.at_object, leaving);
}

/* Flies the batch's pending rays. */
SIMD_INLINE void fly(Batch *batch)
{
    const Query query = batch->query;
    const bool is_in_mesh = batch->world->sole_mesh >= 0;
    Flight flight;
    Gate gate;
    open_gate(batch, &gate);
    rl_open_flight(batch, &flight);
    const Berths all = flight.idle;
    for (rl_take_off(batch, &gate, &flight); flight.idle != all;) {
        step_all(batch, &flight, query);
        const Stops stops = survey(&flight, batch->berth_count);
        flight.idle |= stops.at_end & ~flight.inside;
        for (Berths landed = is_in_mesh && query != QUERY_ALL ? stops.at_end : 0; landed;)
            note_findings(batch, flight.lanes[take_berth(&landed)], query);
        if (can_take_off(batch, &flight))
            rl_take_off(batch, &gate, &flight);
        if (!is_in_mesh)
            tend_objects(batch, &flight, stops);
    }
}
