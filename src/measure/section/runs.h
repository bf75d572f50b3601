/* A tree over the segments of some loops. Its leaves are runs: stretches whose every step goes the same way along x, or
 * along y, by more than the grain. A run cannot come close to itself. */
#pragma once

#include "base/median.h"
#include "measure/section/paths.h"

/* Segment i goes from point i of the loops to point i + 1. */
typedef struct Run {
    size_t first, end;
    size_t loop;
} Run;

typedef struct RunTree {
    const Point *points;
    double least_grain;
    LIST(Run) runs;
    BoxedItem *leaves; /* a node is a range of these, which its children halve */
    Bounds *bounds;    /* of an inner node, at the place where it is halved */
} RunTree;

/* How near things must be to count as touching, among coordinates of this size. */
static inline double tree_grain(const RunTree *tree, double reach)
{
    return greater(SECTION_GRAIN * reach, tree->least_grain);
}

/* The loops must not change while it is in use. Free the tree even if this fails. */
bool rl_build_run_tree(const Paths *loops, double least_grain, RunTree *tree);
void rl_free_run_tree(RunTree *tree);

/* Each of the two runs is one segment. */
typedef bool PairVisitor(void *context, Run a, Run b);

/* Visits every pair of segments of different runs that are within the grain of each other, and some more. Stops at
 * the first visit that fails. */
bool rl_visit_close_pairs(const RunTree *tree, PairVisitor *visit, void *context);

typedef struct Neighbour {
    bool is_found;
    bool faces_point; /* the point is on its left */
    size_t segment, loop;
} Neighbour;

/* The first segment toward -x from just above a point. Segments must not cross, and those through the point must
 * have no part at a lower x. */
Neighbour rl_find_neighbour(const RunTree *tree, Point point);

/* A loop, or a set of loops that touch, with its leftmost point. */
typedef struct Leftmost {
    Point point;
    size_t id;
} Leftmost;

/* Afterwards the neighbour of each belongs to an earlier one. */
void rl_sort_leftmost(Leftmost *items, size_t count);
