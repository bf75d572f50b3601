/* From loops that may cross and overlap to the boundary of what they wind round. */
#pragma once

#include "measure/section/runs.h"

/* Replaces the loops with the boundary of the points of non-zero winding, with the solid on the left, and sets their
 * parents. */
bool rl_unite_loops(Paths *loops);

/* The steps of that. `tree` is of `loops`. */

typedef enum Contacts {
    CONTACTS_NONE,
    CONTACTS_AT_POINTS, /* segments meet only at their ends, or coincide */
    CONTACTS_CHANGED    /* points were added or moved toward that, so the tree is out of date */
} Contacts;

/* Where segments cross or come within the grain of each other, gives them a point in common. Their ends
 * merge from `coarseness` times as far. */
bool rl_share_points(Paths *loops, const RunTree *tree, double coarseness, Contacts *contacts);

/* Finishes loops with no contacts, and those with contacts at points. */
bool rl_nest_loops(Paths *loops, const RunTree *tree);
bool rl_overlay_loops(Paths *loops, const RunTree *tree);
