/* Collision answers by brute force, in long double, and the library's own in one record. */
#pragma once

#include "support.h"

#include <raylane/measure.h>

/* The mesh with its vertices moved, and a mirror's triangles turned back. Release it with free_mesh. */
TestMesh transformed_mesh(const TestMesh *mesh, const RaylaneTransform *transform);

/* NaN for a triangle of no area. */
double distance_to_triangle(const TestMesh *mesh, size_t triangle, const double point[3]);
double distance_to_mesh(const TestMesh *mesh, const double point[3]);

/* The sum of the triangles' solid angles, in whole spheres. */
double winding_number(const TestMesh *mesh, const double point[3]);

double distance_between(const double a[3], const double b[3]);

typedef struct Found {
    double distance, position[3], normal[3]; /* the distance is signed */
    int32_t object, primitive;
    bool inside;
} Found;

/* For the caller to free. */
Found *find_batch(const RaylaneScene *scene, const RaylanePoints *points);
Found find(const RaylaneScene *scene, double x, double y, double z);

/* x, y, z for each, within `reach` of `center` along each axis; for the caller to free. */
double *random_points(Random *random, size_t count, double center, double reach);
