// Matrix and vector products, against the definition.
#include "support/support.h"

SUITE(products);

static Number element(const Number *values, Dims dims, af_mat_prop op, dim_t row, dim_t column,
                      Dims batch) {
    batch.n[0] = op ? column : row;
    batch.n[1] = op ? row : column;
    Number value = values[position_of(dims, batch)];
    return op == AF_MAT_CTRANS ? conjl(value) : value;
}

// The left side has all the batches, the right side only those of dimension 3.
static void check_matmul(af_dtype type, Dims result, dim_t terms, af_mat_prop op_a,
                         af_mat_prop op_b) {
    Dims left = result, right = result;
    left.n[!op_a] = right.n[op_b != 0] = terms;
    left.n[op_a != 0] = result.n[0];
    right.n[!op_b] = result.n[1];
    right.n[2] = 1;
    Number *a = random_numbers(type, count_of(left), -1, 1),
           *b = random_numbers(type, count_of(right), -1, 1);
    Number *expected = scratch(count_of(result) * sizeof(Number));
    for (dim_t i = 0; i < count_of(result); i++) {
        Dims at = coordinates_of(result, i);
        for (dim_t k = 0; k < terms; k++) {
            expected[i] +=
                element(a, left, op_a, at.n[0], k, at) * element(b, right, op_b, k, at.n[1], at);
        }
    }
    af_array product = CALL(af_matmul, make(type, left, a), make(type, right, b), op_a, op_b);
    EXPECT_ARRAY(product, type, result, expected,
                 (double)(type == f16 ? 1 : terms + 4) * epsilon_of(type));
}

Test(products, every_type_transposed_and_batched) {
    const af_dtype types[] = {f32, f64, c32, c64, f16};
    const Dims shapes[] = {DIMS(19, 6, 2, 3), DIMS(32, 8),    DIMS(1, 1),
                           DIMS(101, 1),      DIMS(1, 99, 2), DIMS(97, 5)};
    for (int t = 0; t < LENGTH(types); t++) {
        for (int s = 0; s < LENGTH(shapes); s++) {
            for (int ops = 0; ops < 9; ops++)
                check_matmul(types[t], shapes[s], 7, ops / 3, ops % 3);
        }
    }
}

// These reach CLBlast, which takes half a minute to compile for each type.
Test(products, long_sums) {
    EACH_TESTED_TYPE (type, f32) {
        if (!is_floating_type(type)) continue;
        check_matmul(type, DIMS(20, 9, 2), 300, AF_MAT_NONE, AF_MAT_NONE);
    }
}

// The CPU cuts these into panels, blocks and parts of the sums, and packs some operands.
Test(products, every_way_of_cutting_on_the_cpu) {
    if (active_backend() != AF_BACKEND_CPU) cr_skip_test("for the CPU");
    const dim_t shapes[][3] = {{3, 5, 300},    {17, 13, 11000}, {141, 37, 270}, {135, 131, 9},
                               {9, 7001, 5},   {4101, 1, 35},   {1, 4101, 35},  {21, 1, 13001},
                               {1, 21, 13001}, {23, 4, 3},      {8, 3, 2},      {1, 1, 700}};
    for (int s = 0; s < LENGTH(shapes); s++) {
        for (int ops = 0; ops < 8; ops++) {
            check_matmul(ops / 4 ? f64 : f32, DIMS(shapes[s][0], shapes[s][1]), shapes[s][2],
                         ops % 2, ops / 2 % 2);
        }
    }
}

Test(products, a_large_total_does_not_swallow_small_terms) {
    if (active_backend() != AF_BACKEND_CPU) cr_skip_test("for the CPU");
    enum { TERMS = 4096 };
    Number *terms = scratch(TERMS * sizeof *terms);
    for (int k = 0; k < TERMS; k++) terms[k] = k ? 1 : 1 << 24;
    af_array product = CALL(af_matmul, filled(f32, DIMS(2, TERMS), 1),
                            make(f32, DIMS(TERMS), terms), AF_MAT_NONE, AF_MAT_NONE);
    const Number total = (1 << 24) + TERMS - 1;
    EXPECT_ARRAY(product, f32, DIMS(2), NUMBERS(total, total), 2e-5);
}

