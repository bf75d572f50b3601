/* From a field's tree to its program.
 *
 * Each part is compiled with a margin: only its values within that of 0 can shape the surface. Beyond the box that
 * holds those, it can be left out. The parts of a large union get a tree of such boxes. */
#include "base/error.h"
#include "base/list.h"
#include "base/median.h"
#include "shapes/field/outline.h"
#include "shapes/field/program.h"

#include <stdlib.h>
#include <string.h>

/* Boxes are widened by this share of their size, so that a surface lies well inside. */
#define PADDING 0x1p-10

/* The share of its radius by which a ray may stray from its tangent in a twist. */
#define TWIST_SLACK 0.125

/* With fewer parts, testing every box is quicker than walking a tree. */
enum { FEWEST_IN_A_TREE = 17 };

typedef struct Compiler {
    LIST(Instruction) code;
    LIST(PartNode) nodes;
    size_t greatest_tree, its_parts; /* of those whose boxes keep their places along a ray */
    int warps;                       /* the repeats and twists around the part in hand */
    size_t parts;
    double steepest; /* of what has been compiled since it was last set to 1 */
    double scale;    /* from the space in hand to the field's own, roughly */
    double magnitude;
    RaylaneError *error;
} Compiler;

/* A child, or a shifted copy of one. */
typedef struct Part {
    const RaylaneField *field;
    const Outline *outline;
    Vec3 shift;
} Part;

typedef struct Merger {
    const Part *parts;
    double smoothness, margin;
} Merger;

static RaylaneStatus compile(Compiler *compiler, const RaylaneField *field, const Outline *outline, double margin);

static RaylaneStatus emit(Compiler *compiler, Instruction instruction)
{
    return list_push(&compiler->code, instruction) ? RAYLANE_OK : rl_no_memory(compiler->error);
}

static RaylaneStatus emit_amount(Compiler *compiler, Operation operation, double amount)
{
    return emit(compiler, (Instruction){operation, .amount = amount});
}

static void note_magnitude(Compiler *compiler, double magnitude)
{
    compiler->magnitude = greater(magnitude * compiler->scale, compiler->magnitude);
}

static double padding_of(Bounds bounds)
{
    return PADDING * vec3_reach(vec3_sub(bounds.max, bounds.min)) + 0x1p-40 * bounds_reach(bounds);
}

static Bounds padded(Bounds bounds)
{
    return bounds_are_finite(bounds) ? outline_bounds(&(Outline){bounds, 1}, padding_of(bounds)) : bounds;
}

