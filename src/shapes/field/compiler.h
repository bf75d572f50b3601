/* From a field's tree to its program.
 *
 * Each part is compiled with a margin: only its values within that of 0 can shape the surface. Beyond the box that
 * holds those, it can be left out. */
#pragma once

#include "base/error.h"
#include "base/list.h"
#include "shapes/field/outline.h"
#include "shapes/field/program.h"

/* Boxes are widened by this share of their size, so that a surface lies well inside. */
#define PADDING 0x1p-10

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

/* Emits the code that leaves the field's value on top of the stack. */
RaylaneStatus rl_compile_tree(Compiler *compiler, const RaylaneField *field, const Outline *outline, double margin);

/* Merges parts into the value on top of the stack, and frees their list, which is null if there was no memory for it.
 */
RaylaneStatus rl_merge_parts(Compiler *compiler, Part *parts, size_t count, double smoothness, double margin);

static inline RaylaneStatus emit(Compiler *compiler, Instruction instruction)
{
    return list_push(&compiler->code, instruction) ? RAYLANE_OK : rl_no_memory(compiler->error);
}

static inline RaylaneStatus emit_amount(Compiler *compiler, Operation operation, double amount)
{
    return emit(compiler, (Instruction){operation, .amount = amount});
}

static inline double padding_of(Bounds bounds)
{
    return PADDING * vec3_reach(vec3_sub(bounds.max, bounds.min)) + 0x1p-40 * bounds_reach(bounds);
}

static inline Bounds padded(Bounds bounds)
{
    return bounds_are_finite(bounds) ? outline_bounds(&(Outline){bounds, 1}, padding_of(bounds)) : bounds;
}
