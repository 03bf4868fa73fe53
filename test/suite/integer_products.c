// af_matmul on integers, against sums that wrap.
#include "support/forms.h"
#include "support/matrices.h"

SUITE(integer_products);

static uint64_t bits_of(Number value) {
    return creall(value) < 0 ? (uint64_t)(int64_t)creall(value) : (uint64_t)creall(value);
}

static void check_product(af_dtype type, dim_t side, dim_t terms, double reach, af_mat_prop op) {
    af_dtype wide = size_of(type) >= 4 ? type : type == s8 ? f32 : type == s16 ? s32 : u32;
    double low = is_signed_type(type) ? -reach : 0;
    af_array a = random_array(type, op ? DIMS(terms, side) : DIMS(side, terms), low, reach);
    af_array b = random_array(type, DIMS(terms, side + 2, 2), low, reach);
    af_array c = CALL(af_matmul, a, b, op, AF_MAT_NONE);
    cr_assert_eq(type_of(c), wide);
    Matrix left = matrix_after(matrix_of(a, 0), op), right = matrix_of(b, 1);
    Matrix expected = zero_matrix(left.rows, right.columns);
    for (dim_t j = 0; j < right.columns; j++) {
        for (dim_t i = 0; i < left.rows; i++) {
            uint64_t sum = 0;
            for (dim_t k = 0; k < right.rows; k++)
                sum += bits_of(AT(left, i, k)) * bits_of(AT(right, k, j));
            AT(expected, i, j) = wide == u64   ? (Number)sum
                                 : wide == s64 ? (Number)(int64_t)sum
                                 : wide == u32 ? (Number)(uint32_t)sum
                                               : (Number)(int32_t)sum;
        }
    }
    EXPECT_CLOSE(matrix_of(c, 1), expected, 0);
    if (terms < 1000) return;
    c = CALL(af_matmul, a, CALL(af_transpose, b, false), op, AF_MAT_TRANS);
    EXPECT_CLOSE(matrix_of(c, 1), expected, 0);
}

// On the CPU, the larger side takes f32, f64 or the plain kernel, according to the values' reach.
Test(integer_products, are_exact_and_wrap) {
    EACH_TESTED_TYPE (type, s16, u64) {
        if (is_floating_type(type)) continue;
        double most = type == b8 ? 2 : ldexp(1, 8 * (int)size_of(type) - 1) - 1;
        const double reaches[] = {100, 1e6, 3e7, 4e18};
        for (int i = 0; i < LENGTH(reaches); i++) {
            check_product(type, 3, 4, fmin(reaches[i], most), i % 2 ? AF_MAT_NONE : AF_MAT_CTRANS);
            check_product(type, 17, 18, fmin(reaches[i], most), i % 2 ? AF_MAT_TRANS : AF_MAT_NONE);
        }
    }
}

Test(integer_products, few_sums_of_many_terms) {
    check_product(s32, 3, 1030, 2e9, AF_MAT_NONE);
    check_product(u8, 2, 1030, 255, AF_MAT_TRANS);
}

FORM(matmul, af_matmul(out, in[0], in[1], AF_MAT_NONE, AF_MAT_TRANS))

Test(integer_products, take_every_form_of_array) {
    const FormCase cases[] = {
        {FORM_OF(matmul), {SOME(s32, 3, 4, 2), SOME(s32, 5, 4)}},
        {FORM_OF(matmul), {SOME(s32, 9, 10), SOME(s32, 11, 10, 2)}},
    };
    check_forms(cases, LENGTH(cases));
}
