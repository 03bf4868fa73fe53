// Per-element kernels as the CPU runs them. CMake writes a source file for each, from kernel.inc.
//
// A file in cpu/kernels with the name of a shared kernel overrides it, for the types on its own
// "Types:" line. It is included straight after that kernel's file, so it has the same parameters
// and buffers, and may use its functions. Without TYPE it defines OVERRIDE_LAUNCH, and with TYPE,
// OVERRIDE_ELEMENT. The other kernels in that folder are the CPU's alone.
#pragma once

#include "backend/common/array/array.h"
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
    const Kernel *override;                    // or null
    bool (*adapt)(Call *call, Launch *launch); // of an override
};

// Turns the plain kernel's `launch` into the override's, or gives false to decline it.
#define OVERRIDE_LAUNCH static inline bool adapt(Call *call, Launch *launch)

// The work at a point of the range that OVERRIDE_LAUNCH has left.
#define OVERRIDE_ELEMENT ELEMENT_NAMED(NAME(override))

// Makes each run of `length` points along a dimension one point.
static inline void in_runs(Launch *launch, int dim, dim_t length) {
    launch->cost *= MINIMUM(length, launch->range.n[dim]);
    launch->range.n[dim] = DIVIDE_UP(launch->range.n[dim], length);
}

// Makes a stored array the next of the launch's buffers.
static inline void launch_append(Launch *launch, const Array *array) {
    launch->buffers[launch->buffer_count].buffer = array->layout.buffer;
    launch->buffers[launch->buffer_count++].offset =
        (size_t)array->layout.offset * (size_t)type_size(array->type);
}
