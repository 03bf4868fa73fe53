// Linear systems, inverses, determinants, ranks and norms.
#include "support/forms.h"
#include "support/matrices.h"

SUITE(solvers);

// Well conditioned, though not without swapping rows.
static af_array regular(af_dtype type, dim_t n, dim_t count) {
    Matrix all = random_matrix(type, n, n * count);
    for (dim_t j = 0; j < all.columns; j++)
        AT(all, (j + j / n + 1) % n, j) = 2 * sqrt((double)n) + 2;
    return make(type, DIMS(n, n, count), all.at);
}

// A plain kernel solves all but the last. OpenCL's library takes long to compile, and starts at
// 129.
static dim_t side_at(int step) {
    bool slow = active_backend() == AF_BACKEND_OPENCL && getenv("AF_TEST_ALL_TYPES");
    return (dim_t[]){1, 3, 4, 7, slow ? 131 : 37, 0}[step];
}

#define EACH_SIDE(n) for (dim_t step = 0, n; (n = side_at((int)step)); step++)

Test(solvers, square_systems_leave_no_residual) {
    EACH_MATRIX_TYPE(type) EACH_SIDE(n) for (dim_t columns = 1; columns <= 3; columns += 2) {
        af_array a = regular(type, n, 3), b = random_array(type, DIMS(n, columns, 3), -1, 1);
        af_array x = CALL(af_solve, a, b, AF_MAT_NONE), inverse = CALL(af_inverse, a, AF_MAT_NONE);
        af_array lu = CALL(af_copy_array, a), pivots = CALL(af_lu_inplace, lu, true);
        af_array again = CALL(af_solve_lu, lu, pivots, b, AF_MAT_NONE);
        double bound = 8 * (double)n * epsilon_of(type);
        for (int i = 0; i < 3; i++) {
            EXPECT_CLOSE(matrix_product(matrix_of(a, i), matrix_of(x, i)), matrix_of(b, i), bound);
            EXPECT_CLOSE(matrix_product(matrix_of(a, i), matrix_of(again, i)), matrix_of(b, i),
                         bound);
        }
        EXPECT_CLOSE(matrix_product(matrix_of(a, 2), matrix_of(inverse, 2)), unit_matrix(n), bound);
    }
}

Test(solvers, triangular_systems_read_one_triangle) {
    EACH_MATRIX_TYPE(type) EACH_SIDE(n) for (int kind = 0; kind < 4; kind++) {
        bool upper = kind & 1, unit = kind & 2;
        Matrix given = random_matrix(type, n, n), meant = zero_matrix(n, n),
               b = random_matrix(type, n, 2);
        for (dim_t j = 0; j < n; j++) {
            for (dim_t i = 0; i < n; i++) {
                if (i == j) AT(given, i, j) = unit ? 0 : -2;
                else AT(given, i, j) = (i < j) == upper ? AT(given, i, j) / 8 : NAN;
                AT(meant, i, j) = i == j && unit                   ? 1
                                  : isnan(creall(AT(given, i, j))) ? 0
                                                                   : AT(given, i, j);
            }
        }
        af_mat_prop options = (upper ? AF_MAT_UPPER : AF_MAT_LOWER) | (unit ? AF_MAT_DIAG_UNIT : 0);
        af_array x = CALL(af_solve, array_of(type, given), array_of(type, b), options);
        EXPECT_CLOSE(matrix_product(meant, matrix_of(x, 0)), b, 8 * (double)n * epsilon_of(type));
    }
}

Test(solvers, singular_systems_are_errors) {
    af_array x, b = filled(f32, DIMS(3), 1);
    EACH_MATRIX_TYPE(type) {
        // Rounding leaves this one's last pivot a little off zero.
        af_array a = make(type, DIMS(3, 3), NUMBERS(1, 4, 7, 2, 5, 8, 3, 6, 9));
        FAILS(AF_ERR_ARG, af_solve(&x, a, filled(type, DIMS(3), 1), AF_MAT_NONE), "a is singular");
        FAILS(AF_ERR_ARG, af_inverse(&x, filled(type, DIMS(30, 30), 2), AF_MAT_NONE),
              "in is singular");
    }
    af_array flat = make(f32, DIMS(3, 3), NUMBERS(1, 0, 0, 2, 0, 0, 3, 4, 5));
    FAILS(AF_ERR_ARG, af_solve(&x, flat, b, AF_MAT_UPPER), "column 1");
    af_array pair = make(f32, DIMS(2, 2, 2), NUMBERS(1, 0, 0, 1, 1, 2, 2, 4));
    FAILS(AF_ERR_ARG, af_inverse(&x, pair, AF_MAT_NONE), "matrix 1 of in is singular");
}

