// Products in tiles, and triangular solves by halves.
#include "backend/host/blas.h"

#include "backend/common/memory/memory.h"
#include "backend/host/openblas/routines.h"
#include "backend/host/pool.h"

enum {
    LONGEST_TILE = 768,
    SHORTEST_TILE = 192, // each tile copies its rows of a and its columns of b
    ENOUGH_TILES = 8,
    OPENBLAS_TRIANGLE = 32, // its trsm is several times slower than its gemm
    STRIP = 128,            // right-hand sides that are solved together,
    CACHED_TRIANGLE = 512,  // with a triangle that is cheap to read again for each strip
};

bool blas_secure(Call *call) {
    return REQUIRE(
        call, libaf_blas_secure() || (memory_relieve(call->device) && libaf_blas_secure()),
        AF_ERR_NO_MEM, "cannot map the %zu MiB that OpenBLAS works in", BLAS_BUFFER_BYTES >> 20);
}

static af_mat_prop adjoint_if(bool adjoint) { return adjoint ? AF_MAT_CTRANS : AF_MAT_NONE; }

typedef struct {
    const Multiplication *product;
    int rows, columns; // of a tile
} Tiling;

static void multiply_tile(const void *context, dim_t tile, void *unused) {
    const Tiling *tiling = context;
    const Multiplication *p = tiling->product;
    dim_t down = DIVIDE_UP((dim_t)p->c.rows, tiling->rows);
    int i = (int)(tile % down) * tiling->rows, j = (int)(tile / down) * tiling->columns;
    Submatrix a = (p->op_a ? submatrix_columns : submatrix_rows)(p->a, i, tiling->rows);
    Submatrix b = (p->op_b ? submatrix_rows : submatrix_columns)(p->b, j, tiling->columns);
    Submatrix c = submatrix_columns(submatrix_rows(p->c, i, tiling->rows), j, tiling->columns);
#define MULTIPLY(prefix, alpha, beta)                                                              \
    libaf_blas.cblas_##prefix##gemm(CblasColMajor, cblas_op(p->op_a), cblas_op(p->op_b), c.rows,   \
                                    c.columns, multiplication_terms(p), alpha, a.at, a.pitch,      \
                                    b.at, b.pitch, beta, c.at, c.pitch)
    switch (c.type) {
    case f32: MULTIPLY(s, p->alpha.f32, p->beta.f32); break;
    case f64: MULTIPLY(d, p->alpha.f64, p->beta.f64); break;
    case c32: MULTIPLY(c, &p->alpha, &p->beta); break;
    default: MULTIPLY(z, &p->alpha, &p->beta);
    }
#undef MULTIPLY
}

void blas_multiply(Blas blas, const Multiplication *product) {
    Submatrix c = product->c;
    if (!c.rows || !c.columns) return;
    if (blas.overrides) {
        blas.overrides->multiply(blas, product);
        return;
    }
    Tiling tiling = {product, c.rows, c.columns};
    for (dim_t tiles = 1;; tiles *= 2) {
        int *longer = tiling.rows > tiling.columns ? &tiling.rows : &tiling.columns;
        if (*longer <= (tiles < ENOUGH_TILES ? 2 * SHORTEST_TILE : LONGEST_TILE)) break;
        *longer = ROUND_UP(*longer / 2 + *longer % 2, 16);
    }
    dim_t count =
        DIVIDE_UP((dim_t)c.rows, tiling.rows) * DIVIDE_UP((dim_t)c.columns, tiling.columns);
    double work = (double)tiling.rows * tiling.columns * multiplication_terms(product);
    parallel_items((Items){count, blas_cost(c.type, work), multiply_tile, &tiling});
}

void blas_accumulate(Blas blas, Submatrix c, double alpha, Submatrix a, bool adjoint_a, Submatrix b,
                     bool adjoint_b, double beta) {
    blas_multiply(blas, &(Multiplication){c, a, b, adjoint_if(adjoint_a), adjoint_if(adjoint_b),
                                          scalar_from_double(c.type, alpha),
                                          scalar_from_double(c.type, beta)});
}

