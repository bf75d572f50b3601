/* What a scene looks like. A scene holds only geometry; a look holds its materials, lights and sky, so one scene can
 * have many looks and none of them changes a hit. Colours are linear RGB. docs/rendering.md gives the units. */
#ifndef RAYLANE_LOOK_H
#define RAYLANE_LOOK_H

#include "scene.h"

typedef struct RaylaneLook RaylaneLook;

/* A new look is dark, and every object in it is light grey and diffuse. Every call copies what it is given. */
RAYLANE_API RaylaneStatus raylane_look_create(RaylaneLook **look, RaylaneError *error);

/* `look` may be null. */
RAYLANE_API void raylane_look_destroy(RaylaneLook *look);

enum { RAYLANE_MAX_IMAGE_SIDE = 16384 };

/* For asking before the pixels are allocated. */
RAYLANE_API RaylaneStatus raylane_check_image_size(unsigned width, unsigned height, RaylaneError *error);

typedef enum RaylaneEncoding {
    RAYLANE_ENCODING_SRGB,   /* bytes, as colours are stored; alpha is linear */
    RAYLANE_ENCODING_LINEAR, /* bytes, as normals and roughness are stored */
    RAYLANE_ENCODING_FLOAT   /* linear floats; those that are negative or not finite count as 0 */
} RaylaneEncoding;

/* A picture for a material or a sky. */
typedef struct RaylaneBitmap {
    unsigned width, height; /* from 1 to RAYLANE_MAX_IMAGE_SIDE */
    RaylaneEncoding encoding;
    void *pixels; /* red, green, blue and alpha for each, not premultiplied, in rows from the top */
} RaylaneBitmap;

/* Adds a bitmap, with its mip maps, and sets `id`. Ids are consecutive, from 1. */
RAYLANE_API RaylaneStatus raylane_add_bitmap(RaylaneLook *look, const RaylaneBitmap *bitmap, uint32_t *id,
                                             RaylaneError *error);

typedef enum RaylaneWrap { RAYLANE_WRAP_REPEAT, RAYLANE_WRAP_CLAMP, RAYLANE_WRAP_MIRROR } RaylaneWrap;

/* A bitmap laid on a surface, with its bottom left corner at the texture coordinates (0, 0) and its top right at (1,
 * 1). A surface with no such attribute uses the hit record's u and v. */
typedef struct RaylaneMap {
    uint32_t bitmap;        /* 0 means no map */
    unsigned channel;       /* where one number is wanted: 0 to 3 for red, green, blue or alpha */
    unsigned uv_set;        /* 0 or 1 */
    RaylaneWrap wrap[2];    /* along u and v */
    bool nearest;           /* magnified pixels are squares */
    double transform[2][3]; /* the bitmap is read at transform * (u, v, 1); zero means the identity */
} RaylaneMap;

/* A map multiplies the material's value of the same name. */
typedef enum RaylaneMapUse {
    RAYLANE_MAP_COLOR,
    RAYLANE_MAP_EMISSION,
    RAYLANE_MAP_METALLIC,
    RAYLANE_MAP_ROUGHNESS,
    RAYLANE_MAP_TRANSMISSION,
    RAYLANE_MAP_OPACITY,
    RAYLANE_MAP_NORMAL, /* in tangent space, with green toward the top of the bitmap */
    RAYLANE_MAP_USES
} RaylaneMapUse;

/* Patterns are averaged over each sample's footprint. Below, U = u * frequency and V = v * frequency. */
typedef enum RaylaneTextureType {
    RAYLANE_TEXTURE_SOLID,   /* colors[0] everywhere */
    RAYLANE_TEXTURE_CHECKER, /* colors[1] where floor(U) + floor(V) is odd, else colors[0] */
    RAYLANE_TEXTURE_GRID,    /* colors[1] within width / 2 of a whole U or V */
    RAYLANE_TEXTURE_STRIPES  /* colors[1] within width / 2 of a whole U */
} RaylaneTextureType;

