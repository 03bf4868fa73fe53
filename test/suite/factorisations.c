// LU, QR, Cholesky, SVD and eigh, by putting their factors together again.
#include "support/forms.h"
#include "support/matrices.h"

SUITE(factorisations);

// Small ones take a plain kernel, and the others a library.
static const Dims shapes[] = {{{1, 1, 1, 1}},   {{6, 6, 2, 2}},   {{7, 3, 1, 1}},   {{3, 7, 3, 1}},
                              {{33, 33, 3, 1}}, {{45, 26, 1, 1}}, {{26, 45, 1, 2}}, {{70, 2, 1, 1}},
                              {{35, 3, 2, 2}},  {{2, 34, 5, 1}}};

#define EACH_SHAPE(dims) for (const Dims *dims = shapes; dims < shapes + LENGTH(shapes); dims++)
#define EACH_MATRIX(i, dims) for (dim_t i = 0; i < (dims)->n[2] * (dims)->n[3]; i++)

static double bound_for(af_dtype type, const Dims *dims) {
    return 8 * epsilon_of(type) * (double)(dims->n[0] + dims->n[1]);
}

static Matrix triangle_of(Matrix a, bool upper) {
    Matrix part = zero_matrix(a.rows, a.columns);
    for (dim_t j = 0; j < a.columns; j++) {
        for (dim_t i = 0; i < a.rows; i++)
            AT(part, i, j) = (upper ? i <= j : i >= j) ? AT(a, i, j) : 0;
    }
    return part;
}

static void expect_unitary(Matrix q, double bound) {
    cr_expect_eq(q.rows, q.columns);
    EXPECT_CLOSE(matrix_product(matrix_after(q, AF_MAT_CTRANS), q), unit_matrix(q.rows), bound);
}

static Matrix with_diagonal(Matrix values, dim_t rows, dim_t columns) {
    Matrix a = zero_matrix(rows, columns);
    cr_assert(values.rows == (rows < columns ? rows : columns) && values.columns == 1);
    for (dim_t i = 0; i < values.rows; i++) AT(a, i, i) = values.at[i];
    return a;
}

// Positive definite, with NaN in the triangle that must not be read.
static af_array half_of_hermitian(af_dtype type, dim_t n, dim_t count, bool upper, Matrix *wholes) {
    Matrix all = zero_matrix(n, n * count);
    for (dim_t b = 0; b < count; b++) {
        Matrix root = random_matrix(type, n, n);
        wholes[b] = matrix_product(root, matrix_after(root, AF_MAT_CTRANS));
        for (dim_t j = 0; j < n; j++) {
            for (dim_t i = 0; i < n; i++) {
                AT(wholes[b], i, j) = rounded(type, AT(wholes[b], i, j) / n + (i == j));
                AT(all, i, b * n + j) = (upper ? i <= j : i >= j) ? AT(wholes[b], i, j) : NAN;
            }
        }
    }
    return make(type, DIMS(n, n, count), all.at);
}

Test(factorisations, lu_reorders_the_rows) {
    EACH_MATRIX_TYPE(type) EACH_SHAPE(dims) {
        af_array a = random_array(type, *dims, -1, 1), lower, upper, pivot;
        OK(af_lu(&lower, &upper, &pivot, a));
        keep(lower), keep(upper), keep(pivot);
        cr_expect_eq(type_of(pivot), s32);
        EACH_MATRIX(b, dims) {
            Matrix whole = matrix_of(a, b), l = matrix_of(lower, b), u = matrix_of(upper, b);
            Matrix order = matrix_of(pivot, b), swaps = zero_matrix(whole.rows, whole.rows);
            cr_assert_eq(order.rows, whole.rows);
            for (dim_t i = 0; i < order.rows; i++) AT(swaps, i, (dim_t)creall(order.at[i])) = 1;
            expect_unitary(swaps, 0);
            EXPECT_CLOSE(matrix_product(l, u), matrix_product(swaps, whole), bound_for(type, dims));
            EXPECT_CLOSE(l, triangle_of(l, false), 0);
            EXPECT_CLOSE(u, triangle_of(u, true), 0);
            EXPECT_CLOSE(l, zero_matrix(l.rows, l.columns), 1.42); // which takes pivoting
            cr_expect(AT(l, l.columns - 1, l.columns - 1) == 1);
        }
    }
}

