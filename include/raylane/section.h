/* Sections of a scene by planes. docs/slicing.md says what a section means. */
#ifndef RAYLANE_SECTION_H
#define RAYLANE_SECTION_H

#include "scene.h"

/* For one call: planes or layers, and the points that they cut before those along straight lines are dropped. */
enum { RAYLANE_MAX_SECTIONS = 1000000, RAYLANE_MAX_SECTION_POINTS = 1 << 28 };

/* Give planes or a layer height. */
typedef struct RaylaneSlice {
    const double *planes; /* nx, ny, nz, d for each: the points P with n . P = d. n need not be unit. */
    size_t plane_count;

    /* Cuts the scene into layers this thick, from its lowest point up, each by the plane at its mid-height. */
    double layer_height;
    double layer_direction[3]; /* which way is up; zero means +z */

    /* How far a polyline may stray from a curve, as a share of the curve's radius or of half a field's size. From 1e-9
     * to 0.1; 0 means 1e-4. Meshes, boxes and polygons have no curves. */
    double tolerance;
    uint32_t mask;    /* an object is cut if their masks share a bit; 0 means all bits */
    unsigned threads; /* a cap on the scene's threads; 0 means none */
    RaylaneProgress progress;
    RaylaneWarnings warnings; /* told of objects that have no finite section */
} RaylaneSlice;

/* The polylines of all sections, in flat arrays. */
typedef struct RaylanePolylines {
    size_t count, point_count;
    size_t *section_offsets; /* section s has polylines section_offsets[s] to section_offsets[s + 1] - 1 */
    size_t *point_offsets;   /* polyline i has points point_offsets[i] to point_offsets[i + 1] - 1 */
    double *points;          /* x, y, z for each */
    double *lengths;         /* these two have an item for each polyline */
    int32_t *objects;        /* of a loop round several objects, the lowest */
} RaylanePolylines;

typedef struct RaylaneSections {
    size_t count;       /* one for each plane, in the order given, or for each layer, from the lowest */
    double *planes;     /* nx, ny, nz, d for each; a layer's n is unit */
    double *areas;      /* of what is inside any object */
    double *perimeters; /* the length of the loops, holes included */

    /* The boundary of that area, largest loop first. Seen from the side that n points to, outlines run anticlockwise
     * and holes clockwise. Loops may touch at points but do not cross, and the first point is not repeated. */
    RaylanePolylines loops;
    double *loop_areas;    /* negative for a hole */
    int32_t *loop_parents; /* the loop directly round each, counted from its section's first, or -1 */

    RaylanePolylines chains; /* what does not close: cuts through sheets, and through meshes with gaps */
} RaylaneSections;

/* The scene need not be committed. On failure `sections` is left empty. */
RAYLANE_API RaylaneStatus raylane_slice(const RaylaneScene *scene, const RaylaneSlice *slice, RaylaneSections *sections,
                                        RaylaneError *error);

/* Releases the arrays and leaves the sections empty. */
RAYLANE_API void raylane_sections_free(RaylaneSections *sections);

#endif
