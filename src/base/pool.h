/* Parallel-for on a pool of threads . */
#pragma once

#include <raylane/common.h>

typedef struct Pool Pool;

/* `worker` is below the pool's size and belongs to one thread for the whole job, so it can index scratch memory.
 * Returning false abandons the items not yet begun. */
typedef bool PoolTask(void *context, size_t item, unsigned worker);

typedef struct PoolJob {
    PoolTask *task;
    void *context;
    size_t count;
    unsigned threads;                /* a cap; 0 means none */
    const RaylaneProgress *progress; /* may be null */
    /* Threads start far apart among the items. Neighbours that write to one fresh huge page would each clear it. */
    bool spreads;
} PoolJob;

typedef enum PoolResult { POOL_DONE, POOL_TASK_FAILED, POOL_CANCELLED } PoolResult;

enum { POOL_MAX_THREADS = 1024 };

/* 0 threads means every core that the process may use. Returns null if there is no memory. */
Pool *rl_pool_create(unsigned threads);
void rl_pool_destroy(Pool *pool);
unsigned rl_pool_size(const Pool *pool);

/* Runs every item, in the default floating-point mode, with the caller as worker 0. If the pool is busy with another
 * job, an enclosing one included, the caller runs them all. */
PoolResult rl_pool_run(Pool *pool, const PoolJob *job);

/* The status of a job whose tasks fail only for lack of memory. */
RaylaneStatus rl_pool_status(PoolResult result, RaylaneError *error);