Test(factorisations, lu_in_place_gives_either_kind_of_pivot) {
    const Number *values = NUMBERS(0, 1, 2, 3, 4, 5, 6, 7, 8);
    for (int lapack = 0; lapack < 2; lapack++) {
        af_array a = make(f32, DIMS(3, 3), values), pivot = CALL(af_lu_inplace, a, lapack);
        EXPECT_ARRAY(a, f32, DIMS(3, 3), NUMBERS(2, 0, 0.5, 5, 3, 0.5, 8, 6, 0), 0);
        EXPECT_ARRAY(pivot, s32, DIMS(3), lapack ? NUMBERS(3, 3, 3) : NUMBERS(2, 0, 1), 0);
    }
}

Test(factorisations, work_in_place_leaves_other_holders_their_values) {
    const Number *values = NUMBERS(4, 2, 2, 5);
    for (int i = 0; i < 6; i++) {
        af_array a = make(f32, DIMS(2, 2), values);
        af_array other =
            i % 2 ? CALL(af_retain_array, a) : CALL(af_mul, a, filled(f32, DIMS(1), 1), false);
        if (i / 2 == 0) CALL(af_lu_inplace, a, true);
        if (i / 2 == 1) CALL(af_qr_inplace, a);
        if (i / 2 == 2) OK(af_cholesky_inplace(&(int){0}, a, true));
        cr_expect(values_of(a)[3] != 5);
        EXPECT_ARRAY(other, f32, DIMS(2, 2), values, 0);
    }
}

Test(factorisations, qr_is_unitary_times_triangular) {
    EACH_MATRIX_TYPE(type) EACH_SHAPE(dims) {
        af_array a = random_array(type, *dims, -1, 1), packed = CALL(af_copy_array, a), q, r, tau;
        OK(af_qr(&q, &r, &tau, a));
        keep(q), keep(r), keep(tau);
        af_array packed_tau = CALL(af_qr_inplace, packed);
        double bound = bound_for(type, dims);
        EACH_MATRIX(b, dims) {
            expect_unitary(matrix_of(q, b), bound);
            EXPECT_CLOSE(matrix_product(matrix_of(q, b), matrix_of(r, b)), matrix_of(a, b), bound);
            EXPECT_CLOSE(matrix_of(r, b), triangle_of(matrix_of(packed, b), true), bound);
            EXPECT_CLOSE(matrix_of(tau, b), matrix_of(packed_tau, b), bound);
        }
    }
}

// Columns that are already reduced, or are zero, need no reflector.
Test(factorisations, qr_takes_several_blocks_and_idle_columns) {
    EACH_MATRIX_TYPE(type) {
        Matrix a = random_matrix(type, 83, 70);
        for (dim_t i = 0; i < a.rows; i++) AT(a, i, 0) = i == 0, AT(a, i, 1) = AT(a, i, 50) = 0;
        af_array q, r, tau;
        OK(af_qr(&q, &r, &tau, array_of(type, a)));
        keep(q), keep(r), keep(tau);
        expect_unitary(matrix_of(q, 0), 100 * epsilon_of(type));
        EXPECT_CLOSE(matrix_product(matrix_of(q, 0), matrix_of(r, 0)), a, 100 * epsilon_of(type));
    }
}

Test(factorisations, cholesky_reads_one_triangle) {
    EACH_MATRIX_TYPE(type) for (int kind = 0; kind < 4; kind++) {
        bool upper = kind & 1;
        Matrix wholes[2];
        af_array a = half_of_hermitian(type, kind & 2 ? 29 : 7, 2, upper, wholes);
        int info = -1, second_info = -1;
        af_array factors = CALL(af_cholesky, &info, a, upper);
        OK(af_cholesky_inplace(&second_info, a, upper));
        cr_expect(info == 0 && second_info == 0);
        for (int b = 0; b < 2; b++) {
            Matrix l = matrix_after(matrix_of(factors, b), upper ? AF_MAT_CTRANS : AF_MAT_NONE);
            EXPECT_CLOSE(matrix_product(l, matrix_after(l, AF_MAT_CTRANS)), wholes[b],
                         30 * epsilon_of(type));
            EXPECT_CLOSE(l, triangle_of(l, false), 0);
            EXPECT_CLOSE(matrix_of(a, b), matrix_of(factors, b), 30 * epsilon_of(type));
        }
    }
}

