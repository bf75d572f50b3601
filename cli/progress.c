#include "progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, LINE_WIDTH = 72 };

static const double seconds_between_draws = 0.1;

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void draw_progress(ProgressBar *bar, double done)
{
    const double now = seconds_now();
    if (done <= 0 || now - bar->last_drawn < seconds_between_draws)
        return;
    bar->last_drawn = now;
    if (!isatty(STDERR_FILENO))
        return;
    if (bar->first_done == 0) {
        bar->first_done = done;
        bar->started = now;
    }
    char cells[BAR_WIDTH + 1] = {0};
    for (int i = 0; i < BAR_WIDTH; i++)
        cells[i] = i + 1 <= done * BAR_WIDTH ? '#' : '-';
    fprintf(stderr, "\r%s [%s] %3d%%  ", bar->label, cells, (int)(100 * done));
    if (done > bar->first_done) {
        const long left = (long)((now - bar->started) * (1 - done) / (done - bar->first_done) + 0.5);
        fprintf(stderr, "%ld:%02ld left  ", left / 60, left % 60);
    }
    bar->visible = true;
}

void erase_progress(ProgressBar *bar)
{
    if (bar->visible)
        fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
    bar->visible = false;
}
