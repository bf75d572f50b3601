/* Splitting a face into triangles that cover it and nothing else. */
#pragma once

#include <stdint.h>

typedef struct Triangle {
    uint32_t corners[3];
} Triangle;

typedef enum Triangulation {
    TRIANGULATION_DONE,
    TRIANGULATION_TANGLED, /* the triangles are all there, but may overlap */
    TRIANGULATION_NO_MEMORY
} Triangulation;

/* fans[0] holds the face as a fan about its first corner: corner_count - 2 triangles. If that does not cover the face
 * they are replaced by as many that do. The outline may touch itself, as it does where a hole is joined by a bridge.
 * The other fans hold indices of other things for the same corners, and are rearranged in step. */
Triangulation rl_triangulate(const double *vertices, Triangle *const *fans, int fan_count, uint32_t corner_count);