Test(products, gemm_accumulates_into_its_output) {
    af_array a = make(f32, DIMS(2, 2), NUMBERS(1, 2, 3, 4)),
             c = make(f32, DIMS(2, 2), NUMBERS(NAN, 1, 1, 1)), out = c;
    OK(af_gemm(&out, AF_MAT_NONE, AF_MAT_NONE, &(float){1}, a, a, &(float){0}));
    EXPECT_ARRAY(c, f32, DIMS(2, 2), NUMBERS(7, 10, 15, 22), 0);
    af_array pending = CALL(af_add, c, c, false);
    OK(af_gemm(&out, AF_MAT_NONE, AF_MAT_NONE, &(float){-1}, a, c, &(float){2}));
    cr_expect_eq(out, c);
    EXPECT_ARRAY(c, f32, DIMS(2, 2), NUMBERS(-23, -34, -51, -74), 0);
    EXPECT_ARRAY(pending, f32, DIMS(2, 2), NUMBERS(14, 20, 30, 44), 0);
    OK(af_gemm(&out, AF_MAT_NONE, AF_MAT_NONE, &(float){0}, filled(f32, DIMS(2, 2), NAN), a,
               &(float){-1}));
    EXPECT_ARRAY(c, f32, DIMS(2, 2), NUMBERS(23, 34, 51, 74), 0);
}

Test(products, gemm_writes_through_a_view_but_not_into_pending_results) {
    af_array parent = make(f32, DIMS(3, 2), NUMBERS(1, 1, 1, 1, 1, 1)),
             pending = CALL(af_add, parent, parent, false);
    af_array view = CALL(af_index, parent, 2, (af_seq[]){{1, 2, 1}, af_span}),
             a = make(f32, DIMS(2, 2), NUMBERS(1, 2, 3, 4));
    OK(af_gemm(&view, AF_MAT_NONE, AF_MAT_NONE, &(float){1}, a, a, &(float){1}));
    EXPECT_ARRAY(parent, f32, DIMS(3, 2), NUMBERS(1, 8, 11, 1, 16, 23), 0);
    EXPECT_ARRAY(pending, f32, DIMS(3, 2), NUMBERS(2, 2, 2, 2, 2, 2), 0);
}

Test(products, gemm_into_a_reshaped_array_leaves_the_original_alone) {
    af_array original = VECTOR(f32, 1, 1, 1, 1);
    af_array square = CALL(af_moddims, original, 2, DIMS(2, 2).n);
    af_array a = make(f32, DIMS(2, 2), NUMBERS(1, 2, 3, 4));
    OK(af_gemm(&square, AF_MAT_NONE, AF_MAT_NONE, &(float){1}, a, a, &(float){1}));
    EXPECT_ARRAY(square, f32, DIMS(2, 2), NUMBERS(8, 11, 16, 23), 0);
    EXPECT_VECTOR(original, f32, 1, 1, 1, 1);
}

Test(products, sums_of_no_terms_are_zero) {
    af_array product = CALL(af_matmul, make(f32, DIMS(2, 0), NULL), make(f32, DIMS(0, 1), NULL),
                            AF_MAT_NONE, AF_MAT_NONE);
    EXPECT_VECTOR(product, f32, 0, 0);
}

Test(products, dot) {
    af_array a = VECTOR(c32, 1 + I, 2), b = VECTOR(c32, I, 3 - I);
    EXPECT_VECTOR(CALL(af_dot, a, b, AF_MAT_NONE, AF_MAT_NONE), c32, 5 - I);
    double real, imag;
    OK(af_dot_all(&real, &imag, a, b, AF_MAT_CONJ, AF_MAT_NONE));
    cr_expect(real == 7 && imag == -1);
}

Test(products, errors_name_the_shapes_and_types) {
    af_array a = filled(f32, DIMS(3, 17), 0), out;
    FAILS(AF_ERR_SIZE, af_matmul(&out, a, filled(f32, DIMS(19, 2), 0), AF_MAT_NONE, AF_MAT_NONE),
          "af_matmul: lhs is 3x17 and rhs is 19x2; the columns of lhs must equal the rows of rhs");
    FAILS(AF_ERR_DIFF_TYPE, af_matmul(&out, a, filled(f64, DIMS(17), 0), AF_MAT_NONE, AF_MAT_NONE),
          "f32 and rhs is f64");
    FAILS(AF_ERR_BATCH,
          af_matmul(&out, filled(f32, DIMS(1, 1, 2), 0), filled(f32, DIMS(1, 1, 3), 0), 0, 0),
          "dimension 2");
    FAILS(AF_ERR_NOT_SUPPORTED, af_matmul(&out, a, a, AF_MAT_UPPER, AF_MAT_NONE), "optLhs");
    FAILS(AF_ERR_BATCH, af_dot(&out, a, a, AF_MAT_NONE, AF_MAT_NONE), "vector");
}
