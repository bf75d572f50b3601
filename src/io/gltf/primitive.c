/* A primitive's triangles, and the vertices that they use with their morph targets applied. */
#include "io/gltf/primitive.h"

#include "io/model_draft.h"

#include <stdlib.h>

typedef enum Mode { MODE_TRIANGLES = 4, MODE_STRIP, MODE_FAN } Mode;

static void read_from_draco(DracoArray array, Accessor *accessor)
{
    const ScalarKind kind = array.is_float ? SCALAR_FLOAT : array.is_signed ? SCALAR_SIGNED : SCALAR_UNSIGNED;
    *accessor = (Accessor){.json = accessor->json,
                           .count = array.count,
                           .width = array.width,
                           .type = {kind, (uint8_t)array.size},
                           .normalized = accessor->normalized,
                           .bytes = array.bytes,
                           .stride = array.width * array.size};
}

RaylaneStatus rl_primitive_attribute(Primitive *primitive, const json_t *target, const char *name, unsigned narrowest,
                                     unsigned widest, Accessor *accessor)
{
    JsonReader *json = &primitive->gltf->json;
    const json_t *owner = target ? target : rl_json_object(json, primitive->json, "attributes");
    const size_t draco_id = rl_json_size(json, target ? NULL : primitive->draco_ids, name, SIZE_MAX);
    RL_TRY(rl_gltf_accessor(primitive->gltf, owner, name, narrowest, widest, accessor));
    if (!accessor->json)
        return RAYLANE_OK;
    if (draco_id != SIZE_MAX) {
        const DracoArray array = rl_draco_attribute(primitive->draco, draco_id);
        if (!array.bytes || array.width != accessor->width)
            return rl_json_fail(json, primitive->draco_ids, "the compressed data have no attribute %zu that suits %s",
                                draco_id, name);
        read_from_draco(array, accessor);
    }
    if (accessor->count < primitive->given_vertices)
        return rl_json_fail(json, owner, "%s has %s elements for %s vertices", name, rl_grouped(accessor->count).text,
                            rl_grouped(primitive->given_vertices).text);
    return rl_gltf_spend(primitive->gltf, owner, primitive->sources.count, accessor->width * sizeof(float));
}

static RaylaneStatus decompress(Primitive *primitive)
{
    JsonReader *json = &primitive->gltf->json;
    const json_t *extension = rl_json_extension(json, primitive->json, "KHR_draco_mesh_compression");
    if (!extension)
        return json->status;
    rl_json_require(json, extension, "attributes");
    primitive->draco_ids = rl_json_object(json, extension, "attributes");
    Text bytes;
    RL_TRY(rl_gltf_view(primitive->gltf, extension, &bytes, NULL));
    primitive->draco = rl_draco_decode(bytes.at, text_length(bytes));
    return primitive->draco ? RAYLANE_OK : rl_json_fail(json, extension, "the compressed data are damaged");
}

/* Where in the indices a triangle's corner is. */
static size_t corner_place(Mode mode, size_t triangle, size_t corner)
{
    if (mode == MODE_STRIP)
        return triangle + (corner && triangle % 2 ? 3 - corner : corner);
    if (mode == MODE_FAN)
        return corner == 2 ? 0 : triangle + corner + 1;
    return 3 * triangle + corner;
}

/* Numbers the vertices in the order of their first use. Many primitives may each use a little of one large array. */
static RaylaneStatus fill_triangles(Primitive *primitive, Mode mode, const Accessor *indices)
{
    Gltf *gltf = primitive->gltf;
    uint32_t *corner = primitive->mesh.triangles;
    for (size_t triangle = 0; triangle < primitive->mesh.triangle_count; triangle++) {
        for (size_t k = 0; k < 3; k++) {
            const size_t place = corner_place(mode, triangle, k);
            double index = (double)place;
            if (indices->json)
                rl_accessor_read(indices, place, &index);
            if (!(index >= 0 && index < (double)primitive->given_vertices))
                return rl_json_fail(&gltf->json, primitive->json, "index %s is %.15g, but there are %s vertices",
                                    rl_grouped(place).text, index, rl_grouped(primitive->given_vertices).text);
            uint32_t *number = &gltf->renumbering.items[(size_t)index];
            if (!*number) {
                if (!list_push(&primitive->sources, (uint32_t)index))
                    return rl_no_memory(gltf->json.error);
                *number = (uint32_t)primitive->sources.count;
            }
            *corner++ = *number - 1;
        }
    }
    for (size_t i = 0; i < primitive->sources.count; i++)
        gltf->renumbering.items[primitive->sources.items[i]] = 0;
    return RAYLANE_OK;
}

