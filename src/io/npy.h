/* NumPy's .npy format. */
#pragma once

#include "io/output.h"
#include "io/table_draft.h"

/* By its first bytes or by its name. */
bool rl_is_npy(const Input *input);

RaylaneStatus rl_read_npy(TableDraft *draft);

/* Starts an array of two or three axes, of a `type` such as "f8". The header's size is fixed, so it can be written
 * again once the rows are counted. */
RaylaneStatus rl_write_npy_header(Output *output, const char *type, const size_t *shape, int axes, RaylaneError *error);
