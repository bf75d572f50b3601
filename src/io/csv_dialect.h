/* Working out, from the top of a text table, how it is written: its separator, and which cell is which column. */
#pragma once

#include "io/table_draft.h"

typedef struct Dialect {
    char separator;
    Text header;                        /* its line; empty if there is none */
    size_t width;                       /* how many cells a row may fill */
    size_t places[RAYLANE_MAX_COLUMNS]; /* which cell holds each column; NO_CELL if none does */
    Text rows;                          /* from the first row of numbers to the end */
} Dialect;

#define NO_CELL SIZE_MAX

RaylaneStatus rl_find_dialect(const TableDraft *draft, Text text, Dialect *dialect);

/* For choosing among layouts: how many numbers the first row has, or 0 if a header names the columns of `layout`.
 * `row` is where it starts. */
size_t rl_first_row_width(const RaylaneTableLayout *layout, Text text, const char **row);

/* Whether the line that `text` starts with is a comment, a Markdown fence, or only separators and quotes. */
bool rl_is_void_line(Text text);
