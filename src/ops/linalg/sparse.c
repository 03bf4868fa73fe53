// Sparse matrices, and conversions between their storages.
#include "ops/linalg/sparse.h"

#include <limits.h>

#include "backend/interface/overrides.h"
#include "backend/kernels/sparse/sparse_fill.kernel.h"
#include "backend/kernels/sparse/sparse_lines.kernel.h"
#include "ops/core/elementwise.h"
#include "ops/core/index.h"
#include "ops/core/launch.h"
#include "ops/core/layout.h"
#include "ops/core/sort.h"

Sparse sparse_parts(const Array *array) {
    Array *none = array_failed();
    if (!array_is_sparse(array)) return (Sparse){AF_STORAGE_COO, none->dims, none, none, none};
    return (Sparse){array->storage, array->dims, array->inputs[0], array->inputs[1],
                    array->inputs[2]};
}

Array *sparse_array(Call *call, Sparse matrix) {
    Array *parts[] = {contiguous(call, matrix.values), contiguous(call, matrix.rows),
                      contiguous(call, matrix.columns)};
    return array_sparse(call, matrix.storage, matrix.dims, parts);
}

Sparse sparse_transposed(Sparse matrix) {
    af_storage storage = matrix.storage == AF_STORAGE_CSR   ? AF_STORAGE_CSC
                         : matrix.storage == AF_STORAGE_CSC ? AF_STORAGE_CSR
                                                            : AF_STORAGE_COO;
    return (Sparse){storage, shape_swapped(matrix.dims, 0, 1), matrix.values, matrix.columns,
                    matrix.rows};
}

void sparse_check_entries(Call *call, dim_t entries) {
    CHECK(call, entries <= INT_MAX, AF_ERR_SIZE,
          "%lld entries are more than the s32 offsets of a sparse array can count", entries);
}

// The offsets of `count` lines, from each entry's line.
static Array *offsets_of(Call *call, Array *lines, dim_t count) {
    Array *offsets = array_allocate(call, s32, shape_column(count + 1));
    SparseLinesParameters parameters = {array_elements(lines), true};
    LAUNCH(call, launch_of(&kernel_sparse_lines, s32, offsets->dims, 32), parameters, offsets,
           lines);
    return offsets;
}

Sparse sparse_listed(Call *call, Sparse matrix) {
    if (matrix.storage == AF_STORAGE_COO) return matrix;
    if (matrix.storage == AF_STORAGE_CSC)
        return sparse_transposed(sparse_listed(call, sparse_transposed(matrix)));
    Array *rows = array_allocate(call, s32, matrix.values->dims);
    dim_t count = matrix.dims.n[0];
    SparseLinesParameters parameters = {array_elements(rows), false};
    LAUNCH(call,
           launch_of(&kernel_sparse_lines, s32, shape_column(count),
                     4 + parameters.entries / (count + 1)),
           parameters, matrix.rows, rows);
    return (Sparse){AF_STORAGE_COO, matrix.dims, matrix.values, rows, matrix.columns};
}

// CSR keeps its entries by rows, and the other two by columns. A "place" counts in that order.

static Array *places_of(Call *call, Sparse listed) {
    return add(call, multiply(call, listed.columns, integer(call, listed.dims.n[0])), listed.rows);
}

// The places ascend.
static Sparse from_places(Call *call, af_storage storage, Shape dims, Array *values,
                          Array *places) {
    if (storage == AF_STORAGE_CSR) {
        return sparse_transposed(
            from_places(call, AF_STORAGE_CSC, shape_swapped(dims, 0, 1), values, places));
    }
    sparse_check_entries(call, array_elements(values));
    Array *height = integer(call, dims.n[0]);
    Array *columns = evaluate(call, cast(call, divide(call, places, height), s32));
    Array *rows = cast(call, subtract(call, places, multiply(call, columns, height)), s32);
    if (storage == AF_STORAGE_CSC) columns = offsets_of(call, columns, dims.n[1]);
    return (Sparse){storage, dims, values, rows, columns};
}

