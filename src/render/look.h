/* Materials, lights and sky, as the path tracer reads them. */
#pragma once

#include "base/list.h"
#include "render/bitmap.h"
#include "render/light.h"
#include "render/material.h"
#include "render/sky.h"

typedef struct Attributes {
    size_t triangle_count;
    RaylaneAttribute of[RAYLANE_ATTRIBUTE_USES];
} Attributes;

/* What one object wears. */
typedef struct Coat {
    const uint32_t *by_primitive; /* materials */
    uint32_t primitive_count;
    uint32_t elsewhere;
    const Attributes *attributes; /* may be null */
    int32_t traits;               /* of any of its materials */
} Coat;

struct RaylaneLook {
    LIST(Material) materials;
    LIST(Bitmap *) bitmaps;
    LIST(Coat) coats;    /* by object; later objects have material 0 */
    LIST(void *) blocks; /* owns what bitmaps, coats and materials point at, since they share it */
    const AlbedoTable *albedo_tables[ALBEDO_IOR_STEPS + 1];
    LIST(Sun) suns;
    LIST(Lamp) lamps;
    Sky sky;
    Vec3 daylight_axis;
    double daylight_turn;
    int32_t traits; /* of any material that has been given to an object */
    bool has_attributes;
};

/* Memory that lasts as long as the look. Null if there is none. */
void *rl_look_allocate(RaylaneLook *look, size_t count, size_t size);

static inline const Coat *look_coat(const RaylaneLook *look, int32_t object)
{
    static const Coat plain;
    return (size_t)object < look->coats.count ? &look->coats.items[object] : &plain;
}

static inline const Material *coat_material(const RaylaneLook *look, const Coat *coat, int32_t primitive)
{
    return &look->materials
                .items[(uint32_t)primitive < coat->primitive_count ? coat->by_primitive[primitive] : coat->elsewhere];
}
