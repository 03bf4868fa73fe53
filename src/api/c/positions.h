// Checking arrays of positions, and the switch AF_CHECK_INDICES.
#pragma once

#include "api/c/arguments.h"

bool indices_are_checked(void);

// Where indices are checked, fails unless every position in the list lies inside the extent. `dim`
// is for the message; EVERY_DIM says that the list counts through all elements.
void check_positions(Call *call, Array *list, int dim, dim_t extent);

// A vector of positions along one dimension of `a`, or an empty array.
Array *arg_positions(Call *call, af_array handle, const char *name, const Array *a, int dim);
