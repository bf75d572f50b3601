/* Error bounds and exact arithmetic assume rounding to nearest, gradual underflow and no traps. Callers may have set
 * any other mode, so each public call that computes enters the default one and restores theirs. */
#pragma once

#include <stdint.h>

typedef uint64_t FloatMode;

#if defined(__x86_64__)
enum { FLOAT_MODE_DEFAULT = 0x1f80, FLOAT_MODE_STICKY_FLAGS = 0x3f };

static inline FloatMode float_mode_read(void)
{
    uint32_t bits;
    __asm__ volatile("stmxcsr %0" : "=m"(bits));
    return bits;
}

static inline void float_mode_write(FloatMode mode)
{
    const uint32_t bits = (uint32_t)mode;
    __asm__ volatile("ldmxcsr %0" : : "m"(bits) : "memory");
}
#elif defined(__aarch64__)
enum { FLOAT_MODE_DEFAULT = 0, FLOAT_MODE_STICKY_FLAGS = 0 };

static inline FloatMode float_mode_read(void)
{
    FloatMode mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static inline void float_mode_write(FloatMode mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}
#elif defined(__wasm__)
/* It has only the one mode. */
enum { FLOAT_MODE_DEFAULT = 0, FLOAT_MODE_STICKY_FLAGS = 0 };

static inline FloatMode float_mode_read(void)
{
    return FLOAT_MODE_DEFAULT;
}

static inline void float_mode_write(FloatMode mode)
{
    (void)mode;
}
#else
#error "Raylane supports x86-64, AArch64 and WebAssembly"
#endif

/* Writing the register stalls the processor (and fesetenv costs more than a ray), so the usual case only reads it. */
static inline void float_mode_switch(FloatMode from, FloatMode to)
{
    if ((from ^ to) & ~(FloatMode)FLOAT_MODE_STICKY_FLAGS)
        float_mode_write(to);
}

/* Returns the caller's mode, for float_mode_leave. */
static inline FloatMode float_mode_enter(void)
{
    const FloatMode callers = float_mode_read();
    float_mode_switch(callers, FLOAT_MODE_DEFAULT);
    return callers;
}

static inline void float_mode_leave(FloatMode callers)
{
    float_mode_switch(FLOAT_MODE_DEFAULT, callers);
}
