/* The races. Each prints a row for each figure that it measures, and leaves its memory to the end of its process. */
#pragma once

#include "peer.h"

/* Where a race is run, and under what terms. Their threads are all that the machine has. */
typedef struct Heat {
    const char *suite, *scene;
    const Subject *subject; /* null for a race that makes its own scene */
    Terms terms;
} Heat;

void report_header(void);

/* One row of CSV. Both figures are costs, so the ratio, theirs over ours, is better the higher it is. */
void report(const Heat *heat, const char *work, unsigned threads, double ours, double theirs, const char *unit);

/* The same for two contenders, ours first, in nanoseconds for each of `items`. */
void report_times(const Heat *heat, const char *work, unsigned threads, const Contender sides[2], size_t items,
                  const char *unit);

/* The thread counts to race on: 1, then all, then 0. */
static inline unsigned next_threads(const Heat *heat, unsigned threads)
{
    return threads < heat->terms.threads ? heat->terms.threads : 0;
}

typedef void Race(const Heat *heat);

/* Runs a race in a child process, and waits for it. */
void run_apart(Race *run, const Heat *heat);

/* Against Embree. */
Race race_tracing, race_single_rays, race_building, race_memory;

/* Against ourselves on an easier job, or against memory. */
Race race_records, race_plane, race_grazing, race_coincident, race_union;
