// Making sparse arrays, converting them and taking them apart.
//
// Kernels trust a sparse array's indices. So they are checked once, and copied on their way in and
// out, where nothing can write to them afterwards.
#include "ops/linalg/sparse.h"

#include <limits.h>

#include "api/c/matrix_arguments.h"
#include "backend/common/memory/pointers.h"
#include "ops/core/elementwise.h"
#include "ops/core/layout.h"
#include "ops/core/reduce.h"

static Sparse arg_sparse(Call *call, Array *array, const char *name) {
    CHECK(call, array_is_sparse(array), AF_ERR_ARG, "%s is a dense array; it must be sparse", name);
    return sparse_parts(array);
}

static void check_storage(Call *call, af_storage storage, const char *name) {
    CHECK(call, storage == AF_STORAGE_CSR || storage == AF_STORAGE_CSC || storage == AF_STORAGE_COO,
          AF_ERR_ARG, "%s is %d; it must be AF_STORAGE_CSR, AF_STORAGE_CSC or AF_STORAGE_COO", name,
          storage);
}

// ArrayFire's tests demand this error.
static void check_conversion(Call *call, af_storage storage, const char *name) {
    CHECK(call, storage != AF_STORAGE_CSC, AF_ERR_ARG,
          "%s is AF_STORAGE_CSC, which only af_create_sparse_array and "
          "af_create_sparse_array_from_ptr make",
          name);
    check_storage(call, storage, name);
}

static Shape arg_sides(Call *call, dim_t rows, dim_t columns) {
    Shape dims = shape_of(rows, columns, 1, 1);
    return REQUIRE(
               call, shape_fits(dims) && MAXIMUM(rows, columns) <= INT_MAX, AF_ERR_SIZE,
               "a sparse array of %lld rows and %lld columns is too large or has a negative side",
               rows, columns)
               ? dims
               : shape_of(0, 0, 1, 1);
}

// Whether the indices along a dimension are offsets.
static bool is_compressed(af_storage storage, int dim) {
    return storage == (dim ? AF_STORAGE_CSC : AF_STORAGE_CSR);
}

static dim_t index_count(af_storage storage, Shape dims, int dim, dim_t entries) {
    return is_compressed(storage, dim) ? dims.n[dim] + 1 : entries;
}

static void check_positions(Call *call, Array *positions, dim_t extent, const char *name,
                            const char *lines) {
    int least = first_element(call, minimum(call, positions, EVERY_DIM, NULL)).s32;
    int greatest = first_element(call, maximum(call, positions, EVERY_DIM, NULL)).s32;
    CHECK(call, least >= 0 && greatest < extent, AF_ERR_ARG,
          "%s holds %d, but the matrix has %lld %s", name, least < 0 ? least : greatest, extent,
          lines);
}

static void check_offsets(Call *call, Array *offsets, dim_t entries, const char *name) {
    dim_t lines = array_elements(offsets) - 1;
    int first = first_element(call, offsets).s32;
    int last = first_element(call, slice(call, offsets, 0, lines, 1, 1)).s32;
    CHECK(call, first == 0 && last == entries, AF_ERR_ARG,
          "the offsets in %s run from %d to %d; they must run from 0 to the number of values, %lld",
          name, first, last, entries);
    Array *falls = binary(call, OP_LESS, slice(call, offsets, 0, 1, lines, 1),
                          slice(call, offsets, 0, 0, lines, 1));
    bool fall = first_element(call, any_true(call, falls, EVERY_DIM)).u8;
    CHECK(call, !fall, AF_ERR_ARG, "the offsets in %s must never decrease", name);
}

// The matrix's indices along `dim`, checked, as a private column.
static Array *checked_indices(Call *call, Sparse matrix, int dim) {
    const char *name = dim ? "colIdx" : "rowIdx";
    Array *indices = dim ? matrix.columns : matrix.rows;
    dim_t entries = array_elements(matrix.values),
          count = index_count(matrix.storage, matrix.dims, dim, entries);
    CHECK(call, array_elements(indices) == count, AF_ERR_SIZE,
          "%s has %lld elements; %s storage of %s with %lld values needs %lld", name,
          array_elements(indices), storage_name(matrix.storage), shape_phrase(matrix.dims).text,
          entries, count);
    // Without values the offsets can only be zeros, and programs leave them unset.
    if (!entries) return constant(call, s32, shape_column(count), 0);
    indices = copy(call, flatten(call, indices));
    if (is_compressed(matrix.storage, dim)) check_offsets(call, indices, entries, name);
    else check_positions(call, indices, matrix.dims.n[dim], name, dim ? "columns" : "rows");
    return indices;
}

