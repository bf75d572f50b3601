/* raylane near: the closest point, the signed distance, or the objects within reach, of each of a table of points. */
#include "table_job.h"

#include <raylane/measure.h>

#include <math.h>
#include <stdlib.h>

static const RaylaneColumn point_columns[] = {
    {"x", "px posx positionx pointx easting east"},
    {"y", "py posy positiony pointy northing north"},
    {"z", "pz posz positionz pointz elevation height"},
};

static const RaylaneTableLayout point_layout = {point_columns, 3, .required = 3};

static const char *const nearest_names[] = {"point", "distance", "inside", "x", "y", "z", "object", "primitive"};
static const char *const overlap_names[] = {"point", "object"};

typedef struct Finder {
    TableJob job;
    double radius;
} Finder;

typedef struct Found {
    double distance, position[3];
    int32_t object, primitive;
    bool inside;
} Found;

static RaylanePoints points_of(const TableJob *job, const double *rows, size_t first, size_t count)
{
    const double *radius = &((const Finder *)job)->radius;
    return (RaylanePoints){count, .positions = {rows}, .radii = {isnan(*radius) ? NULL : radius, .shared = true},
                           .warnings = first == 0 ? printed_warnings : (RaylaneWarnings){0}};
}

static RaylaneStatus find_nearest(TableJob *job, const double *rows, size_t first, size_t count, RaylaneError *error)
{
    Found *found = make_room_for_rows(job, count) ? calloc(count, sizeof *found) : NULL;
    if (!found)
        return no_memory(error);
    const RaylanePoints points = points_of(job, rows, first, count);
    RaylaneNearest nearest = {.signed_distance = &found->distance,
                              .inside = &found->inside,
                              .position = found->position,
                              .object = &found->object,
                              .primitive = &found->primitive,
                              .stride = sizeof *found};
    const RaylaneStatus status = raylane_nearest(job->scene, &points, &nearest, error);
    job->invalid += nearest.invalid_points;
    for (size_t i = 0; i < count; i++)
        add_row(job, (double[]){(double)(first + i), found[i].distance, found[i].inside, found[i].position[0],
                                found[i].position[1], found[i].position[2], found[i].object, found[i].primitive});
    free(found);
    return status;
}

static int32_t *allocate_ids(void *user, size_t total)
{
    return *(int32_t **)user = calloc(total, sizeof(int32_t));
}

static RaylaneStatus find_overlaps(TableJob *job, const double *rows, size_t first, size_t count, RaylaneError *error)
{
    const RaylanePoints spheres = points_of(job, rows, first, count);
    int32_t *ids = NULL;
    RaylaneOverlaps overlaps = {calloc(count + 1, sizeof(size_t)), allocate_ids, &ids};
    RaylaneStatus status =
        overlaps.offsets ? raylane_overlap(job->scene, &spheres, &overlaps, error) : no_memory(error);
    job->invalid += overlaps.invalid_points;
    if (status == RAYLANE_OK && !make_room_for_rows(job, overlaps.offsets[count]))
        status = no_memory(error);
    for (size_t i = 0; status == RAYLANE_OK && ids && i < count; i++)
        for (size_t place = overlaps.offsets[i]; place < overlaps.offsets[i + 1]; place++)
            add_row(job, (double[]){(double)(first + i), ids[place]});
    free(overlaps.offsets);
    free(ids);
    return status;
}

static int run(char **words)
{
    Finder finder = {
        {&near_command, .layout = &point_layout, .about_invalid = "points find nothing because they are not finite"},
        NAN};
    TableJob *job = &finder.job;
    bool overlaps = false;
    const Option options[] = {
        {"--points", NULL, "P", "the points: CSV, .npy, or - for standard input", .text = &job->input},
        {"--radius", NULL, "X", "look no farther than this", .number = &finder.radius, .highest = INFINITY},
        {"--overlaps", NULL, NULL, "list the objects that a sphere of that radius touches or lies in",
         .flag = &overlaps},
        table_output_option(job),
        {0},
    };
    const Arguments arguments = parse_arguments(&near_command, options, words);
    if (!job->input)
        exit_with_usage(&near_command, "near needs points: --points points.csv, or --points - for standard input");
    job->answer = overlaps ? find_overlaps : find_nearest;
    job->names = overlaps ? overlap_names : nearest_names;
    job->columns = (overlaps ? sizeof overlap_names : sizeof nearest_names) / sizeof *job->names;
    return run_table_job(job, &arguments);
}

const Command near_command = {
    .name = "near",
    .summary = "find the closest point and the signed distance, from each of some points",
    .usage = "FILE --points P [--radius X] [--overlaps] [-o PATH]",
    .description = "Finds the closest point of FILE's surface to each point.\n" ABOUT_FILE "\n"
                   "A point's row is x,y,z, with or without a header.\n"
                   "An answer's row is point,distance,inside,x,y,z,object,primitive.\n"
                   "The distance is negative inside. With nothing in reach it is infinite, and the ids are -1.\n"
                   "With --overlaps there is a row of point,object for each overlap.\n",
    .examples = "echo 0,0,10 | raylane near part.stl --points -\n"
                "raylane near part.stl --points scan.npy --radius 2 -o deviations.csv\n"
                "raylane near room.yaml --points players.csv --radius 0.4 --overlaps\n",
    .run = run,
};
