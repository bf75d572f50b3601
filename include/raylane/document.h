/* Documents: a scene and its look, read from a YAML scene file or from any model file. Part of libraylane-io.
 * docs/scenes.md describes scene files. */
#ifndef RAYLANE_DOCUMENT_H
#define RAYLANE_DOCUMENT_H

#include "render.h"

typedef struct RaylaneDocument RaylaneDocument;

typedef struct RaylaneDocumentOptions {
    RaylaneSceneOptions scene; /* its `warnings` also hear from the file readers */
    bool geometry_only;        /* as in RaylaneModelOptions; the look is then not fit to render */
    const char *root;          /* as in RaylaneModelOptions */
} RaylaneDocumentOptions;

/* Reads a scene file (.yaml or .yml) or a model. A model becomes object 0, or for glTF an object for each placed mesh,
 * in its file's own coordinates, with nothing added. The scene is not yet committed. `options` may be null. */
RAYLANE_API RaylaneStatus raylane_document_load(const char *path, const RaylaneDocumentOptions *options,
                                                RaylaneDocument **document, RaylaneError *error);

/* The built-in scene: a few shapes on a checkered ground. `options` may be null. */
RAYLANE_API RaylaneStatus raylane_document_demo(const RaylaneDocumentOptions *options, RaylaneDocument **document,
                                                RaylaneError *error);

/* An empty one, which is lit and framed as a scene file is. `options` may be null. */
RAYLANE_API RaylaneStatus raylane_document_create(const RaylaneDocumentOptions *options, RaylaneDocument **document,
                                                  RaylaneError *error);

/* Reads text in the form of a scene file, with any of its keys. Objects and lights are added, and a camera or a sky
 * replaces the document's. Paths start from the working folder. `first_object` gets the id of the first new object, and
 * may be null. After a failure, what came before the fault stays. */
RAYLANE_API RaylaneStatus raylane_document_add(RaylaneDocument *document, const char *text, int32_t *first_object,
                                               RaylaneError *error);

/* Adds one material, written as in a scene file, to the document's look. */
RAYLANE_API RaylaneStatus raylane_document_add_material(RaylaneDocument *document, const char *text, uint32_t *id,
                                                        RaylaneError *error);

/* A second document that shares the meshes and bitmaps of a committed one, so that staging it leaves the first as it
 * is. Objects may be added to it, but no vertices moved. The first must not change until this one is destroyed. */
RAYLANE_API RaylaneStatus raylane_document_borrow(const RaylaneDocument *lender, RaylaneDocument **document,
                                                  RaylaneError *error);

/* From malloc. */
typedef struct RaylaneBytes {
    void *data;
    size_t size;
} RaylaneBytes;

/* The whole document, needing no files, for sending to another process. It is no format for storing: only the same
 * version of the library on the same kind of processor reads it. A field's callback cannot be sent. */
RAYLANE_API RaylaneStatus raylane_document_pack(const RaylaneDocument *document, RaylaneBytes *bytes,
                                                RaylaneError *error);

/* The bytes are trusted, as a program's own memory is. They must be aligned as malloc aligns. `options` may be null. */
RAYLANE_API RaylaneStatus raylane_document_unpack(const RaylaneBytes *bytes, const RaylaneDocumentOptions *options,
                                                  RaylaneDocument **document, RaylaneError *error);

/* Destroys the scene and the look too. `document` may be null. */
RAYLANE_API void raylane_document_destroy(RaylaneDocument *document);

/* These belong to the document, and may be added to. */
RAYLANE_API RaylaneScene *raylane_document_scene(RaylaneDocument *document);
RAYLANE_API RaylaneLook *raylane_document_look(RaylaneDocument *document);

/* Every file that loading and staging have read, in order: the first is the document's own. Null past the last. */
RAYLANE_API const char *raylane_document_file(const RaylaneDocument *document, size_t index);

/* From where a view that frames the scene looks. Those from the front on are orthographic, unless a fov is given. */
typedef enum RaylaneView {
    RAYLANE_VIEW_DEFAULT, /* the file's camera, or else three-quarter */
    RAYLANE_VIEW_THREE_QUARTER,
    RAYLANE_VIEW_FRONT,
    RAYLANE_VIEW_BACK,
    RAYLANE_VIEW_LEFT,
    RAYLANE_VIEW_RIGHT,
    RAYLANE_VIEW_TOP,
    RAYLANE_VIEW_BOTTOM,
    RAYLANE_VIEW_ISO /* along a cube's diagonal */
} RaylaneView;

typedef struct RaylaneStageOptions {
    double aspect; /* the picture's width over its height; 0 means 1 */
    double up[3];  /* zero means +y for a scene file, and for a model the axis that it seems to stand along */

    RaylaneView view;
    unsigned camera;      /* which of the file's cameras, from 0 */
    const double *eye;    /* optional: x, y, z in place of the view's own */
    const double *target; /* the same; with an `eye` and no camera, the middle of the scene */
    double fov;           /* in place of the view's own; 0 keeps it */
    bool orthographic;
    /* Makes the view hold the scene from all round, and moves it on by `turn` degrees about the target. Light that the
     * stage has supplied goes with it. */
    bool turntable;
    double turn;

    const char *sky_image;   /* optional: a panorama that replaces the sky and the studio light */
    const double *sky_color; /* optional: red, green, blue for the same; with both, it multiplies the image */
    bool no_ground;
    RaylaneBackground background; /* of the film, which the ground is made to match */
} RaylaneStageOptions;

/* The size of picture that one of the file's cameras was measured at, or 0 by 0. */
RAYLANE_API void raylane_document_picture_size(const RaylaneDocument *document, unsigned camera, unsigned *width,
                                               unsigned *height);

/* Supplies what a picture needs and the file left out: a ground under a bare model, studio light where there is neither
 * sky nor lights, and a view that frames the scene. Nothing is moved. Sets `camera` to the file's own or to that view.
 * Call it before the commit; later calls only set the camera and turn the light. `options` may be null. */
RAYLANE_API RaylaneStatus raylane_document_stage(RaylaneDocument *document, const RaylaneStageOptions *options,
                                                 RaylaneCamera *camera, RaylaneError *error);

#endif
