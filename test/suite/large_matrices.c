// Linear algebra at sizes that are cut into blocks. An identity between matrices is checked on a
// random vector, as Freivalds does.
#include "support/matrices.h"

SUITE(large_matrices);

static Matrix times(af_array a, af_mat_prop op, Matrix x) {
    return matrix_product(matrix_after(matrix_of(a, 0), op), x);
}

static double bound_for(af_dtype type, dim_t side) { return 16 * epsilon_of(type) * (double)side; }

// Hermitian and positive definite.
static Matrix definite(af_dtype type, dim_t n) {
    Matrix a = random_matrix(type, n, n);
    for (dim_t j = 0; j < n; j++) {
        for (dim_t i = 0; i < j; i++) AT(a, i, j) = conjl(AT(a, j, i));
        AT(a, j, j) = rounded(type, 2 * sqrt((double)n) + 2);
    }
    return a;
}

static void check_gemm(af_dtype type, const dim_t *shape, af_mat_prop op_a, af_mat_prop op_b) {
    dim_t m = shape[0], n = shape[1], k = shape[2];
    Matrix a = random_matrix(type, op_a ? k : m, op_a ? m : k), c = random_matrix(type, m, n);
    Matrix b = random_matrix(type, op_b ? n : k, op_b ? k : n), x = random_matrix(type, n, 1);
    const float singles[] = {0.5F, op_a == op_b ? 0 : -2, 3, op_a ? 0.25F : 0};
    const double doubles[] = {singles[0], singles[1], singles[2], singles[3]};
    Number unit = is_complex_type(type) ? I : 0;
    Number alpha = doubles[0] + doubles[1] * unit, beta = doubles[2] + doubles[3] * unit;
    bool single = real_type_of(type) == f32;
    af_array result = array_of(type, c);
    OK(af_gemm(&result, op_a, op_b, single ? (const void *)singles : doubles, array_of(type, a),
               array_of(type, b), single ? (const void *)&singles[2] : &doubles[2]));
    Matrix sums = matrix_product(matrix_after(a, op_a), matrix_product(matrix_after(b, op_b), x));
    Matrix expected = matrix_product(c, x);
    for (dim_t i = 0; i < m; i++) expected.at[i] = alpha * sums.at[i] + beta * expected.at[i];
    EXPECT_CLOSE(times(result, AF_MAT_NONE, x), expected, bound_for(type, n + k));
}

Test(large_matrices, products) {
    if (!at_full_size()) cr_skip_test("only at full size");
    const dim_t shapes[][3] = {
        {530, 101, 261}, {37, 50, 2500}, {3, 29, 131}, {17, 22, 300}, {150, 1, 131}};
    EACH_MATRIX_TYPE(type) {
        for (int ops = 0; ops < 9; ops++)
            check_gemm(type, shapes[(ops + type) % LENGTH(shapes)], ops / 3, ops % 3);
        check_gemm(type, (dim_t[]){515, 521, 513}, AF_MAT_NONE, AF_MAT_NONE);
    }
}

Test(large_matrices, lu) {
    const dim_t shapes[][2] = {{301, 301}, {401, 199}, {195, 470}, {600, 90}};
    EACH_MATRIX_TYPE(type) for (int s = 0; s < LENGTH(shapes); s++) {
        Matrix a = random_matrix(type, shapes[s][0], shapes[s][1]);
        for (dim_t i = 0; i < a.rows && s == 1; i++) AT(a, i, 70) = 0;
        af_array lower, upper, pivot;
        OK(af_lu(&lower, &upper, &pivot, array_of(type, a)));
        keep(lower), keep(upper), keep(pivot);
        Matrix x = random_matrix(type, a.columns, 1), y = matrix_product(a, x);
        Matrix order = matrix_of(pivot, 0), swapped = zero_matrix(a.rows, 1),
               l = matrix_of(lower, 0);
        for (dim_t i = 0; i < a.rows; i++) swapped.at[i] = y.at[(dim_t)creall(order.at[i])];
        EXPECT_CLOSE(matrix_product(l, times(upper, AF_MAT_NONE, x)), swapped,
                     bound_for(type, a.rows + a.columns));
        EXPECT_CLOSE(l, zero_matrix(l.rows, l.columns), 1.42);
    }
}

