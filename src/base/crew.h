/* Threads that wait to help with some work. They start at the first use, and again in a forked child. */
#pragma once

typedef struct Crew Crew;

typedef void CrewWork(void *context, unsigned worker);

unsigned rl_usable_cores(void);

/* Runs the work on the caller, as worker 0, and on up to `helpers` other threads unless they are busy. `home` holds the
 * crew, which never has more than `size` threads, and starts as null. */
void rl_crew_run(Crew *_Atomic *home, unsigned size, unsigned helpers, CrewWork *work, void *context);

/* `crew` may be null. */
void rl_crew_destroy(Crew *crew);
