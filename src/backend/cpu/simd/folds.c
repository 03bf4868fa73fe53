// The loops behind reductions.
#include "backend/cpu/simd/folds.h"

#include "backend/cpu/simd/moves.h"
#include "backend/cpu/simd/vector.h"
#include "backend/kernels/support/reducers.h"

#define TEMPLATE "backend/kernels/support/operations.h"
#include "backend/cpu/simd/each_type.inc"
#undef TEMPLATE

enum { STREAMS = 4, STREAM_LEAST_BYTES = 4096, BAND = 8, CHUNK = 1024 };

// GCC's memcpy would move them in halves, which the loads that follow must wait for.
INLINE void copy_vectors(void *to, const void *from, int bytes) {
    UNROLLED for (int i = 0; i < bytes / VECTOR_BYTES; i++) {
        ((AnyVector *)to)[i] = ((const AnyVector *)from)[i];
    }
}

#ifdef __AVX2__
#include "backend/cpu/simd/fold_widening.inc"
#endif

// The integer types with sums and products of their own. Signed ones give the same bits.
#define WIDE_u32 1
#define WIDE_u64 1

#define TEMPLATE "backend/cpu/simd/folds.inc"
#include "backend/cpu/simd/each_type.inc"

#define TYPE b8
#define RUN uint8_t
#include "backend/cpu/simd/fold_narrow.inc"
#define TYPE s8
#define RUN int16_t
#include "backend/cpu/simd/fold_narrow.inc"
#define TYPE u8
#define RUN uint16_t
#include "backend/cpu/simd/fold_narrow.inc"
#define TYPE s16
#define RUN int32_t
#include "backend/cpu/simd/fold_narrow.inc"
#define TYPE u16
#define RUN uint32_t
#include "backend/cpu/simd/fold_narrow.inc"

#define FOLDS_LIST_ONLY
#define ENTRY(reducer) [TYPE][REDUCE_##reducer] = &JOIN(NAME(fold), reducer),
const Folds ISA_NAME(folds) = {{
    [b8] = {&narrow_sum_b8},
    [s8] = {&narrow_sum_s8},
    [u8] = {&narrow_sum_u8},
    [s16] = {&narrow_sum_s16},
    [u16] = {&narrow_sum_u16},
    [s32] = {&fold_u32SUM, &fold_u32PRODUCT},
    [s64] = {&fold_u64SUM, &fold_u64PRODUCT},
#include "backend/cpu/simd/each_type.inc"
}};
