/* A scene, a look and a small picture, for tests of the renderer. Every helper fails the test if its call fails. */
#pragma once

#include <raylane/render.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define HALF_TURN 3.14159265358979323846

enum { STUDIO_MOST_PIXELS = 40 * 40 };

typedef struct Studio {
    RaylaneScene *scene;
    RaylaneLook *look;
    RaylaneCamera camera;
    RaylaneRenderOptions options;
    RaylaneImage image;
    float pixels[3 * STUDIO_MOST_PIXELS];
} Studio;

/* The studio starts empty and dark, with one pixel and a camera that looks down at the origin from a height of 1. Its
 * view is so narrow that the pixel sees a single point. */
int open_studio(void **state);
int close_studio(void **state);
#define studio_test(test) cmocka_unit_test_setup_teardown(test, open_studio, close_studio)

/* Starts again with an empty studio. */
Studio *reopen_studio(void **state);

#define assert_ok(call) assert_int_equal(call, RAYLANE_OK)

#define assert_near(actual, expected, tolerance)                    \
    do {                                                            \
        const double got = (actual), wanted = (expected);           \
        if (!(fabs(got - wanted) <= (tolerance)))                   \
            fail_msg("%s is %.9g, not %.9g", #actual, got, wanted); \
    } while (0)

RaylaneMaterial grey(RaylaneMaterialType type, double reflectance);

/* Gives the material to the object added last. */
void paint(Studio *studio, RaylaneMaterial material);

void add_ground(Studio *studio, double albedo);
void add_sun(Studio *studio, double x, double y, double z, double irradiance, double angle);
void set_sky(Studio *studio, double radiance);

/* Adds a square of two triangles, level at that height and facing up, from -size to size along x and z. */
void add_square(Studio *studio, double height, double size);

/* Moves the camera to look straight down at (x, 0, z). */
void look_down_at(Studio *studio, double x, double z, double height);

/* Commits, renders, and returns the mean of the red channel. */
double shoot(Studio *studio);
