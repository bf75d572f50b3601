/* Scenes: add objects, commit, then query. A committed scene is safe to query from many threads at once; changing and
 * committing need the scene to themselves. Every call copies what it is given. */
#ifndef RAYLANE_SCENE_H
#define RAYLANE_SCENE_H

#include "common.h"

typedef struct RaylaneScene RaylaneScene;

/* Instruction sets, narrowest first. The baseline is SSE2 or NEON. */
typedef enum RaylaneIsa { RAYLANE_ISA_BEST, RAYLANE_ISA_BASELINE, RAYLANE_ISA_AVX2, RAYLANE_ISA_AVX512 } RaylaneIsa;

typedef enum RaylaneQuality {
    RAYLANE_QUALITY_DEFAULT,
    RAYLANE_QUALITY_HIGH /* a slower build that also splits triangles: faster rays among long or large ones */
} RaylaneQuality;

typedef struct RaylaneSceneOptions {
    unsigned threads;         /* 0 means every core that the process may use */
    RaylaneIsa isa;           /* a cap, as is the environment variable RAYLANE_ISA=baseline|avx2|avx512 */
    RaylaneWarnings warnings; /* told of triangles that are left out */
    RaylaneQuality quality;   /* of meshes' trees; it changes no answer */
} RaylaneSceneOptions;

/* `options` may be null. */
RAYLANE_API RaylaneStatus raylane_scene_create(const RaylaneSceneOptions *options, RaylaneScene **scene,
                                               RaylaneError *error);

/* `scene` may be null. */
RAYLANE_API void raylane_scene_destroy(RaylaneScene *scene);

/* Builds what queries need. Call it after the last change and before the next query. `progress` may be null. */
RAYLANE_API RaylaneStatus raylane_scene_commit(RaylaneScene *scene, const RaylaneProgress *progress,
                                               RaylaneError *error);

/* An affine map: world = rows * (x, y, z, 1). Mirrors and uneven scales are fine; it must be invertible. */
typedef struct RaylaneTransform {
    double rows[3][4];
} RaylaneTransform;

typedef enum RaylaneSides {
    RAYLANE_SIDES_BOTH,
    RAYLANE_SIDES_FRONT /* closest-hit rays pass through the back; it still blocks any-hit rays and is in all-hits */
} RaylaneSides;

typedef struct RaylaneObjectOptions {
    const RaylaneTransform *world_from_object; /* null means the identity */
    uint32_t mask;                             /* a ray sees the object if their masks share a bit; 0 means all bits */
    RaylaneSides sides;
} RaylaneObjectOptions;

/* The points P with normal . (P - point) = offset: give a point or an offset. The normal need not be unit and marks
 * the front. u and v are distances along the plane's own axes; on level ground they are world x and z. */
typedef struct RaylanePlane {
    double point[3];
    double normal[3];
    double offset;
} RaylanePlane;

/* u and v run from 0 to 1 across the square around the disc. */
typedef struct RaylaneDisc {
    double center[3];
    double normal[3];
    double radius;
} RaylaneDisc;

/* Convex and flat, anticlockwise seen from the front. u and v run from 0 to 1 across the rectangle around it, u along
 * the first edge. */
typedef struct RaylanePolygon {
    const double *vertices; /* x, y, z for each */
    size_t vertex_count;
} RaylanePolygon;

/* u and v run from 0 to 1 across each face. */
typedef struct RaylaneBox {
    double min[3];
    double max[3];
} RaylaneBox;

/* u is longitude and v is latitude, both from 0 to 1, with v = 1 at the top (+y). */
typedef struct RaylaneSphere {
    double center[3];
    double radius;
} RaylaneSphere;

/* Triangles, anticlockwise seen from the front. A hit's primitive is the triangle's place in `triangles`; u and v are
 * the weights of its second and third vertex. */
typedef struct RaylaneMesh {
    RaylaneArray vertices;
    size_t vertex_count;
    RaylanePrecision precision; /* of the vertices */
    const uint32_t *triangles;  /* three vertex indices each; null takes the vertices three at a time */
    size_t triangle_count;
} RaylaneMesh;

