/* Choosing the instruction set at run time. */
#pragma once

#include <raylane/scene.h>

/* The widest set that the processor has, within `cap` and the RAYLANE_ISA environment variable. */
RaylaneStatus rl_choose_isa(RaylaneIsa cap, RaylaneIsa *chosen, RaylaneError *error);

/* For a `name` that a *.simd.c file defines as SIMD_NAME(name): declare every variant, then pick one. */
#if defined(__x86_64__)
#define SIMD_VARIANTS(name) name##_baseline, name##_avx2, name##_avx512
#define SIMD_VARIANT(name, isa) \
    ((isa) == RAYLANE_ISA_AVX512 ? &name##_avx512 : (isa) == RAYLANE_ISA_AVX2 ? &name##_avx2 : &name##_baseline)
#else
#define SIMD_VARIANTS(name) name##_baseline
#define SIMD_VARIANT(name, isa) ((void)(isa), &name##_baseline)
#endif
