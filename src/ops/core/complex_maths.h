// Functions of complex arrays, composed from real operations so that they vectorise and fuse.
#pragma once

#include "ops/core/elementwise.h"

// `op` is OP_EXP, OP_EXP2, OP_LOG, OP_SQRT, or a trigonometric or hyperbolic function or its
// inverse.
Array *complex_function(Call *call, Operation op, Array *z);

// Either side may be real.
Array *complex_power(Call *call, Array *base, Array *exponent);
