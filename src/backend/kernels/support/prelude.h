// What the files in this folder may assume, here for the host's C compiler. The OpenCL and CUDA
// preludes define DEVICE_CODE and the same names.
#ifndef DEVICE_CODE
#ifndef KERNELS_PRELUDE_H
#define KERNELS_PRELUDE_H

#include <af/complex.h>
#include <af/defines.h>
#include <math.h>
#include <stdint.h>

#define HAS_DOUBLE 1
#define INLINE static inline __attribute__((always_inline, unused))
#define GLOBAL // the address space of buffers

// The variant of a maths function for float.
#define FLOAT_MATH(name) name##f

// C's lgamma writes to a global variable.
INLINE float log_gammaf(float x) { return lgammaf_r(x, &(int){0}); }
INLINE double log_gamma(double x) { return lgamma_r(x, &(int){0}); }

#endif
#endif