static Array *checked(Call *call, Sparse matrix) {
    CHECK(call, array_elements(matrix.values) <= INT_MAX, AF_ERR_SIZE,
          "values has %lld elements; the most is %d", array_elements(matrix.values), INT_MAX);
    matrix.rows = checked_indices(call, matrix, 0);
    matrix.columns = checked_indices(call, matrix, 1);
    matrix.values = flatten(call, matrix.values);
    if (array_is_exposed(matrix.values)) matrix.values = copy(call, matrix.values);
    return sparse_array(call, matrix);
}

static Array *arg_indices(Call *call, af_array handle, const char *name) {
    Array *indices = arg_array(call, handle, name);
    CHECK(call, indices->type == s32, AF_ERR_ARG, "%s is %s; it must be s32", name,
          type_name(indices->type));
    return indices;
}

af_err af_create_sparse_array(af_array *out, dim_t nRows, dim_t nCols, af_array values,
                              af_array rowIdx, af_array colIdx, af_storage stype) {
    Call call = call_begin(__func__);
    check_storage(&call, stype, "stype");
    Sparse matrix = {stype, arg_sides(&call, nRows, nCols), arg_array(&call, values, "values")};
    check_matrix_type(&call, matrix.values->type, "values");
    matrix.rows = arg_indices(&call, rowIdx, "rowIdx");
    matrix.columns = arg_indices(&call, colIdx, "colIdx");
    return call_return(&call, out, checked(&call, matrix));
}

// Device memory is only borrowed, and given in *adopted, since the call may yet fail.
static Array *arg_column(Call *call, const void *data, const char *name, af_dtype type,
                         dim_t length, af_source source, Buffer **adopted) {
    Shape dims = shape_column(length);
    if (!arg_pointer(call, data, name)) return array_failed();
    if (source == afHost) return upload(call, type, dims, data);
    size_t size = (size_t)type_size(type), offset = 0;
    *adopted = pointer_adopt(call, (void *)data, (size_t)length * size, &offset);
    CHECK(call, offset % size == 0 && (uintptr_t)data % (size_t)type_size(type_real(type)) == 0,
          AF_ERR_ARG, "%s (%p) is not aligned for %s", name, data, type_name(type));
    return array_over(call, type, dims,
                      (Layout){*adopted, (dim_t)(offset / size), shape_strides(dims)});
}

af_err af_create_sparse_array_from_ptr(af_array *out, dim_t nRows, dim_t nCols, dim_t nNZ,
                                       const void *values, const int *rowIdx, const int *colIdx,
                                       af_dtype type, af_storage stype, af_source src) {
    Call call = call_begin(__func__);
    check_storage(&call, stype, "stype");
    check_matrix_type(&call, arg_type(&call, type, "type"), "type");
    CHECK(&call, src == afHost || src == afDevice, AF_ERR_ARG,
          "src is %d; it must be afHost or afDevice", src);
    CHECK(&call, nNZ >= 0 && nNZ <= INT_MAX, AF_ERR_SIZE, "nNZ is %lld; it must be 0 to %d", nNZ,
          INT_MAX);
    Shape dims = arg_sides(&call, nRows, nCols);
    if (call.error) return call_end(&call);
    const void *pointers[] = {values, rowIdx, colIdx};
    const char *names[] = {"values", "rowIdx", "colIdx"};
    Array *parts[3];
    Buffer *adopted[3] = {NULL};
    for (int i = 0; i < 3; i++) {
        dim_t length = i ? index_count(stype, dims, i - 1, nNZ) : nNZ;
        parts[i] =
            nNZ ? arg_column(&call, pointers[i], names[i], i ? s32 : type, length, src, &adopted[i])
                : constant(&call, i ? s32 : type, shape_column(length), 0);
    }
    arg_pointer(&call, out, "out");
    Array *array = checked(&call, (Sparse){stype, dims, parts[0], parts[1], parts[2]});
    af_array handle = handle_create(&call, &array_handles, array);
    for (int i = 0; i < 3; i++) {
        if (handle && adopted[i]) pointer_take_over(adopted[i]);
    }
    return CALL_RETURN_VALUE(&call, out, handle);
}

