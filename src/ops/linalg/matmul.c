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

af_dtype product_type(af_dtype type) {
    return backend_tuning.half_products ? type : type_computed(type);
}

// A matrix, or a batch, as it enters a product.
typedef struct {
    Array *array;
    af_mat_prop op;
} Factor;

static Array *swapped(Call *call, Array *a, int dim, int other) {
    int order[] = {0, 1, 2, 3};
    order[dim] = other;
    order[other] = dim;
    return permute(call, a, order);
}

static bool blas_can_step(const Array *a, int down, int over) {
    const dim_t *strides = a->layout.strides.n;
    return strides[down] == 1 && strides[2] >= 0 && strides[3] >= 0 &&
           (a->dims.n[over] == 1 || (strides[over] >= a->dims.n[down] && strides[over] <= INT_MAX));
}

// Views are used as they are, wherever BLAS can step through them. Row-major memory is the
// transpose of column-major.
static Factor for_blas(Call *call, Array *a, af_mat_prop op) {
    a = evaluate(call, a);
    if (op && !type_is(a->type, KIND_COMPLEX)) op = AF_MAT_TRANS;
    if (blas_can_step(a, 0, 1)) return (Factor){a, op};
    if (op == AF_MAT_CTRANS || !blas_can_step(a, 1, 0)) return (Factor){copy(call, a), op};
    return (Factor){swapped(call, a, 0, 1), op ? AF_MAT_NONE : AF_MAT_TRANS};
}

static Layout blas_layout(const Array *a) {
    Layout layout = a->layout;
    if (a->dims.n[1] == 1) layout.strides.n[1] = a->dims.n[0];
    for (int d = 2; d < AF_MAX_DIMS; d++) {
        if (a->dims.n[d] == 1) layout.strides.n[d] = 0;
    }
    return layout;
}

static void run_gemm(Call *call, Array *c, Scalar alpha, Factor a, Factor b, Scalar beta) {
    dim_t m = c->dims.n[0], n = c->dims.n[1];
    af_dtype type = type_computed(c->type);
    bool both = backend_tuning.half_products && type == f32 &&
                type_is_storage_only(a.array->type) && type_is_storage_only(b.array->type);
    // Converting the large side of a narrow product would take longer than multiplying it.
    bool half = MINIMUM(m, n) <= backend_tuning.half_product_side && type == f32;
    bool half_a = both || (half && m >= n && type_is_storage_only(a.array->type));
    bool half_b = both || (half && m < n && type_is_storage_only(b.array->type));
    a = for_blas(call, half_a ? a.array : cast(call, a.array, type), a.op);
    b = for_blas(call, half_b ? b.array : cast(call, b.array, type), b.op);
    if (call->error) return;
    Gemm job = {
        .type = type,
        .op_a = a.op,
        .op_b = b.op,
        .m = m,
        .n = n,
        .k = operand_shape(a.array, a.op).n[1],
        .batches = {c->dims.n[2], c->dims.n[3]},
        .alpha = alpha,
        .beta = beta,
        .a = blas_layout(a.array),
        .b = blas_layout(b.array),
        .c = {c->layout.buffer, c->layout.offset, shape_strides(c->dims)},
        .half_a = half_a,
        .half_b = half_b,
        .half_c = type != c->type,
    };
    if (type_is(c->type, KIND_FLOATING)) {
        backend_gemm(call, &job);
    } else {
        job.type = type_mover(c->type); // the low bits of a product do not depend on signs
        plain_gemm(call, &job);
    }
}

// Batches of narrow matrices

// Whether the batch at one side is better joined into one matrix, so that the other side is read
// once. `side` is the result's dimension that the batch gives its extent to.
static bool is_worth_joining(const Array *c, const Array *shared, int side) {
    enum { WIDEST = 32, LEAST_SHARED = 1 << 10, SAVING = 4 };
    dim_t width = c->dims.n[side], length = c->dims.n[!side], batches = shape_above(c->dims, 1);
    dim_t terms = array_elements(shared) / length;
    // Joining may copy the batch and the result.
    return batches > 1 && shape_above(shared->dims, 1) == 1 && width <= WIDEST &&
           width * batches <= INT_MAX && array_elements(shared) >= LEAST_SHARED &&
           SAVING * width * (side ? terms : terms + length) <= array_elements(shared);
}

// The batch as one matrix, whose columns are the columns, or else the rows, of each in turn.
static Array *joined(Call *call, Array *batch, bool by_rows) {
    if (by_rows) batch = swapped(call, batch, 0, 1);
    return reshape(call, batch, shape_of(batch->dims.n[0], shape_above(batch->dims, 0), 1, 1));
}

static Array *unconjugated(Call *call, Factor factor) {
    return factor.op == AF_MAT_CTRANS ? conjugate(call, factor.array) : factor.array;
}

// The result's rows are joined in a copy, which has the batch before the columns.
static void run_on_joined_rows(Call *call, Array *c, Scalar alpha, Factor a, Factor b,
                               Scalar beta) {
    a = (Factor){joined(call, unconjugated(call, a), !a.op), AF_MAT_TRANS};
    Array *spread = permute(call, c, (const int[]){0, 2, 3, 1});
    af_cdouble kept = scalar_to_complex(type_computed(c->type), beta);
    Array *rows = kept.real != 0 || kept.imag != 0 ? copy(call, spread)
                                                   : array_allocate(call, c->type, spread->dims);
    run_gemm(call, reshape(call, rows, shape_of(shape_below(rows->dims, 3), c->dims.n[1], 1, 1)),
             alpha, a, b, beta);
    write_into(call, c, permute(call, rows, (const int[]){0, 3, 1, 2}));
}

