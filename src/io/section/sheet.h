/* Where sections go on a drawing. Its x runs right and its y up, in the scene's unit. */
#pragma once

#include "base/basis.h"
#include "base/transform.h"
#include "io/section/printing.h"

/* One section, seen from the side that its normal points to. */
typedef struct View {
    Basis axes; /* right, up, and the unit normal */
    Vec3 shift; /* to its place on the sheet */
    Vec3 label; /* where that starts */
} View;

typedef struct Sheet {
    const RaylaneSections *sections;
    View *views;
    Bounds page;     /* holds everything, with a margin */
    double size;     /* the longest side of any section */
    bool has_labels; /* sections lie side by side */
    double label_height;
    Vec3 cell; /* the size of a section with its label */
} Sheet;

/* Free the views afterwards. */
RaylaneStatus rl_lay_out_sheet(const SectionFile *file, Sheet *sheet, RaylaneError *error);

static inline Vec3 view_point(const View *view, const double *point)
{
    const Vec3 world = vec3_load(point);
    return vec3(vec3_dot(view->axes.x, world) + view->shift.x, vec3_dot(view->axes.y, world) + view->shift.y, 0);
}

/* A power of ten for round_to, which leaves `size` with about that many digits. */
double rl_rounding_scale(double size, int digits);

static inline double round_to(double value, double scale)
{
    return rint(value * scale) / scale;
}

/* Such as "12: z = 2.3". Sections are counted from 0. */
char *rl_print_label(char *at, const RaylaneSections *sections, size_t section);