typedef struct RaylaneTexture {
    RaylaneTextureType type;
    double colors[2][3]; /* reflectances, from 0 to 1 */
    double frequency;    /* cells for each unit of u and v; 0 means 1 */
    double width;        /* of a line, as a share of a cell; 0 means 0.05 for a grid and 0.5 for stripes */
    bool unfiltered;     /* each sample reads one point of it, so that it aliases */
} RaylaneTexture;

typedef enum RaylaneMaterialType {
    RAYLANE_MATERIAL_DIFFUSE,
    RAYLANE_MATERIAL_MIRROR, /* reflects `color` at every angle */
    RAYLANE_MATERIAL_PBR,    /* glTF's metallic-roughness model */
    RAYLANE_MATERIAL_GLASS   /* the same, with no metal and full transmission */
} RaylaneMaterialType;

typedef enum RaylaneAlpha {
    RAYLANE_ALPHA_OPAQUE,
    RAYLANE_ALPHA_MASK, /* the surface is absent where its opacity is below `cutoff` */
    RAYLANE_ALPHA_BLEND /* it stops the share of rays that its opacity gives */
} RaylaneAlpha;

typedef struct RaylaneMaterial {
    RaylaneMaterialType type;
    RaylaneTexture color;
    double emission[3]; /* radiance, from the front */

    double metallic;      /* PBR: from 0 to 1 */
    double roughness;     /* PBR, glass and mirror: from 0 to 1; GGX's alpha is its square */
    double transmission;  /* PBR: the share of what is not metal that is glass */
    double ior;           /* PBR and glass: of the inside, from 1 to 10; 0 means 1.5 */
    double absorption[3]; /* inside glass, light falls by exp(-absorption * distance) */

    double transparency; /* 1 less the opacity */
    double cutoff;
    RaylaneAlpha alpha;

    bool thin;            /* its glass is a sheet, and bends no rays */
    bool hides_back;      /* as RAYLANE_SIDES_FRONT does, in pictures */
    bool emits_from_back; /* as well as from the front */
    double normal_scale;  /* of a normal map's slopes; 0 means 1 */
    RaylaneMap maps[RAYLANE_MAP_USES];
} RaylaneMaterial;

/* Adds a material and sets `id`. Ids are consecutive; 0 is the light grey that the look starts with. */
RAYLANE_API RaylaneStatus raylane_add_material(RaylaneLook *look, const RaylaneMaterial *material, uint32_t *id,
                                               RaylaneError *error);

/* Gives one material to the whole of an object. */
RAYLANE_API RaylaneStatus raylane_set_material(RaylaneLook *look, int32_t object, uint32_t material,
                                               RaylaneError *error);

/* Gives a material to each of an object's first `count` primitives. Any others are light grey. */
RAYLANE_API RaylaneStatus raylane_set_primitive_materials(RaylaneLook *look, int32_t object, const uint32_t *materials,
                                                          size_t count, RaylaneError *error);

/* In place of a triangle's first index: this triangle lacks the attribute. */
#define RAYLANE_NO_CORNER UINT32_MAX

/* Values at the corners of a mesh's triangles. */
typedef struct RaylaneAttribute {
    const float *values; /* null if there is no such attribute */
    size_t count;
    /* Three indices of values for each triangle, such as the mesh's own; null takes the values three at a time. */
    const uint32_t *corners;
} RaylaneAttribute;

typedef enum RaylaneAttributeUse {
    RAYLANE_ATTRIBUTE_NORMAL,  /* x, y, z, in the mesh's own space */
    RAYLANE_ATTRIBUTE_TANGENT, /* x, y, z, and the sign that turns normal x tangent into the bitangent */
    RAYLANE_ATTRIBUTE_COLOR,   /* red, green, blue and alpha, which multiply the material's colour and opacity */
    RAYLANE_ATTRIBUTE_UV0,     /* u, v */
    RAYLANE_ATTRIBUTE_UV1,
    RAYLANE_ATTRIBUTE_USES
} RaylaneAttributeUse;

