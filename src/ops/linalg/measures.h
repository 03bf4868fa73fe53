// Numbers that describe a matrix: its determinant, rank and norms.
#pragma once

#include "backend/common/array/array.h"

// These two take one matrix that factor.h could factor.

af_cdouble determinant(Call *call, Array *a);

// The number of singular values above `tolerance`.
unsigned numerical_rank(Call *call, Array *a, double tolerance);

// The `outer` norm of the `inner` norms along `dim`, or the `inner` one alone with EVERY_DIM.
typedef struct {
    int dim;
    double inner, outer;
} Norm;

// Of a floating-point array; 0 if it is empty. Overflows only where the result does.
double norm_of(Call *call, Array *a, Norm norm);
