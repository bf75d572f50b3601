#include "measure/rim.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "scene/scene.h"

#include <raylane/measure.h>

#include <stdlib.h>
#include <string.h>

static uint64_t hash_place(Vec3 place)
{
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++) {
        uint64_t bits;
        memcpy(&bits, &(double){place.at[axis] + 0.0}, sizeof bits);
        hash = (hash ^ hash >> 32 ^ bits ^ bits >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return hash >> 32;
}

/* For each vertex, the first that lies in the same place. */
static uint32_t *weld_vertices(const Mesh *mesh)
{
    const size_t slots = 2 * mesh->vertex_count + 1;
    uint32_t *welds = calloc(mesh->vertex_count + 1, sizeof *welds), *table = calloc(slots, sizeof *table);
    for (uint32_t i = 0; welds && table && i < mesh->vertex_count; i++) {
        const Vec3 place = mesh->vertices[i];
        welds[i] = i;
        for (size_t slot = hash_place(place) * slots >> 32; vec3_is_finite(place);
             slot = slot + 1 < slots ? slot + 1 : 0) {
            if (!table[slot])
                table[slot] = i + 1;
            const Vec3 other = mesh->vertices[table[slot] - 1];
            if (other.x == place.x && other.y == place.y && other.z == place.z) {
                welds[i] = table[slot] - 1;
                break;
            }
        }
    }
    if (!table) {
        free(welds);
        return NULL;
    }
    free(table);
    return welds;
}

/* Edges filed under their lower vertex, as twice the higher one, plus 1 if they run toward the lower. */
typedef struct Filing {
    uint32_t *starts, *edges;
} Filing;

/* With no `edges` it counts those of each vertex. With them it moves each vertex's place from its end to its start. */
static void file_edges(const Mesh *mesh, const uint32_t *welds, Filing filing)
{
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        for (int i = 0; i < 3 && mesh_triangle_is_finite(mesh, triangle); i++) {
            const uint32_t from = welds[mesh->triangles[triangle][i]],
                           to = welds[mesh->triangles[triangle][(i + 1) % 3]];
            const uint32_t low = from < to ? from : to;
            if (filing.edges)
                filing.edges[--filing.starts[low]] = 2 * (from ^ to ^ low) + (to < from);
            else
                filing.starts[low]++;
        }
    }
}

static bool cancel_edges(size_t vertex_count, Filing filing, int32_t *balances, EdgeList *rim)
{
    for (uint32_t low = 0; low < vertex_count; low++) {
        for (uint32_t i = filing.starts[low]; i < filing.starts[low + 1]; i++)
            balances[filing.edges[i] / 2] += filing.edges[i] % 2 ? -1 : 1;
        balances[low] = 0;
        for (uint32_t i = filing.starts[low]; i < filing.starts[low + 1]; i++) {
            const uint32_t high = filing.edges[i] / 2;
            for (; balances[high]; balances[high] += balances[high] > 0 ? -1 : 1)
                if (!list_push(rim, balances[high] > 0 ? (Edge){low, high} : (Edge){high, low}))
                    return false;
        }
    }
    return true;
}

bool rl_find_rim(const Mesh *mesh, EdgeList *rim)
{
    uint32_t *welds = weld_vertices(mesh);
    const Filing filing = {calloc(mesh->vertex_count + 1, sizeof(uint32_t)),
                           calloc(3 * mesh->triangle_count + 1, sizeof(uint32_t))};
    bool has_memory = welds && filing.starts && filing.edges;
    if (has_memory) {
        file_edges(mesh, welds, (Filing){filing.starts});
        for (size_t i = 0; i < mesh->vertex_count; i++)
            filing.starts[i + 1] += filing.starts[i];
        file_edges(mesh, welds, filing);
        memset(welds, 0, mesh->vertex_count * sizeof *welds);
        has_memory = cancel_edges(mesh->vertex_count, filing, (int32_t *)welds, rim);
    }
    free(welds);
    free(filing.starts);
    free(filing.edges);
    return has_memory;
}

static int compare_pointers(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(const Mesh *));
}

RaylaneStatus raylane_scene_closure(const RaylaneScene *scene, RaylaneClosure *closure, RaylaneError *error)
{
    if (!scene || !closure)
        return rl_bad_input(error, "raylane_scene_closure needs a scene and a place for the answer");
    *closure = (RaylaneClosure){0};
    const void **meshes = calloc(scene->objects.count + 1, sizeof *meshes);
    if (!meshes)
        return rl_no_memory(error);
    for (size_t i = 0; i < scene->objects.count; i++)
        if (scene->objects.items[i].kind == SHAPE_MESH)
            meshes[closure->meshes++] = scene->objects.items[i].data.block;
    /* Instances then follow each other, and are looked at once. */
    qsort(meshes, closure->meshes, sizeof *meshes, compare_pointers);
    const FloatMode callers = float_mode_enter();
    EdgeList rim = {0};
    bool has_memory = true;
    for (size_t i = 0; has_memory && i < closure->meshes; i++) {
        if (i == 0 || meshes[i] != meshes[i - 1]) {
            rim.count = 0;
            has_memory = rl_find_rim(meshes[i], &rim);
        }
        closure->open_meshes += rim.count > 0;
        closure->open_edges += rim.count;
    }
    float_mode_leave(callers);
    free(rim.items);
    free(meshes);
    return has_memory ? RAYLANE_OK : rl_no_memory(error);
}