Test(solvers, bad_scaling_is_not_singularity) {
    af_array a = make(f32, DIMS(2, 2), NUMBERS(0x1p40, 0x1p-40, 0x1p40, 0x1p-39));
    EXPECT_VECTOR(CALL(af_solve, a, VECTOR(f32, 0x3p40, 0x5p-40), AF_MAT_NONE), f32, 1, 2);
}

// The product of two thin random matrices.
static Matrix of_rank(af_dtype type, dim_t rows, dim_t columns, dim_t rank) {
    Matrix left = random_matrix(type, rows, rank), right = random_matrix(type, rank, columns);
    for (dim_t i = 0; i < rank; i++) AT(left, rows - 1 - i, i) = AT(right, i, columns - 1 - i) = 8;
    Matrix a = matrix_product(left, right);
    for (dim_t i = 0; i < rows * columns; i++) a.at[i] = rounded(type, a.at[i] / 64);
    return a;
}

static const struct {
    dim_t rows, columns, rank;
} outlines[] = {{9, 4, 4},  {4, 9, 4},  {50, 27, 27}, {27, 50, 27},
                {12, 7, 3}, {7, 12, 3}, {40, 30, 22}, {5, 1, 1}};

// Penrose's four conditions make the pseudo-inverse, and that gives the shortest best solution.
Test(solvers, least_squares_agree_with_the_pseudo_inverse) {
    EACH_MATRIX_TYPE(type) for (int i = 0; i < LENGTH(outlines); i++) {
        Matrix a = of_rank(type, outlines[i].rows, outlines[i].columns, outlines[i].rank);
        Matrix b = random_matrix(type, a.rows, 2);
        af_array array = array_of(type, a);
        double bound = 2000 * epsilon_of(type);
        Matrix p = matrix_of(CALL(af_pinverse, array, 8 * epsilon_of(type), AF_MAT_NONE), 0);
        Matrix ap = matrix_product(a, p), pa = matrix_product(p, a);
        EXPECT_CLOSE(matrix_product(ap, a), a, bound);
        EXPECT_CLOSE(matrix_product(pa, p), p, bound);
        EXPECT_CLOSE(ap, matrix_after(ap, AF_MAT_CTRANS), bound);
        EXPECT_CLOSE(pa, matrix_after(pa, AF_MAT_CTRANS), bound);
        af_array x = CALL(af_solve, array, array_of(type, b), AF_MAT_NONE);
        EXPECT_CLOSE(matrix_of(x, 0), matrix_product(p, b), bound);
        unsigned rank = 0;
        OK(af_rank(&rank, array, bound));
        cr_expect_eq(rank, outlines[i].rank);
    }
}

// The best x leaves a residual at right angles to every column, whether or not they are
// independent.
Test(solvers, very_tall_systems_leave_an_orthogonal_residual) {
    EACH_MATRIX_TYPE(type) for (int repeated = 0; repeated < 2; repeated++) {
        Matrix a = random_matrix(type, 30011, 7), b = random_matrix(type, a.rows, 2);
        for (dim_t i = 0; i < a.rows && repeated; i++) AT(a, i, 5) = AT(a, i, 1);
        Matrix x = matrix_of(CALL(af_solve, array_of(type, a), array_of(type, b), AF_MAT_NONE), 0);
        Matrix adjoint = matrix_after(a, AF_MAT_CTRANS);
        EXPECT_CLOSE(matrix_product(adjoint, matrix_product(a, x)), matrix_product(adjoint, b),
                     (double)a.rows * epsilon_of(type));
        if (repeated) cr_expect(cabsl(AT(x, 5, 0) - AT(x, 1, 0)) < 10 * epsilon_of(type));
    }
}

Test(solvers, a_small_system_takes_many_columns) {
    af_array a = regular(f32, 9, 1), b = random_array(f32, DIMS(9, 101), -1, 1);
    EXPECT_CLOSE(matrix_product(matrix_of(a, 0), matrix_of(CALL(af_solve, a, b, AF_MAT_NONE), 0)),
                 matrix_of(b, 0), 72 * epsilon_of(f32));
}

