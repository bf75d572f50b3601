/* What glTF's materials, textures and attributes become in a model, and files that are cut or damaged. */
#include "fixture.h"

#include <raylane/model.h>

#include <math.h>
#include <stdio.h>

/* Image 0 is a PNG of the pixels (255, 200, 100, 255) and (0, 0, 0, 51), and image 1 a WebP of (10, 20, 30, 255). The
 * normals are (0.6, 0.8, 0), the tangents (0, 0, 1, 1), and the texture coordinates (0, 0), (1, 0) and (0, 0.2). The
 * mesh's second primitive has only positions. */
static const char file_pattern[] =
    "{'asset': {'version': '2.0'}, 'nodes': [{'mesh': 0, 'scale': [-2, 1, 1]}], 'materials': [{%s}],"
    "'meshes': [{'primitives': [{'material': 0, 'attributes': {'POSITION': 0, 'NORMAL': 1, 'TANGENT': 2,"
    "'TEXCOORD_1': 3}}, {'attributes': {'POSITION': 0}}]}],"
    "'accessors': [{'bufferView': 0, 'count': 3, 'type': 'VEC3', 'componentType': 5126},"
    "{'bufferView': 0, 'byteOffset': 36, 'count': 3, 'type': 'VEC3', 'componentType': 5126},"
    "{'bufferView': 0, 'byteOffset': 72, 'count': 3, 'type': 'VEC4', 'componentType': 5126},"
    "{'bufferView': 0, 'byteOffset': 120, 'count': 3, 'type': 'VEC2', 'componentType': 5121, 'normalized': true}],"
    "'bufferViews': [{'buffer': 0, 'byteLength': 128}], 'buffers': [{'byteLength': 128, 'uri': 'data:;base64,"
    "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAmpkZP83MTD8AAAAAmpkZP83MTD8AAAAAmpkZP8"
    "3MTD8AAAAAAAAAAAAAAAAAAIA/AACAPwAAAAAAAAAAAACAPwAAgD8AAAAAAAAAAAAAgD8AAIA/AAD/AAAzAAA='}],"
    "'samplers': [{'wrapS': 33071, 'wrapT': 33648, 'magFilter': 9728}],"
    "'textures': [{'source': 0, 'sampler': 0}, {'source': 2, 'extensions': {'EXT_texture_webp': {'source': 1}}},"
    "{'source': 2}, {'source': 3}], 'images': [{'uri': 'data:image/png;base64,"
    "iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAYAAAD0In+KAAAAEUlEQVR4nGP4fyLlPwMDgzEAFP8DXkY9zEUAAAAASUVORK5CYII='},"
    "{'uri': 'data:image/webp;base64,UklGRh4AAABXRUJQVlA4TBEAAAAvAAAAAAdQiirUo/+BiOh/AAA='},"
    "{'uri': 'gone.png'}, {'bufferView': 0}]}";

static char text[4096];
static RaylaneModel model;

static void write_text(const char *material)
{
    snprintf(text, sizeof text, file_pattern, material);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
}

static const RaylaneMaterial *load_with(const char *material, bool geometry_only)
{
    write_text(material);
    raylane_model_free(&model);
    RaylaneError error;
    const RaylaneModelOptions options = {listen_for_warnings(), geometry_only};
    if (raylane_model_load(save_text("a.gltf", text), &options, &model, &error) != RAYLANE_OK)
        fail_msg("%s", error.message);
    return &model.materials[0].material;
}

static const RaylaneMaterial *load(const char *material)
{
    return load_with(material, false);
}

static const RaylaneBitmap *bitmap_of(const RaylaneMaterial *material, RaylaneMapUse use)
{
    assert_in_range(material->maps[use].bitmap, 1, model.bitmap_count);
    return &model.bitmaps[material->maps[use].bitmap - 1];
}

#define assert_near(value, expected) assert_true(fabs((double)(value) - (expected)) < 1e-6)

