/* The loops or the open chains of one section. In this folder, a step that returns false has no memory. */
#pragma once

#include "base/list.h"
#include "measure/section/point.h"

/* What a curve has beyond its polyline, for each unit of the polyline's length. */
typedef struct Bulge {
    double area, length;
} Bulge;

typedef struct Path {
    size_t first, count; /* its points; a loop repeats its first at the end */
    int32_t object;
    int32_t parent;
    bool is_doubtful; /* the triangles along a loop disagree on which way it runs */
    double area;      /* of a loop's polygon; positive if it runs anticlockwise */
    Bulge bulge;
} Path;

typedef struct Paths {
    LIST(Point) points;
    LIST(Path) paths;
} Paths;

typedef struct Outline {
    Paths loops, chains;
} Outline;

/* These make a path like `path` of the points from `path.first` on, without those that repeat or lie along a straight
 * line. If too few are left they are taken back. A loop's first point is not yet repeated, and those that `pinned`
 * marks stay. It may be null. */
bool rl_end_loop(Paths *loops, Path path, const bool *pinned);
bool rl_end_chain(Paths *chains, Path path);

void rl_reverse_points(Point *points, size_t count);

/* Parents are copied as they are. */
bool rl_append_paths(Paths *to, const Paths *from);

void rl_free_paths(Paths *paths);
