// Batched matrix products.
#include "ops/linalg/matmul.h"

#include <limits.h>

#include "backend/common/runtime/plain_gemm.h"
#include "ops/core/elementwise.h"
#include "ops/core/layout.h"
#include "ops/core/reduce.h"

static Shape operand_shape(const Array *a, af_mat_prop op) {
    return op == AF_MAT_NONE ? a->dims : shape_swapped(a->dims, 0, 1);
}

Shape product_shape(Call *call, const Array *a, af_mat_prop op_a, const char *a_name,
                    const Array *b, af_mat_prop op_b, const char *b_name) {
    Shape left = operand_shape(a, op_a), right = operand_shape(b, op_b);
    Shape dims = shape_with(left, 1, right.n[1]);
    CHECK(call, left.n[1] == right.n[0], AF_ERR_SIZE,
          "%s is %s and %s is %s; the %s of %s must equal the %s of %s", a_name,
          shape_phrase(a->dims).text, b_name, shape_phrase(b->dims).text, op_a ? "rows" : "columns",
          a_name, op_b ? "columns" : "rows", b_name);
    for (int d = 2; d < AF_MAX_DIMS; d++) {
        if (left.n[d] == 1) dims.n[d] = right.n[d];
        CHECK(call, right.n[d] == dims.n[d] || right.n[d] == 1, AF_ERR_BATCH,
              "%s is %s and %s is %s; along dimension %d they must be equal, or one must be 1",
              a_name, shape_phrase(a->dims).text, b_name, shape_phrase(b->dims).text, d);
    }
    CHECK(call, MAXIMUM(MAXIMUM(dims.n[0], dims.n[1]), left.n[1]) <= INT_MAX, AF_ERR_SIZE,
          "%s is %s and %s is %s; BLAS takes sides of at most %d", a_name,
          shape_phrase(a->dims).text, b_name, shape_phrase(b->dims).text, INT_MAX);
    return dims;
}

// Views are used as they are, wherever BLAS can step through them.
static Layout blas_layout(Call *call, Array *a) {
    a = with_unit_stride(call, a);
    const dim_t *strides = a->layout.strides.n;
    bool usable = a->dims.n[1] == 1 || (strides[1] >= a->dims.n[0] && strides[1] <= INT_MAX);
    if (!usable || strides[2] < 0 || strides[3] < 0) a = copy(call, a);
    Layout layout = a->layout;
    if (a->dims.n[1] == 1) layout.strides.n[1] = a->dims.n[0];
    for (int d = 2; d < AF_MAX_DIMS; d++) {
        if (a->dims.n[d] == 1) layout.strides.n[d] = 0;
    }
    return layout;
}

void gemm(Call *call, Array *c, Scalar alpha, Array *a, af_mat_prop op_a, Array *b,
          af_mat_prop op_b, Scalar beta) {
    if (call->error || !array_elements(c)) return;
    af_cdouble factor = scalar_to_complex(c->type, alpha);
    if (!array_elements(a) || (factor.real == 0 && factor.imag == 0)) {
        // The sums have no terms, or as in BLAS are not looked at. A product of zeros keeps to the
        // one rule for beta.
        a = constant(call, c->type, shape_column(c->dims.n[0]), 0);
        b = constant(call, c->type, shape_of(1, c->dims.n[1], 1, 1), 0);
        op_a = op_b = AF_MAT_NONE;
    }
    bool real = !type_is(c->type, KIND_COMPLEX);
    Gemm job = {
        .type = c->type,
        .op_a = real && op_a ? AF_MAT_TRANS : op_a,
        .op_b = real && op_b ? AF_MAT_TRANS : op_b,
        .m = c->dims.n[0],
        .n = c->dims.n[1],
        .k = operand_shape(a, op_a).n[1],
        .batches = {c->dims.n[2], c->dims.n[3]},
        .alpha = alpha,
        .beta = beta,
        .a = blas_layout(call, a),
        .b = blas_layout(call, b),
        .c = {c->layout.buffer, c->layout.offset, shape_strides(c->dims)},
    };
    if (call->error) return;
    if (type_is(c->type, KIND_FLOATING)) {
        backend_gemm(call, &job);
    } else {
        job.type = type_mover(c->type); // the low bits of a product do not depend on signs
        plain_gemm(call, &job);
    }
}

static double largest_magnitude(Call *call, Array *a) {
    return first_element(call, maximum(call, magnitude(call, cast(call, a, f64)), EVERY_DIM, NULL))
        .f64;
}

// The type to multiply integers in. A processor's BLAS is many times faster than the plain kernel,
// and exact as long as no partial sum outgrows the significand.
static af_dtype exact_type(Call *call, Array *a, Array *b, dim_t terms, Shape dims) {
    dim_t shortest =
        backend_tuning.integer_gemm_side; // below which the conversions cost more than they save
    if (shortest && MINIMUM(MINIMUM(dims.n[0], dims.n[1]), terms) >= shortest &&
        shape_elements(dims)) {
        double bound = largest_magnitude(call, a) * largest_magnitude(call, b) * (double)terms;
        if (bound < 0x1p53) return bound < 0x1p24 ? f32 : f64;
    }
    return type_summed(a->type);
}

Array *matmul(Call *call, Array *a, af_mat_prop op_a, Array *b, af_mat_prop op_b) {
    Shape dims = product_shape(call, a, op_a, "lhs", b, op_b, "rhs");
    bool whole = !type_is(a->type, KIND_FLOATING);
    af_dtype type =
        whole ? exact_type(call, a, b, operand_shape(a, op_a).n[1], dims) : type_summed(a->type);
    if (backend_tuning.contiguous_products && type_is(type, KIND_INTEGER) && !op_a &&
        dims.n[1] > 1) {
        // The plain kernel then reads both matrices in the order that they lie in.
        a = transpose(call, a);
        op_a = AF_MAT_TRANS;
    }
    Array *c = array_allocate(call, type, dims);
    gemm(call, c, scalar_from_double(type, 1), cast(call, a, type), op_a, cast(call, b, type), op_b,
         scalar_from_double(type, 0));
    if (!whole) return cast(call, c, a->type);
    // From floating point, a cast would saturate where it must wrap.
    return cast(call, type_is(type, KIND_FLOAT) ? cast(call, c, s64) : c, type_summed(a->type));
}
