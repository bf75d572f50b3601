/* A table of rays in, a table of hits out: what cast and sweep share. */
#pragma once

#include "table_job.h"

#include <raylane/cast.h>

typedef struct HitTable {
    TableJob job;
    RaylaneHit *hits; /* the engine fills these, and they are written as rows */
    size_t room;
    size_t stalled;
} HitTable;

/* Sets the job's layout and columns, runs it, and returns the exit status. */
int run_hit_table(HitTable *table, const Arguments *arguments);

RaylaneRays rays_of(const double *rows, size_t count);

/* Points every field at room for `total` hits. `table` is a HitTable. */
bool make_room_for_hits(void *table, size_t total, RaylaneHits *fields);

/* Adds the row of the hit in that place. */
void add_hit_row(HitTable *table, size_t place, size_t ray);

/* Adds a row for each of `count` rays, from ray `first` on. */
void add_hit_rows(HitTable *table, const RaylaneHits *hits, size_t first, size_t count);

#define ABOUT_HIT_TABLES                                                        \
    "A ray's row is ox,oy,oz,dx,dy,dz[,tmin,tmax], with or without a header.\n" \
    "A hit's row is ray,t,x,y,z,nx,ny,nz,front,object,primitive,u,v.\n"         \
    "t is in units of the ray's direction. A miss has t = inf and ids of -1.\n"
