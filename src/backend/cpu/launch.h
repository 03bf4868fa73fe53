// Per-element kernels as the CPU runs them. CMake writes a source file for each, from kernel.inc.
#pragma once

#include "backend/cpu/isa.h"
#include "backend/cpu/simd/vector_maths.h"
#include "backend/cpu/walk.h"
#include "backend/interface/backend.h"

// Runs the points of a rectangle, whose first is the `first`-th of the range.
typedef void KernelLoop(const void *parameters, void *const *buffers, const Rectangle *rectangle,
                        dim_t first);

typedef struct {
    KernelLoop *loops[TYPE_COUNT];
} KernelLoops;

struct Kernel {
    const char *name;
    const KernelLoops *variants[ISA_COUNT];
};
