#include "measure/drums.h"
#include "measure/search.h"

const MeasureKernels SIMD_NAME(rl_measure_kernels) = {rl_find_nearest, rl_find_overlaps, rl_sweep_spheres,
                                                      rl_make_drums};
