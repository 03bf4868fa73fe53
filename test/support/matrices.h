// Matrices on the host, and naive arithmetic on them, to check linear algebra by its residuals.
#pragma once

#include "support/support.h"

// The four types of linear algebra on the CPU, and one real and one complex elsewhere.
#define EACH_MATRIX_TYPE(type)                                                                     \
    EACH_TESTED_TYPE (type, f32, c64)                                                              \
        if (is_floating_type(type) && type != f16)

typedef struct {
    dim_t rows, columns;
    Number *at; // column-major, in scratch memory
} Matrix;

#define AT(matrix, row, column) (matrix).at[(column) * (matrix).rows + (row)]

Matrix zero_matrix(dim_t rows, dim_t columns);
Matrix unit_matrix(dim_t side);

// Values of the type from -1 to 1.
Matrix random_matrix(af_dtype type, dim_t rows, dim_t columns);

// One matrix of a dense array's batch.
Matrix matrix_of(af_array array, dim_t position);

// A kept array.
af_array array_of(af_dtype type, Matrix matrix);

Matrix matrix_product(Matrix a, Matrix b);

// The matrix as it is, transposed or conjugate-transposed.
Matrix matrix_after(Matrix a, af_mat_prop op);

// Expects one shape, and no element further from its twin than `bound`.
#define EXPECT_CLOSE(found, expected, bound) expect_close(found, expected, bound, #found, __LINE__)
void expect_close(Matrix found, Matrix expected, double bound, const char *what, int line);

af_dtype real_type_of(af_dtype type);
