/* A field, compiled for a machine with a stack of values and a stack of spaces. */
#pragma once

#include "shapes/shape.h"

#include <raylane/field.h>

typedef enum Operation {
    /* Each pushes a value. */
    OP_FAR,
    OP_PLANE,
    OP_SPHERE,
    OP_BOX,
    OP_TORUS,
    OP_CAPSULE,
    OP_CONE,
    OP_GYROID,

    OP_NEGATE,
    OP_SUBTRACT, /* `amount` */
    OP_ABSOLUTE,
    OP_MERGE, /* the two values on top, into their minimum, with a smoothness of `amount` */

    /* The `jump` instructions after it are parts, and a tree of their boxes says which to run. */
    OP_TREE,
    /* Skips `jump` instructions if no ray is at its box. In those, only the rays that are there count. */
    OP_PART,

    /* Each opens a space. */
    OP_SHIFT,
    OP_TRANSFORM,
    OP_REPEAT,
    OP_TWIST,

    /* Each closes one. */
    OP_LEAVE, /* multiplies the value by `amount` */
    OP_LEAVE_REPEAT,
    OP_LEAVE_TWIST
} Operation;

typedef struct Instruction {
    Operation operation;
    uint32_t jump;
    union {
        double amount;
        struct {
            Vec3 min, max;
            double radius; /* by which a box is rounded, or within which a ray is at a part */
        } box;
        struct {
            uint32_t root;
            bool is_remembered; /* rays keep what they have found in it from step to step */
            double radius;      /* the least of its parts' */
        } tree;
        struct {
            Vec3 point, axis;
            double length, radius, other_radius;
            double outward, upward; /* a cone's side faces that way */
        } round;
        struct {
            double rows[3][3];
            Vec3 translation; /* taken off first */
        } transform;
        struct {
            Vec3 spacing;
            Vec3 start;        /* where the window of copies is best left at the first */
            Vec3 last;         /* the last copy that the window can start at */
            Vec3 below, above; /* from the window's start, the ends of the copies on either side of it */
        } repeat;
        struct {
            double turns;   /* for each unit of y */
            double slack;   /* how far the twisted ray may stray from its tangent */
            double stretch; /* its child's values are divided by this */
            double excess;  /* the steepest that its child is */
            double margin;  /* its values up to this may shape the surface, and lie within `radius` of the axis */
            double radius;
        } twist;
    };
} Instruction;

enum { TREE_WIDTH = 8 };

typedef struct PartNode {
    double planes[3][2][TREE_WIDTH]; /* by axis, then min and max; inverted where there is no child */
    int32_t children[TREE_WIDTH];    /* a node, or the complement of the place of a part's instruction */
} PartNode;

/* One block from malloc. */
typedef struct Program {
    Bounds bounds;
    double magnitude; /* of its coordinates, which scales its rounding */
    double size;      /* of its bounds, or else that */
    double steepest;  /* the most that its value changes for each unit of distance, where that shapes the surface */
    RaylaneFieldCallback callback; /* if it has a function, there are no instructions */
    const Shape *twin;             /* the analytic shape that the whole of it is, or null */
    ShapeData twin_data;
    const PartNode *nodes; /* they follow the instructions */
    RaylaneFieldType type; /* of the whole */
    size_t bytes, count;
    Instruction instructions[];
} Program;

/* A part opens at most two spaces, and holds at most one value while its children are worked out. */
enum { MAX_SPACES = 2 * RAYLANE_MAX_FIELD_DEPTH + 1, MAX_VALUES = RAYLANE_MAX_FIELD_DEPTH + 2 };

RaylaneStatus rl_compile_field(const RaylaneField *field, Program **program, RaylaneError *error);

/* For a field that has been checked and has no children. */
Instruction rl_primitive_instruction(const RaylaneField *field);