Test(factorisations, cholesky_says_where_it_stopped) {
    int info = 0;
    CALL(af_cholesky, &info, make(f32, DIMS(2, 2, 2), NUMBERS(1, 0, 0, 1, 1, 2, 2, 1)), true);
    cr_expect_eq(info, 2);
    Matrix large = unit_matrix(30);
    AT(large, 24, 24) = -1;
    CALL(af_cholesky, &info, array_of(f32, large), false);
    cr_expect_eq(info, 25);
}

Test(factorisations, svd_is_two_rotations_and_a_scaling) {
    EACH_MATRIX_TYPE(type) EACH_SHAPE(dims) {
        af_array a = random_array(type, *dims, -1, 1), u, s, vt;
        bool in_place = dims->n[0] > dims->n[1];
        OK((in_place ? af_svd_inplace : af_svd)(&u, &s, &vt, CALL(af_copy_array, a)));
        keep(u), keep(s), keep(vt);
        cr_expect_eq(type_of(s), real_type_of(type));
        double bound = bound_for(type, dims);
        EACH_MATRIX(b, dims) {
            Matrix values = matrix_of(s, b),
                   scaling = with_diagonal(values, dims->n[0], dims->n[1]);
            for (dim_t i = 1; i < values.rows; i++)
                cr_expect(creall(values.at[i]) <= creall(values.at[i - 1]));
            expect_unitary(matrix_of(u, b), bound);
            expect_unitary(matrix_of(vt, b), bound);
            EXPECT_CLOSE(matrix_product(matrix_product(matrix_of(u, b), scaling), matrix_of(vt, b)),
                         matrix_of(a, b), bound);
        }
    }
}

Test(factorisations, eigh_diagonalises_from_one_triangle) {
    enum { N = 31, COUNT = 3 };
    EACH_MATRIX_TYPE(type) for (int upper = 0; upper < 2; upper++) {
        Matrix wholes[COUNT];
        af_array a = half_of_hermitian(type, N, COUNT, upper, wholes), vectors;
        af_array values = CALL(afx_eigh, &vectors, a, upper ? AF_MAT_UPPER : AF_MAT_NONE);
        af_array alone = CALL(afx_eigh, NULL, a, upper ? AF_MAT_UPPER : AF_MAT_LOWER);
        keep(vectors);
        cr_expect_eq(type_of(values), real_type_of(type));
        double bound = 8 * N * epsilon_of(type);
        for (int b = 0; b < COUNT; b++) {
            Matrix v = matrix_of(vectors, b), w = matrix_of(values, b);
            for (dim_t i = 1; i < N; i++) cr_expect(creall(w.at[i]) >= creall(w.at[i - 1]));
            expect_unitary(v, bound);
            EXPECT_CLOSE(matrix_product(wholes[b], v), matrix_product(v, with_diagonal(w, N, N)),
                         bound);
            EXPECT_CLOSE(matrix_of(alone, b), w, bound);
        }
    }
}

static void check_eig(af_dtype type, dim_t side, dim_t count) {
    af_dtype complex_type = real_type_of(type) == f32 ? c32 : c64;
    af_array a = random_array(type, DIMS(side, side, count), -1, 1), vectors;
    af_array values = CALL(afx_eig, &vectors, a, AF_MAT_NONE);
    af_array alone = CALL(afx_eig, NULL, a, AF_MAT_NONE);
    cr_assert(type_of(keep(vectors)) == complex_type && type_of(values) == complex_type);
    double bound = 30 * (double)side * epsilon_of(type);
    for (dim_t k = 0; k < count; k++) {
        Matrix m = matrix_of(a, k), v = matrix_of(vectors, k), scaled = zero_matrix(side, side);
        Matrix w = matrix_of(values, k), others = matrix_of(alone, k);
        Number trace = 0;
        for (dim_t j = 0; j < side; j++) {
            long double length = 0, nearest = INFINITY;
            for (dim_t i = 0; i < side; i++) {
                AT(scaled, i, j) = AT(v, i, j) * w.at[j];
                length = hypotl(length, cabsl(AT(v, i, j)));
                nearest = fminl(nearest, cabsl(others.at[i] - w.at[j]));
            }
            cr_expect(fabsl(length - 1) < bound && nearest < bound);
            trace += AT(m, j, j) - w.at[j];
        }
        cr_expect(cabsl(trace) < bound); // no eigenvalue stands in for another
        EXPECT_CLOSE(matrix_product(m, v), scaled, bound);
    }
}

