#include "measure/section/unite.h"

/* A new point bends its segments by a rounding, which may bring them near others. Where many cross at almost one point
 * that could go on for ever, so each round works at one grain, coarser than the last. Past this many, the overlay still
 * gives closed loops. */
enum { MAX_ROUNDS = 16 };

bool rl_unite_loops(Paths *loops)
{
    bool has_room = true;
    Contacts contacts = {.has_changes = true};
    for (int round = 0; has_room && contacts.has_changes && loops->paths.count; round++) {
        RunTree tree;
        has_room = rl_build_run_tree(loops, (round < 2 ? 1 : 2) * contacts.changed_grain, &tree);
        contacts.has_changes = false;
        if (has_room && round < MAX_ROUNDS)
            has_room = rl_share_points(loops, &tree, &contacts);
        if (has_room && !contacts.has_changes)
            has_room = round == 0 && !contacts.has_any ? rl_nest_loops(loops, &tree) : rl_overlay_loops(loops, &tree);
        rl_free_run_tree(&tree);
    }
    return has_room;
}
