// LU with partial pivoting: by blocks with look-ahead, and each panel by halves (Toledo, 1997).
#include <string.h>

#include "backend/host/look_ahead.h"
#include "backend/host/openblas/lapack_routines.h"
#include "backend/host/pool.h"
#include "backend/host/triangular_factors.h"

enum {
    NARROW_PANEL = 16, // so many columns are left to LAPACK
    SWAP_COST = 4,
};

// Exchanges each row from `first` until `end` with its pivot's, which counts from 1.
typedef struct {
    Submatrix a;
    const int *pivots;
    int first, end;
    int width; // unless 0, a column starts with the first row after its block of this width
} Swaps;

static inline __attribute__((always_inline)) void swap_in_column(char *column, const int *pivots,
                                                                 int first, int end, size_t size) {
    for (int i = first; i < end; i++) {
        char *here = column + i * size, *there = column + (pivots[i] - 1) * size;
        Scalar ours, theirs;
        memcpy(&ours, here, size);
        memcpy(&theirs, there, size);
        memcpy(here, &theirs, size);
        memcpy(there, &ours, size);
    }
}

static void swap_in_columns(void *context, dim_t begin, dim_t end) {
    Swaps s = *(const Swaps *)context;
    int size = type_size(s.a.type);
    for (int j = (int)begin; j < end; j++) {
        char *column = submatrix_from(s.a, 0, j).at;
        int first = s.width ? ROUND_UP(j + 1, s.width) : s.first;
        if (size == 4) swap_in_column(column, s.pivots, first, s.end, 4);
        else if (size == 8) swap_in_column(column, s.pivots, first, s.end, 8);
        else swap_in_column(column, s.pivots, first, s.end, 16);
    }
}

static void swap_rows(Swaps swaps) {
    parallel_for(swaps.a.columns, grain_for((dim_t)SWAP_COST * (swaps.end - swaps.first)),
                 swap_in_columns, &swaps);
}

// Applies the factored columns of `a` from `first` until `end` to later ones.
static void eliminate(Blas blas, Submatrix a, const int *pivots, int first, int end,
                      Submatrix later) {
    int count = end - first;
    Submatrix u = submatrix_rows(later, first, count);
    swap_rows((Swaps){later, pivots, first, end});
    blas_solve(blas, (Triangle){.unit = true}, submatrix_of(a, first, first, count, count), u);
    blas_accumulate(blas, submatrix_from(later, end, 0), -1,
                    submatrix_of(a, end, first, a.rows - end, count), false, u, false, 1);
}

// Factors the columns from `first` until `end`, and swaps rows in those alone.
static void factor_by_halves(Blas blas, Submatrix a, int *pivots, int first, int end) {
    int count = end - first;
    if (count <= NARROW_PANEL) {
        (void)EITHER(a.type, getf2, getf2, a.rows - first, count,
                     submatrix_from(a, first, first).at, a.pitch, pivots + first);
        for (int i = first; i < end; i++) pivots[i] += first;
        return;
    }
    int middle = first + ROUND_UP(count / 2, 8);
    factor_by_halves(blas, a, pivots, first, middle);
    eliminate(blas, a, pivots, first, middle, submatrix_columns(a, middle, end - middle));
    factor_by_halves(blas, a, pivots, middle, end);
    swap_rows((Swaps){submatrix_columns(a, first, middle - first), pivots, middle, end});
}

typedef struct {
    Submatrix a;
    int *pivots, width;
} Blocks;

static void factor_panel(void *context, Blas blas, int panel) {
    const Blocks *b = context;
    factor_by_halves(blas, b->a, b->pivots, panel, MINIMUM(panel + b->width, b->a.columns));
}

static void update_block(void *context, Blas blas, int panel, int block) {
    const Blocks *b = context;
    eliminate(blas, b->a, b->pivots, panel, panel + b->width,
              submatrix_columns(b->a, block, b->width));
}

void lu_factor(Blas blas, Submatrix a, int *pivots) {
    int steps = MINIMUM(a.rows, a.columns);
    Blocks blocks = {submatrix_columns(a, 0, steps), pivots, look_ahead_width(steps)};
    if (blocks.width) {
        look_ahead(blas, (LookAhead){steps, blocks.width, factor_panel, update_block, &blocks});
        swap_rows((Swaps){blocks.a, pivots, 0, steps, blocks.width});
    } else {
        factor_by_halves(blas, a, pivots, 0, steps);
    }
    if (a.columns > steps) eliminate(blas, a, pivots, 0, steps, submatrix_from(a, 0, steps));
}