static Array *from_dense(Call *call, Array *a, const char *name, af_storage storage) {
    check_matrix_type(call, a->type, name);
    CHECK(call, a->dims.n[2] == 1 && a->dims.n[3] == 1, AF_ERR_SIZE,
          "%s is %s; it must be a single matrix", name, shape_phrase(a->dims).text);
    arg_sides(call, a->dims.n[0], a->dims.n[1]);
    return sparse_array(call, sparse_from_dense(call, a, storage));
}

af_err af_create_sparse_array_from_dense(af_array *out, af_array dense, af_storage stype) {
    Call call = call_begin(__func__);
    check_conversion(&call, stype, "stype");
    return call_return(&call, out,
                       from_dense(&call, arg_array(&call, dense, "dense"), "dense", stype));
}

af_err af_sparse_convert_to(af_array *out, af_array in, af_storage destStorage) {
    Call call = call_begin(__func__);
    Array *a = arg_either(&call, in, "in");
    if (destStorage == AF_STORAGE_DENSE)
        return call_return(&call, out,
                           array_is_sparse(a) ? sparse_to_dense(&call, sparse_parts(a)) : a);
    if (destStorage == a->storage) return call_return(&call, out, a);
    check_conversion(&call, destStorage, "destStorage");
    if (!array_is_sparse(a))
        return call_return(&call, out, from_dense(&call, a, "in", destStorage));
    Sparse matrix = sparse_convert(&call, sparse_parts(a), destStorage);
    return call_return(&call, out, sparse_array(&call, matrix));
}

af_err af_sparse_to_dense(af_array *out, af_array sparse) {
    Call call = call_begin(__func__);
    Sparse matrix = arg_sparse(&call, arg_either(&call, sparse, "sparse"), "sparse");
    return call_return(&call, out, sparse_to_dense(&call, matrix));
}

static Sparse arg_parts(Call *call, af_array in) {
    return arg_sparse(call, arg_either_inspected(call, in, "in"), "in");
}

af_err af_sparse_get_info(af_array *values, af_array *rowIdx, af_array *colIdx, af_storage *stype,
                          af_array in) {
    Call call = call_begin(__func__);
    Sparse matrix = arg_parts(&call, in);
    af_array *wanted[] = {values, rowIdx, colIdx}, *outs[3];
    Array *parts[] = {matrix.values, matrix.rows, matrix.columns}, *results[3];
    int count = 0;
    for (int i = 0; i < 3; i++) {
        if (!wanted[i]) continue;
        outs[count] = wanted[i];
        results[count++] = i ? copy(&call, parts[i]) : parts[i];
    }
    af_err error = call_return_all(&call, count, outs, results);
    if (!error && stype) *stype = matrix.storage;
    return error;
}

af_err af_sparse_get_values(af_array *out, af_array in) {
    Call call = call_begin(__func__);
    return call_return(&call, out, arg_parts(&call, in).values);
}

af_err af_sparse_get_row_idx(af_array *out, af_array in) {
    Call call = call_begin(__func__);
    return call_return(&call, out, copy(&call, arg_parts(&call, in).rows));
}

af_err af_sparse_get_col_idx(af_array *out, af_array in) {
    Call call = call_begin(__func__);
    return call_return(&call, out, copy(&call, arg_parts(&call, in).columns));
}

af_err af_sparse_get_nnz(dim_t *out, af_array in) {
    Call call = call_begin(__func__);
    Sparse matrix = arg_parts(&call, in);
    return CALL_RETURN_VALUE(&call, out, array_elements(matrix.values));
}

af_err af_sparse_get_storage(af_storage *out, af_array in) {
    Call call = call_begin(__func__);
    Sparse matrix = arg_parts(&call, in);
    return CALL_RETURN_VALUE(&call, out, matrix.storage);
}