/* Each of these adds one object. Its id is the number of objects added before it. `options` may be null. */
RAYLANE_API RaylaneStatus raylane_add_plane(RaylaneScene *scene, const RaylanePlane *plane,
                                            const RaylaneObjectOptions *options, RaylaneError *error);
RAYLANE_API RaylaneStatus raylane_add_disc(RaylaneScene *scene, const RaylaneDisc *disc,
                                           const RaylaneObjectOptions *options, RaylaneError *error);
RAYLANE_API RaylaneStatus raylane_add_polygon(RaylaneScene *scene, const RaylanePolygon *polygon,
                                              const RaylaneObjectOptions *options, RaylaneError *error);
RAYLANE_API RaylaneStatus raylane_add_box(RaylaneScene *scene, const RaylaneBox *box,
                                          const RaylaneObjectOptions *options, RaylaneError *error);
RAYLANE_API RaylaneStatus raylane_add_sphere(RaylaneScene *scene, const RaylaneSphere *sphere,
                                             const RaylaneObjectOptions *options, RaylaneError *error);
RAYLANE_API RaylaneStatus raylane_add_mesh(RaylaneScene *scene, const RaylaneMesh *mesh,
                                           const RaylaneObjectOptions *options, RaylaneError *error);

/* Adds an object that shares the geometry of the object `source`. It takes nothing else from it: the transform, mask
 * and sides are those of `options`. */
RAYLANE_API RaylaneStatus raylane_add_instance(RaylaneScene *scene, int32_t source, const RaylaneObjectOptions *options,
                                               RaylaneError *error);

/* Replaces an object's transform, mask and sides. No mesh is rebuilt. `options` may be null. */
RAYLANE_API RaylaneStatus raylane_place_object(RaylaneScene *scene, int32_t object, const RaylaneObjectOptions *options,
                                               RaylaneError *error);

/* Other objects keep their ids, and instances of it keep its geometry. Its own id is not used again. */
RAYLANE_API RaylaneStatus raylane_remove_object(RaylaneScene *scene, int32_t object, RaylaneError *error);

typedef struct RaylaneMovedVertices {
    RaylaneArray vertices;
    size_t vertex_count; /* as many as the mesh has */
    RaylanePrecision precision;
    /* By default the next commit refits the mesh's tree, which is several times quicker than building it. Answers are
     * exact either way, but rays slow down once triangles have moved far from their former neighbours. */
    bool rebuild;
} RaylaneMovedVertices;

/* Gives a mesh, and every instance of it, new vertices for the same triangles. */
RAYLANE_API RaylaneStatus raylane_move_vertices(RaylaneScene *scene, int32_t object, const RaylaneMovedVertices *moved,
                                                RaylaneError *error);

/* The id that the next object will get. */
RAYLANE_API int32_t raylane_object_count(const RaylaneScene *scene);

typedef struct RaylaneSceneInfo {
    size_t objects;           /* not counting removed ones */
    size_t unbounded_objects; /* planes; they add nothing to the area or the bounds */
    size_t triangles;         /* counted again for each instance */
    double area;
    double bounds[2][3]; /* min and max in the world; min > max when nothing is bounded */
    size_t tree_bytes;   /* of the hierarchies built so far */
    RaylaneIsa isa;      /* the one in use */
    unsigned threads;
} RaylaneSceneInfo;

/* The `bounds` of that alone, without measuring areas. */
RAYLANE_API void raylane_scene_bounds(const RaylaneScene *scene, double bounds[2][3]);

/* Measures the scene, in time that grows with its triangles. It need not be committed. */
RAYLANE_API RaylaneSceneInfo raylane_scene_info(const RaylaneScene *scene);

/* "baseline", "avx2" or "avx512"; "best" for RAYLANE_ISA_BEST. */
RAYLANE_API const char *raylane_isa_name(RaylaneIsa isa);

#endif
