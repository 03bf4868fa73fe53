// Matrix and vector products.
#include "api/c/copies.h"
#include "api/c/results.h"
#include "ops/core/elementwise.h"
#include "ops/core/layout.h"
#include "ops/core/reduce.h"
#include "ops/core/totals.h"
#include "ops/linalg/matmul.h"
#include "ops/linalg/sparse.h"

static af_mat_prop arg_matrix_op(Call *call, af_mat_prop op, const char *name) {
    CHECK(call, op == AF_MAT_NONE || op == AF_MAT_TRANS || op == AF_MAT_CTRANS,
          AF_ERR_NOT_SUPPORTED, "%s is %d; it must be AF_MAT_NONE, AF_MAT_TRANS or AF_MAT_CTRANS",
          name, op);
    return op;
}

af_err af_matmul(af_array *out, af_array lhs, af_array rhs, af_mat_prop optLhs,
                 af_mat_prop optRhs) {
    Call call = call_begin(__func__);
    Array *a = arg_either(&call, lhs, "lhs");
    Array *b = arg_either(&call, rhs, "rhs");
    check_same_type(&call, AF_ERR_DIFF_TYPE, a, "lhs", b, "rhs");
    arg_matrix_op(&call, optLhs, "optLhs");
    arg_matrix_op(&call, optRhs, "optRhs");
    bool sparse = array_is_sparse(a) || array_is_sparse(b);
    Array *product = (sparse ? sparse_matmul : matmul)(&call, a, optLhs, b, optRhs);
    // ArrayFire multiplies s8 alone among the integers, and gives f32.
    return call_return(&call, out, a->type == s8 ? cast(&call, product, f32) : product);
}

// A factor in the arrays' type, as one in `working`.
static Scalar arg_factor(Call *call, const void *pointer, const char *name, af_dtype type,
                         af_dtype working) {
    if (!arg_pointer(call, pointer, name)) return scalar_from_double(working, 0);
    af_cdouble value = scalar_to_complex(type, scalar_load(type, pointer));
    return scalar_from_complex(working, value.real, value.imag);
}

// ArrayFire's tests demand that CUDA, and no other backend, take s8 here as if it were f32.
static Array *arg_gemm_operand(Call *call, af_array handle, const char *name) {
    Array *a = arg_array(call, handle, name);
    if (a->type == s8 && backend_id == AF_BACKEND_CUDA) return cast(call, a, f32);
    CHECK(call, type_is(a->type, KIND_FLOATING), AF_ERR_TYPE,
          "%s is %s; it must be a floating-point type, or use af_matmul", name, type_name(a->type));
    return a;
}

af_err af_gemm(af_array *C, af_mat_prop opA, af_mat_prop opB, const void *alpha, af_array A,
               af_array B, const void *beta) {
    Call call = call_begin(__func__);
    Array *a = arg_gemm_operand(&call, A, "A");
    Array *b = arg_gemm_operand(&call, B, "B");
    check_same_type(&call, AF_ERR_DIFF_TYPE, a, "A", b, "B");
    arg_matrix_op(&call, opA, "opA");
    arg_matrix_op(&call, opB, "opB");
    Shape dims = product_shape(&call, a, opA, "A", b, opB, "B");
    af_dtype type = product_type(a->type), working = type_computed(a->type);
    Scalar scaling = arg_factor(&call, alpha, "alpha", a->type, working);
    Scalar keeping = arg_factor(&call, beta, "beta", a->type, working);

    Array *c;
    bool in_place = false;
    if (arg_pointer(&call, C, "C") && *C) {
        c = arg_array(&call, *C, "C");
        check_same_type(&call, AF_ERR_DIFF_TYPE, a, "A", c, "C");
        CHECK(&call, shape_equal(c->dims, dims), AF_ERR_SIZE, "C is %s, but the product is %s",
              shape_phrase(c->dims).text, shape_phrase(dims).text);
        in_place = c->type == type && is_contiguous(c) && is_unshared(c, *C, true) &&
                   !may_overlap(c, a) && !may_overlap(c, b);
        c = in_place ? evaluate(&call, c) : copy_because(&call, cast(&call, c, type), COPY_SHARED);
    } else {
        c = array_allocate(&call, type, dims);
        keeping = scalar_from_double(working, 0);
    }
    gemm(&call, c, scaling, a, opA, b, opB, keeping);
    return in_place ? call_end(&call) : call_return_into(&call, C, cast(&call, c, a->type));
}

static Array *arg_dot_side(Call *call, Array *a, const char *name, af_mat_prop option) {
    CHECK(call, option == AF_MAT_NONE || option == AF_MAT_CONJ, AF_ERR_NOT_SUPPORTED,
          "the option for %s is %d; it must be AF_MAT_NONE or AF_MAT_CONJ", name, option);
    CHECK(call, shape_is_line(a->dims), AF_ERR_BATCH, "%s is %s; it must be a vector", name,
          shape_phrase(a->dims).text);
    a = cast(call, flatten(call, a), type_summed(a->type));
    return option == AF_MAT_CONJ ? conjugate(call, a) : a;
}

// Gives the arrays' own type.
static af_dtype arg_dot_sides(Call *call, Array *sides[2], af_array lhs, af_array rhs,
                              af_mat_prop left, af_mat_prop right) {
    Array *a = arg_typed(call, lhs, "lhs", KIND_FLOATING);
    Array *b = arg_typed(call, rhs, "rhs", KIND_FLOATING);
    check_same_type(call, AF_ERR_DIFF_TYPE, a, "lhs", b, "rhs");
    CHECK(call, array_elements(a) == array_elements(b), AF_ERR_SIZE,
          "lhs is %s and rhs is %s; they must have one length", shape_phrase(a->dims).text,
          shape_phrase(b->dims).text);
    sides[0] = arg_dot_side(call, a, "lhs", left);
    sides[1] = arg_dot_side(call, b, "rhs", right);
    return a->type;
}

af_err af_dot(af_array *out, af_array lhs, af_array rhs, af_mat_prop optLhs, af_mat_prop optRhs) {
    Call call = call_begin(__func__);
    Array *sides[2];
    af_dtype type = arg_dot_sides(&call, sides, lhs, rhs, optLhs, optRhs);
    Array *total = sum(&call, multiply(&call, sides[0], sides[1]), 0);
    return call_return(&call, out, cast(&call, total, type));
}

af_err af_dot_all(double *real, double *imag, af_array lhs, af_array rhs, af_mat_prop optLhs,
                  af_mat_prop optRhs) {
    Call call = call_begin(__func__);
    Array *sides[2];
    af_dtype type = arg_dot_sides(&call, sides, lhs, rhs, optLhs, optRhs);
    if (call.error) return call_end(&call);
    return call_return_complex(&call, real, imag, type, dot_of_all(&call, sides[0], sides[1]));
}
