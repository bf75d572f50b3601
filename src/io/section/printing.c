#include "io/section/printing.h"

#include "base/error.h"
#include "base/list.h"
#include "base/memory.h"
#include "base/pool.h"

#include <stdlib.h>

/* Threads print a section each; a round of them is then written in order. */
enum { ROUND_SECTIONS = 64, ROUND_POINTS = 1 << 16 };

typedef struct Round {
    const RaylaneSections *sections;
    SectionPrinter *print;
    const void *context;
    size_t first;
    LIST(char) texts[ROUND_SECTIONS];
} Round;

static size_t points_between(const RaylaneSections *sections, size_t first, size_t end)
{
    return first_point_of(&sections->loops, end) - first_point_of(&sections->loops, first) +
           first_point_of(&sections->chains, end) - first_point_of(&sections->chains, first);
}

static bool print_one(void *context, size_t item, unsigned worker)
{
    (void)worker;
    Round *round = context;
    const size_t section = round->first + item;
    const size_t lines =
        polylines_of(&round->sections->loops, section) + polylines_of(&round->sections->chains, section);
    const size_t room =
        SECTION_ROOM + lines * POLYLINE_ROOM + points_between(round->sections, section, section + 1) * POINT_ROOM;
    round->texts[item].count = 0;
    if (!list_reserve(&round->texts[item], room))
        return false;
    round->texts[item].count =
        round->print(round->context, section, round->texts[item].items) - round->texts[item].items;
    return true;
}

static RaylaneStatus print_rounds(SectionFile *file, Round *round, Pool *pool, RaylaneError *error)
{
    for (size_t count; round->first < file->sections->count; round->first += count) {
        const size_t most = smaller_size(ROUND_SECTIONS, file->sections->count - round->first);
        count = smaller_size(most, rl_pool_size(pool));
        while (count < most && points_between(file->sections, round->first, round->first + count) < ROUND_POINTS)
            count++;
        RL_TRY(rl_pool_status(rl_pool_run(pool, &(PoolJob){print_one, round, count}), error));
        for (size_t i = 0; i < count; i++)
            RL_TRY(rl_output_write(&file->output, round->texts[i].items, round->texts[i].count, error));
    }
    return RAYLANE_OK;
}

RaylaneStatus rl_print_sections(SectionFile *file, SectionPrinter *print, const void *context, RaylaneError *error)
{
    Round round = {file->sections, print, context};
    Pool *pool = rl_pool_create(file->options.threads);
    const RaylaneStatus status = pool ? print_rounds(file, &round, pool, error) : rl_no_memory(error);
    rl_pool_destroy(pool);
    for (size_t i = 0; i < ROUND_SECTIONS; i++)
        free(round.texts[i].items);
    return status;
}
