/* A table while it is being read: what the readers of text and of .npy fill in. */
#pragma once

#include "base/list.h"
#include "io/text.h"

#include <raylane/table.h>

typedef struct TableDraft {
    const Input *input;
    const RaylaneTableLayout *layout;
    const RaylaneWarnings *warnings;
    RaylaneError *error;
    LIST(double) values;
    /* Optional: is given each row of a text table as it is read. A failure gets the row's place. */
    RaylaneStatus (*take_row)(void *user, const double *row, RaylaneError *error);
    void *user;
} TableDraft;

/* Appends a row of the columns' fallbacks. Returns null if there is no memory. */
static inline double *table_draft_add_row(TableDraft *draft)
{
    const RaylaneTableLayout *layout = draft->layout;
    if (!list_reserve(&draft->values, layout->count))
        return NULL;
    double *row = draft->values.items + draft->values.count;
    for (size_t i = 0; i < layout->count; i++)
        row[i] = layout->columns[i].fallback;
    draft->values.count += layout->count;
    return row;
}

/* For messages: "6 (ox,oy,oz,dx,dy,dz) or 8 (with tmin,tmax)". */
typedef struct Widths {
    char text[RAYLANE_MESSAGE_SIZE / 2];
} Widths;

Widths rl_table_widths(const RaylaneTableLayout *layout);
