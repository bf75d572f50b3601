/* A document as bytes, and back. One routine does both ways, so that the two cannot differ. No address is written, so
 * equal documents give equal bytes. */
#include "base/memory.h"
#include "io/document.h"
#include "render/look.h"
#include "scene/scene.h"
#include "shapes/field/program.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 8 };

typedef struct Ferry {
    RaylaneDocument *document;
    const RaylaneBytes *from; /* null when packing */
    size_t taken;
    LIST(char) packed;
    int32_t *sources; /* for each object, the first that has the same geometry */
    RaylaneError *error;
} Ferry;

/* Sets `place` to where the items lie among the bytes, having copied them there if it is packing. */
static RaylaneStatus reach(Ferry *ferry, const void *items, size_t size, void **place)
{
    const size_t room = round_up(size, ALIGNMENT);
    if (ferry->from) {
        if (room < size || room > ferry->from->size - ferry->taken)
            return rl_bad_input(ferry->error, "the packed scene is cut short");
        *place = (char *)ferry->from->data + ferry->taken;
        ferry->taken += room;
        return RAYLANE_OK;
    }
    if (!list_reserve(&ferry->packed, room))
        return rl_no_memory(ferry->error);
    *place = ferry->packed.items + ferry->packed.count;
    ferry->packed.count += room;
    memset((char *)*place + size, 0, room - size);
    if (size)
        memcpy(*place, items, size);
    return RAYLANE_OK;
}

static RaylaneStatus carry(Ferry *ferry, void *items, size_t size)
{
    void *place;
    RL_TRY(reach(ferry, items, size, &place));
    if (ferry->from && size)
        memcpy(items, place, size);
    return RAYLANE_OK;
}

#define CARRY(value) RL_TRY(carry(ferry, &(value), sizeof(value)))

/* An array that may be null. Unpacked, it is a view of the bytes or, if it `is_kept`, a copy. `pointer` is its address.
 */
static RaylaneStatus carry_array(Ferry *ferry, void *pointer, size_t size, bool is_kept)
{
    void *items, *place;
    memcpy(&items, pointer, sizeof items);
    bool exists = items != NULL;
    CARRY(exists);
    if (!exists)
        return RAYLANE_OK;
    RL_TRY(reach(ferry, items, size, &place));
    if (!ferry->from)
        return RAYLANE_OK;
    items = is_kept ? rl_allocate(1, size + 1) : place;
    if (!items)
        return rl_no_memory(ferry->error);
    if (is_kept)
        memcpy(items, place, size);
    memcpy(pointer, &items, sizeof items);
    return RAYLANE_OK;
}

#define CARRY_LIST(list)                                                                      \
    do {                                                                                      \
        CARRY((list).count);                                                                  \
        RL_TRY(carry_array(ferry, &(list).items, (list).count * sizeof *(list).items, true)); \
        if (ferry->from)                                                                      \
            (list).capacity = (list).count;                                                   \
    } while (0)

static RaylaneStatus carry_block(Ferry *ferry, const Shape *shape, Object *object)
{
    if (!ferry->from && shape->search && ((const Program *)object->data.block)->callback.evaluate)
        return rl_bad_input(ferry->error, "a field that is a callback cannot be packed");
    size_t size = ferry->from ? 0 : shape->block_size(object->data.block);
    CARRY(size);
    if (ferry->from) {
        object->asset = calloc(1, sizeof *object->asset);
        if (!object->asset)
            return rl_no_memory(ferry->error);
        object->asset->references = 1;
    }
    RL_TRY(carry_array(ferry, &object->data.block, size, true));
    if (shape->link_block)
        shape->link_block(ferry->from ? object->data.block
                                      : ferry->packed.items + ferry->packed.count - round_up(size, ALIGNMENT),
                          ferry->from);
    return RAYLANE_OK;
}

static RaylaneStatus carry_object(Ferry *ferry, int32_t id)
{
    RaylaneScene *scene = ferry->document->scene;
    if (ferry->from && !list_push(&scene->objects, (Object){0}))
        return rl_no_memory(ferry->error);
    Object *object = &scene->objects.items[id];
    CARRY(object->kind);
    CARRY(object->mask);
    CARRY(object->front_only);
    CARRY(object->is_removed);
    bool is_placed = object->placement;
    RaylaneTransform transform = object_placement(object)->world_from_object;
    CARRY(is_placed);
    RL_TRY(carry(ferry, &transform, is_placed ? sizeof transform : 0));
    if (ferry->from && is_placed) {
        object->placement = malloc(sizeof *object->placement);
        RL_TRY(object->placement ? rl_place(&transform, object->placement, ferry->error) : rl_no_memory(ferry->error));
    }
    const Shape *shape = object_shape(scene, object);
    if (!shape->has_block)
        return carry(ferry, &object->data, sizeof object->data);
    if (ferry->sources[id] == id)
        return carry_block(ferry, shape, object);
    if (ferry->from) {
        object->data = scene->objects.items[ferry->sources[id]].data;
        object->asset = scene->objects.items[ferry->sources[id]].asset;
        object->asset->references++;
    }
    return RAYLANE_OK;
}