/* NOLINTBEGIN(misc-no-recursion): the depth of a field is limited, and a tree of boxes is balanced */
static RaylaneStatus compile_part(Compiler *compiler, const Part *part, double margin)
{
    if (vec3_reach(part->shift) == 0)
        return compile(compiler, part->field, part->outline, margin);
    RL_TRY(emit(compiler, (Instruction){OP_SHIFT, .transform.translation = part->shift}));
    RL_TRY(compile(compiler, part->field, part->outline, margin));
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

/* Merges parts into the value on top of the stack, and frees their list, which is null if there was no memory for it.
 */
static RaylaneStatus merge_parts(Compiler *compiler, Part *parts, size_t count, double smoothness, double margin)
{
    BoxedItem *items = parts ? malloc(count * sizeof *items) : NULL;
    const RaylaneStatus status = items ? merge_listed(compiler, &(Merger){parts, smoothness, margin}, count, items)
                                       : rl_no_memory(compiler->error);
    free(items);
    free(parts);
    return status;
}

/* Of the children from `first` on, whose outlines start at `outline`. */
static RaylaneStatus merge_children(Compiler *compiler, const RaylaneField *field, size_t first, const Outline *outline,
                                    double margin)
{
    const size_t count = field->child_count - first;
    if (count == 0)
        return RAYLANE_OK;
    Part *parts = malloc(count * sizeof *parts);
    for (size_t i = 0; parts && i < count; i++, outline += outline->span)
        parts[i] = (Part){&field->children[first + i], outline};
    return merge_parts(compiler, parts, count, field->smoothness, margin);
}

/* A maximum is a minimum turned inside out. */
static RaylaneStatus compile_boolean(Compiler *compiler, const RaylaneField *field, const Outline *outline,
                                     double margin)
{
    /* A value reaches another across the smoothness. Down a longer chain of them its effect is too small to matter. */
    margin += field->smoothness * lesser((double)field->child_count, 4);
    const Outline *child = outline + 1;
    if (field->type == RAYLANE_FIELD_UNION) {
        RL_TRY(emit_amount(compiler, OP_FAR, 0));
        return merge_children(compiler, field, 0, child, margin);
    }
    for (size_t i = 0; i < (field->type == RAYLANE_FIELD_INTERSECTION ? field->child_count : 1);
         i++, child += child->span) {
        RL_TRY(compile(compiler, &field->children[i], child, margin));
        RL_TRY(emit_amount(compiler, OP_NEGATE, 0));
        if (i > 0)
            RL_TRY(emit_amount(compiler, OP_MERGE, field->smoothness));
    }
    if (field->type == RAYLANE_FIELD_SUBTRACTION)
        RL_TRY(merge_children(compiler, field, 1, child, margin));
    return emit_amount(compiler, OP_NEGATE, 0);
}

static RaylaneStatus compile_transform(Compiler *compiler, const RaylaneField *field, const Outline *outline,
                                       double margin)
{
    Placement placement;
    RL_TRY(rl_place(&field->parent_from_child, &placement, compiler->error));
    Instruction entry = {OP_TRANSFORM, .transform.translation = placement.translation};
    memcpy(entry.transform.rows, placement.inverse, sizeof entry.transform.rows);
    RL_TRY(emit(compiler, entry));
    note_magnitude(compiler, vec3_reach(placement.translation));
    const double scale = compiler->scale;
    compiler->scale /= outline->stretch;
    RL_TRY(compile(compiler, field->children, outline + 1, margin * outline->stretch));
    compiler->scale = scale;
    return emit_amount(compiler, OP_LEAVE, 1 / outline->stretch);
}

/* Only a window of copies around the point is worked out. It is wide enough for the others to be half a spacing away.
 */
static RaylaneStatus compile_repeat(Compiler *compiler, const RaylaneField *field, const Outline *outline,
                                    double margin)
{
    const Bounds bounds = padded(outline_bounds(outline + 1, margin));
    Instruction entry = {OP_REPEAT, .repeat.spacing = vec3(1, 1, 1)};
    Vec3 widths;
    for (int axis = 0; axis < 3; axis++) {
        const double count = repeat_count(&field->repeat, axis), low = bounds.min.at[axis], high = bounds.max.at[axis];
        const double spacing = entry.repeat.spacing.at[axis] = count > 1 ? field->repeat.spacing[axis] : 1;
        const double width = widths.at[axis] = lesser(ceil(greater(high - low, 0) / spacing) + 1, count);
        if (width == count)
            continue;
        entry.repeat.start.at[axis] = (low + high + (width - 1) * spacing) / 2;
        entry.repeat.last.at[axis] = count - width;
        entry.repeat.below.at[axis] = high - spacing;
        entry.repeat.above.at[axis] = low + width * spacing;
    }
    const double copies = widths.x * widths.y * widths.z;
    if (copies > RAYLANE_MAX_FIELD_PARTS)
        return rl_bad_input(compiler->error, "a repeat's spacing is so small that over %d copies overlap",
                            RAYLANE_MAX_FIELD_PARTS);
    RL_TRY(emit(compiler, entry));
    RL_TRY(emit_amount(compiler, OP_FAR, 0));
    const size_t across = (size_t)widths.x, up = (size_t)widths.y;
    Part *parts = malloc((size_t)copies * sizeof *parts);
    for (size_t i = 0; parts && i < (size_t)copies; i++) {
        const size_t places[3] = {i % across, i / across % up, i / across / up};
        parts[i] = (Part){field->children, outline + 1};
        for (int axis = 0; axis < 3; axis++)
            parts[i].shift.at[axis] = (double)places[axis] * entry.repeat.spacing.at[axis];
    }
    compiler->warps++;
    RL_TRY(merge_parts(compiler, parts, (size_t)copies, 0, margin));
    compiler->warps--;
    return emit_amount(compiler, OP_LEAVE_REPEAT, margin);
}

static RaylaneStatus compile_twist(Compiler *compiler, const RaylaneField *field, const Outline *outline, double margin)
{
    const double radius = bounds_radius(outline_bounds(outline + 1, margin * outline->stretch)),
                 before = compiler->steepest;
    Instruction twist = {OP_TWIST,
                         .twist = {field->rate / 360, TWIST_SLACK * radius, outline->stretch, 1, margin, radius}};
    RL_TRY(emit(compiler, twist));
    compiler->steepest = 1;
    compiler->warps++;
    RL_TRY(compile(compiler, field->children, outline + 1, margin * outline->stretch + twist.twist.slack));
    compiler->warps--;
    twist.operation = OP_LEAVE_TWIST;
    twist.twist.excess = compiler->steepest;
    compiler->steepest = greater(before, compiler->steepest * twist_stretch(field->rate, radius) / outline->stretch);
    return emit(compiler, twist);
}

static RaylaneStatus compile(Compiler *compiler, const RaylaneField *field, const Outline *outline, double margin)
{
    if (++compiler->parts > RAYLANE_MAX_FIELD_PARTS)
        return rl_bad_input(compiler->error,
                            "a field may have %d parts at most, counting the copies that overlap in a repeat",
                            RAYLANE_MAX_FIELD_PARTS);
    if (bounds_are_finite(outline->bounds))
        note_magnitude(compiler, bounds_reach(outline->bounds));
    switch (field->type) {
    case RAYLANE_FIELD_UNION:
    case RAYLANE_FIELD_INTERSECTION:
    case RAYLANE_FIELD_SUBTRACTION:
        return compile_boolean(compiler, field, outline, margin);
    case RAYLANE_FIELD_OFFSET:
        RL_TRY(compile(compiler, field->children, outline + 1, margin + fabs(field->distance)));
        return emit_amount(compiler, OP_SUBTRACT, field->distance);
    case RAYLANE_FIELD_SHELL:
        RL_TRY(compile(compiler, field->children, outline + 1, margin + field->thickness / 2));
        RL_TRY(emit_amount(compiler, OP_ABSOLUTE, 0));
        return emit_amount(compiler, OP_SUBTRACT, field->thickness / 2);
    case RAYLANE_FIELD_TRANSFORM:
        return compile_transform(compiler, field, outline, margin);
    case RAYLANE_FIELD_REPEAT:
        return compile_repeat(compiler, field, outline, margin);
    case RAYLANE_FIELD_TWIST:
        return compile_twist(compiler, field, outline, margin);
    case RAYLANE_FIELD_CALLBACK:
        return RAYLANE_OK;
    default: {
        const Instruction primitive = rl_primitive_instruction(field);
        if (!bounds_are_finite(outline->bounds))
            note_magnitude(compiler, vec3_reach(primitive.round.point) + fabs(primitive.round.length));
        return emit(compiler, primitive);
    }
    }
}
/* NOLINTEND(misc-no-recursion) */

static RaylaneStatus link_program(const Compiler *compiler, const RaylaneField *field, Bounds bounds, Program **program)
{
    *program = malloc(sizeof **program + compiler->code.count * sizeof(Instruction) +
                      compiler->nodes.count * sizeof(PartNode));
    if (!*program)
        return rl_no_memory(compiler->error);
    /* An empty solid gets a box with nothing in it. */
    for (int axis = 0; axis < 3; axis++)
        bounds.max.at[axis] = greater(bounds.max.at[axis], bounds.min.at[axis]);
    const double size = bounds_are_finite(bounds) ? vec3_reach(vec3_sub(bounds.max, bounds.min)) : compiler->magnitude;
    **program = (Program){bounds, compiler->magnitude, size, compiler->steepest, .count = compiler->code.count};
    if (field->type == RAYLANE_FIELD_CALLBACK) {
        (*program)->callback = field->callback;
        (*program)->steepest = field->callback.lipschitz > 0 ? field->callback.lipschitz : 1;
    } else {
        memcpy((*program)->instructions, compiler->code.items, compiler->code.count * sizeof(Instruction));
    }
    if (compiler->nodes.count)
        (*program)->nodes = memcpy((*program)->instructions + compiler->code.count, compiler->nodes.items,
                                   compiler->nodes.count * sizeof(PartNode));
    if (compiler->its_parts)
        (*program)->instructions[compiler->greatest_tree].tree.is_remembered = true;
    return RAYLANE_OK;
}

RaylaneStatus rl_compile_field(const RaylaneField *field, Program **program, RaylaneError *error)
{
    Outline whole;
    RL_TRY(rl_outline_field(field, NULL, &whole, error));
    Outline *outlines = malloc(whole.span * sizeof *outlines);
    Compiler compiler = {.steepest = 1, .scale = 1, .error = error};
    RaylaneStatus status = outlines ? rl_outline_field(field, outlines, &whole, error) : rl_no_memory(error);
    if (status == RAYLANE_OK)
        status = compile(&compiler, field, outlines, 0);
    if (status == RAYLANE_OK)
        status = link_program(&compiler, field, whole.bounds, program);
    free(compiler.code.items);
    free(compiler.nodes.items);
    free(outlines);
    return status;
}
