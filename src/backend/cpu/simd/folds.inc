// Template: every Fold for TYPE, or with FOLDS_LIST_ONLY their entries in the table.

#define HAS_ARITHMETIC (IS_FLOAT || IS_COMPLEX || JOIN(WIDE_, TYPE))
#define HAS_ORDER (IS_FLOAT || IS_INTEGER)

#ifdef FOLDS_LIST_ONLY

#if HAS_ARITHMETIC
ENTRY(SUM)
ENTRY(PRODUCT)
#endif
#if HAS_ORDER
ENTRY(MIN) ENTRY(MAX) ENTRY(ARGMIN) ENTRY(ARGMAX)
#endif

#else

#if HAS_ARITHMETIC
#if IS_COMPLEX
#define TOTAL c64
#elif IS_FLOAT
#define TOTAL f64
#else
#define TOTAL TYPE
#endif
#define REDUCER SUM
#include "backend/cpu/simd/fold.inc"
#define REDUCER PRODUCT
#include "backend/cpu/simd/fold.inc"
#undef TOTAL
#endif

#if HAS_ORDER
#define TOTAL TYPE
#define REDUCER MIN
#include "backend/cpu/simd/fold.inc"
#define REDUCER MAX
#include "backend/cpu/simd/fold.inc"
#define REDUCER ARGMIN
#include "backend/cpu/simd/fold.inc"
#define REDUCER ARGMAX
#include "backend/cpu/simd/fold.inc"
#undef TOTAL
#endif

#endif
