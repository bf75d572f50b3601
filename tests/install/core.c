/* A user's program on the core: a cast and a render. It is both C and C++. */
#include <raylane/raylane.h>
#include <stdio.h>

int main(void)
{
    static RaylaneSphere ball;
    ball.radius = 1;
    static RaylaneSky sky;
    sky.color[0] = sky.color[1] = sky.color[2] = 0.25;
    static RaylaneCamera camera;
    camera.eye[2] = 5;

    const double direction[3] = {0, 0, -1};
    static RaylaneRays rays;
    rays.count = 1;
    rays.origins.data = camera.eye;
    rays.directions.data = direction;
    double t;
    static RaylaneHits hits;
    hits.t = &t;
    float pixels[9][9][3];
    const RaylaneImage image = {9, 9, &pixels[0][0][0]};

    RaylaneScene *scene = NULL;
    RaylaneLook *look = NULL;
    RaylaneError error;
    const bool failed = raylane_scene_create(NULL, &scene, &error) || raylane_add_sphere(scene, &ball, NULL, &error) ||
                        raylane_scene_commit(scene, NULL, &error) || raylane_cast(scene, &rays, &hits, &error) ||
                        raylane_look_create(&look, &error) || raylane_set_sky(look, &sky, &error) ||
                        raylane_render(scene, look, &camera, NULL, &image, &error);
    raylane_look_destroy(look);
    raylane_scene_destroy(scene);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("t = %g, sky = %.2f, the ball is %s\n", t, pixels[0][0][0], pixels[4][4][0] < 0.24 ? "darker" : "unseen");
    return 0;
}