Test(factorisations, eig_finds_what_a_general_matrix_only_scales) {
    EACH_MATRIX_TYPE(type) {
        check_eig(type, 1, 2);
        check_eig(type, 7, 5);
        if (at_full_size()) check_eig(type, 90, 1);
    }
    af_array turn = make(f32, DIMS(2, 2), NUMBERS(0, 1, -1, 0)), out;
    EXPECT_VECTOR(CALL(afx_eig, NULL, turn, AF_MAT_NONE), c32, I, -I);
    FAILS(AF_ERR_ARG, afx_eig(&out, NULL, VECTOR(f32, NAN), AF_MAT_NONE), "NaN or infinity");
    FAILS(AF_ERR_SIZE, afx_eig(&out, NULL, VECTOR(f32, 1, 2), AF_MAT_NONE), "square");
}

Test(factorisations, explain_bad_arguments) {
    af_array x, y, z, wide = filled(f32, DIMS(2, 3), 1);
    bool available = false;
    OK(af_is_lapack_available(&available));
    cr_expect(available);
    FAILS(AF_ERR_TYPE, af_lu(&x, &y, &z, filled(s32, DIMS(2, 2), 1)), "in is s32");
    FAILS(AF_ERR_TYPE, af_qr(&x, &y, &z, filled(f16, DIMS(2, 2), 1)), "in is f16");
    FAILS(AF_ERR_SIZE, af_cholesky(&x, &(int){0}, wide, true), "in is 2x3; it must be square");
    FAILS(AF_ERR_SIZE, af_svd_inplace(&x, &y, &z, wide), "use af_svd");
    FAILS(AF_ERR_ARG, af_lu_inplace(NULL, wide, true), "pivot is null");
    EXPECT_ARRAY(wide, f32, DIMS(2, 3), NUMBERS(1, 1, 1, 1, 1, 1), 0);
    FAILS(AF_ERR_NOT_SUPPORTED, afx_eigh(&x, &y, filled(f32, DIMS(1), 1), AF_MAT_TRANS), "options");
    af_array wild = make(f32, DIMS(2, 2), NUMBERS(1, INFINITY, 0, 1));
    FAILS(AF_ERR_ARG, af_svd(&x, &y, &z, wild), "NaN or infinity");
    FAILS(AF_ERR_ARG, afx_eigh(&x, &y, wild, AF_MAT_NONE), "NaN or infinity");
}

static af_err with_changed(af_array *out, af_err error, af_array changed) {
    return changed_result(out + 1, error, changed);
}

FORM(lu, af_lu(out, out + 1, out + 2, in[0]))
FORM(lu_inplace, with_changed(out, af_lu_inplace(out, in[0], false), in[0]))
FORM(qr, af_qr(out, out + 1, out + 2, in[0]))
FORM(qr_inplace, with_changed(out, af_qr_inplace(out, in[0]), in[0]))
FORM(cholesky, af_cholesky(out, &(int){0}, in[0], false))
FORM(cholesky_inplace, changed_result(out, af_cholesky_inplace(&(int){0}, in[0], true), in[0]))
FORM(svd, af_svd(out, out + 1, out + 2, in[0]))
FORM(svd_inplace, af_svd_inplace(out, out + 1, out + 2, in[0]))
FORM(eig, afx_eig(out, out + 1, in[0], AF_MAT_NONE))
FORM(eigh, afx_eigh(out, out + 1, in[0], AF_MAT_NONE))

Test(factorisations, take_every_form_of_array) {
    const FormArgument definite = {f32, DIMS(3, 3), .values = NUMBERS(5, 1, 2, 1, 6, 1, 2, 1, 7)};
    const FormCase cases[] = {
        {FORM_OF(lu), {SOME(f32, 5, 4, 2)}},
        {FORM_OF(lu_inplace), {SOME(f32, 23, 25)}, 1e-4},
        {FORM_OF(qr), {SOME(f32, 4, 5)}, 1e-5},
        {FORM_OF(qr_inplace), {SOME(f32, 5, 4)}, 1e-5},
        {FORM_OF(cholesky), {definite}},
        {FORM_OF(cholesky_inplace), {definite}},
        {FORM_OF(svd), {SOME(f32, 4, 5, 2)}, 1e-5},
        {FORM_OF(svd_inplace), {SOME(f32, 5, 4)}, 1e-5},
        {FORM_OF(eig), {SOME(f32, 4, 4, 2)}, 1e-5},
        {FORM_OF(eigh), {SOME(f32, 4, 4, 2)}, 1e-5},
    };
    check_forms(cases, LENGTH(cases));
}
