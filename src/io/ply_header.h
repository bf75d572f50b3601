/* The header of a PLY file: which elements follow, and where in them the surface is. */
#pragma once

#include "base/list.h"
#include "io/scalar.h"
#include "io/text.h"

/* Those from PLY_NX on are attributes. */
typedef enum PlyRole {
    PLY_X,
    PLY_Y,
    PLY_Z,
    PLY_FACE,
    PLY_STRIPS,
    PLY_NX,
    PLY_NY,
    PLY_NZ,
    PLY_RED,
    PLY_GREEN,
    PLY_BLUE,
    PLY_U,
    PLY_V,
    PLY_TEXCOORDS,
    PLY_TEXNUMBER,
    PLY_UNUSED
} PlyRole;

typedef struct PlyProperty {
    PlyRole role;
    ScalarType type;
    bool is_list;
    ScalarType length_type;
} PlyProperty;

typedef struct PlyElement {
    Text name;
    uint64_t count;
    LIST(PlyProperty) properties;
    unsigned roles; /* a bit for each that a property has; of an attribute, all or none */
    bool holds_vertices;
    bool has_list;
    size_t least_size; /* of one record, in bytes; in a binary file with no list, its size */
} PlyElement;

typedef struct PlyHeader {
    bool binary;
    LIST(PlyElement) elements;
    uint64_t vertex_count;
    ScalarType color_type;
    LIST(Text) textures; /* from the comments that start with TextureFile */
    Text body;
} PlyHeader;

static inline bool ply_has(const PlyElement *element, PlyRole role)
{
    return element->roles >> role & 1;
}

static inline bool ply_has_attributes(const PlyElement *element)
{
    return element->roles >> PLY_NX != 0;
}

/* Also checks that the body is long enough for what the header promises. Free the header even if this fails. */
RaylaneStatus rl_ply_header_read(const Input *input, bool geometry_only, PlyHeader *header, RaylaneError *error);
void rl_ply_header_free(PlyHeader *header);
