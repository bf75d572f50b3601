/* raylane cast: a table of rays in, a table of hits out. */
#include "cli.h"

#include <raylane/cast.h>
#include <raylane/table.h>

#include <math.h>
#include <stdlib.h>

/* Hits are written batch by batch, so they take no more memory than about this many. */
enum { BATCH_HITS = 1 << 16, FIRST_BATCH_RAYS = 1 << 10 };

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

enum { HIT_COLUMNS = sizeof hit_names / sizeof *hit_names };

typedef struct Caster {
    const RaylaneScene *scene;
    bool any, all;
    RaylaneTableWriter *writer;
    RaylaneHit *hits; /* the engine fills these, */
    double *rows;     /* and they are written as these */
    size_t room;
    size_t *offsets;
    size_t invalid_rays, stalled_rays;
} Caster;

static bool make_room(void *user, size_t total, RaylaneHits *fields)
{
    Caster *caster = user;
    if (total >= caster->room) {
        free(caster->hits);
        free(caster->rows);
        caster->room = total + total / 4 + 1;
        caster->hits = calloc(caster->room, sizeof *caster->hits);
        caster->rows = calloc(caster->room, HIT_COLUMNS * sizeof *caster->rows);
    }
    RaylaneHit *hit = caster->hits;
    if (!hit || !caster->rows)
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

static void fill_row(Caster *caster, size_t index, size_t ray)
{
    const RaylaneHit *hit = &caster->hits[index];
    const double *position = hit->position, *normal = hit->normal;
    const double row[HIT_COLUMNS] = {(double)ray,    hit->t,    position[0], position[1], position[2],
                                     normal[0],      normal[1], normal[2],   hit->front,  hit->object,
                                     hit->primitive, hit->u,    hit->v};
    /* Adding zero turns -0, which a flipped normal is full of, into 0. */
    for (size_t i = 0; i < HIT_COLUMNS; i++)
        caster->rows[index * HIT_COLUMNS + i] = row[i] + 0.0;
}

/* These two fill the caster's rows and count them. `first` is the number of the batch's first ray. */
static RaylaneStatus cast_nearest(Caster *caster, const RaylaneRays *rays, size_t first, size_t *rows,
                                  RaylaneError *error)
{
    RaylaneHits hits;
    if (!make_room(caster, rays->count, &hits))
        return no_memory(error);
    const RaylaneStatus status = raylane_cast(caster->scene, rays, &hits, error);
    if (status != RAYLANE_OK)
        return status;
    caster->invalid_rays += hits.invalid_rays;
    caster->stalled_rays += hits.stalled_rays;
    for (*rows = 0; *rows < rays->count; ++*rows)
        fill_row(caster, *rows, first + *rows);
    return RAYLANE_OK;
}

static RaylaneStatus cast_through(Caster *caster, const RaylaneRays *rays, size_t first, size_t *rows,
                                  RaylaneError *error)
{
    if (!caster->offsets)
        caster->offsets = calloc(BATCH_HITS + 1, sizeof *caster->offsets);
    if (!caster->offsets)
        return no_memory(error);
    RaylaneAllHits all = {.offsets = caster->offsets, .allocate = make_room, .user = caster};
    const RaylaneStatus status = raylane_cast_all(caster->scene, rays, &all, error);
    if (status != RAYLANE_OK)
        return status;
    caster->invalid_rays += all.invalid_rays;
    caster->stalled_rays += all.stalled_rays;
    *rows = 0;
    for (size_t ray = 0; ray < rays->count; ray++)
        for (; *rows < all.offsets[ray + 1]; ++*rows)
            fill_row(caster, *rows, first + ray);
    return RAYLANE_OK;
}

static RaylaneStatus cast_batches(Caster *caster, const RaylaneTable *table, RaylaneError *error)
{
    RaylaneStatus status = RAYLANE_OK;
    for (size_t first = 0, batch = FIRST_BATCH_RAYS; first < table->rows && status == RAYLANE_OK;) {
        const RayRow *ray = (const RayRow *)table->values + first;
        const RaylaneRays rays = {.count = batch < table->rows - first ? batch : table->rows - first,
                                  .origins = {ray->origin, sizeof *ray},
                                  .directions = {ray->direction, sizeof *ray},
                                  .tmin = {&ray->tmin, sizeof *ray},
                                  .tmax = {&ray->tmax, sizeof *ray},
                                  .both_sides = caster->any};
        size_t rows = 0;
        status = (caster->all ? cast_through : cast_nearest)(caster, &rays, first, &rows, error);
        if (status == RAYLANE_OK)
            status = raylane_table_writer_append(caster->writer, caster->rows, rows, error);
        first += rays.count;
        batch = rows > rays.count ? 1 + BATCH_HITS * rays.count / rows : BATCH_HITS;
    }
    return status;
}

static RaylaneStatus write_hits(Caster *caster, const RaylaneTable *rays, const char *output, unsigned threads,
                                RaylaneError *error)
{
    const RaylaneTableWriterOptions options = {hit_names, HIT_COLUMNS, threads};
    RaylaneStatus status = raylane_table_writer_open(output, &options, &caster->writer, error);
    if (status == RAYLANE_OK)
        status = raylane_table_writer_close(caster->writer, cast_batches(caster, rays, error), error);
    if (status == RAYLANE_OK && caster->invalid_rays)
        print_warning("%zu of %zu rays miss because they have a NaN, an infinite origin or direction, or no direction",
                      caster->invalid_rays, rays->rows);
    if (status == RAYLANE_OK && caster->stalled_rays)
        print_warning("marches through a field that ran out of steps, and count as hits there: %zu",
                      caster->stalled_rays);
    free(caster->hits);
    free(caster->rows);
    free(caster->offsets);
    return status;
}

static int run(char **words)
{
    const char *rays_path = NULL, *output = "-";
    Caster caster = {0};
    const Option options[] = {
        {"--rays", NULL, "R", "the rays: CSV, .npy, or - for standard input", .text = &rays_path},
        {"--any", NULL, NULL, "what blocks each ray; the backs of one-sided objects do too", .flag = &caster.any},
        {"--all", NULL, NULL, "every hit of each ray, nearest first; a miss has no row", .flag = &caster.all},
        {"--output", "-o", "PATH", "write a .csv or .npy file (default: CSV to standard output)", .text = &output},
        {0},
    };
    const Arguments arguments = parse_arguments(&cast_command, options, words);
    if (!rays_path)
        exit_with_usage(&cast_command, "cast needs rays: --rays rays.csv, or --rays - for standard input");
    if (caster.any && caster.all)
        exit_with_usage(&cast_command, "give --any or --all, not both");
    if (!raylane_is_table_path(output))
        exit_with_usage(&cast_command, "the output's name must end in .csv or .npy, unlike \"%s\"", output);
    require_output(&cast_command, output, (const char *[]){arguments.file, rays_path}, 2);

    RaylaneError error;
    RaylaneTable rays = {0};
    RaylaneDocument *document = NULL;
    RaylaneStatus status = load_document(&arguments, FOR_GEOMETRY, &document, &error);
    if (status == RAYLANE_OK) {
        protect_document(&cast_command, output, document);
        status = raylane_table_load(rays_path, &ray_layout, &printed_warnings, &rays, &error);
    }
    if (status == RAYLANE_OK)
        status = raylane_scene_commit(raylane_document_scene(document), NULL, &error);
    if (status == RAYLANE_OK) {
        caster.scene = raylane_document_scene(document);
        status = write_hits(&caster, &rays, output, arguments.threads, &error);
    }
    raylane_table_free(&rays);
    raylane_document_destroy(document);
    return exit_status(status, &error);
}

const Command cast_command = {
    .name = "cast",
    .summary = "find where rays meet a scene or model",
    .usage = "FILE --rays R [--any | --all] [-o PATH]",
    .description = "Finds where each ray first meets FILE.\n" ABOUT_FILE "\n"
                   "A ray's row is ox,oy,oz,dx,dy,dz[,tmin,tmax], with or without a header.\n"
                   "A hit's row is ray,t,x,y,z,nx,ny,nz,front,object,primitive,u,v.\n"
                   "t is in units of the ray's direction. A miss has t = inf and ids of -1.\n",
    .examples = "echo 0,0,10,0,0,-1 | raylane cast part.stl --rays -\n"
                "raylane cast terrain.ply --rays rays.npy -o hits.npy\n"
                "raylane cast room.yaml --rays sight-lines.csv --any\n"
                "raylane cast part.stl --rays probes.csv --all -o crossings.csv\n",
    .run = run,
};
