// Dense factorisations.
#include "ops/linalg/factor.h"

#include "api/c/matrix_arguments.h"
#include "ops/core/layout.h"
#include "ops/core/rearrange.h"

af_err af_is_lapack_available(bool *out) {
    Call call = call_begin(__func__);
    return CALL_RETURN_VALUE(&call, out, backend_has_lapack());
}

// Whether the argument can be factored where it lies. Nothing may be allocated after that.
static bool is_overwritable(const Array *a, af_array handle) {
    return is_contiguous(a) && is_unshared(a, handle, false);
}

// Gives the vector that a factorisation makes a new handle in *out, and packs its factors into
// `in`.
static af_err return_packed(Call *call, af_array *out, af_array in, bool is_lu,
                            bool is_lapack_piv) {
    Array *a = arg_matrices(call, in, "in");
    bool in_place = is_overwritable(a, in);
    a = in_place ? evaluate(call, a) : copy(call, a);
    af_array handle = handle_create(call, &array_handles, a);
    Array *vector = is_lu ? factor_lu(call, a, is_lapack_piv) : factor_qr(call, a);
    if (!call->error) handle_rebind(&array_handles, handle, vector, false);
    af_err error = in_place ? call_end(call) : call_return_replacing(call, in, a);
    if (error) handle_destroy(call, &array_handles, handle, "an output");
    else *out = handle;
    return error;
}

static af_err return_three(Call *call, af_array *out1, Array *result1, af_array *out2,
                           Array *result2, af_array *out3, Array *result3) {
    return call_return_all(call, 3, (af_array *const[]){out1, out2, out3},
                           (Array *const[]){result1, result2, result3});
}

af_err af_lu(af_array *lower, af_array *upper, af_array *pivot, af_array in) {
    Call call = call_begin(__func__);
    Array *packed = copy(&call, arg_matrices(&call, in, "in"));
    Array *order = factor_lu(&call, packed, false);
    dim_t steps = MINIMUM(packed->dims.n[0], packed->dims.n[1]);
    Array *l = triangle(&call, slice(&call, packed, 1, 0, steps, 1), false, true);
    Array *u = triangle(&call, slice(&call, packed, 0, 0, steps, 1), true, false);
    return return_three(&call, lower, l, upper, u, pivot, order);
}

af_err af_lu_inplace(af_array *pivot, af_array in, bool is_lapack_piv) {
    Call call = call_begin(__func__);
    arg_pointer(&call, pivot, "pivot");
    return return_packed(&call, pivot, in, true, is_lapack_piv);
}

af_err af_qr(af_array *q, af_array *r, af_array *tau, af_array in) {
    Call call = call_begin(__func__);
    Array *packed = copy(&call, arg_matrices(&call, in, "in"));
    Array *factors = factor_qr(&call, packed), *unitary = form_q(&call, packed, factors);
    return return_three(&call, q, unitary, r, triangle(&call, packed, true, false), tau, factors);
}

af_err af_qr_inplace(af_array *tau, af_array in) {
    Call call = call_begin(__func__);
    arg_pointer(&call, tau, "tau");
    return return_packed(&call, tau, in, false, false);
}

af_err af_cholesky(af_array *out, int *info, af_array in, bool is_upper) {
    Call call = call_begin(__func__);
    arg_pointer(&call, info, "info");
    int minor;
    Array *a = copy(&call, arg_square_matrices(&call, in, "in"));
    af_err error = call_return(&call, out, factor_cholesky(&call, a, is_upper, &minor));
    if (!error) *info = minor;
    return error;
}

af_err af_cholesky_inplace(int *info, af_array in, bool is_upper) {
    Call call = call_begin(__func__);
    arg_pointer(&call, info, "info");
    int minor;
    Array *a = arg_square_matrices(&call, in, "in");
    // Memory that the user watches gets the result in one last step, which allocates nothing.
    bool in_place = is_overwritable(a, in) && !is_anchored(a, in);
    Array *factor =
        factor_cholesky(&call, in_place ? evaluate(&call, a) : copy(&call, a), is_upper, &minor);
    if (in_place && !call.error) handle_rebind(&array_handles, in, factor, false);
    af_err error = in_place ? call_end(&call) : call_return_replacing(&call, in, factor);
    if (!error) *info = minor;
    return error;
}

static af_err return_svd(Call *call, af_array *u, af_array *s, af_array *vt, Array *a) {
    Svd svd = singular_decomposition(call, a, SVD_FULL);
    return return_three(call, u, svd.u, s, svd.s, vt, svd.vt);
}

af_err af_svd(af_array *u, af_array *s, af_array *vt, af_array in) {
    Call call = call_begin(__func__);
    return return_svd(&call, u, s, vt, arg_matrices(&call, in, "in"));
}

// The decomposition can fail half-way, and a failed call must not have ruined its argument.
af_err af_svd_inplace(af_array *u, af_array *s, af_array *vt, af_array in) {
    Call call = call_begin(__func__);
    Array *a = arg_matrices(&call, in, "in");
    CHECK(&call, a->dims.n[0] >= a->dims.n[1], AF_ERR_SIZE,
          "in is %s; use af_svd for more columns than rows", shape_phrase(a->dims).text);
    return return_svd(&call, u, s, vt, a);
}

af_err afx_eigh(af_array *values, af_array *vectors, af_array in, af_mat_prop options) {
    Call call = call_begin(__func__);
    Array *a = arg_square_matrices(&call, in, "in"), *basis = NULL;
    CHECK(&call, options == AF_MAT_NONE || options == AF_MAT_LOWER || options == AF_MAT_UPPER,
          AF_ERR_NOT_SUPPORTED,
          "options is %d; it must be AF_MAT_NONE, AF_MAT_LOWER or AF_MAT_UPPER", options);
    Array *spectrum =
        hermitian_eigenvalues(&call, a, options == AF_MAT_UPPER, vectors ? &basis : NULL);
    return vectors ? CALL_RETURN_TWO(&call, values, spectrum, vectors, basis)
                   : call_return(&call, values, spectrum);
}

af_err afx_eig(af_array *values, af_array *vectors, af_array in, af_mat_prop options) {
    Call call = call_begin(__func__);
    Array *a = arg_square_matrices(&call, in, "in"), *basis = NULL;
    check_no_options(&call, options);
    Array *spectrum = eigenvalues(&call, a, vectors ? &basis : NULL);
    return vectors ? CALL_RETURN_TWO(&call, values, spectrum, vectors, basis)
                   : call_return(&call, values, spectrum);
}
