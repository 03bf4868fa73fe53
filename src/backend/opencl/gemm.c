// Matrix products: CLBlast, or a plain kernel for small matrices.
#include "backend/opencl/opencl.h"

#include <clblast_c.h>
#include <string.h>

#include "backend/kernels/product.kernel.h"
#include "base/type.h"

// CLBlast takes seconds to compile a routine, which products up to this size never win back.
enum { SMALL_WORK = 1 << 21, SMALL_TERMS = 256 };

static void multiply_plainly(Call *call, const Gemm *gemm) {
    af_cdouble beta = scalar_to_complex(gemm->type, gemm->beta);
    ProductParameters parameters = {
        .a_strides = gemm->op_a ? shape_swapped(gemm->a.strides, 0, 1) : gemm->a.strides,
        .b_strides = gemm->op_b ? shape_swapped(gemm->b.strides, 0, 1) : gemm->b.strides,
        .c_strides = gemm->c.strides,
        .terms = gemm->k,
        .conjugate_a = gemm->op_a == AF_MAT_CTRANS,
        .conjugate_b = gemm->op_b == AF_MAT_CTRANS,
        .has_beta = beta.real != 0 || beta.imag != 0,
    };
    memcpy(&parameters.factors[0], &gemm->alpha, sizeof gemm->alpha);
    memcpy(&parameters.factors[2], &gemm->beta, sizeof gemm->beta);
    Launch launch = {&kernel_product, gemm->type,
                     shape_of(gemm->m, gemm->n, gemm->batches[0], gemm->batches[1]),
                     .parameters = &parameters, .parameter_bytes = sizeof parameters};
    const Layout *layouts[] = {&gemm->c, &gemm->a, &gemm->b};
    for (; launch.buffer_count < COUNT_OF(layouts); launch.buffer_count++) {
        const Layout *layout = layouts[launch.buffer_count];
        launch.buffers[launch.buffer_count].buffer = layout->buffer;
        launch.buffers[launch.buffer_count].offset =
            (size_t)(layout->offset * type_size(gemm->type));
    }
    backend_launch(call, &launch);
}

static CLBlastTranspose blast_op(af_mat_prop op) {
    return op == AF_MAT_TRANS    ? CLBlastTransposeYes
           : op == AF_MAT_CTRANS ? CLBlastTransposeConjugate
                                 : CLBlastTransposeNo;
}

// One matrix of the batch. CLBlast's batched routines would each be compiled apart.
static CLBlastStatusCode multiply_one(const Gemm *g, dim_t z, dim_t w, cl_command_queue queue) {
#define MATRIX(m)                                                                                  \
    m.buffer->memory, (size_t)(m.offset + z * m.strides.n[2] + w * m.strides.n[3]),                \
        (size_t)m.strides.n[1]
#define GEMM(routine, alpha, beta)                                                                 \
    routine(CLBlastLayoutColMajor, blast_op(g->op_a), blast_op(g->op_b), (size_t)g->m,             \
            (size_t)g->n, (size_t)g->k, alpha, MATRIX(g->a), MATRIX(g->b), beta, MATRIX(g->c),     \
            &queue, NULL)
#define PAIR(type, z) ((type){{(z).real, (z).imag}})
    switch (g->type) {
    case f32: return GEMM(CLBlastSgemm, g->alpha.f32, g->beta.f32);
    case f64: return GEMM(CLBlastDgemm, g->alpha.f64, g->beta.f64);
    case c32:
        return GEMM(CLBlastCgemm, PAIR(cl_float2, g->alpha.c32), PAIR(cl_float2, g->beta.c32));
    default:
        return GEMM(CLBlastZgemm, PAIR(cl_double2, g->alpha.c64), PAIR(cl_double2, g->beta.c64));
    }
}

void backend_gemm(Call *call, const Gemm *gemm) {
    if (gemm->k <= SMALL_TERMS && gemm->m * gemm->n <= SMALL_WORK / gemm->k) {
        multiply_plainly(call, gemm);
        return;
    }
    OpenclDevice *device = opencl_device(call, call->device);
    if (!device) return;
    lock_acquire(&device->launching);
    for (dim_t i = 0; i < gemm->batches[0] * gemm->batches[1] && !call->error; i++) {
        opencl_check(call,
                     multiply_one(gemm, i % gemm->batches[0], i / gemm->batches[0], device->queue),
                     "CLBlast's gemm");
    }
    lock_release(&device->launching);
    opencl_queued(call, device);
}
