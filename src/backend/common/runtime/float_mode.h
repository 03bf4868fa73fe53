// The thread's floating-point mode: the rounding direction, flush-to-zero, and which exceptions
// trap. fegetenv and fesetenv would take longer than a small call does.
#pragma once

#include <fpu_control.h>
#include <stdint.h>

// The control bits that differ from the default mode, which is thus 0.
typedef uintptr_t FloatMode;

#ifdef __x86_64__

// The x87's control word, and above it the vector unit's.
enum { MXCSR_DEFAULT = 0x1F80, MXCSR_SHIFT = 16, EXCEPTION_BITS = 0x3F };

static inline FloatMode float_mode_get(void) {
    fpu_control_t control;
    _FPU_GETCW(control);
    unsigned vector = (__builtin_ia32_stmxcsr() & ~EXCEPTION_BITS) ^ MXCSR_DEFAULT;
    return vector << MXCSR_SHIFT | (control ^ _FPU_DEFAULT);
}

static inline void float_mode_set(FloatMode mode) {
    unsigned raised = __builtin_ia32_stmxcsr() & EXCEPTION_BITS;
    __builtin_ia32_ldmxcsr((mode >> MXCSR_SHIFT ^ MXCSR_DEFAULT) | raised);
    // The x87 would trap on an earlier exception as soon as that is unmasked.
    if (mode & EXCEPTION_BITS) __asm__ volatile("fnclex");
    fpu_control_t control = (fpu_control_t)mode ^ _FPU_DEFAULT;
    _FPU_SETCW(control);
}

#else

static inline FloatMode float_mode_get(void) {
    fpu_control_t control;
    _FPU_GETCW(control);
    return control ^ _FPU_DEFAULT;
}

static inline void float_mode_set(FloatMode mode) {
    fpu_control_t control = (fpu_control_t)mode ^ _FPU_DEFAULT;
    _FPU_SETCW(control);
}

#endif
