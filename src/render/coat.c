/* Giving objects their materials and attributes. */
#include "render/look.h"

static RaylaneStatus check_material_id(const RaylaneLook *look, uint32_t id, RaylaneError *error)
{
    if (id >= look->materials.count)
        return rl_bad_input(error, "there is no material %u; the last is %zu", id, look->materials.count - 1);
    return RAYLANE_OK;
}

static RaylaneStatus check_object_id(int32_t id, RaylaneError *error)
{
    return id < 0 ? rl_bad_input(error, "an object's id cannot be %d", id) : RAYLANE_OK;
}

static RaylaneStatus check_primitive_count(size_t count, RaylaneError *error)
{
    return count > INT32_MAX ? rl_bad_input(error, "an object cannot have %zu primitives", count) : RAYLANE_OK;
}

static RaylaneStatus set_coat(RaylaneLook *look, int32_t object, Coat coat, RaylaneError *error)
{
    RL_TRY(check_object_id(object, error));
    while (look->coats.count <= (size_t)object)
        if (!list_push(&look->coats, (Coat){0}))
            return rl_no_memory(error);
    look->coats.items[object] = coat;
    look->traits |= coat.traits;
    look->has_attributes |= coat.attributes != NULL;
    return RAYLANE_OK;
}

/* Null if there is no memory. */
static void *keep_copy(RaylaneLook *look, const void *items, size_t count, size_t size)
{
    void *copy = rl_look_allocate(look, count, size);
    return copy ? memcpy(copy, items, count * size) : NULL;
}

RaylaneStatus raylane_set_material(RaylaneLook *look, int32_t object, uint32_t material, RaylaneError *error)
{
    RL_TRY(check_material_id(look, material, error));
    const Coat coat = {.elsewhere = material,
                       .attributes = look_coat(look, object)->attributes,
                       .traits = look->materials.items[material].traits};
    return set_coat(look, object, coat, error);
}

RaylaneStatus raylane_set_primitive_materials(RaylaneLook *look, int32_t object, const uint32_t *materials,
                                              size_t count, RaylaneError *error)
{
    RL_TRY(check_primitive_count(count, error));
    Coat coat = {.primitive_count = (uint32_t)count, .attributes = look_coat(look, object)->attributes};
    for (size_t i = 0; i < count; i++) {
        RL_TRY(check_material_id(look, materials[i], error));
        coat.traits |= look->materials.items[materials[i]].traits;
    }
    coat.by_primitive = count ? keep_copy(look, materials, count, sizeof *materials) : NULL;
    return count && !coat.by_primitive ? rl_no_memory(error) : set_coat(look, object, coat, error);
}

static RaylaneStatus check_attribute(const RaylaneAttribute *attribute, size_t triangle_count, RaylaneError *error)
{
    if (!attribute->corners && attribute->count < 3 * triangle_count)
        return rl_bad_input(error, "an attribute with no corners needs %zu values, not %zu", 3 * triangle_count,
                            attribute->count);
    for (size_t i = 0; attribute->corners && i < 3 * triangle_count; i++)
        if (attribute->corners[i] >= attribute->count && attribute->corners[i - i % 3] != RAYLANE_NO_CORNER)
            return rl_bad_input(error, "triangle %zu uses value %u of an attribute that has %zu", i / 3,
                                attribute->corners[i], attribute->count);
    return RAYLANE_OK;
}

/* Attributes that share their corners still do. */
static RaylaneStatus keep_attribute(RaylaneLook *look, const RaylaneAttribute *given, int use, Attributes *kept,
                                    RaylaneError *error)
{
    RL_TRY(check_attribute(&given[use], kept->triangle_count, error));
    if (given[use].count == 0)
        return RAYLANE_OK;
    RaylaneAttribute *copy = &kept->of[use];
    copy->count = given[use].count;
    for (int earlier = 0; earlier < use; earlier++)
        if (kept->of[earlier].values && given[earlier].corners == given[use].corners)
            copy->corners = kept->of[earlier].corners;
    if (given[use].corners && !copy->corners)
        copy->corners = keep_copy(look, given[use].corners, kept->triangle_count, sizeof(uint32_t[3]));
    copy->values = keep_copy(look, given[use].values, given[use].count, raylane_attribute_width(use) * sizeof(float));
    return copy->values && (copy->corners || !given[use].corners) ? RAYLANE_OK : rl_no_memory(error);
}

RaylaneStatus raylane_set_attributes(RaylaneLook *look, int32_t object,
                                     const RaylaneAttribute attributes[RAYLANE_ATTRIBUTE_USES], size_t triangle_count,
                                     RaylaneError *error)
{
    RL_TRY(check_primitive_count(triangle_count, error));
    Attributes kept = {triangle_count};
    bool has_any = false;
    for (int use = 0; use < RAYLANE_ATTRIBUTE_USES && triangle_count; use++)
        if (attributes[use].values) {
            RL_TRY(keep_attribute(look, attributes, use, &kept, error));
            has_any = true;
        }
    Coat coat = *look_coat(look, object);
    coat.attributes = has_any ? keep_copy(look, &kept, 1, sizeof kept) : NULL;
    return has_any && !coat.attributes ? rl_no_memory(error) : set_coat(look, object, coat, error);
}

RaylaneStatus raylane_share_materials(RaylaneLook *look, int32_t object, int32_t source, RaylaneError *error)
{
    RL_TRY(check_object_id(source, error));
    return set_coat(look, object, *look_coat(look, source), error);
}
