/* The grounded scene's picture, a little at a time, and the hit behind one of its pixels. */
#include "ground.h"

#include <raylane/image.h>
#include <raylane/scan.h>

#include <math.h>
#include <stdlib.h>

static struct {
    RaylaneScene *scene;
    RaylaneLook *look;
    RaylaneCamera camera;
    RaylaneFilm film;
    unsigned samples;
    uint8_t *bytes;
} job;

EXPORT(void, start_picture, unsigned width, unsigned height, unsigned samples)
{
    raylane_scene_destroy(job.scene);
    raylane_look_destroy(job.look);
    raylane_film_free(&job.film);
    free(job.bytes);
    job.scene = new_ground_scene();
    job.look = new_ground_look();
    job.camera = lab_ground.camera;
    job.film = (RaylaneFilm){width, height};
    job.samples = samples;
    MUST(raylane_film_create, &job.film);
    job.bytes = calloc((size_t)width * height, 3);
    if (!job.bytes)
        fail("out of memory");
}

static bool has_time_left(void *deadline, double done)
{
    (void)done;
    return milliseconds() < *(const double *)deadline;
}

/* Works for about that long, and reports how many samples every pixel has. */
EXPORT(void, expose, double span)
{
    const RaylaneRenderOptions options = {job.samples, .progress = {has_time_left, &(double){milliseconds() + span}}};
    RaylaneError error;
    const RaylaneStatus status = raylane_expose(job.scene, job.look, &job.camera, &options, &job.film, &error);
    if (status != RAYLANE_OK && status != RAYLANE_CANCELLED)
        fail(error.message);
    uint32_t fewest = UINT32_MAX;
    for (size_t i = 0; i < (size_t)job.film.width * job.film.height; i++)
        fewest = job.film.samples[i] < fewest ? job.film.samples[i] : fewest;
    report_number("samples", fewest);
}

/* Reports where the red, green and blue bytes are. */
EXPORT(void, develop, void)
{
    MUST(raylane_film_develop, &job.film, NULL, false, job.bytes);
    report_number("address", (double)(uintptr_t)job.bytes);
}

/* The ray through the pixel's centre, and its hit. */
EXPORT(void, pick, unsigned width, unsigned height, unsigned x, unsigned y)
{
    const double focal_length = height / (2 * tan(lab_ground.camera.fov * DEGREES / 2));
    static RaylaneSensorSpec spec;
    spec.camera = (RaylaneIntrinsics){focal_length, focal_length, .width = width, height};
    RaylaneTransform pose;
    MUST(raylane_aim_sensor, &spec, &lab_ground.camera, &pose);
    const double right = (x - (width - 1) / 2.0) / focal_length, down = (y - (height - 1) / 2.0) / focal_length;
    RaylaneRay ray = {0};
    for (int i = 0; i < 3; i++) {
        ray.origin[i] = pose.rows[i][3];
        ray.direction[i] = pose.rows[i][0] * right + pose.rows[i][1] * down + pose.rows[i][2];
    }
    RaylaneScene *scene = new_ground_scene();
    RaylaneHit hit;
    MUST(raylane_cast_one, scene, &ray, &hit);
    raylane_scene_destroy(scene);
    report_numbers("origin", ray.origin, 3);
    report_numbers("direction", ray.direction, 3);
    report_hit(&hit);
}
