// Scattering that combines the values for one position.
#pragma once

#include "backend/common/expression/expression.h"

// `a` with slice k of `values` along `dim` reduced into slice list[k], by a reducer that `scan`
// takes. The least and greatest are of real types, and NaN only where nothing else is. `list` is as
// for `take`; `values` broadcasts to the shape that it picks, which is not empty.
Array *scatter_reduce(Call *call, Reducer reducer, Array *a, int dim, Array *list, Array *values);
