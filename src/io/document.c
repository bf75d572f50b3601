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

static RaylaneStatus fill_from_file(RaylaneDocument *document, const void *path, RaylaneError *error)
{
    const bool is_scene_file = rl_has_extension(path, ".yaml") || rl_has_extension(path, ".yml");
    if (is_scene_file)
        note_file(document, path);
    RL_TRY((is_scene_file ? rl_fill_from_scene_file : rl_fill_from_model)(document, path, error));
    return document->lost_a_file ? rl_no_memory(error) : RAYLANE_OK;
}

static RaylaneStatus fill_built_in(RaylaneDocument *document, const void *is_demo, RaylaneError *error)
{
    document->needs_light = !is_demo;
    return is_demo ? rl_fill_with_demo(document, error) : RAYLANE_OK;
}

RaylaneStatus rl_create_document(const RaylaneDocumentOptions *options, DocumentFiller *fill, const void *source,
                                 RaylaneDocument **document, RaylaneError *error)
{
    RaylaneDocument *made = *document = malloc(sizeof *made);
    if (!made)
        return rl_no_memory(error);
    *made = (RaylaneDocument){.up = vec3(0, 1, 0)};
    if (options)
        made->options = *options;
    const FloatMode callers = float_mode_enter();
    RaylaneStatus status = raylane_scene_create(&made->options.scene, &made->scene, error);
    if (status == RAYLANE_OK)
        status = raylane_look_create(&made->look, error);
    if (status == RAYLANE_OK)
        status = fill(made, source, error);
    float_mode_leave(callers);
    if (status != RAYLANE_OK) {
        raylane_document_destroy(made);
        *document = NULL;
    }
    return status;
}

RaylaneStatus raylane_document_load(const char *path, const RaylaneDocumentOptions *options, RaylaneDocument **document,
                                    RaylaneError *error)
{
    *document = NULL;
    return path ? rl_create_document(options, fill_from_file, path, document, error)
                : rl_bad_input(error, "the path is null");
}

RaylaneStatus raylane_document_demo(const RaylaneDocumentOptions *options, RaylaneDocument **document,
                                    RaylaneError *error)
{
    return rl_create_document(options, fill_built_in, &(bool){true}, document, error);
}

RaylaneStatus raylane_document_create(const RaylaneDocumentOptions *options, RaylaneDocument **document,
                                      RaylaneError *error)
{
    return rl_create_document(options, fill_built_in, NULL, document, error);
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