static void default_material_is_rough_white_metal_seen_from_the_front(void **state)
{
    (void)state;
    load("'doubleSided': true");
    assert_true(!model.materials[0].material.hides_back && model.materials[0].material.emits_from_back);
    const RaylaneMaterial *plain = &model.materials[model.triangle_materials[1]].material;
    assert_true(plain->type == RAYLANE_MATERIAL_PBR && plain->metallic == 1 && plain->roughness == 1);
    assert_true(plain->color.colors[0][1] == 1 && plain->hides_back && !plain->emits_from_back);
}

static void attributes_follow_a_mirroring_and_mark_the_triangles_that_lack_them(void **state)
{
    (void)state;
    load("");
    const RaylaneAttribute *normals = &model.attributes[RAYLANE_ATTRIBUTE_NORMAL];
    assert_near(normals->values[0], -0.3 / hypot(0.3, 0.8));
    assert_near(normals->values[1], 0.8 / hypot(0.3, 0.8));
    assert_near(model.attributes[RAYLANE_ATTRIBUTE_TANGENT].values[3], -1);
    assert_memory_equal(normals->corners, model.triangles, 3 * sizeof(uint32_t));
    assert_int_equal(normals->corners[3], RAYLANE_NO_CORNER);
    assert_null(model.attributes[RAYLANE_ATTRIBUTE_UV0].values);
    assert_near(model.attributes[RAYLANE_ATTRIBUTE_UV1].values[5], 0.8);
}

static void each_use_of_an_image_has_its_encoding_and_channel(void **state)
{
    (void)state;
    const RaylaneMaterial *material =
        load("'alphaMode': 'MASK', 'normalTexture': {'index': 1, 'scale': 2}, 'pbrMetallicRoughness': {"
             "'baseColorFactor': [1, 1, 1, 0.75], 'baseColorTexture': {'index': 0, 'texCoord': 1},"
             "'metallicRoughnessTexture': {'index': 0}}");
    const RaylaneMap *maps = material->maps, *color = &maps[RAYLANE_MAP_COLOR];
    assert_string_equal(heard, "");
    assert_int_equal(model.bitmap_count, 3);
    assert_int_equal(bitmap_of(material, RAYLANE_MAP_COLOR)->encoding, RAYLANE_ENCODING_SRGB);
    assert_int_equal(bitmap_of(material, RAYLANE_MAP_METALLIC)->encoding, RAYLANE_ENCODING_LINEAR);
    assert_memory_equal(bitmap_of(material, RAYLANE_MAP_NORMAL)->pixels, ((uint8_t[]){10, 20, 30, 255}), 4);
    assert_true(maps[RAYLANE_MAP_ROUGHNESS].channel == 1 && maps[RAYLANE_MAP_METALLIC].channel == 2);
    assert_true(maps[RAYLANE_MAP_OPACITY].channel == 3 && maps[RAYLANE_MAP_OPACITY].bitmap == color->bitmap);
    assert_true(material->transparency == 0.25 && material->cutoff == 0.5 && material->normal_scale == 2);
    assert_true(color->uv_set == 1 && color->nearest);
    assert_true(color->wrap[0] == RAYLANE_WRAP_CLAMP && color->wrap[1] == RAYLANE_WRAP_MIRROR);
}

static void lost_images_are_warned_of_and_take_their_emission_with_them(void **state)
{
    (void)state;
    static const char given[] =
        "'emissiveFactor': [1, 1, 1], 'emissiveTexture': {'index': 2}, 'normalTexture': {'index': 3}";
    const RaylaneMaterial *material = load(given);
    assert_mentions(heard, "a.gltf: images[2]: left out: cannot find \"gone.png\"");
    assert_mentions(heard, "a.gltf: images[3]: left out: ");
    assert_true(material->emission[0] == 0 && !material->maps[RAYLANE_MAP_NORMAL].bitmap);
    load_with(given, true);
    assert_string_equal(heard, "");
    assert_null(model.attributes[RAYLANE_ATTRIBUTE_NORMAL].values);
}

