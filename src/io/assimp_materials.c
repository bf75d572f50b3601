/* From assimp's materials to ours. */
#include "io/assimp.h"

#include "io/model_textures.h"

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
        phong.diffuse.at[i] = is_3mf ? rl_linear_from_srgb(color[i]) : color[i];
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

/* The name is that of the file that was embedded, or a star and either that or the texture's index. */
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name)
{
    char *end;
    const unsigned long index = strtoul(name + 1, &end, 10);
    if (name[0] == '*' && end > name + 1 && !*end)
        return index < scene->mNumTextures ? scene->mTextures[index] : NULL;
    name += name[0] == '*';
    const struct aiTexture *namesake = NULL;
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        const char *stored = scene->mTextures[i]->mFilename.data;
        if (strcmp(stored, name) == 0)
            return scene->mTextures[i];
        if (!namesake && strcmp(bare_name(stored), bare_name(name)) == 0)
            namesake = scene->mTextures[i];
    }
    return namesake;
}

static RaylaneWrap wrap_of(int mode)
{
    return mode == aiTextureMapMode_Wrap     ? RAYLANE_WRAP_REPEAT
           : mode == aiTextureMapMode_Mirror ? RAYLANE_WRAP_MIRROR
                                             : RAYLANE_WRAP_CLAMP;
}

static MapSource read_map(const AssimpReader *reader, Source source, enum aiTextureType type, char *name)
{
    double shift_and_scale[4] = {0, 0, 1, 1};
    read_numbers(source, shift_and_scale, 4, AI_MATKEY_UVTRANSFORM(type, 0));
    MapSource map = {name, reader->draft->input->name,
                     .map = {.uv_set = read_integer(source, AI_MATKEY_UVWSRC(type, 0)) == 1,
                             .wrap = {wrap_of(read_integer(source, AI_MATKEY_MAPPINGMODE_U(type, 0))),
                                      wrap_of(read_integer(source, AI_MATKEY_MAPPINGMODE_V(type, 0)))}}};
    for (int axis = 0; axis < 2; axis++) {
        map.map.transform[axis][2] = attribute_number(shift_and_scale[axis]);
        map.map.transform[axis][axis] = attribute_number(shift_and_scale[2 + axis]);
    }
    /* A height of 0 marks a picture that is still a file, and its width is then the file's size. */
    const struct aiTexture *texture = find_embedded(reader->scene, name);
    if (texture && texture->mHeight == 0)
        map.embedded = (Input){name, (const char *)texture->pcData, texture->mWidth};
    return map;
}

static RaylaneStatus read_maps(const AssimpReader *reader, Source source, Textures *textures, Phong *phong)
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
    struct aiString names[RAYLANE_MAP_USES];
    MapSource sources[RAYLANE_MAP_USES] = {0};
    for (size_t i = 0; i < sizeof maps / sizeof *maps; i++) {
        const RaylaneMapUse use = maps[i].use;
        if (!sources[use].name && read_string(source, &names[use], AI_MATKEY_TEXTURE(maps[i].type, 0)))
            sources[use] = read_map(reader, source, maps[i].type, names[use].data);
    }
    RL_TRY(rl_load_maps(textures, sources, phong));
    /* In these formats a texture takes the place of its colour. */
    if (phong->maps[RAYLANE_MAP_COLOR].bitmap)
        phong->diffuse = rl_unknown_phong.diffuse;
    return RAYLANE_OK;
}

/* Sets `index` to the material's among the draft's, or to -1 for the one that assimp makes up where there is none. */
static RaylaneStatus add_material(const AssimpReader *reader, Textures *textures, unsigned number, int32_t *index)
{
    const Source source = {reader->assimp, reader->scene->mMaterials[number]};
    struct aiString name = {0};
    *index = -1;
    if (read_string(source, &name, AI_MATKEY_NAME) && strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0)
        return RAYLANE_OK;
    Phong phong = read_phong(source, reader->is_3mf);
    RL_TRY(read_maps(reader, source, textures, &phong));
    return rl_draft_add_phong(reader->draft, &phong, name.data, index);
}

/* `indices` has room for each of the scene's materials. */
static RaylaneStatus paint(const AssimpReader *reader, Textures *textures, int32_t *indices)
{
    enum { NOT_ADDED = -2 };
    for (unsigned i = 0; i < reader->scene->mNumMaterials; i++)
        indices[i] = NOT_ADDED;
    for (size_t i = 0; i < reader->parts.count; i++) {
        const AssimpPart part = reader->parts.items[i];
        if (part.material >= reader->scene->mNumMaterials)
            continue;
        if (indices[part.material] == NOT_ADDED)
            RL_TRY(add_material(reader, textures, part.material, &indices[part.material]));
        if (indices[part.material] >= 0)
            RL_TRY(rl_draft_paint(reader->draft, indices[part.material], part.first_triangle, part.end));
    }
    return RAYLANE_OK;
}

RaylaneStatus rl_paint_assimp_parts(const AssimpReader *reader)
{
    Textures textures = {.draft = reader->draft};
    int32_t *indices = calloc((size_t)reader->scene->mNumMaterials + 1, sizeof *indices);
    const RaylaneStatus status = indices ? paint(reader, &textures, indices) : rl_no_memory(reader->draft->error);
    free(indices);
    rl_textures_free(&textures);
    return status;
}