void gemm(Call *call, Array *c, Scalar alpha, Array *a, af_mat_prop op_a, Array *b,
          af_mat_prop op_b, Scalar beta) {
    if (call->error || !array_elements(c)) return;
    Factor left = {a, op_a}, right = {b, op_b};
    af_cdouble factor = scalar_to_complex(type_computed(c->type), alpha);
    if (!array_elements(a) || (factor.real == 0 && factor.imag == 0)) {
        // The sums have no terms, or as in BLAS are not looked at. A product of zeros keeps to the
        // one rule for beta.
        left = (Factor){constant(call, c->type, shape_column(c->dims.n[0]), 0)};
        right = (Factor){constant(call, c->type, shape_of(1, c->dims.n[1], 1, 1), 0)};
    } else if (is_worth_joining(c, a, 1)) {
        right = (Factor){joined(call, unconjugated(call, right), op_b)};
        c = joined(call, c, false);
    } else if (is_worth_joining(c, b, 0)) {
        run_on_joined_rows(call, c, alpha, left, right, beta);
        return;
    }
    run_gemm(call, c, alpha, left, right, beta);
}

static double largest_magnitude(Call *call, Array *a) {
    return first_element(call, maximum(call, magnitude(call, cast(call, a, f64)), EVERY_DIM, NULL))
        .f64;
}

// The type to multiply integers in. A processor's BLAS is many times faster than the plain kernel,
// and exact as long as no partial sum outgrows the significand.
static af_dtype exact_type(Call *call, Array *a, Array *b, dim_t terms, Shape dims) {
    dim_t shortest = backend_tuning.integer_gemm_side;
    if (shortest && MINIMUM(MINIMUM(dims.n[0], dims.n[1]), terms) >= shortest &&
        shape_elements(dims)) {
        double bound = largest_magnitude(call, a) * largest_magnitude(call, b) * (double)terms;
        if (bound < 0x1p53) return bound < 0x1p24 ? f32 : f64;
    }
    return type_summed(a->type);
}

// A product with a vector as a fused reduction, which widens the matrix as it reads it.
static Array *summed_product(Call *call, Factor matrix, bool on_left, Array *vector, Shape dims) {
    af_dtype type = type_computed(vector->type);
    int along = on_left == !matrix.op; // the matrix's dimension of terms
    Shape line = shape_with(vector->dims, !along, 1);
    vector = reshape(call, vector, shape_with(line, along, matrix.array->dims.n[along]));
    Array *terms = multiply(call, cast(call, matrix.array, type), cast(call, vector, type));
    return cast(call, reshape(call, sum(call, terms, along), dims), vector->type);
}

// Few sums of many terms as a fused reduction, over terms, rows, columns and a batch along
// dimension 2.
static Array *reduced_product(Call *call, af_dtype type, Factor a, Factor b, Shape dims) {
    Array *left = permute(call, a.array, (const int[]){!a.op, !!a.op, 3, 2});
    Array *right = permute(call, b.array, (const int[]){!!b.op, 3, !b.op, 2});
    Array *terms = multiply(call, cast(call, left, type), cast(call, right, type));
    return reshape(call, sum(call, terms, 0), dims);
}

Array *matmul(Call *call, Array *a, af_mat_prop op_a, Array *b, af_mat_prop op_b) {
    Shape dims = product_shape(call, a, op_a, "lhs", b, op_b, "rhs");
    if (type_is_storage_only(a->type) && !backend_tuning.half_product_side && array_elements(a) &&
        array_elements(b)) {
        if (dims.n[1] == 1) return summed_product(call, (Factor){a, op_a}, true, b, dims);
        if (dims.n[0] == 1) return summed_product(call, (Factor){b, op_b}, false, a, dims);
    }
    bool whole = !type_is(a->type, KIND_FLOATING);
    af_dtype type =
        whole ? exact_type(call, a, b, operand_shape(a, op_a).n[1], dims) : type_summed(a->type);
    enum { MANY_TERMS = 1024 };
    if (type_is(type, KIND_INTEGER) && operand_shape(a, op_a).n[1] >= MANY_TERMS &&
        dims.n[3] == 1 && shape_elements(dims) &&
        shape_elements(dims) < backend_tuning.reduced_product_elements)
        return reduced_product(call, type, (Factor){a, op_a}, (Factor){b, op_b}, dims);
    if (backend_tuning.contiguous_products && type_is(type, KIND_INTEGER) && !op_a &&
        dims.n[1] > 1) {
        // The plain kernel then reads both matrices in the order that they lie in.
        a = transpose(call, a);
        op_a = AF_MAT_TRANS;
    }
    Array *c = array_allocate(call, whole ? type : product_type(a->type), dims);
    gemm(call, c, scalar_from_double(type, 1), a, op_a, b, op_b, scalar_from_double(type, 0));
    if (!whole) return cast(call, c, a->type);
    // From floating point, a cast would saturate where it must wrap.
    return cast(call, type_is(type, KIND_FLOAT) ? cast(call, c, s64) : c, type_summed(a->type));
}
