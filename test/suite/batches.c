// Batches of matrices, which a GPU gives to other routines than single ones.
#include "support/matrices.h"

SUITE(batches);

enum { SIDE = 24 }; // beyond the plain kernels

static bool has_nan(Matrix a) {
    bool found = false;
    for (dim_t i = 0; i < a.rows * a.columns; i++) found |= isnan(creall(a.at[i]));
    return found;
}

Test(batches, lu_keeps_nan_to_the_matrix_that_had_it) {
    EACH_MATRIX_TYPE(type) for (dim_t count = 1; count <= 3; count += 2) {
        Matrix all = random_matrix(type, SIDE, SIDE * count);
        AT(all, 5, SIDE * (count - 1)) = NAN;
        af_array a = make(type, DIMS(SIDE, SIDE, count), all.at);
        CALL(af_lu_inplace, a, true);
        for (dim_t i = 0; i < count; i++) cr_expect_eq(has_nan(matrix_of(a, i)), i == count - 1);
    }
}

Test(batches, singular_matrices_have_pivots_that_name_rows) {
    for (dim_t count = 1; count <= 3; count += 2) {
        af_array pivots = CALL(af_lu_inplace, filled(f32, DIMS(SIDE, SIDE, count), 1), true);
        Number expected[3 * SIDE];
        for (int i = 0; i < LENGTH(expected); i++) expected[i] = i % SIDE + 1;
        EXPECT_ARRAY(pivots, s32, DIMS(SIDE, 1, count), expected, 0);
    }
}

Test(batches, tall_and_wide_systems_agree_with_the_pseudo_inverse) {
    EACH_MATRIX_TYPE(type) for (int kind = 0; kind < 4; kind++) {
        bool wide = kind & 1;
        dim_t longer = kind & 2 ? 37 : 11, m = wide ? 4 : longer, n = wide ? longer : 4;
        af_array a = random_array(type, DIMS(m, n, 2, 2), -1, 1);
        af_array b = random_array(type, DIMS(m, 3, 2, 2), -1, 1);
        af_array x = CALL(af_solve, a, b, AF_MAT_NONE);
        af_array inverse = CALL(af_pinverse, a, 1e-6, AF_MAT_NONE);
        for (int i = 0; i < 4; i++) {
            Matrix p = matrix_of(inverse, i), one = matrix_of(a, i);
            EXPECT_CLOSE(wide ? matrix_product(one, p) : matrix_product(p, one), unit_matrix(4),
                         100 * epsilon_of(type));
            EXPECT_CLOSE(matrix_of(x, i), matrix_product(p, matrix_of(b, i)),
                         100 * epsilon_of(type));
        }
    }
}

// Both the singular values and the eigenvalues of [2 1; 1 2] are 3 and 1.
Test(batches, each_matrix_may_have_a_scale_of_its_own) {
    EACH_MATRIX_TYPE(type) {
        int reach = epsilon_of(type) < 1e-10 ? 1000 : 120;
        const long double scales[] = {ldexpl(1, reach), 0, ldexpl(1, -reach), 1};
        Number values[4 * LENGTH(scales)];
        for (int i = 0; i < LENGTH(values); i++) values[i] = scales[i / 4] * (i % 4 % 3 ? 1 : 2);
        af_array a = make(type, DIMS(2, 2, LENGTH(scales)), values), u, s, vt;
        OK(af_svd(&u, &s, &vt, a));
        keep(u), keep(s), keep(vt);
        af_array eigenvalues = CALL(afx_eigh, NULL, a, AF_MAT_NONE);
        for (int i = 0; i < LENGTH(scales); i++) {
            const Number *singular = matrix_of(s, i).at, *own = matrix_of(eigenvalues, i).at;
            long double error = cabsl(singular[0] - 3 * scales[i]) +
                                cabsl(singular[1] - scales[i]) + cabsl(own[1] - 3 * scales[i]) +
                                cabsl(own[0] - scales[i]);
            cr_expect(error <= 32 * epsilon_of(type) * scales[i], "%s, %d", name_of(type), i);
        }
    }
}