// For one column, trsm would spend most of its time copying the matrix.
static bool is_one_column(Triangle triangle, Submatrix b) {
    return !triangle.by_rows && b.columns == 1;
}

static void solve_with_openblas(Triangle triangle, Submatrix a, Submatrix b) {
    CBLAS_UPLO part = triangle.upper ? CblasUpper : CblasLower;
    CBLAS_DIAG diagonal = triangle.unit ? CblasUnit : CblasNonUnit;
    CBLAS_SIDE side = triangle.by_rows ? CblasRight : CblasLeft;
    CBLAS_TRANSPOSE op = cblas_op(adjoint_if(triangle.adjoint != triangle.by_rows));
    Scalar one = scalar_from_double(a.type, 1);
#define SOLVE(prefix, alpha)                                                                       \
    (is_one_column(triangle, b)                                                                    \
         ? libaf_blas.cblas_##prefix##trsv(CblasColMajor, part, op, diagonal, a.rows, a.at,        \
                                           a.pitch, b.at, 1)                                       \
         : libaf_blas.cblas_##prefix##trsm(CblasColMajor, side, part, op, diagonal, b.rows,        \
                                           b.columns, alpha, a.at, a.pitch, b.at, b.pitch))
    switch (a.type) {
    case f32: SOLVE(s, 1); break;
    case f64: SOLVE(d, 1); break;
    case c32: SOLVE(c, &one); break;
    default: SOLVE(z, &one);
    }
#undef SOLVE
}

static void solve_by_halves(Blas blas, Triangle triangle, Submatrix a, Submatrix b) {
    int n = a.rows, half = ROUND_UP(n / 2, 16);
    Submatrix (*unknowns)(Submatrix, int, int) =
        triangle.by_rows ? submatrix_columns : submatrix_rows;
    Submatrix corners[] = {submatrix_of(a, 0, 0, half, half), submatrix_from(a, half, half)};
    Submatrix x[] = {unknowns(b, 0, half), unknowns(b, half, n)};
    Submatrix between = triangle.upper ? submatrix_of(a, 0, half, half, n - half)
                                       : submatrix_of(a, half, 0, n - half, half);
    int first = triangle.upper != triangle.adjoint, second = !first;
    blas_solve(blas, triangle, corners[first], x[first]);
    if (triangle.by_rows)
        blas_accumulate(blas, x[second], -1, x[first], false, between, !triangle.adjoint, 1);
    else blas_accumulate(blas, x[second], -1, between, triangle.adjoint, x[first], false, 1);
    blas_solve(blas, triangle, corners[second], x[second]);
}

typedef struct {
    Blas blas;
    Triangle triangle;
    Submatrix a, b;
} System;

static void solve_strip(const void *context, dim_t strip, void *scratch) {
    const System *s = context;
    Submatrix b =
        (s->triangle.by_rows ? submatrix_rows : submatrix_columns)(s->b, (int)strip * STRIP, STRIP);
    blas_solve(blas_in_task(s->blas, scratch), s->triangle, s->a, b);
}

void blas_solve(Blas blas, Triangle triangle, Submatrix a, Submatrix b) {
    dim_t n = a.rows, count = triangle.by_rows ? b.rows : b.columns;
    if (!count) return;
    bool one = is_one_column(triangle, b);
    bool overridden = blas.overrides && !one;
    if (count >= 2 * STRIP && n <= CACHED_TRIANGLE) {
        parallel_items((Items){DIVIDE_UP(count, STRIP), blas_cost(a.type, (double)(n * n * STRIP)),
                               solve_strip, &(System){blas, triangle, a, b}, blas.scratch,
                               blas.each_bytes});
    } else if (n > (overridden || one ? SMALL_TRIANGLE : OPENBLAS_TRIANGLE)) {
        solve_by_halves(blas, triangle, a, b);
    } else if (overridden) {
        blas.overrides->substitute(triangle, a, b, blas.scratch);
    } else {
        solve_with_openblas(triangle, a, b);
    }
}
