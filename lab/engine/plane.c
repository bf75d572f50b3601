/* One ray and one plane. */
#include "lab.h"

#include <raylane/measure.h>

#include <math.h>
#include <stdlib.h>

RaylaneRay lab_ray;
RaylanePlane lab_plane;

/* A page has no environment. */
char *getenv(const char *name)
{
    (void)name;
    return NULL;
}

RaylaneScene *new_scene(void)
{
    RaylaneScene *scene;
    MUST(raylane_scene_create, NULL, &scene);
    return scene;
}

double take_signed_distance(RaylaneScene *scene, const double point[3])
{
    double distance;
    MUST(raylane_scene_commit, scene, NULL);
    MUST(raylane_nearest, scene, &(RaylanePoints){1, .positions = {point}},
         &(RaylaneNearest){.signed_distance = &distance});
    raylane_scene_destroy(scene);
    return distance;
}

RaylaneHit take_hit(RaylaneScene *scene)
{
    RaylaneHit hit;
    MUST(raylane_scene_commit, scene, NULL);
    MUST(raylane_cast_one, scene, &lab_ray, &hit);
    raylane_scene_destroy(scene);
    return hit;
}

static double normal_length(void)
{
    return hypot(lab_plane.normal[0], lab_plane.normal[1]);
}

RaylaneTransform world_from_plane(void)
{
    const double x = lab_plane.normal[0] / normal_length(), y = lab_plane.normal[1] / normal_length();
    return (RaylaneTransform){{{y, x, 0, lab_plane.point[0]}, {-x, y, 0, lab_plane.point[1]}, {0, 0, 1, 0}}};
}

void report_hit(const RaylaneHit *hit)
{
    report_number("t", hit->t);
    report_numbers("position", hit->position, 3);
    report_numbers("normal", hit->normal, 3);
    report_number("front", hit->front);
    report_number("object", hit->object);
    report_number("primitive", hit->primitive);
    report_numbers("uv", (double[]){hit->u, hit->v}, 2);
}

/* A `tmax` of 0 is no limit. */
EXPORT(void, set_ray, double x, double y, double z, double dx, double dy, double tmax)
{
    lab_ray = (RaylaneRay){{x, y, z}, {dx, dy}, .tmax = tmax};
}

EXPORT(void, set_plane, double x, double y, double nx, double ny)
{
    lab_plane = (RaylanePlane){{x, y}, {nx, ny}};
}

EXPORT(void, meet_plane, void)
{
    RaylanePlaneHit hit;
    MUST(raylane_intersect_plane, &lab_ray, &lab_plane, 0, &hit);
    report_text("case", raylane_plane_case_name(hit.kind));
    report_number("numerator", hit.numerator);
    report_number("denominator", hit.denominator);
    report_number("t", hit.t);
    report_numbers("position", hit.position, 3);
    report_number("front", hit.front);

    RaylaneScene *scene = new_scene();
    MUST(raylane_add_plane, scene, &lab_plane, NULL);
    report_number("distance", take_signed_distance(scene, lab_ray.origin));
    report_number("approach", -hit.denominator / normal_length());
}
