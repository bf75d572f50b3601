/* A tile: LANES x LANES rays that share an origin (central) or a direction (parallel), traced through a mesh as one
 * frustum, with the triangles drawn as a rasteriser would draw them.
 *
 * Space is turned so that z is the major axis, flipped so that the rays head for +z, and sheared so that the tile's
 * middle ray is the z axis. A ray is then two small numbers (p, q): it is the line (p z, q z, z) if central, and
 * (p, q, z) if parallel. Depth is held as closeness, 1 / z or -z, which is linear in p and q across a triangle. */
#pragma once

#include "trace/batch.h"

/* A group is one vector of rays: two packs, one above the other. A tile has LANES groups, two across. */
enum { GROUPS = LANES };

/* A tile with too few rows repeats its last. */
SIMD_INLINE uint32_t pack_of(Patch patch, int group, int half)
{
    const uint32_t row = (uint32_t)(group / 2 * 2 + half);
    return patch.first + (row < patch.rows ? row : patch.rows - 1) * patch.row_step + group % 2;
}

/* More than any closeness in a tree. */
#define VERY_CLOSE 0x1p100f

/* What the rays of a group have seen. Each triangle's closeness is known between a least and a most. */
typedef struct Group {
    Floats p, q;
    Floats start;         /* the closeness at which each ray's range starts */
    Floats first, second; /* the two greatest "mosts" among the triangles that may be hit */
    Floats assured;       /* the greatest "least" among those that surely are */
    Ints triangle;        /* the one that gave `first`; -1 while that is the end of the range */
    Ints skipped;
} Group;

typedef struct Tile {
    Group groups[GROUPS];
    Floats group_p, group_q;                              /* each group's middle */
    Floats group_assured;                                 /* the least of each group */
    float group_reach_p, group_reach_q, reach_p, reach_q; /* how far p and q go from a group's middle, and from 0 */

    Batch *batch; /* these three say where contacts go, when all hits are wanted */
    Patch patch;
    int32_t mesh;

    bool is_central;
    bool has_starts; /* some range starts past the origin, or some triangle is skipped */
    float culled;    /* a triangle is hidden if this times its turn is positive */
    int axes[3];
    double heading;
    double slopes[2];
    Vec3 origin;     /* of the middle ray, turned */
    double blur;     /* how far double rounding may misplace a ray */
    double rounding; /* of the frame */
} Tile;

/* Walks the tree and draws what the frustum meets. Returns false if it gave up, since single rays would be faster. */
#define rl_draw_tree SIMD_NAME(rl_draw_tree)
bool rl_draw_tree(const Tree *tree, Tile *tile, int32_t *stack, ptrdiff_t key_offset);

typedef enum TileOutcome { TILE_TRACED, NOT_A_TILE, TILE_TOO_COSTLY } TileOutcome;

/* Sets a tile from a patch that is two packs wide, in the tree of the mesh `id`, or in the tree of objects if that is
 * -1. It sets the patch's rulers too. `best` has an item for each of the batch's packs: the t of each ray's best hit so
 * far. Returns false if the rays form no tile. */
#define rl_set_tile SIMD_NAME(rl_set_tile)
bool rl_set_tile(Batch *batch, int32_t id, Patch patch, const Doubles *best, Tile *tile);

/* Sets the patch's findings in one mesh. The rays that are answered cease to be pending. */
#define rl_trace_tile_in_mesh SIMD_NAME(rl_trace_tile_in_mesh)
TileOutcome rl_trace_tile_in_mesh(Batch *batch, int32_t id, Patch patch, const Doubles *best);

/* Sets the patch's results in a world of many objects. The rays that are answered cease to be pending. */
#define rl_trace_tile_in_world SIMD_NAME(rl_trace_tile_in_world)
TileOutcome rl_trace_tile_in_world(Batch *batch, Patch patch);
