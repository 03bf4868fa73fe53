// Batched matrix products.
#pragma once

#include "backend/common/array/array.h"

// The shape of op(a) * op(b); AF_ERR_SIZE if they do not fit. The names are for the message.
Shape product_shape(Call *call, const Array *a, af_mat_prop op_a, const char *a_name,
                    const Array *b, af_mat_prop op_b, const char *b_name);

// The type that a product of floating-point matrices is best written in.
af_dtype product_type(af_dtype type);

// c = alpha * op(a) * op(b) + beta * c, in the type_computed of `c`, which has 32 bits or more, or
// else the product_type of the others. It is contiguous and has the product's shape. See write_into
// for what may be written to.
void gemm(Call *call, Array *c, Scalar alpha, Array *a, af_mat_prop op_a, Array *b,
          af_mat_prop op_b, Scalar beta);

// op(a) * op(b), for one type. Integers and b8 give their type_summed, and wrap.
Array *matmul(Call *call, Array *a, af_mat_prop op_a, Array *b, af_mat_prop op_b);
