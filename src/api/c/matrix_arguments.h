// Checking the arguments of the dense and sparse linear algebra. See arguments.h.
#pragma once

#include "api/c/results.h"

// AF_ERR_TYPE unless the type is f32, f64, c32 or c64.
void check_matrix_type(Call *call, af_dtype type, const char *name);

// A batch of matrices of one of those types, with sides that fit an int. Any empty array is 0x0.
Array *arg_matrices(Call *call, af_array handle, const char *name);

// The same, and AF_ERR_SIZE unless they are square.
Array *arg_square_matrices(Call *call, af_array handle, const char *name);

// AF_ERR_NOT_SUPPORTED for anything but AF_MAT_NONE.
void check_no_options(Call *call, af_mat_prop options);
