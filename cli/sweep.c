/* raylane sweep: where moving spheres first touch a scene. */
#include "hit_table.h"

#include <raylane/measure.h>

#include <math.h>

typedef struct Sweeper {
    HitTable table;
    double radius;
    bool leaves_contacts;
} Sweeper;

static RaylaneStatus sweep_batch(TableJob *job, const double *rows, size_t first, size_t count, RaylaneError *error)
{
    Sweeper *sweeper = (Sweeper *)job;
    const RaylaneSweep sweep = {rays_of(rows, count), {&sweeper->radius, .shared = true}, sweeper->leaves_contacts};
    RaylaneHits hits;
    if (!make_room_for_hits(&sweeper->table, count, &hits))
        return no_memory(error);
    TRY(raylane_sweep(job->scene, &sweep, &hits, error));
    add_hit_rows(&sweeper->table, &hits, first, count);
    return RAYLANE_OK;
}

static int run(char **words)
{
    Sweeper sweeper = {
        {{&sweep_command, .answer = sweep_batch,
          .about_invalid = "spheres miss because they have a NaN, or an infinite origin, direction or tmin"}},
        NAN};
    const Option options[] = {
        {"--rays", NULL, "R", "the paths of the centres: CSV, .npy, or - for standard input",
         .text = &sweeper.table.job.input},
        {"--radius", NULL, "X", "the spheres' radius", .number = &sweeper.radius, .highest = INFINITY},
        {"--leave-contacts", NULL, NULL, "pass over what a sphere touches but is not moving into",
         .flag = &sweeper.leaves_contacts},
        table_output_option(&sweeper.table.job),
        {0},
    };
    const Arguments arguments = parse_arguments(&sweep_command, options, words);
    if (isnan(sweeper.radius))
        exit_with_usage(&sweep_command, "sweep needs the spheres' radius: --radius X");
    return run_hit_table(&sweeper.table, &arguments);
}

const Command sweep_command = {
    .name = "sweep",
    .summary = "find where moving spheres first touch a scene or model",
    .usage = "FILE --rays R --radius X [-o PATH]",
    .description = "Moves a sphere along each ray, and finds its first contact with a surface of FILE.\n" ABOUT_FILE
                   "\n" ABOUT_HIT_TABLES "x,y,z is the point touched, and the normal runs from there to the centre.\n"
                   "A sphere that starts in contact has t = 0.\n",
    .examples = "echo 0,0,50,0,0,-1 | raylane sweep part.stl --rays - --radius 3\n"
                "raylane sweep room.yaml --rays moves.csv --radius 0.25 -o contacts.csv\n",
    .run = run,
};
