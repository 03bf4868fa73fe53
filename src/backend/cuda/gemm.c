// Matrix products with cuBLAS.
#include <limits.h>

#include "backend/cuda/cublas.h"
#include "backend/cuda/launch.h"
#include "backend/cuda/vendor.h"

static struct {
    VENDOR_POINTER(cublasGemmStridedBatchedEx);
    VENDOR_POINTER(cublasGemmBatchedEx);
} cublas;

enum { A, B, C, OPERANDS };

// A product whose batch runs as far as it can along the first of two steps.
typedef struct {
    dim_t inner, outer;
    Addresses at[OPERANDS];
    af_dtype types[OPERANDS];
    int leading[OPERANDS];
} Batch;

static Batch batch_of(const Gemm *g) {
    const Layout *layouts[] = {&g->a, &g->b, &g->c};
    const bool halves[] = {g->half_a, g->half_b, g->half_c};
    bool merges = true;
    for (int i = 0; i < OPERANDS; i++)
        merges &= layouts[i]->strides.n[3] == layouts[i]->strides.n[2] * g->batches[0];
    int first = !merges && g->batches[1] > g->batches[0];
    Batch batch = {g->batches[first] * (merges ? g->batches[1] : 1),
                   merges ? 1 : g->batches[!first]};
    for (int i = 0; i < OPERANDS; i++) {
        const dim_t *strides = layouts[i]->strides.n;
        dim_t size = type_size(batch.types[i] = halves[i] ? f16 : g->type);
        batch.leading[i] = (int)strides[1];
        batch.at[i] =
            (Addresses){cuda_address(layouts[i]->buffer->memory, layouts[i]->offset * size),
                        {strides[2 + first] * size, strides[3 - first] * size}};
    }
    return batch;
}

// cuBLAS cannot see the addresses in a table. It takes them to be as aligned, up to 16 bytes, as
// the terms and the leading dimension would let them be.
static bool may_be_tabled(const Gemm *g, const Batch *batch) {
    for (int i = 0; i < OPERANDS; i++) {
        const Addresses *at = &batch->at[i];
        dim_t size = type_size(batch->types[i]), leading = batch->leading[i];
        uint64_t alignment = MINIMUM(size * MAXIMUM(g->k & -g->k, leading & -leading), 16);
        if ((at->first | at->steps[0] | at->steps[1]) % alignment) return false;
    }
    return batch->inner * batch->outer <= INT_MAX;
}

static cublasOperation_t blas_op(af_mat_prop op) {
    return op == AF_MAT_TRANS ? CUBLAS_OP_T : op == AF_MAT_CTRANS ? CUBLAS_OP_C : CUBLAS_OP_N;
}

#define MULTIPLY(function, MATRICES, count)                                                        \
    CUBLAS(call, cublas, function, handle, blas_op(g->op_a), blas_op(g->op_b), (int)g->m,          \
           (int)g->n, (int)g->k, &factors[0], MATRICES(A), MATRICES(B), &factors[1], MATRICES(C),  \
           (int)(count), type_is_double(g->type) ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F,        \
           CUBLAS_GEMM_DEFAULT)
#define TABLED(i)                                                                                  \
    (void *)((void **)tables->memory + (i)*batch->inner * batch->outer),                           \
        vendor_type(batch->types[i]), batch->leading[i]
#define STRIDED(i)                                                                                 \
    (void *)(batch->at[i].first + z * batch->at[i].steps[0] + w * batch->at[i].steps[1]),          \
        vendor_type(batch->types[i]), batch->leading[i],                                           \
        (long long)batch->at[i].steps[0] / type_size(batch->types[i])

static void multiply(Call *call, const Gemm *g, const Batch *batch, const Buffer *tables) {
    cublasHandle_t handle = cublas_enter(call);
    if (!handle) return;
    VENDOR_LOAD(call, "cublas", CUBLAS_VER_MAJOR,
                VENDOR_FUNCTION(cublas, cublasGemmStridedBatchedEx),
                VENDOR_FUNCTION(cublas, cublasGemmBatchedEx));
    // cuBLAS reads these as its own complex type, which is aligned more strictly than ours.
    _Alignas(16) const Scalar factors[] = {g->alpha, g->beta};
    if (tables && !call->error) MULTIPLY(cublasGemmBatchedEx, TABLED, batch->inner * batch->outer);
    for (dim_t w = 0; w < batch->outer && !tables; w++) {
        for (dim_t z = 0; z < batch->inner && !call->error; z += INT_MAX)
            MULTIPLY(cublasGemmStridedBatchedEx, STRIDED, MINIMUM(batch->inner - z, INT_MAX));
    }
    cublas_leave(call);
}

// Where an operand is broadcast along only one dimension of two, no single step walks the batch.
void backend_gemm(Call *call, const Gemm *gemm) {
    enum { FEW_CALLS = 3 };
    int mark = call_mark(call);
    Batch batch = batch_of(gemm);
    const Buffer *tables = batch.outer > FEW_CALLS && may_be_tabled(gemm, &batch)
                               ? address_tables(call, batch.inner, batch.outer, OPERANDS, batch.at)
                               : NULL;
    if (!call->error) multiply(call, gemm, &batch, tables);
    call_unwind(call, mark);
}
