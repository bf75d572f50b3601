#include "hit_table.h"

#include <math.h>
#include <stdlib.h>

typedef struct RayRow {
    double origin[3], direction[3], tmin, tmax;
} RayRow;

static const RaylaneColumn ray_columns[] = {
    {"ox", "originx origx px posx positionx x"},
    {"oy", "originy origy py posy positiony y"},
    {"oz", "originz origz pz posz positionz z"},
    {"dx", "directionx dirx"},
    {"dy", "directiony diry"},
    {"dz", "directionz dirz"},
    {"tmin", "tnear", .fallback = 0},
    {"tmax", "tfar", .fallback = INFINITY},
};

static const RaylaneTableLayout ray_layout = {ray_columns, sizeof ray_columns / sizeof *ray_columns, .required = 6};

static const char *const hit_names[] = {"ray", "t",     "x",      "y",         "z", "nx", "ny",
                                        "nz",  "front", "object", "primitive", "u", "v"};

RaylaneRays rays_of(const double *rows, size_t count)
{
    const RayRow *ray = (const RayRow *)rows;
    return (RaylaneRays){.count = count,
                         .origins = {ray->origin, sizeof *ray},
                         .directions = {ray->direction, sizeof *ray},
                         .tmin = {&ray->tmin, sizeof *ray},
                         .tmax = {&ray->tmax, sizeof *ray}};
}

bool make_room_for_hits(void *user, size_t total, RaylaneHits *fields)
{
    HitTable *table = user;
    if (total >= table->room) {
        free(table->hits);
        table->room = total + total / 4 + 1;
        table->hits = calloc(table->room, sizeof *table->hits);
    }
    RaylaneHit *hit = table->hits;
    if (!hit || !make_room_for_rows(&table->job, total))
        return false;
    *fields = (RaylaneHits){.t = &hit->t,
                            .position = hit->position,
                            .normal = hit->normal,
                            .front = &hit->front,
                            .object = &hit->object,
                            .primitive = &hit->primitive,
                            .u = &hit->u,
                            .v = &hit->v,
                            .stride = sizeof *hit};
    return true;
}

void add_hit_row(HitTable *table, size_t place, size_t ray)
{
    const RaylaneHit *hit = &table->hits[place];
    const double *position = hit->position, *normal = hit->normal;
    add_row(&table->job, (double[]){(double)ray, hit->t, position[0], position[1], position[2], normal[0], normal[1],
                                    normal[2], hit->front, hit->object, hit->primitive, hit->u, hit->v});
}

void add_hit_rows(HitTable *table, const RaylaneHits *hits, size_t first, size_t count)
{
    table->job.invalid += hits->invalid_rays;
    table->stalled += hits->stalled_rays;
    for (size_t i = 0; i < count; i++)
        add_hit_row(table, i, first + i);
}

int run_hit_table(HitTable *table, const Arguments *arguments)
{
    TableJob *job = &table->job;
    if (!job->input)
        exit_with_usage(job->command, "%s needs rays: --rays rays.csv, or --rays - for standard input",
                        job->command->name);
    job->layout = &ray_layout;
    job->names = hit_names;
    job->columns = sizeof hit_names / sizeof *hit_names;
    const int status = run_table_job(job, arguments);
    if (status == 0 && table->stalled)
        print_warning("marches through a field that ran out of steps, and count as hits there: %zu", table->stalled);
    free(table->hits);
    return status;
}
