/* Compiles the parts of a union, each behind a test of its box. Those of a large union get a tree of such boxes. */
#include "base/median.h"
#include "shapes/field/compiler.h"

#include <stdlib.h>

/* With fewer parts, testing every box is quicker than walking a tree. */
enum { FEWEST_IN_A_TREE = 17 };

typedef struct Merger {
    const Part *parts;
    double smoothness, margin;
} Merger;

static RaylaneStatus compile_part(Compiler *compiler, const Part *part, double margin)
{
    if (vec3_reach(part->shift) == 0)
        return rl_compile_tree(compiler, part->field, part->outline, margin);
    RL_TRY(emit(compiler, (Instruction){OP_SHIFT, .transform.translation = part->shift}));
    RL_TRY(rl_compile_tree(compiler, part->field, part->outline, margin));
    return emit_amount(compiler, OP_LEAVE, 1);
}

static void jump_to_here(Compiler *compiler, size_t from)
{
    compiler->code.items[from].jump = (uint32_t)(compiler->code.count - from - 1);
}

static RaylaneStatus merge_boxed(Compiler *compiler, const Merger *merger, const BoxedItem *item)
{
    const size_t guard = compiler->code.count;
    RL_TRY(
        emit(compiler, (Instruction){OP_PART, .box = {item->bounds.min, item->bounds.max, padding_of(item->bounds)}}));
    RL_TRY(compile_part(compiler, &merger->parts[item->id], merger->margin));
    RL_TRY(emit_amount(compiler, OP_MERGE, merger->smoothness));
    jump_to_here(compiler, guard);
    return RAYLANE_OK;
}

/* NOLINTBEGIN(misc-no-recursion): a tree of boxes is balanced */
static RaylaneStatus plant_node(Compiler *compiler, const Merger *merger, BoxedItem *items, size_t count);

/* Gives the items 2^halvings of a node's children, from `slot` on. */
static RaylaneStatus fill_slots(Compiler *compiler, const Merger *merger, BoxedItem *items, size_t count, size_t node,
                                int slot, int halvings)
{
    const Bounds bounds = boxed_bounds(items, count);
    if (halvings > 0 && count > 1) {
        rl_part_at_median(items, count, bounds);
        RL_TRY(fill_slots(compiler, merger, items, count / 2, node, slot, halvings - 1));
        return fill_slots(compiler, merger, items + count / 2, count - count / 2, node, slot + (1 << (halvings - 1)),
                          halvings - 1);
    }
    PartNode *parent = &compiler->nodes.items[node];
    for (int axis = 0; axis < 3; axis++) {
        parent->planes[axis][0][slot] = bounds.min.at[axis];
        parent->planes[axis][1][slot] = bounds.max.at[axis];
    }
    parent->children[slot] = count > 1 ? (int32_t)compiler->nodes.count : ~(int32_t)compiler->code.count;
    return count > 1 ? plant_node(compiler, merger, items, count) : merge_boxed(compiler, merger, items);
}

/* The root takes the odd halvings, so that the many nodes below it are full. */
static RaylaneStatus plant_node(Compiler *compiler, const Merger *merger, BoxedItem *items, size_t count)
{
    PartNode node = {0};
    for (int i = 0; i < 3 * TREE_WIDTH; i++) {
        node.planes[i % 3][0][i / 3] = INFINITY;
        node.planes[i % 3][1][i / 3] = -INFINITY;
    }
    if (!list_push(&compiler->nodes, node))
        return rl_no_memory(compiler->error);
    int halvings = 1;
    while ((size_t)1 << halvings < count)
        halvings++;
    return fill_slots(compiler, merger, items, count, compiler->nodes.count - 1, 0, (halvings - 1) % 3 + 1);
}
/* NOLINTEND(misc-no-recursion) */

static RaylaneStatus merge_by_tree(Compiler *compiler, const Merger *merger, BoxedItem *items, size_t count)
{
    const size_t place = compiler->code.count;
    Instruction tree = {OP_TREE, .tree = {(uint32_t)compiler->nodes.count, .radius = INFINITY}};
    for (size_t i = 0; i < count; i++)
        tree.tree.radius = lesser(padding_of(items[i].bounds), tree.tree.radius);
    if (compiler->warps == 0 && count > compiler->its_parts) {
        compiler->greatest_tree = place;
        compiler->its_parts = count;
    }
    RL_TRY(emit(compiler, tree));
    RL_TRY(plant_node(compiler, merger, items, count));
    jump_to_here(compiler, place);
    return RAYLANE_OK;
}

static RaylaneStatus merge_listed(Compiler *compiler, const Merger *merger, size_t count, BoxedItem *items)
{
    size_t boxed = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Part *part = &merger->parts[i];
        const Bounds own = outline_bounds(part->outline, merger->margin);
        if (bounds_are_finite(own)) {
            items[boxed++] =
                (BoxedItem){padded((Bounds){vec3_add(own.min, part->shift), vec3_add(own.max, part->shift)}), .id = i};
            continue;
        }
        RL_TRY(compile_part(compiler, part, merger->margin));
        RL_TRY(emit_amount(compiler, OP_MERGE, merger->smoothness));
    }
    if (boxed >= FEWEST_IN_A_TREE)
        return merge_by_tree(compiler, merger, items, boxed);
    for (size_t i = 0; i < boxed; i++)
        RL_TRY(merge_boxed(compiler, merger, &items[i]));
    return RAYLANE_OK;
}

RaylaneStatus rl_merge_parts(Compiler *compiler, Part *parts, size_t count, double smoothness, double margin)
{
    BoxedItem *items = parts ? malloc(count * sizeof *items) : NULL;
    const RaylaneStatus status = items ? merge_listed(compiler, &(Merger){parts, smoothness, margin}, count, items)
                                       : rl_no_memory(compiler->error);
    free(items);
    free(parts);
    return status;
}
