// Element-wise operations, with the rules for types and shapes. All results are pending.
#pragma once

#include "backend/common/expression/expression.h"

Array *constant(Call *call, af_dtype type, Shape dims, double value);

// One element of the type of `like`, which broadcasts to any shape.
Array *number(Call *call, const Array *like, double value);

// One s64 element.
Array *integer(Call *call, dim_t value);

// An s64 array of each element's position along `dim`.
Array *coordinate(Call *call, Shape dims, int dim);

// Complex to real is an error.
Array *cast(Call *call, Array *a, af_dtype type);

// ArrayFire's statistics and image functions take a b8 that the program has filled with other bytes
// than 0 and 1 for those numbers. The first gives a b8 as s8 or u8; the second undoes u8.
Array *boolean_bytes(Call *call, Array *a, af_dtype type);
Array *cast_keeping_bytes(Call *call, Array *a, af_dtype type);

// The shape to which two arrays broadcast; AF_ERR_SIZE if there is none.
Shape common_shape(Call *call, const Array *a, const Array *b);

// Repeats dimensions of 1 to fill `dims`.
Array *broadcast(Call *call, Array *a, Shape dims);

// Any operation that kernels/support/operations.h defines for the operands' common type, to which
// they are converted. f16 and b8 have the operations of f32 and u8.
Array *unary(Call *call, Operation op, Array *a);
Array *binary(Call *call, Operation op, Array *a, Array *b);

// `a` where the condition is not zero, `b` elsewhere.
Array *choose(Call *call, Array *condition, Array *a, Array *b);

static inline Array *add(Call *call, Array *a, Array *b) { return binary(call, OP_ADD, a, b); }
static inline Array *subtract(Call *call, Array *a, Array *b) {
    return binary(call, OP_SUBTRACT, a, b);
}
static inline Array *multiply(Call *call, Array *a, Array *b) {
    return binary(call, OP_MULTIPLY, a, b);
}
static inline Array *divide(Call *call, Array *a, Array *b) {
    return binary(call, OP_DIVIDE, a, b);
}
static inline Array *either(Call *call, Array *a, Array *b) { return binary(call, OP_OR, a, b); }

static inline Array *scale(Call *call, Array *a, double factor) {
    return multiply(call, a, number(call, a, factor));
}

// These take real arrays as well as complex ones.
Array *real_part(Call *call, Array *a);
Array *imaginary_part(Call *call, Array *a);
Array *conjugate(Call *call, Array *a);
Array *magnitude(Call *call, Array *a); // of a floating-point array

// These take every type.
Array *truth(Call *call, Array *a); // b8: whether each element is not zero
Array *is_zero(Call *call, Array *a);
Array *is_nan(Call *call, Array *a);
Array *is_infinite(Call *call, Array *a);
