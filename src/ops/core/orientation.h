// The kernels of images and signals run along dimension 0.
#pragma once

#include "ops/core/layout.h"

// Whether the columns are too short for that and the rows are long, so that it is faster to work on
// the transpose and turn the result back. The transpose of a single row costs nothing.
static inline bool columns_are_short(af_dtype type, Shape dims) {
    enum { SHORT_BYTES = 64 };
    dim_t rows = dims.n[0], columns = dims.n[1];
    return rows > 0 && rows < SHORT_BYTES / type_size(type) &&
           columns >= MAXIMUM(8 * rows, SHORT_BYTES);
}

static inline bool has_short_columns(const Array *a) {
    return array_elements(a) && columns_are_short(a->type, a->dims);
}
