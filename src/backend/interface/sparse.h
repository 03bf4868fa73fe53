// A sparse matrix as its parts.
#pragma once

#include "backend/common/array/array.h"

// The parts of a sparse array: columns of values and of s32, which may be pending. `rows` holds
// offsets for CSR, and `columns` does for CSC. Every index is in range: kernels do not check.
typedef struct {
    af_storage storage;
    Shape dims;
    Array *values, *rows, *columns;
} Sparse;
