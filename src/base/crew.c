#include "base/crew.h"

#ifdef __wasm__
/* A module has no threads. */
unsigned rl_usable_cores(void)
{
    return 1;
}

void rl_crew_run(Crew *_Atomic *home, unsigned size, unsigned helpers, CrewWork *work, void *context)
{
    (void)home, (void)size, (void)helpers;
    work(context, 0);
}

void rl_crew_destroy(Crew *crew)
{
    (void)crew;
}
#else
#include "base/pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

/* Jobs often come in quick succession, and waking a sleeping thread takes longer than this many yields. */
enum { POLLS_BEFORE_SLEEP = 200 };

typedef struct Run {
    CrewWork *work;
    void *context;
} Run;

/* The threads of one process. */
struct Crew {
    pid_t process;
    atomic_flag busy;
    pthread_mutex_t lock; /* guards changes to all that follows */
    pthread_cond_t posted, drained;
    Run *run;
    atomic_uint generation; /* counts the runs posted */
    atomic_uint active;     /* threads inside the run */
    unsigned seats, seats_taken;
    bool closing;
    unsigned started;
    pthread_t threads[];
};

unsigned rl_usable_cores(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : POOL_MAX_THREADS;
#else
    return (unsigned)sysconf(_SC_NPROCESSORS_ONLN);
#endif
}

static void *serve(void *argument)
{
    Crew *crew = argument;
    for (unsigned seen = 0;;) {
        for (int poll = 0; poll < POLLS_BEFORE_SLEEP && crew->generation == seen; poll++)
            sched_yield();
        pthread_mutex_lock(&crew->lock);
        while (crew->generation == seen)
            pthread_cond_wait(&crew->posted, &crew->lock);
        seen = crew->generation;
        const bool closing = crew->closing;
        Run *run = crew->seats_taken < crew->seats ? crew->run : NULL;
        const unsigned worker = run ? ++crew->seats_taken : 0;
        crew->active += run != NULL;
        pthread_mutex_unlock(&crew->lock);
        if (closing)
            return NULL;
        if (!run)
            continue;
        run->work(run->context, worker);
        pthread_mutex_lock(&crew->lock);
        if (--crew->active == 0)
            pthread_cond_signal(&crew->drained);
        pthread_mutex_unlock(&crew->lock);
    }
}

/* A forked child inherits the parent's crew without its threads and with its locks in any state, so it gets a new
 * one. The old one stays allocated, since another thread of the child may be reading its process id. */
static Crew *current_crew(Crew *_Atomic *home, unsigned size)
{
    Crew *known = *home;
    const pid_t process = getpid();
    if (known && known->process == process)
        return known;
    Crew *crew = malloc(sizeof *crew + size * sizeof crew->threads[0]);
    if (!crew)
        return NULL;
    *crew = (Crew){.process = process,
                   .busy = ATOMIC_FLAG_INIT,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .posted = PTHREAD_COND_INITIALIZER,
                   .drained = PTHREAD_COND_INITIALIZER};
    if (atomic_compare_exchange_strong(home, &known, crew))
        return crew;
    free(crew);
    return known;
}

/* Signals stay with the program's own threads. If a thread cannot start, the others do its share. */
static void start_threads(Crew *crew, unsigned wanted)
{
    if (crew->started >= wanted)
        return;
    sigset_t all, callers;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    while (crew->started < wanted && pthread_create(&crew->threads[crew->started], NULL, serve, crew) == 0)
        crew->started++;
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
}

static void post(Crew *crew, Run *run, unsigned seats)
{
    pthread_mutex_lock(&crew->lock);
    crew->run = run;
    crew->seats = seats;
    crew->seats_taken = 0;
    crew->closing = !run;
    crew->generation++;
    pthread_cond_broadcast(&crew->posted);
    pthread_mutex_unlock(&crew->lock);
}

static void drain(Crew *crew)
{
    for (int poll = 0; poll < POLLS_BEFORE_SLEEP && crew->active; poll++)
        sched_yield();
    pthread_mutex_lock(&crew->lock);
    crew->run = NULL;
    while (crew->active)
        pthread_cond_wait(&crew->drained, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
}

void rl_crew_run(Crew *_Atomic *home, unsigned size, unsigned helpers, CrewWork *work, void *context)
{
    Crew *crew = helpers ? current_crew(home, size) : NULL;
    if (!crew || atomic_flag_test_and_set(&crew->busy)) {
        work(context, 0);
        return;
    }
    start_threads(crew, helpers);
    post(crew, &(Run){work, context}, helpers);
    work(context, 0);
    drain(crew);
    atomic_flag_clear(&crew->busy);
}

void rl_crew_destroy(Crew *crew)
{
    if (crew && crew->process == getpid()) {
        post(crew, NULL, 0);
        for (unsigned i = 0; i < crew->started; i++)
            pthread_join(crew->threads[i], NULL);
    }
    free(crew);
}
#endif