Test(solvers, a_batch_may_mix_ranks) {
    af_array a =
        make(f32, DIMS(3, 2, 3), NUMBERS(1, 2, 2, 2, 4, 4, 1, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0));
    af_array b = make(f32, DIMS(3, 1, 3), NUMBERS(1, 1, 3, 5, 6, 7, 1, 2, 3));
    const Number *x = NUMBERS(0.2, 0.4, 5, 3, 0, 0);
    EXPECT_ARRAY(CALL(af_solve, a, b, AF_MAT_NONE), f32, DIMS(2, 1, 3), x, 1e-5);
    af_array p = CALL(af_pinverse, a, 1e-6, AF_MAT_NONE);
    EXPECT_ARRAY(CALL(af_matmul, p, b, AF_MAT_NONE, AF_MAT_NONE), f32, DIMS(2, 1, 3), x, 1e-5);
}

Test(solvers, rank_does_not_depend_on_the_order_of_columns) {
    unsigned rank = 0;
    OK(af_rank(&rank, make(f32, DIMS(2, 2), NUMBERS(0, 0, 1, 1)), 1e-5));
    cr_expect_eq(rank, 1);
}

static Number determinant_of(af_array a) {
    double real = NAN, imag = NAN;
    OK(af_det(&real, &imag, a));
    return real + imag * I;
}

Test(solvers, determinants) {
    EACH_MATRIX_TYPE(type) {
        Number z = is_complex_type(type) ? 2 + I : 2;
        af_array a = make(type, DIMS(3, 3), NUMBERS(0, 3, 1, z, 1, 4, 1, 5, 9));
        cr_expect(cabsl(determinant_of(a) - (11 - 22 * z)) < 100 * epsilon_of(type));
    }
    // Reversed rows, whose running product leaves the range of a double and comes back.
    Matrix wild = zero_matrix(30, 30);
    for (int i = 0; i < 30; i++) AT(wild, 29 - i, i) = i < 15 ? 0x1p100 : 0x1p-100;
    cr_expect(determinant_of(array_of(f32, wild)) == -1);
    cr_expect(determinant_of(filled(f32, DIMS(4, 4), 3)) == 0);
    cr_expect(determinant_of(make(f32, DIMS(0), NULL)) == 1);
}

static double norm_of(af_array a, af_norm_type type, double p, double q) {
    double norm = -1;
    OK(af_norm(&norm, a, type, p, q));
    return norm;
}

Test(solvers, norms) {
    const struct {
        af_norm_type type;
        double p, q, value;
    } cases[] = {
        {AF_NORM_VECTOR_1, 0, 0, 24},        {AF_NORM_VECTOR_INF, 0, 0, 12},
        {AF_NORM_VECTOR_2, 0, 0, sqrt(194)}, {AF_NORM_VECTOR_P, 3, 0, cbrt(1944)},
        {AF_NORM_MATRIX_1, 0, 0, 17},        {AF_NORM_MATRIX_INF, 0, 0, 16},
        {AF_NORM_MATRIX_L_PQ, 2, 1, 18},
    };
    EACH_TESTED_TYPE (type, c32) {
        if (!is_floating_type(type)) continue;
        af_array a = make(type, DIMS(2, 3),
                          NUMBERS(3, -4, 0, 0, is_complex_type(type) ? 3 - 4 * I : 5, -12));
        for (int i = 0; i < LENGTH(cases); i++)
            cr_expect_float_eq(norm_of(a, cases[i].type, cases[i].p, cases[i].q), cases[i].value,
                               1e-5);
    }
}

Test(solvers, norms_neither_overflow_nor_hide_nan) {
    cr_expect_float_eq(norm_of(VECTOR(f32, 3e30, 4e30), AF_NORM_EUCLID, 0, 0), 5e30, 1e24);
    cr_expect_float_eq(norm_of(VECTOR(f32, 3e-30, 4e-30), AF_NORM_EUCLID, 0, 0), 5e-30, 1e-36);
    cr_expect(isnan(norm_of(VECTOR(f32, 1, NAN), AF_NORM_VECTOR_INF, 0, 0)));
    cr_expect(isinf(norm_of(VECTOR(f32, 1, INFINITY), AF_NORM_EUCLID, 0, 0)));
    cr_expect_eq(norm_of(VECTOR(f32, 0, 0), AF_NORM_EUCLID, 0, 0), 0);
    cr_expect_eq(norm_of(make(f32, DIMS(0), NULL), AF_NORM_MATRIX_1, 0, 0), 0);
}

