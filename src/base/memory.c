#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef __wasm__
#include <sys/mman.h>
#endif

enum { HUGE_PAGE = 2 << 20, LEAST_IN_HUGE_PAGES = 4 * HUGE_PAGE, LEAST_DISCARD = 128 << 10 };

void *rl_allocate(size_t count, size_t size)
{
    if (count > PTRDIFF_MAX / size)
        return NULL;
    const size_t bytes = count ? count * size : size;
    const size_t alignment = bytes >= LEAST_IN_HUGE_PAGES ? HUGE_PAGE : CACHE_LINE;
    void *memory = aligned_alloc(alignment, round_up(bytes, alignment));
#ifdef MADV_HUGEPAGE
    /* Rays visit a tree at random, so with small pages they would wait on address translation. A last, part-used huge
     * page would waste too much. */
    if (memory && alignment == HUGE_PAGE)
        madvise(memory, bytes - bytes % HUGE_PAGE, MADV_HUGEPAGE);
#endif
    return memory;
}

void rl_discard(void *memory, size_t bytes)
{
    (void)bytes;
#ifdef MADV_DONTNEED
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), lead = -(uintptr_t)memory % page;
    if (memory && bytes >= LEAST_DISCARD + lead)
        madvise((char *)memory + lead, (bytes - lead) / page * page, MADV_DONTNEED);
#endif
    free(memory);
}
