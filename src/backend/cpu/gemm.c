// Matrix products: OpenBLAS, or a direct kernel for small real matrices.
#include <cblas.h>
#include <string.h>

#include "backend/cpu/pool.h"
#include "backend/cpu/simd/small_gemm.h"
#include "backend/cpu/walk.h"

static CBLAS_TRANSPOSE blas_op(af_mat_prop op) {
    return op == AF_MAT_TRANS ? CblasTrans : op == AF_MAT_CTRANS ? CblasConjTrans : CblasNoTrans;
}

// Where the result is one column or one row of reals. OpenBLAS's gemm would copy the matrix first.
static void blas_gemv(const Gemm *g, const void *a, const void *b, void *c) {
    bool column = g->n == 1, transposed = column ? g->op_a : !g->op_b;
    const Layout *matrix = column ? &g->a : &g->b, *vector = column ? &g->b : &g->a;
    int results = (int)(column ? g->m : g->n), k = (int)g->k, pitch = (int)matrix->strides.n[1];
    int step = (column ? g->op_b : !g->op_a) ? (int)vector->strides.n[1] : 1;
    int c_step = column ? 1 : (int)g->c.strides.n[1];
    int rows = transposed ? k : results, columns = transposed ? results : k;
    CBLAS_TRANSPOSE op = transposed ? CblasTrans : CblasNoTrans;
    const void *m = column ? a : b, *v = column ? b : a;
    if (g->type == f32) {
        cblas_sgemv(CblasColMajor, op, rows, columns, g->alpha.f32, m, pitch, v, step, g->beta.f32,
                    c, c_step);
    } else {
        cblas_dgemv(CblasColMajor, op, rows, columns, g->alpha.f64, m, pitch, v, step, g->beta.f64,
                    c, c_step);
    }
}

static void blas_gemm(const Gemm *g, const void *a, const void *b, void *c) {
#define ARGUMENTS(alpha, beta)                                                                     \
    CblasColMajor, blas_op(g->op_a), blas_op(g->op_b), (int)g->m, (int)g->n, (int)g->k, alpha, a,  \
        (int)g->a.strides.n[1], b, (int)g->b.strides.n[1], beta, c, (int)g->c.strides.n[1]
    switch (g->type) {
    case f32: cblas_sgemm(ARGUMENTS(g->alpha.f32, g->beta.f32)); break;
    case f64: cblas_dgemm(ARGUMENTS(g->alpha.f64, g->beta.f64)); break;
    case c32: cblas_cgemm(ARGUMENTS(&g->alpha, &g->beta)); break;
    default: cblas_zgemm(ARGUMENTS(&g->alpha, &g->beta));
    }
}

typedef struct {
    const Gemm *gemm;
    SmallGemm *multiply;
} Job;

static void multiply_batches(void *context, dim_t begin, dim_t end) {
    const Job *job = context;
    const Gemm *gemm = job->gemm;
    int size = type_size(gemm->type);
    for (dim_t batch = begin; batch < end; batch++) {
        Shape at = shape_of(0, 0, batch % gemm->batches[0], batch / gemm->batches[0]);
        job->multiply(gemm, layout_address(&gemm->a, at, size), layout_address(&gemm->b, at, size),
                      layout_address(&gemm->c, at, size));
    }
}

void backend_gemm(Call *call, const Gemm *gemm) {
    dim_t batches = gemm->batches[0] * gemm->batches[1];
    bool real = !type_is(gemm->type, KIND_COMPLEX);
    Job job = {gemm, real && (gemm->m == 1 || gemm->n == 1) ? blas_gemv : blas_gemm};
    if (real && MAXIMUM(MAXIMUM(gemm->m, gemm->n), gemm->k) <= SMALL_GEMM_SIDE) {
        const SmallGemms *small = ISA_CHOSEN(SmallGemms, small_gemms);
        job.multiply = gemm->type == f32 ? small->in_single : small->in_double;
        parallel_for(batches, grain_for(16 + gemm->m * gemm->n * gemm->k / 4), multiply_batches,
                     &job);
    } else {
        // OpenBLAS has threads of its own, so it is called from outside the pool.
        multiply_batches(&job, 0, batches);
    }
}
