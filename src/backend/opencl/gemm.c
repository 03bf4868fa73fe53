// Matrix products: CLBlast, or a plain kernel for small matrices.
#include "backend/opencl/opencl.h"

#include <clblast_c.h>

#include "backend/common/runtime/plain_gemm.h"
#include "base/type.h"

// CLBlast takes seconds to compile a routine, which products up to this size never win back.
enum { SMALL_WORK = 1 << 21, SMALL_TERMS = 256 };

static CLBlastTranspose blast_op(af_mat_prop op) {
    return op == AF_MAT_TRANS    ? CLBlastTransposeYes
           : op == AF_MAT_CTRANS ? CLBlastTransposeConjugate
                                 : CLBlastTransposeNo;
}

#define PLACE(m)                                                                                   \
    (size_t)(m.offset + z * m.strides.n[2] + w * m.strides.n[3]), (size_t)m.strides.n[1]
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

// One matrix of the batch. CLBlast's batched routines would each be compiled apart.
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

void backend_gemm(Call *call, const Gemm *gemm) {
    if (gemm->k <= SMALL_TERMS && gemm->m * gemm->n <= SMALL_WORK / gemm->k) {
        plain_gemm(call, gemm);
        return;
    }
    OpenclDevice *device = opencl_device(call, call->device);
    if (!device) return;
    for (dim_t i = 0; i < gemm->batches[0] * gemm->batches[1] && !call->error; i++)
        multiply_one(call, gemm, i % gemm->batches[0], i / gemm->batches[0], device);
    opencl_queued(call, device);
}
