// Folding a stored array, or a block of one, where it lies and many rows at a time.
#pragma once

#include "backend/cpu/expression/plan.h"

// The input of a reduction whose program does no more than load it and widen it.
typedef struct {
    const char *memory; // null for any other program, and unless the rows are evenly spaced
    dim_t pitch;        // from one row to the next
    af_dtype type;
    const Fold *fold; // with totals like those of the program's result
} StoredRows;

StoredRows stored_rows(const Program *program, Reducer reducer, dim_t row);

// The fold's `along` and `across`, from the element `start` on.
void stored_fold_along(const StoredRows *in, Totals totals, dim_t start, dim_t width, dim_t rows,
                       dim_t first);
void stored_fold_across(const StoredRows *in, Totals totals, dim_t start, dim_t width, dim_t rows,
                        dim_t pitch, dim_t first);
