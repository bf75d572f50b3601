/* The tests that make a plane into a disc, a triangle, a polygon or the top of a box. */
#include "lab.h"

#include <math.h>

/* In the order of the page's list. */
enum { DISC, TRIANGLE, POLYGON, BOX };

static const double radius = 2;

/* These are in the plane's frame, and anticlockwise seen from its front. */
static const double triangle[][3] = {{-2, 0, 1.5}, {2.25, 0, 1}, {-0.5, 0, -2}};
static const double pentagon[][3] = {
    {-1.25, 0, 1.75}, {1.25, 0, 1.75}, {2.25, 0, -0.25}, {0, 0, -2}, {-2.25, 0, -0.25}};
static const RaylaneBox box = {{-2, -1.5, -1.5}, {2, 0, 1.5}};

static void turn_to_world(const double own[3], double weight, double world[3])
{
    const RaylaneTransform place = world_from_plane();
    for (int i = 0; i < 3; i++)
        world[i] = place.rows[i][0] * own[0] + place.rows[i][1] * own[1] + place.rows[i][2] * own[2] +
                   place.rows[i][3] * weight;
}

static RaylanePlane plane_in_world(const double point[3], const double normal[3])
{
    RaylanePlane plane = {0};
    turn_to_world(point, 1, plane.point);
    turn_to_world(normal, 0, plane.normal);
    return plane;
}

/* Negative behind it. */
static double height_above(RaylanePlane plane, const double point[3])
{
    RaylaneScene *scene = new_scene();
    MUST(raylane_add_plane, scene, &plane, NULL);
    return take_signed_distance(scene, point);
}

static void test_disc(const double point[3])
{
    RaylaneScene *scene = new_scene();
    MUST(raylane_add_sphere, scene, &(RaylaneSphere){{lab_plane.point[0], lab_plane.point[1]}, radius}, NULL);
    report_number("radius", radius);
    report_number("spoke", take_signed_distance(scene, point) + radius);
}

static void test_edges(const double (*corners)[3], size_t count, const double point[3])
{
    for (size_t i = 0; i < count; i++) {
        const double *from = corners[i], *to = corners[(i + 1) % count];
        const double inward[] = {to[2] - from[2], 0, from[0] - to[0]};
        report_numbers("edge", (double[]){from[0], from[2], height_above(plane_in_world(from, inward), point)}, 3);
    }
}

/* A ray that runs along a slab is in it for every t, or for none. */
static void test_slabs(void)
{
    double overlap[] = {-INFINITY, INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        const double normal[] = {axis == 0, axis == 1, axis == 2};
        const RaylanePlane low = plane_in_world(box.min, normal), high = plane_in_world(box.max, normal);
        RaylanePlaneHit at_low, at_high;
        MUST(raylane_intersect_plane, &lab_ray, &low, 0, &at_low);
        MUST(raylane_intersect_plane, &lab_ray, &high, 0, &at_high);
        const double always = at_low.numerator <= 0 && at_high.numerator >= 0 ? INFINITY : -INFINITY;
        const bool runs_along = isinf(at_low.t);
        const double enter = runs_along ? -always : fmin(at_low.t, at_high.t),
                     leave = runs_along ? always : fmax(at_low.t, at_high.t);
        report_numbers("slab", (double[]){enter, leave, box.min[axis], box.max[axis]}, 4);
        overlap[0] = fmax(overlap[0], enter);
        overlap[1] = fmin(overlap[1], leave);
    }
    report_numbers("overlap", overlap, 2);
}

static RaylaneScene *scene_of_shape(int kind, bool is_one_sided)
{
    const RaylaneTransform place = world_from_plane();
    const RaylaneObjectOptions options = {&place, .sides = is_one_sided ? RAYLANE_SIDES_FRONT : RAYLANE_SIDES_BOTH};
    RaylaneScene *scene = new_scene();
    if (kind == DISC)
        MUST(raylane_add_disc, scene, &(RaylaneDisc){.normal = {0, 1, 0}, radius}, &options);
    else if (kind == TRIANGLE)
        MUST(raylane_add_mesh, scene, &(RaylaneMesh){{triangle}, 3, .triangle_count = 1}, &options);
    else if (kind == POLYGON)
        MUST(raylane_add_polygon, scene, &(RaylanePolygon){pentagon[0], 5}, &options);
    else
        MUST(raylane_add_box, scene, &box, &options);
    return scene;
}

EXPORT(void, meet_shape, int kind, bool is_one_sided)
{
    const RaylaneHit hit = take_hit(scene_of_shape(kind, is_one_sided));
    report_hit(&hit);
    report_number("culled", hit.object < 0 && take_hit(scene_of_shape(kind, false)).object >= 0);

    RaylanePlaneHit on_plane;
    MUST(raylane_intersect_plane, &lab_ray, &lab_plane, 0, &on_plane);
    report_number("across", height_above(plane_in_world((double[3]){0}, (double[]){1, 0, 0}), on_plane.position));
    if (kind == DISC)
        test_disc(on_plane.position);
    else if (kind == BOX)
        test_slabs();
    else
        test_edges(kind == TRIANGLE ? triangle : pentagon, kind == TRIANGLE ? 3 : 5, on_plane.position);
}