static RaylaneStatus widen_renumbering(Primitive *primitive)
{
    Gltf *gltf = primitive->gltf;
    if (primitive->given_vertices <= gltf->renumbering.count)
        return RAYLANE_OK;
    const size_t extra = primitive->given_vertices - gltf->renumbering.count;
    RL_TRY(rl_gltf_spend(gltf, primitive->json, extra, sizeof(Vec3)));
    if (!list_reserve(&gltf->renumbering, extra))
        return rl_no_memory(gltf->json.error);
    memset(gltf->renumbering.items + gltf->renumbering.count, 0, extra * sizeof(uint32_t));
    gltf->renumbering.count += extra;
    return RAYLANE_OK;
}

static RaylaneStatus read_triangles(Primitive *primitive, Mode mode)
{
    Gltf *gltf = primitive->gltf;
    Accessor indices;
    RL_TRY(rl_gltf_accessor(gltf, primitive->json, "indices", 1, 1, &indices));
    if (primitive->draco) {
        indices = (Accessor){.json = primitive->json};
        read_from_draco(rl_draco_indices(primitive->draco), &indices);
        mode = MODE_TRIANGLES;
    }
    if (indices.json && (indices.type.kind == SCALAR_FLOAT || indices.normalized))
        return rl_json_fail(&gltf->json, indices.json, "indices must be whole numbers, and not normalized");
    const size_t corners = indices.json ? indices.count : primitive->given_vertices;
    const size_t count = corners < 3 ? 0 : mode == MODE_TRIANGLES ? corners / 3 : corners - 2;
    gltf->cut_primitives += (mode == MODE_TRIANGLES || count == 0) && corners % 3 != 0;
    if (count == 0)
        return RAYLANE_OK;
    if (count > MAX_MODEL_ITEMS || primitive->given_vertices > MAX_MODEL_ITEMS)
        return rl_json_fail(&gltf->json, primitive->json, "a mesh may have at most %s triangles and vertices",
                            rl_grouped(MAX_MODEL_ITEMS).text);
    RL_TRY(rl_gltf_spend(gltf, primitive->json, count, sizeof(Triangle) + sizeof(int32_t)));
    RL_TRY(widen_renumbering(primitive));

    int32_t material;
    RL_TRY(rl_gltf_material(gltf, primitive->json, &material));
    RaylaneModel *mesh = &primitive->mesh;
    mesh->triangle_count = count;
    mesh->triangles = malloc(3 * count * sizeof(uint32_t));
    mesh->triangle_materials = malloc(count * sizeof(int32_t));
    if (!mesh->triangles || !mesh->triangle_materials)
        return rl_no_memory(gltf->json.error);
    for (size_t i = 0; i < count; i++)
        mesh->triangle_materials[i] = material;
    return fill_triangles(primitive, mode, &indices);
}

/* An attribute's values for each vertex in use. Positions are kept in doubles and the rest in floats. */
typedef struct Column {
    const char *name;
    unsigned width;
    double *doubles;
    float *floats;
} Column;

static void accumulate(const Primitive *primitive, const Accessor *accessor, double weight, const Column *column)
{
    for (size_t i = 0; i < primitive->sources.count; i++) {
        double values[4];
        rl_accessor_read(accessor, primitive->sources.items[i], values);
        for (size_t k = 0, at = i * column->width; k < accessor->width; k++, at++) {
            if (column->doubles)
                column->doubles[at] += weight * values[k];
            else
                column->floats[at] += (float)(weight * values[k]);
        }
    }
}

/* The column starts as zeros. */
static RaylaneStatus fill_column(Primitive *primitive, const Accessor *base, const Pose *pose, const Column *column)
{
    JsonReader *json = &primitive->gltf->json;
    accumulate(primitive, base, 1, column);
    const json_t *targets = rl_json_array(json, primitive->json, "targets");
    for (size_t i = 0; i < json_array_size(targets) && i < json_array_size(pose->weights); i++) {
        const json_t *target = json_array_get(targets, i), *weight = json_array_get(pose->weights, i);
        if (!json_is_object(target))
            return rl_json_fail(json, targets, "a morph target must be an object");
        if (!json_is_real(weight))
            return rl_json_fail(json, pose->weights, "a weight must be a number");
        if (json_real_value(weight) == 0)
            continue;
        Accessor change;
        RL_TRY(rl_primitive_attribute(primitive, target, column->name, column->width == 2 ? 2 : 3, column->width,
                                      &change));
        if (change.json)
            accumulate(primitive, &change, json_real_value(weight), column);
    }
    return json->status;
}

