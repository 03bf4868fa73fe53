// Matrix and vector products, against the definition.
#include "support/memory.h"

SUITE(products);

// A row or a column of a matrix, whose elements lie `step` apart.
typedef struct {
    const Number *first;
    dim_t step;
} Line;

static Line line_of(const Number *values, Dims dims, bool is_column, dim_t which, Dims batch) {
    batch.n[0] = is_column ? 0 : which;
    batch.n[1] = is_column ? which : 0;
    return (Line){values + position_of(dims, batch), is_column ? 1 : dims.n[0]};
}

static Number dot(Line a, af_mat_prop op_a, Line b, af_mat_prop op_b, dim_t terms, bool is_real) {
    long double real = 0;
    Number sum = 0;
    for (dim_t k = 0; k < terms; k++) {
        const Number *x = a.first + k * a.step, *y = b.first + k * b.step;
        if (is_real) real += (long double)*x * (long double)*y;
        else
            sum +=
                (op_a == AF_MAT_CTRANS ? conjl(*x) : *x) * (op_b == AF_MAT_CTRANS ? conjl(*y) : *y);
    }
    return sum + real;
}

// `left` and `right` give the batches of each side.
static void check_batches(af_dtype type, Dims result, Dims left, Dims right, dim_t terms,
                          af_mat_prop op_a, af_mat_prop op_b) {
    left.n[!op_a] = right.n[op_b != 0] = terms;
    left.n[op_a != 0] = result.n[0];
    right.n[!op_b] = result.n[1];
    Number *a = random_numbers(type, count_of(left), -1, 1),
           *b = random_numbers(type, count_of(right), -1, 1);
    Number *expected = scratch(count_of(result) * sizeof(Number));
    for (dim_t i = 0; i < count_of(result); i++) {
        Dims at = coordinates_of(result, i);
        expected[i] =
            dot(line_of(a, left, op_a, at.n[0], at), op_a, line_of(b, right, !op_b, at.n[1], at),
                op_b, terms, !is_complex_type(type));
    }
    af_array product = CALL(af_matmul, make(type, left, a), make(type, right, b), op_a, op_b);
    EXPECT_ARRAY(product, type, result, expected,
                 (double)(type == f16 ? 1 : terms + 4) * epsilon_of(type));
}

// The left side has all the batches, the right side only those of dimension 3.
static void check_matmul(af_dtype type, Dims result, dim_t terms, af_mat_prop op_a,
                         af_mat_prop op_b) {
    check_batches(type, result, result, DIMS(1, 1, 1, result.n[3]), terms, op_a, op_b);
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
        check_matmul(type, DIMS(20, 9, 4, 3), 300, AF_MAT_NONE, AF_MAT_TRANS);
    }
}

// Sides of 8 keep every matrix aligned, and sides of 3 with 8 terms do not.
Test(products, either_side_may_be_broadcast_along_either_dimension) {
    EACH_TESTED_TYPE (type, f32, c64, f16) {
        for (int kind = 0; kind < 64 && is_floating_type(type); kind++) {
            dim_t side = kind & 16 ? 8 : 3, terms = kind & 32 ? 8 : 5;
            Dims left = DIMS(1, 1, kind & 1 ? 4 : 1, kind & 2 ? 5 : 1);
            Dims right = DIMS(1, 1, kind & 4 ? 4 : 1, kind & 8 ? 5 : 1);
            Dims result = DIMS(side, side, kind & 5 ? 4 : 1, kind & 10 ? 5 : 1);
            check_batches(type, result, left, right, terms, kind % 3, kind / 3 % 3);
        }
    }
}

Test(products, halves_are_summed_in_single_precision) {
    af_array a = make(f16, DIMS(2, 4), NUMBERS(60000, 2048, 60000, 1, -60000, -2048, -60000, 0));
    af_array ones = filled(f16, DIMS(4, 2), 1), c = CALL(af_matmul, a, ones, 0, 0);
    EXPECT_ARRAY(c, f16, DIMS(2, 2), NUMBERS(0, 1, 0, 1), 0);
    const uint16_t two = 0x4000, minus_one = 0xBC00;
    OK(af_gemm(&c, AF_MAT_NONE, AF_MAT_NONE, &minus_one, a, ones, &two));
    EXPECT_ARRAY(c, f16, DIMS(2, 2), NUMBERS(0, 1, 0, 1), 0);
}

