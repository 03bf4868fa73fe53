// Linear systems and inverses.
#include "ops/linalg/solve.h"

#include "api/c/matrix_arguments.h"
#include "ops/core/elementwise.h"
#include "ops/core/layout.h"
#include "ops/core/rearrange.h"

// Gives whether there is anything to solve.
static bool check_system(Call *call, const Array *a, const Array *b) {
    check_same_type(call, AF_ERR_DIFF_TYPE, a, "a", b, "b");
    return array_elements(b) &&
           REQUIRE(call, shape_equal(shape_with(a->dims, 1, b->dims.n[1]), b->dims), AF_ERR_SIZE,
                   "a is %s and b is %s; they must have the same rows and the same batch",
                   shape_phrase(a->dims).text, shape_phrase(b->dims).text);
}

af_err af_solve(af_array *x, af_array a, af_array b, af_mat_prop options) {
    Call call = call_begin(__func__);
    bool triangular = options & (AF_MAT_UPPER | AF_MAT_LOWER);
    CHECK(&call, triangular ? !(options & (AF_MAT_TRANS | AF_MAT_CTRANS | AF_MAT_CONJ)) : !options,
          AF_ERR_NOT_SUPPORTED,
          "options is %d; it must be AF_MAT_NONE, or AF_MAT_LOWER or AF_MAT_UPPER with or without "
          "AF_MAT_DIAG_UNIT",
          options);
    Array *matrix = (triangular ? arg_square_matrices : arg_matrices)(&call, a, "a");
    Array *sides = arg_matrices(&call, b, "b");
    if (!check_system(&call, matrix, sides)) return call_return(&call, x, sides);
    if (triangular) {
        return call_return(&call, x,
                           solve_triangular(&call, matrix, sides, options & AF_MAT_UPPER,
                                            options & AF_MAT_DIAG_UNIT, "a"));
    }
    bool square = matrix->dims.n[0] == matrix->dims.n[1];
    return call_return(&call, x,
                       square ? solve_square(&call, matrix, sides, "a")
                              : least_squares(&call, matrix, sides));
}

static void check_pivots(Call *call, Array *pivots, const Array *lu) {
    dim_t n = lu->dims.n[0];
    CHECK(call, pivots->type == s32, AF_ERR_TYPE, "piv is %s; it must be s32",
          type_name(pivots->type));
    CHECK(call, array_elements(pivots) == array_elements(lu) / n, AF_ERR_SIZE,
          "piv is %s and a is %s; each row needs one pivot", shape_phrase(pivots->dims).text,
          shape_phrase(lu->dims).text);
    const int32_t *rows = download_scratch(call, pivots);
    for (dim_t i = 0; i < array_elements(pivots) && !call->error; i++) {
        CHECK(call, rows[i] >= 1 && rows[i] <= n, AF_ERR_ARG,
              "piv[%lld] is %d; it must be 1 to %lld, as af_lu_inplace gives with is_lapack_piv", i,
              rows[i], n);
    }
}

af_err af_solve_lu(af_array *x, af_array a, af_array piv, af_array b, af_mat_prop options) {
    Call call = call_begin(__func__);
    check_no_options(&call, options);
    Array *lu = arg_square_matrices(&call, a, "a"), *pivots = arg_array(&call, piv, "piv");
    Array *sides = arg_matrices(&call, b, "b");
    if (!check_system(&call, lu, sides)) return call_return(&call, x, sides);
    check_pivots(&call, pivots, lu);
    return call_return(&call, x, solve_factored(&call, lu, pivots, sides, "a"));
}

af_err af_inverse(af_array *out, af_array in, af_mat_prop options) {
    Call call = call_begin(__func__);
    check_no_options(&call, options);
    Array *a = arg_square_matrices(&call, in, "in");
    Array *ones = triangle(&call, constant(&call, a->type, a->dims, 0), true, true);
    return call_return(&call, out, solve_square(&call, a, ones, "in"));
}

af_err af_pinverse(af_array *out, af_array in, double tol, af_mat_prop options) {
    Call call = call_begin(__func__);
    check_no_options(&call, options);
    Array *a = arg_matrices(&call, in, "in");
    CHECK(&call, tol >= 0, AF_ERR_ARG, "tol is %g; it must be 0 or more", tol);
    double cutoff = tol * (double)MAXIMUM(a->dims.n[0], a->dims.n[1]);
    return call_return(&call, out, pseudo_inverse(&call, a, cutoff));
}
