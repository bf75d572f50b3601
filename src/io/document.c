#include "io/document.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "io/path.h"

#include <raylane/image.h>

#include <stdlib.h>
#include <string.h>

static void note_file(void *user, const char *path)
{
    RaylaneDocument *document = user;
    char *copy = strdup(path);
    if (!copy || !list_push(&document->files, copy)) {
        free(copy);
        document->lost_a_file = true;
    }
}

RaylaneFileLog rl_document_file_log(RaylaneDocument *document)
{
    return (RaylaneFileLog){note_file, document};
}

RaylaneStatus rl_document_read_bitmap(RaylaneDocument *document, const char *path, RaylaneBitmap *bitmap,
                                      RaylaneError *error)
{
    note_file(document, path);
    return document->lost_a_file ? rl_no_memory(error) : raylane_bitmap_load(path, bitmap, error);
}

const char *raylane_document_file(const RaylaneDocument *document, size_t index)
{
    return index < document->files.count ? document->files.items[index] : NULL;
}

static RaylaneStatus fill(RaylaneDocument *document, const char *path, RaylaneError *error)
{
    RL_TRY(raylane_scene_create(&document->options.scene, &document->scene, error));
    RL_TRY(raylane_look_create(&document->look, error));
    if (!path)
        return rl_fill_with_demo(document, error);
    const bool is_scene_file = rl_has_extension(path, ".yaml") || rl_has_extension(path, ".yml");
    if (is_scene_file)
        note_file(document, path);
    RL_TRY((is_scene_file ? rl_fill_from_scene_file : rl_fill_from_model)(document, path, error));
    return document->lost_a_file ? rl_no_memory(error) : RAYLANE_OK;
}

/* With no path, this makes the built-in scene. */
static RaylaneStatus create(const char *path, const RaylaneDocumentOptions *options, RaylaneDocument **document,
                            RaylaneError *error)
{
    *document = malloc(sizeof **document);
    if (!*document)
        return rl_no_memory(error);
    **document = (RaylaneDocument){.up = vec3(0, 1, 0)};
    if (options)
        (*document)->options = *options;
    const FloatMode callers = float_mode_enter();
    const RaylaneStatus status = fill(*document, path, error);
    float_mode_leave(callers);
    if (status != RAYLANE_OK) {
        raylane_document_destroy(*document);
        *document = NULL;
    }
    return status;
}

RaylaneStatus raylane_document_load(const char *path, const RaylaneDocumentOptions *options, RaylaneDocument **document,
                                    RaylaneError *error)
{
    *document = NULL;
    return path ? create(path, options, document, error) : rl_bad_input(error, "the path is null");
}

RaylaneStatus raylane_document_demo(const RaylaneDocumentOptions *options, RaylaneDocument **document,
                                    RaylaneError *error)
{
    return create(NULL, options, document, error);
}

void raylane_document_destroy(RaylaneDocument *document)
{
    if (!document)
        return;
    raylane_scene_destroy(document->scene);
    raylane_look_destroy(document->look);
    for (size_t i = 0; i < document->files.count; i++)
        free(document->files.items[i]);
    free(document->files.items);
    free(document->cameras.items);
    free(document);
}

RaylaneScene *raylane_document_scene(RaylaneDocument *document)
{
    return document->scene;
}

RaylaneLook *raylane_document_look(RaylaneDocument *document)
{
    return document->look;
}
