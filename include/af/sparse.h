/**
 * @file
 * Sparse matrices.
 *
 * A sparse array is one matrix of f32, f64, c32 or c64 values, with s32 indices that count from 0.
 * COO gives each value a row and a column. CSR gives each a column, and has nRows + 1 offsets at
 * which the rows' values begin and the last ends; CSC is the same with the roles swapped. Values
 * may be in any order within a row or column, and several for one place add up.
 *
 * af_add(), af_sub(), af_mul(), af_div(), af_matmul(), af_cast(), af_copy_array(), af_eval() and
 * the functions that describe, print, retain or release an array take sparse ones. The others give
 * AF_ERR_ARG.
 */
#include <af/cxx.h>

#ifndef AF_SPARSE_H
#define AF_SPARSE_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Makes a sparse array from its parts. Index arrays of the wrong length give AF_ERR_SIZE. An index
 * outside the matrix, or offsets that do not ascend from 0 to the number of values, give
 * AF_ERR_ARG.
 */
AFAPI af_err af_create_sparse_array(af_array *out, dim_t nRows, dim_t nCols, af_array values,
                                    af_array rowIdx, af_array colIdx, af_storage stype);

/** The non-zero elements of a matrix, as CSR, or as COO in column-major order. */
AFAPI af_err af_create_sparse_array_from_dense(af_array *out, af_array dense, af_storage stype);

/**
 * af_create_sparse_array() from `nNZ` values in memory. The pointers are ignored where `nNZ` is 0.
 * Host memory is copied. Device memory becomes the library's on success, as with af_device_array().
 */
AFAPI af_err af_create_sparse_array_from_ptr(af_array *out, dim_t nRows, dim_t nCols, dim_t nNZ,
                                             const void *values, const int *rowIdx,
                                             const int *colIdx, af_dtype type, af_storage stype,
                                             af_source src);

/** Converts an array of any storage to CSR, COO or dense. Converting to CSC gives AF_ERR_ARG. */
AFAPI af_err af_sparse_convert_to(af_array *out, af_array in, af_storage destStorage);

/** The column indices, or for CSC the offsets. */
AFAPI af_err af_sparse_get_col_idx(af_array *out, af_array in);

/** The three parts and the storage. Any of the outputs may be null. */
AFAPI af_err af_sparse_get_info(af_array *values, af_array *rowIdx, af_array *colIdx,
                                af_storage *stype, af_array in);

/** The number of stored values, some of which may be zero. */
AFAPI af_err af_sparse_get_nnz(dim_t *out, af_array in);

/** The row indices, or for CSR the offsets. */
AFAPI af_err af_sparse_get_row_idx(af_array *out, af_array in);

/** The storage: CSR, CSC or COO. */
AFAPI af_err af_sparse_get_storage(af_storage *out, af_array in);

/** The stored values, as a column. */
AFAPI af_err af_sparse_get_values(af_array *out, af_array in);

/** The dense array with the same elements. */
AFAPI af_err af_sparse_to_dense(af_array *out, af_array sparse);

#ifdef __cplusplus
}
#endif

#endif