static RaylaneStatus carry_bitmaps_and_materials(Ferry *ferry, RaylaneLook *look)
{
    size_t bitmaps = look->bitmaps.count, materials = look->materials.count;
    CARRY(bitmaps);
    CARRY(materials);
    uint32_t id;
    for (size_t i = 0; i < bitmaps; i++) {
        const Bitmap *kept = ferry->from ? NULL : look->bitmaps.items[i];
        RaylaneBitmap bitmap = {0};
        if (kept)
            bitmap = (RaylaneBitmap){kept->levels->width, kept->levels->height, kept->encoding, kept->levels->texels};
        CARRY(bitmap.width);
        CARRY(bitmap.height);
        CARRY(bitmap.encoding);
        RL_TRY(carry_array(ferry, &bitmap.pixels,
                           (size_t)bitmap.width * bitmap.height * (bitmap.encoding == RAYLANE_ENCODING_FLOAT ? 16 : 4),
                           false));
        if (ferry->from)
            RL_TRY(raylane_add_bitmap(look, &bitmap, &id, ferry->error));
    }
    /* Every look starts with the first. */
    for (size_t i = 1; i < materials; i++) {
        RaylaneMaterial material;
        RL_TRY(carry(ferry, ferry->from ? &material : &look->materials.items[i].given, sizeof material));
        if (ferry->from)
            RL_TRY(raylane_add_material(look, &material, &id, ferry->error));
    }
    return RAYLANE_OK;
}

static RaylaneStatus carry_attributes(Ferry *ferry, RaylaneLook *look, int32_t object)
{
    const Attributes *kept = look_coat(look, object)->attributes;
    Attributes attributes = kept && !ferry->from ? *kept : (Attributes){0};
    CARRY(attributes.triangle_count);
    for (int use = 0; attributes.triangle_count && use < RAYLANE_ATTRIBUTE_USES; use++) {
        RaylaneAttribute *attribute = &attributes.of[use];
        CARRY(attribute->count);
        RL_TRY(carry_array(ferry, &attribute->values, attribute->count * raylane_attribute_width(use) * sizeof(float),
                           false));
        RL_TRY(carry_array(ferry, &attribute->corners, attributes.triangle_count * sizeof(uint32_t[3]), false));
    }
    return ferry->from ? raylane_set_attributes(look, object, attributes.of, attributes.triangle_count, ferry->error)
                       : RAYLANE_OK;
}

/* An instance that shares its source's arrays still does. */
static RaylaneStatus carry_coat(Ferry *ferry, RaylaneLook *look, int32_t object)
{
    const int32_t source = ferry->sources[object];
    Coat coat = *look_coat(look, object);
    bool shares[2] = {source != object && coat.attributes == look_coat(look, source)->attributes,
                      source != object && coat.by_primitive &&
                          coat.by_primitive == look_coat(look, source)->by_primitive};
    CARRY(shares);
    if (ferry->from && source != object)
        RL_TRY(raylane_share_materials(look, object, source, ferry->error));
    if (!shares[0])
        RL_TRY(carry_attributes(ferry, look, object));
    if (shares[1])
        return RAYLANE_OK;
    CARRY(coat.elsewhere);
    CARRY(coat.primitive_count);
    RL_TRY(carry_array(ferry, &coat.by_primitive, coat.primitive_count * sizeof(uint32_t), false));
    if (!ferry->from)
        return RAYLANE_OK;
    return coat.by_primitive
               ? raylane_set_primitive_materials(look, object, coat.by_primitive, coat.primitive_count, ferry->error)
               : raylane_set_material(look, object, coat.elsewhere, ferry->error);
}

