// Matrix products: CLBlast, or a plain kernel for small matrices.
#include "backend/opencl/opencl.h"

#include <clblast_c.h>
#include <string.h>

#include "backend/common/diagnostics/profile.h"
#include "backend/common/runtime/plain_gemm.h"
#include "base/type.h"

// CLBlast takes seconds to compile a routine, which small products win back only in a long batch,
// and then only if they fill its tiles.
static bool is_small(const Gemm *g, dim_t count) {
    enum { WORK = 1 << 21, TERMS = 256, BATCH_WORK = 1 << 30, TILE = 32 };
    return g->k <= TERMS && g->m * g->n <= WORK / g->k &&
           (MINIMUM(g->m, g->n) < TILE || count <= BATCH_WORK / (g->m * g->n * g->k));
}

static CLBlastTranspose blast_op(af_mat_prop op) {
    return op == AF_MAT_TRANS    ? CLBlastTransposeYes
           : op == AF_MAT_CTRANS ? CLBlastTransposeConjugate
                                 : CLBlastTransposeNo;
}

#define OFFSET_IN_BATCH(m) ((m).offset + z * (m).strides.n[2] + w * (m).strides.n[3])
#define PLACE(m) (size_t) OFFSET_IN_BATCH(m), (size_t)(m).strides.n[1]
#define PROBLEM                                                                                    \
    CLBlastLayoutColMajor, blast_op(g->op_a), blast_op(g->op_b), (size_t)g->m, (size_t)g->n,       \
        (size_t)g->k

static CLBlastStatusCode workspace_bytes(const Gemm *g, dim_t z, dim_t w, cl_command_queue queue,
                                         size_t *bytes) {
    return (g->type == f32   ? CLBlastSGemmTempBufferSize
            : g->type == f64 ? CLBlastDGemmTempBufferSize
            : g->type == c32 ? CLBlastCGemmTempBufferSize
                             : CLBlastZGemmTempBufferSize)(PROBLEM, PLACE(g->a), PLACE(g->b),
                                                           PLACE(g->c), &queue, bytes);
}

static CLBlastStatusCode enqueue(const Gemm *g, dim_t z, dim_t w, OpenclDevice *device,
                                 cl_mem workspace) {
#define MATRIX(m) m.buffer->memory, PLACE(m)
#define GEMM(routine, alpha, beta)                                                                 \
    routine(PROBLEM, alpha, MATRIX(g->a), MATRIX(g->b), beta, MATRIX(g->c), &device->queue, NULL,  \
            workspace)
#define PAIR(type, z) ((type){{(z).real, (z).imag}})
    CLBlastStatusCode status;
    lock_acquire(&device->launching);
    switch (g->type) {
    case f32: status = GEMM(CLBlastSgemmWithTempBuffer, g->alpha.f32, g->beta.f32); break;
    case f64: status = GEMM(CLBlastDgemmWithTempBuffer, g->alpha.f64, g->beta.f64); break;
    case c32:
        status = GEMM(CLBlastCgemmWithTempBuffer, PAIR(cl_float2, g->alpha.c32),
                      PAIR(cl_float2, g->beta.c32));
        break;
    default:
        status = GEMM(CLBlastZgemmWithTempBuffer, PAIR(cl_double2, g->alpha.c64),
                      PAIR(cl_double2, g->beta.c64));
    }
    lock_release(&device->launching);
    return status;
}

static void multiply_one(Call *call, const Gemm *gemm, dim_t z, dim_t w, OpenclDevice *device) {
    size_t bytes = 0;
    int mark = call_mark(call);
    opencl_check(call, workspace_bytes(gemm, z, w, device->queue, &bytes), "CLBlast's gemm");
    const Buffer *workspace = bytes ? buffer_workspace(call, bytes) : NULL;
    if (call->error) return;
    cl_mem block = workspace ? workspace->memory : NULL;
    // The result is written last, so a failure has left it as it was.
    CLBlastStatusCode status = enqueue(gemm, z, w, device, block);
    if (status == CLBlastTempBufferAllocFailure && memory_relieve(call->device))
        status = enqueue(gemm, z, w, device, block);
    opencl_check(call, status, "CLBlast's gemm");
    call_unwind(call, mark);
}

// The matrices from `first` on. The strided routine would spare the tables, but for large matrices
// it ignores offsets and strides.
static void multiply_many(Call *call, const Gemm *g, dim_t first, size_t count,
                          OpenclDevice *device) {
    int mark = call_mark(call);
    size_t size = (size_t)type_size(g->type);
    size_t *offsets = call_scratch(call, 3 * count * sizeof *offsets);
    char *alphas = call_scratch(call, count * size), *betas = call_scratch(call, count * size);
    if (call->error) return;
    const Layout *layouts[] = {&g->a, &g->b, &g->c};
    for (size_t i = 0; i < count; i++) {
        dim_t z = (first + (dim_t)i) % g->batches[0], w = (first + (dim_t)i) / g->batches[0];
        for (size_t k = 0; k < 3; k++)
            offsets[k * count + i] = (size_t)OFFSET_IN_BATCH(*layouts[k]);
        memcpy(alphas + i * size, &g->alpha, size);
        memcpy(betas + i * size, &g->beta, size);
    }
#define TABLED(k) layouts[k]->buffer->memory, offsets + (k)*count, (size_t)layouts[k]->strides.n[1]
#define BATCHED(routine)                                                                           \
    routine(PROBLEM, (void *)alphas, TABLED(0), TABLED(1), (void *)betas, TABLED(2), count,        \
            &device->queue, NULL)
    CLBlastStatusCode status;
    for (bool is_retry = false;; is_retry = true) {
        lock_acquire(&device->launching);
        status = g->type == f32   ? BATCHED(CLBlastSgemmBatched)
                 : g->type == f64 ? BATCHED(CLBlastDgemmBatched)
                 : g->type == c32 ? BATCHED(CLBlastCgemmBatched)
                                  : BATCHED(CLBlastZgemmBatched);
        lock_release(&device->launching);
        if (status != CLBlastTempBufferAllocFailure || is_retry || !memory_relieve(call->device))
            break;
    }
    opencl_check(call, status, "CLBlast's batched gemm");
    call_unwind(call, mark);
}

// How many matrices go in one call. The batched routine is compiled apart, and may make padded
// copies of them all, so it is for many matrices that would each leave a card half idle.
static dim_t matrices_at_once(const Gemm *g, dim_t count) {
    enum { FEWEST = 8, MOST = 1 << 15, COPIED_BYTES = 128 << 20 };
    dim_t most = COPIED_BYTES / type_size(g->type) / (g->m * g->k + g->k * g->n + g->m * g->n);
    return MINIMUM(count, most) < FEWEST ? 1 : MINIMUM(most, MOST);
}

void backend_gemm(Call *call, const Gemm *gemm) {
    dim_t count = gemm->batches[0] * gemm->batches[1], most = matrices_at_once(gemm, count);
    if (is_small(gemm, count)) {
        plain_gemm(call, gemm);
        return;
    }
    OpenclDevice *device = opencl_device(call, call->device);
    if (!device) return;
    profile_work_begins(call);
    for (dim_t i = 0; i < count && !call->error; i += most) {
        if (most > 1) multiply_many(call, gemm, i, (size_t)MINIMUM(count - i, most), device);
        else multiply_one(call, gemm, i % gemm->batches[0], i / gemm->batches[0], device);
    }
    opencl_queued(call, device);
}
