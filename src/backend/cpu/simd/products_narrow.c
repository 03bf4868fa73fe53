// Products of a real matrix with a few columns. Their time goes in reading the matrix, so it is
// read once, in the order that it lies in.
#include "backend/cpu/simd/moves.h"
#include "backend/cpu/simd/products.h"
#include "backend/cpu/simd/vector.h"
#include "backend/kernels/support/half.h"
#include "base/macros.h"

#define EACH(i, count) UNROLLED for (int i = 0; (i) < (count); (i)++)

enum {
    STREAMS = 8,      // the columns or rows of a that are read side by side
    COLUMN_GROUP = 4, // the columns of b that its columns meet in registers
    DOTS = 4,         // the rows of a, and
    DOT_GROUP = 3,    // the columns of b, where several of those meet them
    PREFETCH_BYTES = 512,
};

#define TYPE f32
#define SUM float
#include "backend/cpu/simd/products_narrow.inc"
#undef TYPE
#define TYPE f16
#include "backend/cpu/simd/products_narrow.inc"
#undef TYPE
#undef SUM
#define TYPE f64
#define SUM double
#include "backend/cpu/simd/products_narrow.inc"

const NarrowMultipliers ISA_NAME(narrow_multipliers) = {
    {columns_f16, rows_f16},
    {columns_f32, rows_f32},
    {columns_f64, rows_f64},
};
