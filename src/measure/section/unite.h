/* From loops that may cross and overlap to the boundary of what they wind round. */
#pragma once

#include "measure/section/runs.h"

/* Replaces the loops with the boundary of the points of non-zero winding, with the solid on the left, and sets their
 * parents. */
bool rl_unite_loops(Paths *loops);

/* The steps of that. `tree` is of `loops`. */

typedef struct Contacts {
    bool has_any;         /* segments that do not follow each other have an end in common */
    bool has_changes;     /* points were added or moved, so the tree is out of date */
    double changed_grain; /* the coarsest at which they were */
} Contacts;

/* Where segments cross or come within the grain of each other, gives them a point in common. */
bool rl_share_points(Paths *loops, const RunTree *tree, Contacts *contacts);

/* Finishes loops with no contacts, and those that meet only at the ends of segments. */
bool rl_nest_loops(Paths *loops, const RunTree *tree);
bool rl_overlay_loops(Paths *loops, const RunTree *tree);
