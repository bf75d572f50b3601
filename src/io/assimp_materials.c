/* From assimp's materials to ours. */
#include "base/srgb.h"
#include "io/assimp.h"

#include <stdlib.h>

/* A material, and the means to ask about it. The three last arguments below are what an AI_MATKEY macro gives. */
typedef struct Source {
    const Assimp *assimp;
    const struct aiMaterial *material;
} Source;

/* Leaves alone the values that the material lacks. */
static void read_numbers(Source source, double *values, unsigned count, const char *key, unsigned type, unsigned index)
{
    ai_real read[5];
    if (source.assimp->material_floats(source.material, key, type, index, read, &count) == aiReturn_SUCCESS)
        for (unsigned i = 0; i < count; i++)
            values[i] = read[i];
}

/* 0 if the material lacks it. */
static int read_integer(Source source, const char *key, unsigned type, unsigned index)
{
    int value = 0;
    unsigned count = 1;
    source.assimp->material_integers(source.material, key, type, index, &value, &count);
    return value;
}

static bool read_string(Source source, struct aiString *text, const char *key, unsigned type, unsigned index)
{
    return source.assimp->material_string(source.material, key, type, index, text) == aiReturn_SUCCESS && text->length;
}

static Phong read_phong(Source source, bool is_3mf)
{
    Phong phong = rl_unknown_phong;
    double color[4] = {NAN, NAN, NAN, NAN};
    read_numbers(source, color, 4, AI_MATKEY_COLOR_DIFFUSE);
    for (int i = 0; i < 3; i++)
        phong.diffuse.at[i] = is_3mf ? linear_from_srgb(color[i]) : color[i];
    phong.opacity = color[3];
    read_numbers(source, &phong.opacity, 1, AI_MATKEY_OPACITY);
    read_numbers(source, phong.specular.at, 3, AI_MATKEY_COLOR_SPECULAR);
    read_numbers(source, phong.emission.at, 3, AI_MATKEY_COLOR_EMISSIVE);
    read_numbers(source, &phong.shininess, 1, AI_MATKEY_SHININESS);
    read_numbers(source, &phong.ior, 1, AI_MATKEY_REFRACTI);
    read_numbers(source, &phong.roughness, 1, AI_MATKEY_ROUGHNESS_FACTOR);
    read_numbers(source, &phong.metallic, 1, AI_MATKEY_METALLIC_FACTOR);
    const int shading = read_integer(source, AI_MATKEY_SHADING_MODEL);
    if (shading == aiShadingMode_Gouraud || shading == aiShadingMode_NoShading)
        phong.illumination = 1; /* COLLADA's Lambert and constant materials, to which assimp gives a highlight */
    return phong;
}

static const char *bare_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    return name;
}

/* The name is that of the file that was embedded, or a star and the texture's index. Counts from 1; 0 means none. */
static size_t find_embedded(const struct aiScene *scene, const char *name)
{
    char *end;
    const unsigned long index = strtoul(name + 1, &end, 10);
    if (name[0] == '*' && end > name + 1 && !*end)
        return index < scene->mNumTextures ? index + 1 : 0;
    size_t namesake = 0;
    for (size_t i = 0; i < scene->mNumTextures; i++) {
        const char *stored = scene->mTextures[i]->mFilename.data;
        if (strcmp(stored, name) == 0)
            return i + 1;
        if (!namesake && strcmp(bare_name(stored), bare_name(name)) == 0)
            namesake = i + 1;
    }
    return namesake;
}

static RaylaneWrap wrap_of(int mode)
{
    return mode == aiTextureMapMode_Wrap     ? RAYLANE_WRAP_REPEAT
           : mode == aiTextureMapMode_Mirror ? RAYLANE_WRAP_MIRROR
                                             : RAYLANE_WRAP_CLAMP;
}

static RaylaneMap read_placement(Source source, enum aiTextureType type)
{
    double shift_and_scale[4] = {0, 0, 1, 1};
    read_numbers(source, shift_and_scale, 4, AI_MATKEY_UVTRANSFORM(type, 0));
    RaylaneMap map = {.uv_set = read_integer(source, AI_MATKEY_UVWSRC(type, 0)) == 1,
                      .wrap = {wrap_of(read_integer(source, AI_MATKEY_MAPPINGMODE_U(type, 0))),
                               wrap_of(read_integer(source, AI_MATKEY_MAPPINGMODE_V(type, 0)))}};
    for (int axis = 0; axis < 2; axis++) {
        map.transform[axis][2] = attribute_number(shift_and_scale[axis]);
        map.transform[axis][axis] = attribute_number(shift_and_scale[2 + axis]);
    }
    return map;
}

static RaylaneStatus keep_name(AssimpReader *reader, const char *name, size_t *start)
{
    const size_t size = strlen(name) + 1;
    if (!list_reserve(&reader->names, size))
        return rl_no_memory(reader->draft->error);
    *start = reader->names.count;
    memcpy(reader->names.items + *start, name, size);
    reader->names.count += size;
    return RAYLANE_OK;
}

