// Numbers that describe a matrix: its determinant, rank and norms.
#include <math.h>

#include "api/c/matrix_arguments.h"
#include "backend/interface/lapack.h"
#include "ops/core/reduce.h"
#include "ops/linalg/measures.h"

static void check_single(Call *call, const Array *a) {
    CHECK(call, matrix_count(a) == 1 || !array_elements(a), AF_ERR_BATCH,
          "in is %s; it must be a single matrix", shape_phrase(a->dims).text);
}

af_err af_det(double *det_real, double *det_imag, af_array in) {
    Call call = call_begin(__func__);
    Array *a = arg_square_matrices(&call, in, "in");
    check_single(&call, a);
    arg_pointer(&call, det_real, "det_real");
    if (type_is(a->type, KIND_COMPLEX)) arg_pointer(&call, det_imag, "det_imag");
    af_cdouble value = determinant(&call, a);
    if (!call.error && det_imag) *det_imag = value.imag;
    return CALL_RETURN_VALUE(&call, det_real, value.real);
}

af_err af_rank(unsigned int *rank, af_array in, double tol) {
    Call call = call_begin(__func__);
    Array *a = arg_matrices(&call, in, "in");
    check_single(&call, a);
    CHECK(&call, tol >= 0, AF_ERR_ARG, "tol is %g; it must be 0 or more", tol);
    unsigned above = numerical_rank(&call, a, tol);
    return CALL_RETURN_VALUE(&call, rank, above);
}

static double arg_power(Call *call, double power, const char *name) {
    CHECK(call, power > 0 || power < 0, AF_ERR_ARG, "%s is %g, which gives no norm", name, power);
    return power;
}

static Norm arg_norm(Call *call, af_norm_type type, double p, double q) {
    switch (type) {
    case AF_NORM_VECTOR_1: return (Norm){EVERY_DIM, 1};
    case AF_NORM_VECTOR_2: return (Norm){EVERY_DIM, 2};
    case AF_NORM_VECTOR_INF: return (Norm){EVERY_DIM, INFINITY};
    case AF_NORM_VECTOR_P: return (Norm){EVERY_DIM, arg_power(call, p, "p")};
    case AF_NORM_MATRIX_1: return (Norm){0, 1, INFINITY};
    case AF_NORM_MATRIX_INF: return (Norm){1, 1, INFINITY};
    case AF_NORM_MATRIX_L_PQ: return (Norm){0, arg_power(call, p, "p"), arg_power(call, q, "q")};
    case AF_NORM_MATRIX_2:
        call_fail(call, AF_ERR_NOT_SUPPORTED,
                  "AF_NORM_MATRIX_2 is not offered; it is the first singular value from af_svd");
        break;
    default: call_fail(call, AF_ERR_ARG, "type is %d, which is not an af_norm_type", type);
    }
    return (Norm){EVERY_DIM, 1};
}

af_err af_norm(double *out, af_array in, af_norm_type type, double p, double q) {
    Call call = call_begin(__func__);
    Array *a = arg_typed(&call, in, "in", KIND_FLOATING);
    Norm norm = arg_norm(&call, type, p, q);
    if (norm.dim != EVERY_DIM) check_single(&call, a);
    double value = norm_of(&call, a, norm);
    return CALL_RETURN_VALUE(&call, out, value);
}
