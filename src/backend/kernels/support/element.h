// What a per-element kernel, a file named *.kernel.h, is written with.
//
// The file is included once without TYPE, by the host code too, and there declares its parameters
// and KERNEL(its name). It is then included with TYPE for each type on its "Types:" line, and there
// defines PARAMETERS, BUFFERS and ELEMENT. The points of a launch must not depend on each other.
// Parameters are numbers of 32 or 64 bits, the widest first, so that every compiler lays them out
// alike. A kernel is the plain definition of its result; a backend may override it with a faster
// one.
#ifndef KERNELS_ELEMENT_H
#define KERNELS_ELEMENT_H

#include "backend/kernels/support/types.h"

#ifdef DEVICE_CODE
#define IS_DEVICE 1 // only for what a seed gives, which differs between ArrayFire's backends
#define KERNEL(name) typedef int name##_is_a_kernel
#else
#include "backend/interface/backend.h"
#define IS_DEVICE 0
#define KERNEL(name) extern const Kernel kernel_##name
#endif

#define BUFFER_PARAMETER(type, name) GLOBAL type *name,
#define BUFFER_ARGUMENT(type, name) name,

// The work at the point (x, y, z, w), which is the i-th of the range in column-major order.
#define ELEMENT ELEMENT_NAMED(NAME(element))
#define ELEMENT_NAMED(function)                                                                    \
    INLINE void function(BUFFERS(BUFFER_PARAMETER) const PARAMETERS *p, dim_t x, dim_t y, dim_t z, \
                         dim_t w, dim_t i)

// a * b + c, in one instruction where the processor has one. `c` gives the type.
#if (defined(__FMA__) || defined(__FP_FAST_FMA)) && !defined(DEVICE_CODE)
#define MULTIPLY_ADD(a, b, c) _Generic(c, float : fmaf, double : fma)(a, b, c)
#else
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#endif

// The offset of a point, given the strides as a Shape.
#define OFFSET(strides, x, y, z, w)                                                                \
    ((x) * (strides).n[0] + (y) * (strides).n[1] + (z) * (strides).n[2] + (w) * (strides).n[3])

#ifdef DEVICE_CODE
typedef struct {
    dim_t n[4];
} Shape;
#define USUALLY(condition) (condition)
#else
#define USUALLY(condition) __builtin_expect(condition, 1)
#endif

// Of a uint32_t, by 1 to 31 places.
#ifdef __OPENCL_VERSION__ // Oclgrind cannot run what the compiler makes of the shifts
#define ROTATE_LEFT(word, places) rotate(word, (uint32_t)(places))
#else
#define ROTATE_LEFT(word, places) ((word) << (places) | (word) >> (32 - (places)))
#endif

// Keeps GCC from vectorising the functions that follow.
#if defined(__GNUC__) && !defined(__clang__) && !defined(DEVICE_CODE)
#define SCALAR_LOOPS _Pragma("GCC optimize(\"no-tree-vectorize\")")
#else
#define SCALAR_LOOPS
#endif

INLINE dim_t within(dim_t value, dim_t least, dim_t most) {
    return value < least ? least : value > most ? most : value;
}

#endif