Test(solvers, explain_bad_arguments) {
    af_array x, a = make(f32, DIMS(2, 2), NUMBERS(1, 0, 0, 1)), b = VECTOR(f32, 1, 2);
    double value;
    FAILS(AF_ERR_SIZE, af_solve(&x, a, VECTOR(f32, 1, 2, 3), AF_MAT_NONE), "a is 2x2 and b is 3");
    FAILS(AF_ERR_DIFF_TYPE, af_solve(&x, a, VECTOR(c32, 1, 2), AF_MAT_NONE), "one type");
    FAILS(AF_ERR_NOT_SUPPORTED, af_solve(&x, a, b, AF_MAT_TRANS), "options");
    FAILS(AF_ERR_SIZE, af_solve(&x, b, b, AF_MAT_UPPER), "square");
    FAILS(AF_ERR_ARG, af_solve_lu(&x, a, VECTOR(s32, 1, 1000000), b, AF_MAT_NONE),
          "piv[1] is 1000000");
    FAILS(AF_ERR_ARG, af_solve_lu(&x, a, VECTOR(s32, 0, 1), b, AF_MAT_NONE), "is_lapack_piv");
    FAILS(AF_ERR_SIZE, af_solve_lu(&x, a, VECTOR(s32, 1), b, AF_MAT_NONE), "one pivot");
    FAILS(AF_ERR_TYPE, af_solve_lu(&x, a, b, b, AF_MAT_NONE), "piv is f32");
    FAILS(AF_ERR_ARG, af_pinverse(&x, a, -1, AF_MAT_NONE), "tol is -1");
    FAILS(AF_ERR_BATCH, af_det(&value, &value, filled(f32, DIMS(2, 2, 2), 1)), "single matrix");
    FAILS(AF_ERR_NOT_SUPPORTED, af_norm(&value, a, AF_NORM_MATRIX_2, 0, 0), "af_svd");
    FAILS(AF_ERR_ARG, af_norm(&value, a, AF_NORM_VECTOR_P, 0, 0), "p is 0");
}

static double real, imag;

static af_err rank_as_real(af_array in) {
    unsigned rank = 0;
    af_err error = af_rank(&rank, in, 1e-3);
    real = rank;
    return error;
}

FORM(solve, af_solve(out, in[0], in[1], AF_MAT_NONE))
FORM(solve_upper, af_solve(out, in[0], in[1], AF_MAT_UPPER))
FORM(solve_lu, af_solve_lu(out, in[0], in[1], in[2], AF_MAT_NONE))
FORM(inverse, af_inverse(out, in[0], AF_MAT_NONE))
FORM(pinverse, af_pinverse(out, in[0], 1e-6, AF_MAT_NONE))
FORM(det, number_result(out, af_det(&real, &imag, in[0]), &real, &imag))
FORM(rank, number_result(out, rank_as_real(in[0]), &real, NULL))
FORM(norm, number_result(out, af_norm(&real, in[0], AF_NORM_MATRIX_1, 0, 0), &real, NULL))

Test(solvers, take_every_form_of_array) {
    const FormCase cases[] = {
        {FORM_OF(solve), {SOME(f32, 4, 4, 2), SOME(f32, 4, 3, 2)}},
        {FORM_OF(solve), {SOME(f32, 6, 3, 2), SOME(f32, 6, 2, 2)}, 1e-4},
        {FORM_OF(solve), {SOME(f32, 3, 6), SOME(f32, 3, 2)}, 1e-4},
        {FORM_OF(solve_upper), {SOME(f32, 4, 4, 2), SOME(f32, 4, 3, 2)}},
        {FORM_OF(solve_lu), {SOME(f32, 4, 4, 2), {s32, DIMS(4, 1, 2), 1, 4}, SOME(f32, 4, 2, 2)}},
        {FORM_OF(inverse), {SOME(f32, 4, 4, 2)}},
        {FORM_OF(pinverse), {SOME(f32, 3, 5, 2)}, 1e-4},
        {FORM_OF(det), {SOME(f32, 4, 4)}},
        {FORM_OF(rank), {SOME(f32, 4, 5)}},
        {FORM_OF(norm), {SOME(f32, 4, 5)}, 1e-6},
    };
    check_forms(cases, LENGTH(cases));
}