static RaylaneStatus carry_lights(Ferry *ferry, RaylaneLook *look)
{
    size_t suns = look->suns.count;
    CARRY(suns);
    for (size_t i = 0; i < suns; i++) {
        if (ferry->from && !list_push(&look->suns, (Sun){0}))
            return rl_no_memory(ferry->error);
        RL_TRY(carry(ferry, &look->suns.items[i], offsetof(Sun, has_caustics) + sizeof(bool)));
    }
    CARRY_LIST(look->lamps);
    CARRY(look->daylight_axis);
    CARRY(look->daylight_turn);
    Sky *sky = &look->sky;
    CARRY(sky->color);
    CARRY(sky->haze);
    CARRY(sky->frame);
    CARRY(sky->width);
    CARRY(sky->height);
    RL_TRY(carry_array(ferry, &sky->image, (size_t)sky->width * sky->height * sizeof *sky->image, true));
    RL_TRY(carry_array(ferry, &sky->texels.sums, sky_chance_count(sky) * sizeof(float), true));
    return carry_array(ferry, &sky->texels.guides, sky_chance_count(sky) * sizeof(uint16_t), true);
}

static RaylaneStatus carry_signature(Ferry *ferry)
{
    const size_t sizes[] = {sizeof(Mesh), sizeof(Program), sizeof(Instruction), sizeof(RaylaneMaterial),
                            sizeof(RaylaneCamera)};
    char own[32 + sizeof sizes] = "raylane " RAYLANE_VERSION, given[sizeof own];
    memcpy(own + 32, sizes, sizeof sizes);
    memcpy(given, own, sizeof own);
    CARRY(given);
    return memcmp(own, given, sizeof own) == 0
               ? RAYLANE_OK
               : rl_bad_input(ferry->error, "the scene was not packed by Raylane %s on a processor of this kind",
                              RAYLANE_VERSION);
}

static RaylaneStatus carry_document(Ferry *ferry)
{
    RaylaneDocument *document = ferry->document;
    RL_TRY(carry_signature(ferry));
    size_t count = document->scene->objects.count;
    CARRY(count);
    RL_TRY(carry_array(ferry, &ferry->sources, count * sizeof(int32_t), false));
    RL_TRY(carry_bitmaps_and_materials(ferry, document->look));
    for (int32_t id = 0; (size_t)id < count; id++) {
        RL_TRY(carry_object(ferry, id));
        RL_TRY(carry_coat(ferry, document->look, id));
    }
    RL_TRY(carry_lights(ferry, document->look));
    CARRY_LIST(document->cameras);
    CARRY(document->up);
    CARRY(document->needs_light);
    CARRY(document->needs_ground);
    CARRY(document->is_staged);
    return RAYLANE_OK;
}

typedef struct Owner {
    uintptr_t asset;
    int32_t id;
} Owner;

static int compare_owners(const void *first, const void *second)
{
    const Owner *a = first, *b = second;
    return a->asset != b->asset ? (a->asset < b->asset ? -1 : 1) : a->id - b->id;
}

/* Null if there is no memory. */
static int32_t *find_sources(const RaylaneScene *scene)
{
    const size_t count = scene->objects.count;
    Owner *owners = calloc(count + 1, sizeof *owners);
    int32_t *sources = owners ? calloc(count + 1, sizeof *sources) : NULL;
    for (size_t i = 0; sources && i < count; i++)
        owners[i] = (Owner){(uintptr_t)scene->objects.items[i].asset, (int32_t)i};
    if (sources)
        qsort(owners, count, sizeof *owners, compare_owners);
    for (size_t i = 0; sources && i < count; i++)
        sources[owners[i].id] = i > 0 && owners[i].asset && owners[i].asset == owners[i - 1].asset
                                    ? sources[owners[i - 1].id]
                                    : owners[i].id;
    free(owners);
    return sources;
}

RaylaneStatus raylane_document_pack(const RaylaneDocument *document, RaylaneBytes *bytes, RaylaneError *error)
{
    Ferry ferry = {(RaylaneDocument *)document, .sources = find_sources(document->scene), error};
    const RaylaneStatus status = ferry.sources ? carry_document(&ferry) : rl_no_memory(error);
    free(ferry.sources);
    if (status != RAYLANE_OK)
        free(ferry.packed.items);
    *bytes = status == RAYLANE_OK ? (RaylaneBytes){ferry.packed.items, ferry.packed.count} : (RaylaneBytes){0};
    return status;
}

static RaylaneStatus unpack(RaylaneDocument *document, const void *bytes, RaylaneError *error)
{
    return carry_document(&(Ferry){document, bytes, .error = error});
}

RaylaneStatus raylane_document_unpack(const RaylaneBytes *bytes, const RaylaneDocumentOptions *options,
                                      RaylaneDocument **document, RaylaneError *error)
{
    return rl_create_document(options, unpack, bytes, document, error);
}
