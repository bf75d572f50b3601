/* The same ray, marched through a field. */
#include "lab.h"

#include <raylane/field.h>
#include <raylane/section.h>

#include <math.h>

/* In the order of the page's list. All but the plane lie around its point, and turn with it. */
enum { PLANE, SPHERE, BOX, TORUS, BLOB };

enum { SHOWN_STEPS = 400 };

static const RaylaneField drops[] = {{RAYLANE_FIELD_SPHERE, .sphere = {{-0.9, -0.2, 0}, 1.1}},
                                     {RAYLANE_FIELD_SPHERE, .sphere = {{1.1, 0.4, 0}, 0.7}}};

static const RaylaneField fields[] = {
    [SPHERE] = {RAYLANE_FIELD_SPHERE, .sphere = {.radius = 1.5}},
    [BOX] = {RAYLANE_FIELD_BOX, .box = {{-1.5, -1, -1}, {1.5, 1, 1}}},
    [TORUS] = {RAYLANE_FIELD_TORUS, .torus = {.radius = 1.5, .tube_radius = 0.6}},
    [BLOB] = {RAYLANE_FIELD_UNION, .smoothness = 1, .children = drops, .child_count = 2},
};

static RaylaneScene *scene_of_field(int kind)
{
    const RaylaneTransform place = world_from_plane();
    RaylaneScene *scene = new_scene();
    if (kind == PLANE)
        MUST(raylane_add_field, scene, &(RaylaneField){RAYLANE_FIELD_PLANE, .plane = lab_plane}, NULL);
    else
        MUST(raylane_add_field, scene, &fields[kind], &(RaylaneObjectOptions){&place});
    return scene;
}

/* NaN for a field that has no closed form. */
static double analytic_distance(int kind)
{
    if (kind > BOX)
        return NAN;
    const RaylaneTransform place = world_from_plane();
    RaylaneScene *scene = new_scene();
    if (kind == PLANE)
        MUST(raylane_add_plane, scene, &lab_plane, NULL);
    else if (kind == SPHERE)
        MUST(raylane_add_sphere, scene, &fields[kind].sphere, &(RaylaneObjectOptions){&place});
    else
        MUST(raylane_add_box, scene, &fields[kind].box, &(RaylaneObjectOptions){&place});
    return take_hit(scene).t;
}

static void report_march(const char *name, const RaylaneMarch *march)
{
    report_numbers(name, (double[]){(double)march->step_count, march->t, march->end == RAYLANE_MARCH_STALLED}, 3);
}

EXPORT(void, march, int kind)
{
    static RaylaneStep steps[SHOWN_STEPS];
    RaylaneMarch plain = {true, steps, SHOWN_STEPS}, quick = {false};
    RaylaneScene *scene = scene_of_field(kind);
    MUST(raylane_march, scene, 0, &lab_ray, &plain);
    MUST(raylane_march, scene, 0, &lab_ray, &quick);
    raylane_scene_destroy(scene);
    for (size_t i = 0; i < plain.step_count && i < SHOWN_STEPS; i++)
        report_numbers("step", (double[]){steps[i].position[0], steps[i].position[1], steps[i].distance, steps[i].t},
                       4);
    report_march("plain", &plain);
    report_march("quick", &quick);
    report_number("analytic", analytic_distance(kind));
}

/* The loops, in the plane's frame, along which a bounded field has that value. */
EXPORT(void, outline, int kind, double level)
{
    RaylaneScene *scene = new_scene();
    MUST(raylane_add_field, scene,
         &(RaylaneField){RAYLANE_FIELD_OFFSET, .distance = level, .children = &fields[kind], .child_count = 1}, NULL);
    RaylaneSections sections;
    MUST(raylane_slice, scene, &(RaylaneSlice){(double[]){0, 0, 1, 0}, 1, .tolerance = 1e-3}, &sections);
    const size_t *offsets = sections.loops.point_offsets;
    for (size_t loop = 0; loop < sections.loops.count; loop++)
        report_numbers("loop", sections.loops.points + 3 * offsets[loop], 3 * (offsets[loop + 1] - offsets[loop]));
    raylane_sections_free(&sections);
    raylane_scene_destroy(scene);
}
