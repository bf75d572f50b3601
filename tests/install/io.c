/* A user's program on libraylane-io: reads ball.yaml, casts a ray, and renders ball.png. */
#include <raylane/document.h>
#include <raylane/image.h>
#include <raylane/raylane.h>
#include <stdio.h>

int main(void)
{
    const double origin[3] = {0, 0, 5}, direction[3] = {0, 0, -1};
    const RaylaneRays rays = {.count = 1, .origins = {.data = origin}, .directions = {.data = direction}};
    double t;
    RaylaneHits hits = {.t = &t};
    float pixels[9 * 9 * 3];
    const RaylaneImage image = {9, 9, pixels};

    RaylaneDocument *document = NULL;
    RaylaneCamera camera;
    RaylaneError error;
    const bool failed = raylane_document_load("ball.yaml", NULL, &document, &error) ||
                        raylane_document_stage(document, NULL, &camera, &error) ||
                        raylane_scene_commit(raylane_document_scene(document), NULL, &error) ||
                        raylane_cast(raylane_document_scene(document), &rays, &hits, &error) ||
                        raylane_render(raylane_document_scene(document), raylane_document_look(document), &camera, NULL,
                                       &image, &error) ||
                        raylane_image_save("ball.png", &image, &error);
    raylane_document_destroy(document);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("t = %g\n", t);
    return 0;
}
