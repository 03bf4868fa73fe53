// Joining, shifting, flipping and padding arrays, and the diagonals and triangles of matrices.
#pragma once

#include "backend/common/array/array.h"

// The arrays, which have one type and differ in shape only along `dim`, one after another. Empty
// ones are left out, whatever their shape.
Array *join(Call *call, int dim, Array *const *arrays, dim_t count);

static inline Array *join_two(Call *call, int dim, Array *first, Array *second) {
    return join(call, dim, (Array *const[]){first, second}, 2);
}

// Moves each element forward by `amounts`, which may be negative, and wraps round at the ends.
Array *shift(Call *call, Array *a, Shape amounts);

// Reversed along one dimension. Pending, like a shift.
Array *flip(Call *call, Array *a, int dim);

// Adds borders of any width that is not negative. AF_PAD_SYM repeats the edge: b a | a b c | c b.
Array *pad(Call *call, Array *a, Shape before, Shape after, af_border_type border);

// A view of each matrix's diagonal as a column; `above` is negative for those below the main one.
Array *diagonal(Call *call, Array *a, dim_t above);

// A square matrix for each column of `a`, with the column on a diagonal and zeros elsewhere.
Array *diagonal_matrix(Call *call, Array *a, dim_t above);

// Each matrix with zeros on one side of its diagonal, and with ones on it if `unit`. Pending.
Array *triangle(Call *call, Array *a, bool upper, bool unit);
