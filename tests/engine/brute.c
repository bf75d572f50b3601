#include "brute.h"

typedef struct Long3 {
    long double x, y, z;
} Long3;

static Long3 between(const double from[3], const double to[3])
{
    return (Long3){(long double)to[0] - from[0], (long double)to[1] - from[1], (long double)to[2] - from[2]};
}

static long double dot(Long3 a, Long3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static Long3 cross(Long3 a, Long3 b)
{
    return (Long3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

double distance_between(const double a[3], const double b[3])
{
    return (double)sqrtl(dot(between(a, b), between(a, b)));
}

TestMesh transformed_mesh(const TestMesh *mesh, const RaylaneTransform *transform)
{
    TestMesh moved = {allocate(mesh->vertex_count, sizeof *moved.vertices),
                      allocate(mesh->triangle_count, sizeof *moved.triangles), mesh->vertex_count,
                      mesh->triangle_count};
    const double(*rows)[4] = transform->rows, zero[3] = {0};
    for (size_t i = 0; i < 3 * mesh->vertex_count; i++)
        moved.vertices[i / 3][i % 3] =
            (double)dot(between(zero, rows[i % 3]), between(zero, mesh->vertices[i / 3])) + rows[i % 3][3];
    const bool is_mirrored = dot(between(zero, rows[0]), cross(between(zero, rows[1]), between(zero, rows[2]))) < 0;
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
        moved.triangles[i / 3][i % 3] = mesh->triangles[i / 3][is_mirrored ? 2 - i % 3 : i % 3];
    return moved;
}

double distance_to_triangle(const TestMesh *mesh, size_t triangle, const double point[3])
{
    const double *corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = mesh->vertices[mesh->triangles[triangle][i]];
    const Long3 normal = cross(between(corners[0], corners[1]), between(corners[0], corners[2]));
    if (dot(normal, normal) == 0)
        return NAN;
    long double least = INFINITY;
    bool is_over = true;
    for (int i = 0; i < 3; i++) {
        const Long3 edge = between(corners[i], corners[(i + 1) % 3]), spoke = between(corners[i], point),
                    turned = cross(edge, spoke);
        const bool is_beside = dot(edge, spoke) > 0 && dot(edge, spoke) < dot(edge, edge);
        const long double square = is_beside ? dot(turned, turned) / dot(edge, edge) : dot(spoke, spoke);
        least = square < least ? square : least;
        is_over &= dot(turned, normal) > 0;
    }
    const double height = fabs((double)dot(normal, between(corners[0], point))) / sqrt((double)dot(normal, normal));
    return fmin(is_over ? height : INFINITY, sqrt((double)least));
}

double distance_to_mesh(const TestMesh *mesh, const double point[3])
{
    double least = INFINITY;
    for (size_t i = 0; i < mesh->triangle_count; i++)
        least = fmin(least, distance_to_triangle(mesh, i, point));
    return least;
}

double winding_number(const TestMesh *mesh, const double point[3])
{
    double sum = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const Long3 a = between(point, mesh->vertices[mesh->triangles[i][0]]),
                    b = between(point, mesh->vertices[mesh->triangles[i][1]]),
                    c = between(point, mesh->vertices[mesh->triangles[i][2]]);
        const double to_a = sqrt((double)dot(a, a)), to_b = sqrt((double)dot(b, b)), to_c = sqrt((double)dot(c, c));
        sum += atan2((double)dot(a, cross(b, c)),
                     (double)(to_a * to_b * to_c + dot(a, b) * to_c + dot(b, c) * to_a + dot(c, a) * to_b));
    }
    return sum / (2 * PI);
}

Found *find_batch(const RaylaneScene *scene, const RaylanePoints *points)
{
    Found *found = allocate(points->count, sizeof *found);
    RaylaneNearest nearest = {.signed_distance = &found->distance,
                              .inside = &found->inside,
                              .position = found->position,
                              .normal = found->normal,
                              .object = &found->object,
                              .primitive = &found->primitive,
                              .stride = sizeof *found};
    assert_ok(raylane_nearest(scene, points, &nearest, NULL));
    return found;
}

Found find(const RaylaneScene *scene, double x, double y, double z)
{
    Found *all = find_batch(scene, &(RaylanePoints){1, .positions = {(double[]){x, y, z}}});
    const Found found = *all;
    free(all);
    return found;
}

double *random_points(Random *random, size_t count, double center, double reach)
{
    double *points = allocate(count, 3 * sizeof *points);
    for (size_t i = 0; i < 3 * count; i++)
        points[i] = center + random_between(random, -reach, reach);
    return points;
}