Sparse sparse_from_dense(Call *call, Array *dense, af_storage storage) {
    Array *elements = flatten(call, storage == AF_STORAGE_CSR ? transpose(call, dense) : dense);
    Array *places = where(call, elements);
    return from_places(call, storage, dense->dims, take(call, elements, 0, places), places);
}

// Turns the matrix into CSC by a stable sort, if the backend has one, and otherwise into COO.
static bool group_by_columns(Call *call, Sparse *matrix) {
    *matrix = sparse_listed(call, *matrix);
    return OVERRIDDEN(call, group_by_columns, matrix);
}

static bool group_by_rows(Call *call, Sparse *matrix) {
    Sparse transposed = sparse_transposed(*matrix);
    bool done = matrix->storage == AF_STORAGE_CSR || group_by_columns(call, &transposed);
    *matrix = sparse_transposed(transposed);
    return done;
}

Sparse sparse_grouped(Call *call, Sparse matrix) {
    if (group_by_rows(call, &matrix)) return matrix;
    Array *order, *rows = sort(call, matrix.rows, 0, true, &order);
    return (Sparse){AF_STORAGE_CSR, matrix.dims, take(call, matrix.values, 0, order),
                    offsets_of(call, rows, matrix.dims.n[0]), take(call, matrix.columns, 0, order)};
}

Sparse sparse_sorted(Call *call, Sparse matrix, af_storage storage) {
    if (storage == AF_STORAGE_CSR)
        return sparse_transposed(sparse_sorted(call, sparse_transposed(matrix), AF_STORAGE_CSC));
    if (group_by_rows(call, &matrix) && group_by_columns(call, &matrix))
        return storage == AF_STORAGE_COO ? sparse_listed(call, matrix) : matrix;
    Array *order, *places = sort(call, places_of(call, matrix), 0, true, &order);
    return from_places(call, storage, matrix.dims, take(call, matrix.values, 0, order), places);
}

Sparse sparse_convert(Call *call, Sparse matrix, af_storage storage) {
    return matrix.storage == storage ? matrix : sparse_sorted(call, matrix, storage);
}

Array *sparse_to_dense(Call *call, Sparse matrix) {
    if (matrix.storage == AF_STORAGE_COO) matrix = sparse_convert(call, matrix, AF_STORAGE_CSC);
    Array *dense = copy(call, constant(call, matrix.values->type, matrix.dims, 0));
    SparseFillParameters parameters = {1, matrix.dims.n[0]};
    if (matrix.storage == AF_STORAGE_CSC) {
        parameters = (SparseFillParameters){matrix.dims.n[0], 1};
        matrix = sparse_transposed(matrix);
    }
    dim_t lines = matrix.dims.n[0], cost = 4 * array_elements(matrix.values) / (lines + 1);
    LAUNCH(call, launch_of(&kernel_sparse_fill, dense->type, shape_column(lines), cost), parameters,
           dense, matrix.values, matrix.rows, matrix.columns);
    return dense;
}

Array *cast_either(Call *call, Array *a, af_dtype type) {
    if (!array_is_sparse(a)) return cast(call, a, type);
    CHECK(call, type_is(type, KIND_FLOATING) && !type_is_storage_only(type), AF_ERR_TYPE,
          "a sparse array cannot be %s; it must be f32, f64, c32 or c64", type_name(type));
    Sparse matrix = sparse_parts(a);
    matrix.values = cast(call, matrix.values, type);
    return sparse_array(call, matrix);
}

Array *copy_either(Call *call, Array *a) {
    if (!array_is_sparse(a)) return copy(call, a);
    Sparse matrix = sparse_parts(a);
    return sparse_array(call, (Sparse){matrix.storage, matrix.dims, copy(call, matrix.values),
                                       copy(call, matrix.rows), copy(call, matrix.columns)});
}
