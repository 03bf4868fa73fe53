// The product of one part of a COO or CSC matrix and a strip of a dense matrix, by scattering each
// entry's terms. This is faster than first sorting the entries into rows. The dense matrix and the
// results are held transposed.
// Types: f64 c64
#include "backend/cpu/kernels/strip.h"

#ifndef TYPE

typedef struct {
    dim_t rows, width, entries;
    dim_t lines, part; // in all, and in each part; a line is a column of CSC or an entry of COO
    int32_t compressed;
} SparseScatterParameters;

KERNEL(sparse_scatter);

#else

#include "backend/kernels/support/field.h"

#define PARAMETERS SparseScatterParameters
#define BUFFERS(X)                                                                                 \
    X(T, results)                                                                                  \
    X(const T, values) X(const int32_t, rows) X(const int32_t, columns) X(const T, dense)

INLINE void NAME(scatter)(BUFFERS(BUFFER_PARAMETER) const PARAMETERS *p, dim_t part, dim_t width,
                          int count) {
    for (dim_t row = 0; row < p->rows; row++)
        for (int j = 0; j < count; j++) results[row * width + j] = NAME(from_real)(0);
    dim_t last = within((part + 1) * p->part, 0, p->lines);
    for (dim_t line = part * p->part; line < last; line++) {
        const T *b = dense + (p->compressed ? line : columns[line]) * width;
        dim_t end = p->compressed ? columns[line + 1] : line + 1;
        for (dim_t k = p->compressed ? columns[line] : line; k < end; k++) {
            T *c = results + rows[k] * width;
            T *later = results + rows[k + 16 < p->entries ? k + 16 : k] * width;
            for (int j = 0; j < count && width > 1; j += 64 / (int)sizeof(T))
                __builtin_prefetch(later + j);
            T value = values[k];
            EACH_LANE (j, count) c[j] = NAME(plus_product)(c[j], value, b[j]);
        }
    }
}

// x is the strip, and y the part.
ELEMENT {
    enum { STRIP = STRIP_OF(SHORT_STRIP) };
    results += y * p->rows * p->width + x * STRIP;
    dense += x * STRIP;
    int count = strip_count(STRIP, x * STRIP, p->width);
    if (p->width == 1) NAME(scatter)(BUFFERS(BUFFER_ARGUMENT) p, y, 1, 1);
    else NAME(scatter)(BUFFERS(BUFFER_ARGUMENT) p, y, p->width, count);
}

#endif
