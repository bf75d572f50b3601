/* From a mesh's rim to its lid. */
#include "measure/lid.h"

#include "base/median.h"
#include "measure/rim.h"

#include <stdlib.h>

typedef LIST(Vec3) CornerList;

/* Halving a loop makes most triangles slivers along the rim, which count for little from anywhere. */
static bool span_stretch(const Mesh *mesh, const uint32_t *loop, size_t last, CornerList *corners)
{
    if (last < 2)
        return true;
    const size_t middle = last / 2;
    return list_push(corners, mesh->vertices[loop[0]]) && list_push(corners, mesh->vertices[loop[middle]]) &&
           list_push(corners, mesh->vertices[loop[last]]) && span_stretch(mesh, loop, middle, corners) &&
           span_stretch(mesh, loop + middle, last - middle, corners);
}

/* As many edges reach each vertex as leave it, so a path along unused ones can only end by meeting itself. */
static bool span_rim(const Mesh *mesh, const EdgeList *rim, CornerList *corners)
{
    /* All of these count from 1, with 0 for none. */
    uint32_t *first_edges = calloc(2 * (mesh->vertex_count + rim->count) + 1, sizeof(uint32_t));
    if (!first_edges)
        return false;
    uint32_t *depths = first_edges + mesh->vertex_count, *next_edges = depths + mesh->vertex_count,
             *path = next_edges + rim->count;
    for (uint32_t i = 0; i < rim->count; i++) {
        next_edges[i] = first_edges[rim->items[i].from];
        first_edges[rim->items[i].from] = i + 1;
    }
    bool has_memory = true;
    for (size_t i = 0; has_memory && i < rim->count; i++) {
        uint32_t vertex = rim->items[i].from, length = 0;
        while (has_memory && first_edges[vertex]) {
            path[length++] = vertex;
            depths[vertex] = length;
            const uint32_t edge = first_edges[vertex] - 1;
            first_edges[vertex] = next_edges[edge];
            vertex = rim->items[edge].to;
            if (!depths[vertex])
                continue;
            const uint32_t start = depths[vertex] - 1;
            has_memory = span_stretch(mesh, path + start, length - start - 1, corners);
            while (length > start)
                depths[path[--length]] = 0;
        }
    }
    free(first_edges);
    return has_memory;
}

static Vec3 framed_corner(const Lid *lid, uint32_t triangle, int corner)
{
    return frame_point(&lid->tree.frame, mesh_corner(lid->mesh, triangle, corner));
}

static Vec3 twice_area(const Lid *lid, uint32_t triangle)
{
    const Vec3 first = framed_corner(lid, triangle, 0);
    return vec3_cross(vec3_sub(framed_corner(lid, triangle, 1), first),
                      vec3_sub(framed_corner(lid, triangle, 2), first));
}

/* About the centroid, where a dipole fits best. */
static Patch make_patch(const Lid *lid, const BoxedItem *items, size_t count)
{
    Vec3 center = vec3(0, 0, 0), moment = center;
    double weight = 0, square = 0;
    for (size_t i = 0; i < count; i++) {
        for (int corner = 0; corner < 3; corner++)
            center = vec3_along(center, framed_corner(lid, items[i].id, corner), items[i].weight);
        moment = vec3_along(moment, twice_area(lid, items[i].id), 1 / (8 * PI));
        weight += items[i].weight;
    }
    center = vec3_scale(center, 1 / (3 * weight));
    for (size_t i = 0; i < 3 * count; i++) {
        const Vec3 spoke = vec3_sub(framed_corner(lid, items[i / 3].id, (int)(i % 3)), center);
        square = greater(vec3_dot(spoke, spoke), square);
    }
    const Bounds bounds = boxed_bounds(items, count);
    const double padding = 0x1p-18 * bounds_reach(bounds) + 0x1p-40;
    Patch patch = {.radius = (float)(sqrt(square) + padding),
                   .area = (float)(weight / (8 * PI)),
                   .triangle = count == 1 ? (int32_t)items[0].id : -1};
    for (int axis = 0; axis < 3; axis++) {
        patch.center[axis] = (float)center.at[axis];
        patch.min[axis] = (float)(bounds.min.at[axis] - padding);
        patch.max[axis] = (float)(bounds.max.at[axis] + padding);
        patch.moment[axis] = (float)moment.at[axis];
    }
    return patch;
}

/* Only every other halving makes a patch, so that each has four parts. */
static void add_patches(Lid *lid, BoxedItem *items, size_t count, bool is_patch)
{
    const size_t place = lid->patches.count;
    if (is_patch || count == 1)
        lid->patches.items[lid->patches.count++] = make_patch(lid, items, count);
    if (count > 1) {
        rl_part_at_median(items, count, boxed_bounds(items, count));
        add_patches(lid, items, count / 2, !is_patch);
        add_patches(lid, items + count / 2, count - count / 2, !is_patch);
    }
    if (is_patch || count == 1)
        lid->patches.items[place].next = (uint32_t)lid->patches.count;
}

static bool make_patches(Lid *lid)
{
    const size_t triangles = lid->mesh->triangle_count;
    BoxedItem *items = calloc(triangles, sizeof *items);
    const bool has_memory = items && list_reserve(&lid->patches, 2 * triangles);
    size_t count = 0;
    for (uint32_t i = 0; has_memory && i < triangles; i++) {
        items[count] = (BoxedItem){bounds_empty(), vec3_length(twice_area(lid, i)), i};
        for (int corner = 0; corner < 3; corner++)
            items[count].bounds = bounds_with(items[count].bounds, framed_corner(lid, i, corner));
        count += items[count].weight > 0;
    }
    if (count)
        add_patches(lid, items, count, true);
    free(items);
    return has_memory;
}

static void release_lid(Annex *annex)
{
    Lid *lid = (Lid *)annex;
    free(lid->mesh);
    free(lid->tree.rows);
    free(lid->patches.items);
    free(lid);
}

static bool fill_lid(const RaylaneScene *scene, const Mesh *mesh, Lid *lid)
{
    *lid = (Lid){{release_lid}, rl_mesh_bounds(mesh, &rl_identity)};
    EdgeList rim = {0};
    CornerList corners = {0};
    bool has_memory = rl_find_rim(mesh, &rim) && (!rim.count || span_rim(mesh, &rim, &corners));
    if (has_memory && corners.count) {
        const RaylaneMesh source = {{corners.items}, corners.count, .triangle_count = corners.count / 3};
        has_memory = rl_mesh_copy(&source, NULL, &lid->mesh, NULL) == RAYLANE_OK &&
                     scene->kernels->build_triangle_tree(lid->mesh, &(BuildOptions){scene->pool}, &lid->tree, NULL) ==
                         RAYLANE_OK &&
                     make_patches(lid);
    }
    free(rim.items);
    free(corners.items);
    return has_memory;
}

Annex *rl_make_lid(const RaylaneScene *scene, const Object *mesh)
{
    Lid *lid = malloc(sizeof *lid);
    if (!lid)
        return NULL;
    if (fill_lid(scene, mesh->data.block, lid))
        return &lid->annex;
    release_lid(&lid->annex);
    return NULL;
}
