/* A command that answers a table with a table, batch by batch. */
#pragma once

#include "cli.h"

#include <raylane/table.h>

/* No batch has more rows of input than this. */
enum { MAX_BATCH = 1 << 16 };

typedef struct TableJob {
    const Command *command;
    const char *input, *output;
    const RaylaneTableLayout *layout;
    const char *const *names; /* of the output's columns */
    size_t columns;
    /* Adds the answers to `count` rows of input, of which the first has the number `first`. */
    RaylaneStatus (*answer)(struct TableJob *job, const double *rows, size_t first, size_t count, RaylaneError *error);
    const char *about_invalid; /* follows "3 of 100 " in a warning */

    const RaylaneScene *scene;
    size_t invalid;
    double *rows;
    size_t row_count, room;
} TableJob;

/* Loads the scene and the input, writes the answers, and returns the exit status. */
int run_table_job(TableJob *job, const Arguments *arguments);

/* For all of a batch's rows, before the first is added. */
bool make_room_for_rows(TableJob *job, size_t count);

void add_row(TableJob *job, const double *values);

static inline Option table_output_option(TableJob *job)
{
    job->output = "-";
    return (Option){"--output", "-o", "PATH", "write a .csv or .npy file (default: CSV to standard output)",
                    .text = &job->output};
}
