// Products of small real matrices. Unlike element-wise code, this may fuse multiplies with adds.
#include "backend/cpu/simd/small_gemm.h"

#include <string.h>

#ifndef __clang__
#pragma GCC optimize("fp-contract=fast")
#endif

#ifdef __AVX2__
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

enum { COLUMNS = 4 };

#define TYPE f32
#include "backend/cpu/simd/small_gemm.inc"
#undef TYPE
#define TYPE f64
#include "backend/cpu/simd/small_gemm.inc"
#undef TYPE

const SmallGemms ISA_NAME(small_gemms) = {small_gemm_f32, small_gemm_f64};
