// These use parallel_for, which gives a thread the same part of the matrix each time.
#include "backend/host/blas_vectors.h"

#include <string.h>

#include "backend/host/openblas/routines.h"
#include "backend/host/pool.h"

enum {
    PIECE_ELEMENTS = 30000,
    SHORTEST_PIECE = 96,
    MOST_PIECES = 32,
    SHARED_HEMV_BYTES = 2 << 20, // below this, reading the matrix twice costs more than it gains
    HEMV_STRIP = 16,             // columns that stay in the cache to be read again
};

#define BY_TYPE(type, real, complex)                                                               \
    switch (type) {                                                                                \
    case f32: real(s, *(const float *)); break;                                                    \
    case f64: real(d, *(const double *)); break;                                                   \
    case c32: complex(c, ); break;                                                                 \
    default: complex(z, );                                                                         \
    }

static void gemv(VectorProduct p) {
#define GEMV(prefix, value)                                                                        \
    libaf_blas.cblas_##prefix##gemv(CblasColMajor, cblas_op(p.op), p.a.rows, p.a.columns,          \
                                    value p.alpha, p.a.at, p.a.pitch, p.x.at, p.x.step,            \
                                    value p.beta, p.y.at, p.y.step)
    BY_TYPE(p.a.type, GEMV, GEMV)
}

static void hemv(VectorProduct p, bool upper) {
#define SELF_ADJOINT(name, value)                                                                  \
    libaf_blas.name(CblasColMajor, upper ? CblasUpper : CblasLower, p.a.rows, value p.alpha,       \
                    p.a.at, p.a.pitch, p.x.at, p.x.step, value p.beta, p.y.at, p.y.step)
#define SYMV(prefix, value) SELF_ADJOINT(cblas_##prefix##symv, value)
#define HEMV(prefix, value) SELF_ADJOINT(cblas_##prefix##hemv, value)
    BY_TYPE(p.a.type, SYMV, HEMV)
}

static Subvector subvector_from(Subvector x, af_dtype type, dim_t first) {
    return (Subvector){(char *)x.at + first * x.step * type_size(type), x.step};
}

// The larger the pieces are already, the more of them repay their threads.
static int piece_count(dim_t elements, dim_t length) {
    dim_t count = 1;
    while (count < MOST_PIECES && length >= 2 * count * SHORTEST_PIECE &&
           elements >= 2 * count * count * PIECE_ELEMENTS) {
        count *= 2;
    }
    return (int)count;
}

typedef struct {
    VectorProduct whole;
    int length; // of a piece of the result
} Pieces;

static void multiply_pieces(void *context, dim_t begin, dim_t end) {
    const Pieces *pieces = context;
    for (dim_t piece = begin; piece < end; piece++) {
        VectorProduct p = pieces->whole;
        int first = (int)piece * pieces->length;
        p.a = (p.op ? submatrix_columns : submatrix_rows)(p.a, first, pieces->length);
        p.y = subvector_from(p.y, p.a.type, first);
        gemv(p);
    }
}

bool blas_share_gemv(VectorProduct product) {
    dim_t results = product.op ? product.a.columns : product.a.rows;
    int count = piece_count((dim_t)product.a.rows * product.a.columns, results);
    if (count == 1) return false;
    Pieces pieces = {product, (int)ROUND_UP(DIVIDE_UP(results, count), 16)};
    parallel_for(DIVIDE_UP(results, pieces.length), 1, multiply_pieces, &pieces);
    return true;
}

// Each piece takes every so many strips of columns, and has a column of sums to itself.
typedef struct {
    VectorProduct whole;
    bool upper;
    Submatrix sums;
    const Scalar *one;
} Strips;

static void multiply_strips(void *context, dim_t begin, dim_t end) {
    const Strips *s = context;
    Submatrix a = s->whole.a;
    for (int piece = (int)begin; piece < end; piece++) {
        Subvector sums = {submatrix_from(s->sums, 0, piece).at, 1};
        memset(sums.at, 0, (size_t)a.rows * (size_t)type_size(a.type));
        for (int j = piece * HEMV_STRIP; j < a.rows; j += s->sums.columns * HEMV_STRIP) {
            int width = MINIMUM(HEMV_STRIP, a.rows - j), top = s->upper ? 0 : j + width;
            Submatrix beside = submatrix_of(a, top, j, s->upper ? j : a.rows - top, width);
            Subvector x = subvector_from(s->whole.x, a.type, j),
                      y = subvector_from(sums, a.type, j);
            hemv((VectorProduct){submatrix_of(a, j, j, width, width), AF_MAT_NONE, x, y, s->one,
                                 s->one},
                 s->upper);
            gemv((VectorProduct){beside, AF_MAT_NONE, x, subvector_from(sums, a.type, top), s->one,
                                 s->one});
            gemv((VectorProduct){beside, AF_MAT_CTRANS, subvector_from(s->whole.x, a.type, top), y,
                                 s->one, s->one});
        }
    }
}

size_t hemv_workspace(dim_t side) { return (size_t)(side + 1) * MOST_PIECES; }

bool blas_share_hemv(VectorProduct product, bool upper, void *work) {
    af_dtype type = product.a.type;
    int n = product.a.rows, size = type_size(type);
    dim_t elements = (dim_t)n * n / 2;
    if (elements * size < SHARED_HEMV_BYTES) return false;
    Scalar one = scalar_from_double(type, 1);
    Strips strips = {product, upper, {type, n, piece_count(elements, n), n, work}, &one};
    parallel_for(strips.sums.columns, 1, multiply_strips, &strips);
    char *ones = submatrix_from(strips.sums, 0, strips.sums.columns).at;
    for (int i = 0; i < strips.sums.columns; i++) memcpy(ones + i * size, &one, (size_t)size);
    product.a = strips.sums;
    product.x = (Subvector){ones, 1};
    gemv(product);
    return true;
}
