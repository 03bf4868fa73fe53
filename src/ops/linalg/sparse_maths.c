// Arithmetic and products with sparse matrices.
#include "backend/common/array/regrouped.h"
#include "backend/interface/overrides.h"
#include "backend/kernels/sparse/sparse_product.kernel.h"
#include "backend/kernels/sparse/sparse_product_wide.kernel.h"
#include "backend/kernels/sparse/sparse_sum.kernel.h"
#include "ops/core/elementwise.h"
#include "ops/core/index.h"
#include "ops/core/launch.h"
#include "ops/core/layout.h"
#include "ops/core/rearrange.h"
#include "ops/core/reduce.h"
#include "ops/core/scan.h"
#include "ops/linalg/matmul.h"
#include "ops/linalg/sparse.h"

// The sum of CSR matrices of one type, with one entry for each place.
static Sparse add_rows(Call *call, Sparse x, Sparse y) {
    dim_t rows = x.dims.n[0];
    af_dtype type = x.values->type;
    SparseSumParameters parameters = {array_elements(x.values), rows, false};
    sparse_check_entries(call, array_elements(x.values) + array_elements(y.values));
    Array *starts = join_two(call, 0, x.rows, y.rows);
    Array *columns = join_two(call, 0, x.columns, y.columns);
    Array *counts = copy(call, constant(call, s32, shape_column(rows + 1), 0));
    Launch launch = launch_of(&kernel_sparse_sum, type, shape_column(rows),
                              8 + 8 * array_elements(columns) / (rows + 1));
    LAUNCH(call, launch, parameters, NULL, counts, NULL, NULL, starts, columns);
    if (first_element(call, minimum(call, counts, EVERY_DIM, NULL)).s32 < 0) {
        return add_rows(call, sparse_sorted(call, x, AF_STORAGE_CSR),
                        sparse_sorted(call, y, AF_STORAGE_CSR));
    }
    Array *offsets = scan(call, REDUCE_SUM, counts, 0, false);
    Shape entries = shape_column(first_element(call, slice(call, offsets, 0, rows, 1, 1)).s32);
    Sparse total = {AF_STORAGE_CSR, x.dims, array_allocate(call, type, entries), offsets,
                    array_allocate(call, s32, entries)};
    parameters.writing = true;
    LAUNCH(call, launch, parameters, total.values, offsets, total.columns,
           join_two(call, 0, x.values, y.values), starts, columns);
    return total;
}

static Array *add_sparse(Call *call, Operation op, Array *a, Array *b) {
    CHECK(call, op == OP_ADD || op == OP_SUBTRACT, AF_ERR_NOT_SUPPORTED,
          "lhs and rhs are both sparse; such arrays can only be added or subtracted");
    CHECK(call, shape_equal(a->dims, b->dims), AF_ERR_SIZE,
          "lhs is %s and rhs is %s; two sparse arrays must have one shape",
          shape_phrase(a->dims).text, shape_phrase(b->dims).text);
    Sparse x = sparse_parts(a), y = sparse_parts(b);
    af_dtype type = type_common(a->type, b->type);
    x.values = cast(call, x.values, type);
    y.values = cast(call, y.values, type);
    if (op == OP_SUBTRACT) y.values = subtract(call, number(call, y.values, 0), y.values);
    bool by_columns = a->storage != AF_STORAGE_CSR;
    if (by_columns) {
        x = sparse_transposed(x);
        y = sparse_transposed(y);
    }
    Sparse total = add_rows(call, sparse_convert(call, x, AF_STORAGE_CSR),
                            sparse_convert(call, y, AF_STORAGE_CSR));
    if (by_columns) total = sparse_transposed(total);
    return sparse_array(call, a->storage == AF_STORAGE_COO ? sparse_listed(call, total) : total);
}

// Multiplies or divides each entry by the dense element at its place.
static Array *scale_entries(Call *call, Operation op, Array *sparse, Array *dense) {
    Sparse matrix = sparse_parts(sparse);
    CHECK(call, shape_equal(common_shape(call, sparse, dense), matrix.dims), AF_ERR_SIZE,
          "the dense operand is %s, which does not broadcast to the sparse one's %s",
          shape_phrase(dense->dims).text, shape_phrase(matrix.dims).text);
    if (array_operation(dense) == OP_CONSTANT) {
        dense = expression_constant(call, dense->type, shape_column(1), dense->value);
    } else if (array_elements(dense) != 1) {
        Sparse listed = sparse_listed(call, matrix);
        dim_t down = dense->dims.n[0] > 1, across = dense->dims.n[1] > 1 ? dense->dims.n[0] : 0;
        Array *places = add(call, multiply(call, listed.rows, integer(call, down)),
                            multiply(call, listed.columns, integer(call, across)));
        dense = take(call, flatten(call, dense), 0, places);
    }
    matrix.values = binary(call, op, matrix.values, dense);
    return sparse_array(call, matrix);
}

Array *sparse_arithmetic(Call *call, Operation op, Array *a, Array *b) {
    bool left = array_is_sparse(a);
    if (left && array_is_sparse(b)) return add_sparse(call, op, a, b);
    if (op == OP_ADD || op == OP_SUBTRACT) {
        common_shape(call, a, b);
        Array *dense = sparse_to_dense(call, sparse_parts(left ? a : b));
        return binary(call, op, left ? dense : a, left ? b : dense);
    }
    CHECK(call, left || op == OP_MULTIPLY, AF_ERR_NOT_SUPPORTED,
          "rhs is sparse, and most of its elements would be divisors of zero");
    return scale_entries(call, op, left ? a : b, left ? b : a);
}

