// The products inside LAPACK's routines, on the pool.
#include "backend/host/inner_products.h"

#include "backend/host/pool.h"

enum { PIECE_ELEMENTS = 30000, SHORTEST_PIECE = 96, MOST_PIECES = 64 };

static af_mat_prop op_of(char letter) {
    return letter == 'N' ? AF_MAT_NONE : letter == 'T' ? AF_MAT_TRANS : AF_MAT_CTRANS;
}

static Submatrix operand(af_dtype type, af_mat_prop op, int rows, int columns, int pitch,
                         void *at) {
    return (Submatrix){type, op ? columns : rows, op ? rows : columns, pitch, at};
}

static void multiply(const void *blas, const InnerProduct *p) {
    af_mat_prop op_a = op_of(p->op_a), op_b = op_of(p->op_b);
    blas_multiply(*(const Blas *)blas,
                  &(Multiplication){{p->type, p->m, p->n, p->c_pitch, p->c},
                                    operand(p->type, op_a, p->m, p->k, p->a_pitch, p->a),
                                    operand(p->type, op_b, p->k, p->n, p->b_pitch, p->b),
                                    op_a,
                                    op_b,
                                    scalar_load(p->type, p->alpha),
                                    scalar_load(p->type, p->beta)});
}

typedef struct {
    const InnerProduct *product;
    int length; // of a piece of the result
} Pieces;

static void multiply_pieces(void *context, dim_t begin, dim_t end) {
    const Pieces *pieces = context;
    const InnerProduct *p = pieces->product;
    af_mat_prop op = op_of(p->op_a);
    for (dim_t piece = begin; piece < end; piece++) {
        int first = (int)piece * pieces->length;
        Submatrix a = (op ? submatrix_columns : submatrix_rows)(
            (Submatrix){p->type, p->m, p->n, p->a_pitch, p->a}, first, pieces->length);
        void *y = (char *)p->c + (dim_t)first * p->c_pitch * type_size(p->type);
#define MULTIPLY(prefix, value)                                                                    \
    libaf_blas.cblas_##prefix##gemv(CblasColMajor, cblas_op(op), a.rows, a.columns,                \
                                    value p->alpha, a.at, a.pitch, p->b, p->b_pitch,               \
                                    value p->beta, y, p->c_pitch)
        switch (p->type) {
        case f32: MULTIPLY(s, *(const float *)); break;
        case f64: MULTIPLY(d, *(const double *)); break;
        case c32: MULTIPLY(c, ); break;
        default: MULTIPLY(z, );
        }
#undef MULTIPLY
    }
}

// Unlike parallel_items, parallel_for gives a thread the same part of the matrix each time.
static void multiply_vector(const void *unused, const InnerProduct *p) {
    dim_t results = op_of(p->op_a) ? p->n : p->m, count = 1;
    while (count < MOST_PIECES && results >= 2 * count * SHORTEST_PIECE &&
           (dim_t)p->m * p->n >= 2 * count * count * PIECE_ELEMENTS) {
        count *= 2;
    }
    Pieces pieces = {p, (int)MINIMUM(ROUND_UP(DIVIDE_UP(results, count), 16), results)};
    parallel_for(DIVIDE_UP(results, pieces.length), 1, multiply_pieces, &pieces);
}

Diversion inner_products_on_pool(const Blas *blas) {
    return (Diversion){multiply, multiply_vector, blas};
}
