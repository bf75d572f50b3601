#include "measure/drums.h"

#include <stdlib.h>

typedef struct Fitting {
    Float3 center, axis;
    Floats lowest, highest, widest;
} Fitting;

/* An unused lane has a corner of NaN, and so is never taken. */
static void take_in(const char *rows, Ref ref, Fitting *fitting)
{
    if ((ref & REF_KIND) == REF_NODE) {
        for (int slot = 0; slot < LANES; slot++)
            if ((Ref)node_at(rows, ref)->children[slot] != REF_END)
                take_in(rows, (Ref)node_at(rows, ref)->children[slot], fitting);
        return;
    }
    const Floats(*axes)[3] = block_at(rows, ref)->axes;
    const Float3 first = float3_sub(float3(axes[0][0], axes[1][0], axes[2][0]), fitting->center);
#pragma GCC unroll 3
    for (int corner = 0; corner < 3; corner++) {
        const Bearing bearing =
            bearing_from(fitting->axis,
                         corner ? float3_add(first, float3(axes[0][corner], axes[1][corner], axes[2][corner])) : first);
        const Mask is_used = floats_le(floats(0), bearing.square);
        fitting->lowest = floats_max_among(is_used, -bearing.height, fitting->lowest);
        fitting->highest = floats_max_among(is_used, bearing.height, fitting->highest);
        fitting->widest = floats_max_among(is_used, bearing.square, fitting->widest);
    }
}

SIMD_INLINE float greatest_lane(Floats a)
{
    return -floats_least(-a)[0];
}

static void fit_drum(const char *rows, const Node *node, int slot, Vec3 normal, Drums *drums)
{
    const Vec3 axis = vec3_reach(normal) > 0 ? vec3_unit(normal) : vec3(0, 0, 1);
    Fitting fitting = {.axis = float3_of(axis), floats(-INFINITY), floats(-INFINITY)};
    for (int i = 0; i < 3; i++)
        fitting.center.at[i] = floats((node->planes[i][0][slot] + node->planes[i][1][slot]) / 2);
    take_in(rows, (Ref)node->children[slot], &fitting);
    const float below = fmaxf(greatest_lane(fitting.lowest), -4), above = fmaxf(greatest_lane(fitting.highest), -below);
    const float radius = sqrtf(greatest_lane(fitting.widest));
    /* Room for every rounding, here and in squares_to_drums. */
    const float padding =
        0x1p-19F * (radius + fabsf(below) + fabsf(above) + (float)vec3_reach(float3_lane(&fitting.center, 0))) +
        0x1p-50F;
    for (int i = 0; i < 3; i++) {
        drums->axis.at[i][slot] = fitting.axis.at[i][0];
        drums->center.at[i][slot] = fitting.center.at[i][0] + fitting.axis.at[i][0] * (above - below) / 2;
    }
    drums->radius[slot] = radius + padding;
    drums->half_height[slot] = (above + below) / 2 + padding;
}

/* Returns the sum of the triangles' normals, each as long as twice its area. */
static Vec3 fit_drums(const char *rows, Ref ref, DrumSet *set)
{
    Vec3 sum = vec3(0, 0, 0);
    if (ref & REF_BLOCK) {
        const Floats(*axes)[3] = block_at(rows, ref)->axes;
        const Float3 normals =
            float3_cross(float3(axes[0][1], axes[1][1], axes[2][1]), float3(axes[0][2], axes[1][2], axes[2][2]));
        FOR_EACH_LANE (lane, mask_bits(ints_lt(ints(-1), block_at(rows, ref)->ids)))
            sum = vec3_add(sum, float3_lane(&normals, lane));
        return sum;
    }
    const Node *node = node_at(rows, ref);
    Drums *drums = &set->nodes[node_number(ref)];
    *drums = (Drums){0};
    for (int slot = 0; slot < LANES; slot++) {
        if ((Ref)node->children[slot] == REF_END)
            continue;
        const Vec3 normal = fit_drums(rows, (Ref)node->children[slot], set);
        fit_drum(rows, node, slot, normal, drums);
        sum = vec3_add(sum, normal);
    }
    return sum;
}

static void release_drums(Annex *annex)
{
    free(annex);
}

Annex *rl_make_drums(const RaylaneScene *scene, const Object *mesh)
{
    (void)scene;
    const Tree *tree = &mesh->asset->tree;
    DrumSet *set = rl_allocate(1, sizeof *set + tree->node_count * sizeof(Drums));
    if (!set)
        return NULL;
    set->annex.release = release_drums;
    if (tree->rows)
        fit_drums(tree->rows, 0, set);
    return &set->annex;
}
