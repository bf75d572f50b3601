/* Normals for smoothing groups. Each face counts by its angle at the vertex (Thürmer and Wüthrich, 1998), so that the
 * way it is split into triangles does not show. */
#include "io/model_draft.h"

#include <stdlib.h>

typedef struct Smoother {
    ModelDraft *draft;
    DraftAttribute *normals;
    uint32_t *latest;      /* for each vertex, one more than the index of its latest normal */
    size_t first_of_group; /* normals before this index belong to other groups */
} Smoother;

static int compare_runs(const void *first, const void *second)
{
    const SmoothingRun *a = first, *b = second;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    return (a->first_triangle > b->first_triangle) - (a->first_triangle < b->first_triangle);
}

static RaylaneStatus find_normal(Smoother *smoother, uint32_t vertex, uint32_t *index)
{
    if (smoother->latest[vertex] <= smoother->first_of_group) {
        RL_TRY(rl_draft_add_value(smoother->draft, RAYLANE_ATTRIBUTE_NORMAL, (const double[3]){0}));
        const size_t count = rl_draft_value_count(smoother->draft, RAYLANE_ATTRIBUTE_NORMAL);
        RL_TRY(rl_draft_check_count(smoother->draft, count, "normals"));
        smoother->latest[vertex] = (uint32_t)count;
    }
    *index = smoother->latest[vertex] - 1;
    return RAYLANE_OK;
}

static RaylaneStatus add_triangle(Smoother *smoother, size_t triangle)
{
    const uint32_t *corners = smoother->draft->triangles.items[triangle].corners;
    const Vec3 *vertices = smoother->draft->vertices.items;
    Vec3 edges[3];
    for (int i = 0; i < 3; i++)
        edges[i] = vec3_unit(vec3_sub(vertices[corners[(i + 1) % 3]], vertices[corners[i]]));
    const Vec3 normal = vec3_unit(vec3_cross(edges[0], edges[1]));
    for (int i = 0; i < 3 && vec3_is_finite(normal); i++) {
        uint32_t *index = &smoother->normals->corners.items[triangle].corners[i];
        RL_TRY(find_normal(smoother, corners[i], index));
        const double angle = acos(lesser(greater(-vec3_dot(edges[i], edges[(i + 2) % 3]), -1), 1));
        for (int axis = 0; axis < 3; axis++)
            smoother->normals->values.items[3 * (size_t)*index + axis] += (float)(angle * normal.at[axis]);
    }
    return RAYLANE_OK;
}

static RaylaneStatus add_runs(Smoother *smoother, const SmoothingRun *runs, size_t count)
{
    for (const SmoothingRun *run = runs; run < runs + count; run++) {
        if (run == runs || run->group != run[-1].group)
            smoother->first_of_group = rl_draft_value_count(smoother->draft, RAYLANE_ATTRIBUTE_NORMAL);
        for (size_t i = run->first_triangle; i < run->end && run->group != 0; i++)
            if (smoother->normals->corners.items[i].corners[0] == RAYLANE_NO_CORNER)
                RL_TRY(add_triangle(smoother, i));
    }
    return RAYLANE_OK;
}

RaylaneStatus rl_draft_smooth(ModelDraft *draft)
{
    SmoothingRun *runs = draft->smoothing.items;
    const size_t count = draft->smoothing.count;
    if (count == 0)
        return RAYLANE_OK;
    for (size_t i = 0; i < count; i++)
        runs[i].end = i + 1 < count ? runs[i + 1].first_triangle : draft->triangles.count;
    qsort(runs, count, sizeof *runs, compare_runs);

    DraftAttribute *normals = &draft->attributes[RAYLANE_ATTRIBUTE_NORMAL];
    const size_t given = normals->values.count;
    Smoother smoother = {draft, normals, calloc(draft->vertices.count, sizeof(uint32_t))};
    const RaylaneStatus status = smoother.latest && rl_pad_corners(normals, draft->triangles.count)
                                     ? add_runs(&smoother, runs, count)
                                     : rl_no_memory(draft->error);
    free(smoother.latest);
    for (size_t i = given; i < normals->values.count; i += 3) {
        float *sum = &normals->values.items[i];
        const Vec3 unit = vec3_unit(vec3(sum[0], sum[1], sum[2]));
        for (int axis = 0; axis < 3; axis++)
            sum[axis] = attribute_number(unit.at[axis]);
    }
    return status;
}
