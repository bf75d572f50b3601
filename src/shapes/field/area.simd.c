/* A ray of a grid along one axis stands for its cell's area over the normal's component there. Counting the three axes
 * by the squares of those components counts each patch once. */
#include "shapes/field/march.h"

enum { FEWEST_RAYS = 4096, MOST_RAYS = 1 << 18 };

static double weigh_crossing(const Errand *errand, int axis, const RaylaneTransform *transform)
{
    const Pack3 point = pack3_of(vec3_add(errand->origin, vec3_scale(errand->direction, errand->t)));
    Doubles value;
    Pack3 gradient;
    rl_field_gradient(errand->data->block, &point, &value, &gradient);
    const Vec3 normal = vec3_unit(pack3_lane(&gradient, 0));
    if (!vec3_is_finite(normal))
        return 0;
    const Vec3 across = vec3_unit(vec3_cross(normal, fabs(normal.x) < 0.5 ? vec3(1, 0, 0) : vec3(0, 1, 0)));
    return fabs(normal.at[axis]) * transform_area(transform, across, vec3_cross(normal, across));
}

static double weigh_errands(Errand errands[MAX_ERRANDS], int axis, const RaylaneTransform *transform)
{
    double sum = 0;
    for (unsigned count = MAX_ERRANDS, kept; count > 0; count = kept) {
        rl_march_errands(errands, count);
        kept = 0;
        for (Errand *errand = errands; errand < errands + count; errand++)
            if (errand->hit && !errand->stalled) {
                sum += weigh_crossing(errand, axis, transform);
                errand->tmin = nextafter(errand->t, INFINITY);
                errand->resumes = true;
                errands[kept++] = *errand;
            }
    }
    return sum;
}

double rl_estimate_area(const ShapeData *data, const RaylaneTransform *transform)
{
    const Program *program = data->block;
    const Vec3 size = vec3_sub(program->bounds.max, program->bounds.min);
    const size_t rays = (size_t)lesser(greater(256.0 * (double)program->count, FEWEST_RAYS), MOST_RAYS);
    double area = 0;
    for (int axis = 0; axis < 3; axis++)
        for (size_t first = 0; first < rays; first += MAX_ERRANDS) {
            const int u = (axis + 1) % 3, v = (axis + 2) % 3;
            Errand errands[MAX_ERRANDS];
            for (size_t i = 0; i < MAX_ERRANDS; i++) {
                /* A lattice by the golden ratio, which lines up with no repeat. */
                const double place = (double)(first + i) + 0.5;
                errands[i] =
                    (Errand){program->bounds.min, vec3(axis == 0, axis == 1, axis == 2), -INFINITY, INFINITY, data};
                errands[i].origin.at[u] += size.at[u] * place / (double)rays;
                errands[i].origin.at[v] += size.at[v] * fmod(place * 0.6180339887498949, 1);
            }
            area += weigh_errands(errands, axis, transform) * size.at[u] * size.at[v] / (double)rays;
        }
    return area;
}
