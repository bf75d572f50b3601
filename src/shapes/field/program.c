/* Has a field outlined and compiled, and joins the result into one block. */
#include "shapes/field/compiler.h"

#include <stdlib.h>
#include <string.h>

static RaylaneStatus link_program(const Compiler *compiler, const RaylaneField *field, Bounds bounds, Program **program)
{
    const size_t bytes =
        sizeof **program + compiler->code.count * sizeof(Instruction) + compiler->nodes.count * sizeof(PartNode);
    *program = malloc(bytes);
    if (!*program)
        return rl_no_memory(compiler->error);
    /* An empty solid gets a box with nothing in it. */
    for (int axis = 0; axis < 3; axis++)
        bounds.max.at[axis] = greater(bounds.max.at[axis], bounds.min.at[axis]);
    const double size = bounds_are_finite(bounds) ? vec3_reach(vec3_sub(bounds.max, bounds.min)) : compiler->magnitude;
    **program = (Program){bounds, compiler->magnitude, size, compiler->steepest, .type = field->type,
                          bytes,  compiler->code.count};
    if (field->type == RAYLANE_FIELD_CALLBACK) {
        (*program)->callback = field->callback;
        (*program)->steepest = field->callback.lipschitz > 0 ? field->callback.lipschitz : 1;
    } else {
        memcpy((*program)->instructions, compiler->code.items, compiler->code.count * sizeof(Instruction));
    }
    if (compiler->nodes.count)
        memcpy((*program)->instructions + compiler->code.count, compiler->nodes.items,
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
        status = rl_compile_tree(&compiler, field, outlines, 0);
    if (status == RAYLANE_OK)
        status = link_program(&compiler, field, whole.bounds, program);
    free(compiler.code.items);
    free(compiler.nodes.items);
    free(outlines);
    return status;
}
