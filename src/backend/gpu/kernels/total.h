// Template: the running totals of the reductions that share a pass. The includer defines STAGE, a
// number that ends the names here, FOLDS(X) as X(field, type, reducer) for each, and REDUCER as the
// first one's.
#include "backend/kernels/support/reducers.h"

#ifndef STAGED
#define STAGED(name) JOIN(name##_, STAGE)

#define START_SUM(type) 0
#define START_PRODUCT(type) 1
#define START_MIN(type) TRAIT(PICK_GREATEST, type)
#define START_MAX(type) TRAIT(PICK_LEAST, type)
#define START_ARGMIN START_MIN
#define START_ARGMAX START_MAX

#define DECLARE_FOLD(field, type, reducer) ELEMENT_OF(type) field;
// The braces leave an imaginary part 0.
#define START_FOLD(field, type, reducer)                                                           \
    ELEMENT_OF(type) field = {START_##reducer(type)};                                              \
    total.field = field;
#define MERGE_FOLD(field, type, reducer) a.field = COMBINE_##reducer(type, a.field, b.field);
#endif

typedef struct {
    FOLDS(DECLARE_FOLD)
#if REDUCER_HAS_POSITIONS
    uint32_t position;
#endif
} STAGED(Total);

INLINE STAGED(Total) STAGED(identity)(void) {
    STAGED(Total) total;
    FOLDS(START_FOLD)
#if REDUCER_HAS_POSITIONS
    total.position = NO_POSITION;
#endif
    return total;
}

INLINE STAGED(Total) STAGED(merge)(STAGED(Total) a, STAGED(Total) b) {
#if REDUCER_HAS_POSITIONS
    return WINS(a.fold0, a.position, b.fold0, b.position) ? b : a;
#else
    FOLDS(MERGE_FOLD)
    return a;
#endif
}

// A tree reduction by the whole group, of `count` totals from each thread. The threads form blocks
// of `along` rows of `across`, and the first row of each is left with its block's totals, in
// shared[t * GROUP_SIZE + thread].
INLINE void STAGED(merge_rows)(IN_SHARED STAGED(Total) * shared, const STAGED(Total) * totals,
                               int count, int row, int across, int along) {
    IN_SHARED STAGED(Total) *own = shared + LOCAL_ID;
    UNROLL for (int t = 0; t < count; t++) own[t * GROUP_SIZE] = totals[t];
    // PoCL copies all the code that follows a barrier which might be skipped.
    int rows = along / 2;
    do {
        BARRIER;
        UNROLL for (int t = 0; t < count; t++) {
            int at = t * GROUP_SIZE;
            if (row < rows) own[at] = STAGED(merge)(own[at], own[at + rows * across]);
        }
        rows /= 2;
    } while (rows > 0);
}
