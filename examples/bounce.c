/* A ball bounces off a pyramid and along the ground. It prints its centre at each frame. After `make`:
 *     cc examples/bounce.c -Iinclude build/libraylane.a -lm -pthread -o build/bounce && build/bounce */
#include <raylane/measure.h>
#include <stdio.h>

static const double radius = 0.15, gravity = 9.81, springiness = 0.75, frame_time = 1.0 / 30;

typedef struct Ball {
    double center[3], velocity[3];
} Ball;

/* With the velocity as its direction, a sweep's t is in seconds. One frame may hold several bounces. */
static RaylaneStatus move_ball(const RaylaneScene *scene, Ball *ball, RaylaneError *error)
{
    double time_left = frame_time;
    ball->velocity[1] -= gravity * frame_time;
    for (int bounce = 0; bounce < 8 && time_left > 0; bounce++) {
        const RaylaneSweep sweep = {
            .rays = {1, .origins = {ball->center}, .directions = {ball->velocity}, .tmax = {&time_left}},
            .radii = {&radius},
            .leaves_contacts = true};
        double t, normal[3];
        const RaylaneStatus status = raylane_sweep(scene, &sweep, &(RaylaneHits){.t = &t, .normal = normal}, error);
        if (status != RAYLANE_OK)
            return status;

        const bool bounces = t <= time_left;
        const double flight = bounces ? t : time_left, *velocity = ball->velocity;
        const double approach = velocity[0] * normal[0] + velocity[1] * normal[1] + velocity[2] * normal[2];
        for (int axis = 0; axis < 3; axis++) {
            ball->center[axis] += velocity[axis] * flight;
            if (bounces)
                ball->velocity[axis] -= (1 + springiness) * approach * normal[axis];
        }
        time_left -= flight;
    }
    return RAYLANE_OK;
}

int main(void)
{
    const double corners[][3] = {{-1.5, 0, -1.5}, {-1.5, 0, 1.5}, {1.5, 0, 1.5}, {1.5, 0, -1.5}, {0, 0.6, 0}};
    const uint32_t triangles[] = {0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4};
    const RaylaneMesh pyramid = {{corners}, 5, RAYLANE_FLOAT64, triangles, 4};

    RaylaneScene *scene;
    RaylaneError error;
    bool failed = raylane_scene_create(NULL, &scene, &error) ||
                  raylane_add_plane(scene, &(RaylanePlane){.normal = {0, 1, 0}}, NULL, &error) ||
                  raylane_add_mesh(scene, &pyramid, NULL, &error) || raylane_scene_commit(scene, NULL, &error);
    Ball ball = {.center = {2, 2.5, 0}, .velocity = {-2.2, 0, 0}};
    puts("x,y,z");
    for (int frame = 0; frame < 150 && !failed; frame++) {
        printf("%.6f,%.6f,%.6f\n", ball.center[0], ball.center[1], ball.center[2]);
        failed = move_ball(scene, &ball, &error);
    }
    raylane_scene_destroy(scene);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    return failed;
}
