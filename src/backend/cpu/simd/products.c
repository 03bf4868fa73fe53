// Products of matrices. Unlike element-wise code, this may fuse multiplies with adds.
#include "backend/cpu/simd/products.h"

#include <complex.h>

#include "backend/cpu/simd/moves.h"
#include "backend/cpu/simd/vector.h"

#ifdef __clang__
#pragma STDC FP_CONTRACT ON
#else
// The copies of a loop that GCC makes for unit strides run out of registers.
#pragma GCC optimize("fp-contract=fast", "no-version-loops-for-strides")
#endif

// The height of a panel, whose sums fill three quarters of the registers.
enum { VECTORS = VECTOR_BYTES == 64 ? 4 : 2, PANEL_LINES = VECTORS * VECTOR_BYTES / CACHE_LINE };

#define EACH(i, count) UNROLLED for (int i = 0; (i) < (count); (i)++)

// The rows of the next panel. Only a matrix shorter than a vector has a panel that is.
INLINE dim_t panel_rows(dim_t left, dim_t lanes) {
    return left <= VECTORS * lanes ? left : MINIMUM(left - lanes, VECTORS * lanes);
}

#define TYPE f32
#include "backend/cpu/simd/products.inc"
#undef TYPE
#define TYPE f64
#include "backend/cpu/simd/products.inc"
#undef TYPE

const Multipliers ISA_NAME(multipliers) = {
    {{real_matrix_f32, complex_matrix_f32},
     total_f32,
     {real_substitute_f32, complex_substitute_f32}},
    {{real_matrix_f64, complex_matrix_f64},
     total_f64,
     {real_substitute_f64, complex_substitute_f64}},
    (VECTORS * VECTOR_BYTES),
};