Test(large_matrices, cholesky_reads_one_triangle_and_says_where_it_stopped) {
    EACH_MATRIX_TYPE(type) for (int kind = 0; kind < 4; kind++) {
        bool upper = kind & 1;
        dim_t n = kind & 2 ? 331 : 150;
        Matrix a = definite(type, n), x = random_matrix(type, n, 1), y = matrix_product(a, x);
        for (dim_t j = 0; j < n; j++) {
            for (dim_t i = 0; i < j; i++) AT(a, upper ? j : i, upper ? i : j) = NAN;
        }
        int info = -1;
        af_array factor = CALL(af_cholesky, &info, array_of(type, a), upper);
        cr_expect_eq(info, 0);
        Matrix half = times(factor, upper ? AF_MAT_NONE : AF_MAT_CTRANS, x);
        EXPECT_CLOSE(times(factor, upper ? AF_MAT_CTRANS : AF_MAT_NONE, half), y,
                     bound_for(type, n));
        AT(a, n - 40, n - 40) = AT(a, n - 1, n - 1) = -1;
        CALL(af_cholesky, &info, array_of(type, a), upper);
        cr_expect_eq(info, n - 39);
    }
}

Test(large_matrices, solves) {
    if (!at_full_size()) cr_skip_test("only at full size");
    const dim_t shapes[][2] = {{530, 1}, {290, 5}, {135, 70}, {270, 270}, {23, 600}};
    EACH_MATRIX_TYPE(type) for (int s = 0; s < LENGTH(shapes); s++) {
        dim_t n = shapes[s][0];
        Matrix a = random_matrix(type, n, n), b = random_matrix(type, n, shapes[s][1]);
        for (dim_t j = 0; j < n; j++) AT(a, (j + 7) % n, j) = rounded(type, 2 * sqrt((double)n));
        af_array x = CALL(af_solve, array_of(type, a), array_of(type, b), AF_MAT_NONE);
        Matrix mix = random_matrix(type, b.columns, 1);
        EXPECT_CLOSE(matrix_product(a, times(x, AF_MAT_NONE, mix)), matrix_product(b, mix),
                     bound_for(type, n + b.columns));
    }
}

Test(large_matrices, qr_and_svd) {
    EACH_MATRIX_TYPE(type) for (int tall = 0; tall < 2; tall++) {
        dim_t m = 330, n = tall ? 70 : 270;
        double bound = bound_for(type, m + n);
        Matrix a = random_matrix(type, m, n), x = random_matrix(type, n, 1);
        Matrix y = matrix_product(a, x), scaled = zero_matrix(m, 1);
        af_array given = array_of(type, a), q, r, tau, u, s, vt;
        OK(af_qr(&q, &r, &tau, given));
        keep(q), keep(r), keep(tau);
        EXPECT_CLOSE(times(q, AF_MAT_NONE, times(r, AF_MAT_NONE, x)), y, bound);
        EXPECT_CLOSE(times(q, AF_MAT_CTRANS, y), times(r, AF_MAT_NONE, x), bound);

        OK(af_svd(&u, &s, &vt, given));
        keep(u), keep(s), keep(vt);
        Matrix turned = times(vt, AF_MAT_NONE, x), values = matrix_of(s, 0);
        for (dim_t i = 0; i < n; i++) scaled.at[i] = values.at[i] * turned.at[i];
        EXPECT_CLOSE(times(u, AF_MAT_NONE, scaled), y, bound);
        EXPECT_CLOSE(times(u, AF_MAT_CTRANS, y), scaled, bound);
        EXPECT_CLOSE(times(vt, AF_MAT_CTRANS, turned), x, bound);
        if (tall && at_full_size())
            EXPECT_CLOSE(times(CALL(af_pinverse, given, 1e-7, AF_MAT_NONE), AF_MAT_NONE, y), x,
                         bound);
    }
}

Test(large_matrices, eigh) {
    EACH_MATRIX_TYPE(type) for (int upper = 0; upper < 2; upper++) {
        dim_t n = type == c64 ? 530 : type == f64 && !upper ? 740 : 100;
        Matrix a = definite(type, n), x = random_matrix(type, n, 1);
        af_array values, vectors;
        OK(afx_eigh(&values, &vectors, array_of(type, a), upper ? AF_MAT_UPPER : AF_MAT_LOWER));
        keep(values), keep(vectors);
        Matrix turned = times(vectors, AF_MAT_CTRANS, x), factors = matrix_of(values, 0);
        for (dim_t i = 0; i < n; i++) turned.at[i] *= factors.at[i];
        EXPECT_CLOSE(times(vectors, AF_MAT_NONE, turned), matrix_product(a, x),
                     8 * bound_for(type, n));
    }
}