static RaylaneStatus read_attribute(Primitive *primitive, const Pose *pose, RaylaneAttributeUse use)
{
    static const char *const names[] = {"NORMAL", "TANGENT", "COLOR_0", "TEXCOORD_0", "TEXCOORD_1"};
    RaylaneModel *mesh = &primitive->mesh;
    const unsigned width = raylane_attribute_width(use);
    Accessor base;
    RL_TRY(
        rl_primitive_attribute(primitive, NULL, names[use], use == RAYLANE_ATTRIBUTE_COLOR ? 3 : width, width, &base));
    if (!base.json || (use == RAYLANE_ATTRIBUTE_TANGENT && !mesh->attributes[RAYLANE_ATTRIBUTE_NORMAL].values))
        return RAYLANE_OK;
    /* Some writers forget to say so, and whole numbers mean nothing else here. */
    base.normalized |= use == RAYLANE_ATTRIBUTE_COLOR;
    float *values = calloc(mesh->vertex_count, width * sizeof(float));
    if (!values)
        return rl_no_memory(primitive->gltf->json.error);
    mesh->attributes[use] = (RaylaneAttribute){values, mesh->vertex_count, mesh->triangles};
    RL_TRY(fill_column(primitive, &base, pose, &(Column){names[use], width, .floats = values}));
    /* glTF's v runs down a picture, and ours up. */
    for (size_t i = 0; use >= RAYLANE_ATTRIBUTE_UV0 && i < mesh->vertex_count; i++)
        values[2 * i + 1] = 1 - values[2 * i + 1];
    for (size_t i = 0; use == RAYLANE_ATTRIBUTE_COLOR && i < 4 * mesh->vertex_count; i++)
        values[i] = i % 4 < base.width ? (float)unit_clamp(values[i]) : 1;
    return RAYLANE_OK;
}

static RaylaneStatus read_primitive(Primitive *primitive, const Pose *pose)
{
    Gltf *gltf = primitive->gltf;
    const size_t mode = rl_json_size(&gltf->json, primitive->json, "mode", MODE_TRIANGLES);
    if (mode > MODE_FAN)
        return rl_json_fail(&gltf->json, primitive->json, "\"mode\" must be from 0 to 6, not %zu", mode);
    if (mode < MODE_TRIANGLES) {
        gltf->points_and_lines++;
        return RAYLANE_OK;
    }
    RL_TRY(decompress(primitive));
    Accessor positions;
    RL_TRY(rl_primitive_attribute(primitive, NULL, "POSITION", 3, 3, &positions));
    if (!positions.json)
        return RAYLANE_OK;
    primitive->given_vertices = positions.count;
    RL_TRY(read_triangles(primitive, (Mode)mode));
    RaylaneModel *mesh = &primitive->mesh;
    mesh->vertex_count = primitive->sources.count;
    if (mesh->vertex_count == 0)
        return RAYLANE_OK;
    RL_TRY(rl_gltf_spend(gltf, primitive->json, mesh->vertex_count, sizeof(Vec3)));
    mesh->vertices = calloc(mesh->vertex_count, 3 * sizeof(double));
    if (!mesh->vertices)
        return rl_no_memory(gltf->json.error);
    RL_TRY(fill_column(primitive, &positions, pose, &(Column){"POSITION", 3, .doubles = mesh->vertices}));
    for (RaylaneAttributeUse use = 0; !gltf->options->geometry_only && use < RAYLANE_ATTRIBUTE_USES; use++)
        RL_TRY(read_attribute(primitive, pose, use));
    return pose->joints.count ? rl_primitive_skin(primitive, pose) : RAYLANE_OK;
}

RaylaneStatus rl_gltf_read_primitive(Gltf *gltf, const json_t *json, const Pose *pose, RaylaneModel *mesh)
{
    Primitive primitive = {.gltf = gltf, .json = json};
    const RaylaneStatus status = read_primitive(&primitive, pose);
    rl_draco_free(primitive.draco);
    free(primitive.sources.items);
    if (status != RAYLANE_OK)
        raylane_model_free(&primitive.mesh);
    *mesh = primitive.mesh;
    return status;
}
