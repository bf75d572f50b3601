/* The Draco decoder, for C. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DracoMesh DracoMesh;

/* Elements of `width` numbers of `size` bytes, packed. They belong to the mesh. */
typedef struct DracoArray {
    const char *bytes;
    size_t count;
    unsigned width, size;
    bool is_float, is_signed;
} DracoArray;

/* Null if the data are damaged or memory runs out. */
DracoMesh *rl_draco_decode(const char *bytes, size_t size);

/* `mesh` may be null. */
void rl_draco_free(DracoMesh *mesh);

/* Three for each triangle. */
DracoArray rl_draco_indices(const DracoMesh *mesh);

/* One element for each vertex. `bytes` is null if there is no such attribute. */
DracoArray rl_draco_attribute(const DracoMesh *mesh, size_t id);

#ifdef __cplusplus
}
#endif
