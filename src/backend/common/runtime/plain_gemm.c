// Matrix products with a plain kernel.
#include "backend/common/runtime/plain_gemm.h"

#include <string.h>

#include "backend/kernels/linalg/product.kernel.h"
#include "base/type.h"

void plain_gemm(Call *call, const Gemm *gemm) {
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
    Launch launch = {&kernel_product,
                     gemm->type,
                     shape_of(gemm->m, gemm->n, gemm->batches[0], gemm->batches[1]),
                     .cost = 2 * gemm->k,
                     .parameters = &parameters,
                     .parameter_bytes = sizeof parameters};
    const Layout *layouts[] = {&gemm->c, &gemm->a, &gemm->b};
    for (; launch.buffer_count < COUNT_OF(layouts); launch.buffer_count++) {
        const Layout *layout = layouts[launch.buffer_count];
        launch.buffers[launch.buffer_count].buffer = layout->buffer;
        launch.buffers[launch.buffer_count].offset =
            (size_t)(layout->offset * type_size(gemm->type));
    }
    backend_launch(call, &launch);
}