// The CPU cuts these into panels, blocks and parts of the sums, and packs some operands.
Test(products, every_way_of_cutting_on_the_cpu) {
    if (!at_full_size()) cr_skip_test("only at full size");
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

Test(products, a_few_columns_or_rows_on_the_cpu) {
    if (!at_full_size()) cr_skip_test("only at full size");
    const dim_t shapes[][3] = {{125, 2, 267}, {3, 125, 267}, {499, 4, 67}, {7, 67, 499}};
    for (int s = 0; s < LENGTH(shapes); s++) {
        for (int ops = 0; ops < 4; ops++) {
            const af_dtype types[] = {f32, f64, f16};
            check_matmul(types[(s + ops) % 3], DIMS(shapes[s][0], shapes[s][1]), shapes[s][2],
                         ops % 2, ops / 2);
        }
    }
    check_matmul(f16, DIMS(290, 31), 9, AF_MAT_NONE, AF_MAT_NONE);
    check_matmul(f16, DIMS(1, 2, 2), 33001, AF_MAT_TRANS, AF_MAT_TRANS);
    check_matmul(f32, DIMS(2, 5), 53001, AF_MAT_NONE, AF_MAT_NONE);
}

Test(products, one_matrix_by_a_batch_of_narrow_ones) {
    const af_dtype types[] = {f32, c32};
    for (int ops = 0; ops < 18; ops++) {
        const Dims one = DIMS(1), columns = DIMS(37, 1 + ops % 2, 3, 2),
                   rows = DIMS(1 + ops % 2, 37, 3, 2);
        check_batches(types[ops / 9], columns, one, columns, 29, ops / 3 % 3, ops % 3);
        check_batches(types[ops / 9], rows, rows, one, 29, ops / 3 % 3, ops % 3);
    }
    af_array c =
        make(f32, DIMS(1, 32, 2), values_of(CALL(af_iota, 1, DIMS(64).n, 1, DIMS(1).n, f32)));
    OK(af_gemm(&c, AF_MAT_NONE, AF_MAT_NONE, &(float){3}, filled(f32, DIMS(1, 32, 2), 1),
               filled(f32, DIMS(32, 32), 1), &(float){2}));
    Number expected[64];
    for (int i = 0; i < 64; i++) expected[i] = 96 + 2 * i;
    EXPECT_ARRAY(c, f32, DIMS(1, 32, 2), expected, 0);
}

enum { SIDE = 256 };

// Multiplies a matrix with a vector on either side, and transposed or not, with little memory.
static void check_without_a_copy(af_array matrix, const Number *values) {
    af_dtype type = type_of(matrix);
    Number *x = random_numbers(type, SIDE, -1, 1), expected[2][SIDE] = {{0}};
    for (int i = 0; i < SIDE * SIDE; i++) {
        expected[0][i % SIDE] += values[i] * x[i / SIDE];
        expected[1][i / SIDE] += values[i] * x[i % SIDE];
    }
    af_array column = make(type, DIMS(SIDE), x), row = make(type, DIMS(1, SIDE), x);
    OK(afx_mem_reset_peaks(-1));
    size_t before = statistic(AFX_MEM_PEAK_LIVE);
    for (int op = 0; op < 2; op++) {
        double tolerance = type == f16 ? 1e-3 : 1e-5;
        EXPECT_ARRAY(CALL(af_matmul, matrix, column, op, AF_MAT_NONE), type, DIMS(SIDE),
                     expected[op], tolerance);
        EXPECT_ARRAY(CALL(af_matmul, row, matrix, AF_MAT_NONE, op), type, DIMS(1, SIDE),
                     expected[!op], tolerance);
    }
    cr_expect_lt(statistic(AFX_MEM_PEAK_LIVE) - before, sizeof(float) * SIDE * SIDE / 2);
}

Test(products, half_weights_are_not_copied) {
    Number *values = random_numbers(f16, (dim_t)SIDE * SIDE, -1, 1);
    check_without_a_copy(make(f16, DIMS(SIDE, SIDE), values), values);
}

Test(products, a_row_major_matrix_is_not_copied) {
    Number *values = random_numbers(f32, (dim_t)SIDE * SIDE, -1, 1);
    float *memory = scratch(sizeof(float) * SIDE * SIDE);
    for (int i = 0; i < SIDE * SIDE; i++)
        memory[i % SIDE * SIDE + i / SIDE] = (float)creall(values[i]);
    check_without_a_copy(CALL(af_create_strided_array, memory, 0, 2, DIMS(SIDE, SIDE).n,
                              DIMS(SIDE, 1).n, f32, afHost),
                         values);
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
