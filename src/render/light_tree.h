/* For picking one of many lights by its power and its distance, in time that grows with the logarithm of their number.
 * After Conty Estevez and Kulla, "Importance Sampling of Many Lights with Adaptive Tree Splitting", 2018. */
#pragma once

#include "base/median.h"

typedef struct LightNode {
    Vec3 center;
    double squared_radius, power;
} LightNode;

/* Each node halves its range of ranks. Its first child follows it, and its second follows that one's subtree. */
typedef struct LightTree {
    LightNode *nodes; /* 2 * count - 1 */
    uint32_t count;
} LightTree;

/* Puts the items, weighted by their power, in order of rank, and fills in the nodes. */
void rl_build_light_tree(BoxedItem *items, const LightTree *tree);