/* How many floats each value has. */
static inline unsigned raylane_attribute_width(RaylaneAttributeUse use)
{
    return use == RAYLANE_ATTRIBUTE_NORMAL ? 3 : use >= RAYLANE_ATTRIBUTE_UV0 ? 2 : 4;
}

/* Gives attributes to the first `triangle_count` triangles of a mesh. */
RAYLANE_API RaylaneStatus raylane_set_attributes(RaylaneLook *look, int32_t object,
                                                 const RaylaneAttribute attributes[RAYLANE_ATTRIBUTE_USES],
                                                 size_t triangle_count, RaylaneError *error);

/* Gives an object the materials and attributes that `source` has now, without copying them: for instances. */
RAYLANE_API RaylaneStatus raylane_share_materials(RaylaneLook *look, int32_t object, int32_t source,
                                                  RaylaneError *error);

typedef struct RaylaneSun {
    double direction[3];  /* the way its light travels; need not be unit */
    double irradiance[3]; /* on a surface that faces it */
    double angle;         /* the width of its disc in degrees, below 180; 0 gives hard shadows */
    bool caustics;        /* smooth mirrors and glass throw its light on other surfaces: noisy unless it is wide */
} RaylaneSun;

typedef struct RaylanePointLight {
    double position[3];
    double intensity[3]; /* the irradiance, head-on, at a distance of 1 */
} RaylanePointLight;

typedef struct RaylaneSpotLight {
    double position[3];
    double direction[3]; /* of its axis; need not be unit */
    double intensity[3]; /* along the axis */
    double angle;        /* the width of its cone in degrees, above 0 and up to 180 */
    double inner_angle;  /* the width within which it has not begun to fade, up to `angle` */
} RaylaneSpotLight;

/* Lights are not objects: the camera does not see them, though a sun with a disc shows in reflections. */
RAYLANE_API RaylaneStatus raylane_add_sun(RaylaneLook *look, const RaylaneSun *sun, RaylaneError *error);
RAYLANE_API RaylaneStatus raylane_add_point_light(RaylaneLook *look, const RaylanePointLight *light,
                                                  RaylaneError *error);
RAYLANE_API RaylaneStatus raylane_add_spot_light(RaylaneLook *look, const RaylaneSpotLight *light, RaylaneError *error);

/* Dims all the suns and lamps so far by one factor, if together they would put more than `irradiance` on a ball. A lamp
 * inside the ball counts as if it were a radius from its centre. */
RAYLANE_API void raylane_limit_lights(RaylaneLook *look, const RaylaneSphere *ball, double irradiance);

typedef enum RaylaneSkyType {
    RAYLANE_SKY_UNIFORM,  /* `color` in every direction */
    RAYLANE_SKY_GRADIENT, /* `color` overhead, fading to `horizon` at and below the horizon */
    RAYLANE_SKY_IMAGE     /* `color` times a panorama of latitude and longitude */
} RaylaneSkyType;

/* The radiance of a ray that hits nothing. */
typedef struct RaylaneSky {
    RaylaneSkyType type;
    double color[3];
    double horizon[3];
    double up[3]; /* zero means +y */
    /* Its middle lies toward -z when y is up, and toward +y when z is, before it is turned. */
    const RaylaneBitmap *image;
    double turn; /* in degrees, anticlockwise seen from above */
} RaylaneSky;

RAYLANE_API RaylaneStatus raylane_set_sky(RaylaneLook *look, const RaylaneSky *sky, RaylaneError *error);

/* Turns the sky and the suns about an axis, anticlockwise seen from its tip, so that they can follow a camera. The turn
 * is from where they were put, and replaces any earlier one. */
RAYLANE_API RaylaneStatus raylane_turn_daylight(RaylaneLook *look, const double axis[3], double degrees,
                                                RaylaneError *error);

#endif