static void glass_is_thin_until_a_volume_gives_it_a_thickness(void **state)
{
    (void)state;
    assert_true(load("'extensions': {'KHR_materials_transmission': {'transmissionFactor': 1}}")->thin);
    const RaylaneMaterial *material =
        load("'extensions': {'KHR_materials_transmission': {'transmissionFactor': 0.5},"
             "'KHR_materials_ior': {'ior': 1.25}, 'KHR_materials_volume': {'thicknessFactor': 1,"
             "'attenuationDistance': 2, 'attenuationColor': [0.3, 1, 0]}}");
    assert_true(!material->thin && !material->hides_back && material->transmission == 0.5 && material->ior == 1.25);
    assert_near(exp(-2 * material->absorption[0]), 0.3);
    assert_near(material->absorption[1], 0);
    assert_true(isfinite(material->absorption[2]));
}

static void specular_colour_makes_metal_and_diffuse_colour_paint(void **state)
{
    (void)state;
    const RaylaneMaterial *material =
        load("'extensions': {'KHR_materials_pbrSpecularGlossiness': {'diffuseFactor': [0.5, 0.2, 0.1, 1],"
             "'specularFactor': [0.04, 0.04, 0.04], 'glossinessFactor': 0.75}}");
    assert_true(material->metallic == 0 && material->roughness == 0.25);
    assert_near(material->color.colors[0][1], 0.2);

    material = load("'extensions': {'KHR_materials_pbrSpecularGlossiness': {'diffuseFactor': [0, 0, 0, 1],"
                    "'specularGlossinessTexture': {'index': 0}}}");
    assert_int_equal(model.bitmap_count, 2);
    assert_memory_equal(bitmap_of(material, RAYLANE_MAP_COLOR)->pixels, ((uint8_t[]){255, 200, 100, 255}), 4);
    const uint8_t *finish = bitmap_of(material, RAYLANE_MAP_METALLIC)->pixels;
    const unsigned metal = material->maps[RAYLANE_MAP_METALLIC].channel;
    const unsigned rough = material->maps[RAYLANE_MAP_ROUGHNESS].channel;
    assert_true(finish[metal] == 255 && finish[rough] == 0 && finish[4 + metal] == 0 && finish[4 + rough] == 255 - 51);
}

static RaylaneStatus load_damaged(const void *bytes, size_t size)
{
    RaylaneError error;
    raylane_model_free(&model);
    const RaylaneStatus status = raylane_model_load(save_bytes("a.glb", bytes, size), NULL, &model, &error);
    if (status != RAYLANE_OK) {
        assert_mentions(error.message, "a.glb:");
        assert_int_equal(model.triangle_count, 0);
    }
    for (size_t i = 0; i < 3 * model.triangle_count; i++)
        assert_true(model.triangles[i] < model.vertex_count);
    return status;
}

static void container_cut_or_damaged_anywhere_loads_or_names_the_file(void **state)
{
    (void)state;
    write_text("'normalTexture': {'index': 1}, 'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}");
    const uint32_t length = (uint32_t)strlen(text), size = 20 + length;
    char file[20 + sizeof text];
    memcpy(file, (uint32_t[]){0x46546c67, 2, size, length, 0x4e4f534a}, 20);
    memcpy(file + 20, text, sizeof text);
    for (size_t at = 0; at < size; at++) {
        assert_int_equal(load_damaged(file, at), RAYLANE_BAD_INPUT);
        const char original = file[at];
        for (const char *damage = "19\xff"; *damage; damage++) {
            file[at] = *damage;
            load_damaged(file, size);
        }
        file[at] = original;
    }
    assert_int_equal(load_damaged(file, size), RAYLANE_OK);
}

static int tear_down(void **state)
{
    raylane_model_free(&model);
    return leave_scratch_folder(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(default_material_is_rough_white_metal_seen_from_the_front),
        cmocka_unit_test(attributes_follow_a_mirroring_and_mark_the_triangles_that_lack_them),
        cmocka_unit_test(each_use_of_an_image_has_its_encoding_and_channel),
        cmocka_unit_test(lost_images_are_warned_of_and_take_their_emission_with_them),
        cmocka_unit_test(glass_is_thin_until_a_volume_gives_it_a_thickness),
        cmocka_unit_test(specular_colour_makes_metal_and_diffuse_colour_paint),
        cmocka_unit_test(container_cut_or_damaged_anywhere_loads_or_names_the_file),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, tear_down);
}
