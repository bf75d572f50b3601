/* Typed arrays, read in place and in any order, so that a primitive pays only for the vertices that it uses. */
#pragma once

#include "io/gltf/reader.h"
#include "io/scalar.h"

typedef struct Accessor {
    const json_t *json; /* null if there is no such accessor */
    size_t count;
    unsigned width; /* the numbers in an element, up to 16 */
    ScalarType type;
    bool normalized;
    const char *bytes; /* null means zeros */
    size_t stride;

    size_t sparse_count;
    ScalarType sparse_index_type;
    const char *sparse_indices, *sparse_values;
} Accessor;

/* Opens the accessor that the key names, if it is there, and checks that its width is from `narrowest` to `widest`. */
RaylaneStatus rl_gltf_accessor(Gltf *gltf, const json_t *owner, const char *key, unsigned narrowest, unsigned widest,
                               Accessor *accessor);

/* Sets `width` numbers. `index` is below `count`. */
void rl_accessor_read(const Accessor *accessor, size_t index, double *values);

/* From the 16 numbers of a matrix, which come by columns. */
static inline RaylaneTransform transform_from_columns(const double *matrix)
{
    RaylaneTransform transform;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            transform.rows[row][column] = matrix[4 * column + row];
    return transform;
}
