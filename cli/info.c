/* raylane info: what a scene or model holds. */
#include "cli.h"

#include <raylane/measure.h>

#include <jansson.h>
#include <math.h>
#include <stdio.h>

static bool is_bounded(const RaylaneSceneInfo *info)
{
    return info->bounds[0][0] <= info->bounds[1][0];
}

static void print_point(const char *label, const double point[3])
{
    printf("%-11s%.15g %.15g %.15g\n", label, point[0] + 0.0, point[1] + 0.0, point[2] + 0.0);
}

static void print_text(const RaylaneSceneInfo *info, const RaylaneClosure *closure)
{
    printf("objects    %zu", info->objects);
    if (info->unbounded_objects)
        printf(" (%zu infinite, left out of the area and bounds)", info->unbounded_objects);
    printf("\ntriangles  %zu\narea       %.10g\n", info->triangles, info->area);
    if (closure->meshes && !closure->open_meshes)
        puts("closed     yes");
    else if (closure->meshes == 1)
        printf("closed     no: %zu open edges\n", closure->open_edges);
    else if (closure->meshes)
        printf("closed     no: %zu open edges in %zu of %zu meshes\n", closure->open_edges, closure->open_meshes,
               closure->meshes);
    if (is_bounded(info)) {
        const double *min = info->bounds[0], *max = info->bounds[1];
        print_point("min", min);
        print_point("max", max);
        printf("size       %.10g %.10g %.10g\n", max[0] - min[0], max[1] - min[1], max[2] - min[2]);
    }
    printf("engine     %s, %u %s\n", raylane_isa_name(info->isa), info->threads,
           info->threads == 1 ? "thread" : "threads");
}

/* JSON has no infinity. */
static json_t *json_number(double value)
{
    return isfinite(value) ? json_real(value + 0.0) : json_null();
}

static json_t *json_point(const double point[3])
{
    return json_pack("[ooo]", json_number(point[0]), json_number(point[1]), json_number(point[2]));
}

static RaylaneStatus print_json(const RaylaneSceneInfo *info, const RaylaneClosure *closure, RaylaneError *error)
{
    json_t *bounds =
        is_bounded(info) ? json_pack("[oo]", json_point(info->bounds[0]), json_point(info->bounds[1])) : json_null();
    json_t *root = json_pack(
        "{sI so so so sI sI sI ss si}", "triangles", (json_int_t)info->triangles, "area", json_number(info->area),
        "bounds", bounds, "closed", closure->meshes ? json_boolean(!closure->open_meshes) : json_null(), "open_edges",
        (json_int_t)closure->open_edges, "objects", (json_int_t)info->objects, "unbounded_objects",
        (json_int_t)info->unbounded_objects, "isa", raylane_isa_name(info->isa), "threads", (int)info->threads);
    if (!root)
        return no_memory(error);
    json_dumpf(root, stdout, 0);
    putchar('\n');
    json_decref(root);
    return RAYLANE_OK;
}

static int run(char **words)
{
    bool json = false;
    const Option options[] = {
        {"--json", NULL, NULL, "print one JSON object, with digits that round-trip", .flag = &json},
        {0},
    };
    const Arguments arguments = parse_arguments(&info_command, options, words);

    RaylaneError error;
    RaylaneDocument *document = NULL;
    RaylaneStatus status = load_document(&arguments, FOR_GEOMETRY, &document, &error);
    if (status != RAYLANE_OK)
        return exit_status(status, &error);
    const RaylaneSceneInfo info = raylane_scene_info(raylane_document_scene(document));
    RaylaneClosure closure;
    status = raylane_scene_closure(raylane_document_scene(document), &closure, &error);
    raylane_document_destroy(document);
    if (status == RAYLANE_OK && json)
        status = print_json(&info, &closure, &error);
    else if (status == RAYLANE_OK)
        print_text(&info, &closure);
    return status == RAYLANE_OK ? finish_printing() : exit_status(status, &error);
}

const Command info_command = {
    .name = "info",
    .summary = "give the triangles, area and bounds of a scene or model, and say if it is closed",
    .usage = "FILE [--json]",
    .description = "Describes FILE, in its own units.\n" ABOUT_FILE,
    .examples = "raylane info part.stl\n"
                "raylane info room.yaml --json\n",
    .run = run,
};
