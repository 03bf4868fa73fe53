// Scaling by powers of two.
#include "ops/core/scaling.h"

#include <float.h>
#include <math.h>

#include "ops/core/reduce.h"

Array *real_number(Call *call, const Array *like, double value) {
    return constant(call, type_real(like->type), shape_column(1), value);
}

Array *size_of_parts(Call *call, Array *a) {
    Array *size = unary(call, OP_ABS, real_part(call, a));
    if (!type_is(a->type, KIND_COMPLEX)) return size;
    return binary(call, OP_GREATER, size, unary(call, OP_ABS, imaginary_part(call, a)));
}

Array *peak(Call *call, Array *a, int dim) {
    if (dim == EVERY_DIM && !array_elements(a)) return real_number(call, a, 0);
    return maximum(call, size_of_parts(call, a), dim, NULL);
}

Array *is_finite(Call *call, Array *a) {
    if (!type_is(a->type, KIND_COMPLEX))
        return binary(call, OP_LESS, unary(call, OP_ABS, a), number(call, a, INFINITY));
    return binary(call, OP_AND, is_finite(call, real_part(call, a)),
                  is_finite(call, imaginary_part(call, a)));
}

Array *is_extreme(Call *call, Array *sizes, int margin) {
    double least = ldexp(sizes->type == f64 ? DBL_MIN : FLT_MIN, margin);
    Array *moderate = binary(call, OP_AND, binary(call, OP_LESS, number(call, sizes, least), sizes),
                             binary(call, OP_LESS, sizes, number(call, sizes, 1 / least)));
    return binary(call, OP_AND, truth(call, sizes), is_zero(call, moderate));
}
