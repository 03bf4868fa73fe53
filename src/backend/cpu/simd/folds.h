// The loops behind reductions.
#pragma once

#include "backend/cpu/simd/loops.h"
#include "backend/interface/backend.h"
#include "base/type.h"

// Running totals. Sums and products of single precision are kept in double.
typedef struct {
    void *values;
    uint32_t *positions; // for ARGMIN and ARGMAX
} Totals;

// `in` holds `rows` rows of `width` elements, `pitch` apart, and `first` is the position of its
// first element along the dimension that is reduced.
typedef void FoldLoop(Totals totals, const void *in, dim_t width, dim_t rows, dim_t pitch,
                      dim_t first);

// The total of a row up to this long does not depend on how many rows are folded with it.
enum { LONGEST_GROUPED_ROW = 6 * BLOCK };

// The sum of a type of one or two bytes gives 32 bits, and that of b8 counts what is not zero.
typedef struct {
    int total_size;
    // Shorter rows are faster turned and folded `across`, which gives them the same totals.
    int least_along;
    void (*start)(Totals totals, dim_t count);
    FoldLoop *along;  // each row into a total of its own
    FoldLoop *across; // every row into the same `width` totals
    void (*merge)(Totals totals, Totals others, dim_t count);
    void (*merge_block)(void *total, const void *block); // a BLOCK of totals; not with positions
    void (*finish)(void *values, uint32_t *positions, Totals totals, dim_t count);
    // Fills a BLOCK with one row's total, or if `finished` its result. Only where results have the
    // type of the elements, and no positions.
    void (*broadcast)(void *block, const void *in, dim_t width, bool finished);
} Fold;

static inline Totals totals_at(const Fold *fold, Totals totals, dim_t index) {
    return (Totals){(char *)totals.values + index * fold->total_size,
                    totals.positions ? totals.positions + index : NULL};
}

typedef struct {
    const Fold *folds[TYPE_COUNT][REDUCER_COUNT];
} Folds;

ISA_DECLARE(Folds, folds);
