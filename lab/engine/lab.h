/* What the page asks of the library. Each export answers by reporting named values, which engine.js gathers. */
#pragma once

#include <raylane/cast.h>

#define IMPORT(name) __attribute__((import_module("page"), import_name(#name))) name
#define EXPORT(type, name, ...)   \
    type lab_##name(__VA_ARGS__); \
    __attribute__((export_name(#name))) type lab_##name(__VA_ARGS__)

void IMPORT(report_numbers)(const char *name, const double *values, size_t count);
void IMPORT(report_text)(const char *name, const char *text);
/* Throws. */
_Noreturn void IMPORT(fail)(const char *message);
double IMPORT(milliseconds)(void);

static inline void report_number(const char *name, double value)
{
    report_numbers(name, &value, 1);
}

#define MUST(function, ...)                              \
    do {                                                 \
        RaylaneError error;                              \
        if (function(__VA_ARGS__, &error) != RAYLANE_OK) \
            fail(error.message);                         \
    } while (0)

/* The ray and the plane of the side view, which is the slice z = 0. */
extern RaylaneRay lab_ray;
extern RaylanePlane lab_plane;

RaylaneScene *new_scene(void);

/* From a point to the objects of a scene, which this commits and destroys. */
double take_signed_distance(RaylaneScene *scene, const double point[3]);

/* The same for the ray's nearest hit. */
RaylaneHit take_hit(RaylaneScene *scene);

/* Its origin is the plane's point, y is along the normal, and z is the world's. */
RaylaneTransform world_from_plane(void);

void report_hit(const RaylaneHit *hit);
