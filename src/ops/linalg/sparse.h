// Sparse matrices. Entries may come in any order within a line, and those at one place add up.
#pragma once

#include "backend/common/array/array.h"
#include "backend/interface/sparse.h"

// The parts last as long as the array. They are empty once the call has failed.
Sparse sparse_parts(const Array *array);

// The array that holds the parts, which it evaluates.
Array *sparse_array(Call *call, Sparse matrix);

// The non-zero elements in ascending order: by rows for CSR, by columns for COO.
Sparse sparse_from_dense(Call *call, Array *dense, af_storage storage);

Array *sparse_to_dense(Call *call, Sparse matrix);

// The entries in the order that sparse_from_dense gives. sparse_convert leaves a matrix as it is if
// it already has the storage.
Sparse sparse_sorted(Call *call, Sparse matrix, af_storage storage);
Sparse sparse_convert(Call *call, Sparse matrix, af_storage storage);

// The matrix as CSR, with each row's entries in the order that they had.
Sparse sparse_grouped(Call *call, Sparse matrix);

// The entries as COO, in the order that they have.
Sparse sparse_listed(Call *call, Sparse matrix);

// The same parts seen the other way round, so that CSR becomes CSC.
Sparse sparse_transposed(Sparse matrix);

// Fails unless s32 offsets can count so many.
void sparse_check_entries(Call *call, dim_t entries);

// cast and copy, for a dense or a sparse array.
Array *cast_either(Call *call, Array *a, af_dtype type);
Array *copy_either(Call *call, Array *a);

// Where one array at least is sparse: OP_ADD, OP_SUBTRACT, OP_MULTIPLY or OP_DIVIDE.
Array *sparse_arithmetic(Call *call, Operation op, Array *a, Array *b);

// op(a) * op(b) as a dense array, where one array at least is sparse and both have one type.
Array *sparse_matmul(Call *call, Array *a, af_mat_prop op_a, Array *b, af_mat_prop op_b);
