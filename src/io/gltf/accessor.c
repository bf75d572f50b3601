#include "io/gltf/accessor.h"

static ScalarType component_type(JsonReader *json, const json_t *owner)
{
    enum { FIRST_CODE = 5120 };
    static const ScalarType types[] = {{SCALAR_SIGNED, 1},   {SCALAR_UNSIGNED, 1}, {SCALAR_SIGNED, 2},
                                       {SCALAR_UNSIGNED, 2}, {SCALAR_SIGNED, 4},   {SCALAR_UNSIGNED, 4},
                                       {SCALAR_FLOAT, 4}};
    const size_t code = rl_json_required_size(json, owner, "componentType");
    if (code >= FIRST_CODE && code - FIRST_CODE < sizeof types / sizeof *types)
        return types[code - FIRST_CODE];
    rl_json_complain(json, owner, "\"componentType\" must be from 5120 to 5126, not %zu", code);
    return types[0];
}

/* Finds `count` elements of `size` bytes in the view that `owner` names. With no `stride` they are packed. */
static RaylaneStatus find_elements(Gltf *gltf, const json_t *owner, size_t count, size_t size, const char **bytes,
                                   size_t *stride)
{
    const size_t offset = rl_json_size(&gltf->json, owner, "byteOffset", 0);
    Text view;
    RL_TRY(rl_gltf_view(gltf, owner, &view, stride));
    const size_t step = stride && *stride ? *stride : size;
    if (step < size)
        return rl_json_fail(&gltf->json, owner, "its elements take %zu bytes, but its view's stride is %zu", size,
                            step);
    const size_t end = offset + (count ? (count - 1) * step + size : 0);
    if (end > text_length(view))
        return rl_json_fail(&gltf->json, owner, "its %s elements end at byte %s of a buffer view of %s",
                            rl_grouped(count).text, rl_grouped(end).text, rl_grouped(text_length(view)).text);
    *bytes = view.at + offset;
    if (stride)
        *stride = step;
    return RAYLANE_OK;
}

static size_t element_size(const Accessor *accessor)
{
    return accessor->width * accessor->type.size;
}

static size_t sparse_index(const Accessor *accessor, size_t place)
{
    return scalar_bits(accessor->sparse_indices + place * accessor->sparse_index_type.size,
                       accessor->sparse_index_type);
}

static RaylaneStatus open_sparse(Gltf *gltf, const json_t *sparse, Accessor *accessor)
{
    JsonReader *json = &gltf->json;
    const size_t count = rl_json_required_size(json, sparse, "count");
    rl_json_require(json, sparse, "indices");
    rl_json_require(json, sparse, "values");
    const json_t *indices = rl_json_object(json, sparse, "indices"), *values = rl_json_object(json, sparse, "values");
    accessor->sparse_index_type = component_type(json, indices);
    RL_TRY(json->status);
    RL_TRY(find_elements(gltf, indices, count, accessor->sparse_index_type.size, &accessor->sparse_indices, NULL));
    RL_TRY(find_elements(gltf, values, count, element_size(accessor), &accessor->sparse_values, NULL));
    RL_TRY(rl_gltf_spend(gltf, sparse, count, 1));
    for (size_t i = 0, least = 0; i < count; i++) {
        const size_t index = sparse_index(accessor, i);
        if (index < least || index >= accessor->count)
            return rl_json_fail(json, indices, "they must rise and stay below %s, but number %s is %s",
                                rl_grouped(accessor->count).text, rl_grouped(i).text, rl_grouped(index).text);
        least = index + 1;
    }
    accessor->sparse_count = count;
    return RAYLANE_OK;
}

RaylaneStatus rl_gltf_accessor(Gltf *gltf, const json_t *owner, const char *key, unsigned narrowest, unsigned widest,
                               Accessor *accessor)
{
    /* Nothing that is read takes the smaller matrices. */
    static const char *const shapes[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", NULL};
    static const unsigned widths[] = {1, 2, 3, 4, 16};
    JsonReader *json = &gltf->json;
    const json_t *given = rl_json_follow(json, owner, key, "accessors").json;
    *accessor = (Accessor){.json = given};
    if (!given)
        return json->status;
    rl_json_require(json, given, "type");
    const unsigned shape = rl_json_choice(json, given, "type", shapes);
    accessor->width = widths[shape];
    accessor->count = rl_json_required_size(json, given, "count");
    accessor->type = component_type(json, given);
    accessor->normalized = rl_json_flag(json, given, "normalized");
    const json_t *sparse = rl_json_object(json, given, "sparse");
    const bool has_view = rl_json_follow(json, given, "bufferView", "bufferViews").json;
    RL_TRY(json->status);
    if (accessor->width < narrowest || accessor->width > widest)
        return rl_json_fail(json, given, "%s cannot have the type %s", key, shapes[shape]);
    if (has_view)
        RL_TRY(
            find_elements(gltf, given, accessor->count, element_size(accessor), &accessor->bytes, &accessor->stride));
    return sparse ? open_sparse(gltf, sparse, accessor) : RAYLANE_OK;
}

/* Null for an element of zeros. */
static const char *find_element(const Accessor *accessor, size_t index)
{
    for (size_t low = 0, high = accessor->sparse_count; low < high;) {
        const size_t middle = (low + high) / 2, found = sparse_index(accessor, middle);
        if (found == index)
            return accessor->sparse_values + middle * element_size(accessor);
        if (found < index)
            low = middle + 1;
        else
            high = middle;
    }
    return accessor->bytes ? accessor->bytes + index * accessor->stride : NULL;
}

void rl_accessor_read(const Accessor *accessor, size_t index, double *values)
{
    const ScalarType type = accessor->type;
    const char *element = find_element(accessor, index);
    for (unsigned i = 0; i < accessor->width; i++)
        values[i] = element ? scalar_value(element + i * type.size, type) : 0;
    if (!accessor->normalized || type.kind == SCALAR_FLOAT)
        return;
    const double largest = (double)(UINT64_MAX >> (64 - 8 * type.size + (type.kind == SCALAR_SIGNED)));
    for (unsigned i = 0; i < accessor->width; i++)
        values[i] = greater(values[i] / largest, -1);
}
