#include "base/pool.h"

#include "base/crew.h"
#include "base/error.h"
#include "base/float_mode.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct Run {
    const PoolJob *job;
    size_t stretches; /* the items are dealt from this many in turn */
    atomic_size_t next_item;
    _Atomic PoolResult result;
} Run;

struct Pool {
    unsigned size;
    Crew *_Atomic crew;
};

static size_t item_of_turn(const Run *run, size_t turn)
{
    const size_t length = run->job->count / run->stretches;
    return turn < length * run->stretches ? turn % run->stretches * length + turn / run->stretches : turn;
}

static void take_items(void *context, unsigned worker)
{
    Run *run = context;
    const PoolJob *job = run->job;
    const RaylaneProgress *progress = worker == 0 && job->progress && job->progress->report ? job->progress : NULL;
    const FloatMode callers = float_mode_enter();
    while (run->result == POOL_DONE) {
        const size_t turn = atomic_fetch_add_explicit(&run->next_item, 1, memory_order_relaxed);
        if (turn >= job->count)
            break;
        if (progress && !progress->report(progress->user, (double)turn / (double)job->count))
            run->result = POOL_CANCELLED;
        else if (!job->task(job->context, item_of_turn(run, turn), worker))
            run->result = POOL_TASK_FAILED;
    }
    float_mode_leave(callers);
}

PoolResult rl_pool_run(Pool *pool, const PoolJob *job)
{
    size_t threads = job->threads && job->threads < pool->size ? job->threads : pool->size;
    if (threads > job->count)
        threads = job->count;
    Run run = {job, job->spreads && threads > 1 ? threads : 1};
    rl_crew_run(&pool->crew, pool->size, threads > 1 ? (unsigned)threads - 1 : 0, take_items, &run);
    if (run.result == POOL_DONE && job->progress && job->progress->report)
        job->progress->report(job->progress->user, 1);
    return run.result;
}

RaylaneStatus rl_pool_status(PoolResult result, RaylaneError *error)
{
    if (result == POOL_TASK_FAILED)
        return rl_no_memory(error);
    return result == POOL_CANCELLED ? rl_cancelled(error) : RAYLANE_OK;
}

Pool *rl_pool_create(unsigned threads)
{
    Pool *pool = calloc(1, sizeof *pool);
    const unsigned wanted = threads ? threads : rl_usable_cores();
    if (pool)
        pool->size = wanted < POOL_MAX_THREADS ? wanted : POOL_MAX_THREADS;
    return pool;
}

void rl_pool_destroy(Pool *pool)
{
    if (!pool)
        return;
    rl_crew_destroy(pool->crew);
    free(pool);
}

unsigned rl_pool_size(const Pool *pool)
{
    return pool->size;
}
