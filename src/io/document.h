/* What the files that fill and stage a document share. */
#pragma once

#include "base/list.h"
#include "base/vec3.h"

#include <raylane/document.h>
#include <raylane/model.h>

struct RaylaneDocument {
    RaylaneScene *scene;
    RaylaneLook *look;
    RaylaneDocumentOptions options;
    LIST(RaylaneCamera) cameras;
    LIST(char *) files;
    Vec3 up;
    bool needs_light;
    bool needs_ground;
    bool lost_a_file; /* for want of memory to note it */
    bool is_staged;
};

typedef RaylaneStatus DocumentFiller(RaylaneDocument *document, const void *source, RaylaneError *error);

/* Makes an empty document and fills it. On failure `document` is null. `options` may be null. */
RaylaneStatus rl_create_document(const RaylaneDocumentOptions *options, DocumentFiller *fill, const void *source,
                                 RaylaneDocument **document, RaylaneError *error);

/* For model options: adds each file to the document's list. */
RaylaneFileLog rl_document_file_log(RaylaneDocument *document);

/* Loads a picture that the user's own scene file or options name. */
RaylaneStatus rl_document_read_bitmap(RaylaneDocument *document, const char *path, RaylaneBitmap *bitmap,
                                      RaylaneError *error);

/* Loads a model file with the document's options. */
RaylaneStatus rl_document_read_model(RaylaneDocument *document, const char *path, RaylaneModel *model,
                                     RaylaneError *error);

/* Adds a model as the next object, with its own materials. `options` may be null. */
RaylaneStatus rl_document_add_model(RaylaneDocument *document, const RaylaneModel *model,
                                    const RaylaneObjectOptions *options, RaylaneError *error);

/* Each of these fills an empty document. */
RaylaneStatus rl_fill_from_model(RaylaneDocument *document, const char *path, RaylaneError *error);
RaylaneStatus rl_fill_from_scene_file(RaylaneDocument *document, const char *path, RaylaneError *error);
RaylaneStatus rl_fill_with_demo(RaylaneDocument *document, RaylaneError *error);
