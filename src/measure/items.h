/* One item at a time, from the caller's arrays and to them. */
#pragma once

#include "base/strided.h"

static inline double number_or(const RaylaneArray *array, size_t item, RaylanePrecision precision, double fallback)
{
    if (!array->data)
        return fallback;
    const char *at = strided_item(strided(array, precision_size(precision), 1), item);
    return precision == RAYLANE_FLOAT32 ? read_float(at) : read_double(at);
}

static inline Vec3 vector_at(const RaylaneArray *array, size_t item, RaylanePrecision precision)
{
    return strided_vec3(strided(array, precision_size(precision), 3), item, precision);
}

/* With all bits set where the caller gives none. */
static inline uint32_t mask_at(const RaylaneArray *masks, size_t item)
{
    const uint32_t mask = masks->data ? (uint32_t)read_int32(strided_item(strided(masks, sizeof mask, 1), item)) : 0;
    return mask ? mask : UINT32_MAX;
}

/* Where one record goes. Any field may be null. */
typedef struct Slot {
    size_t item, stride;
    RaylanePrecision precision;
} Slot;

static inline void put_bytes(Slot slot, void *field, const void *value, size_t size)
{
    if (field)
        memcpy((char *)field + slot.item * (slot.stride ? slot.stride : size), value, size);
}

/* Adding zero turns -0 into 0. */
static inline void put_number(Slot slot, void *field, double value)
{
    if (slot.precision == RAYLANE_FLOAT32)
        put_bytes(slot, field, &(float){(float)(value + 0.0)}, sizeof(float));
    else
        put_bytes(slot, field, &(double){value + 0.0}, sizeof(double));
}

static inline void put_vector(Slot slot, void *field, Vec3 value)
{
    value = vec3_add(value, vec3(0, 0, 0));
    if (slot.precision == RAYLANE_FLOAT32)
        put_bytes(slot, field, (float[]){(float)value.x, (float)value.y, (float)value.z}, 3 * sizeof(float));
    else
        put_bytes(slot, field, &value, sizeof value);
}