static RaylaneStatus read_maps(AssimpReader *reader, Source source, AssimpMaterial *material)
{
    static const struct {
        enum aiTextureType type;
        RaylaneMapUse use;
    } maps[] = {
        {aiTextureType_BASE_COLOR, RAYLANE_MAP_COLOR},        {aiTextureType_DIFFUSE, RAYLANE_MAP_COLOR},
        {aiTextureType_EMISSION_COLOR, RAYLANE_MAP_EMISSION}, {aiTextureType_EMISSIVE, RAYLANE_MAP_EMISSION},
        {aiTextureType_METALNESS, RAYLANE_MAP_METALLIC},      {aiTextureType_DIFFUSE_ROUGHNESS, RAYLANE_MAP_ROUGHNESS},
        {aiTextureType_OPACITY, RAYLANE_MAP_OPACITY},         {aiTextureType_NORMALS, RAYLANE_MAP_NORMAL},
        {aiTextureType_NORMAL_CAMERA, RAYLANE_MAP_NORMAL},    {aiTextureType_HEIGHT, RAYLANE_MAP_NORMAL}};
    for (size_t i = 0; i < sizeof maps / sizeof *maps; i++) {
        AssimpMap *map = &material->maps[maps[i].use];
        struct aiString name;
        if (map->present || !read_string(source, &name, AI_MATKEY_TEXTURE(maps[i].type, 0)))
            continue;
        *map = (AssimpMap){.present = true,
                           .picture = find_embedded(reader->scene, name.data),
                           .map = read_placement(source, maps[i].type)};
        RL_TRY(keep_name(reader, name.data, &map->name));
    }
    return RAYLANE_OK;
}

static RaylaneStatus list_material(AssimpReader *reader, Source source)
{
    struct aiString name = {0};
    read_string(source, &name, AI_MATKEY_NAME);
    AssimpMaterial material = {.made_up = strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0,
                               .phong = read_phong(source, reader->is_3mf)};
    RL_TRY(keep_name(reader, name.data, &material.name));
    if (!reader->draft->options->geometry_only)
        RL_TRY(read_maps(reader, source, &material));
    return list_push(&reader->materials, material) ? RAYLANE_OK : rl_no_memory(reader->draft->error);
}

/* In these formats a picture is still a file, which assimp marks with a height of 0. Its width is the file's size. */
static RaylaneStatus list_picture(AssimpReader *reader, const struct aiTexture *texture)
{
    const AssimpPicture picture = {reader->picture_bytes.count, texture->mHeight == 0 ? texture->mWidth : 0};
    if (!list_reserve(&reader->picture_bytes, picture.size + 1) || !list_push(&reader->pictures, picture))
        return rl_no_memory(reader->draft->error);
    memcpy(reader->picture_bytes.items + picture.start, texture->pcData, picture.size);
    reader->picture_bytes.count += picture.size;
    return RAYLANE_OK;
}

RaylaneStatus rl_list_assimp_materials(AssimpReader *reader)
{
    const struct aiScene *scene = reader->scene;
    for (unsigned i = 0; i < scene->mNumMaterials; i++)
        RL_TRY(list_material(reader, (Source){reader->assimp, scene->mMaterials[i]}));
    for (unsigned i = 0; i < scene->mNumTextures && !reader->draft->options->geometry_only; i++)
        RL_TRY(list_picture(reader, scene->mTextures[i]));
    return RAYLANE_OK;
}

static RaylaneStatus add_material(const AssimpReader *reader, Textures *textures, const AssimpMaterial *material,
                                  int32_t *index)
{
    MapSource sources[RAYLANE_MAP_USES] = {0};
    for (int use = 0; use < RAYLANE_MAP_USES; use++) {
        const AssimpMap *map = &material->maps[use];
        if (map->present)
            sources[use] = (MapSource){reader->names.items + map->name, reader->draft->input->name, .map = map->map};
        const AssimpPicture picture = map->picture ? reader->pictures.items[map->picture - 1] : (AssimpPicture){0};
        if (picture.size > 0)
            sources[use].embedded =
                (Input){sources[use].name, reader->picture_bytes.items + picture.start, picture.size};
    }
    Phong phong = material->phong;
    RL_TRY(rl_load_maps(textures, sources, &phong));
    /* In these formats a texture takes the place of its colour. */
    if (phong.maps[RAYLANE_MAP_COLOR].bitmap)
        phong.diffuse = rl_unknown_phong.diffuse;
    return rl_draft_add_phong(reader->draft, &phong, reader->names.items + material->name, index);
}

/* `indices` has room for the place of each material among the draft's. */
static RaylaneStatus paint(const AssimpReader *reader, Textures *textures, int32_t *indices)
{
    memset(indices, -1, reader->materials.count * sizeof *indices);
    for (size_t i = 0; i < reader->parts.count; i++) {
        const AssimpPart part = reader->parts.items[i];
        if (part.material >= reader->materials.count || reader->materials.items[part.material].made_up)
            continue;
        if (indices[part.material] < 0)
            RL_TRY(add_material(reader, textures, &reader->materials.items[part.material], &indices[part.material]));
        RL_TRY(rl_draft_paint(reader->draft, indices[part.material], part.first_triangle, part.end));
    }
    return RAYLANE_OK;
}

RaylaneStatus rl_paint_assimp_parts(const AssimpReader *reader)
{
    Textures textures = {.draft = reader->draft};
    int32_t *indices = calloc(reader->materials.count + 1, sizeof *indices);
    const RaylaneStatus status = indices ? paint(reader, &textures, indices) : rl_no_memory(reader->draft->error);
    free(indices);
    rl_textures_free(&textures);
    return status;
}
