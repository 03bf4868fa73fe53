// Products and triangular solves on host memory, over the pool. The work is cut by its shape alone,
// so no bit of a result depends on the number of threads, or on whether the pool is free.
#pragma once

#include "backend/common/array/scalar.h"
#include "backend/common/runtime/call.h"
#include "base/type.h"

// Part of a column-major matrix of f32, f64, c32 or c64.
typedef struct {
    af_dtype type;
    int rows, columns, pitch;
    void *at;
} Submatrix;

static inline Submatrix submatrix_of(Submatrix a, int row, int column, int rows, int columns) {
    char *at = (char *)a.at + ((dim_t)column * a.pitch + row) * type_size(a.type);
    return (Submatrix){a.type, rows, columns, a.pitch, at};
}

// What is left after the first rows and columns.
static inline Submatrix submatrix_from(Submatrix a, int row, int column) {
    return submatrix_of(a, row, column, a.rows - row, a.columns - column);
}

static inline Submatrix submatrix_rows(Submatrix a, int first, int count) {
    return submatrix_of(a, first, 0, MINIMUM(count, a.rows - first), a.columns);
}

static inline Submatrix submatrix_columns(Submatrix a, int first, int count) {
    return submatrix_of(a, 0, first, a.rows, MINIMUM(count, a.columns - first));
}

// c = alpha * op(a) * op(b) + beta * c
typedef struct {
    Submatrix c, a, b;
    af_mat_prop op_a, op_b;
    Scalar alpha, beta;
} Multiplication;

static inline int multiplication_terms(const Multiplication *product) {
    return product->op_a ? product->a.rows : product->a.columns;
}

// The system op(a) * x = b, where op is the adjoint or nothing; or `by_rows`, x * op(a)^H = b.
typedef struct {
    bool upper, unit, adjoint, by_rows;
} Triangle;

// The greatest side of a triangle that is solved in one piece.
enum { SMALL_TRIANGLE = 128 };

typedef struct BlasOverrides BlasOverrides;

// Without overrides, OpenBLAS does the pieces, and there is no scratch memory.
typedef struct {
    const BlasOverrides *overrides;
    char *scratch;     // this thread's, and outside a task then each other thread's,
    size_t each_bytes; // so far apart
} Blas;

// A backend's own kernels.
struct BlasOverrides {
    // What a thread needs for matrices with no longer side than this; a multiple of 64.
    size_t (*scratch_bytes)(af_dtype type, dim_t side);
    // Does a whole product, over the pool.
    void (*multiply)(Blas blas, const Multiplication *product);
    // Solves with a small triangle, on this thread.
    void (*substitute)(Triangle triangle, Submatrix a, Submatrix b, void *scratch);
};

// What a task passes on, given the scratch memory that the pool gave it.
static inline Blas blas_in_task(Blas blas, void *scratch) {
    return (Blas){blas.overrides, scratch, blas.each_bytes};
}

// Secures OpenBLAS's memory, or fails the call. Nothing below can fail.
bool blas_secure(Call *call);

void blas_multiply(Blas blas, const Multiplication *product);

// c = alpha * op(a) * op(b) + beta * c, where each op is the adjoint or nothing.
void blas_accumulate(Blas blas, Submatrix c, double alpha, Submatrix a, bool adjoint_a, Submatrix b,
                     bool adjoint_b, double beta);

// Solves with a triangle of `a`, in place of `b`.
void blas_solve(Blas blas, Triangle triangle, Submatrix a, Submatrix b);

// The cost, for the pool, of so many multiplications inside a product.
static inline dim_t blas_cost(af_dtype type, double multiplications) {
    return (dim_t)MINIMUM(multiplications / (type_is(type, KIND_COMPLEX) ? 2 : 8), 1e15) + 1;
}
