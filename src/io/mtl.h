/* The materials of an OBJ file. */
#pragma once

#include "io/model_draft.h"

typedef struct MaterialUse {
    Text name;
    const char *at; /* its place in the file */
    size_t first_triangle;
} MaterialUse;

/* What follows each `mtllib` and `usemtl`, in the file's order. */
typedef struct MaterialStatements {
    LIST(Text) libraries;
    LIST(MaterialUse) uses;
} MaterialStatements;

/* Reads the libraries and gives the draft's triangles their materials. What is missing or wrong is only a warning. */
RaylaneStatus rl_apply_materials(ModelDraft *draft, const MaterialStatements *statements);