// The rows of a batch of matrices, each in one piece, and a view that undoes this.
static Array *by_rows(Call *call, Array *a) {
    return contiguous(call, permute(call, a, (const int[]){1, 2, 3, 0}));
}

static Array *from_rows(Call *call, Array *rows, Shape dims) {
    rows = reshape(call, rows, shape_of(dims.n[1], dims.n[2], dims.n[3], dims.n[0]));
    return permute(call, rows, (const int[]){3, 0, 1, 2});
}

// A sparse array as the left side of a product.
typedef struct {
    Array *array;
    bool transposed, conjugated;
    Array *grouped; // what the array is to keep, if the call succeeds
} SparseFactor;

static Sparse oriented(const SparseFactor *factor) {
    Sparse matrix = sparse_parts(factor->array);
    return factor->transposed ? sparse_transposed(matrix) : matrix;
}

// Grouping the entries by rows costs many products, and atomic sums would differ from run to run.
static Sparse as_csr(Call *call, SparseFactor *factor) {
    if (oriented(factor).storage == AF_STORAGE_CSR) return oriented(factor);
    Array *kept = regrouped_find(call, factor->array, factor->transposed);
    if (kept) return sparse_parts(kept);
    int mark = call_mark(call);
    factor->grouped = sparse_array(call, sparse_grouped(call, oriented(factor)));
    array_unwind(call, mark, &factor->grouped, 1);
    return sparse_parts(factor->grouped);
}

static Sparse with_values(Call *call, Sparse matrix, bool conjugated, af_dtype type) {
    matrix.values = cast(call, conjugated ? conjugate(call, matrix.values) : matrix.values, type);
    return matrix;
}

// A batch of dense matrices is just more columns. The result may be a view.
static Array *multiply_dense(Call *call, SparseFactor *factor, Array *dense) {
    enum { WIDE = 4 }; // columns, which repay transposing them
    Sparse matrix = oriented(factor);
    dim_t rows = matrix.dims.n[0], width = shape_above(dense->dims, 0);
    Shape dims = shape_with(dense->dims, 0, rows);
    af_dtype type = dense->type;
    if (!rows || !width) return array_allocate(call, type, dims);
    // Scattered terms arrive one by one, so they are summed in double precision.
    af_dtype wide = type_is(type, KIND_COMPLEX) ? c64 : f64;
    Array *parts;
    if (matrix.storage != AF_STORAGE_CSR &&
        OVERRIDDEN(call, scatter_product, &parts,
                   with_values(call, matrix, factor->conjugated, wide),
                   cast(call, by_rows(call, dense), wide))) {
        if (parts->dims.n[1] > 1) parts = sum(call, parts, 1);
        return from_rows(call, cast(call, parts, type), dims);
    }
    matrix = with_values(call, as_csr(call, factor), factor->conjugated, type);
    Array *result = array_allocate(call, type, dims);
    dim_t cost = 4 + 2 * array_elements(matrix.values) / rows;
    if (width < WIDE) {
        SparseProductParameters parameters = {dense->dims.n[0]};
        LAUNCH(call, launch_of(&kernel_sparse_product, type, shape_of(rows, width, 1, 1), cost),
               parameters, result, matrix.values, matrix.rows, matrix.columns,
               contiguous(call, dense));
        return result;
    }
    SparseProductWideParameters parameters = {width, array_elements(matrix.values)};
    Shape range = shape_of(width, rows, 1, 1);
    LAUNCH(call, launch_of(&kernel_sparse_product_wide, type, range, 4 * cost), parameters, result,
           matrix.values, matrix.rows, matrix.columns, by_rows(call, dense));
    return from_rows(call, result, dims);
}

// With the sparse matrix on the right, the product is the transpose of the transposes' product.
Array *sparse_matmul(Call *call, Array *a, af_mat_prop op_a, Array *b, af_mat_prop op_b) {
    bool left = array_is_sparse(a);
    CHECK(call, !left || !array_is_sparse(b), AF_ERR_NOT_SUPPORTED,
          "lhs and rhs are both sparse; make one of them dense");
    product_shape(call, a, op_a, "lhs", b, op_b, "rhs");
    if (call->error) return array_failed();
    Array *dense = left ? b : a;
    af_mat_prop sparse_op = left ? op_a : op_b, dense_op = left ? op_b : op_a;
    SparseFactor factor = {left ? a : b, (sparse_op != AF_MAT_NONE) == left,
                           sparse_op == AF_MAT_CTRANS};
    if (dense_op == AF_MAT_CTRANS) dense = conjugate(call, dense);
    if ((dense_op != AF_MAT_NONE) == left) dense = permute(call, dense, (const int[]){1, 0, 2, 3});
    Array *result = multiply_dense(call, &factor, dense);
    result = left ? contiguous(call, result) : transpose(call, result);
    if (factor.grouped && !call->error)
        regrouped_keep(factor.array, factor.transposed, factor.grouped);
    return result;
}
