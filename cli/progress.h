/* A progress bar on standard error. */
#pragma once

#include <raylane/common.h>

/* Start it as {label}. */
typedef struct ProgressBar {
    const char *label;
    double first_done, started, last_drawn; /* the first share that it was told of, and times in seconds */
    bool visible;
} ProgressBar;

/* `done` runs from 0 to 1, and need not start at 0. It draws nothing unless standard error is a terminal. */
void draw_progress(ProgressBar *bar, double done);

/* Call it before printing. The bar may be drawn again. */
void erase_progress(ProgressBar *bar);

/* From some fixed moment. Safe in a signal handler. */
double seconds_now(void);
