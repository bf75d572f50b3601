#include "measure/section/unite.h"

/* A new point bends its segments by a rounding, which may bring them near others. Where many cross at almost one point
 * that could go on for ever, so later rounds merge points from farther off. Past this many, the overlay still gives
 * closed loops. */
enum { MAX_ROUNDS = 24 };

bool rl_unite_loops(Paths *loops)
{
    bool has_room = true;
    Contacts contacts = CONTACTS_CHANGED;
    for (int round = 0; has_room && contacts == CONTACTS_CHANGED && loops->paths.count; round++) {
        RunTree tree;
        contacts = CONTACTS_AT_POINTS;
        has_room = rl_build_run_tree(loops, &tree) &&
                   (round == MAX_ROUNDS || rl_share_points(loops, &tree, ldexp(1, round), &contacts));
        if (has_room && contacts != CONTACTS_CHANGED)
            has_room =
                contacts == CONTACTS_NONE && round == 0 ? rl_nest_loops(loops, &tree) : rl_overlay_loops(loops, &tree);
        rl_free_run_tree(&tree);
    }
    return has_room;
}
