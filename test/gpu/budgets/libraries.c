// The budgets of the calls that go to NVIDIA's libraries, and of sparse products.
#include "gpu/budgets/budget.h"

#define PRODUCT(a, b) af_matmul(out, a, b, AF_MAT_NONE, AF_MAT_NONE)

BUDGET(products_along_dimension_3,
       PRODUCT(GIVEN(f32, 32, 32, 1, 10000), GIVEN(f32, 32, 32, 1, 10000)), .vendor = 1)
BUDGET(products_along_both_dimensions,
       PRODUCT(GIVEN(f32, 32, 32, 100, 100), GIVEN(f32, 32, 32, 100, 100)), .vendor = 1)
BUDGET(products_broadcast_along_one, PRODUCT(GIVEN(f32, 32, 32, 100), GIVEN(f32, 32, 32, 100, 100)),
       .launches = 1, .narrow = 1, .vendor = 1)
BUDGET(product_of_halves, PRODUCT(GIVEN(f16, 8 * K, 8 * K), GIVEN(f16, 8 * K, 8 * K)), .vendor = 1)

#define BATCH(rows, columns) GIVEN(f32, rows, columns, 10000)

BUDGET(solves_of_a_batch, af_solve(out, BATCH(32, 32), BATCH(32, 1), AF_MAT_NONE), .launches = 11,
       .narrow = 5, .vendor = 3, .waits = 2, .transferred = 330000, .scratch = 42)
BUDGET(inverses_of_a_batch, af_inverse(out, BATCH(32, 32), AF_MAT_NONE), .launches = 11,
       .narrow = 4, .vendor = 3, .waits = 2, .transferred = 330000, .scratch = 42)
BUDGET(cholesky_of_a_batch, af_cholesky(out, &(int){0}, BATCH(32, 32), false), .launches = 3,
       .narrow = 1, .vendor = 1, .waits = 1, .transferred = 40000, .scratch = 39)
BUDGET(qr_of_a_batch, af_qr(out, out + 1, out + 2, BATCH(32, 32)), .launches = 6, .narrow = 1,
       .vendor = 1, .scratch = 39)
BUDGET(least_squares_of_a_batch, af_solve(out, BATCH(100, 8), BATCH(100, 1), AF_MAT_NONE),
       .launches = 14, .narrow = 9, .vendor = 1, .waits = 2, .scratch = 40)
BUDGET(svd_of_a_batch, af_svd(out, out + 1, out + 2, BATCH(3, 3)), .launches = 5, .narrow = 4,
       .vendor = 1, .waits = 2, .transferred = 40004, .scratch = 41)
BUDGET(pseudo_inverses_of_a_tall_batch, af_pinverse(out, BATCH(100, 8), 1e-6, AF_MAT_NONE),
       .launches = 24, .narrow = 11, .vendor = 3, .waits = 6, .transferred = 40008, .scratch = 103)
BUDGET(lu_of_a_tall_batch, af_lu_inplace(out, BATCH(48, 32), true), .launches = 1, .narrow = 1)
BUDGET(eigh_of_a_batch, afx_eigh(out, out + 1, BATCH(32, 32), AF_MAT_NONE), .launches = 5,
       .narrow = 2, .vendor = 1, .waits = 2, .transferred = 40004, .scratch = 79)
// The host does the work: the matrices go there once, and the results come back once.
BUDGET(eig_of_a_batch, afx_eig(out, out + 1, BATCH(3, 3), AF_MAT_NONE), .launches = 5, .narrow = 3,
       .waits = 4, .transferred = 1320004)
// Its workspace has more than 2^31 elements.
BUDGET(eigh_of_a_huge_matrix, afx_eigh(out, out + 1, GIVEN(f32, 30000, 30000), AF_MAT_NONE),
       .launches = 3, .narrow = 1, .vendor = 1, .waits = 3, .scratch = 10307)

#define ONES 2, DIMS(1, 1).n
#define LAYER(type, side, channels, images)                                                        \
    af_convolve2_nn(out, GIVEN(type, side, side, channels, images),                                \
                    GIVEN(type, 3, 3, channels, channels), ONES, ONES, ONES)

static af_err gradient(af_array *out, dim_t side, dim_t channels, dim_t stride,
                       af_conv_gradient_type kind) {
    af_array result = GIVEN(f32, side / stride, side / stride, channels, 32);
    return af_convolve2_gradient_nn(out, result, GIVEN(f32, side, side, channels, 32),
                                    GIVEN(f32, 3, 3, channels, channels), result, 2,
                                    DIMS(stride, stride).n, ONES, ONES, kind);
}

BUDGET(layer_on_32_images, LAYER(f32, 56, 64, 32), .launches = 3, .narrow = 1, .vendor = 2,
       .blocks = 128 * K, .scratch = 128)
BUDGET(layer_of_halves, LAYER(f16, 56, 64, 32), .launches = 3, .narrow = 1, .vendor = 2,
       .blocks = 128 * K, .scratch = 64)
BUDGET(layer_on_a_huge_image, LAYER(f32, 2 * K, 16, 1), .launches = 39, .narrow = 1, .vendor = 19,
       .scratch = 144)
BUDGET(layer_filter_gradient_of_large_images, gradient(out, 56, 64, 1, AF_CONV_GRADIENT_FILTER),
       .launches = 6, .narrow = 2, .vendor = 2, .blocks = 128 * K, .scratch = 128)
BUDGET(layer_filter_gradient_of_small_images, gradient(out, 7, 512, 1, AF_CONV_GRADIENT_FILTER),
       .launches = 4, .vendor = 1, .blocks = 32 * K, .scratch = 58)
BUDGET(layer_strided_signal_gradient, gradient(out, 56, 64, 2, AF_CONV_GRADIENT_DATA),
       .launches = 3, .narrow = 1, .vendor = 1, .scratch = 80)

// The host reads zeros, so these indices pass for good ones.
static af_err transposed_product(af_array *out, bool again) {
    af_array indices = GIVEN(s32, 32 * M), x = GIVEN(f32, M);
    af_array a = given(
        CALL(af_create_sparse_array, M, M, GIVEN(f32, 32 * M), indices, indices, AF_STORAGE_COO));
    if (again) given(CALL(af_matmul, a, x, AF_MAT_TRANS, AF_MAT_NONE));
    return af_matmul(out, a, x, AF_MAT_TRANS, AF_MAT_NONE);
}

BUDGET(sparse_product_that_regroups, transposed_product(out, false), .launches = 32, .narrow = 8,
       .scratch = 640)
BUDGET(sparse_product_that_has_regrouped, transposed_product(out, true), .launches = 1)
