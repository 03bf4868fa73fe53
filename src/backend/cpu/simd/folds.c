// The loops behind reductions.
#include "backend/cpu/simd/folds.h"

#include <string.h>

#include "backend/kernels/support/reducers.h"

#define TEMPLATE "backend/kernels/support/operations.h"
#include "backend/cpu/simd/each_type.inc"
#undef TEMPLATE

enum { PREFETCH_BYTES = 1024, STREAMS = 4, LONG_ROW_BYTES = 4096 };

// The integer types with sums and products of their own. Signed ones give the same bits.
#define WIDE_u32 1
#define WIDE_u64 1

#define TEMPLATE "backend/cpu/simd/folds.inc"
#include "backend/cpu/simd/each_type.inc"

#define FOLDS_LIST_ONLY
#define ENTRY(reducer) [TYPE][REDUCE_##reducer] = &JOIN(NAME(fold), reducer),
const Folds ISA_NAME(folds) = {{
    [s32] = {&fold_u32SUM, &fold_u32PRODUCT},
    [s64] = {&fold_u64SUM, &fold_u64PRODUCT},
#include "backend/cpu/simd/each_type.inc"
}};
