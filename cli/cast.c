/* raylane cast: where rays meet a scene. */
#include "hit_table.h"

#include <stdlib.h>

typedef struct Caster {
    HitTable table;
    bool any;
} Caster;

static RaylaneStatus cast_nearest(TableJob *job, const double *rows, size_t first, size_t count, RaylaneError *error)
{
    Caster *caster = (Caster *)job;
    RaylaneRays rays = rays_of(rows, count);
    rays.both_sides = caster->any;
    RaylaneHits hits;
    if (!make_room_for_hits(&caster->table, count, &hits))
        return no_memory(error);
    TRY(raylane_cast(job->scene, &rays, &hits, error));
    add_hit_rows(&caster->table, &hits, first, count);
    return RAYLANE_OK;
}

static RaylaneStatus cast_through(TableJob *job, const double *rows, size_t first, size_t count, RaylaneError *error)
{
    HitTable *table = (HitTable *)job;
    const RaylaneRays rays = rays_of(rows, count);
    RaylaneAllHits all = {calloc(count + 1, sizeof *all.offsets), make_room_for_hits, table};
    const RaylaneStatus status = all.offsets ? raylane_cast_all(job->scene, &rays, &all, error) : no_memory(error);
    job->invalid += all.invalid_rays;
    table->stalled += all.stalled_rays;
    for (size_t ray = 0; status == RAYLANE_OK && ray < count; ray++)
        for (size_t place = all.offsets[ray]; place < all.offsets[ray + 1]; place++)
            add_hit_row(table, place, first + ray);
    free(all.offsets);
    return status;
}

static int run(char **words)
{
    Caster caster = {
        {{&cast_command,
          .about_invalid = "rays miss because they have a NaN, an infinite origin or direction, or no direction"}}};
    TableJob *job = &caster.table.job;
    bool all = false;
    const Option options[] = {
        {"--rays", NULL, "R", "the rays: CSV, .npy, or - for standard input", .text = &job->input},
        {"--any", NULL, NULL, "what blocks each ray; the backs of one-sided objects do too", .flag = &caster.any},
        {"--all", NULL, NULL, "every hit of each ray, nearest first; a miss has no row", .flag = &all},
        table_output_option(job),
        {0},
    };
    const Arguments arguments = parse_arguments(&cast_command, options, words);
    if (caster.any && all)
        exit_with_usage(&cast_command, "give --any or --all, not both");
    job->answer = all ? cast_through : cast_nearest;
    return run_hit_table(&caster.table, &arguments);
}

const Command cast_command = {
    .name = "cast",
    .summary = "find where rays meet a scene or model",
    .usage = "FILE --rays R [--any | --all] [-o PATH]",
    .description = "Finds where each ray first meets FILE.\n" ABOUT_FILE "\n" ABOUT_HIT_TABLES,
    .examples = "echo 0,0,10,0,0,-1 | raylane cast part.stl --rays -\n"
                "raylane cast terrain.ply --rays rays.npy -o hits.npy\n"
                "raylane cast room.yaml --rays sight-lines.csv --any\n"
                "raylane cast part.stl --rays probes.csv --all -o crossings.csv\n",
    .run = run,
};
