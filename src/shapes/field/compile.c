/* Compiles each of a field's operators. */
#include "shapes/field/compiler.h"

#include <stdlib.h>
#include <string.h>

/* The share of its radius by which a ray may stray from its tangent in a twist. */
#define TWIST_SLACK 0.125

static void note_magnitude(Compiler *compiler, double magnitude)
{
    compiler->magnitude = greater(magnitude * compiler->scale, compiler->magnitude);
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
    return rl_merge_parts(compiler, parts, count, field->smoothness, margin);
}

/* NOLINTBEGIN(misc-no-recursion): the depth of a field is limited */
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
        RL_TRY(rl_compile_tree(compiler, &field->children[i], child, margin));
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
    RL_TRY(rl_compile_tree(compiler, field->children, outline + 1, margin * outline->stretch));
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
    RL_TRY(rl_merge_parts(compiler, parts, (size_t)copies, 0, margin));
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
    RL_TRY(rl_compile_tree(compiler, field->children, outline + 1, margin * outline->stretch + twist.twist.slack));
    compiler->warps--;
    twist.operation = OP_LEAVE_TWIST;
    twist.twist.excess = compiler->steepest;
    compiler->steepest = greater(before, compiler->steepest * twist_stretch(field->rate, radius) / outline->stretch);
    return emit(compiler, twist);
}

RaylaneStatus rl_compile_tree(Compiler *compiler, const RaylaneField *field, const Outline *outline, double margin)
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
        RL_TRY(rl_compile_tree(compiler, field->children, outline + 1, margin + fabs(field->distance)));
        return emit_amount(compiler, OP_SUBTRACT, field->distance);
    case RAYLANE_FIELD_SHELL:
        RL_TRY(rl_compile_tree(compiler, field->children, outline + 1, margin + field->thickness / 2));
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
