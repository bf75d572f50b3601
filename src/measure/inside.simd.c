/* Inside means a winding number that does not round to zero. A closed mesh's is the sum of a ray's crossings. An open
 * mesh less its lid is closed, so its own is that sum plus the lid's solid angle. This is the generalised winding
 * number of Jacobson, Kavan and Sorkine-Hornung (2013), at a cost that grows with the holes and not with the mesh. */
#include "measure/inside.h"

/* The shortest way out. */
static Heading choose_heading(const Bounds *bounds, Vec3 point)
{
    double least = INFINITY;
    int best = 0;
    for (int face = 0; face < 6; face++) {
        const double gap =
            face % 2 ? bounds->max.at[face / 2] - point.at[face / 2] : point.at[face / 2] - bounds->min.at[face / 2];
        best = gap < least ? face : best;
        least = lesser(gap, least);
    }
    return (Heading){least < 0 ? -1 : best / 2, best % 2 * 2 - 1};
}

/* Rough sums decide nearly every point, and each of these stages takes those that the last left near a half. */
static const struct {
    Rigor rigor;
    double margin;
} stages[] = {{{1.5F, 16}, 0.2}, {{2, 128}, 0.04}, {{4, 2048}, 0.004}, {{12, 0x1p16F}, 0.0002}, {{64, 0x1p24F}, 0}};

/* The sums hold the crossings with the mesh less the lid. `unsure` gains the points that are too near the lid. */
static uint64_t weigh_lid(const Lid *lid, const Windings *windings, uint64_t asked, uint64_t *unsure, double *steps)
{
    uint64_t inside = 0;
    for (size_t stage = 0; asked && stage < sizeof stages / sizeof *stages; stage++) {
        double angles[WINDOW];
        *unsure |= rl_sum_solid_angles(lid, windings->points, asked, stages[stage].rigor, angles, steps);
        asked &= ~*unsure;
        FOR_EACH_IN_WINDOW (i, asked) {
            const double excess = fabs(windings->sums[i] + angles[i]) - 0.5;
            inside |= (uint64_t)(excess > stages[stage].margin) << i;
            asked ^= (uint64_t)(fabs(excess) > stages[stage].margin) << i;
        }
    }
    return inside;
}

/* The winding number does not jump at a lid, though its two parts do. So a point on a lid is moved a little. */
static uint64_t find_in_mesh(Winder *winder, const Object *object, Vec3 *points, uint64_t asked)
{
    static const Vec3 nudges[] = {{{0.47, 0.61, 0.64}}, {{-0.83, 0.29, 0.48}}, {{0.22, -0.91, 0.35}}};
    const Lid *lid = (const Lid *)object->asset->annexes[ANNEX_LID];
    Windings windings;
    windings.points = points;
    uint64_t inside = 0;
    for (size_t round = 0; asked && round < sizeof nudges / sizeof *nudges; round++) {
        FOR_EACH_IN_WINDOW (i, asked) {
            windings.headings[i] = choose_heading(&lid->bounds, points[i]);
            windings.sums[i] = 0;
            asked ^= (uint64_t)(windings.headings[i].axis < 0) << i;
        }
        inside |= rl_count_crossings(winder, object->data.block, &object->asset->tree, asked, 1, &windings);
        asked &= ~inside;
        if (!lid->mesh) {
            FOR_EACH_IN_WINDOW (i, asked)
                inside |= (uint64_t)(windings.sums[i] != 0) << i;
            break;
        }
        double steps[WINDOW] = {0};
        uint64_t unsure = 0;
        rl_count_crossings(winder, lid->mesh, &lid->tree, asked, -1, &windings);
        inside |= weigh_lid(lid, &windings, asked, &unsure, steps);
        asked = unsure;
        FOR_EACH_IN_WINDOW (i, asked)
            points[i] = vec3_along(points[i], nudges[round], greater(steps[i], 0x1p-48 * vec3_reach(points[i])));
    }
    return inside;
}

static bool is_in_facets(const Form *form, Vec3 point)
{
    int sum = 0;
    for (size_t i = 0; i < form->triangle_count; i++) {
        const int crossing =
            rl_exact_crossing(point, (Heading){2, 1}, form->vertices[facet_vertex(form, i, 0)],
                              form->vertices[facet_vertex(form, i, 1)], form->vertices[facet_vertex(form, i, 2)]);
        if (crossing == ON_SURFACE)
            return true;
        sum += crossing;
    }
    return sum != 0;
}

static bool is_in_form(const Form *form, Vec3 point)
{
    const Vec3 spoke = vec3_sub(point, form->center);
    if (form->kind == FORM_HALF_SPACE)
        return vec3_dot(form->normal, spoke) <= form->offset;
    if (form->kind == FORM_FACETS)
        return is_in_facets(form, point);
    const double scale = doubles_normalizer(doubles(form->radius))[0];
    return vec3_length(vec3_scale(spoke, scale)) <= form->radius * scale;
}

static uint64_t find_in_field(const Shape *shape, const Object *object, Vec3 *points, uint64_t asked)
{
    size_t count = 0;
    FOR_EACH_IN_WINDOW (i, asked)
        points[count++] = points[i];
    double values[WINDOW];
    shape->find_distances(&object->data, points, count, values);
    uint64_t inside = 0;
    count = 0;
    FOR_EACH_IN_WINDOW (i, asked)
        inside |= (uint64_t)(values[count++] <= 0) << i;
    return inside;
}

uint64_t rl_find_inside(Winder *winder, int32_t id, const Vec3 *points, uint64_t asked)
{
    const Object *object = &winder->scene->world.objects[id];
    const Shape *shape = object_shape(winder->scene, object);
    Vec3 own[WINDOW];
    FOR_EACH_IN_WINDOW (i, asked) {
        own[i] = object->placement ? placement_point_from_world(object->placement, points[i]) : points[i];
        asked ^= (uint64_t)(object->placement && !vec3_is_finite(own[i])) << i;
    }
    if (object->kind == SHAPE_MESH)
        return find_in_mesh(winder, object, own, asked);
    Form form;
    shape->find_form(&object->data, &form);
    if (form.kind == FORM_FIELD)
        return find_in_field(shape, object, own, asked);
    uint64_t inside = 0;
    FOR_EACH_IN_WINDOW (i, form.is_sheet ? 0 : asked)
        inside |= (uint64_t)is_in_form(&form, own[i]) << i;
    return inside;
}
