/* Sections of curved bodies, as polylines that stray by no more than `tolerance` of the body's radius. */
#pragma once

#include "measure/section/body.h"

typedef LIST(Segment) Segments;

/* Adds a ball's ellipse, which runs anticlockwise, or a disc's chord. */
bool rl_cut_round(const Body *body, const Cutter *cutter, double tolerance, Outline *outline);
size_t rl_ellipse_points(double tolerance);

/* Adds the segments of a field's loops. */
bool rl_contour_field(const Body *body, const Cutter *cutter, double tolerance, Segments *segments);

/* Across the grid on which a field is sampled; a power of two. */
uint32_t rl_contour_cells(double tolerance);
